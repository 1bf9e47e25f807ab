package report

import (
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Ruling is what the samples of a verdict come to. If all of them failed, it is zero.
type Ruling struct {
	// Value is the modal answer, the options that most samples chose, or the spans that half marked.
	// Of answers with equally many votes it is the first given, but a preference that is split
	// between the two responses is a tie, where the rubric has one.
	Value rubrics.Value
	// Score is the mean of the samples on a numbered scale, and else the position of Value's level.
	Score float64
	// Share is the vote share of Value or, for a set or spans, the samples' mean likeness to it.
	Share float64
	Valid int  // samples that did not fail
	Split bool // no one answer led

	marks marks            // Value, decoded, on a multi or spans
	spans [][]metrics.Span // those of each sample, if there are several
}

// Rule sums up a verdict on a criterion.
func Rule(c *rubrics.Criterion, v *record.Verdict) Ruling {
	values := v.Values()
	if len(values) == 0 {
		return Ruling{}
	}
	r := graderOf(c).rule(c, v, values)
	r.Valid = len(values)
	return r
}

func ruleByVote(c *rubrics.Criterion, v *record.Verdict, _ []rubrics.Value) Ruling {
	vote := v.Vote()
	r := Ruling{Value: vote.Value, Share: vote.Share(), Split: vote.Tied}
	var isNumber bool
	if r.Score, isNumber = v.Mean(); !isNumber {
		r.Score = float64(c.Position(r.Value))
	}
	return r
}

// rulePreference does not let the order of the calls decide between the two responses.
func rulePreference(c *rubrics.Criterion, v *record.Verdict, values []rubrics.Value) Ruling {
	r, tie := ruleByVote(c, v, values), rubrics.Option(rubrics.Tie)
	if at := c.Position(tie); r.Split && at >= 0 {
		r.Value, r.Score, r.Share = tie, float64(at), 0
		for _, value := range values {
			r.Share += oneIf(value == tie) / float64(len(values))
		}
	}
	return r
}

func ruleSet(c *rubrics.Criterion, _ *record.Verdict, values []rubrics.Value) Ruling {
	sets := each(c, values, setOf)
	chosen, tied := metrics.MajoritySet(sets)
	for _, option := range tied {
		if sets[0].Has(int(option)) {
			chosen = append(chosen, option)
		}
	}
	slices.Sort(chosen)
	return Ruling{Value: setValue(c, chosen), Share: meanLikeness(chosen, sets, metrics.Jaccard), Split: tied != nil, marks: marks{set: chosen}}
}

func ruleSpans(c *rubrics.Criterion, _ *record.Verdict, values []rubrics.Value) Ruling {
	samples := each(c, values, spansOf)
	if len(values) == 1 {
		return Ruling{Value: values[0], Share: 1, marks: marked(samples[0])}
	}
	merged := metrics.MergeSpans(samples)
	return Ruling{Value: spansValue(c, merged), Share: meanLikeness(merged, samples, metrics.SpanF1), marks: marked(merged), spans: samples}
}

func meanLikeness[T any](answer T, others []T, like func(a, b T) float64) (mean float64) {
	for _, other := range others {
		mean += like(answer, other)
	}
	return mean / float64(len(others))
}

func each[T any](c *rubrics.Criterion, values []rubrics.Value, read func(*rubrics.Criterion, rubrics.Value) T) []T {
	out := make([]T, len(values))
	for i, value := range values {
		out[i] = read(c, value)
	}
	return out
}

// setOf gives the positions of the levels that an answer names: a multi's options, or the labels of spans.
func setOf(c *rubrics.Criterion, v rubrics.Value) (set metrics.Set) {
	for _, level := range v.Levels() {
		if at := c.Position(rubrics.Option(level)); at >= 0 {
			set = append(set, int32(at))
		}
	}
	slices.Sort(set)
	return set
}

func setValue(c *rubrics.Criterion, set metrics.Set) rubrics.Value {
	levels := make([]string, len(set))
	for i, option := range set {
		levels[i] = c.Levels[option].Value
	}
	return rubrics.Set(levels...)
}

func spansOf(c *rubrics.Criterion, v rubrics.Value) (spans []metrics.Span) {
	for _, s := range v.Spans() {
		if at := c.Position(rubrics.Option(s.Label)); at >= 0 {
			spans = append(spans, metrics.Span{Label: int32(at), Start: int32(s.Start), End: int32(s.End)})
		}
	}
	return spans
}

func spansValue(c *rubrics.Criterion, spans []metrics.Span) rubrics.Value {
	marked := make([]rubrics.Span, len(spans))
	for i, s := range spans {
		marked[i] = rubrics.Span{Start: int(s.Start), End: int(s.End), Label: c.Levels[s.Label].Value}
	}
	return rubrics.Marked(marked...)
}
