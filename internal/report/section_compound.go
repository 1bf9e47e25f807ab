package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

type figure struct {
	name string
	e    metrics.Estimate
}

// figures names those that apply.
func (o *Overlap) figures() []figure {
	return slices.DeleteFunc([]figure{
		{"Jaccard alpha", o.AlphaJaccard}, {"Mean Jaccard", o.Jaccard},
		{Capital(spanF1), o.F1}, {"Mean IoU of matches", o.IoU}, {Capital(codePointAlpha), o.AlphaCodePoints},
	}, func(f figure) bool { return !applies(f.e) })
}

// spell writes an answer in few words.
func spell(v rubrics.Value) string {
	switch {
	case v.Kind() == rubrics.KindSpans && len(v.Spans()) == 0:
		return "no spans"
	case v.Kind() == rubrics.KindSpans:
		return Count(len(v.Spans()), "span")
	case v.Kind() == rubrics.KindSet && v.String() == "":
		return noneBand
	case v.Kind() == rubrics.KindSet:
		return strings.Join(v.Levels(), "+")
	}
	return v.String()
}

// coefficient is the figure that best describes agreement on one label.
func (l *ByLabel) coefficient() metrics.Estimate {
	if applies(l.Kappa) {
		return l.Kappa
	}
	return l.F1
}

func (c *Criterion) labelBlocks() []Block {
	labels, title, note := c.Agreement.ByLabel, "kappa", "Each option as a yes/no question. F1 is how often another rater also chose it."
	if c.Type == rubrics.Spans {
		title, note = "F1", "Spans match if they share a label and half of their union."
		if applies(labels[0].Alpha) {
			note += " Alpha asks of each code point whether it is marked."
		}
	}
	t := &Table{Columns: slices.Concat([]Column{{Title: "by label"}}, estimateColumns(title), []Column{
		{Title: "F1", Right: true}, {Title: "alpha", Right: true}, {Title: "AC1", Right: true, Spare: 3}, {Title: "used", Right: true},
	})}
	t.Columns[2].Spare = 4
	lo := 0.0
	for i := range labels {
		lo = min(lo, axisFrom(labels[i].coefficient()))
	}
	for option := range labels {
		l := &labels[option]
		if l.Used == 0 {
			t.Add(nil, faint(l.Level), Cell{}, Cell{}, faint("never used"))
			continue
		}
		f1, alpha := Plain.valueCell(l.F1), Cell{}
		if !applies(l.Kappa) {
			f1, alpha = Cell{}, Plain.valueCell(l.Alpha)
		}
		link := c.linkTo(l.Level, func() Listing { return c.naming(option) })
		t.Add(link, slices.Concat([]Cell{text(l.Level)}, Plain.estimateCells(l.coefficient(), lo, 1, &c.report.Gates.Kappa),
			[]Cell{f1, alpha, Plain.valueCell(l.AC1), text(Share(l.Used, len(c.blind.Labels)))})...)
	}
	return []Block{t, Footnote(note)}
}

// naming lists the items on which a rater used an option.
func (c *Criterion) naming(option int) Listing {
	return c.list(c.blind, func(_ int32, labels []metrics.Label, _ float64) bool {
		return slices.ContainsFunc(labels, func(l metrics.Label) bool { return c.series.marks[l.Level].set.Has(option) })
	})
}

func (c *Criterion) compoundFindings() (out []string) {
	a := &c.Agreement
	common := slices.DeleteFunc(slices.Clone(a.ByLabel), func(l ByLabel) bool { return l.Used < fewItems || !l.coefficient().Defined() })
	if len(common) > 1 {
		weakest := slices.MinFunc(common, func(x, y ByLabel) int { return lowestFirst(x.coefficient(), y.coefficient()) })
		if e := weakest.coefficient(); e.Value < c.report.Gates.Kappa {
			out = append(out, fmt.Sprintf("Raters agree least on %q: %s. Sharpen its definition first.", weakest.Level, Plain.Full(e)))
		}
	}
	if slices.ContainsFunc(a.ByLabel, func(l ByLabel) bool { return applies(l.AC1) && l.Kappa.Defined() && l.AC1.Value-l.Kappa.Value >= 0.5 }) {
		out = append(out, "On an option that is nearly always or never chosen, kappa is low even if raters mostly agree. Gwet's AC1 allows for such skew.")
	}
	if e := a.AlphaCodePoints; applies(e) && e.Defined() && a.F1.Defined() && e.Value-a.F1.Value >= 0.15 {
		out = append(out, fmt.Sprintf("Raters agree more on where to mark (%s) than on the labels and ends of spans (F1 %s).", Plain.Value(e), Plain.Value(a.F1)))
	}
	var first, second, most int
	for k := 0; c.Compound() && k < len(c.Levels); k++ {
		for l, n := range c.Confusion[k][:k] {
			if n > most {
				first, second, most = l, k, n
			}
		}
	}
	if most > 0 {
		out = append(out, fmt.Sprintf("Most confused: %q and %q, on %s.", c.Bands[first], c.Bands[second], Count(most, "item")))
	}
	return out
}

