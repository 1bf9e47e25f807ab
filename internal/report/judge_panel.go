package report

import (
	"iter"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// The kinds of pair.
const (
	humanHuman = "human-human"
	humanJudge = "human-judge"
	judgeJudge = "judge-judge"
)

// Company is agreement among raters and judges, on the items that both sides labeled.
// A judge answers with its modal value or, if that is a fractional score, the nearest level.
type Company struct {
	Kinds   []PairKind `json:"pair_kinds"`
	Without Panel      `json:"without_judges"`
	With    Panel      `json:"with_judges"`

	mixed  *Criterion // has the judges for raters, numbered after the humans
	humans int
}

// PairKind sums up the pairs of one kind.
type PairKind struct {
	Kind      string `json:"kind"`
	Statistic string `json:"statistic"`
	Pairs     int    `json:"pairs"` // on which it is defined
	// Mean weighs each pair by its items, and counts pairs in N. One pair keeps its interval.
	Mean    metrics.Estimate `json:"mean"`
	Lowest  float64          `json:"lowest"`
	Highest float64          `json:"highest"`
}

// Panel is the agreement of many at once.
type Panel struct {
	Fleiss metrics.Estimate `json:"fleiss_kappa"` // linear on a scale
	Alpha  metrics.Estimate `json:"alpha"`        // see Criterion.alpha
}

func (c *Criterion) company() *Company {
	if len(c.Judges) == 0 {
		return nil
	}
	out := &Company{mixed: c.withJudges(), humans: len(c.report.data.Raters), Kinds: []PairKind{}}
	m := out.mixed
	every := make([]int32, m.blind.Len())
	for i := range every {
		every[i] = int32(i)
	}
	all := m.sample.weighted(m.blind)
	out.Without, out.With = m.panel(all.Subset(every, func(rater int32) bool { return int(rater) < out.humans })), m.panel(all)
	// The raters' own pairs are many in a crowd, so those that the report keeps stand for them.
	kept := map[[2]int]bool{}
	if m.blind.Len() == c.blind.Len() && len(m.sample.weights) == 0 {
		m.Pairs = slices.Clone(c.Pairs)
	}
	for _, p := range c.Pairs[len(m.Pairs):] {
		kept[[2]int{int(p.a), int(p.b)}] = true
	}
	m.Pairs = slices.AppendSeq(m.Pairs, out.pairs(func(a, b int) bool { return b >= out.humans || kept[[2]int{a, b}] }))
	m.PairCount = len(m.Pairs)
	for _, kind := range []string{humanHuman, humanJudge, judgeJudge} {
		if sum := out.sumUp(kind); sum.Pairs > 0 {
			out.Kinds = append(out.Kinds, sum)
		}
	}
	return out
}

// withJudges is a bare copy of the criterion, with a blind table of the items that a judge ruled on.
// Until there are labels, that is every judged item, so that the judges can be set against each other.
func (c *Criterion) withJudges() *Criterion {
	r, d, s := *c.report, *c.report.data, &Series{Criterion: c.Criterion}
	r.data, d.Raters = &d, slices.Clone(d.Raters)
	answers, codes, judged := slices.Clone(c.series.Values), map[rubrics.Value]int32{}, make([]bool, c.blind.Len())
	for code, answer := range answers {
		codes[answer] = int32(code)
	}
	for _, j := range c.Judges {
		add := func(item int32, answer rubrics.Value) (added bool) {
			if c.Scale.Kind == metrics.Numbered {
				level := c.levelOf(answer)
				if level < 0 {
					return false
				}
				answer = answers[level]
			}
			if _, known := codes[answer]; !known {
				codes[answer], answers = int32(len(answers)), append(answers, answer)
			}
			s.Rows = append(s.Rows, Row{item, int32(len(d.Raters)), codes[answer]})
			return true
		}
		j.eachBlind(func(at int, p pairing) { judged[at] = add(p.item, p.Value) || judged[at] })
		for i := 0; c.Labels == 0 && len(c.Judges) > 1 && i < len(j.judged); i++ {
			item := j.judged[i].item
			add(item, Rule(c.Criterion, j.series.Find(record.ItemNo(item+1))).Value)
		}
		d.Raters = append(d.Raters, j.Name)
	}
	for at, item := range c.blind.items {
		for i := 0; judged[at] && i < len(c.blind.Item(at)); i++ {
			s.Rows = append(s.Rows, Row{item, c.blind.Item(at)[i].Rater, c.blind.Item(at)[i].Level})
		}
	}
	if c.Compound() {
		s.marks = c.series.marks[:len(c.series.Values)]
	}
	s.setLevels(answers)
	m := &Criterion{Criterion: c.Criterion, Scale: s.Scale, report: &r, series: s, kind: c.kind, sample: c.report.judgesDrawOf(c.series)}
	m.Bands, m.bandOf = s.bands()
	m.blind = r.tabulate(s, scope{}, false)
	return m
}

// alpha is the kind of Krippendorff's alpha that suits the criterion.
func (c *Criterion) alpha() (name string, level metrics.Level) {
	switch {
	case c.Type == rubrics.Multi:
		return "Jaccard alpha", 0
	case c.Type == rubrics.Spans:
		return codePointAlpha, 0
	case c.Scale.HasNumbers():
		return "interval alpha", metrics.IntervalLevel
	case c.Ordered():
		return "ordinal alpha", metrics.OrdinalLevel
	}
	return "nominal alpha", metrics.NominalLevel
}

// panel takes a table of the blind table's items.
func (c *Criterion) panel(t *metrics.Table) Panel {
	switch lengths := c.report.data.lengths(c.blind.items); {
	case c.Type == rubrics.Multi:
		return Panel{wrongScale, c.setTable(t).Alpha()}
	case c.Type == rubrics.Spans && lengths == nil:
		return Panel{wrongScale, wrongScale}
	case c.Type == rubrics.Spans:
		return Panel{wrongScale, c.spanTable(t).Alpha(lengths)}
	}
	_, level := c.alpha()
	p := t.Panel()
	return Panel{p.Fleiss(c.kind.weights), p.Alpha(level)}
}

func (k *Company) pairs(keep func(a, b int) bool) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		m := k.mixed
		var own [][]placed
		if m.sample.weights != nil && !m.Compound() {
			own = m.blind.byRater()
		}
		for p := range m.pairsOf(m.blind, keep) {
			if int(p.a) >= k.humans {
				p.Kind = judgeJudge
			} else if int(p.b) >= k.humans {
				p.Kind = humanJudge
			}
			if own != nil {
				m.weigh(&p, own)
			}
			if !yield(p) {
				return
			}
		}
	}
}

