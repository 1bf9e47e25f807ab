package metrics

import (
	"cmp"
	"math"
	"slices"
)

// Spearman is the rank correlation (1904) of x and y, which must be equally long: Pearson's r
// between their ranks, with tied values sharing their mean rank. It carries no interval.
func Spearman(x, y []float64) Estimate {
	n := len(x)
	if why := needItems(n, 3); why != 0 {
		return Undefined(why, n)
	}
	if slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return Undefined(NoVariation, n)
	}
	a, b := centeredRanks(x), centeredRanks(y)
	return Estimate{Value: min(max(dot(a, b)/math.Sqrt(dot(a, a)*dot(b, b)), -1), 1), N: n}
}

func centeredRanks(values []float64) []float64 {
	order := make([]int32, len(values))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
	ranks := make([]float64, len(values))
	for start, end := 0, 0; start < len(order); start = end {
		for end = start + 1; end < len(order) && values[order[end]] == values[order[start]]; {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(start+end-len(order)) / 2
		}
	}
	return ranks
}
