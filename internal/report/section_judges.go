package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/metrics"
)

func (r *Report) hasJudges() bool {
	return slices.ContainsFunc(r.Criteria, func(c *Criterion) bool { return len(c.Judges) > 0 })
}

func judgeBlocks(c *Criterion, depth Depth) (blocks []Block) {
	if len(c.Judges) == 0 {
		return nil
	}
	if doubt := c.Doubt(); doubt != nil {
		blocks = append(blocks, *doubt)
	}
	if len(c.Judges) == 1 {
		return slices.Concat(blocks, c.Judges[0].blocks(depth), c.companyBlocks(depth))
	}
	best := c.bestJudgesFirst()
	blocks = slices.Concat(blocks, []Block{c.JudgesVerdict(), c.judgeTable(best, depth), altTestNote(best)}, c.companyBlocks(depth))
	for i := 0; i < len(best) && !depth.Brief; i++ {
		blocks = append(append(blocks, Heading("Judge "+best[i].Name)), best[i].blocks(depth)...)
	}
	return blocks
}

func (c *Criterion) bestJudgesFirst() []*Judge {
	standing := func(j *Judge) int {
		return slices.Index([]metrics.Outcome{metrics.Met, metrics.Undecided, metrics.NotMet}, j.Gate.Outcome) + 3*int(oneIf(!j.Gate.Agreement.Estimate.Defined()))
	}
	return slices.SortedStableFunc(slices.Values(c.Judges), func(a, b *Judge) int {
		if standing(a) != standing(b) {
			return standing(a) - standing(b)
		}
		return lowestFirst(b.Gate.Agreement.Estimate, a.Gate.Agreement.Estimate)
	})
}

func (c *Criterion) judgeTable(judges []*Judge, depth Depth) *Table {
	t := &Table{Columns: slices.Concat([]Column{{Title: "judge"}}, estimateColumns(judges[0].Gate.Agreement.Statistic), []Column{
		{Title: "MAE", Right: true}, {Title: "accuracy", Right: true, Spare: 4}, {Title: "items", Right: true}, {Title: "failed", Right: true, Spare: 3},
		{Title: "vs a human", Spare: 2}, {Title: "gate"},
	})}
	t.Columns[2].Spare = 5
	lo := 0.0
	for _, j := range judges {
		lo = min(lo, axisFrom(j.Gate.Agreement.Estimate))
	}
	for _, j := range judges {
		k, accuracy := &j.Gate.Agreement, Percent.valueCell(j.Accuracy)
		if j.Gate.MAE != nil {
			accuracy = Cell{}
		}
		t.Add(&Link{Title: j.Name, Blocks: func() []Block { return j.blocks(depth) }}, slices.Concat(
			[]Cell{text(j.Name)}, Plain.estimateCells(k.Estimate, lo, 1, &k.Threshold),
			[]Cell{Plain.valueCell(j.MAE), accuracy, whole(j.Items), wholeIfAny(j.Failed), j.AltTest.cell(), outcomeCell(j.Gate.Outcome)})...)
	}
	return t
}

func altTestNote(judges []*Judge) Footnote {
	if !slices.ContainsFunc(judges, func(j *Judge) bool { return j.AltTest.Passed != nil }) {
		return ""
	}
	return "“Vs a human” is the alternative annotator test: could it replace one of the raters?"
}

func (t *AltTest) cell() Cell {
	switch {
	case t.Passed == nil:
		return Cell{}
	case *t.Passed:
		return Cell{Text: "as good", Tone: Good}
	}
	return faint("unproven")
}

// blocks are all that there is to say of one judge.
func (j *Judge) blocks(depth Depth) []Block {
	if j.Items == 0 {
		return []Block{j.Verdict(), Sentences(j.Findings())}
	}
	c, misses := j.criterion, j.listing(func(i int) bool { return j.isMiss(j.compared[i]) })
	blocks := []Block{j.Verdict(), j.figureTable()}
	if depth.Brief && misses.Len+misses.Held > 0 {
		open := &Table{Columns: []Column{{}}}
		open.Add(c.linkTo(j.Name+"'s misses", func() Listing { return misses }), Cell{Text: "Read where it misses: " + Count(misses.Len+misses.Held, "item"), Tone: Accent})
		blocks = append(blocks, open)
	}
	blocks = slices.Concat(blocks, []Block{Sentences(j.Findings())}, j.pictures(), j.classBlocks(), j.confidenceBlocks(), j.errorBlocks(depth), j.extrapolationBlocks())
	if !depth.Brief && misses.Len+misses.Held > 0 {
		blocks = append(blocks, Sentences{fmt.Sprintf("It misses on %s of %s. The widest come first.", Thousands(misses.Len+misses.Held), Count(j.Items, "item"))}, CaseList{c, misses})
	}
	return blocks
}