// weigh allows for the sample's weights in a pair's figures.
func (c *Criterion) weigh(p *Pair, own [][]placed) {
	places, a, b := shared(own[p.a], own[p.b])
	both := metrics.Classified{Scale: c.Scale, Human: a, Judge: b, Design: c.sample.design(c.blind, places)}
	switch {
	case both.Weights == nil:
	case c.Scale.Kind == metrics.Continuous:
		t := metrics.Table{Scale: c.Scale, Raters: 2, Prompts: both.Prompts, Weights: both.Weights}
		for i := range a {
			t.Labels = append(t.Labels, metrics.Label{Rater: 0, Level: a[i]}, metrics.Label{Rater: 1, Level: b[i]})
			t.Ends = append(t.Ends, int32(len(t.Labels)))
		}
		panel := t.Panel()
		p.Exact, p.Alpha = panel.Exact(), panel.Alpha(metrics.IntervalLevel)
		p.Headline = p.Alpha
	default:
		p.Kappa, p.Linear, p.Quadratic = both.Kappa(metrics.Unweighted), both.Kappa(metrics.Linear), both.Kappa(metrics.Quadratic)
		p.Exact, p.Headline = both.Accuracy(), both.Kappa(c.kind.weights)
	}
}

func (k *Company) sumUp(kind string) PairKind {
	sum, total, items := PairKind{Kind: kind, Statistic: k.mixed.PairStatistic(), Lowest: 1, Highest: -1}, 0.0, 0.0
	for _, p := range k.mixed.Pairs {
		if e := p.Headline; p.Kind == kind && e.Defined() {
			sum.Pairs, sum.Mean, sum.Lowest, sum.Highest = sum.Pairs+1, e, min(sum.Lowest, e.Value), max(sum.Highest, e.Value)
			total, items = total+e.Value*float64(p.Items), items+float64(p.Items)
		}
	}
	if sum.Pairs > 1 {
		sum.Mean = metrics.Estimate{Value: total / items, N: sum.Pairs}
	}
	return sum
}

// JudgePairs lists the pairs with a judge in them, or nil if there is no judge.
func (k *Company) JudgePairs() []Pair {
	if k == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(k.mixed.Pairs), func(p Pair) bool { return p.Kind == humanHuman })
}

// allPairs yields every pair of raters, and then those with a judge.
func (c *Criterion) allPairs() iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		for p := range c.EveryPair() {
			if !yield(p) {
				return
			}
		}
		slices.Values(c.Company.JudgePairs())(yield)
	}
}
