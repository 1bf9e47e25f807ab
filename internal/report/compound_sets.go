package report

import (
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

func setShape() *shape {
	return &shape{
		unit: "an option", likeness: "mean Jaccard", pairwise: jaccardKappa,
		read:  func(c *rubrics.Criterion, v rubrics.Value) marks { return marks{set: setOf(c, v)} },
		value: func(c *rubrics.Criterion, m marks) rubrics.Value { return setValue(c, m.set) },
		like:  func(a, b marks) float64 { return metrics.Jaccard(a.set, b.set) },
		merge: func(answers []marks) (marks, bool) {
			chosen, tied := metrics.MajoritySet(setsOf(answers))
			return marks{set: chosen}, tied == nil
		},
		meet: meetSets, summarize: summarizeSets, byLabel: setsByLabel, compare: compareSets,
	}
}

func setsOf(answers []marks) []metrics.Set {
	sets := make([]metrics.Set, len(answers))
	for i := range answers {
		sets[i] = answers[i].set
	}
	return sets
}

// meetSets pairs an option that only one chose with whatever only the other did.
func meetSets(a, b marks, none int32, yield func(a, b int32)) {
	var roomA, roomB [8]int32
	onlyA, onlyB := roomA[:0], roomB[:0]
	for _, option := range a.set {
		if b.set.Has(int(option)) {
			yield(option, option)
		} else {
			onlyA = append(onlyA, option)
		}
	}
	for _, option := range b.set {
		if !a.set.Has(int(option)) {
			onlyB = append(onlyB, option)
		}
	}
	if len(onlyA)+len(onlyB) == 0 && len(a.set) > 0 {
		return
	}
	if len(onlyA) == 0 {
		onlyA = append(onlyA, none)
	}
	if len(onlyB) == 0 {
		onlyB = append(onlyB, none)
	}
	for _, x := range onlyA {
		for _, y := range onlyB {
			yield(x, y)
		}
	}
}

func (c *Criterion) setTable(t *metrics.Table) metrics.SetTable {
	return metrics.SetTable{Table: t, Options: len(c.Levels), Sets: setsOf(c.series.marks)}
}

func summarizeSets(c *Criterion, t *table) Summary {
	sets := c.setTable(&t.Table)
	s := Summary{Statistic: "Jaccard alpha", Jaccard: sets.Jaccard(), AlphaJaccard: sets.Alpha()}
	if s.Headline = s.AlphaJaccard; s.Headline.Reason == metrics.TooManyValues {
		s.Statistic, s.Headline = "nominal alpha", sets.NominalAlpha()
	}
	return s
}

func setsByLabel(c *Criterion, _ *Summary) []ByLabel {
	sets, all := c.setTable(&c.blind.Table), make([]ByLabel, len(c.Levels))
	raters := activeRaters(sets.Table)
	for option := range all {
		t := sets.Option(option)
		p := t.Panel()
		all[option] = ByLabel{F1: p.PerLevel()[1], Exact: p.Exact(), Fleiss: p.Fleiss(metrics.Unweighted), Alpha: p.Alpha(metrics.NominalLevel), AC1: p.Gwet(metrics.Unweighted)}
		if all[option].Kappa = all[option].Fleiss; len(raters) == 2 {
			all[option].Kappa = t.Pair(int(raters[0]), int(raters[1])).Kappa(metrics.Unweighted)
		}
	}
	return all
}

func compareSets(c *Criterion, reference, other []marks, _ []int32, d metrics.Design) comparison {
	s := metrics.Selected{Options: len(c.Levels), Human: setsOf(reference), Judge: setsOf(other), Design: d}
	return comparison{Overlap{Jaccard: s.Jaccard()}, s.Kappa(), s.Classes}
}
