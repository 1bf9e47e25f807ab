package metrics

import "math"

// Weights says how far apart two of q levels are, for kappas and Gwet's coefficients.
type Weights uint8

// The weightings of Cohen (1968). They use positions on the full scale, not values.
const (
	Unweighted Weights = iota // D = 1 for any two different levels
	Linear                    // D = |k−l| / (q−1)
	Quadratic                 // D = ((k−l) / (q−1))²
)

// Level is the level of measurement of Krippendorff's alpha.
type Level uint8

// The levels of Krippendorff (2011), with x a level's value and p its share of the labels.
const (
	NominalLevel  Level = iota // D = 1 for any two different levels
	OrdinalLevel               // D = (r_k − r_l)², r_k = p_0 + … + p_(k−1) + p_k/2
	IntervalLevel              // D = (x_k − x_l)²
	RatioLevel                 // D = ((x_k − x_l) / (x_k + x_l))², for x ≥ 0
)

// maxRatioValues bounds ratio alpha, the one statistic that visits every pair of levels.
const maxRatioValues = 2000

// distance is D(k,l) between levels placed at x.
type distance struct {
	form distanceForm
	x    []float64
}

type distanceForm uint8

const (
	different distanceForm = iota
	absolute
	squared
	relative
)

func (w Weights) fits(s Scale) bool {
	return s.HasSteps() || w == Unweighted && s.Kind == Unordered
}

func (w Weights) distance(q int) distance {
	if w == Unweighted {
		return distance{form: different}
	}
	x := positions(q)
	for k := range x {
		x[k] /= float64(max(q-1, 1))
	}
	if w == Linear {
		return distance{absolute, x}
	}
	return distance{squared, x}
}

func (l Level) check(s Scale) Reason {
	switch {
	case l == OrdinalLevel && s.Kind == Unordered,
		l >= IntervalLevel && !s.HasNumbers(),
		l == RatioLevel && s.Min() < 0:
		return WrongScale
	case l == RatioLevel && s.Len() > maxRatioValues:
		return TooManyValues
	}
	return 0
}

func (l Level) distance(s Scale, shares []float64) distance {
	switch l {
	case OrdinalLevel:
		ranks, below := make([]float64, len(shares)), 0.0
		for k, p := range shares {
			ranks[k] = below + p/2
			below += p
		}
		return distance{squared, ranks}
	case IntervalLevel:
		return distance{squared, s.Values}
	case RatioLevel:
		return distance{relative, s.Values}
	}
	return distance{form: different}
}

func (d distance) between(k, l int32) float64 {
	if k == l {
		return 0
	}
	if d.form == different {
		return 1
	}
	gap := d.x[k] - d.x[l]
	switch d.form {
	case absolute:
		return math.Abs(gap)
	case relative:
		gap /= d.x[k] + d.x[l]
	}
	return gap * gap
}

// from returns, for each level k, its mean distance from a label drawn by shares: Σ p_l D(k,l).
func (d distance) from(shares []float64) []float64 {
	mean := make([]float64, len(shares))
	switch d.form {
	case different:
		for k, p := range shares {
			mean[k] = 1 - p
		}
	case squared:
		center, spread := 0.0, 0.0
		for k, p := range shares {
			center += p * d.x[k]
		}
		for k, p := range shares {
			mean[k] = (d.x[k] - center) * (d.x[k] - center)
			spread += p * mean[k]
		}
		for k := range mean {
			mean[k] += spread
		}
	default:
		for k := range mean {
			for l, p := range shares {
				mean[k] += p * d.between(int32(k), int32(l))
			}
		}
	}
	return mean
}

// overPairs is the mean of f over all pairs among an item's m labels, where f(k,k) = 0.
func overPairs(tallies []tally, m float64, f func(k, l int32) float64) float64 {
	sum := 0.0
	for i, a := range tallies {
		for _, b := range tallies[:i] {
			sum += a.count * b.count * f(a.level, b.level)
		}
	}
	if sum == 0 {
		return 0
	}
	return 2 * sum / (m * (m - 1))
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for k := range a {
		sum += a[k] * b[k]
	}
	return sum
}

// normalize scales weights to sum to 1 and returns their old sum.
func normalize(weights []float64) float64 {
	total := 0.0
	for _, w := range weights {
		total += w
	}
	for k := range weights {
		weights[k] /= total
	}
	return total
}
