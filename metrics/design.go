package metrics

// Design says how a set of items was drawn. The zero Design is a simple random sample in which
// every item is its own prompt.
//
// With weights, every figure estimates its value in the population that was sampled (Hájek 1971).
// Intervals treat the weights as fixed, and a pseudo-item weighs Σw²/Σw, so that padding follows
// the effective sample size of Kish (1965).
type Design struct {
	Prompts []int32   // see the package comment
	Weights []float64 // how many items of the population each stands for; nil for equally many
}

// StratumWeights gives each item of a stratified sample its weight: the size of its stratum in
// the population over its size in the sample. strata[i] is an index into sizes.
func StratumWeights(strata []int32, sizes []int) []float64 {
	drawn := make([]float64, len(sizes))
	for _, stratum := range strata {
		drawn[stratum]++
	}
	weights := make([]float64, len(strata))
	for i, stratum := range strata {
		weights[i] = float64(sizes[stratum]) / drawn[stratum]
	}
	return weights
}

func (d Design) weight(i int) float64 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[i]
}

// Mean is the function [Mean], with the design's weights.
func (d Design) Mean(values []float64, lo, hi float64) Estimate {
	return d.mean(len(values), lo, hi, func(i int) float64 { return values[i] })
}

func (d Design) mean(n int, lo, hi float64, value func(i int) float64) Estimate {
	return d.ratio(n, lo, hi, func(i int) (sum, count float64) { return value(i), 1 })
}

// ratio is the mean of values between lo and hi, of which an item holds any number: of(i) gives
// their sum and their count. N counts the values.
func (d Design) ratio(n int, lo, hi float64, of func(i int) (sum, count float64)) Estimate {
	sums, counts := make([]float64, n), make([]float64, n)
	var total, mass, units float64
	for i := range n {
		sums[i], counts[i] = of(i)
		total, mass, units = total+d.weight(i)*sums[i], mass+d.weight(i)*counts[i], units+counts[i]
	}
	if mass == 0 {
		return Undefined(NoOverlap, 0)
	}
	g := d.clusters(n, func(i int) float64 { return counts[i] })
	e := Estimate{Value: total / mass, N: max(1, int(units+0.5))}
	return e.bounded(g.prompts, lo, hi, func(toward side) (float64, float64) {
		pad := lo
		if toward == upper {
			pad = hi
		}
		m := mass + g.pad
		mean := (total + g.pad*pad) / m
		variance := g.variance(func(i int) float64 { return sums[i] - mean*counts[i] })
		return mean, (variance + sq(g.pad*(pad-mean))) / (m * m)
	})
}

// clusters is the items of a design, grouped by prompt.
type clusters struct {
	Design
	of      []int32 // each item's group
	groups  int
	prompts int     // groups that hold something usable
	pad     float64 // the weight of a pseudo-item with share 1
}

// clusters groups n items, each of which holds size(i) usable units.
func (d Design) clusters(n int, size func(i int) float64) clusters {
	g := clusters{Design: d, of: make([]int32, n)}
	var units, weights, squares float64
	last, counted := int32(-1), false
	for i := range byPrompt(n, d.Prompts) {
		if prompt := promptAt(d.Prompts, i); prompt < 0 || prompt != last {
			g.groups, last, counted = g.groups+1, prompt, false
		}
		g.of[i] = int32(g.groups - 1)
		if k, w := size(i), d.weight(i); k > 0 {
			units, weights, squares = units+k, weights+k*w, squares+k*w*w
			if !counted {
				g.prompts, counted = g.prompts+1, true
			}
		}
	}
	g.pad = units / float64(g.prompts) * squares / weights
	return g
}

func one(int) float64 { return 1 }

// variance is the sum over prompts of their items' squared total influence, weights applied.
func (g clusters) variance(influence func(i int) float64) float64 {
	sums := make([]float64, g.groups)
	for i, group := range g.of {
		sums[group] += g.weight(i) * influence(i)
	}
	return dot(sums, sums)
}

func sq(x float64) float64 { return x * x }

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

func clamp(x, lo, hi float64) float64 { return min(max(x, lo), hi) }
