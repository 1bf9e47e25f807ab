package metrics

import (
	"cmp"
	"slices"
)

// Span is a label's position and a nonempty range [Start, End) of code points.
type Span struct{ Label, Start, End int32 }

func compareSpans(a, b Span) int {
	return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
}

// likeness is the intersection over union of two spans that share a label and at least half of
// their union, and else 0.
func likeness(a, b Span) float64 {
	both := min(a.End, b.End) - max(a.Start, b.Start)
	either := max(a.End, b.End) - min(a.Start, b.Start)
	if a.Label != b.Label || both <= 0 || 2*int64(both) < int64(either) {
		return 0
	}
	return float64(both) / float64(either)
}

// Match pairs a reference span with a predicted one, by their indexes.
type Match struct {
	Reference, Predicted int
	IoU                  float64
}

// MatchSpans pairs spans that share a label and have an IoU of at least 0.5, one to one, greedily
// by descending IoU. Ties go to the earlier reference, then the earlier prediction.
func MatchSpans(reference, predicted []Span) []Match { return appendMatches(nil, reference, predicted) }

// roomForMatches is enough for most items, whose matches then need no allocation.
const roomForMatches = 8

// appendMatches takes an empty list.
func appendMatches(candidates []Match, reference, predicted []Span) []Match {
	contested := false
	for r := range reference {
		for p := range predicted {
			if iou := likeness(reference[r], predicted[p]); iou > 0 {
				contested = contested || slices.ContainsFunc(candidates, func(m Match) bool { return m.Reference == r || m.Predicted == p })
				candidates = append(candidates, Match{r, p, iou})
			}
		}
	}
	if !contested {
		return candidates
	}
	slices.SortStableFunc(candidates, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.IoU, a.IoU),
			compareSpans(reference[a.Reference], reference[b.Reference]),
			compareSpans(predicted[a.Predicted], predicted[b.Predicted]))
	})
	taken, matches := make([]bool, len(reference)+len(predicted)), candidates[:0]
	for _, m := range candidates {
		if p := len(reference) + m.Predicted; !taken[m.Reference] && !taken[p] {
			taken[m.Reference], taken[p], matches = true, true, append(matches, m)
		}
	}
	return matches
}

// SpanF1 is the F1 of two answers on one item. It is 1 if both are empty.
func SpanF1(a, b []Span) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	var room [roomForMatches]Match
	return float64(2*len(appendMatches(room[:0], a, b))) / float64(len(a)+len(b))
}

// Cluster is one span that several samples, or raters, marked about alike.
type Cluster struct {
	Span          // at the lower-median start and the lower-median end
	Samples []int // that marked it, ascending
	Among   int
}

// Support is the share of the samples that marked it.
func (c Cluster) Support() float64 { return float64(len(c.Samples)) / float64(c.Among) }

// ClusterSpans visits the samples' spans in order of label, start, end and sample. Each joins the
// cluster whose first span is most like it, at an IoU of at least 0.5, and which holds nothing of
// its sample yet. Otherwise it starts one.
func ClusterSpans(samples [][]Span) []Cluster {
	type vote struct {
		Span
		sample int
	}
	var votes []vote
	for sample, spans := range samples {
		for _, span := range spans {
			votes = append(votes, vote{span, sample})
		}
	}
	slices.SortStableFunc(votes, func(a, b vote) int { return compareSpans(a.Span, b.Span) })
	var groups [][]vote
	for _, v := range votes {
		best, most := len(groups), 0.0
		for g, group := range groups {
			iou := likeness(group[0].Span, v.Span)
			if iou > most && !slices.ContainsFunc(group, func(have vote) bool { return have.sample == v.sample }) {
				best, most = g, iou
			}
		}
		if best == len(groups) {
			groups = append(groups, nil)
		}
		groups[best] = append(groups[best], v)
	}
	clusters := make([]Cluster, len(groups))
	for g, group := range groups {
		middle := (len(group) - 1) / 2
		clusters[g] = Cluster{group[middle].Span, make([]int, len(group)), len(samples)}
		for i := range group {
			clusters[g].Samples[i] = group[i].sample
		}
		slices.Sort(clusters[g].Samples)
		slices.SortFunc(group, func(a, b vote) int { return cmp.Compare(a.End, b.End) })
		clusters[g].End = group[middle].End
	}
	return clusters
}

