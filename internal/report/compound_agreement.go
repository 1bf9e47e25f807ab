package report

import (
	"iter"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Overlap is agreement on answers that can match in part. A figure that does not apply is zero.
type Overlap struct {
	Jaccard         metrics.Estimate `json:"jaccard,omitzero"`
	AlphaJaccard    metrics.Estimate `json:"alpha_jaccard,omitzero"`
	F1              metrics.Estimate `json:"span_f1,omitzero"`
	IoU             metrics.Estimate `json:"mean_iou,omitzero"`          // of the spans that match
	AlphaCodePoints metrics.Estimate `json:"alpha_code_points,omitzero"` // needs the responses' lengths
}

// ByLabel is the raters' agreement on one option of a multi, as a yes/no question, or on one label of spans.
type ByLabel struct {
	Level  string           `json:"level"`
	Used   int              `json:"used"` // blind labels that name it
	F1     metrics.Estimate `json:"f1"`
	Kappa  metrics.Estimate `json:"kappa,omitzero"` // Cohen's for two raters, else Fleiss'
	Fleiss metrics.Estimate `json:"fleiss_kappa,omitzero"`
	Alpha  metrics.Estimate `json:"alpha_nominal,omitzero"` // on spans, by code point
	AC1    metrics.Estimate `json:"gwet_ac1,omitzero"`
	Exact  metrics.Estimate `json:"exact,omitzero"`
}

func same(a, b int32) float64 { return oneIf(a == b) }

func (c *Criterion) compoundSummary(t *table) Summary {
	s := c.kind.shape.summarize(c, t)
	s.Exact, s.WithinOne = t.Alike(same), wrongScale
	if s.Items = s.Exact.N; s.Items == 0 {
		s.Headline = metrics.Undefined(metrics.NoOverlap, 0)
	}
	return s
}

func (c *Criterion) compoundAgreement() Agreement {
	no := wrongScale
	a := Agreement{
		Summary: c.compoundSummary(c.blind), Fleiss: no, FleissLinear: no, FleissQuadratic: no,
		AlphaNominal: no, AlphaOrdinal: no, AlphaInterval: no, AlphaRatio: no, AC1: no, AC2Linear: no, AC2Quadratic: no, ICC: c.blind.ICC(),
	}
	if c.Type == rubrics.Multi {
		a.AlphaNominal = c.setTable(&c.blind.Table).NominalAlpha()
	}
	used := make([]int, len(c.Bands))
	for _, label := range c.blind.Labels {
		c.countLevel(used, label.Level)
	}
	a.ByLabel = c.kind.shape.byLabel(c, &a.Summary)
	for option := range a.ByLabel {
		a.ByLabel[option].Level, a.ByLabel[option].Used = c.Bands[option], used[option]
	}
	return a
}

// pairsOf yields the pairs of raters that share an item, and that keep accepts if it is not nil.
func (c *Criterion) pairsOf(t *table, keep func(a, b int) bool) iter.Seq[Pair] {
	if c.kind.shape != nil {
		return c.compoundPairs(t, keep)
	}
	return func(yield func(Pair) bool) {
		for p := range t.Pairs(keep) {
			if !yield(c.pair(p)) {
				return
			}
		}
	}
}

// placed is a rater's label at a place in a table.
type placed struct{ at, level int32 }

func (t *table) byRater() [][]placed {
	own := make([][]placed, t.Raters)
	for i := range t.Len() {
		for _, label := range t.Item(i) {
			own[label.Rater] = append(own[label.Rater], placed{int32(i), label.Level})
		}
	}
	return own
}

// shared gives the places that two lists have in common, and each one's levels there.
func shared(a, b []placed) (places []int, first, second []int32) {
	most := min(len(a), len(b))
	places, first, second = make([]int, 0, most), make([]int32, 0, most), make([]int32, 0, most)
	for len(a) > 0 && len(b) > 0 {
		switch x, y := a[0], b[0]; {
		case x.at < y.at:
			a = a[1:]
		case x.at > y.at:
			b = b[1:]
		default:
			places, first, second = append(places, int(x.at)), append(first, x.level), append(second, y.level)
			a, b = a[1:], b[1:]
		}
	}
	return places, first, second
}

func (c *Criterion) compoundPairs(t *table, keep func(a, b int) bool) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		own := t.byRater()
		for o := range t.Overlaps() {
			if (keep == nil || keep(o.A, o.B)) && !yield(c.compoundPair(t, o, own)) {
				return
			}
		}
	}
}

// compoundPair takes A's answers as the reference for precision and recall.
func (c *Criterion) compoundPair(t *table, o metrics.Overlap, own [][]placed) Pair {
	places, first, second := shared(own[o.A], own[o.B])
	a, b, items, equal := make([]marks, o.Items), make([]marks, o.Items), make([]int32, o.Items), make([]float64, o.Items)
	for i, at := range places {
		a[i], b[i], items[i], equal[i] = c.series.marks[first[i]], c.series.marks[second[i]], t.items[at], same(first[i], second[i])
	}
	design, names := c.sample.design(t, places), c.report.data.Raters
	found := c.kind.shape.compare(c, a, b, items, design)
	p := Pair{
		A: names[o.A], B: names[o.B], Kind: humanHuman, Items: o.Items, a: int32(o.A), b: int32(o.B),
		Kappa: wrongScale, Linear: wrongScale, Quadratic: wrongScale, Exact: design.Mean(equal, 0, 1), Confusion: c.confusionOf(a, b),
		Headline: found.headline, Overlap: found.Overlap,
	}
	if o.Items >= fewItems || t.Raters*(t.Raters-1)/2 <= teamPairs { // a crowd's many small pairs would only add bulk
		p.Classes = c.classesOf(found.classes())
	}
	if c.Type == rubrics.Multi {
		p.Kappa = p.Headline
	}
	return p
}

func (c *Criterion) classesOf(classes metrics.Classes) []Class {
	out := make([]Class, len(classes.Each))
	for level, detection := range classes.Each {
		out[level] = Class{Level: c.Levels[level].Value, Detection: detection}
	}
	return out
}

// standings compares each rater with the rest. On a compound criterion, agreement is their mean likeness.
func (c *Criterion) standings(t *metrics.Table) []metrics.Standing {
	if c.kind.shape == nil {
		return t.Standings(c.kind.weights)
	}
	return t.StandingsBy(c.like)
}

// typical is the agreement that a rater's with the rest is to be held against.
func (c *Criterion) typical() float64 {
	if c.kind.shape == nil {
		return c.Agreement.Headline.Value
	}
	sum, items := 0.0, 0.0
	for _, r := range c.Raters {
		sum, items = sum+r.Agreement.Value*float64(r.Agreement.N), items+float64(r.Agreement.N)
	}
	return sum / max(items, 1)
}
