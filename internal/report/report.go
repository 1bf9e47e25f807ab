// Package report turns plain records into one Report value, which the results screen and every
// output format draw. It words its findings too, so that they read alike everywhere.
//
// A Report holds users' text as it is: whatever draws it must escape it.
package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/metrics"
)

// Options say which report to build, and for whom.
type Options struct {
	Settings settings.Settings
	Sight    record.Sight
	Filter   Filter
	By       string // a metadata field, "round" or "version": also report on each of its values
}

// Source reads labels afresh, with the options that their viewer's report must be built with.
type Source func(unblind bool) (*Data, Options, error)

// Report is every figure of a study or labels file. It does not change once built.
type Report struct {
	Name        string
	Filter      Filter
	Gates       settings.Gates
	Assumptions []string
	Exclusions  []Exclusion

	Items, Labels int
	Raters        []string
	Flagged       int // items

	Viewer       string
	Held         int  // labeled items that the viewer has yet to label: counted, never listed
	ModelsHidden bool // and with them, item ids and metadata

	Criteria  []*Criterion // those of the current rubric first
	Spread    metrics.Spread
	Composite *Composite // nil unless two or more scales have weights

	By     string
	Slices []Slice

	Appendix *Appendix // set by whoever writes the report, if at all

	data           *Data
	options        Options
	scope          scope
	order, prompts []int32
	paces          []Pace // by rater
}

// Slice is the report on one value of a field.
type Slice struct {
	Value string
	*Report
}

// Exclusion is something that no figure counts.
type Exclusion struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Note   string `json:"note,omitempty"`
	Labels int    `json:"labels"`
}

// Build computes a report. Its only errors are those of a filter or field that cannot be used.
func Build(d *Data, o Options) (*Report, error) {
	base := Report{
		Name: d.Name, Filter: o.Filter, Gates: o.Settings.Gates, Assumptions: d.Assumptions,
		Viewer: o.Sight.Viewer, ModelsHidden: o.Sight.HideModels && d.Heads != nil, data: d, options: o,
	}
	base.order, base.prompts = d.promptOrder()
	for _, e := range d.Exclusions {
		base.Exclusions = append(base.Exclusions, base.exclusion(e))
	}
	all, err := base.filterScope()
	if err != nil {
		return nil, err
	}
	parts, err := base.split(all, o.By)
	if err != nil {
		return nil, err
	}
	r := base.over(all)
	r.By = o.By
	r.noteReplaced()
	for _, part := range parts {
		if slice := base.over(part.scope()); slice.Labels > 0 {
			r.Slices = append(r.Slices, Slice{part.value, slice})
		}
	}
	return r, nil
}

// noteReplaced owns up to the rows of a file that count for nothing: they may be another round, or another question.
func (r *Report) noteReplaced() {
	if r.data.Rubrics != nil || r.Filter.String() != "" {
		return
	}
	replaced := 0
	for _, c := range r.Criteria {
		if c.Rounds == nil && c.blind == c.current {
			replaced += len(c.series.Rows) - c.Labels
		}
	}
	if replaced > 0 {
		r.Assumptions = append(slices.Clip(r.Assumptions), "Replaced by a later row for the same item and rater: "+Count(replaced, "label")+".")
	}
}

// OfLedger is the report on a whole study, with nothing held back and no exposure recorded.
func OfLedger(l *record.Ledger, config *settings.Settings) *Report {
	r, _ := Build(FromLedger("", l), Options{Settings: *config}) // without a filter or field, it cannot fail
	return r
}

func (r *Report) exclusion(e record.Exclusion) Exclusion {
	out := Exclusion{e.Topic, e.Target, e.Note, e.Labels}
	if e.Topic == record.ExcludeItem {
		out.Name = r.itemName(int32(e.Item) - 1)
	}
	if r.ModelsHidden {
		out.Note = ""
	}
	return out
}

// itemName is an item's id, or its number while ids are hidden.
func (r *Report) itemName(item int32) string {
	if r.ModelsHidden {
		return "#" + strconv.Itoa(int(item)+1)
	}
	return r.data.ID(item)
}

// over fills a copy of r with the figures of one scope.
func (r *Report) over(in scope) *Report {
	out := *r
	out.scope = in
	out.paces = out.findPaces()
	for _, s := range r.data.Series {
		c := out.newCriterion(s, kindOf(s.Criterion))
		if c.Labels == 0 && (s.Earlier || in.When != When{}) {
			continue
		}
		// A filter on the past makes the levels of that time the current ones.
		c.Earlier = s.Earlier && (in.When == When{} || out.Criterion(s.Criterion.ID) != nil)
		out.Criteria = append(out.Criteria, c)
	}
	out.addTotals()
	out.Composite = out.composite()
	return &out
}

func (r *Report) addTotals() {
	labeled, active := make([]bool, r.data.Items), make([]bool, len(r.data.Raters))
	for _, c := range r.Criteria {
		r.Labels += c.Labels
		for _, item := range c.current.items {
			if !labeled[item] {
				labeled[item] = true
				if r.Items++; r.holds(item) {
					r.Held++
				}
			}
		}
		for _, rater := range c.Raters {
			active[rater.number] = true
		}
		if spread := c.Agreement.Spread; spread != nil && !c.Earlier {
			r.Spread.Exact += spread.Exact
			r.Spread.WithinOne += spread.WithinOne
			r.Spread.TwoOrMore += spread.TwoOrMore
		}
	}
	for rater, is := range active {
		if is {
			r.Raters = append(r.Raters, r.data.Raters[rater])
		}
	}
	flagged := map[record.ItemNo]bool{}
	for _, e := range r.data.Flags {
		if r.scope.has(int32(e.Item)-1) && (r.scope.Round == 0 || int(r.scope.Round) == e.Round) {
			flagged[e.Item] = true
		}
	}
	r.Flagged = len(flagged)
}

func (r *Report) holds(item int32) bool { return r.options.Sight.Holds(record.ItemNo(item + 1)) }

// Criterion finds a criterion by its id, under its newest levels. It returns nil if there is none.
func (r *Report) Criterion(id string) *Criterion {
	at := slices.IndexFunc(r.Criteria, func(c *Criterion) bool { return strings.EqualFold(c.ID, id) })
	if at < 0 {
		return nil
	}
	return r.Criteria[at]
}

// Failing lists the current criteria that do not pass their gate.
func (r *Report) Failing() []*Criterion {
	return slices.DeleteFunc(slices.Clone(r.Criteria), func(c *Criterion) bool { return c.Earlier || c.Gate.Passed })
}

// Passed reports whether there is a gate, and every gate is passed.
func (r *Report) Passed() bool { return r.Labels > 0 && len(r.Failing()) == 0 }

// NamesModels reports whether the report may show a model's name.
func (r *Report) NamesModels() bool {
	return !r.ModelsHidden && slices.ContainsFunc(r.data.Heads, func(h record.Head) bool { return len(h.Models) > 0 })
}
