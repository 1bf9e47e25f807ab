package blind

import (
	"cmp"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Agenda is the queue of a review. It holds no item's text and nobody's label, so to see it is no exposure.
type Agenda struct {
	Entries []Entry `json:"entries"`        // widest first
	Held    int     `json:"held,omitempty"` // items left out because the reviewer has yet to label them
}

// CaseKey names a case. Item is shown as "#7", and need not be the item's number in the study.
type CaseKey struct {
	Item      int    `json:"item"`
	Criterion string `json:"criterion"`
}

// Standing is how far a case has come.
type Standing int

// The standings. The numbers are stored in packs.
const (
	Open       Standing = iota
	Conflict            // two people decided differently, neither knowing of the other
	Settled             // on a value
	Differ              // agreed to differ
	Reconciled          // the raters' last answers agree
)

// Waiting reports whether the case still needs a decision.
func (s Standing) Waiting() bool { return s == Open || s == Conflict }

// Entry is a case as the agenda lists it.
type Entry struct {
	CaseKey
	Title    string   `json:"title"`          // of the criterion
	Width    float64  `json:"width"`          // from 0 to 1: of the blind answers or, short of two, the last ones
	Gap      string   `json:"gap"`            // the same in words, as in "3 levels apart"
	Lone     bool     `json:"lone,omitempty"` // there are no two answers to compare
	Round    int      `json:"round,omitempty"`
	Raters   []string `json:"raters,omitempty"`
	Flagged  bool     `json:"flagged,omitempty"`
	Standing Standing `json:"standing,omitempty"`
	Cause    string   `json:"cause,omitempty"`
	// Between names the levels that raters split over, as in "2 and 4". It is set once there is a Cause.
	Between string `json:"between,omitempty"`
}

// NewEntry measures the opinions on one criterion.
func NewEntry(item int, c *rubrics.Criterion, opinions []Opinion) Entry {
	e := Entry{CaseKey: CaseKey{item, c.ID}, Title: c.Title(), Raters: make([]string, len(opinions))}
	first, last := make([]rubrics.Value, len(opinions)), make([]rubrics.Value, len(opinions))
	for i, o := range opinions {
		e.Raters[i], first[i], last[i] = o.Rater, o.Blind, o.Now
	}
	split, now := SplitOf(c, first), SplitOf(c, last)
	if split.Lone {
		split, e.Lone = now, now.Lone
	}
	if e.Width, e.Gap = split.Width, split.Words; !slices.Equal(first, last) && now.Width == 0 && !e.Lone {
		e.Standing = Reconciled
	}
	return e
}

// Decide takes in the decision that is in force.
func (e *Entry) Decide(c *rubrics.Criterion, opinions []Opinion, d Decision) {
	if e.Standing, e.Cause, e.Between = Settled, d.Cause, ""; d.Value.IsZero() {
		e.Standing = Differ
	}
	if d.Cause != "" {
		first := make([]rubrics.Value, len(opinions))
		for i, o := range opinions {
			first[i] = o.Blind
		}
		e.Between = SplitOf(c, first).Levels()
	}
}

// Fix is one line of what the causes add up to.
type Fix struct {
	Title   string // of the criterion
	Cause   string
	Between string // only where the rubric is unclear
	Cases   []CaseKey
}

// Fixes adds up the causes: first where the rubric is unclear, most often first.
func (a *Agenda) Fixes() []Fix {
	var fixes []Fix
	for _, e := range a.Entries {
		if e.Cause == "" {
			continue
		}
		if e.Cause != record.CauseRubric {
			e.Between = ""
		}
		at := slices.IndexFunc(fixes, func(f Fix) bool {
			return f.Cases[0].Criterion == e.Criterion && f.Cause == e.Cause && f.Between == e.Between
		})
		if at < 0 {
			at, fixes = len(fixes), append(fixes, Fix{Title: e.Title, Cause: e.Cause, Between: e.Between})
		}
		fixes[at].Cases = append(fixes[at].Cases, e.CaseKey)
	}
	slices.SortStableFunc(fixes, func(a, b Fix) int {
		return cmp.Or(slices.Index(Causes, a.Cause)-slices.Index(Causes, b.Cause), len(b.Cases)-len(a.Cases))
	})
	return fixes
}

// Advice says what to do about a fix.
func (f Fix) Advice() string {
	switch {
	case f.Cause == record.CauseItem:
		return "Say in the question how to treat such items, or exclude them."
	case f.Cause == record.CauseSlip:
		return "Nothing to change in the rubric. Many slips call for shorter sittings."
	case f.Between == "":
		return "Reword the question, or add an example."
	}
	return "Define " + f.Between + " more sharply, or add an example."
}
