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
	var total, mass, squares, units float64
	for i := range n {
		sum, count := of(i)
		w := d.weight(i)
		total, mass, squares, units = total+w*sum, mass+w*count, squares+w*w*count, units+count
	}
	if mass == 0 {
		return Undefined(NoOverlap, 0)
	}
	e := Estimate{Value: total / mass, N: max(1, int(units+0.5))}
	// A prompt's influence on a padded mean is gap − shift·size, so three sums give its variance at any shift.
	var gap, size, gaps, cross, sizes float64
	prompts, last := 0, int32(-1)
	closePrompt := func() {
		prompts, gaps, cross, sizes = prompts+int(oneIf(size > 0)), gaps+gap*gap, cross+gap*size, sizes+size*size
		gap, size = 0, 0
	}
	for i := range byPrompt(n, d.Prompts) {
		if prompt := promptAt(d.Prompts, i); prompt < 0 || prompt != last {
			closePrompt()
			last = prompt
		}
		sum, count := of(i)
		gap, size = gap+d.weight(i)*(sum-e.Value*count), size+d.weight(i)*count
	}
	closePrompt()
	weight := units / float64(prompts) * squares / mass // of the pseudo-item
	return e.bounded(prompts, lo, hi, func(toward side) (float64, float64) {
		pad := lo
		if toward == upper {
			pad = hi
		}
		mean := (total + weight*pad) / (mass + weight)
		shift := mean - e.Value
		return mean, (max(gaps-2*shift*cross+shift*shift*sizes, 0) + sq(weight*(pad-mean))) / sq(mass+weight)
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
