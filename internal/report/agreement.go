package report

import (
	"github.com/jury/jury/metrics"
)

// Summary is the few figures that matter about a set of labels.
type Summary struct {
	Items     int              `json:"items"`     // with two or more labels
	Statistic string           `json:"statistic"` // the name of Headline
	Headline  metrics.Estimate `json:"headline"`  // the coefficient that the gate tests
	Exact     metrics.Estimate `json:"exact"`
	WithinOne metrics.Estimate `json:"within_one"`
	Overlap

	classes []metrics.Detection // of spans, by label
}

// Agreement is every measure of agreement among all raters.
type Agreement struct {
	Summary
	Fleiss          metrics.Estimate `json:"fleiss_kappa"`
	FleissLinear    metrics.Estimate `json:"fleiss_kappa_linear"`
	FleissQuadratic metrics.Estimate `json:"fleiss_kappa_quadratic"`
	AlphaNominal    metrics.Estimate `json:"alpha_nominal"`
	AlphaOrdinal    metrics.Estimate `json:"alpha_ordinal"`
	AlphaInterval   metrics.Estimate `json:"alpha_interval"`
	AlphaRatio      metrics.Estimate `json:"alpha_ratio"`
	AC1             metrics.Estimate `json:"gwet_ac1"`
	AC2Linear       metrics.Estimate `json:"gwet_ac2_linear"`
	AC2Quadratic    metrics.Estimate `json:"gwet_ac2_quadratic"`
	metrics.ICC
	Spread   *metrics.Spread    `json:"spread,omitempty"`    // nil on a scale without steps
	PerLevel []metrics.Estimate `json:"per_level,omitempty"` // nil on a range
	ByLabel  []ByLabel          `json:"per_label,omitempty"` // on a multi or spans
}

func (c *Criterion) agreement() Agreement {
	if c.kind.shape != nil {
		return c.compoundAgreement()
	}
	p := c.blind.Panel()
	a := Agreement{
		Summary:         c.summarize(&c.blind.Table, p),
		Fleiss:          p.Fleiss(metrics.Unweighted),
		FleissLinear:    p.Fleiss(metrics.Linear),
		FleissQuadratic: p.Fleiss(metrics.Quadratic),
		AlphaNominal:    p.Alpha(metrics.NominalLevel),
		AlphaOrdinal:    p.Alpha(metrics.OrdinalLevel),
		AlphaInterval:   p.Alpha(metrics.IntervalLevel),
		AlphaRatio:      p.Alpha(metrics.RatioLevel),
		AC1:             p.Gwet(metrics.Unweighted),
		AC2Linear:       p.Gwet(metrics.Linear),
		AC2Quadratic:    p.Gwet(metrics.Quadratic),
		ICC:             c.blind.ICC(),
		PerLevel:        p.PerLevel(),
	}
	if spread, why := p.Spread(); why != metrics.WrongScale {
		a.Spread = &spread
	}
	return a
}

func (c *Criterion) summaryOf(t *table) Summary {
	if c.kind.shape != nil {
		return c.compoundSummary(t)
	}
	return c.summarize(&t.Table, t.Panel())
}

func (c *Criterion) summarize(t *metrics.Table, p *metrics.Panel) Summary {
	s := Summary{Items: p.N(), Exact: p.Exact(), WithinOne: p.WithinOne(), Statistic: c.PairStatistic()}
	switch raters := activeRaters(t); {
	case c.Scale.Kind == metrics.Continuous:
		s.Headline = p.Alpha(metrics.IntervalLevel)
	case len(raters) == 2:
		s.Headline = t.Pair(int(raters[0]), int(raters[1])).Kappa(c.kind.weights)
	default:
		if s.Headline = p.Fleiss(c.kind.weights); len(raters) > 2 {
			s.Statistic = s.Statistic[:len(s.Statistic)-len("kappa")] + "Fleiss' kappa"
		}
	}
	return s
}

// PairStatistic names the coefficient that best describes two raters on this criterion.
func (c *Criterion) PairStatistic() string {
	switch {
	case c.kind.shape != nil:
		return c.kind.shape.pairwise
	case c.Scale.Kind == metrics.Continuous:
		return "interval alpha"
	case c.kind.weights == metrics.Linear:
		return "linear kappa"
	}
	return "kappa"
}

func (c *Criterion) afterDiscussion(blind, current *table) *Summary {
	if blind == current {
		return nil
	}
	after := c.summaryOf(current)
	return &after
}