// MergeSpans gives the spans of the clusters that at least half of the samples marked.
func MergeSpans(samples [][]Span) []Span {
	var spans []Span
	for _, c := range ClusterSpans(samples) {
		if 2*len(c.Samples) >= c.Among {
			spans = append(spans, c.Span)
		}
	}
	return spans
}

// Marked is a judge's spans beside the human ones, on the items that have both.
// An empty list is an answer.
type Marked struct {
	Labels       int
	Judge, Human [][]Span
	Design
}

// Classes counts, per label, the matches of [MatchSpans] as true positives, leftover predictions
// as false positives and leftover references as false negatives. It also gives the matches' mean IoU.
func (m Marked) Classes() (classes Classes, iou Estimate) {
	n := len(m.Judge)
	tally := newSpanTally(n, m.Labels)
	for i := range n {
		tally.add(i, m.Human[i], m.Judge[i], 1)
	}
	return tally.figures(m.Design)
}

// spanTally holds hits by item and label, and the sum of each item's IoUs.
type spanTally struct {
	labels int
	hits   []Hits
	ious   []float64
}

func newSpanTally(items, labels int) spanTally {
	return spanTally{labels, make([]Hits, items*labels), make([]float64, items)}
}

func (t spanTally) of(item int) []Hits { return t.hits[item*t.labels:][:t.labels] }

func (t spanTally) add(item int, reference, predicted []Span, weight float64) {
	hits := t.of(item)
	var room [roomForMatches]Match
	matches := appendMatches(room[:0], reference, predicted)
	for _, m := range matches {
		hits[reference[m.Reference].Label].TP += weight
		t.ious[item] += weight * m.IoU
	}
	for r, span := range reference {
		if !slices.ContainsFunc(matches, func(m Match) bool { return m.Reference == r }) {
			hits[span.Label].FN += weight
		}
	}
	for p, span := range predicted {
		if !slices.ContainsFunc(matches, func(m Match) bool { return m.Predicted == p }) {
			hits[span.Label].FP += weight
		}
	}
}

func (t spanTally) figures(d Design) (Classes, Estimate) {
	n := len(t.ious)
	iou := d.ratio(n, 0.5, 1, func(i int) (sum, matches float64) {
		for _, h := range t.of(i) {
			matches += h.TP
		}
		return t.ious[i], matches
	})
	if n > 0 && !iou.Defined() {
		iou.Reason = EmptyDenominator
	}
	return d.classes(n, t.labels, func(i, label int) Hits { return t.of(i)[label] }), iou
}

// Calibration takes the judge's samples on each item. Every cluster of them, kept or not, is a
// forecast: its support is the confidence, and it is right if it matches a human span.
// N counts clusters. Human spans that no sample marked are recall's concern, and do not enter.
func (m Marked) Calibration(samples [][][]Span) Calibration {
	var forecasts []forecast
	for i, drawn := range samples {
		if len(drawn) < 2 {
			continue
		}
		clusters := ClusterSpans(drawn)
		spans, credits := make([]Span, len(clusters)), make([]float64, len(clusters))
		for c := range clusters {
			spans[c] = clusters[c].Span
		}
		for _, match := range MatchSpans(m.Human[i], spans) {
			credits[match.Predicted] = 1
		}
		for c, cluster := range clusters {
			forecasts = append(forecasts, forecast{i, len(cluster.Samples), cluster.Among, credits[c], 2 * sq(cluster.Support()-credits[c])})
		}
	}
	return m.calibration(len(samples), forecasts)
}

// Alpha is [SpanTable.Alpha] between the two sides, given each text's length in code points.
func (m Marked) Alpha(lengths []int32) Estimate {
	texts := make([]coverage, len(m.Judge))
	for i := range texts {
		texts[i] = cover([][]Span{m.Judge[i], m.Human[i]}, lengths[i])
	}
	return m.codePointAlpha(texts)
}
