package report

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Judge is one judge's verdicts on one criterion, set against the human consensus.
// A figure that does not apply to the criterion is WrongScale.
type Judge struct {
	Name    string   `json:"name"`
	Model   string   `json:"model,omitempty"`
	Version string   `json:"version"`
	Served  []string `json:"served,omitempty"`

	Judged   int       `json:"judged"` // items with a verdict, failed or not
	Failed   int       `json:"failed"` // of those, the ones on which every sample failed
	Items    int       `json:"items"`  // that also have a consensus: the basis of the figures
	LeftOut  LeftOut   `json:"left_out"`
	Samples  int       `json:"samples"`
	Failures []Failure `json:"failures"`
	Split    int       `json:"split"`     // verdicts in which no one answer led
	Informed int       `json:"not_blind"` // of Items, those with a label given after an exposure
	Weighted bool      `json:"weighted"`  // the figures allow for a stratified sample
	Uses     []int     `json:"uses"`      // verdicts per band, on all judged items

	Gate JudgeGate `json:"gate"`

	// Accuracy, Kappa, Confusion, Classes and the confidence figures need a level on both sides.
	// They leave out the items on which either is exactly between two.
	Accuracy  metrics.Estimate  `json:"accuracy"`  // on a multi, exact match
	Kappa     metrics.Estimate  `json:"kappa"`     // linear on a scale; by Jaccard distance on a multi
	Confusion [][]int           `json:"confusion"` // by the consensus and then the judge
	Classes   []Class           `json:"classes"`
	Micro     metrics.Detection `json:"micro,omitzero"`
	Macro     metrics.Detection `json:"macro,omitzero"`

	Pearson      metrics.Estimate    `json:"pearson"`
	PearsonP     metrics.Estimate    `json:"pearson_p"`
	Spearman     metrics.Estimate    `json:"spearman"`
	TauB         metrics.Estimate    `json:"kendall_tau_b"`
	MAE          metrics.Estimate    `json:"mae"`
	Bias         metrics.Estimate    `json:"bias"`
	Correction   *metrics.Correction `json:"correction"` // nil if none can be fitted
	CorrectedMAE metrics.Estimate    `json:"corrected_mae"`

	Overlap

	ECE         metrics.Estimate `json:"ece"`
	Brier       metrics.Estimate `json:"brier"`
	Reliability []Bin            `json:"reliability"`
	// Meaningless is set at temperature 0, where samples repeat each other.
	Meaningless bool `json:"confidence_meaningless"`

	AltTest   AltTest         `json:"alt_test"`
	Sway      Sway            `json:"biases"`
	Errors    []Breakdown     `json:"errors_by"`
	Estimates []Extrapolation `json:"estimates,omitempty"`

	criterion *Criterion
	series    *record.Series
	grader    grader
	ruled     []pairing      // the labeled items that count, in the order of the criterion's table
	compared  []pairing      // of those, the ones with a consensus
	design    metrics.Design // of compared
	drawn     draw
	judged    []scoredItem // every item with a usable verdict, labeled or not
}

// LeftOut counts the items that have labels and a verdict, and yet are in no figure.
type LeftOut struct {
	NoConsensus   int `json:"no_consensus"`
	Examples      int `json:"rubric_examples"` // the judge had been shown their answer
	OutsideSample int `json:"outside_sample"`
	Tuning        int `json:"used_for_tuning"`
}

// Failure counts the samples that failed for one cause.
type Failure struct {
	Cause   record.Failure `json:"cause"`
	Samples int            `json:"samples"`
}

// Class is how well a judge finds one level.
type Class struct {
	Level string `json:"level"`
	metrics.Detection
	// These are set on a multi.
	Kappa metrics.Estimate `json:"kappa,omitzero"`
	ECE   metrics.Estimate `json:"ece,omitzero"`
	Brier metrics.Estimate `json:"brier,omitzero"`
}

// Bin is one tenth of a reliability diagram. An empty one has no means.
type Bin struct {
	UpTo       float64  `json:"up_to"`
	Count      int      `json:"count"`
	Confidence *float64 `json:"confidence"`
	Credit     *float64 `json:"credit"`
}

// AltTest is the result of [metrics.AltTest].
type AltTest struct {
	Reason      metrics.Reason `json:"reason,omitempty"` // why there is none
	Passed      *bool          `json:"passed"`
	Epsilon     float64        `json:"epsilon"`
	Raters      int            `json:"raters"` // who were held out
	WinningRate *float64       `json:"winning_rate"`
	Advantage   *float64       `json:"advantage_probability"`
}

