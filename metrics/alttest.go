package metrics

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// AltTestItems is how many items a human must share with the judge and another human to be tested.
const AltTestItems = 30

const altTestRaters, altTestLevel = 3, 0.05

// AltTest is the alternative annotator test (Calderon, Reichart and Dror 2025): could the judge
// take the place of one more human?
//
// Each human is held out in turn, and both they and the judge are scored against the item's other
// humans. With d = +1 where the human scores higher and −1 where the judge does, a one-sided t-test
// asks whether mean(d) < ε, the edge granted to the judge for being cheaper. Benjamini and
// Yekutieli's procedure (2001) holds false discoveries to 5%. As published, it ignores prompts.
type AltTest struct {
	Reason      Reason // why there is no result
	Humans      []HeldOut
	WinningRate float64 // share of the humans against whom the judge wins
	Advantage   float64 // how often the judge is at least as close as a human, averaged over humans
	Passed      bool    // WinningRate is at least a half
}

// HeldOut is the test against one human.
type HeldOut struct {
	Rater, Items int
	Advantage, P float64
	Rejected     bool // the judge wins
}

// AltTest tests a judge's value on each item of the table, [Missing] where it has none. Closeness
// is negative RMSE on a scale with numbers, and else the share of equal labels.
func (t *Table) AltTest(judge []float64, epsilon float64) AltTest {
	values, levels := slices.Concat(t.Scale.Values, judge), make([]int32, len(judge))
	for i, value := range judge {
		if levels[i] = int32(t.Scale.Len() + i); math.IsNaN(value) {
			levels[i] = -1
		}
	}
	if t.Scale.HasNumbers() {
		return t.AltTestBy(levels, epsilon, func(a, b int32) float64 { return -sq(values[a] - values[b]) })
	}
	return t.AltTestBy(levels, epsilon, func(a, b int32) float64 { return oneIf(values[a] == values[b]) })
}

// AltTestBy takes any similarity between levels, such as that of sets or spans.
// The judge's level is negative where it has none.
func (t *Table) AltTestBy(judge []int32, epsilon float64, like func(a, b int32) float64) AltTest {
	duels := make([]duel, t.Raters)
	labeled, shared := make([]bool, t.Raters), false
	var toJudge []float64
	for i, level := range judge {
		labels := t.Item(i)
		for _, label := range labels {
			labeled[label.Rater] = true
		}
		if level < 0 || len(labels) < 2 {
			continue
		}
		shared, toJudge = true, toJudge[:0]
		for _, other := range labels {
			toJudge = append(toJudge, like(level, other.Level))
		}
		for j, held := range labels {
			lead := 0.0
			for k, other := range labels {
				if k != j {
					lead += like(held.Level, other.Level) - toJudge[k]
				}
			}
			d := &duels[held.Rater]
			d.items++
			d.human += oneIf(lead > tolerance)
			d.judge += oneIf(lead < -tolerance)
		}
	}
	var test AltTest
	humans := 0
	for rater, d := range duels {
		if labeled[rater] {
			humans++
		}
		if d.items >= AltTestItems {
			test.Humans = append(test.Humans, HeldOut{Rater: rater, Items: int(d.items), Advantage: 1 - d.human/d.items, P: d.p(epsilon)})
		}
	}
	switch {
	case humans < altTestRaters:
		return AltTest{Reason: TooFewRaters}
	case !shared:
		return AltTest{Reason: NoOverlap}
	case len(test.Humans) < altTestRaters:
		return AltTest{Reason: TooFewItems}
	}
	test.decide()
	return test
}

// duel counts the items on which one human, and the judge, came closer to the rest.
type duel struct{ items, human, judge float64 }

func (d duel) p(epsilon float64) float64 {
	mean := (d.human - d.judge) / d.items
	if d.human == d.items || d.judge == d.items || d.human+d.judge == 0 {
		return oneIf(mean >= epsilon)
	}
	freedom := d.items - 1
	t := (mean - epsilon) / math.Sqrt((d.human+d.judge-d.items*mean*mean)/freedom/d.items)
	tail := mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+t*t)) / 2
	if t > 0 {
		return 1 - tail
	}
	return tail
}

func (a *AltTest) decide() {
	m, harmonic := float64(len(a.Humans)), 0.0
	byP := make([]*HeldOut, len(a.Humans))
	for i := range a.Humans {
		byP[i] = &a.Humans[i]
		harmonic += 1 / float64(i+1)
		a.Advantage += a.Humans[i].Advantage
	}
	slices.SortFunc(byP, func(a, b *HeldOut) int { return cmp.Compare(a.P, b.P) })
	wins := len(byP)
	for wins > 0 && byP[wins-1].P > float64(wins)*altTestLevel/(m*harmonic) {
		wins--
	}
	for _, human := range byP[:wins] {
		human.Rejected = true
	}
	a.WinningRate, a.Advantage = float64(wins)/m, a.Advantage/m
	a.Passed = a.WinningRate >= 0.5
}
