package calibrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/metrics"
)

// Outcome is a finished calibration.
type Outcome struct {
	Results []Result
	now     time.Time
}

// Result is one judge on one criterion.
type Result struct {
	Figures *report.Judge
	Entry   *Entry // nil if none of its verdicts has a consensus beside it

	criterion *report.Criterion
	notes     []string
}

// Objections say why the outcome does not pass: gates that are not passed, and alerts.
func (o *Outcome) Objections() (objections []string) {
	for _, r := range o.Results {
		if !r.Figures.Gate.Passed {
			objections = append(objections, fmt.Sprintf("%s on %s: The gate is %s.", r.Figures.Name, r.criterion.ID, r.Figures.Gate.Outcome))
		}
		if r.Entry != nil {
			objections = append(objections, r.Entry.Warnings(o.now)...)
		}
	}
	return objections
}

// Blocks lead with whether each judge can be trusted. They name no item, so their reader stays blind.
func (o *Outcome) Blocks() (blocks []report.Block) {
	for _, r := range o.Results {
		blocks = append(blocks, report.Heading(r.Figures.Name+" on "+r.criterion.Title()))
		if doubt := r.criterion.Doubt(); doubt != nil {
			blocks = append(blocks, *doubt)
		}
		if blocks = append(blocks, r.Figures.Verdict()); r.Entry != nil {
			blocks = append(blocks, r.Entry.blocks(o.now, slices.Concat(r.notes, r.Figures.Findings()))...)
		}
	}
	return blocks
}

// Summary gathers the answers where there are several, and says what to do next. It goes after Blocks.
func (o *Outcome) Summary() []report.Block {
	table := &report.Table{Columns: []report.Column{{Title: "judge"}, {Title: "criterion"}, {Title: "can stand in for the raters"}}}
	var weak, unsure, passed bool
	for _, r := range o.Results {
		gate, answer := r.Figures.Gate, "not certain yet"
		switch {
		case gate.Outcome == metrics.Met:
			answer = "yes"
		case gate.Outcome == metrics.NotMet:
			answer = "no"
		case r.Entry != nil && gate.PointRule:
			answer += "; looks good"
		case r.Entry != nil:
			answer += "; looks weak"
		}
		passed, unsure = passed || gate.Passed, unsure || !gate.Passed && gate.PointRule
		weak = weak || r.Entry != nil && !gate.PointRule
		table.Add(nil, report.Cell{Text: r.Figures.Name}, report.Cell{Text: r.criterion.Title()},
			report.Cell{Text: report.MarkOf(gate.Outcome) + " " + answer, Tone: report.ToneOf(gate.Outcome)})
	}
	var steps report.Sentences
	if weak {
		steps = append(steps, "Read its misses and tune its prompt: jury judge align")
	}
	if unsure {
		steps = append(steps, "Have people label more items, then: jury judge calibrate --reuse")
	}
	if passed {
		steps = append(steps, "Use it on new responses: jury judge score FILE")
	}
	if len(o.Results) < 2 {
		return []report.Block{steps}
	}
	return []report.Block{report.Heading("In short"), table, steps}
}

// Blocks show every calibration on record.
func (c *Config) Blocks(now time.Time) (blocks []report.Block) {
	for _, e := range c.Judges {
		blocks = append(append(blocks, report.Heading(e.Judge+" on "+e.Criterion)), e.blocks(now, nil)...)
	}
	return blocks
}

func (e *Entry) blocks(now time.Time, findings []string) (blocks []report.Block) {
	for _, alert := range e.alertsAt(now) {
		blocks = append(blocks, report.Verdict{Outcome: metrics.NotMet, Lead: "Alert: " + alert})
	}
	if line := e.Correction; line != nil {
		text := fmt.Sprintf("The correction has slope %s and intercept %s.", report.Plain.Number(line.Slope), report.Plain.Number(line.Intercept))
		if m := e.Metrics; m.MAE != nil && m.CorrectedMAE != nil {
			text += fmt.Sprintf(" It takes the mean error from %s to %s, on prompts left out of the fit.", report.Plain.Number(m.MAE.Value), report.Plain.Number(m.CorrectedMAE.Value))
			if m.CorrectedMAE.Value > m.MAE.Value {
				text += " That is worse: for a single item, prefer the raw score."
			}
		}
		findings = append([]string{text}, findings...)
	}
	return append(blocks, report.Sentences(findings), e.trend(), report.Footnote("A calibration is dated by its oldest verdict. The next is due on "+e.Next+"."))
}

func (e *Entry) trend() *report.Table {
	t := &report.Table{Columns: []report.Column{
		{Title: "calibrated"}, {Title: "model", Spare: 2}, {Title: "prompt", Spare: 4}, {Title: "items", Right: true},
		{Title: e.Metrics.Statistic, Right: true}, {Spare: 5}, {Title: "95% interval", Spare: 1},
		{Title: "MAE", Right: true}, {Title: "bias", Right: true, Spare: 3}, {Title: "gate"},
	}}
	value := func(format report.Format, f *Figure) report.Cell {
		if f == nil {
			return report.Cell{}
		}
		return report.Cell{Text: format.Number(f.Value)}
	}
	for _, r := range e.Records() {
		agreement := []report.Cell{{Text: "undefined", Tone: report.Faint}, {}, {}}
		if f := r.Metrics.Agreement; f != nil {
			agreement = []report.Cell{
				value(report.Plain, f), {Interval: &report.Interval{Estimate: f.estimate(), Min: -1, Max: 1}},
				{Text: report.Plain.Interval(f.estimate()), Tone: report.Faint},
			}
		}
		t.Add(nil, slices.Concat(
			[]report.Cell{{Text: r.Date}, {Text: cmp.Or(strings.Join(r.Served, ", "), r.Model)}, {Text: r.Version, Tone: report.Faint}, {Text: report.Thousands(r.Size)}},
			agreement,
			[]report.Cell{value(report.Plain, r.Metrics.MAE), value(report.Signed, r.Metrics.Bias), {Text: report.MarkOf(r.Gate) + " " + string(r.Gate), Tone: report.ToneOf(r.Gate)}},
		)...)
	}
	return t
}
