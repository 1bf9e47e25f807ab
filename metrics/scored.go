package metrics

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Scored is a judge's scores beside the human ones, on the items that have both.
// Either may lie between the scale's levels, as a mean does.
type Scored struct {
	Scale        Scale
	Judge, Human []float64
	Design
}

// varies is the reason, if any, why the scores have no correlation.
func (s Scored) varies() Reason {
	if why := needItems(len(s.Judge), 3); why != 0 {
		return why
	}
	if constant(s.Judge) || constant(s.Human) {
		return NoVariation
	}
	return 0
}

func constant(values []float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return x != values[0] })
}

// comoments are the weighted means and centered sums of products of x and y (West 1979).
type comoments struct{ weight, x, y, xx, xy, yy float64 }

func (m *comoments) add(x, y, weight float64) {
	m.weight += weight
	dx, dy := x-m.x, y-m.y
	m.x += dx * (weight / m.weight)
	m.y += dy * (weight / m.weight)
	m.xx += weight * dx * (x - m.x)
	m.xy += weight * dx * (y - m.y)
	m.yy += weight * dy * (y - m.y)
}

func (m comoments) correlation() float64 { return clamp(m.xy/math.Sqrt(m.xx*m.yy), -1, 1) }

func (d Design) comoments(x, y []float64) (m comoments) {
	for i := range x {
		m.add(x[i], y[i], d.weight(i))
	}
	return m
}

// padScores is [pads] with the levels' values.
func (s Scale) padScores(toward side, add func(x, y, w float64)) {
	pads(s.padLevels(), toward, func(a, b int32, w float64) { add(s.Values[a], s.Values[b], w) })
}

// Pearson is the correlation r = Sxy / √(Sxx·Syy).
func (s Scored) Pearson() Estimate {
	n := len(s.Judge)
	if why := s.varies(); why != 0 {
		return Undefined(why, n)
	}
	plain, g := s.comoments(s.Judge, s.Human), s.clusters(n, one)
	return Estimate{Value: plain.correlation(), N: n}.bounded(g.prompts, -1, 1, func(toward side) (float64, float64) {
		m := plain
		s.Scale.padScores(toward, func(x, y, w float64) { m.add(x, y, w*g.pad) })
		r, sx, sy := m.correlation(), math.Sqrt(m.xx/m.weight), math.Sqrt(m.yy/m.weight)
		influence := func(x, y float64) float64 {
			x, y = (x-m.x)/sx, (y-m.y)/sy
			return (x*y - r*(x*x+y*y)/2) / m.weight
		}
		variance := g.variance(func(i int) float64 { return influence(s.Judge[i], s.Human[i]) })
		s.Scale.padScores(toward, func(x, y, w float64) { variance += w * sq(g.pad*influence(x, y)) })
		return r, variance
	})
}

// PValue is the two-sided p of a correlation r, from t = r·√((n−2)/(1−r²)) with n−2 degrees of
// freedom. It ignores prompts and weights.
func PValue(r Estimate) Estimate {
	if !r.Defined() {
		return Undefined(r.Reason, r.N)
	}
	return Estimate{Value: mathext.RegIncBeta(float64(r.N-2)/2, 0.5, (1-r.Value)*(1+r.Value)), N: r.N}
}

// Spearman is the function [Spearman], with the design's weights.
func (s Scored) Spearman() Estimate {
	if s.Weights == nil || s.varies() != 0 {
		return Spearman(s.Judge, s.Human)
	}
	return Estimate{Value: s.comoments(s.midranks(s.Judge), s.midranks(s.Human)).correlation(), N: len(s.Judge)}
}

// midranks gives each value the weight of all lower ones, plus half that of its equals.
func (d Design) midranks(values []float64) []float64 {
	places, weights := d.places(values)
	below := 0.0
	for k, w := range weights {
		weights[k], below = below+w/2, below+w
	}
	ranks := make([]float64, len(values))
	for i, k := range places {
		ranks[i] = weights[k]
	}
	return ranks
}

// places gives each value's place among the distinct ones, and the total weight at each place.
func (d Design) places(values []float64) (places []int, weights []float64) {
	levels := distinct(slices.Clone(values))
	places, weights = make([]int, len(values)), make([]float64, len(levels))
	for i, value := range values {
		places[i], _ = slices.BinarySearch(levels, value)
		weights[places[i]] += d.weight(i)
	}
	return places, weights
}

// TauB is Kendall's tau-b (1945), in O(n log n). It carries no interval.
//
//	τ = (concordant − discordant) / √((P − Tx)(P − Ty))
//
// P counts all pairs of items, Tx and Ty those tied on each side.
func (s Scored) TauB() Estimate {
	n := len(s.Judge)
	if why := s.varies(); why != 0 {
		return Undefined(why, n)
	}
	x, xWeights := s.places(s.Judge)
	y, yWeights := s.places(s.Human)
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(x[a], x[b]) })

	earlier, total, lead := make(fenwick, len(yWeights)+1), 0.0, 0.0 // the items with a lower x, by y
	for start, end := 0, 0; start < n; start = end {
		for end = start; end < n && x[order[end]] == x[order[start]]; end++ {
			i := order[end]
			lead += s.weight(i) * (earlier.below(y[i]) - (total - earlier.below(y[i]+1)))
		}
		for _, i := range order[start:end] {
			earlier.add(y[i], s.weight(i))
			total += s.weight(i)
		}
	}
	untied := func(weights []float64) float64 { return (total*total - dot(weights, weights)) / 2 }
	return Estimate{Value: clamp(lead/math.Sqrt(untied(xWeights)*untied(yWeights)), -1, 1), N: n}
}

// fenwick keeps prefix sums (Fenwick 1994).
type fenwick []float64

func (f fenwick) add(place int, weight float64) {
	for k := place + 1; k < len(f); k += k & -k {
		f[k] += weight
	}
}

func (f fenwick) below(place int) (sum float64) {
	for k := place; k > 0; k -= k & -k {
		sum += f[k]
	}
	return sum
}

// MAE is the mean of |judge − human|.
func (s Scored) MAE() Estimate {
	n := len(s.Judge)
	if n == 0 {
		return Undefined(NoOverlap, 0)
	}
	miss := func(i int) float64 { return math.Abs(s.Judge[i] - s.Human[i]) }
	var sum, mass float64
	for i := range n {
		sum, mass = sum+s.weight(i)*miss(i), mass+s.weight(i)
	}
	g := s.clusters(n, one)
	return Estimate{Value: sum / mass, N: n}.bounded(g.prompts, 0, s.Scale.Max()-s.Scale.Min(), func(toward side) (float64, float64) {
		total, m := sum, mass
		// Less error is more agreement, so each limit takes the other's pseudo-items.
		s.Scale.padScores(-toward, func(x, y, w float64) { total, m = total+w*g.pad*math.Abs(x-y), m+w*g.pad })
		mean := total / m
		variance := g.variance(func(i int) float64 { return miss(i) - mean })
		s.Scale.padScores(-toward, func(x, y, w float64) { variance += w * sq(g.pad*(math.Abs(x-y)-mean)) })
		return mean, variance / (m * m)
	})
}

// Bias is the mean of judge − human. A lenient judge's is positive.
func (s Scored) Bias() Estimate {
	width := s.Scale.Max() - s.Scale.Min()
	return s.mean(len(s.Judge), -width, width, func(i int) float64 { return s.Judge[i] - s.Human[i] })
}
