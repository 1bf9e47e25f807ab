package report

import (
	"math"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
)

// Probe is an answer for which another was expected: the settled one in a check, the rater's own
// earlier one in a repeat, and the intended one in practice.
type Probe struct {
	Row
	When
	Purpose  record.Purpose
	Expected int32 // a level
}

// A rater should recalibrate when, of their latest probes of one kind, this many miss, or all
// together lean this many steps to one side. An honest rater's noise seldom reaches either.
const (
	latestProbes = 10
	mostMisses   = 4
	mostLean     = 6
	maxPeriods   = 5
)

// Track is how one rater's probes of one kind came out.
type Track struct {
	Rater   string           `json:"rater"`
	Exact   metrics.Estimate `json:"exact"`
	Close   metrics.Estimate `json:"close"`    // see Criterion.closeness
	Lean    metrics.Estimate `json:"leniency"` // the answer minus the expected one
	Periods []float64        `json:"close_over_time"`
	// Drifted says why it is time to recalibrate, or is empty.
	Drifted string `json:"recalibrate,omitempty"`
}

// Drift holds a track for each rater who has probes.
type Drift struct {
	Checks  []Track `json:"against_standard,omitempty"`
	Repeats []Track `json:"against_themselves,omitempty"`
}

// step is the distance in steps from one level to another: a step is a level, or a fifth of a range.
func (c *Criterion) step(from, to int32) float64 {
	if c.kind.shape != nil {
		return 1 - c.like(from, to)
	}
	if s := c.Scale; s.Kind == metrics.Continuous {
		return (s.Values[to] - s.Values[from]) / (s.Max() - s.Min()) * rangeBands
	}
	return float64(to - from)
}

// closeness is how many steps off an answer may be and still match, and that in words.
func (c *Criterion) closeness() (steps float64, words string) {
	switch {
	case c.kind.shape != nil:
		return 0.5, "at least half alike"
	case c.Scale.Kind == metrics.Continuous:
		return 1, "within a fifth of the range"
	case c.Ordered() && c.Scale.Len() >= 5: // as when practice is scored
		return 1, "within one level"
	}
	return 0, "the same answer"
}

func (c *Criterion) tracks(purpose record.Purpose) (tracks []Track) {
	byRater := map[int32][]Probe{}
	for _, p := range c.series.Probes {
		if in := c.report.scope; p.Purpose == purpose && in.has(p.Item) && in.covers(p.When) {
			byRater[p.Rater] = append(byRater[p.Rater], p)
		}
	}
	for rater, name := range c.report.data.Raters {
		if probes := byRater[int32(rater)]; probes != nil {
			track := c.track(probes)
			if track.Rater = name; purpose == record.Practice {
				track.Drifted = ""
			}
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// track takes probes oldest first.
func (c *Criterion) track(probes []Probe) (t Track) {
	allowed, _ := c.closeness()
	var same, matched, leans []float64
	var prompts []int32
	misses, lean := 0, 0.0
	for i, p := range probes {
		steps, prompt := c.step(p.Expected, p.Level), p.Item
		if known := c.report.prompts; known != nil && known[p.Item] >= 0 {
			prompt = known[p.Item]
		}
		match := math.Abs(steps) <= allowed+1e-9
		same, matched = append(same, oneIf(steps == 0)), append(matched, oneIf(match))
		leans, prompts = append(leans, c.Scale.Values[p.Level]-c.Scale.Values[p.Expected]), append(prompts, prompt)
		if i >= len(probes)-latestProbes {
			misses, lean = misses+int(oneIf(!match)), lean+steps
		}
	}
	reach := c.Scale.Max() - c.Scale.Min()
	t.Exact, t.Close, t.Lean = metrics.Mean(same, prompts, 0, 1), metrics.Mean(matched, prompts, 0, 1), metrics.Mean(leans, prompts, -reach, reach)
	if !c.Ordered() {
		t.Lean, lean = metrics.Undefined(metrics.WrongScale, len(probes)), 0
	}
	periods := min(max(len(probes)/(latestProbes/2), 1), maxPeriods)
	for i := range periods {
		t.Periods = append(t.Periods, metrics.Mean(matched[i*len(probes)/periods:(i+1)*len(probes)/periods], nil, 0, 1).Value)
	}
	switch latest := " the last " + Thousands(min(len(probes), latestProbes)); {
	case lean >= mostLean:
		t.Drifted = "rates higher over" + latest
	case lean <= -mostLean:
		t.Drifted = "rates lower over" + latest
	case misses >= mostMisses:
		t.Drifted = "missed " + Thousands(misses) + " of" + latest
	}
	return t
}

// Causes adds up why raters differed, as reviews have found.
type Causes struct {
	Rubric  int `json:"rubric_unclear"`
	Item    int `json:"item_ambiguous"`
	Slip    int `json:"slip"`
	Unnamed int `json:"not_named"`
	// Fixes are where the rubric was found unclear, most often first.
	Fixes []Fix `json:"fix_in_rubric"`
}

// Fix is a line between two levels, or one level, that the rubric leaves unclear.
type Fix struct {
	Levels []string `json:"levels"`
	Items  int      `json:"items"`

	items map[int32]bool
}

// Reviewed is how many items the causes cover.
func (c *Causes) Reviewed() int { return c.Rubric + c.Item + c.Slip + c.Unnamed }

func (c *Criterion) causes() (out Causes) {
	out.Fixes = []Fix{}
	for _, review := range c.series.Reviews {
		if _, labeled := c.report.find(c.current, review.Item); !labeled {
			continue
		}
		switch review.Cause {
		case record.CauseRubric:
			out.Rubric++
			out.addFix(c.furthestApart(review.Item), review.Item)
		case record.CauseItem:
			out.Item++
		case record.CauseSlip:
			out.Slip++
		default:
			out.Unnamed++
		}
	}
	slices.SortStableFunc(out.Fixes, func(a, b Fix) int { return b.Items - a.Items })
	return out
}

func (c *Causes) addFix(levels []string, item int32) {
	at := slices.IndexFunc(c.Fixes, func(f Fix) bool { return slices.Equal(f.Levels, levels) })
	if at < 0 {
		at, c.Fixes = len(c.Fixes), append(c.Fixes, Fix{Levels: levels, items: map[int32]bool{}})
	}
	c.Fixes[at].Items++
	c.Fixes[at].items[item] = true
}

// furthestApart names the lowest and highest band that an item's first labels fall in.
func (c *Criterion) furthestApart(item int32) []string {
	t := c.blind
	at, ok := c.report.find(t, item)
	if !ok {
		t = c.current
		at, _ = c.report.find(t, item)
	}
	if c.kind.shape != nil {
		return c.disputed(t.Item(at))
	}
	lo, hi := extremes(t.Item(at))
	return slices.Compact([]string{c.Bands[c.bandOf[lo]], c.Bands[c.bandOf[hi]]})
}