// wrongScale is a figure that does not apply.
var wrongScale = metrics.Undefined(metrics.WrongScale, 0)

// pairing is a verdict on a labeled item.
type pairing struct {
	item    int32
	at      int // in the criterion's current table
	verdict *record.Verdict
	Ruling
	// gap is how far the judge is from the consensus: in a numbered scale's units, else from 0 to 1.
	gap float64
}

// judges assesses each judge that has verdicts under the criterion's levels.
func (c *Criterion) judges() (judges []*Judge) {
	var wg sync.WaitGroup
	var own []*record.Series
	for i := range c.report.data.Verdicts {
		if s := &c.report.data.Verdicts[i]; !c.series.Earlier && strings.EqualFold(s.Criterion, c.ID) {
			own = append(own, s)
		}
	}
	judges = make([]*Judge, len(own))
	for i, s := range own {
		wg.Go(func() { judges[i] = c.Assess(s, nil) })
	}
	wg.Wait()
	return slices.DeleteFunc(judges, func(j *Judge) bool { return j.Judged == 0 })
}

// Judge finds a judge by name. It returns nil if it has no verdicts on this criterion.
func (c *Criterion) Judge(name string) *Judge {
	if at := slices.IndexFunc(c.Judges, func(j *Judge) bool { return record.RaterKey(j.Name) == record.RaterKey(name) }); at >= 0 {
		return c.Judges[at]
	}
	return nil
}

// Assess sets a judge against the criterion's consensus, on the items that keep accepts. If it is nil,
// that is all of them or, for a tuned judge, those held out from tuning.
// The verdicts must have been given under the criterion's levels.
func (c *Criterion) Assess(s *record.Series, keep func(record.ItemNo) bool) *Judge {
	no := wrongScale
	j := &Judge{
		Name: s.Judge, Model: s.Model, Version: s.Version, Served: s.Served(), Meaningless: !s.ConfidenceMeaningful(),
		Failures: []Failure{}, Classes: []Class{}, Uses: make([]int, len(c.Bands)),
		Accuracy: no, Kappa: no, Pearson: no, PearsonP: no, Spearman: no, TauB: no, MAE: no, Bias: no, CorrectedMAE: no, ECE: no, Brier: no,
		criterion: c, series: s, grader: graderOf(c.Criterion),
	}
	d, drawn, examples := c.report.data, c.report.judgesDrawOf(c.series), c.exampleTimes()
	verdicts := make([]*record.Verdict, 0, len(s.Verdicts))
	j.judged, j.ruled = make([]scoredItem, 0, len(s.Verdicts)), make([]pairing, 0, min(len(s.Verdicts), c.Items))
	for i := range s.Verdicts {
		v := &s.Verdicts[i]
		item := int32(v.Item) - 1
		if int(item) >= d.Items || !c.report.scope.has(item) || d.Excluded != nil && d.Excluded(v.Item) || keep != nil && !keep(v.Item) {
			continue
		}
		ruling := j.count(v)
		if verdicts = append(verdicts, v); ruling.Valid > 0 {
			j.judged = append(j.judged, scoredItem{item, int32(v.Pass), ruling.Score})
		}
		switch at, labeled := c.report.find(c.current, item); {
		case ruling.Valid == 0 || !labeled:
		case givenAfter(v, examples):
			j.LeftOut.Examples++
		case s.Tuned && keep == nil && !d.head(item).HeldOut():
			j.LeftOut.Tuning++
		case !drawn.has(item):
			j.LeftOut.OutsideSample++
		default:
			j.ruled = append(j.ruled, pairing{item: item, at: at, verdict: v, Ruling: ruling})
		}
	}
	slices.SortFunc(j.ruled, func(a, b pairing) int { return a.at - b.at })
	slices.SortStableFunc(j.Failures, func(a, b Failure) int { return b.Samples - a.Samples })
	j.compared = slices.DeleteFunc(slices.Clone(j.ruled), func(p pairing) bool { return c.answers[p.at].Reason != 0 })
	j.Items, j.LeftOut.NoConsensus = len(j.compared), len(j.ruled)-len(j.compared)
	j.drawn, j.design = drawn, drawn.design(c.current, places(j.compared))
	j.Weighted, j.Informed = j.design.Weights != nil, j.countInformed()

	j.grader.grade(j, drawn)
	j.Gate = j.gate()
	if j.grader.sway != nil {
		j.Sway = j.grader.sway(j, verdicts)
	}
	j.Errors, j.Estimates = j.breakdowns(), j.extrapolations()
	return j
}

