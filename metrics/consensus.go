package metrics

import "slices"

// Answer is an item's consensus: a value on the scale, or between two of its levels.
type Answer struct {
	Value  float64
	Reason Reason // why there is none
}

// Mean averages one item's labels. It needs a scale with numbers.
func (s Scale) Mean(labels []Label) Answer {
	if why := s.canAverage(labels); why != 0 {
		return Answer{Reason: why}
	}
	return Answer{Value: s.mean(labels)}
}

func (s Scale) mean(labels []Label) float64 {
	sum := 0.0
	for _, label := range labels {
		sum += s.Values[label.Level]
	}
	return sum / float64(len(labels))
}

// Median is the middle of one item's labels, or the mean of the middle two.
// It needs a scale with numbers.
func (s Scale) Median(labels []Label) Answer {
	if why := s.canAverage(labels); why != 0 {
		return Answer{Reason: why}
	}
	var room [16]int32
	levels := sortedLevels(room[:0], labels)
	m := len(levels)
	return Answer{Value: (s.Values[levels[(m-1)/2]] + s.Values[levels[m/2]]) / 2}
}

func (s Scale) canAverage(labels []Label) Reason {
	if !s.HasNumbers() {
		return WrongScale
	}
	return needItems(len(labels), 1)
}

// Majority is the single most frequent of one item's labels, else a Tie.
func (s Scale) Majority(labels []Label) Answer {
	var room [16]int32
	levels := sortedLevels(room[:0], labels)
	best, most, run := Answer{Reason: NoOverlap}, 0, 0
	for i, level := range levels {
		if run++; i > 0 && level != levels[i-1] {
			run = 1
		}
		if run > most {
			best, most = Answer{Value: s.Values[level]}, run
		} else if run == most {
			best = Answer{Reason: Tie}
		}
	}
	return best
}

// Unanimous is the label that all of an item's raters gave, else a Tie.
// It is the consensus of an item that awaits an adjudicator.
func (s Scale) Unanimous(labels []Label) Answer {
	if len(labels) == 0 {
		return Answer{Reason: NoOverlap}
	}
	if slices.ContainsFunc(labels, func(l Label) bool { return l.Level != labels[0].Level }) {
		return Answer{Reason: Tie}
	}
	return Answer{Value: s.Values[labels[0].Level]}
}

func sortedLevels(levels []int32, labels []Label) []int32 {
	for _, label := range labels {
		levels = append(levels, label.Level)
	}
	slices.Sort(levels)
	return levels
}