func (j *Judge) figureTable() *Table {
	g := &j.Gate
	t := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns(""), []Column{{Title: "n", Right: true}, {Title: "gate"}})}
	lo := axisFrom(g.Agreement.Estimate, j.Kappa, j.Spearman)
	add := func(name string, f Format, e metrics.Estimate, gate *Check, plotted bool) {
		if !applies(e) {
			return
		}
		var mark *float64
		var outcome Cell
		if gate != nil {
			mark, outcome = &gate.Threshold, outcomeCell(gate.Outcome)
		}
		cells := f.estimateCells(e, lo, 1, mark)
		if !plotted {
			cells[1] = Cell{}
		}
		t.Add(nil, slices.Concat([]Cell{text(name)}, cells, []Cell{whole(e.N), outcome})...)
	}
	add(Capital(g.Agreement.Statistic)+pSuffix(j.PearsonP), Plain, g.Agreement.Estimate, &g.Agreement, true)
	add("Mean error (MAE)", Plain, j.MAE, g.MAE, false)
	add("Mean bias", Signed, j.Bias, nil, false)
	rest := append([]figure{{"Spearman", j.Spearman}, {"Kendall's tau-b", j.TauB}}, j.figures()...)
	if g.MAE != nil {
		rest = append(rest, figure{"Linear kappa", j.Kappa})
	}
	for _, f := range rest {
		if !strings.EqualFold(f.name, g.Agreement.Statistic) {
			add(f.name, Plain, f.e, nil, true)
		}
	}
	if j.criterion.Compound() {
		add("Exact match", Percent, j.Accuracy, nil, true)
	} else {
		add("Accuracy", Percent, j.Accuracy, nil, true)
	}
	return t
}

func pSuffix(p metrics.Estimate) string {
	switch {
	case !p.Defined():
		return ""
	case p.Value < 0.001:
		return " (p < 0.001)"
	}
	return " (p = " + strconv.FormatFloat(p.Value, 'f', 3, 64) + ")"
}

func (j *Judge) pictures() []Block {
	c := j.criterion
	var beside Beside
	var notes []string
	if c.Scale.HasNumbers() {
		beside, notes = append(beside, []Block{j.scatter()}), append(notes, j.correctionFinding())
	}
	if j.Confusion != nil {
		beside = append(beside, []Block{c.heatMapOf("consensus", j.Name, j.Confusion, j.inCell)})
		if left := j.Items - j.Accuracy.N; left > 0 && !c.Compound() {
			notes = append(notes, "Accuracy, kappa and the counts take the nearest level, and leave out "+Count(left, "item")+" halfway between two.")
		}
	}
	return []Block{beside, Footnote(strings.TrimSpace(strings.Join(notes, " ") + c.compoundHeatNote()))}
}

func (j *Judge) classBlocks() []Block {
	if len(j.Classes) == 0 {
		return nil
	}
	classes := slices.Clone(j.Classes)
	if j.criterion.Compound() { // else it is the accuracy
		classes = append(classes, Class{Level: "all, pooled", Detection: j.Micro})
	}
	t := classTable(classes, "consensus")
	if m := j.Macro; m.F1.Defined() {
		t.Add(nil, faint("macro average"), Plain.valueCell(m.Precision), Plain.valueCell(m.Recall), Plain.valueCell(m.F1))
	}
	return []Block{t}
}

func (j *Judge) confidenceBlocks() []Block {
	switch {
	case !applies(j.ECE):
		return nil
	case !j.ECE.Defined():
		return []Block{Footnote("ECE, Brier and the reliability diagram need two or more samples for each verdict: see k_samples.")}
	case j.Meaningless:
		return []Block{Footnote(fmt.Sprintf("Its samples were taken at temperature 0, so its confidence means nothing (ECE %s, Brier %s).", Plain.Value(j.ECE), Plain.Value(j.Brier)))}
	}
	t, sure, right := &Table{Columns: []Column{{Title: "confidence", Right: true}, {Title: "right", Right: true}, {Title: "n", Right: true}}}, 0.0, 0.0
	chart := j.reliabilityDiagram()
	for _, p := range chart.Points {
		t.Add(nil, text(Percent.Number(p.X)), text(Percent.Number(p.Y)), whole(p.Count))
		sure, right = sure+p.X*float64(p.Count)/float64(j.ECE.N), right+p.Y*float64(p.Count)/float64(j.ECE.N)
	}
	finding := fmt.Sprintf("By its samples' votes it is %s sure on average, and it is right %s of the time. ECE is %s and Brier %s; 0 is perfect.",
		Percent.Number(sure), Percent.Number(right), Plain.Value(j.ECE), Plain.Full(j.Brier))
	return []Block{Sentences{finding}, Beside{{chart}, {t}}}
}

