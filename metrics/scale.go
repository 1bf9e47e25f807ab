package metrics

import "slices"

// Kind says what a scale's levels allow.
type Kind uint8

// The kinds, each with more structure than the last.
const (
	Unordered  Kind = iota // options
	Ordered                // named levels, lowest first
	Numbered               // levels with numeric values
	Continuous             // any number in a range
)

// Scale is the full list of a criterion's levels, used or not. A label is a position in it.
type Scale struct {
	Kind   Kind
	Values []float64 // ascending; the positions themselves unless Numbered or Continuous
}

// Nominal is a scale of q options with no order.
func Nominal(q int) Scale { return Scale{Unordered, positions(q)} }

// Ordinal is a scale of q ordered levels that have no numeric value.
func Ordinal(q int) Scale { return Scale{Ordered, positions(q)} }

// Numeric is a scale whose levels are these numbers.
func Numeric(values ...float64) Scale { return Scale{Numbered, distinct(slices.Clone(values))} }

// Range is a continuous scale from lo to hi, on which the given values were seen.
// It has no kappas and no steps.
func Range(lo, hi float64, seen ...float64) Scale {
	return Scale{Continuous, distinct(append(rangeMarks(lo, hi), seen...))}
}

// rangeMarks are the five evenly spaced levels that pad the intervals of a range.
func rangeMarks(lo, hi float64) []float64 {
	step := (hi - lo) / 4
	return []float64{lo, lo + step, lo + 2*step, lo + 3*step, hi}
}

// Len is the number of levels.
func (s Scale) Len() int { return len(s.Values) }

// Min is the lowest level's value.
func (s Scale) Min() float64 { return s.Values[0] }

// Max is the highest level's value.
func (s Scale) Max() float64 { return s.Values[len(s.Values)-1] }

// Level returns the position of a value.
func (s Scale) Level(value float64) (int, bool) { return slices.BinarySearch(s.Values, value) }

// HasSteps reports whether "one level apart" means something.
func (s Scale) HasSteps() bool { return s.Kind == Ordered || s.Kind == Numbered }

// HasNumbers reports whether the levels' values may be averaged.
func (s Scale) HasNumbers() bool { return s.Kind >= Numbered }

// padLevels are the levels that pseudo-items are made of.
func (s Scale) padLevels() []int32 {
	marks := s.Values
	if s.Kind == Continuous {
		marks = rangeMarks(s.Min(), s.Max())
	}
	levels := make([]int32, len(marks))
	for i, value := range marks {
		k, _ := s.Level(value)
		levels[i] = int32(k)
	}
	return levels
}

func positions(q int) []float64 {
	values := make([]float64, q)
	for k := range values {
		values[k] = float64(k)
	}
	return values
}

func distinct(values []float64) []float64 {
	slices.Sort(values)
	return slices.Compact(values)
}
