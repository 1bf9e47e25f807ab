package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/metrics"
)

func (c *Criterion) driftBlocks(depth Depth) []Block {
	if c.Drift.Checks == nil && c.Drift.Repeats == nil {
		return nil
	}
	_, words := c.closeness()
	return slices.Concat([]Block{Heading("Drift"), c.DriftVerdict()},
		c.trackBlocks("against the standard", c.Drift.Checks, depth), c.trackBlocks("against themselves", c.Drift.Repeats, depth),
		[]Block{Footnote("Settled items and raters' own earlier items were slipped into their queues. A match is " + words + ".")})
}

// DriftVerdict says whether it is time to recalibrate.
func (c *Criterion) DriftVerdict() Verdict {
	var drifted []string
	most := 0
	for _, kind := range []struct {
		tracks  []Track
		against string
	}{{c.Drift.Checks, " checks against the standard"}, {c.Drift.Repeats, " repeats of their own items"}} {
		for _, t := range kind.tracks {
			if most = max(most, t.Close.N); t.Drifted != "" {
				drifted = append(drifted, t.Rater+" "+t.Drifted+kind.against)
			}
		}
	}
	switch {
	case drifted != nil:
		return Verdict{metrics.NotMet, "It is time to recalibrate.", List(drifted, 4) + ". Go over a few items together with jury pair."}
	case most < latestProbes:
		return Verdict{metrics.Undecided, "No drift so far.", fmt.Sprintf("It takes about %d checks or repeats of a rater to tell.", latestProbes)}
	}
	return Verdict{metrics.Met, "No rater has drifted.", ""}
}

func (c *Criterion) practiceBlocks(depth Depth) []Block {
	if c.Practice == nil {
		return nil
	}
	_, words := c.closeness()
	return slices.Concat([]Block{Heading("Practice")}, c.trackBlocks("against the intended", c.Practice, depth),
		[]Block{Footnote("A rater's last answer on each item counts. A match is " + words + ". Practice enters no other figure.")})
}

func (c *Criterion) trackBlocks(title string, tracks []Track, depth Depth) []Block {
	t := &Table{Columns: []Column{
		{Title: title}, {Title: "items", Right: true}, {Title: "match", Right: true}, {Title: "95% interval", Spare: 2},
		{Title: "exact", Right: true, Spare: 3}, {Title: "leniency", Right: true}, {Title: "over time", Spare: 1}, {},
	}}
	allowed, _ := c.closeness()
	shown := slices.SortedStableFunc(slices.Values(tracks), func(a, b Track) int { return int(oneIf(a.Drifted == "") - oneIf(b.Drifted == "")) })
	for _, track := range shown[:min(len(shown), depth.Rows)] {
		var periods []string
		var exact, mark Cell
		for _, share := range track.Periods {
			if len(track.Periods) > 1 {
				periods = append(periods, Percent.Number(share))
			}
		}
		if allowed > 0 {
			exact = Percent.valueCell(track.Exact)
		}
		if track.Drifted != "" {
			mark = Cell{Text: MarkOf(metrics.NotMet), Tone: Bad}
		}
		t.Add(nil, text(track.Rater), whole(track.Close.N), Percent.valueCell(track.Close), Percent.intervalCell(track.Close),
			exact, Signed.effectCell(track.Lean), text(strings.Join(periods, " ")), mark)
	}
	return []Block{t, andMore(len(t.Rows), len(tracks), "rater", "first")}
}

func (c *Criterion) causeBlocks() []Block {
	causes := &c.Causes
	if causes.Reviewed() == 0 {
		return nil
	}
	counts := &Table{Columns: []Column{{}, {Spare: 1}, {Title: "items", Right: true}, {Spare: 2}}}
	for _, cause := range []struct {
		name, remedy string
		items        int
	}{
		{"rubric unclear", "reword, or add an example", causes.Rubric}, {"item ambiguous", "jury exclude item, if it is broken", causes.Item},
		{"slip", "slow down", causes.Slip}, {"no cause named", "", causes.Unnamed},
	} {
		if cause.items > 0 {
			counts.Add(nil, text(cause.name), Cell{Bar: new(float64(cause.items) / float64(causes.Reviewed())), Tone: Accent}, whole(cause.items), faint(cause.remedy))
		}
	}
	blocks := []Block{Heading("Why raters differed, on " + Count(causes.Reviewed(), "reviewed item")), counts}
	if len(causes.Fixes) == 0 {
		return blocks
	}
	fixes := &Table{Columns: []Column{{}, {Right: true}}}
	for _, fix := range causes.Fixes {
		what := "The line between " + List(fix.Levels, 2)
		if len(fix.Levels) == 1 {
			what = "The definition of " + fix.Levels[0]
		}
		fixes.Add(c.linkTo(what, func() Listing {
			return c.list(c.current, func(item int32, _ []metrics.Label, _ float64) bool { return fix.items[item] })
		}), text(what), text(Count(fix.Items, "item")))
	}
	return append(blocks, Heading("What to fix in the rubric"), fixes)
}
