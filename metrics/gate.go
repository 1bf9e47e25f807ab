package metrics

import "math"

// tolerance is the slack in comparisons, so that rounding decides nothing.
const tolerance = 1e-9

// maxMoreItems is where "label more items" stops being advice.
const maxMoreItems = 5000

// Outcome is what an interval says about a rule.
type Outcome string

// The outcomes.
const (
	Met       Outcome = "met"       // all of the interval satisfies the rule
	NotMet    Outcome = "not met"   // none of it does
	Undecided Outcome = "undecided" // some of it does, or there is no interval
)

// Decision is a gate applied to an estimate.
type Decision struct {
	Outcome   Outcome `json:"outcome"`
	PointRule bool    `json:"point_rule"` // whether the point estimate satisfies the rule
	// MoreItems is about how many more would settle an undecided gate: with gap the distance from
	// the estimate to the threshold and arm that to the limit beyond it, n·(arm/gap)² − n.
	MoreItems int    `json:"more_items,omitempty"`
	Reason    Reason `json:"reason,omitempty"` // why an undecided gate has no MoreItems
}

// AtLeast tests the rule e ≥ threshold.
func AtLeast(e Estimate, threshold float64) Decision {
	if !e.Defined() {
		return Decision{Outcome: Undecided, Reason: e.Reason}
	}
	d := Decision{Outcome: Undecided, PointRule: e.Value >= threshold-tolerance}
	switch {
	case !e.HasInterval:
		d.Reason = e.IntervalReason
	case e.Low >= threshold-tolerance:
		d.Outcome = Met
	case e.High < threshold-tolerance:
		d.Outcome = NotMet
	default:
		gap, arm, n := math.Abs(e.Value-threshold), e.High-e.Value, float64(e.N)
		if d.PointRule {
			arm = e.Value - e.Low
		}
		if more := math.Ceil(n*(arm/gap)*(arm/gap)-tolerance) - n; gap <= tolerance || more > maxMoreItems {
			d.Reason = TooClose
		} else {
			d.MoreItems = max(1, int(more))
		}
	}
	return d
}

// AtMost tests the rule e ≤ threshold.
func AtMost(e Estimate, threshold float64) Decision {
	e.Value, e.Low, e.High = -e.Value, -e.High, -e.Low
	return AtLeast(e, -threshold)
}

// And is the gate that needs both parts: met if both are, not met if either is not. While it is
// undecided, one part that fails the point rule could settle it, so the nearest such part gives
// MoreItems; if none fails, the furthest does.
func (d Decision) And(other Decision) Decision {
	both := d
	switch {
	case d.Outcome == NotMet || other.Outcome == NotMet:
		both = Decision{Outcome: NotMet}
	case other.Outcome == Met:
	case d.Outcome == Met,
		d.PointRule && (!other.PointRule || other.effort() > d.effort()),
		!d.PointRule && !other.PointRule && other.effort() < d.effort():
		both = other
	}
	both.PointRule = d.PointRule && other.PointRule
	return both
}

func (d Decision) effort() int {
	if d.MoreItems == 0 {
		return math.MaxInt
	}
	return d.MoreItems
}
