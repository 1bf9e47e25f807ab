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
// With weights, the mean is weighted and its variance linearised, on the effective number of items.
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
			duels[held.Rater].add(lead, t.design().weight(i))
		}
	}
	var test AltTest
	humans := 0
	for rater, d := range duels {
		if labeled[rater] {
			humans++
		}
		if d.items >= AltTestItems {
			test.Humans = append(test.Humans, HeldOut{Rater: rater, Items: d.items, Advantage: 1 - d.human.sum/d.all().sum, P: d.p(epsilon)})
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

// duel weighs the items on which one human came closer to the rest, the judge did, or neither.
type duel struct {
	items               int
	human, judge, drawn mass
}

// mass is the sum of some weights, and of their squares.
type mass struct{ sum, squares float64 }

func (m mass) plus(o mass) mass { return mass{m.sum + o.sum, m.squares + o.squares} }

func (d *duel) all() mass { return d.human.plus(d.judge).plus(d.drawn) }

func (d *duel) add(lead, weight float64) {
	winner := &d.drawn
	if lead > tolerance {
		winner = &d.human
	} else if lead < -tolerance {
		winner = &d.judge
	}
	d.items, *winner = d.items+1, winner.plus(mass{weight, weight * weight})
}

func (d *duel) p(epsilon float64) float64 {
	all := d.all()
	mean := (d.human.sum - d.judge.sum) / all.sum
	spread := d.human.squares*sq(1-mean) + d.judge.squares*sq(1+mean) + d.drawn.squares*sq(mean)
	if spread == 0 {
		return oneIf(mean >= epsilon)
	}
	effective := sq(all.sum) / all.squares
	freedom := effective - 1
	t := (mean - epsilon) / (math.Sqrt(spread*effective/freedom) / all.sum)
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
