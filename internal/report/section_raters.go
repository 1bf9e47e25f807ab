package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/metrics"
)

func raterBlocks(c *Criterion, depth Depth) []Block {
	var blocks []Block
	if len(c.Raters) > 0 {
		raters := LeastAgreeingFirst(c.Raters)
		raters = raters[:min(len(raters), depth.Rows)]
		blocks = append(blocks, Sentences(c.RaterFindings()), c.raterTable(raters),
			andMore(len(raters), len(c.Raters), "rater", "who agree least, among those with "+Thousands(fewItems)+" or more items"), c.raterFootnote())
	}
	return slices.Concat(blocks, c.driftBlocks(depth), c.groupBlocks(), c.practiceBlocks(depth))
}

func (c *Criterion) raterTable(raters []Rater) *Table {
	t := &Table{Columns: []Column{
		{Title: "rater"}, {Title: "labels", Right: true}, {Title: "skips", Right: true, Spare: 4},
		{Title: "vs rest", Right: true}, {Spare: 6}, {Title: "exact", Right: true, Spare: 3}, {Title: "leniency", Right: true}, {Title: "chose left", Right: true},
		{Title: "levels used", Spare: 1}, {Title: "pace", Right: true, Spare: 2}, {Title: "rushed", Right: true, Spare: 2}, {Title: "lately", Spare: 5},
	}}
	lo := 0.0
	for i := range raters {
		lo = min(lo, axisFrom(raters[i].Agreement))
	}
	for i := range raters {
		r := &raters[i]
		var pace, uses Cell
		if r.Pace.Timed > 0 {
			pace = text(strconv.FormatFloat(r.Pace.Seconds, 'f', int(oneIf(r.Pace.Seconds < 10)), 64) + " s")
		}
		if len(c.Bands) <= maxHeatLevels {
			uses = Cell{Counts: r.Uses}
		}
		gate := &c.report.Gates.Kappa
		if c.Compound() { // a mean likeness is not held to it
			gate = nil
		}
		link := &Link{Title: r.Name, Blocks: func() []Block { return []Block{Sentences(c.aboutRater(r)), CaseList{c, c.OfRater(r)}} }}
		t.Add(link, text(r.Name), whole(r.Labels), wholeIfAny(r.Skipped), Plain.valueCell(r.Agreement), plot(r.Agreement, lo, 1, gate),
			Percent.valueCell(r.Exact), Signed.effectCell(r.Leniency), Percent.valueCell(r.Left), uses, pace, wholeIfAny(r.Pace.Rushed), text(c.lately(r.Change)))
	}
	return t
}

// effectCell stresses a difference whose interval excludes 0.
func (f Format) effectCell(e metrics.Estimate) Cell {
	cell := f.valueCell(e)
	if e.Excludes(0) {
		cell.Text, cell.Tone = cell.Text+"*", Strong
	} else if cell.Text != "" {
		cell.Text += " "
	}
	return cell
}

func (c *Criterion) raterFootnote() Footnote {
	statistic := c.PairStatistic()
	if c.Scale.Kind == metrics.Continuous {
		statistic = "Lin's concordance"
	} else if c.kind.shape != nil {
		statistic = c.kind.shape.likeness
	}
	note := "“Vs rest” is " + statistic + " with the other raters of each item."
	if c.Ordered() {
		note += " Leniency is how much higher they rate; * marks one that is clearly not 0."
	}
	if slices.ContainsFunc(c.Raters, func(r Rater) bool { return r.Pace.Timed > 0 }) {
		note += " Pace is the median time for an item."
	}
	return Footnote(note)
}

func (c *Criterion) aboutRater(r *Rater) []string {
	first := "Same answer as the others: " + Percent.Full(r.Exact) + " on " + Count(r.Exact.N, "item") + "."
	if applies(r.Leniency) {
		first += " Leniency: " + Signed.Full(r.Leniency) + "."
	}
	out := []string{first}
	if change := r.Change; change != nil && change.Exact.Defined() {
		later := "Later labels against earlier ones: same answer " + SignedPercent.Full(change.Exact)
		if change.Leniency.Defined() {
			later += ", leniency " + Signed.Full(change.Leniency)
		}
		out = append(out, later+".")
	}
	return out
}

// lately words a rater's clear change, or is empty.
func (c *Criterion) lately(change *Change) string {
	if change == nil {
		return ""
	}
	words := []string{
		map[float64]string{1: "agrees more", -1: "agrees less"}[c.clearChange(change.Exact, change.usualExact)],
		map[float64]string{1: "more lenient", -1: "stricter"}[c.clearChange(change.Leniency, change.usualLeniency)],
	}
	return strings.Trim(strings.Join(words, ", "), ", ")
}

func (c *Criterion) groupBlocks() []Block {
	if len(c.Groups) == 0 {
		return nil
	}
	t := &Table{Columns: []Column{
		{Title: "group"}, {Title: "raters", Right: true, Spare: 3}, {Title: "within", Right: true}, {Title: "95% interval", Spare: 1}, {Title: "items", Right: true},
		{Title: "exact within", Right: true, Spare: 2}, {Title: "with others", Right: true}, {Title: "leniency", Right: true},
	}}
	var findings Sentences
	for _, g := range c.Groups {
		within := []Cell{Plain.valueCell(g.Within.Headline), Plain.intervalCell(g.Within.Headline), whole(g.Within.Items), Percent.valueCell(g.Within.Exact)}
		if len(g.Raters) == 1 {
			clear(within)
		}
		t.Add(nil, slices.Concat([]Cell{text(g.Name), whole(len(g.Raters))}, within, []Cell{Percent.valueCell(g.Exact), Signed.effectCell(g.Leniency)})...)
		if g.Leniency.Excludes(0) && g.Leniency.Value > 0 {
			findings = append(findings, "The group "+g.Name+" rates higher than others on the same items: "+Signed.Full(g.Leniency)+" on "+Count(g.Leniency.N, "item")+".")
		} else if g.Leniency.Excludes(0) && len(c.Groups) != 2 {
			findings = append(findings, "The group "+g.Name+" rates lower than others on the same items: "+Signed.Full(g.Leniency)+" on "+Count(g.Leniency.N, "item")+".")
		}
	}
	return []Block{Heading("Groups"), findings, t, Footnote("“Within” is " + c.PairStatistic() + " among a group's own raters; “with others” is how often they give the same answer as a rater outside it.")}
}
