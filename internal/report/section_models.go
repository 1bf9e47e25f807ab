package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/metrics"
)

// hasModels does not tell a viewer who is kept blind whether there are any.
func (r *Report) hasModels() bool {
	return r.ModelsHidden || slices.ContainsFunc(r.Criteria, func(c *Criterion) bool { return c.Models != nil || c.Bias.findings() != nil })
}

func modelBlocks(c *Criterion, depth Depth) []Block {
	ms, findings := c.Models, Sentences(c.ModelFindings())
	switch {
	case c.report.ModelsHidden && c.report.options.Sight.Held == nil:
		return []Block{Verdict{metrics.Undecided, "Models are held back.", "Only a lead of this study sees them."}, findings}
	case c.report.ModelsHidden:
		return []Block{Verdict{metrics.Undecided, "Models are held back.", "Knowing which model is ahead could sway the labels that " + c.report.Viewer + " has yet to give."}, findings}
	case ms == nil && findings == nil:
		return nil
	case ms == nil:
		return []Block{Sentences{"The items name no models."}, findings}
	case c.Compound():
		return c.compoundModelBlocks(depth)
	}
	blocks := []Block{ms.Verdict(), ms.ranking(c, depth), andMore(min(depth.Rows, len(ms.Ranking)), len(ms.Ranking), "model", "best"), findings}
	if len(ms.Differences) > 1 {
		blocks = append(blocks, ms.differenceBlocks(depth)...)
	}
	return blocks
}

// ranking links each model to its items, unless c is nil.
func (ms *Models) ranking(c *Criterion, depth Depth) *Table {
	title, format, mark := "mean", Plain, (*float64)(nil)
	if ms.Measure == WinRate {
		title, format, mark = "win rate", Percent, new(0.5)
	}
	t := &Table{Columns: slices.Concat([]Column{{Right: true}, {Title: "model"}}, estimateColumns(title), []Column{
		{Title: "items", Right: true}, {Title: "won-tied-lost", Right: true}, {Title: "strength", Right: true, Spare: 3}, {Title: "levels", Spare: 4},
	})}
	for i := range ms.Ranking[:min(len(ms.Ranking), depth.Rows)] {
		m := &ms.Ranking[i]
		items, record, counts := whole(m.Items), Cell{}, Cell{}
		var link *Link
		if m.Record != nil {
			items, record = Cell{}, text(strconv.Itoa(m.Record.Wins)+"-"+strconv.Itoa(m.Record.Ties)+"-"+strconv.Itoa(m.Record.Losses))
		}
		if c != nil {
			link = c.linkTo(m.Name, func() Listing { return c.OfModel(m) })
			if ms.Measure == NoScore {
				t.Columns[len(t.Columns)-1], counts = Column{Title: "answers"}, text(c.mostGiven(m))
			} else if len(m.Counts) <= maxHeatLevels {
				counts = Cell{Counts: m.Counts}
			}
		}
		t.Add(link, slices.Concat([]Cell{wholeIfAny(m.Rank), text(m.Name)}, format.estimateCells(m.Score, ms.Min, ms.Max, mark),
			[]Cell{items, record, Signed.valueCell(m.Strength), counts})...)
	}
	return t
}

// mostGiven words a model's most frequent answers.
func (c *Criterion) mostGiven(m *Model) string {
	var bands []int
	for band, n := range m.Counts {
		if n > 0 {
			bands = append(bands, band)
		}
	}
	slices.SortStableFunc(bands, func(a, b int) int { return cmp.Compare(m.shares[b], m.shares[a]) })
	var parts []string
	for _, band := range bands[:min(len(bands), 4)] {
		parts = append(parts, c.Bands[band]+" "+Percent.Number(m.shares[band]))
	}
	return strings.Join(parts, ", ")
}

func (ms *Models) differenceBlocks(depth Depth) []Block {
	heading, unit := Heading("Differences on shared prompts"), "prompts"
	if ms.Measure == WinRate {
		heading, unit = "Differences in Bradley-Terry strength", "items"
	}
	t := &Table{Columns: slices.Concat([]Column{{}}, estimateColumns("lead"), []Column{{Title: unit, Right: true, Spare: 3}, {}})}
	shown, lo, hi := ms.Differences[:min(len(ms.Differences), depth.Rows)], 0.0, 0.0
	for _, d := range shown {
		lo, hi = min(lo, axisFrom(d.Estimate)), max(hi, d.Estimate.Value, d.Estimate.High)
	}
	for _, d := range shown {
		finding := faint("unclear")
		if d.Estimate.Excludes(0) {
			finding = Cell{Text: "clear", Tone: Good}
		}
		if !d.Paired {
			finding.Text += ", unpaired"
		}
		t.Add(nil, slices.Concat([]Cell{text(d.A + " − " + d.B)}, Signed.estimateCells(d.Estimate, lo, hi, new(0.0)), []Cell{whole(d.Estimate.N), finding})...)
	}
	return []Block{heading, t, andMore(len(shown), len(ms.Differences), "difference", "first")}
}
