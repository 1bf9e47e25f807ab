package metrics

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Drift is how a judge changed between two runs on the same items.
// A difference is new − old, and is real if its interval [Estimate.Excludes] 0.
// For runs that share no items, see [Difference] and [DistributionShift].
type Drift struct {
	Changed Estimate `json:"changed"`        // share of the scores
	Score   Estimate `json:"score"`          // needs an ordered scale
	Error   Estimate `json:"absolute_error"` // against the human reference; 0 or 1 on an unordered scale
}

// Drift compares the judge's scores with its old ones. Here a human score may be [Missing].
func (s Scored) Drift(old []float64) Drift {
	n, width := len(old), s.Scale.Max()-s.Scale.Min()
	d := Drift{
		Changed: s.mean(n, 0, 1, func(i int) float64 { return oneIf(math.Abs(s.Judge[i]-old[i]) > tolerance) }),
		Score:   s.mean(n, -width, width, func(i int) float64 { return s.Judge[i] - old[i] }),
	}
	miss := math.Abs
	if s.Scale.Kind == Unordered {
		d.Score, width, miss = Undefined(WrongScale, n), 1, func(gap float64) float64 { return oneIf(gap != 0) }
	}
	d.Error = s.ratio(n, -width, width, func(i int) (float64, float64) {
		if math.IsNaN(s.Human[i]) {
			return 0, 0
		}
		return miss(s.Judge[i]-s.Human[i]) - miss(old[i]-s.Human[i]), 1
	})
	return d
}

// A shift is flagged if it is both unlikely by chance and large enough to matter.
const shiftLevel, shiftDistance = 0.05, 0.1

// Shift is how far apart two distributions over the same levels are.
type Shift struct {
	Distance Estimate `json:"distance"` // total variation: the share of scores that would have to move
	P        Estimate `json:"p"`        // of Pearson's χ² test of homogeneity; cautious on shared items
	Flagged  bool     `json:"flagged"`  // P is under 0.05 and Distance at least 0.1
}

// DistributionShift compares two runs' counts per level, which must be equally many.
func DistributionShift(before, after []int) Shift {
	var a, b float64
	for k := range before {
		a, b = a+float64(before[k]), b+float64(after[k])
	}
	n := int(a + b)
	if a == 0 || b == 0 {
		return Shift{Distance: Undefined(NoOverlap, n), P: Undefined(NoOverlap, n)}
	}
	distance, chiSquared, freedom := 0.0, 0.0, -1.0
	for k := range before {
		if both := float64(before[k] + after[k]); both > 0 {
			gap := float64(before[k])/a - float64(after[k])/b
			distance, chiSquared, freedom = distance+math.Abs(gap)/2, chiSquared+a*b*gap*gap/both, freedom+1
		}
	}
	p := 1.0
	if freedom > 0 {
		p = mathext.GammaIncRegComp(freedom/2, chiSquared/2)
	}
	return Shift{Estimate{Value: distance, N: n}, Estimate{Value: p, N: n}, p < shiftLevel && distance >= shiftDistance-tolerance}
}
