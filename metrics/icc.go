package metrics

import "slices"

// ICC holds the six intraclass correlations of Shrout and Fleiss (1979), for k raters and n
// items. R, C, E and W are the mean squares for items, raters, residual and within items.
// They carry no interval.
type ICC struct {
	OneWay          Estimate `json:"icc1"`  // (R−W) / (R+(k−1)W)
	Absolute        Estimate `json:"icc2"`  // (R−E) / (R+(k−1)E+k(C−E)/n)
	Consistency     Estimate `json:"icc3"`  // (R−E) / (R+(k−1)E)
	OneWayMean      Estimate `json:"icc1k"` // (R−W) / R
	AbsoluteMean    Estimate `json:"icc2k"` // (R−E) / (R+(C−E)/n)
	ConsistencyMean Estimate `json:"icc3k"` // (R−E) / R
}

// ICC uses the items that were labeled by every rater who has a label in the table.
func (t *Table) ICC() ICC {
	undefined := func(why Reason, n int) ICC {
		e := Undefined(why, n)
		return ICC{e, e, e, e, e, e}
	}
	if !t.Scale.HasNumbers() {
		return undefined(WrongScale, 0)
	}
	a := t.anova()
	if why := needItems(a.n, 2); why != 0 {
		return undefined(why, a.n)
	}
	if !a.varies {
		return undefined(NoVariation, a.n)
	}
	n, k := float64(a.n), float64(a.k)
	r, c, w := a.items/(n-1), a.raters/(k-1), a.within/(n*(k-1))
	e := max(a.within-a.raters, 0) / ((n - 1) * (k - 1))
	ratio := func(above, below float64) Estimate {
		if below <= 1e-12*(r+w) {
			return Undefined(EmptyDenominator, a.n)
		}
		return Estimate{Value: above / below, N: a.n}
	}
	return ICC{
		OneWay:          ratio(r-w, r+(k-1)*w),
		Absolute:        ratio(r-e, r+(k-1)*e+k*(c-e)/n),
		Consistency:     ratio(r-e, r+(k-1)*e),
		OneWayMean:      ratio(r-w, r),
		AbsoluteMean:    ratio(r-e, r+(c-e)/n),
		ConsistencyMean: ratio(r-e, r),
	}
}

// anova is the sums of squares of n complete items by k raters.
type anova struct {
	n, k                  int
	items, raters, within float64
	varies                bool
}

func (t *Table) anova() (a anova) {
	active := make([]bool, t.Raters)
	for _, label := range t.Labels {
		if !active[label.Rater] {
			active[label.Rater] = true
			a.k++
		}
	}
	if a.k < 2 {
		return a
	}
	values, k := t.Scale.Values, float64(a.k)
	raterSums, used, grand := make([]float64, t.Raters), make([]bool, len(values)), 0.0
	for i := range t.Len() {
		if labels := t.Item(i); len(labels) == a.k {
			a.n++
			for _, label := range labels {
				raterSums[label.Rater] += values[label.Level]
				grand += values[label.Level]
				used[label.Level] = true
			}
		}
	}
	if a.n == 0 {
		return a
	}
	a.varies = slices.Contains(used[slices.Index(used, true)+1:], true)
	n := float64(a.n)
	grand /= n * k
	for rater, sum := range raterSums {
		if active[rater] {
			a.raters += n * (sum/n - grand) * (sum/n - grand)
		}
	}
	for i := range t.Len() {
		if labels := t.Item(i); len(labels) == a.k {
			mean := t.Scale.mean(labels)
			a.items += k * (mean - grand) * (mean - grand)
			for _, label := range labels {
				a.within += (values[label.Level] - mean) * (values[label.Level] - mean)
			}
		}
	}
	return a
}
