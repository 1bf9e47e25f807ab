package metrics

import (
	"cmp"
	"math"
	"slices"
)

// Mean averages values that can lie between lo and hi; a rate is a mean of zeros and ones.
// Its interval is padded with one pseudo-item at lo or at hi. Prompts, if given, must be as
// many as the values.
func Mean(values []float64, prompts []int32, lo, hi float64) Estimate {
	var a Average
	for i := range byPrompt(len(values), prompts) {
		a.Add(values[i], promptAt(prompts, i))
	}
	return a.Estimate(lo, hi)
}

// Average is [Mean] for values that arrive one at a time, in constant memory.
// The zero value is ready for use.
type Average struct {
	origin     float64 // the first value: sums are centered on it
	n, prompts int
	sum        float64

	// Over the finished prompts, each with total t of k values: Σt², Σtk and Σk².
	tt, tk, kk float64

	prompt int32 // the one in progress
	t, k   float64
}

// Add takes a value. Those of one prompt must come together.
func (a *Average) Add(value float64, prompt int32) {
	if a.n == 0 {
		a.origin = value
	}
	if a.n == 0 || prompt < 0 || prompt != a.prompt {
		a.finishPrompt()
		a.prompts++
		a.prompt = prompt
	}
	a.n++
	a.k++
	a.t += value - a.origin
}

func (a *Average) finishPrompt() {
	a.sum += a.t
	a.tt += a.t * a.t
	a.tk += a.t * a.k
	a.kk += a.k * a.k
	a.t, a.k = 0, 0
}

// Estimate is the mean so far, of values that can lie between lo and hi.
func (a *Average) Estimate(lo, hi float64) Estimate {
	if a.n == 0 {
		return Undefined(NoOverlap, 0)
	}
	all := *a
	all.finishPrompt()
	n := float64(all.n)
	s := n / float64(all.prompts)
	return Estimate{Value: (all.origin*n + all.sum) / n, N: all.n}.bounded(all.prompts, lo, hi, func(toward side) (float64, float64) {
		pad := lo - all.origin
		if toward == upper {
			pad = hi - all.origin
		}
		mass := n + s
		mean := (all.sum + s*pad) / mass
		squares := all.tt - 2*mean*all.tk + mean*mean*all.kk + s*s*(pad-mean)*(pad-mean)
		return all.origin + mean, squares / (mass * mass)
	})
}

// Scores are one model's values, with the prompt that each answers. Here a prompt's number
// pairs it with another model's, so one that is negative is left out.
type Scores struct {
	Values  []float64
	Prompts []int32
	Weights []float64 // as in [Design]; only [Scores.Mean] and [PairedDifference] allow for them
}

func (s Scores) design() Design { return Design{s.Prompts, s.Weights} }

// Mean is the function [Mean], with the weights.
func (s Scores) Mean(lo, hi float64) Estimate {
	if s.Weights == nil {
		return Mean(s.Values, s.Prompts, lo, hi) // in one pass
	}
	return s.design().Mean(s.Values, lo, hi)
}

// Add appends a value with its prompt and weight.
func (s *Scores) Add(value float64, prompt int32, weight float64) {
	if s.Weights == nil && weight != 1 {
		s.Weights = slices.Repeat([]float64{1}, len(s.Values))
	}
	if s.Values, s.Prompts = append(s.Values, value), append(s.Prompts, prompt); s.Weights != nil {
		s.Weights = append(s.Weights, weight)
	}
}

// PairedDifference averages a − b over the prompts that both answered, first averaging each
// side within a prompt. Values can lie between lo and hi. N counts prompts. Both sides must have
// been drawn for a prompt to count, so it weighs the product of their weights.
func PairedDifference(a, b Scores, lo, hi float64) Estimate {
	var differences Scores
	left, right := a.perPrompt(), b.perPrompt()
	j := 0
	for i, prompt := range left.Prompts {
		for j < len(right.Prompts) && right.Prompts[j] < prompt {
			j++
		}
		if j < len(right.Prompts) && right.Prompts[j] == prompt {
			differences.Add(left.Values[i]-right.Values[j], prompt, left.design().weight(i)*right.design().weight(j))
		}
	}
	return differences.Mean(lo-hi, hi-lo)
}

// perPrompt has one mean value and weight per prompt, in ascending order of prompts.
func (s Scores) perPrompt() Scores {
	means := Scores{Values: make([]float64, 0, len(s.Values)), Prompts: make([]int32, 0, len(s.Values))}
	var sum, mass, count float64
	last := int32(-1)
	finish := func() {
		if last >= 0 {
			means.Add(sum/mass, last, mass/count)
		}
		sum, mass, count = 0, 0, 0
	}
	for i := range byPrompt(len(s.Values), s.Prompts) {
		if prompt := promptAt(s.Prompts, i); prompt != last {
			finish()
			last = prompt
		}
		w := s.design().weight(i)
		sum, mass, count = sum+w*s.Values[i], mass+w, count+1
	}
	finish()
	return means
}

// Difference is a − b for estimates from separate items, with the limits of Zou and Donner (2008):
// each arm is the hypotenuse of the two arms that pull that way.
func Difference(a, b Estimate) Estimate {
	e := Estimate{Value: a.Value - b.Value, N: a.N + b.N}
	if why := cmp.Or(a.Reason, b.Reason); why != 0 {
		return Undefined(why, e.N)
	}
	if e.HasInterval = a.HasInterval && b.HasInterval; !e.HasInterval {
		e.IntervalReason = cmp.Or(a.IntervalReason, b.IntervalReason)
		return e
	}
	e.Low = e.Value - math.Hypot(a.Value-a.Low, b.High-b.Value)
	e.High = e.Value + math.Hypot(a.High-a.Value, b.Value-b.Low)
	return e
}
