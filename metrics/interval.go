package metrics

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mathext"
)

// side is the limit that a computation is padded toward.
type side int

const (
	lower    side = -1
	unpadded side = 0
	upper    side = 1
)

// bounded gives e the interval that padded yields on each side, within [lo, hi].
func (e Estimate) bounded(prompts int, lo, hi float64, padded func(side) (value, variance float64)) Estimate {
	if prompts < 2 {
		e.IntervalReason = TooFewPrompts
		return e
	}
	t := tQuantile(prompts - 1)
	limit := func(s side) float64 {
		value, variance := padded(s)
		return min(max(value+float64(s)*t*math.Sqrt(max(variance, 0)), lo), hi)
	}
	e.Low, e.High, e.HasInterval = min(limit(lower), e.Value), max(limit(upper), e.Value), true
	return e
}

// tQuantiles remembers tQuantile, which costs more than the rest of a small interval.
var tQuantiles sync.Map

// tQuantile is the 97.5th percentile of Student's t.
func tQuantile(freedom int) float64 {
	if t, ok := tQuantiles.Load(freedom); ok {
		return t.(float64)
	}
	x := mathext.InvRegIncBeta(0.5, float64(freedom)/2, 0.95)
	t := math.Sqrt(float64(freedom) * x / (1 - x))
	tQuantiles.Store(freedom, t)
	return t
}

// pads calls add with each pseudo-item of two labels for a side, and its share w:
// every ordered pair of different levels below, every level with itself above.
func pads(levels []int32, s side, add func(a, b int32, w float64)) {
	q := float64(len(levels))
	for i, a := range levels {
		if s == upper {
			add(a, a, 2/q)
		}
		for j := 0; s == lower && j < len(levels); j++ {
			if i != j {
				add(a, levels[j], 2/(q*(q-1)))
			}
		}
	}
}

func promptAt(prompts []int32, i int) int32 {
	if prompts == nil {
		return -1
	}
	return prompts[i]
}

// byPrompt yields the numbers of n items so that those of one prompt come together.
func byPrompt(n int, prompts []int32) func(yield func(int) bool) {
	var order []int32
	if !slices.IsSorted(prompts) {
		order = make([]int32, n)
		for i := range order {
			order[i] = int32(i)
		}
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(prompts[a], prompts[b]) })
	}
	return func(yield func(int) bool) {
		for i := range n {
			if order != nil {
				i = int(order[i])
			}
			if !yield(i) {
				return
			}
		}
	}
}

// sample is a set of items collapsed into patterns: items with the same labels have the same
// influence, so a statistic costs one step per pattern, and one per item that shares a prompt.
type sample struct {
	count []float64 // items per pattern
	alone []float64 // of those, the ones known to be their own prompt
	mates []int32   // the patterns of the others, prompt by prompt
	ends  []int32   // where each prompt ends in mates

	n, prompts int // usable items, and the prompts that have one

	weights []float64 // of mates; nil if all are 1
	excess  float64   // Σw² − n, over usable items

	prompt  int32 // of the last item in mates
	counted bool  // whether that prompt is in prompts
}

// newPattern makes room for one more pattern and returns its number.
func (s *sample) newPattern() int32 {
	s.count, s.alone = append(s.count, 0), append(s.alone, 0)
	return int32(len(s.count) - 1)
}

// add takes an item. Items of one prompt must come together.
func (s *sample) add(pattern, prompt int32, usable bool) {
	s.count[pattern]++
	if prompt < 0 {
		s.alone[pattern]++
		s.counted = false
	} else {
		if len(s.ends) == 0 || prompt != s.prompt {
			s.ends, s.prompt, s.counted = append(s.ends, 0), prompt, false
		}
		s.mates = append(s.mates, pattern)
		s.ends[len(s.ends)-1] = int32(len(s.mates))
	}
	if usable {
		s.n++
		if !s.counted {
			s.prompts++
			s.counted = true
		}
	}
}

// addWeighted takes the place of add for every item. The weights of usable items must average 1.
func (s *sample) addWeighted(pattern, prompt int32, usable bool, w float64) {
	s.add(pattern, prompt, usable)
	s.count[pattern] += w - 1
	s.excess += oneIf(usable) * (w*w - 1)
	if prompt < 0 {
		s.alone[pattern] += w*w - 1
	} else {
		s.weights = append(s.weights, w)
	}
}

// itemsPerPrompt is s, the weight of a pseudo-item with share 1; see [Design].
func (s *sample) itemsPerPrompt() float64 { return (float64(s.n) + s.excess) / float64(s.prompts) }

// variance is the sum over prompts of their items' squared total influence.
func (s *sample) variance(influence []float64) float64 {
	total := 0.0
	for p, g := range influence {
		total += s.alone[p] * g * g
	}
	start := int32(0)
	for _, end := range s.ends {
		sum := 0.0
		for at := start; at < end; at++ {
			sum += Design{Weights: s.weights}.weight(int(at)) * influence[s.mates[at]]
		}
		total += sum * sum
		start = end
	}
	return total
}
