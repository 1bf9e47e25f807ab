package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/jury/jury/metrics"
)

func agreementBlocks(c *Criterion, depth Depth) []Block {
	blocks, history := []Block{c.Verdict()}, c.history()
	if c = c.gated(); c.Agreement.Items == 0 {
		return append(blocks, Sentences(append(history, c.ConsensusFindings()...)))
	}
	blocks = append(blocks, c.headlines())
	if c.Compound() {
		blocks = append(blocks, c.labelBlocks()...)
	} else if depth.Brief && len(c.Bands) <= maxHeatLevels {
		blocks = append(blocks, Beside{{c.mainHeatMap()}, {c.spreadBars()}})
	} else {
		blocks = append(blocks, c.spreadBars())
	}
	return append(blocks, Sentences(append(history, c.Findings()...)))
}

// headlines are the figures that the gate tests, and those that a reader will set beside them.
func (c *Criterion) headlines() *Table {
	g := &c.Gate
	t := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns(""), []Column{{Title: "items", Right: true}, {Title: "gate"}})}
	lo := axisFrom(g.Kappa.Estimate)
	add := func(name string, f Format, e metrics.Estimate, gate *Check) {
		var mark *float64
		var outcome Cell
		if gate != nil {
			mark, outcome = &gate.Threshold, outcomeCell(gate.Outcome)
		}
		t.Add(nil, slices.Concat([]Cell{text(name)}, f.estimateCells(e, lo, 1, mark), []Cell{whole(e.N), outcome})...)
	}
	add(Capital(g.Kappa.Statistic), Plain, g.Kappa.Estimate, &g.Kappa)
	if g.WithinOne != nil {
		add("Within one level", Percent, g.WithinOne.Estimate, g.WithinOne)
	}
	for _, f := range g.Summary.figures() {
		if f.e != g.Kappa.Estimate {
			add(f.name, Plain, f.e, nil)
		}
	}
	if c.Scale.Kind != metrics.Continuous {
		add("Same answer", Percent, g.Summary.Exact, nil)
	}
	if g.Round != 0 {
		t.Columns[0].Title = "round " + strconv.Itoa(g.Round)
	}
	if after := c.AfterDiscussion; after != nil {
		add("After discussion", Plain, after.Headline, nil)
	}
	return t
}

func (c *Criterion) spreadBars() *Table {
	t := &Table{Columns: []Column{{}, {Spare: 1}, {Right: true}, {Title: "items", Right: true}}}
	add := func(name string, tone Tone, n int) {
		t.Add(nil, text(name), Cell{Bar: new(float64(n) / float64(c.Agreement.Items)), Tone: tone}, text(Share(n, c.Agreement.Items)), whole(n))
	}
	split := c.Disagreements.Len + c.Disagreements.Held
	if c.Scale.Kind == metrics.Continuous {
		_, words := c.closeness()
		far := c.farApart()
		add(words, Good, c.Agreement.Items-far)
		add("further apart", Bad, far)
		return t
	}
	add("all agree", Good, c.Agreement.Items-split)
	if s := c.Agreement.Spread; s != nil && len(c.Bands) > 2 {
		add("1 apart", Unsure, s.WithinOne)
		add("2+ apart", Bad, s.TwoOrMore)
	} else {
		add("split", Unsure, split)
	}
	return t
}

// farApart counts the items whose blind labels are more than a step apart.
func (c *Criterion) farApart() (items int) {
	for i := range c.blind.Len() {
		items += int(oneIf(c.step(extremes(c.blind.Item(i))) > 1+1e-9))
	}
	return items
}

