package report

import (
	"slices"
	"strconv"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// kind is all that differs between criterion types in this package.
type kind struct {
	scale   func(*rubrics.Criterion) metrics.Scale
	weights metrics.Weights // of the headline kappa
	// width orders disagreements: 0 if the labels agree, else larger the further apart they are.
	width  func(metrics.Scale, []metrics.Label) float64
	models func(*Criterion) *Models
	bias   func(*Criterion) Bias
	shape  *shape // set on a multi or spans, in place of scale and width
}

func kindOf(c *rubrics.Criterion) kind {
	switch c.Type {
	case rubrics.Scale:
		return kind{orderedScale, metrics.Linear, span, modelsByScore, scoreBias, nil}
	case rubrics.Preference:
		return kind{unorderedScale, metrics.Unweighted, opposition, modelsByPreference, preferenceBias, nil}
	case rubrics.Multi:
		return compoundKind(setShape())
	case rubrics.Spans:
		return compoundKind(spanShape())
	}
	return kind{unorderedScale, metrics.Unweighted, dissent, modelsByChoice, func(*Criterion) Bias { return noBias() }, nil}
}

func unorderedScale(c *rubrics.Criterion) metrics.Scale { return metrics.Nominal(len(c.Levels)) }

func orderedScale(c *rubrics.Criterion) metrics.Scale {
	if !c.Numeric() {
		return metrics.Ordinal(len(c.Levels))
	}
	values := make([]float64, len(c.Levels))
	for k := range values {
		values[k], _ = c.LevelValue(k).Number()
	}
	return metrics.Numeric(values...)
}

// span is the highest label minus the lowest: in levels or, on a range, in its own units.
func span(s metrics.Scale, labels []metrics.Label) float64 {
	lo, hi := extremes(labels)
	if s.Kind == metrics.Continuous {
		return s.Values[hi] - s.Values[lo]
	}
	return float64(hi - lo)
}

func extremes(labels []metrics.Label) (lo, hi int32) {
	lo, hi = labels[0].Level, labels[0].Level
	for _, label := range labels[1:] {
		lo, hi = min(lo, label.Level), max(hi, label.Level)
	}
	return lo, hi
}

// dissent is the share of labels that are not the most frequent one.
func dissent(s metrics.Scale, labels []metrics.Label) float64 {
	var room [16]int32
	counts, top := slices.Grow(room[:0], s.Len())[:s.Len()], int32(0)
	for _, label := range labels {
		counts[label.Level]++
		top = max(top, counts[label.Level])
	}
	return 1 - float64(top)/float64(len(labels))
}

// The first two levels of every preference.
const (
	prefersA = iota
	prefersB
)

// opposition puts raters who chose opposite responses before those who differ over a tie.
func opposition(s metrics.Scale, labels []metrics.Label) float64 {
	chose := func(level int32) bool {
		return slices.ContainsFunc(labels, func(l metrics.Label) bool { return l.Level == level })
	}
	if chose(prefersA) && chose(prefersB) {
		return 1 + dissent(s, labels)
	}
	return dissent(s, labels)
}

// rangeBands is how many equal parts stand in for the levels of a range in counts and heat maps.
const rangeBands = 5

// bands names the rows of the series' heat maps, and gives the row of each level.
func (s *Series) bands() (names []string, bandOf []int32) {
	if s.Criterion.Compound() {
		return append(s.Criterion.LevelValues(), noneBand), nil
	}
	bandOf = make([]int32, s.Scale.Len())
	if s.Scale.Kind != metrics.Continuous {
		for k := range bandOf {
			bandOf[k] = int32(k)
		}
		return s.Criterion.LevelValues(), bandOf
	}
	lo, width := s.Scale.Min(), (s.Scale.Max()-s.Scale.Min())/rangeBands
	edge := func(band int) string { return strconv.FormatFloat(lo+float64(band)*width, 'g', 6, 64) }
	for band := range rangeBands {
		names = append(names, edge(band)+"–"+edge(band+1))
	}
	for k, value := range s.Scale.Values {
		bandOf[k] = min(int32((value-lo)/width+1e-9), rangeBands-1)
	}
	return names, bandOf
}

// value is the answer that a number on the series' scale stands for.
func (s *Series) value(x float64) rubrics.Value {
	if s.Scale.HasNumbers() {
		return rubrics.Number(x)
	}
	return s.Values[int(x)]
}
