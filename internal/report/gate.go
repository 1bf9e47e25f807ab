package report

import (
	"slices"

	"github.com/jury/jury/metrics"
)

// The lengths of scale on which agreeing within one level means something.
// On three levels, chance alone gives 78%.
const minCloseLevels, maxCloseLevels = 4, 11

const withinOne = "within one"

// Gate is the verdict on the latest round's blind labels.
type Gate struct {
	metrics.Decision
	Passed    bool    `json:"passed"`          // by the study's rule
	Round     int     `json:"round,omitempty"` // set if there are several
	Kappa     Check   `json:"kappa"`
	WithinOne *Check  `json:"within_one,omitempty"`
	Weakest   *Pair   `json:"weakest_pair,omitempty"` // among three or more raters
	Summary   Summary `json:"-"`
}

// Check is one part of a gate.
type Check struct {
	Statistic string           `json:"statistic"`
	Threshold float64          `json:"threshold"`
	Estimate  metrics.Estimate `json:"estimate"`
	metrics.Decision
}

func check(statistic string, e metrics.Estimate, threshold float64) Check {
	return Check{statistic, threshold, e, metrics.AtLeast(e, threshold)}
}

func (c *Criterion) gate() Gate {
	if c.latest != nil {
		return c.latest.Gate
	}
	g, gates := Gate{Summary: c.Agreement.Summary}, c.report.Gates
	g.Kappa = check(g.Summary.Statistic, g.Summary.Headline, gates.Kappa)
	g.Decision = g.Kappa.Decision
	if q := c.Scale.Len(); c.Scale.HasSteps() && q >= minCloseLevels && q <= maxCloseLevels {
		g.WithinOne = new(check(withinOne, g.Summary.WithinOne, gates.WithinOne))
		g.Decision = g.And(g.WithinOne.Decision)
	}
	g.Passed = g.Outcome == metrics.Met || gates.Rule == "point" && g.PointRule
	// A pair that shares far less than the others is weak by chance.
	least := min(fewItems, g.Summary.Items/2)
	pairs := slices.DeleteFunc(slices.Clone(c.telling(c.Pairs)), func(p Pair) bool { return p.Items < least || !p.Headline.Defined() })
	if len(pairs) > 1 {
		g.Weakest = &WeakestFirst(pairs)[0]
	}
	return g
}
