package report

import (
	"slices"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

func spanShape() *shape {
	return &shape{
		unit: "a span", likeness: "mean span F1", pairwise: spanF1,
		read:  func(c *rubrics.Criterion, v rubrics.Value) marks { return marked(spansOf(c, v)) },
		value: func(c *rubrics.Criterion, m marks) rubrics.Value { return spansValue(c, m.spans) },
		like:  func(a, b marks) float64 { return metrics.SpanF1(a.spans, b.spans) },
		merge: func(answers []marks) (marks, bool) { return marked(metrics.MergeSpans(spanListsOf(answers))), true },
		meet:  meetSpans, summarize: summarizeSpans, byLabel: spansByLabel, compare: compareSpans,
	}
}

func marked(spans []metrics.Span) marks {
	var set metrics.Set
	for _, s := range spans {
		if !set.Has(int(s.Label)) {
			set = append(set, s.Label)
		}
	}
	slices.Sort(set)
	return marks{set, spans}
}

func spanListsOf(answers []marks) [][]metrics.Span {
	lists := make([][]metrics.Span, len(answers))
	for i := range answers {
		lists[i] = answers[i].spans
	}
	return lists
}

// meetSpans matches spans as F1 does, and then the rest whatever their labels.
func meetSpans(a, b marks, none int32, yield func(a, b int32)) {
	if len(a.spans)+len(b.spans) == 0 {
		yield(none, none)
		return
	}
	const taken = -1
	left, right := slices.Clone(a.spans), slices.Clone(b.spans)
	for _, relabel := range []bool{false, true} {
		for i := 0; relabel && i < len(left); i++ {
			left[i].Label = min(left[i].Label, 0)
		}
		for i := 0; relabel && i < len(right); i++ {
			right[i].Label = min(right[i].Label, 0)
		}
		for _, m := range metrics.MatchSpans(left, right) {
			yield(a.spans[m.Reference].Label, b.spans[m.Predicted].Label)
			left[m.Reference], right[m.Predicted] = metrics.Span{Label: taken}, metrics.Span{Label: taken} // empty, so they match nothing more
		}
	}
	for i := range left {
		if left[i].Label != taken {
			yield(a.spans[i].Label, none)
		}
	}
	for i := range right {
		if right[i].Label != taken {
			yield(none, b.spans[i].Label)
		}
	}
}

func (c *Criterion) spanTable(t *metrics.Table) metrics.SpanTable {
	return metrics.SpanTable{Table: t, Kinds: len(c.Levels), Answers: spanListsOf(c.series.marks)}
}

// summarizeSpans goes by F1. Alpha ignores labels, and spans so seldom match by chance that F1 comes close to a kappa.
func summarizeSpans(c *Criterion, t *table) Summary {
	spans := c.spanTable(&t.Table)
	classes, iou := spans.F1()
	s := Summary{Statistic: spanF1, Overlap: spanOverlap(classes, iou, t.Alike(same).N), classes: classes.Each}
	s.Headline = s.F1
	if lengths := c.report.data.lengths(t.items); lengths != nil {
		s.AlphaCodePoints = spans.Alpha(lengths)
	}
	if s.Headline.Reason == metrics.EmptyDenominator {
		s.Headline.Reason = metrics.NoVariation // nobody marked anything
	}
	return s
}

// spanOverlap counts items in N, as every headline figure does, and not spans.
func spanOverlap(classes metrics.Classes, iou metrics.Estimate, items int) Overlap {
	o := Overlap{F1: classes.Micro.F1, IoU: iou}
	o.F1.N, o.IoU.N = items, items
	return o
}

func spansByLabel(c *Criterion, whole *Summary) []ByLabel {
	all, lengths := make([]ByLabel, len(c.Levels)), c.report.data.lengths(c.blind.items)
	spans := c.spanTable(&c.blind.Table)
	for label := range all {
		if all[label].F1 = whole.classes[label].F1; lengths != nil {
			all[label].Alpha = spans.LabelAlpha(int32(label), lengths)
		}
	}
	return all
}

func compareSpans(c *Criterion, reference, other []marks, items []int32, d metrics.Design) comparison {
	m := metrics.Marked{Labels: len(c.Levels), Human: spanListsOf(reference), Judge: spanListsOf(other), Design: d}
	classes, iou := m.Classes()
	out := comparison{Overlap: spanOverlap(classes, iou, len(items)), classes: func() metrics.Classes { return classes }}
	out.headline = out.F1
	if lengths := c.report.data.lengths(items); lengths != nil {
		out.AlphaCodePoints = m.Alpha(lengths)
	}
	return out
}
