package metrics

// Fleiss is Fleiss' kappa (1971), with weights and missing labels as in Gwet (2014):
//
//	κ = 1 − Do/De,  De = Σ p_k p_l D(k,l)
//
// Do is the mean, over items with two or more labels, of the mean distance between their
// labels. p_k is the mean, over all labeled items, of their share of labels at level k.
func (p *Panel) Fleiss(w Weights) Estimate {
	if !w.fits(p.scale) {
		return Undefined(WrongScale, p.n)
	}
	d := w.distance(p.scale.Len())
	return p.estimate(coefficient{
		weigh:    weighEqually,
		distance: func([]float64) distance { return d },
		chance:   distance.from,
	})
}

// Gwet is Gwet's AC1 (2008) when unweighted, else AC2. It is as Fleiss, but with
//
//	De = 1 − c Σ p_k (1−p_k),  c = Σ (1 − D(k,l)) / (q(q−1))
//
// so it stays high when raters agree on a label that nearly every item has, where kappa falls.
func (p *Panel) Gwet(w Weights) Estimate {
	q := p.scale.Len()
	switch {
	case !w.fits(p.scale):
		return Undefined(WrongScale, p.n)
	case q < 2 && p.n >= 2:
		return Undefined(EmptyDenominator, p.n)
	}
	d, c := w.distance(q), 0.0
	for k := range int32(q) {
		for l := range int32(q) {
			c += (1 - d.between(k, l)) / float64(q*(q-1))
		}
	}
	return p.estimate(coefficient{
		weigh:    weighEqually,
		distance: func([]float64) distance { return d },
		chance: func(_ distance, shares []float64) []float64 {
			chance := make([]float64, q)
			for k, share := range shares {
				chance[k] = 1 - c*(1-share)
			}
			return chance
		},
		allowsConstant: true,
	})
}

// Alpha is Krippendorff's alpha (2011). It is as Fleiss, but uses only items with two or more
// labels, weighs each by its number of labels, and multiplies De by N/(N−1) for N labels.
// The interval omits that factor.
func (p *Panel) Alpha(level Level) Estimate {
	if why := level.check(p.scale); why != 0 {
		return Undefined(why, p.n)
	}
	labels := 0.0
	for i, pat := range p.patterns {
		if pat.m >= 2 {
			labels += p.count[i] * pat.m
		}
	}
	return p.estimate(coefficient{
		weigh: func(m float64) (u, v float64) {
			if m < 2 {
				return 0, 0
			}
			u = m * float64(p.n) / labels
			return u, u
		},
		distance:   func(shares []float64) distance { return level.distance(p.scale, shares) },
		byShares:   level == OrdinalLevel,
		chance:     distance.from,
		correction: 1 / labels,
	})
}

// coefficient is what sets one form of 1 − Do/De apart from the others.
type coefficient struct {
	weigh    func(m float64) (u, v float64) // of an item with m labels, in Do and in De
	distance func(shares []float64) distance
	chance   func(d distance, shares []float64) []float64 // each level's expected disagreement

	byShares       bool    // the distance depends on the shares
	allowsConstant bool    // defined when every label is the same
	correction     float64 // the share of Do/De that the point estimate leaves out
}

func weighEqually(m float64) (u, v float64) {
	if m < 2 {
		return 0, 1
	}
	return 1, 1
}

// disagreement is observed against expected disagreement, with the weights they average over.
type disagreement struct {
	observed, expected float64
	u, v               float64
}

func (f disagreement) coefficient() float64 { return 1 - f.observed/f.expected }

// influence of an item with weights u and v, own disagreement d and expected disagreement e.
func (f disagreement) influence(u, v, d, e float64) float64 {
	return (u*(d-f.observed)/f.u - 2*f.observed/f.expected*v*(e-f.expected)/f.v) / f.expected
}

func (p *Panel) estimate(c coefficient) Estimate {
	if why := needItems(p.n, 2); why != 0 {
		return Undefined(why, p.n)
	}
	run := newPanelRun(p, c)
	if !c.allowsConstant && levelsUsed(run.totals) < 2 {
		return Undefined(NoVariation, p.n)
	}
	point, _, _ := run.fit(unpadded)
	point.observed *= 1 - c.correction
	return Estimate{Value: point.coefficient(), N: p.n}.bounded(p.prompts, -1, 1, run.padded)
}

func levelsUsed(totals []float64) int {
	used := 0
	for _, total := range totals {
		if total > 0 {
			used++
		}
	}
	return used
}

// panelRun is one coefficient on one panel: what the point estimate and both limits share.
type panelRun struct {
	*Panel
	coefficient
	padLevels []int32
	totals    []float64 // per level, weighted by v
	own       []float64 // per pattern: the mean distance between its labels
}

func newPanelRun(p *Panel, c coefficient) *panelRun {
	r := &panelRun{Panel: p, coefficient: c, padLevels: p.scale.padLevels(), totals: make([]float64, p.scale.Len())}
	for i, pat := range p.patterns {
		_, v := c.weigh(pat.m)
		for _, t := range pat.tallies {
			r.totals[t.level] += p.count[i] * v * t.count / pat.m
		}
	}
	return r
}

func (r *panelRun) fit(toward side) (f disagreement, d distance, chance []float64) {
	s := r.itemsPerPrompt()
	shares := append([]float64(nil), r.totals...)
	pads(r.padLevels, toward, func(a, b int32, w float64) {
		shares[a] += w * s / 2
		shares[b] += w * s / 2
	})
	f.v = normalize(shares)
	d = r.distance(shares)
	chance = r.chance(d, shares)
	f.expected = dot(shares, chance)

	if r.own == nil || r.byShares {
		r.own = r.own[:0]
		for _, pat := range r.patterns {
			r.own = append(r.own, overPairs(pat.tallies, pat.m, d.between))
		}
	}
	for i, pat := range r.patterns {
		u, _ := r.weigh(pat.m)
		f.observed += r.count[i] * u * r.own[i]
		f.u += r.count[i] * u
	}
	pads(r.padLevels, toward, func(a, b int32, w float64) {
		f.observed += w * s * d.between(a, b)
		f.u += w * s
	})
	f.observed /= f.u
	return f, d, chance
}

func (r *panelRun) padded(toward side) (value, variance float64) {
	f, d, chance := r.fit(toward)
	influence := make([]float64, len(r.patterns))
	for i, pat := range r.patterns {
		expected := 0.0
		for _, t := range pat.tallies {
			expected += t.count * chance[t.level]
		}
		u, v := r.weigh(pat.m)
		influence[i] = f.influence(u, v, r.own[i], expected/pat.m)
	}
	variance = r.variance(influence)
	pads(r.padLevels, toward, func(a, b int32, w float64) {
		g := r.itemsPerPrompt() * f.influence(1, 1, d.between(a, b), (chance[a]+chance[b])/2)
		variance += w * g * g
	})
	return f.coefficient(), variance
}
