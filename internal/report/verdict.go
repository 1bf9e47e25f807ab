package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
)

// veryGood is the kappa from which agreement is called very good.
const veryGood = 0.8

// Verdict is a finding in plain words.
type Verdict struct {
	Outcome metrics.Outcome
	Lead    string // the finding
	Advice  string // the evidence, and what to do next
}

func (v Verdict) String() string {
	if v.Advice == "" {
		return v.Lead
	}
	return v.Lead + " " + v.Advice
}

// Verdict words the criterion's gate.
func (c *Criterion) Verdict() Verdict {
	c = c.gated()
	g := &c.Gate
	v := Verdict{Outcome: g.Outcome}
	where := ""
	if g.Round != 0 {
		where = " in round " + strconv.Itoa(g.Round)
	}
	switch weak := g.weakPart(); {
	case c.Labels == 0:
		return noLabelsYet
	case g.Kappa.Estimate.Reason == metrics.NoOverlap:
		v.Lead = "Agreement cannot be measured" + where + " yet."
		v.Advice = "No item has blind labels from two raters. Have a second rater label the same items."
	case g.Kappa.Estimate.Reason == metrics.NoVariation:
		v.Lead = "Raters gave every item the same answer" + where + "."
		v.Advice = "They agree, but that does not show that they can tell items apart, so " + g.Kappa.Statistic +
			" is undefined. Add items that deserve other answers."
	case !g.Kappa.Estimate.HasInterval:
		v.Lead = "It is too early to tell whether raters agree" + where + "."
		v.Advice = "They share items of only one prompt. Have them label more of the same items."
	case g.Outcome == metrics.Met:
		v.Lead = "Raters agree well" + where + ": these labels can be relied on."
		if g.Kappa.Estimate.Value >= veryGood {
			v.Lead = "Raters agree very well" + where + ": these labels can be relied on."
		}
		v.Advice = g.Kappa.against() + ", even at the low end of its interval."
	case g.Outcome == metrics.NotMet:
		v.Lead = "Raters disagree too much" + where + " to rely on these labels."
		v.Advice = weak.against() + ", even at the high end of its interval." + c.startWith() + " Sharpen the rubric, then try fresh items."
	case g.PointRule:
		v.Lead = "Agreement looks good" + where + ", but is not certain yet."
		v.Advice = weak.against() + g.toSettle() + c.howToAdd() + c.startWith()
	default:
		v.Lead = "Agreement looks low" + where + ", but is not certain yet."
		v.Advice = weak.against() + g.toSettle() + c.howToAdd() + c.startWith()
	}
	return v
}

// weakPart is the part of the gate that holds it back most.
func (g *Gate) weakPart() *Check {
	standing := func(c *Check) int {
		return slices.Index([]metrics.Outcome{metrics.NotMet, metrics.Undecided, metrics.Met}, c.Outcome)*2 + int(oneIf(c.PointRule))
	}
	if g.WithinOne != nil && standing(g.WithinOne) < standing(&g.Kappa) {
		return g.WithinOne
	}
	return &g.Kappa
}

// Format is how the check's figures are written.
func (c *Check) Format() Format {
	if c.Statistic == withinOne {
		return Percent
	}
	return Plain
}

func (c *Check) against() string {
	f, relation := c.Format(), "is below"
	if c.PointRule {
		relation = "clears"
	}
	value := f.Value(c.Estimate)
	if value == f.Number(c.Threshold) {
		relation = map[bool]string{true: "just reaches", false: "is just below"}[c.PointRule]
	}
	name := Capital(c.Statistic)
	if c.Statistic == withinOne {
		name = "Agreement within one level,"
		value += ","
	}
	return fmt.Sprintf("%s %s %s the %s needed", name, value, relation, f.Number(c.Threshold))
}

func (g *Gate) toSettle() string {
	if g.MoreItems == 0 {
		return ", but it is so close that more items are unlikely to settle it."
	}
	// Two figures are all that the estimate deserves.
	step := int(math.Pow10(max(len(strconv.Itoa(g.MoreItems))-2, 0)))
	return "; about " + Count((g.MoreItems+step-1)/step*step, "more item") + " would settle it."
}

