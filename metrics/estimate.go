package metrics

import "strconv"

// Reason says why a figure is undefined. The zero value means that it is defined.
type Reason uint8

// The reasons. Where several apply, the first is given.
const (
	WrongScale         Reason = iota + 1 // the statistic needs order or numbers that the scale lacks
	TooFewRaters                         // under 3 humans in the alternative annotator test
	NoOverlap                            // no usable item
	TooFewItems                          // under 2 items; under 3 for a correlation
	NoVariation                          // every label is the same
	EmptyDenominator                     // any other division by zero
	Tie                                  // no single label leads
	Disconnected                         // comparisons do not link all models
	JudgeUninformative                   // sensitivity + specificity ≤ 1
	TooFewPrompts                        // an interval needs two prompts
	TooClose                             // no sensible number of items would settle a gate
	TooManyValues                        // the work would grow with the square of the distinct values
)

var reasonNames = [...]string{
	WrongScale:         "wrong_scale",
	TooFewRaters:       "too_few_raters",
	JudgeUninformative: "judge_uninformative",
	NoOverlap:          "no_overlap",
	TooFewItems:        "too_few_items",
	NoVariation:        "no_variation",
	EmptyDenominator:   "empty_denominator",
	Tie:                "tie",
	Disconnected:       "disconnected",
	TooFewPrompts:      "too_few_prompts",
	TooClose:           "too_close",
	TooManyValues:      "too_many_values",
}

func (r Reason) String() string { return reasonNames[r] }

// MarshalText gives the reason's name, such as "no_overlap".
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Estimate is a figure with its n and, for most statistics, its 95% interval.
type Estimate struct {
	Value     float64
	Low, High float64 // valid if HasInterval
	N         int     // items used

	HasInterval    bool
	Reason         Reason // why Value is undefined
	IntervalReason Reason // why a statistic that has an interval lacks it here
}

// Undefined is the estimate that n items could not give.
func Undefined(why Reason, n int) Estimate { return Estimate{Reason: why, N: n} }

// Defined reports whether Value means anything.
func (e Estimate) Defined() bool { return e.Reason == 0 }

// Excludes reports whether there is an interval and x lies outside it.
func (e Estimate) Excludes(x float64) bool {
	return e.HasInterval && (x < e.Low || x > e.High)
}

// MarshalJSON gives {"value", "low", "high", "n"}, or {"value": null, "reason"}.
func (e Estimate) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

// AppendJSON appends what MarshalJSON returns.
func (e Estimate) AppendJSON(b []byte) []byte {
	if !e.Defined() {
		return append(append(append(b, `{"value":null,"reason":"`...), e.Reason.String()...), `"}`...)
	}
	b = strconv.AppendFloat(append(b, `{"value":`...), e.Value, 'g', -1, 64)
	if e.HasInterval {
		b = strconv.AppendFloat(append(b, `,"low":`...), e.Low, 'g', -1, 64)
		b = strconv.AppendFloat(append(b, `,"high":`...), e.High, 'g', -1, 64)
	}
	if e.IntervalReason != 0 {
		b = append(append(append(b, `,"interval_reason":"`...), e.IntervalReason.String()...), '"')
	}
	return append(strconv.AppendInt(append(b, `,"n":`...), int64(e.N), 10), '}')
}

// needItems is the reason, if any, why n items are not enough.
func needItems(n, least int) Reason {
	switch {
	case n == 0:
		return NoOverlap
	case n < least:
		return TooFewItems
	}
	return 0
}