func (j *Judge) errorBlocks(depth Depth) []Block {
	if len(j.Errors) == 0 {
		return nil
	}
	c, title, format := j.criterion, "wrong", Percent
	if c.Scale.HasNumbers() {
		title, format = "MAE", Plain
	} else if c.Compound() {
		title, format = "1 − "+strings.TrimPrefix(c.kind.shape.likeness, "mean "), Plain
	}
	t := &Table{Columns: slices.Concat([]Column{{Title: "errors by"}, {}}, estimateColumns(title), []Column{{Title: "bias", Right: true}, {Title: "items", Right: true}, {}})}
	for _, b := range j.Errors {
		for i := 0; i < len(b.Parts) && (b.Field != "consensus" || c.Scale.HasNumbers()) && len(t.Rows) < max(depth.Rows, 3*maxParts); i++ { // else recall has said it
			part, field, worse := &b.Parts[i], Cell{}, Cell{}
			if i == 0 {
				field = faint(b.Field)
			}
			if part.Worse {
				worse = Cell{Text: "worse", Tone: Bad}
			}
			link := c.linkTo(j.Name+" on "+b.Field+" "+part.Value, func() Listing { return j.listing(part.has) })
			t.Add(link, slices.Concat([]Cell{field, text(part.Value)}, format.estimateCells(part.Error, 0, j.widestGap(), nil),
				[]Cell{Signed.effectCell(part.Bias), whole(part.Error.N), worse})...)
		}
	}
	return []Block{t}
}

func (c *Criterion) companyBlocks(depth Depth) []Block {
	k := c.Company
	if len(k.Kinds) == 0 {
		return nil
	}
	kinds := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns(c.PairStatistic()), []Column{{Title: "pairs", Right: true}, {Title: "their range"}})}
	lo := 0.0
	for _, kind := range k.Kinds {
		lo = min(lo, axisFrom(kind.Mean))
	}
	for _, kind := range k.Kinds {
		var reach Cell
		if kind.Pairs > 1 {
			reach = faint(Plain.Number(kind.Lowest) + " to " + Plain.Number(kind.Highest))
		}
		kinds.Add(nil, slices.Concat([]Cell{text(kind.Kind)}, Plain.estimateCells(kind.Mean, lo, 1, nil), []Cell{whole(kind.Pairs), reach})...)
	}
	panels := &Table{Columns: []Column{{}, {Title: "raters alone"}, {Title: "with judges"}}}
	add := func(name string, without, with metrics.Estimate) {
		if applies(with) {
			panels.Add(nil, text(name), text(Plain.Full(without)), text(Plain.Full(with)))
		}
	}
	alpha, _ := c.alpha()
	add(Capital(strings.Replace(c.PairStatistic(), "kappa", "Fleiss' kappa", 1)), k.Without.Fleiss, k.With.Fleiss)
	add(Capital(alpha), k.Without.Alpha, k.With.Alpha)
	pairs := WeakestFirst(k.mixed.telling(k.JudgePairs()))
	shown := pairs[:min(len(pairs), depth.Rows)]
	blocks := []Block{Heading("Raters and judges, on the " + Count(k.mixed.blind.Len(), "item") + " that both labeled"), kinds, panels}
	if c.Labels == 0 {
		blocks = []Block{Heading("Judges against each other")}
	}
	return append(blocks, k.mixed.pairTable(shown, false), andMore(len(shown), len(pairs), "pair", "weakest with a judge"))
}

// judgeOverview has a row for each criterion and a column for each judge.
func (r *Report) judgeOverview() []Block {
	if !r.hasJudges() {
		return nil
	}
	t := &Table{Columns: []Column{{}, {}}}
	var names []string
	for _, c := range r.Criteria {
		for _, j := range c.Judges {
			if !slices.Contains(names, j.Name) {
				names, t.Columns = append(names, j.Name), append(t.Columns, Column{Title: j.Name, Spare: len(names)})
			}
		}
	}
	t.Columns[1].Spare = len(names)
	for _, c := range r.Criteria {
		if len(c.Judges) == 0 {
			continue
		}
		cells := padded([]Cell{text(c.Heading()), faint(c.Judges[0].Gate.Agreement.Statistic)}, len(t.Columns))
		for _, j := range c.Judges {
			cells[2+slices.Index(names, j.Name)] = Cell{Text: MarkOf(j.Gate.Outcome) + " " + Plain.Value(j.Gate.Agreement.Estimate), Tone: ToneOf(j.Gate.Outcome)}
		}
		t.Add(nil, cells...)
	}
	return []Block{Heading("Judges against the consensus"), t, Footnote("✓ can stand in for the raters, ✗ cannot, ~ not certain yet.")}
}
