package metrics

import "slices"

// PPI estimates the human mean over all items from the labeled ones, which must be a random
// sample, and the judge's scores F on the N others. It is PPI++ (Angelopoulos, Duchi and Zrnic
// 2023), and is valid however poor the judge:
//
//	λ = clamp(cov(y,f) / ((1 + n/N)·var(f and F)), 0, 1)
//	estimate = mean(y − λf) + λ·mean(F)
//
// Both sets must number their prompts alike. Under weights the others are no random sample,
// so mean(F) is taken over all items.
func (s Scored) PPI(others Scores) (e Estimate, lambda float64) {
	n := len(s.Judge)
	if n == 0 {
		return Undefined(NoOverlap, 0), 0
	}
	all := slices.Concat(s.Judge, others.Values)
	labeled, first := s.comoments(s.Judge, s.Human), n // all[first:] gives mean(F)
	if s.Weights != nil {
		first = 0
	}
	judged := Design{}.comoments(all[first:], all[first:])
	if len(others.Values) > 0 && !constant(all) {
		variance := Design{}.comoments(all, all).xx / float64(len(all)-1)
		lambda = clamp(labeled.xy/labeled.weight/((1+float64(n)/float64(len(others.Values)))*variance), 0, 1)
	}

	lo, hi, g := s.Scale.Min(), s.Scale.Max(), s.clusters(n, one)
	both := Design{Prompts: make([]int32, len(all))}
	for i := range all {
		if i < n {
			both.Prompts[i] = promptAt(s.Prompts, i)
		} else {
			both.Prompts[i] = promptAt(others.Prompts, i-n)
		}
	}
	residual := labeled.y - lambda*labeled.x
	e = Estimate{Value: clamp(residual+lambda*judged.x, lo, hi), N: n}
	return e.bounded(g.prompts, lo, hi, func(toward side) (float64, float64) {
		pad := lo - lambda*hi
		if toward == upper {
			pad = hi - lambda*lo
		}
		mass := labeled.weight + g.pad
		mean := (labeled.weight*residual + g.pad*pad) / mass
		variance := both.clusters(len(all), one).variance(func(i int) (influence float64) {
			if i < n {
				influence = s.weight(i) * (s.Human[i] - lambda*s.Judge[i] - mean) / mass
			}
			if i >= first {
				influence += lambda * (all[i] - judged.x) / judged.weight
			}
			return influence
		})
		return mean + lambda*judged.x, variance + sq(g.pad*(pad-mean)/mass)
	}), lambda
}

// RoganGladen (1978) corrects the judge's pass rate p on the other items, where a pass is 1 and
// a fail 0, by its sensitivity and specificity on the labeled ones, where a pass is level 1:
//
//	rate = clamp((p + sp − 1) / (se + sp − 1), 0, 1)
//
// The interval adds a pass and a fail to each of the three rates, and uses the delta method.
// It ignores weights: use [Scored.PPI] on a stratified sample.
func (c Classified) RoganGladen(others Scores) Estimate {
	n := len(c.Judge)
	var passes, fails, judged odds
	for i, human := range c.Human {
		if human == 1 {
			passes.add(c.Judge[i] == 1)
		} else {
			fails.add(c.Judge[i] != 1)
		}
	}
	for _, value := range others.Values {
		judged.add(value == 1)
	}
	switch {
	case n == 0:
		return Undefined(NoOverlap, 0)
	case passes.n == 0 || fails.n == 0 || judged.n == 0:
		return Undefined(EmptyDenominator, n)
	case youden(passes, fails) <= tolerance:
		return Undefined(JudgeUninformative, n)
	}
	rate := func(se, sp, p odds) float64 { return clamp((p.rate()+sp.rate()-1)/youden(se, sp), 0, 1) }
	g := Design{Prompts: c.Prompts}.clusters(n, one)
	se, sp := passes.padded(g.pad), fails.padded(g.pad)
	p := judged.padded(Design{Prompts: others.Prompts}.clusters(len(others.Values), one).pad)
	return Estimate{Value: rate(passes, fails, judged), N: n}.bounded(g.prompts, 0, 1, func(toward side) (float64, float64) {
		if youden(se, sp) <= tolerance {
			return oneIf(toward == upper), 0
		}
		t := rate(se, sp, p)
		return t, (p.variance() + t*t*se.variance() + sq(1-t)*sp.variance()) / sq(youden(se, sp))
	})
}

// odds is yes out of n.
type odds struct{ yes, n float64 }

func (o *odds) add(yes bool) { o.yes, o.n = o.yes+oneIf(yes), o.n+1 }

func (o odds) rate() float64 { return o.yes / o.n }

func (o odds) variance() float64 { return o.rate() * (1 - o.rate()) / o.n }

func (o odds) padded(perPrompt float64) odds { return odds{o.yes/perPrompt + 1, o.n/perPrompt + 2} }

func youden(sensitivity, specificity odds) float64 {
	return sensitivity.rate() + specificity.rate() - 1
}
