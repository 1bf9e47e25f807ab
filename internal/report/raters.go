package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/metrics"
)

// Rater is how one rater works on a criterion. Comparisons with others use blind labels.
type Rater struct {
	Name      string           `json:"name"`
	Labels    int              `json:"labels"`
	Skipped   int              `json:"skipped"`
	Uses      []int            `json:"uses"`      // labels per band
	Agreement metrics.Estimate `json:"agreement"` // with the rest; see metrics.Standing
	Exact     metrics.Estimate `json:"exact"`
	Leniency  metrics.Estimate `json:"leniency"`
	Left      metrics.Estimate `json:"chose_left,omitzero"` // on a preference, where sides are known
	Pace      Pace             `json:"pace,omitzero"`
	Change    *Change          `json:"change,omitempty"` // nil if the order of their labels is unknown

	number int32
}

// Pace is how long a rater takes over an item, all criteria together.
type Pace struct {
	Timed   int     `json:"items"`
	Seconds float64 `json:"median_seconds"`
	Rushed  int     `json:"rushed"` // items done faster than anyone could read them
}

// Change is the later half of a rater's labels minus the earlier half.
type Change struct {
	Exact    metrics.Estimate `json:"exact"`
	Leniency metrics.Estimate `json:"leniency"`

	// One rater's change moves everyone's figures, so each is held against the team's median too.
	usualExact, usualLeniency float64
}

// clearChange is +1 or −1 where a change is clearly neither 0 nor the usual one, and else 0.
func (c *Criterion) clearChange(e metrics.Estimate, usual float64) float64 {
	if !c.standsOut(e, 0) || !c.standsOut(e, usual) || e.Value > 0 != (e.Value > usual) {
		return 0
	}
	return math.Copysign(1, e.Value)
}

// usualChange is the median of three or more raters' figures, or else 0.
func usualChange(changes []Change, of func(*Change) metrics.Estimate) float64 {
	var values []float64
	for i := range changes {
		if e := of(&changes[i]); e.HasInterval {
			values = append(values, e.Value)
		}
	}
	if len(values) < 3 {
		return 0
	}
	return medianOf(values)
}

