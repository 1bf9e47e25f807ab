package report

import (
	"fmt"
	"slices"

	"github.com/jury/jury/metrics"
)

// EarlyItems is how many shared items it takes before poor agreement is reason to stop.
const EarlyItems = 20

// Pulse is the agreement so far, on the criterion that most needs attention.
type Pulse struct {
	Criterion string // its title; empty until two raters share an item
	Summary
	Outcome metrics.Outcome // of its gate
	Partial bool            // only the latest of the shared items were taken
	// Calibrate is set when agreement is poor on EarlyItems or more: raters should stop and talk.
	Calibrate bool
	// MoreItems is about how many would settle the gate, where every criterion looks good but some are not certain.
	MoreItems int
}

// Pulse picks the criterion that calls for calibration, else the one with the lowest agreement.
func (r *Report) Pulse() Pulse {
	var pulses []Pulse
	all := metrics.Decision{Outcome: metrics.Met, PointRule: true}
	for _, c := range r.Criteria {
		if g := &c.Gate; !c.Earlier && g.Summary.Items > 0 {
			// Where nearly all answers are the same, a low kappa asks for other items, not for a meeting.
			poor := g.Kappa.Estimate.Defined() && !g.PointRule && g.Summary.Exact.Value < 0.9
			pulses = append(pulses, Pulse{Criterion: c.Title(), Summary: g.Summary, Outcome: g.Outcome, Calibrate: poor && g.Summary.Items >= EarlyItems})
			all = all.And(g.Decision)
		}
	}
	if pulses == nil {
		return Pulse{Outcome: metrics.Undecided}
	}
	slices.SortStableFunc(pulses, func(a, b Pulse) int { return lowestFirst(a.Headline, b.Headline) })
	pulse := pulses[max(0, slices.IndexFunc(pulses, func(p Pulse) bool { return p.Calibrate }))]
	if all.PointRule {
		pulse.MoreItems = all.MoreItems
	}
	return pulse
}

// String words the figure, as in "linear kappa 0.64 (0.41 to 0.82) on 20 shared items".
func (p Pulse) String() string {
	if p.Items == 0 {
		return "no item has two raters yet"
	}
	items := Count(p.Items, "shared item")
	if p.Partial {
		items = "the last " + items
	}
	return fmt.Sprintf("%s %s on %s", p.Statistic, Plain.Full(p.Headline), items)
}

// Advice says to stop and calibrate, or is empty.
func (p Pulse) Advice() string {
	if !p.Calibrate {
		return ""
	}
	return "Raters disagree on " + p.Criterion + ". Stop and calibrate before the fresh items are used up: jury review, or jury pair."
}