// howToAdd is for a round that is a sample: a new round would start the count afresh.
func (c *Criterion) howToAdd() string {
	rounds := c.report.data.Rounds
	if len(rounds) == 0 || c.Gate.MoreItems == 0 || !c.Gate.PointRule {
		return ""
	}
	if last := &rounds[len(rounds)-1]; last.Strategy != record.DrawRandom || last.Size > c.Agreement.Items {
		return ""
	}
	return " Add them with jury round extend."
}

func (c *Criterion) startWith() string {
	all, spread := c.Disagreements.Len+c.Disagreements.Held, c.Agreement.Spread
	switch {
	case all == 0:
		return ""
	case c.reviewed(c.blind) == all:
		return " Every disagreement has been reviewed."
	case all > 20 && (spread == nil || spread.TwoOrMore == 0 || spread.TwoOrMore > 20):
		return " Discuss the widest disagreements first."
	case spread != nil && spread.TwoOrMore > 0:
		return " Discuss " + theItems(spread.TwoOrMore) + " rated 2 or more levels apart."
	}
	return " Discuss " + theItems(all) + " on which they differ."
}

func theItems(n int) string {
	if n == 1 {
		return "the one item"
	}
	return "the " + Count(n, "item")
}

// history is the findings that reach back beyond the latest round.
func (c *Criterion) history() (out []string) {
	if drift := c.DriftVerdict(); drift.Outcome == metrics.NotMet {
		out = append(out, drift.String())
	}
	if trend, shows := c.trend(); shows {
		out = append(out, trend.String())
	}
	for _, other := range c.report.Criteria {
		if other.Earlier && !c.Earlier && other.ID == c.ID {
			return append(out, "The levels have changed, so earlier labels stand apart, as “"+other.Heading()+"”.")
		}
	}
	return out
}

// Findings are the sentences that explain the criterion's agreement, most useful first.
func (c *Criterion) Findings() []string {
	out := append(c.conditionFindings(), c.compoundFindings()...)
	add := func(format string, args ...any) { out = append(out, fmt.Sprintf(format, args...)) }
	a := &c.Agreement
	if top := slices.Index(c.Uses, slices.Max(c.Uses)); a.Headline.Defined() && a.AC1.Defined() &&
		a.Exact.Value >= 0.7 && a.Headline.Value < c.Gate.Kappa.Threshold && a.AC1.Value-a.Headline.Value >= 0.25 {
		add("Raters give the same answer %s of the time, yet kappa is %s: %s of labels are %q, so most of that agreement could be chance. "+
			"Gwet's AC1, which allows for such skew, is %s. Add items that deserve the rarer answers.",
			Percent.Value(a.Exact), Plain.Value(a.Headline), Share(c.Uses[top], c.Labels), c.Bands[top], Plain.Full(a.AC1))
	}
	if constant := c.neverVaried(); len(constant) > 0 && !c.Compound() && a.Headline.Reason != metrics.NoVariation {
		add("%s never varied: kappa with someone who gives one answer throughout is 0, however often they agree.", List(constant, 4))
	}
	if after := c.AfterDiscussion; after != nil && after.Headline.Defined() {
		add("Only the blind figure shows whether raters agree on their own; after discussion it is %s.", Plain.Value(after.Headline))
	}
	if first, second, items := c.MostConfused(); items > 1 && len(c.Bands) > 2 && !c.Compound() {
		add("Most confused: %s and %s, on %s.", first, second, Count(items, "item"))
	}
	if p := c.Gate.Weakest; p != nil {
		add("Weakest pair: %s and %s, %s %s on %s.", p.A, p.B, c.PairStatistic(), Plain.Full(p.Headline), Count(p.Items, "item"))
	}
	if sentence := c.mostLenient(); sentence != "" {
		add("%s", sentence)
	}
	return out
}

