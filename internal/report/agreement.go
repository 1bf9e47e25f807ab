package report

import (
	"slices"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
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

// Round is the agreement of one round's blind labels.
type Round struct {
	Number   int   `json:"round"`
	Versions []int `json:"rubric_versions,omitempty"`
	Repeat   bool  `json:"repeat,omitempty"` // of items that were seen before
	Summary
	AfterDiscussion *Summary         `json:"after_discussion,omitempty"`
	Changes         []rubrics.Change `json:"rubric_changes,omitempty"` // since the round before

	blind *table
}

func (c *Criterion) rounds() (rounds []Round) {
	numbers := c.series.numbers(ByRound, c.report.scope)
	if len(numbers) < 2 {
		return nil
	}
	for i, number := range numbers {
		in := c.report.scope
		in.Round = int32(number)
		blind, current := c.report.tables(c.series, in)
		round := Round{
			Number: number, Versions: c.series.numbers(ByVersion, in), blind: blind,
			Summary: c.summaryOf(blind), AfterDiscussion: c.afterDiscussion(blind, current),
		}
		if known := c.report.data.Rounds; number <= len(known) {
			round.Repeat = known[number-1].Repeat
		}
		if versions := c.report.data.Rubrics; i > 0 && versions != nil && round.Versions != nil && rounds[i-1].Versions != nil {
			changes := rubrics.Diff(versions[rounds[i-1].Versions[0]-1], versions[round.Versions[0]-1])
			round.Changes = slices.DeleteFunc(changes, func(change rubrics.Change) bool {
				return change.Criterion != "" && change.Criterion != c.ID
			})
			for j := range round.Changes {
				round.Changes[j].Old, round.Changes[j].New = "", "" // an example's text is an item's
			}
		}
		rounds = append(rounds, round)
	}
	return rounds
}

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
	g, pairs, gates := Gate{Summary: c.Agreement.Summary}, c.Pairs, c.report.Gates
	// A round that only went over discussed items measures nothing.
	for _, latest := range slices.Backward(c.Rounds) {
		if latest.blind.Len() > 0 {
			g.Round, g.Summary = latest.Number, latest.Summary
			pairs, _ = c.largestPairs(latest.blind)
			break
		}
	}
	g.Kappa = check(g.Summary.Statistic, g.Summary.Headline, gates.Kappa)
	g.Decision = g.Kappa.Decision
	if q := c.Scale.Len(); c.Scale.HasSteps() && q >= minCloseLevels && q <= maxCloseLevels {
		g.WithinOne = new(check(withinOne, g.Summary.WithinOne, gates.WithinOne))
		g.Decision = g.And(g.WithinOne.Decision)
	}
	g.Passed = g.Outcome == metrics.Met || gates.Rule == "point" && g.PointRule
	if pairs = c.telling(pairs); len(pairs) > 1 {
		if weakest := WeakestFirst(pairs)[0]; weakest.Headline.Defined() {
			g.Weakest = &weakest
		}
	}
	return g
}
