package metrics

import "slices"

// Selected is a judge's multi-select answers beside the human ones, on the items that have both.
type Selected struct {
	Options      int
	Judge, Human []Set
	// Tied, if not nil, holds each item's options on which the humans are evenly split.
	// The item is left out of those options' figures, and of the figures on whole sets.
	Tied []Set
	Design
}

func (s Selected) tied(i int) Set {
	if s.Tied == nil {
		return nil
	}
	return s.Tied[i]
}

// Jaccard is the mean [Jaccard] of the two answers.
func (s Selected) Jaccard() Estimate { return s.overItems(Jaccard) }

// ExactMatch is the share of items on which they are the same set.
func (s Selected) ExactMatch() Estimate {
	return s.overItems(func(a, b Set) float64 { return oneIf(slices.Equal(a, b)) })
}

func (s Selected) overItems(like func(a, b Set) float64) Estimate {
	return s.ratio(len(s.Judge), 0, 1, func(i int) (float64, float64) {
		if len(s.tied(i)) > 0 {
			return 0, 0
		}
		return like(s.Judge[i], s.Human[i]), 1
	})
}

// Classes takes each option as a yes/no class.
func (s Selected) Classes() Classes {
	return s.classes(len(s.Judge), s.Options, func(i, option int) Hits {
		if s.tied(i).Has(option) {
			return Hits{}
		}
		return hit(s.Judge[i].Has(option), s.Human[i].Has(option))
	})
}

// Option is one option as a yes/no criterion, in which level 1 is yes.
func (s Selected) Option(option int) Classified {
	c := s.classified(func(i int) bool { return !s.tied(i).Has(option) }, func(set Set) int32 { return int32(oneIf(set.Has(option))) })
	c.Scale = Nominal(2)
	return c
}

// Kappa is Cohen's weighted kappa over whole sets, with D = 1 − [Jaccard].
func (s Selected) Kappa() Estimate {
	levels := newSetLevels(s.Options)
	c := s.classified(func(i int) bool { return len(s.tied(i)) == 0 }, levels.level)
	if c.Scale = Nominal(len(levels.sets)); len(levels.sets) > maxSets {
		return Undefined(TooManyValues, len(c.Judge))
	}
	return c.kappa(levels.pads, levels.between, levels.from)
}

func (s Selected) classified(keep func(i int) bool, level func(Set) int32) (c Classified) {
	for i := range s.Judge {
		if keep(i) {
			c.Judge, c.Human = append(c.Judge, level(s.Judge[i])), append(c.Human, level(s.Human[i]))
			c.Prompts = append(c.Prompts, promptAt(s.Prompts, i))
			if s.Weights != nil {
				c.Weights = append(c.Weights, s.Weights[i])
			}
		}
	}
	return c
}

// Calibration takes the judge's samples on each item, and gives [Design.Calibration] of each
// option as a yes/no question, and of all those questions together.
func (s Selected) Calibration(samples [][]Set) (each []Calibration, all Calibration) {
	var pooled []forecast
	for option := range s.Options {
		start := len(pooled)
		for i, drawn := range samples {
			if len(drawn) < 2 || s.tied(i).Has(option) {
				continue
			}
			k, right := len(drawn), 0
			for _, sample := range drawn {
				if sample.Has(option) == s.Human[i].Has(option) {
					right++
				}
			}
			credit := oneIf(2*right > k) + oneIf(2*right == k)/2
			pooled = append(pooled, forecast{i, max(right, k-right), k, credit, 2 * sq(1-float64(right)/float64(k))})
		}
		each = append(each, s.calibration(len(samples), pooled[start:]))
	}
	return each, s.calibration(len(samples), pooled)
}