func figureBlocks(c *Criterion, _ Depth) []Block {
	a := &c.Agreement
	if a.Items == 0 {
		return nil
	}
	figures := append([]figure{{"Exact agreement", a.Exact}, {"Within one level", a.WithinOne}}, a.figures()...)
	if len(c.Pairs) == 1 && !c.Compound() {
		p := &c.Pairs[0]
		figures = append(figures, figure{"Cohen's kappa", p.Kappa}, figure{"Cohen's kappa, linear", p.Linear}, figure{"Cohen's kappa, quadratic", p.Quadratic})
	}
	figures = append(figures, []figure{
		{"Fleiss' kappa", a.Fleiss}, {"Fleiss' kappa, linear", a.FleissLinear}, {"Fleiss' kappa, quadratic", a.FleissQuadratic},
		{"Krippendorff's alpha, nominal", a.AlphaNominal}, {"Krippendorff's alpha, ordinal", a.AlphaOrdinal},
		{"Krippendorff's alpha, interval", a.AlphaInterval}, {"Krippendorff's alpha, ratio", a.AlphaRatio},
		{"Gwet's AC1", a.AC1}, {"Gwet's AC2, linear", a.AC2Linear}, {"Gwet's AC2, quadratic", a.AC2Quadratic},
	}...)
	t, lo := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns("value"), []Column{{Title: "items", Right: true}})}, 0.0
	for _, f := range figures {
		lo = min(lo, axisFrom(f.e))
	}
	for _, f := range figures {
		if applies(f.e) {
			t.Add(nil, text(f.name), Precise.valueCell(f.e), plot(f.e, lo, 1, nil), Plain.intervalCell(f.e), whole(f.e.N))
		}
	}
	blocks := []Block{t}
	if len(c.Rounds) > 0 {
		blocks = append(blocks, Footnote("These pool the blind labels of all rounds."))
	}
	return append(append(blocks, c.iccBlocks()...), Heading("Consensus"), Sentences(c.ConsensusFindings()))
}

func (c *Criterion) iccBlocks() []Block {
	icc := &c.Agreement.ICC
	switch icc.OneWay.Reason {
	case metrics.WrongScale:
		return nil
	case metrics.NoOverlap, metrics.TooFewItems:
		return []Block{Footnote("Intraclass correlation is undefined: it needs two items that every rater labeled.")}
	case metrics.NoVariation:
		return []Block{Footnote("Intraclass correlation is undefined: no variation.")}
	}
	t := &Table{Columns: []Column{{Title: "intraclass correlation"}, {Title: "one rater", Right: true}, {Title: "mean of raters", Right: true}, {Title: "items", Right: true}}}
	add := func(name string, single, mean metrics.Estimate) {
		t.Add(nil, text(name), Precise.valueCell(single), Precise.valueCell(mean), whole(single.N))
	}
	add("ICC1, one-way", icc.OneWay, icc.OneWayMean)
	add("ICC2, absolute", icc.Absolute, icc.AbsoluteMean)
	add("ICC3, consistency", icc.Consistency, icc.ConsistencyMean)
	return []Block{t}
}

// maxHeatLevels is the most levels that a heat map shows; of more, it keeps the most used.
const maxHeatLevels = 12

// mainHeatMap is that of the two raters, or else of all pairs together.
func (c *Criterion) mainHeatMap() *HeatMap {
	if len(c.Pairs) == 1 {
		return c.heatMap(&c.Pairs[0])
	}
	return c.heatMap(nil)
}

func (c *Criterion) heatMap(p *Pair) *HeatMap {
	inCell := func(row, column int) Listing { return c.InCell(p, row, column) }
	if p != nil {
		return c.heatMapOf(p.A, p.B, p.Confusion, inCell)
	}
	return c.heatMapOf("one rater", "another", c.Confusion, inCell)
}

func (c *Criterion) heatMapOf(rows, columns string, counts [][]int, inCell func(row, column int) Listing) *HeatMap {
	h := &HeatMap{Row: rows, Column: columns}
	bands := make([]int, len(c.Bands))
	for i := range bands {
		bands[i] = i
	}
	if len(bands) > maxHeatLevels {
		slices.SortStableFunc(bands, func(a, b int) int { return c.Uses[b] - c.Uses[a] })
		bands = bands[:maxHeatLevels]
		slices.Sort(bands)
	}
	for _, row := range bands {
		line := make([]int, len(bands))
		for i, column := range bands {
			line[i] = counts[row][column]
		}
		h.Levels, h.Counts = append(h.Levels, c.Bands[row]), append(h.Counts, line)
	}
	h.Link = func(row, column int) *Link {
		title := fmt.Sprintf("%s said %s, %s said %s", h.Row, h.Levels[row], h.Column, h.Levels[column])
		return c.linkTo(title, func() Listing { return inCell(bands[row], bands[column]) })
	}
	return h
}

func (c *Criterion) linkTo(title string, items func() Listing) *Link {
	return &Link{Title: title, Blocks: func() []Block { return []Block{CaseList{c, items()}} }}
}

