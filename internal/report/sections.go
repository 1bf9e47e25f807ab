package report

import (
	"fmt"
	"slices"

	"github.com/jury/jury/metrics"
)

// Section is one subject of a criterion's results: a tab of the screen, and a part of every format.
type Section struct {
	Title  string
	Blocks func(*Criterion, Depth) []Block // nil where the criterion has nothing on the subject
	// Shown says whether a report has the subject at all. Nil is always.
	Shown func(*Report) bool
}

// Depth is how much of a long list a reader gets.
type Depth struct {
	Rows     int  // of raters, pairs or models
	HeatMaps int  // of pairs
	Brief    bool // leave what a reader can open for themselves to its link
}

// Sections lists the subjects in the order of reading. MoreFigures follows the first.
func Sections() []Section {
	return []Section{
		{Title: "Agreement", Blocks: agreementBlocks},
		{Title: "Confusion", Blocks: confusionBlocks},
		{Title: "Disagreements", Blocks: disagreementBlocks},
		{Title: "Raters", Blocks: raterBlocks},
		{Title: "Rounds", Blocks: roundBlocks, Shown: (*Report).hasRounds},
		{Title: "Models", Blocks: modelBlocks, Shown: (*Report).hasModels},
		{Title: "Judges", Blocks: judgeBlocks, Shown: (*Report).hasJudges},
	}
}

// MoreFigures is what a first look at agreement leaves out.
func MoreFigures() Section { return Section{Title: "All figures", Blocks: figureBlocks} }

// In reports whether a report has the section's subject.
func (s Section) In(r *Report) bool { return s.Shown == nil || s.Shown(r) }

// Verdict sums up the gates of all current criteria.
func (r *Report) Verdict() Verdict {
	by := map[metrics.Outcome][]string{}
	var current []*Criterion
	for _, c := range r.Criteria {
		if !c.Earlier {
			current, by[c.Gate.Outcome] = append(current, c), append(by[c.Gate.Outcome], c.Title())
		}
	}
	switch {
	case r.Labels == 0 || current == nil:
		return noLabelsYet
	case len(current) == 1 || !slices.ContainsFunc(current, func(c *Criterion) bool { return c.Gate.Kappa.Estimate.HasInterval }):
		return current[0].Verdict()
	case len(by[metrics.Met]) == len(current):
		return Verdict{metrics.Met, "Raters agree well on every criterion: these labels can be relied on.", ""}
	}
	weakest := slices.MinFunc(current, func(a, b *Criterion) int { return lowestFirst(a.Gate.Kappa.Estimate, b.Gate.Kappa.Estimate) })
	advice := fmt.Sprintf("Start with the disagreements on %s, where agreement is lowest.", weakest.Title())
	if failed := by[metrics.NotMet]; len(failed) == len(current) {
		return Verdict{metrics.NotMet, "Raters disagree too much on every criterion.", advice}
	} else if failed != nil {
		return Verdict{metrics.NotMet, "Raters disagree too much on " + List(failed, 3) + ".", advice}
	}
	var low []string
	for _, c := range current {
		if c.Gate.Kappa.Estimate.HasInterval && !c.Gate.PointRule {
			low = append(low, c.Title())
		}
	}
	if low != nil {
		return Verdict{metrics.Undecided, "Agreement looks low on " + List(low, 3) + ", but is not certain yet.", advice}
	}
	return Verdict{metrics.Undecided, "Agreement looks good, but is not certain yet on " + List(by[metrics.Undecided], 3) + ".", "More shared items will settle it." + weakest.gated().howToAdd()}
}

var noLabelsYet = Verdict{metrics.Undecided, "No labels yet.", "Agreement appears once two raters have labeled the same items."}

