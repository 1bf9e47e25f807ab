package metrics

import (
	"cmp"
	"slices"
)

// SpanTable holds span labels. A label's Level is an index into Answers; Scale is not used.
type SpanTable struct {
	*Table
	Kinds   int // how many labels a span may have
	Answers [][]Span
}

// Spans gives the answers on item i, one per rater.
func (t SpanTable) Spans(i int) [][]Span {
	labels := t.Item(i)
	answers := make([][]Span, len(labels))
	for j, label := range labels {
		answers[j] = t.Answers[label.Level]
	}
	return answers
}

// F1 is the span F1 between raters, per label and over all (Hripcsak and Rothschild 2005), with
// the mean IoU of their matches. Each item gives the mean of its pairs' counts. Precision and
// recall depend on which of two raters comes first, and mean nothing here.
func (t SpanTable) F1() (classes Classes, iou Estimate) {
	var shared []int
	var d Design
	for i := range t.Len() {
		if len(t.Item(i)) >= 2 {
			shared, d.Prompts = append(shared, i), append(d.Prompts, t.Prompt(i))
		}
	}
	tally := newSpanTally(len(shared), t.Kinds)
	for at, i := range shared {
		answers := t.Spans(i)
		each := 2 / float64(len(answers)*(len(answers)-1))
		for a := range answers {
			for b := range a {
				tally.add(at, answers[b], answers[a], each)
			}
		}
	}
	return tally.figures(d)
}

// Alpha is Krippendorff's nominal alpha with each code point as a unit that is marked or not,
// whatever the label. It needs each text's length in code points. N counts items.
//
// Most of a text is unmarked, so a pseudo-item holds as many labels as a marked text has marks.
func (t SpanTable) Alpha(lengths []int32) Estimate {
	texts := make([]coverage, t.Len())
	for i := range texts {
		texts[i] = cover(t.Spans(i), lengths[i])
	}
	return t.design().codePointAlpha(texts)
}

// LabelAlpha is as Alpha, with only the spans of one label.
func (t SpanTable) LabelAlpha(label int32, lengths []int32) Estimate {
	texts := make([]coverage, t.Len())
	var answers [][]Span
	var spans []Span
	for i := range texts {
		answers, spans = answers[:0], spans[:0]
		for _, given := range t.Item(i) {
			start := len(spans)
			for _, span := range t.Answers[given.Level] {
				if span.Label == label {
					spans = append(spans, span)
				}
			}
			answers = append(answers, spans[start:])
		}
		texts[i] = cover(answers, lengths[i])
	}
	return t.design().codePointAlpha(texts)
}

// coverage sums over the code points of a text, of which c of m raters marked each.
type coverage struct {
	labels float64 // Σ m
	marks  float64 // Σ c
	apart  float64 // Σ 2c(m−c)/(m−1)
}

// cover sweeps over the edges of the spans, in time that does not depend on the text's length.
func cover(answers [][]Span, length int32) (c coverage) {
	m := float64(len(answers))
	if m < 2 {
		return c
	}
	type edge struct{ at, rater, step int32 }
	var edges []edge
	for rater, spans := range answers {
		for _, s := range spans {
			edges = append(edges, edge{s.Start, int32(rater), 1}, edge{s.End, int32(rater), -1})
			length = max(length, s.End)
		}
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })
	depth, marking, at := make([]int32, len(answers)), 0.0, int32(0)
	for _, e := range edges {
		run := float64(e.at - at)
		c.marks += run * marking
		c.apart += run * 2 * marking * (m - marking) / (m - 1)
		marking += oneIf(depth[e.rater]+e.step > 0) - oneIf(depth[e.rater] > 0)
		depth[e.rater], at = depth[e.rater]+e.step, e.at
	}
	c.labels = m * float64(length)
	return c
}

func (c *coverage) add(o coverage, weight float64) {
	c.labels += weight * o.labels
	c.marks += weight * o.marks
	c.apart += weight * o.apart
}

func (c coverage) disagreement() disagreement {
	p := c.marks / c.labels
	return disagreement{observed: c.apart / c.labels, expected: 2 * p * (1 - p), u: c.labels, v: c.labels}
}

// influence is that of a part of c.
func (c coverage) influence(part coverage) float64 {
	if part.labels == 0 {
		return 0
	}
	p, own := c.marks/c.labels, part.marks/part.labels
	return c.disagreement().influence(part.labels, part.labels, part.apart/part.labels, own*(1-p)+(1-own)*p)
}

func (d Design) codePointAlpha(texts []coverage) Estimate {
	var all coverage
	n, labels, marked := 0, 0.0, 0.0
	for i, text := range texts {
		if text.labels > 0 {
			n, labels, marked = n+1, labels+text.labels, marked+d.weight(i)*oneIf(text.marks > 0)
			all.add(text, d.weight(i))
		}
	}
	if why := needItems(n, 2); why != 0 {
		return Undefined(why, n)
	}
	point := all.disagreement()
	if point.expected == 0 {
		return Undefined(NoVariation, n)
	}
	point.observed *= 1 - 1/labels
	g := d.clusters(len(texts), func(i int) float64 { return oneIf(texts[i].labels > 0) })
	size := g.pad * all.marks / marked
	return Estimate{Value: point.coefficient(), N: n}.bounded(g.prompts, -1, 1, func(toward side) (float64, float64) {
		padded := all
		var pseudo []coverage
		pads([]int32{0, 1}, toward, func(a, b int32, w float64) {
			pad := coverage{labels: size, marks: size * float64(a+b) / 2, apart: size * oneIf(a != b)}
			pseudo = append(pseudo, pad)
			padded.add(pad, w)
		})
		variance := g.variance(func(i int) float64 { return padded.influence(texts[i]) })
		for _, pad := range pseudo {
			variance += sq(padded.influence(pad)) // on two levels, every share is 1
		}
		return padded.disagreement().coefficient(), variance
	})
}
