package blind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Split is how far apart some answers to one criterion are. It compares across criteria of any type.
type Split struct {
	Width   float64  // from 0, if they agree, to 1
	Words   string   // as in "3 levels apart"; it gives no answer away
	Between []string // the levels that they split over
	Lone    bool     // there are fewer than two
}

// SplitOf measures the answers, leaving out those that are zero.
func SplitOf(c *rubrics.Criterion, answers []rubrics.Value) Split {
	answers = slices.DeleteFunc(slices.Clone(answers), rubrics.Value.IsZero)
	switch {
	case len(answers) < 2:
		return Split{Words: "no two answers", Lone: true}
	case !slices.ContainsFunc(answers, func(v rubrics.Value) bool { return v != answers[0] }):
		return Split{Words: "all agree"}
	}
	switch c.Type {
	case rubrics.Scale:
		return scaleSplit(c, answers)
	case rubrics.Preference:
		if slices.Contains(answers, rubrics.Option(rubrics.A)) && slices.Contains(answers, rubrics.Option(rubrics.B)) {
			return Split{Width: 1, Words: "opposite sides"}
		}
		return Split{Width: 0.4, Words: "split over a tie"}
	case rubrics.Multi:
		disputed := disputedLevels(c, answers)
		width := meanOverPairs(answers, func(a, b rubrics.Value) float64 { return 1 - metrics.Jaccard(setOf(c, a), setOf(c, b)) })
		return Split{Width: width, Words: "split on " + strconv.Itoa(len(disputed)) + " of " + strconv.Itoa(len(c.Levels)), Between: disputed}
	case rubrics.Spans:
		width := meanOverPairs(answers, func(a, b rubrics.Value) float64 { return 1 - metrics.SpanF1(spansOf(c, a), spansOf(c, b)) })
		return Split{Width: width, Words: fmt.Sprintf("%.0f%% of spans match", 100*(1-width)), Between: disputedLevels(c, answers)}
	}
	disputed := disputedLevels(c, answers)
	width := meanOverPairs(answers, func(a, b rubrics.Value) float64 { return map[bool]float64{true: 1}[a != b] })
	return Split{Width: width, Words: strconv.Itoa(len(disputed)) + " different answers", Between: disputed}
}

func scaleSplit(c *rubrics.Criterion, answers []rubrics.Value) Split {
	places := make([]float64, len(answers))
	for i, v := range answers {
		if places[i] = float64(c.Position(v)); c.Range != nil {
			places[i], _ = v.Number()
		}
	}
	low, high := slices.Min(places), slices.Max(places)
	if c.Range != nil {
		return Split{Width: (high - low) / (c.Range.Max - c.Range.Min), Words: strconv.FormatFloat(high-low, 'g', 6, 64) + " apart"}
	}
	words := strconv.Itoa(int(high-low)) + " levels apart"
	if high-low == 1 {
		words = "1 level apart"
	}
	between := []string{answers[slices.Index(places, low)].String(), answers[slices.Index(places, high)].String()}
	return Split{Width: (high - low) / float64(len(c.Levels)-1), Words: words, Between: between}
}

// disputedLevels lists those that some answers name and others do not.
func disputedLevels(c *rubrics.Criterion, answers []rubrics.Value) []string {
	named := map[string]int{}
	for _, v := range answers {
		for _, level := range v.Levels() {
			named[level]++
		}
	}
	return slices.DeleteFunc(c.LevelValues(), func(level string) bool { return named[level] == 0 || named[level] == len(answers) })
}

func meanOverPairs(answers []rubrics.Value, distance func(a, b rubrics.Value) float64) (mean float64) {
	for i, a := range answers {
		for _, b := range answers[:i] {
			mean += distance(a, b)
		}
	}
	return mean / float64(len(answers)*(len(answers)-1)/2)
}

// Levels words the levels that the answers split over, as in "2 and 4".
func (s Split) Levels() string {
	if len(s.Between) < 2 {
		return strings.Join(s.Between, "")
	}
	return strings.Join(s.Between[:len(s.Between)-1], ", ") + " and " + s.Between[len(s.Between)-1]
}

func setOf(c *rubrics.Criterion, v rubrics.Value) (set metrics.Set) {
	for _, level := range v.Levels() {
		set = append(set, int32(c.Position(rubrics.Option(level))))
	}
	slices.Sort(set)
	return set
}

func spansOf(c *rubrics.Criterion, v rubrics.Value) (spans []metrics.Span) {
	for _, s := range v.Spans() {
		spans = append(spans, metrics.Span{Start: int32(s.Start), End: int32(s.End), Label: int32(c.Position(rubrics.Option(s.Label)))})
	}
	return spans
}