// Overview sets the criteria side by side.
func (r *Report) Overview(depth Depth) []Block {
	gates := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns("agreement"), []Column{
		{Title: "items", Right: true}, {Title: "gate"}, {Title: "best model", Spare: 3},
	})}
	spreads := &Table{Columns: []Column{{Title: "items by spread"}, {Title: "exact", Right: true}, {Title: "1 apart", Right: true}, {Title: "2+ apart", Right: true}}}
	addSpread := func(name Cell, s metrics.Spread) {
		cells := []Cell{name}
		for _, n := range []int{s.Exact, s.WithinOne, s.TwoOrMore} {
			cells = append(cells, text(fmt.Sprintf("%s %6s", Thousands(n), "("+Share(n, s.Items())+")")))
		}
		spreads.Add(nil, cells...)
	}
	var statistics []string
	lo := 0.0
	for _, c := range r.Criteria {
		lo = min(lo, axisFrom(c.Gate.Kappa.Estimate))
	}
	for _, c := range r.Criteria {
		k := &c.Gate.Kappa
		gates.Add(&Link{Criterion: c}, slices.Concat(
			[]Cell{text(c.Heading())}, Plain.estimateCells(k.Estimate, lo, 1, &k.Threshold), []Cell{whole(k.Estimate.N), outcomeCell(c.Gate.Outcome), c.bestModel()})...)
		if !slices.Contains(statistics, k.Statistic) {
			statistics = append(statistics, k.Statistic)
		}
		if s := c.Agreement.Spread; s != nil && s.Items() > 0 && !c.Earlier {
			addSpread(text(c.Heading()), *s)
		}
	}
	note := fmt.Sprintf("%s: 0 is chance, 1 is perfect, and the gate is %s.", Capital(List(statistics, 6)), Plain.Number(r.Gates.Kappa))
	if slices.ContainsFunc(r.Criteria, func(c *Criterion) bool { return c.latest != nil }) {
		gates.Columns[0].Title, spreads.Columns[0].Title = "latest round", "spread, all rounds"
	}
	var heldBack []string
	for _, c := range r.Criteria {
		if g := &c.Gate; g.Outcome != g.Kappa.Outcome {
			heldBack = append(heldBack, c.Heading())
		}
	}
	if heldBack != nil {
		note += fmt.Sprintf(" On %s, it is held back by agreement within one level, which needs %s.", List(heldBack, 4), Percent.Number(r.Gates.WithinOne))
	}
	blocks := []Block{r.Verdict(), gates, Footnote(note)}
	if len(spreads.Rows) > 1 {
		addSpread(Cell{Text: "All criteria", Tone: Strong}, r.Spread)
	}
	blocks = append(blocks, spreads)
	if c := r.Composite; c != nil && c.Mean.Defined() {
		blocks = append(blocks, Heading("Composite score"), Sentences{c.Describe()})
		if c.Models != nil && len(c.Models.Ranking) > 1 {
			blocks = append(blocks, c.Models.Verdict(), c.Models.ranking(nil, depth))
		}
	}
	return append(blocks, r.judgeOverview()...)
}

// BySlice sets the values of the report's By field side by side, a table for each criterion.
func (r *Report) BySlice() (blocks []Block) {
	for _, c := range r.Criteria {
		t := &Table{Columns: slices.Concat([]Column{{Title: r.By}}, estimateColumns("agreement"), []Column{
			{Title: "items", Right: true}, {Title: "exact", Right: true, Spare: 3}, {Title: "mean", Right: true}, {Title: "gate"}, {Title: "best model", Spare: 4},
		})}
		var parts []*Criterion
		var names []string
		lo := 0.0
		for _, slice := range r.Slices {
			if at := slices.IndexFunc(slice.Criteria, func(part *Criterion) bool { return part.series == c.series && part.Labels > 0 }); at >= 0 {
				parts, names = append(parts, slice.Criteria[at]), append(names, slice.Name())
				lo = min(lo, axisFrom(slice.Criteria[at].Gate.Kappa.Estimate))
			}
		}
		for i, part := range parts {
			k := &part.Gate.Kappa
			t.Add(nil, slices.Concat([]Cell{text(names[i])}, Plain.estimateCells(k.Estimate, lo, 1, &k.Threshold), []Cell{
				whole(k.Estimate.N), Percent.valueCell(part.Gate.Summary.Exact), Plain.valueCell(part.Consensus.Mean), outcomeCell(part.Gate.Outcome), part.bestModel(),
			})...)
		}
		blocks = append(blocks, Heading(c.Heading()), t)
		if slices.ContainsFunc(parts, func(part *Criterion) bool { return part.latest != nil }) {
			blocks = append(blocks, Footnote("Agreement is that of each row's latest round; the mean covers all rounds."))
		}
	}
	return blocks
}

// bestModel marks whether it is really ahead.
func (c *Criterion) bestModel() Cell {
	ms := c.Models
	if ms == nil || len(ms.Ranking) < 2 || ms.Ranking[0].Rank != 1 || ms.Ranking[1].Rank == 1 {
		return Cell{}
	}
	return text(MarkOf(ms.Verdict().Outcome) + " " + ms.Ranking[0].Name)
}

// Name is the slice's value, or says that there is none.
func (s Slice) Name() string {
	if s.Value == "" {
		return "(none)"
	}
	return s.Value
}

// andMore notes the rows of a list that a reader does not get.
func andMore(shown, all int, noun, which string) Footnote {
	if shown >= all {
		return ""
	}
	return Footnote(fmt.Sprintf("Of %s, these are the %s %s. The JSON report has all of them.", Count(all, noun), Thousands(shown), which))
}