func confusionBlocks(c *Criterion, depth Depth) []Block {
	if c.Agreement.Items == 0 {
		return nil
	}
	blocks := []Block{Beside{{c.mainHeatMap()}, {c.perLevel(depth)}}}
	note := "Cells count items. Off the diagonal, raters differ."
	if note += c.compoundHeatNote(); c.Agreement.PerLevel != nil {
		note += " “Matched” is how often another rater gave the same level."
	}
	if len(c.Pairs) > 1 {
		note += " With three or more raters, an item can be in several cells."
	}
	if c.Rounds != nil {
		note += " All rounds are pooled."
	}
	if len(c.Bands) > maxHeatLevels {
		note += fmt.Sprintf(" The map has the %d most used of %d levels.", maxHeatLevels, len(c.Bands))
	}
	if blocks = append(blocks, Footnote(note)); len(c.Pairs) == 1 {
		return append(blocks, c.pairClasses(&c.Pairs[0])...)
	}
	pairs, which := WeakestFirst(c.telling(c.Pairs)), "weakest"
	if len(pairs) == 0 {
		return append(blocks, Footnote(fmt.Sprintf("None of the %s of raters shares %d items, so their kappas say little. The JSON report has them.", Count(c.PairCount, "pair"), fewItems)))
	}
	if len(pairs) < c.PairCount {
		which = "weakest among those that share most items"
	}
	pairs = pairs[:min(len(pairs), depth.Rows)]
	blocks = append(blocks, Heading("Pairs of raters, weakest first"), c.pairTable(pairs, true), andMore(len(pairs), c.PairCount, "pair", which))
	var maps Beside
	for i := range pairs[:min(len(pairs), depth.HeatMaps)] {
		if pairs[i].Items >= fewItems {
			maps = append(maps, []Block{c.heatMap(&pairs[i])})
		}
	}
	return append(blocks, maps)
}

func (c *Criterion) perLevel(depth Depth) *Table {
	t := &Table{Columns: []Column{{Title: "level"}, {Spare: 1}, {Title: "matched", Right: true}, {Title: "labels", Right: true}}}
	for k, e := range c.Agreement.PerLevel {
		if e.Defined() && len(t.Rows) < max(depth.Rows, maxHeatLevels) {
			t.Add(nil, text(c.Bands[k]), Cell{Bar: &e.Value, Tone: Accent}, Percent.valueCell(e), whole(e.N))
		}
	}
	return t
}

func (c *Criterion) pairTable(pairs []Pair, linked bool) *Table {
	t := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns(c.PairStatistic()), []Column{
		{Title: "plain", Right: true, Spare: 3}, {Title: "quadratic", Right: true, Spare: 3}, {Title: "exact", Right: true, Spare: 4}, {Title: "items", Right: true},
	})}
	t.Columns[2].Spare = 5
	lo := 0.0
	for i := range pairs {
		lo = min(lo, axisFrom(pairs[i].Headline))
	}
	for i := range pairs {
		p, plain := &pairs[i], Cell{}
		if applies(p.Linear) {
			plain = Precise.valueCell(p.Kappa)
		}
		var link *Link
		if linked {
			link = &Link{Title: p.A + " and " + p.B, Blocks: func() []Block {
				return append([]Block{c.pairTable([]Pair{*p}, false), c.heatMap(p)}, c.pairClasses(p)...)
			}}
		}
		t.Add(link, text(p.A+", "+p.B), Precise.valueCell(p.Headline), plot(p.Headline, lo, 1, &c.report.Gates.Kappa), Plain.intervalCell(p.Headline),
			plain, Precise.valueCell(p.Quadratic), Percent.valueCell(p.Exact), whole(p.Items))
	}
	return t
}

func disagreementBlocks(c *Criterion, _ Depth) []Block {
	split := c.Disagreements.Len + c.Disagreements.Held
	switch {
	case c.Agreement.Items == 0:
		return nil
	case split == 0:
		return []Block{Sentences{"Raters gave the same answer on every item that they share."}}
	}
	sentence := fmt.Sprintf("Raters differ on %s of %s", Thousands(split), Count(c.Agreement.Items, "shared item"))
	if reviewed := c.reviewed(c.blind); reviewed > 0 {
		sentence += " (" + Thousands(reviewed) + " reviewed)"
	}
	return []Block{Sentences{sentence + ". The widest come first."}, CaseList{c, c.Disagreements}}
}