// medianOf sorts the values.
func medianOf(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (r *Report) findPaces() []Pace {
	type visit struct {
		rater, item, round int32
		spent              time.Duration
	}
	var visits []visit
	for _, s := range r.data.Series {
		for row := range s.Details {
			if d, label := &s.Details[row], s.Rows[row]; d.Duration > 0 && !d.Informed && r.scope.covers(d.When) && r.scope.has(label.Item) {
				visits = append(visits, visit{label.Rater, label.Item, d.Round, d.Duration})
			}
		}
	}
	compare := func(a, b visit) int { return int(cmp.Or(a.rater-b.rater, a.item-b.item, a.round-b.round)) }
	slices.SortFunc(visits, compare)
	paces, seconds := make([]Pace, len(r.data.Raters)), make([][]float64, len(r.data.Raters))
	for i, v := range visits {
		if i+1 < len(visits) && compare(v, visits[i+1]) == 0 {
			visits[i+1].spent += v.spent
			continue
		}
		characters := 0
		for _, length := range r.data.head(v.item).Lengths {
			characters += length
		}
		if seconds[v.rater] = append(seconds[v.rater], v.spent.Seconds()); v.spent < blind.ReadingTime(characters) {
			paces[v.rater].Rushed++
		}
	}
	for rater, all := range seconds {
		if n := len(all); n > 0 {
			paces[rater].Timed, paces[rater].Seconds = n, medianOf(all)
		}
	}
	return paces
}

// raters also sets Skipped, and returns everyone's use of the bands.
func (c *Criterion) raters() (raters []Rater, uses []int) {
	all, uses := make([]Rater, c.current.Raters), make([]int, len(c.Bands))
	for _, label := range c.current.Labels {
		r := &all[label.Rater]
		if r.Labels++; r.Uses == nil {
			r.Uses = make([]int, len(c.Bands))
		}
		c.countLevel(r.Uses, label.Level)
		c.countLevel(uses, label.Level)
	}
	for _, skip := range c.series.Skips {
		if c.stands(skip) {
			c.Skipped++
			all[skip.Rater].Skipped++
		}
	}
	changes, lefts := c.changes(), make([]metrics.Average, len(all))
	c.eachSideTaken(func(rater int32, left float64, prompt int32) { lefts[rater].Add(left, prompt) })
	for number, s := range c.standings(&c.blind.Table) {
		r := all[number]
		if r.Labels == 0 {
			continue
		}
		r.number, r.Name, r.Pace = int32(number), c.report.data.Raters[number], c.report.paces[number]
		if r.Agreement, r.Exact, r.Leniency = s.Agreement, s.Exact, s.Leniency; changes != nil && r.Pace.Timed > 0 {
			r.Change = &changes[number]
		}
		if left := lefts[number].Estimate(0, 1); left.Defined() {
			r.Left = left
		}
		raters = append(raters, r)
	}
	return raters, uses
}

// stands reports whether a skip is in scope, and left the criterion without that rater's label.
func (c *Criterion) stands(skip Skip) bool {
	in := c.report.scope
	if skip.Version == 0 {
		in.Version = 0
	}
	if !in.covers(skip.When) || !in.has(skip.Item) {
		return false
	}
	at, labeled := c.report.find(c.current, skip.Item)
	if labeled {
		_, labeled = levelBy(c.current.Item(at), skip.Rater)
	}
	return !labeled
}

// changes treats each rater's earlier and later labels as those of two raters. The order of
// labels that were not timed is that of some file, which may be sorted by anything.
func (c *Criterion) changes() []Change {
	t := c.blind
	if t.rows == nil || !slices.ContainsFunc(c.report.paces, func(p Pace) bool { return p.Timed > 0 }) {
		return nil
	}
	rows := make([][]int32, t.Raters)
	for at, label := range t.Labels {
		rows[label.Rater] = append(rows[label.Rater], t.rows[at])
	}
	for _, own := range rows {
		slices.Sort(own)
	}
	halves := t.Table
	halves.Raters, halves.Labels = 2*t.Raters, slices.Clone(t.Labels)
	for at, label := range t.Labels {
		own := rows[label.Rater]
		if halves.Labels[at].Rater *= 2; t.rows[at] >= own[len(own)/2] {
			halves.Labels[at].Rater++
		}
	}
	standings, changes := c.standings(&halves), make([]Change, t.Raters)
	for rater := range changes {
		early, late := standings[2*rater], standings[2*rater+1]
		changes[rater] = Change{Exact: metrics.Difference(late.Exact, early.Exact), Leniency: metrics.Difference(late.Leniency, early.Leniency)}
	}
	exact := usualChange(changes, func(c *Change) metrics.Estimate { return c.Exact })
	leniency := usualChange(changes, func(c *Change) metrics.Estimate { return c.Leniency })
	for i := range changes {
		changes[i].usualExact, changes[i].usualLeniency = exact, leniency
	}
	return changes
}

// LeastAgreeingFirst returns the raters in order of their agreement with the rest.
// Those who share too few items to tell come last.
func LeastAgreeingFirst(raters []Rater) []Rater {
	sorted := slices.Clone(raters)
	slices.SortFunc(sorted, func(a, b Rater) int {
		return cmp.Or(cmp.Compare(oneIf(a.Exact.N < fewItems), oneIf(b.Exact.N < fewItems)), lowestFirst(a.Agreement, b.Agreement), cmp.Compare(a.number, b.number))
	})
	return sorted
}

// Group is one of the study's groups of raters, among themselves and against everyone else.
type Group struct {
	Name     string           `json:"name"`
	Raters   []string         `json:"raters"`
	Within   Summary          `json:"within"`
	Exact    metrics.Estimate `json:"exact_with_others"`
	Leniency metrics.Estimate `json:"leniency"`
}

func (c *Criterion) groups() (groups []Group) {
	t := c.blind
	for _, given := range c.report.options.Settings.Groups {
		g, member := Group{Name: given.Name}, make([]bool, t.Raters)
		for _, name := range given.Raters {
			if rater, ok := c.report.data.rater(name); ok && !member[rater] {
				member[rater], g.Raters = true, append(g.Raters, c.report.data.Raters[rater])
			}
		}
		every := make([]int32, t.Len())
		for i := range every {
			every[i] = int32(i)
		}
		within := t.Subset(every, func(rater int32) bool { return member[rater] })
		if len(within.Labels) > 0 {
			g.Within = c.summaryOf(&table{Table: *within, items: t.items})
			g.Exact, g.Leniency = c.againstOthers(within, member)
			groups = append(groups, g)
		}
	}
	return groups
}

// againstOthers averages, per item, over every pair of a member's label and an outsider's.
func (c *Criterion) againstOthers(within *metrics.Table, member []bool) (exact, leniency metrics.Estimate) {
	var same, higher metrics.Average
	values := c.Scale.Values
	for i := range within.Len() {
		var pairs, equal, gap float64
		for _, own := range within.Item(i) {
			for _, other := range c.blind.Item(i) {
				if member[other.Rater] {
					continue
				}
				if pairs, gap = pairs+1, gap+values[own.Level]-values[other.Level]; own.Level == other.Level {
					equal++
				}
			}
		}
		if pairs > 0 {
			same.Add(equal/pairs, within.Prompt(i))
			higher.Add(gap/pairs, within.Prompt(i))
		}
	}
	reach := c.Scale.Max() - c.Scale.Min()
	if leniency = higher.Estimate(-reach, reach); !c.Ordered() {
		leniency = metrics.Undefined(metrics.WrongScale, leniency.N)
	}
	return same.Estimate(0, 1), leniency
}
