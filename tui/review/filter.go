package review

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/blind"
)

// Shows lists what Filter.Show may be. The first is the default.
var Shows = []string{"open", "flagged", "decided", "all"}

// Filter narrows the queue. An empty field takes everything.
type Filter struct {
	Show      string
	Criterion string
	Rater     string

	round string
	cases []blind.CaseKey // those behind one fix
}

func (f *Filter) show() string { return cmp.Or(f.Show, Shows[0]) }

func (f *Filter) takes(e *blind.Entry) bool {
	if f.cases != nil {
		return slices.Contains(f.cases, e.CaseKey)
	}
	switch show := f.show(); {
	case show == "open" && !e.Standing.Waiting(), show == "flagged" && !e.Flagged, show == "decided" && e.Standing.Waiting():
		return false
	}
	return among(f.Criterion, criterionOf(e)) && among(f.Rater, e.Raters) && among(f.round, roundOf(e))
}

func among(wanted string, values []string) bool {
	return wanted == "" || slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, wanted) })
}

func criterionOf(e *blind.Entry) []string { return []string{e.Criterion} }
func ratersOf(e *blind.Entry) []string    { return e.Raters }

func roundOf(e *blind.Entry) []string {
	if e.Round == 0 {
		return nil
	}
	return []string{strconv.Itoa(e.Round)}
}

// choices lists what a field of the filter can be, starting with none.
func choices(entries []blind.Entry, of func(*blind.Entry) []string) []string {
	values, seen := []string{""}, map[string]bool{}
	for i := range entries {
		for _, value := range of(&entries[i]) {
			if !seen[value] {
				seen[value], values = true, append(values, value)
			}
		}
	}
	slices.Sort(values)
	return values
}

func after(current string, values []string) string {
	at := slices.IndexFunc(values, func(v string) bool { return strings.EqualFold(v, current) })
	return values[(at+1)%len(values)]
}