// neverVaried names those who gave one answer on all of the few or more items that they share.
func (c *Criterion) neverVaried() (names []string) {
	for _, r := range c.Raters {
		if len(c.Pairs) == 1 && slices.Contains(c.Pairs[0].Constant, r.Name) ||
			r.Exact.N >= fewItems && slices.Max(r.Uses) == r.Labels && c.Scale.Kind != metrics.Continuous {
			names = append(names, r.Name)
		}
	}
	return names
}

// fewItems is the least work on which a rater is singled out.
const fewItems = 10

// standsOut reports whether one rater's figure is clearly not x. Among many raters, one interval in
// twenty excludes the truth, so its arms are stretched to where the largest of that many errors lies.
func (c *Criterion) standsOut(e metrics.Estimate, x float64) bool {
	stretch := max(1, math.Sqrt(2*math.Log(float64(len(c.Raters))))/1.96)
	e.Low, e.High = e.Value-stretch*(e.Value-e.Low), e.Value+stretch*(e.High-e.Value)
	return e.Excludes(x)
}

func (c *Criterion) mostLenient() string {
	var most *Rater
	for i := range c.Raters {
		r := &c.Raters[i]
		// Of two raters, a marked gap is worth naming before it is certain; of many, one would have it by chance.
		marked := len(c.Raters) == 2 && r.Leniency.Defined() && r.Leniency.N >= fewItems && math.Abs(r.Leniency.Value) >= (c.Scale.Max()-c.Scale.Min())/12
		if (marked || c.standsOut(r.Leniency, 0)) && (most == nil || math.Abs(r.Leniency.Value) > math.Abs(most.Leniency.Value)+1e-9) {
			most = r
		}
	}
	if most == nil || math.Abs(most.Leniency.Value) < (c.Scale.Max()-c.Scale.Min())/50 {
		return ""
	}
	others, way := "the others", "higher"
	if len(c.Raters) == 2 {
		others = c.Raters[int(oneIf(most == &c.Raters[0]))].Name
	}
	if most.Leniency.Value < 0 {
		way = "lower"
	}
	if others += " on average"; !most.Leniency.Excludes(0) {
		others += ", which may yet be chance"
	}
	return fmt.Sprintf("%s rates %s %s than %s.", most.Name, Plain.Number(math.Abs(most.Leniency.Value)), way, others)
}

// RaterFindings are the sentences on raters who stand out, or one that says none does.
func (c *Criterion) RaterFindings() []string {
	var apart, rushed, sided, changed, out []string
	for _, r := range LeastAgreeingFirst(c.Raters) {
		if r.Agreement.Defined() && r.Agreement.N >= fewItems && len(c.Raters) > 2 && r.Agreement.Value < c.typical()-0.15 &&
			c.standsOut(r.Exact, c.Agreement.Exact.Value) && r.Exact.Value < c.Agreement.Exact.Value {
			apart = append(apart, r.Name)
		}
		if r.Pace.Timed >= fewItems && 4*r.Pace.Rushed >= r.Pace.Timed {
			rushed = append(rushed, r.Name)
		}
		if r.Left.N >= fewItems && c.standsOut(r.Left, 0.5) {
			sided = append(sided, r.Name)
		}
		if change := r.Change; change != nil && (c.clearChange(change.Exact, change.usualExact) < 0 || c.clearChange(change.Leniency, change.usualLeniency) != 0) {
			changed = append(changed, r.Name)
		}
	}
	for _, found := range []struct {
		names []string
		says  string
	}{
		{apart, "Clearly out of step with the rest: %s. Go through their items together."},
		{rushed, "Often faster than the responses can be read: %s."},
		{sided, "Swayed by which response is on the left: %s."},
		{changed, "Changed between their earlier and later labels: %s. It may be time to recalibrate."},
	} {
		if found.names != nil {
			out = append(out, fmt.Sprintf(found.says, List(found.names, 5)))
		}
	}
	if sentence := c.mostLenient(); sentence != "" {
		out = append(out, sentence)
	}
	if out == nil && c.Agreement.Items > 0 && c.DriftVerdict().Outcome != metrics.NotMet {
		return []string{"No rater clearly stands apart from the rest."}
	}
	return out
}
