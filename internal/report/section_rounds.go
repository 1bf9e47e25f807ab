package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

func (r *Report) hasRounds() bool {
	return slices.ContainsFunc(r.Criteria, func(c *Criterion) bool { return c.Rounds != nil || c.Causes.Reviewed() > 0 })
}

func roundBlocks(c *Criterion, _ Depth) []Block {
	return append(c.roundByRound(), c.causeBlocks()...)
}

func (c *Criterion) roundByRound() []Block {
	if c.Rounds == nil {
		return nil
	}
	t := &Table{Columns: slices.Concat([]Column{{Title: "round"}, {Title: "rubric"}}, estimateColumns("blind"), []Column{
		{Title: "items", Right: true}, {Title: "exact", Right: true, Spare: 4}, {Title: "after discussion", Right: true}, {Title: "reviewed", Right: true, Spare: 3},
	})}
	lo := 0.0
	for _, round := range c.Rounds {
		lo = min(lo, axisFrom(round.Headline))
	}
	var changes []Block
	for _, round := range c.Rounds {
		name, version, after := strconv.Itoa(round.Number), "", Cell{}
		if round.Repeat {
			name += " (repeat)"
		}
		if round.Versions != nil {
			version = "v" + strings.Join(spellAll(round.Versions), ", v")
		}
		if round.AfterDiscussion != nil {
			after = Plain.valueCell(round.AfterDiscussion.Headline)
		}
		link := c.linkTo("disagreements in round "+name, func() Listing { return c.disagreementsIn(round.blind) })
		t.Add(link, slices.Concat([]Cell{text(name), text(version)}, Plain.estimateCells(round.Headline, lo, 1, &c.report.Gates.Kappa),
			[]Cell{whole(round.Items), Percent.valueCell(round.Exact), after, wholeIfAny(round.Reviewed)})...)
		if len(round.Changes) > 0 {
			changes = append(changes, Heading("What changed in the rubric before round "+strconv.Itoa(round.Number)), wordChanges(round.Changes))
		}
	}
	trend, _ := c.trend()
	return append([]Block{trend, t}, changes...)
}

func wordChanges(changes []rubrics.Change) (out Sentences) {
	for _, change := range changes {
		if sentence := Capital(change.What); change.New == "" {
			out = append(out, sentence+".")
		} else {
			out = append(out, sentence+": “"+strings.TrimSpace(change.New)+"”")
		}
	}
	return slices.Compact(out)
}

// trend compares the last two rounds of fresh items that measured agreement.
func (c *Criterion) trend() (v Verdict, shows bool) {
	fresh := slices.DeleteFunc(slices.Clone(c.Rounds), func(r Round) bool { return r.Repeat || !r.Headline.HasInterval })
	if len(fresh) < 2 {
		return Verdict{metrics.Undecided, "There is no trend to show yet.", "It takes two rounds of fresh items, each labeled blind by two raters."}, false
	}
	before, now := fresh[len(fresh)-2], fresh[len(fresh)-1]
	change := metrics.Difference(now.Headline, before.Headline)
	v, way := Verdict{Outcome: metrics.Undecided}, "rose"
	if change.Value < 0 {
		way = "fell"
	}
	v.Lead = fmt.Sprintf("Agreement %s from %s in round %d to %s in round %d.", way, Plain.Value(before.Headline), before.Number, Plain.Value(now.Headline), now.Number)
	if math.Abs(change.Value) < 0.015 {
		v.Lead = fmt.Sprintf("Agreement stayed at about %s from round %d to round %d.", Plain.Value(now.Headline), before.Number, now.Number)
	}
	switch v.Advice = "The change is " + Signed.Full(change); {
	case !change.Excludes(0):
		v.Advice += ", which could still be chance."
	case change.Value > 0:
		v.Outcome, v.Advice = metrics.Met, v.Advice+", which is more than chance."
	default:
		v.Outcome, v.Advice = metrics.NotMet, v.Advice+", which is more than chance. Recalibrate before going on."
	}
	return v, true
}
