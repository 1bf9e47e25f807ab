package metrics

// Standing is how one rater compares with the others on the items they share.
type Standing struct {
	// Agreement is Cohen's kappa between the rater and one other, drawn at random on each item.
	// With two raters it is their kappa. On a continuous scale it uses squared differences, which
	// makes it Lin's concordance (1989). It carries no interval.
	Agreement Estimate
	// Exact is the share of the others who gave the rater's label, averaged over items.
	Exact Estimate
	// Leniency is the rater's value minus the mean of the others'. It needs an ordered scale.
	Leniency Estimate
}

// Standings compares each rater with the rest, in one pass. A continuous scale ignores w.
func (t *Table) Standings(w Weights) []Standing {
	continuous := t.Scale.Kind == Continuous
	d, values := distance{squared, t.Scale.Values}, t.Scale.Values
	if !continuous {
		d = w.distance(t.Scale.Len())
	}
	raters := make([]raterSums, t.Raters)
	tallier := newTallier(t.Scale)
	for i := range byPrompt(t.Len(), t.Prompts) {
		labels := t.Item(i)
		if len(labels) < 2 {
			continue
		}
		tallies, prompt, each := tallier.count(labels), t.Prompt(i), 1/float64(len(labels)-1)
		for _, label := range labels {
			r := &raters[label.Rater]
			if r.own == nil && !continuous {
				r.own, r.rest = make([]float64, len(values)), make([]float64, len(values))
			}
			own, gap, same := values[label.Level], 0.0, 0.0
			for _, other := range tallies {
				share := other.count * each
				if other.level == label.Level {
					share = (other.count - 1) * each
					same = share
				} else {
					r.observed += share * d.between(label.Level, other.level)
					gap += share * (own - values[other.level])
				}
				if continuous {
					r.restMoments.add(values[other.level], share)
				} else {
					r.rest[other.level] += share
				}
			}
			if continuous {
				r.ownMoments.add(own, 1)
			} else {
				r.own[label.Level]++
			}
			r.exact.Add(same, prompt)
			r.leniency.Add(gap, prompt)
		}
	}
	standings := make([]Standing, t.Raters)
	for i := range raters {
		standings[i] = raters[i].standing(t.Scale, w, d)
	}
	return standings
}

type raterSums struct {
	observed                float64
	own, rest               []float64 // labels per level
	ownMoments, restMoments moments   // in their place, on a continuous scale
	exact, leniency         Average
}

func (r *raterSums) standing(s Scale, w Weights, d distance) Standing {
	n, span := r.exact.n, s.Max()-s.Min()
	standing := Standing{Exact: r.exact.Estimate(0, 1), Leniency: r.leniency.Estimate(-span, span)}
	if s.Kind == Unordered {
		standing.Leniency = Undefined(WrongScale, n)
	}
	why := needItems(n, 2)
	if s.Kind != Continuous && !w.fits(s) {
		why = WrongScale
	}
	if why != 0 {
		standing.Agreement = Undefined(why, n)
	} else if expected := r.expected(d); expected == 0 {
		standing.Agreement = Undefined(NoVariation, n)
	} else {
		standing.Agreement = Estimate{Value: 1 - r.observed/float64(n)/expected, N: n}
	}
	return standing
}

// expected is exactly 0 when the rater and the rest gave one and the same level throughout.
func (r *raterSums) expected(d distance) float64 {
	if r.own == nil {
		gap := r.ownMoments.mean - r.restMoments.mean
		return r.ownMoments.variance() + r.restMoments.variance() + gap*gap
	}
	normalize(r.own)
	normalize(r.rest)
	return dot(r.own, d.from(r.rest))
}

// moments is a weighted mean and variance, updated as in West (1979).
type moments struct{ weight, mean, squares float64 }

func (m *moments) add(x, weight float64) {
	if weight == 0 {
		return
	}
	m.weight += weight
	gap := x - m.mean
	m.mean += gap * (weight / m.weight)
	m.squares += weight * gap * (x - m.mean)
}

func (m *moments) variance() float64 { return m.squares / m.weight }