func places(pairings []pairing) []int {
	at := make([]int, len(pairings))
	for i := range pairings {
		at[i] = pairings[i].at
	}
	return at
}

// count takes a verdict into the totals.
func (j *Judge) count(v *record.Verdict) Ruling {
	j.Judged++
	j.Samples += len(v.Samples)
	for i := range v.Samples {
		if cause := v.Samples[i].Failure; cause != "" {
			at := slices.IndexFunc(j.Failures, func(f Failure) bool { return f.Cause == cause })
			if at < 0 {
				at, j.Failures = len(j.Failures), append(j.Failures, Failure{Cause: cause})
			}
			j.Failures[at].Samples++
		}
	}
	c := j.criterion
	ruling := Rule(c.Criterion, v)
	switch {
	case ruling.Valid == 0:
		j.Failed++
	case c.Compound():
		ruling.marks.tally(j.Uses)
	default:
		j.Uses[c.bandAt(ruling.Score)]++
	}
	if ruling.Split {
		j.Split++
	}
	return ruling
}

// bandAt is the band of any number between the scale's ends.
func (c *Criterion) bandAt(x float64) int32 {
	if c.Scale.Kind != metrics.Continuous {
		return c.nearestBand(x)
	}
	return min(int32((x-c.Scale.Min())/(c.Scale.Max()-c.Scale.Min())*rangeBands+1e-9), rangeBands-1)
}

// exampleTimes says when items first became examples of this criterion.
func (c *Criterion) exampleTimes() map[record.ItemNo]time.Time {
	times := map[record.ItemNo]time.Time{}
	for _, e := range slices.Backward(c.report.data.Examples) {
		if cmp.Or(e.Criterion, c.ID) == c.ID {
			times[e.Item] = e.Time
		}
	}
	return times
}

// givenAfter reports whether a verdict may have been given with its own item among the examples.
func givenAfter(v *record.Verdict, examples map[record.ItemNo]time.Time) bool {
	since, isExample := examples[v.Item]
	return isExample && slices.ContainsFunc(v.Samples, func(s record.Sample) bool { return s.Time.IsZero() || !s.Time.Before(since) })
}

func (j *Judge) countInformed() (items int) {
	c := j.criterion
	for _, p := range j.compared {
		for at := c.current.start(p.at); at < int(c.current.Ends[p.at]); at++ {
			if c.current.detail(c.series, at).Informed {
				items++
				break
			}
		}
	}
	return items
}

// Comparison is a judge's answer on one item beside the consensus. To show one is an exposure.
type Comparison struct {
	No record.ItemNo
	Ruling
	Human rubrics.Value
	Gap   float64 // in the units of a numbered scale; on any other, from 0 (the same) to 1
	Miss  bool    // the gap matters
}

// Compared lists the items behind the figures, in the order of [Judge.Scored].
func (j *Judge) Compared() []Comparison {
	out := make([]Comparison, len(j.compared))
	for i, p := range j.compared {
		out[i] = Comparison{p.verdict.Item, p.Ruling, j.criterion.consensusAt(p.at), p.gap, j.isMiss(p)}
	}
	return out
}

func (j *Judge) isMiss(p pairing) bool { return p.gap > j.allowedGap()+1e-9 }

// allowedGap lets a numbered scale be off by half a level, or by as much as the gate allows on average.
func (j *Judge) allowedGap() (allowed float64) {
	if s := j.criterion.Scale; s.HasNumbers() {
		if allowed = j.allowedError(); s.HasSteps() {
			allowed = max(allowed, (s.Max()-s.Min())/float64(s.Len()-1)/2)
		}
	}
	return allowed
}

// Scored sets the judge's scores beside the consensus; see [Ruling.Score].
func (j *Judge) Scored() metrics.Scored {
	c := j.criterion
	s := metrics.Scored{Scale: c.Scale, Design: j.design, Judge: make([]float64, j.Items), Human: make([]float64, j.Items)}
	for i, p := range j.compared {
		s.Judge[i], s.Human[i] = p.Score, c.answers[p.at].Value
	}
	return s
}

// prompt numbers an item's prompt as package metrics wants it.
func (r *Report) prompt(no record.ItemNo) int32 {
	if r.prompts == nil {
		return -1
	}
	return r.prompts[no-1]
}
