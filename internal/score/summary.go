package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

const compositeID = "composite"

// Summary is each model's figures.
type Summary struct {
	Items   int      `json:"items"`
	Drawn   int      `json:"spot_check"` // items in the spot check
	Figures []Figure `json:"figures"`
}

// Figure is one measure of one judge's scores on one criterion.
type Figure struct {
	Judge     string  `json:"judge"`
	Criterion string  `json:"criterion"`
	Measure   string  `json:"measure"`
	Models    []Model `json:"models"`

	isRate bool
}

// Model is a Figure for one model.
type Model struct {
	Name   string `json:"model"`
	Items  int    `json:"items"`  // that the judge scored
	Failed int    `json:"failed"` // that it could not, and that only raters' labels stand for
	// Raw and Corrected have no interval, since nothing in them shows how wrong the judge is on these items.
	Raw       *float64 `json:"raw"`
	Corrected *float64 `json:"corrected"`
	// Human is from the spot check alone. Estimate is what raters would say of all the items, by PPI++.
	Human    metrics.Estimate `json:"human"`
	Estimate metrics.Estimate `json:"estimate"`
}

type asked struct {
	at        int
	criterion string
}

// Summary combines the scores with the labels of the batch's spot check. No other label counts,
// since only those are a random sample of these items. Pass is the lowest level that passes, or empty.
func (s *Scores) Summary(pass string) (*Summary, error) {
	key, order := s.batch.draw()
	checked, err := s.batch.checked(key)
	if err != nil {
		return nil, err
	}
	places, labels, rated := map[record.ItemNo]int{}, map[asked]rubrics.Value{}, map[int]bool{}
	for i, no := range checked {
		places[no] = order[i]
	}
	for a := range s.report.Answers() {
		if at, drawn := places[a.No]; drawn {
			labels[asked{at, a.Criterion}], rated[at] = a.Value, true
		}
	}
	type series struct {
		judge     string
		criterion *rubrics.Criterion // nil for the composite
	}
	var all []series
	byModel := map[series]map[string][]*row{}
	for i := range s.rows {
		r := &s.rows[i]
		of := series{r.Judge, r.Criterion}
		if byModel[of] == nil {
			all, byModel[of] = append(all, of), map[string][]*row{}
		}
		byModel[of][group(r.Item)] = append(byModel[of][group(r.Item)], r)
	}
	summary := &Summary{Items: len(s.batch.items), Drawn: len(checked)}
	for _, of := range all {
		id, list := compositeID, []measure(nil)
		if c := of.criterion; c != nil {
			id, list = c.ID, measures(c, pass)
		} else {
			list = []measure{mean(s.report.Composite.Min, s.report.Composite.Max)}
		}
		label := func(r *row) (value rubrics.Value, ruledOut bool) {
			value, answered := labels[asked{r.at, id}]
			return value, r.conditional() && rated[r.at] && !answered
		}
		for _, m := range list {
			f := Figure{Judge: of.judge, Criterion: id, Measure: m.name, isRate: m.isRate}
			for _, name := range slices.Sorted(maps.Keys(byModel[of])) {
				f.Models = append(f.Models, m.estimate(name, byModel[of][name], label))
			}
			summary.Figures = append(summary.Figures, f)
		}
	}
	return summary, nil
}

func (r *row) conditional() bool { return r.Criterion != nil && len(r.Criterion.When) > 0 }

// estimate takes each row's consensus, if any. Raters may also have ruled a conditional question out.
func (m measure) estimate(name string, rows []*row, label func(*row) (value rubrics.Value, ruledOut bool)) Model {
	out, labeled, prompts := Model{Name: name}, metrics.Scored{Scale: m.scale}, map[uint64]int32{}
	var others metrics.Scores
	var raw, best float64
	for _, r := range rows {
		prompt, known := prompts[r.Item.Prompt]
		if !known {
			prompt = int32(len(prompts))
			prompts[r.Item.Prompt] = prompt
		}
		score := (m.scale.Min() + m.scale.Max()) / 2 // any constant keeps the estimate valid, and lets a failed item's label count
		if r.failed {
			out.Failed++
		} else {
			score = m.ofJudge(r)
			if out.Items, raw, best = out.Items+1, raw+m.of(r.Item, r.value, r.Raw), best+score; r.Corrected != nil {
				out.Corrected = &best
			}
		}
		add := func(human float64) {
			labeled.Judge, labeled.Human, labeled.Prompts = append(labeled.Judge, score), append(labeled.Human, human), append(labeled.Prompts, prompt)
		}
		switch human, ruledOut := label(r); {
		case !human.IsZero():
			add(m.of(r.Item, human, scoreOf(r.Criterion, human)))
		case ruledOut && m.isShare:
			add(0)
		case m.isShare || !r.conditional(): // raters' mean is over the items that they are asked of, and these may be others
			others.Add(score, prompt, 1)
		}
	}
	if out.Items > 0 {
		raw, best, out.Raw = raw/float64(out.Items), best/float64(out.Items), &raw
	}
	out.Human = labeled.Mean(labeled.Human, m.scale.Min(), m.scale.Max())
	out.Estimate, _ = labeled.PPI(others)
	return out
}

// Blocks set the models side by side, a table for each figure.
func (s *Summary) Blocks() (blocks []report.Block) {
	labeled := 0
	for _, f := range s.Figures {
		format, count := report.Plain, 0
		if f.isRate {
			format = report.Percent
		}
		t := &report.Table{Columns: []report.Column{
			{Title: "model"}, {Title: "items", Right: true}, {Title: "failed", Right: true}, {Title: "raw", Right: true}, {Title: "corrected", Right: true},
			{Title: "labeled", Right: true}, {Title: "raters", Right: true}, {Title: "estimate", Right: true}, {Title: "95% interval"},
		}}
		for _, m := range f.Models {
			cells := make([]report.Cell, len(t.Columns))
			cells[0].Text, cells[1].Text = cmp.Or(m.Name, "(unnamed)"), report.Thousands(m.Items)
			if m.Failed > 0 {
				cells[2].Text = report.Thousands(m.Failed)
			}
			for i, x := range []*float64{m.Raw, m.Corrected} {
				if x != nil {
					cells[3+i].Text = format.Number(*x)
				}
			}
			if count += m.Human.N; m.Estimate.Defined() {
				cells[5].Text, cells[6].Text, cells[7].Text, cells[8].Text = report.Thousands(m.Human.N), format.Value(m.Human), format.Value(m.Estimate), format.Interval(m.Estimate)
			}
			t.Add(nil, cells...)
		}
		labeled, blocks = max(labeled, count), append(blocks, report.Heading(fmt.Sprintf("%s by %s: %s", f.Criterion, f.Judge, f.Measure)), t)
	}
	note := "These are the judge's word alone, so they have no interval. For one that holds however wrong the judge is, draw a human sample with --spot-check N."
	switch {
	case labeled > 0:
		note = fmt.Sprintf("The estimate is what raters would say of all items (PPI++), from the judge's scores and the %s of %s in the spot check that have a consensus.",
			report.Thousands(labeled), report.Count(s.Drawn, "item"))
	case s.Drawn > 0:
		note = "These are the judge's word alone. Intervals appear once the spot check of " + report.Count(s.Drawn, "item") + " has labels."
	}
	return append(blocks, report.Footnote(note))
}
