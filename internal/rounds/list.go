package rounds

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

// Outcome is a round, how far it came, and what had changed in the rubric when it opened.
type Outcome struct {
	record.Round
	Draw      string           `json:"draw"`
	Labeled   int              `json:"labeled"` // items with a label
	Worked    []string         `json:"labeled_by"`
	Agreement []Agreement      `json:"agreement"`
	Changes   []rubrics.Change `json:"rubric_changes,omitempty"` // since the round before opened
	Rubric    *rubrics.Rubric  `json:"-"`                        // that it opened with
}

// Agreement is that of one criterion in one round.
type Agreement struct {
	Criterion       string          `json:"criterion"`
	Blind           report.Summary  `json:"blind"`
	AfterDiscussion *report.Summary `json:"after_discussion,omitempty"`
}

// List gives a lead every round, oldest first. It names no item and no stratum.
func List(actor *study.Actor) ([]Outcome, error) {
	if err := actor.RequireLead(); err != nil {
		return nil, err
	}
	ledger, err := actor.Study.Ledger()
	if err != nil {
		return nil, err
	}
	sight, err := actor.Sight()
	if err != nil {
		return nil, err
	}
	data, outcomes := report.FromLedger("", ledger), make([]Outcome, len(ledger.Rounds))
	for i, round := range ledger.Rounds {
		if round.Open() && sight.HideModels {
			round.Where = withoutValues(round.Where, actor.Study.Settings().Show)
		}
		o := &outcomes[i]
		*o = Outcome{Round: round, Rubric: ledger.Rubrics[round.Version-1], Draw: Describe(round), Worked: []string{}, Agreement: []Agreement{}}
		if o.Strata = nil; i > 0 {
			o.Changes = rubrics.Diff(outcomes[i-1].Rubric, o.Rubric)
		}
		if !slices.ContainsFunc(ledger.Labels, func(l record.Label) bool { return l.Round == round.Number && l.Purpose == record.Work }) {
			continue
		}
		r, err := report.Build(data, report.Options{
			Settings: *actor.Study.Settings(), Filter: report.Filter{Round: round.Number}, Sight: record.Sight{HideModels: true},
		})
		if err != nil {
			return nil, err
		}
		o.Labeled, o.Worked = r.Items, r.Raters
		for _, c := range r.Criteria {
			o.Agreement = append(o.Agreement, Agreement{c.ID, c.Agreement.Summary, c.AfterDiscussion})
		}
	}
	return outcomes, nil
}

// withoutValues keeps a filter from telling a lead what their own blind items have in common.
func withoutValues(where []record.Field, shown []string) []record.Field {
	where = slices.Clone(where)
	for i, f := range where {
		if !slices.ContainsFunc(shown, func(name string) bool { return strings.EqualFold(name, f.Name) }) {
			where[i].Value = "[hidden]"
		}
	}
	return where
}

// Describe says how a round was drawn, and for whom.
func Describe(r record.Round) string {
	text := r.Strategy
	switch r.Strategy {
	case record.DrawStratified:
		text += " by " + r.By
	case record.DrawPicked:
		text = "hand-picked"
	}
	if len(r.Where) > 0 {
		text += ", where " + whereText(r.Where)
	}
	if r.Repeat {
		text += ", repeats"
	}
	if len(r.Raters) > 0 {
		text += ", for " + strings.Join(r.Raters, " and ")
	}
	return text
}

// Lines tell the lead what happened.
func (o Opened) Lines() (lines []string) {
	if o.Replaced > 0 {
		lines = append(lines, fmt.Sprintf("Closed round %d.", o.Replaced))
	}
	lines = append(lines, fmt.Sprintf("Opened round %d: %s (%s), seed %d, rubric version %d.",
		o.Number, report.Count(o.Size, "item"), Describe(o.Round), o.Seed, o.Version))
	lines = append(lines, shortfall(o.Size, o.Asked)...)
	if o.OnShownPrompts > 0 {
		lines = append(lines, fmt.Sprintf("Raters have seen the prompt of %s with another response.", report.Count(o.OnShownPrompts, "item")))
	}
	if o.Repeat {
		lines = append(lines, "A rater who has seen others' labels on an item cannot label it blind again.")
	}
	return lines
}

// State says whether the round is open, and how far it came.
func (o *Outcome) State() string {
	state := "closed"
	if o.Open() {
		state = "open"
	}
	if o.Open() && o.ResultsOpen {
		state += ", with results open to all"
	}
	state += fmt.Sprintf(" · %s of %s labeled", report.Thousands(o.Labeled), report.Count(o.Size, "item"))
	if len(o.Worked) > 0 {
		state += " by " + report.List(o.Worked, 4)
	}
	return state
}

// Setup says how the round began.
func (o *Outcome) Setup() string {
	return fmt.Sprintf("%s · seed %d · rubric version %d · opened %s", o.Draw, o.Seed, o.Version, o.Opened.Local().Format(time.DateOnly))
}

// Words gives the blind figure and, if there is one, that after discussion.
func (a Agreement) Words() []string {
	words := []string{a.Blind.Statistic + " " + report.Plain.Full(a.Blind.Headline) + ", " + report.Count(a.Blind.Items, "item")}
	if after := a.AfterDiscussion; after != nil {
		words = append(words, "after discussion "+report.Plain.Full(after.Headline))
	}
	return words
}