// conditionFindings account for the raters who were never asked a question that depends on another.
func (c *Criterion) conditionFindings() []string {
	if c.When == nil {
		return nil
	}
	sentence := "Asked only if " + c.Condition() + ", so these figures are among the raters who said so."
	if parent := c.report.Criterion(c.When[0].Criterion); parent != nil {
		uneven := 0
		for i, item := range c.blind.items {
			if at, ok := c.report.find(parent.blind, item); ok && len(parent.blind.Item(at)) > len(c.blind.Item(i)) {
				uneven++
			}
		}
		if uneven > 0 {
			sentence += fmt.Sprintf(" On %s of its %s, only some raters were asked.", Thousands(uneven), Count(c.blind.Len(), "item"))
		}
	}
	return []string{sentence}
}

func (c *Criterion) compoundHeatNote() string {
	if c.kind.shape == nil {
		return ""
	}
	return " " + noneBand + " is an empty answer, or " + c.kind.shape.unit + " with nothing in its place."
}

func (c *Criterion) pairClasses(p *Pair) []Block {
	if p.Classes == nil {
		return nil
	}
	return []Block{Heading(p.B + " against " + p.A), classTable(p.Classes, "label")}
}

// classTable leaves out the classes that neither side used.
func classTable(classes []Class, title string) *Table {
	t := &Table{Columns: []Column{
		{Title: title}, {Title: "precision", Right: true}, {Title: "recall", Right: true}, {Title: "F1", Right: true}, {Title: "95% interval", Spare: 4},
		{Title: "kappa", Right: true}, {Title: "ECE", Right: true, Spare: 2}, {Title: "Brier", Right: true, Spare: 3}, {Title: "n", Right: true, Spare: 1},
	}}
	known := func(e metrics.Estimate) Cell {
		if !e.Defined() {
			return Cell{}
		}
		return Plain.valueCell(e)
	}
	for _, k := range classes {
		if k.F1.Defined() {
			t.Add(nil, text(k.Level), Plain.valueCell(k.Precision), Plain.valueCell(k.Recall), Plain.valueCell(k.F1), Plain.intervalCell(k.F1),
				Plain.valueCell(k.Kappa), known(k.ECE), known(k.Brier), whole(int(k.TP+k.FN)))
		}
	}
	return t
}

// compoundModelBlocks give, for each model, how often the consensus finds each label in its responses.
func (c *Criterion) compoundModelBlocks(depth Depth) []Block {
	none := len(c.Levels)
	t := &Table{Columns: slices.Concat([]Column{{Title: "model"}}, estimateColumns("any"), []Column{{Title: "items", Right: true}})}
	t.Columns[2].Spare = 3 + none
	var used []int
	for option, n := range c.Consensus.Counts[:none] {
		if n > 0 {
			used = append(used, option)
		}
	}
	slices.SortStableFunc(used, func(a, b int) int { return c.Consensus.Counts[b] - c.Consensus.Counts[a] })
	used = used[:min(len(used), maxHeatLevels)]
	for i, option := range used {
		t.Columns = append(t.Columns, Column{Title: c.Bands[option], Right: true, Spare: max(i-1, 0)})
	}
	models := c.Models.Ranking
	for i := range models[:min(len(models), depth.Rows)] {
		m := &models[i]
		cells := slices.Concat([]Cell{text(m.Name)}, Percent.estimateCells(m.Marked, 0, 1, nil), []Cell{whole(m.Items)})
		for _, option := range used {
			cells = append(cells, text(Percent.Number(m.shares[option])))
		}
		t.Add(c.linkTo(m.Name, func() Listing { return c.OfModel(m) }), cells...)
	}
	return []Block{
		Sentences{"The share of each model's responses that have a label, by consensus."}, t,
		andMore(len(t.Rows), len(models), "model", "least marked"), Sentences(c.ModelFindings()),
	}
}

// spanVotes sums up many raters' spans.
func spanVotes(labels []Given) string {
	counts := make([]int, len(labels))
	for i, g := range labels {
		counts[i] = len(cmp.Or(g.Blind, g.Later).Spans())
	}
	return fmt.Sprintf("%d to %s from %s", slices.Min(counts), Count(slices.Max(counts), "span"), Count(len(labels), "rater"))
}
