package report

import (
	"math"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// grader is all that differs between criterion types in assessing a judge.
type grader struct {
	rule func(c *rubrics.Criterion, v *record.Verdict, valid []rubrics.Value) Ruling
	// grade fills in the judge's figures, and the gap of each item that was compared.
	grade func(*Judge, draw)
	sway  func(*Judge, []*record.Verdict) Sway // may be nil
}

func graderOf(c *rubrics.Criterion) grader {
	switch c.Type {
	case rubrics.Scale:
		return grader{ruleByVote, gradeScores, scoreSway}
	case rubrics.Preference:
		return grader{rulePreference, gradeChoices, preferenceSway}
	case rubrics.Multi:
		return grader{rule: ruleSet, grade: gradeSets}
	case rubrics.Spans:
		return grader{rule: ruleSpans, grade: gradeSpans}
	}
	return grader{rule: ruleByVote, grade: gradeChoices}
}

func gradeScores(j *Judge, drawn draw) {
	s := j.Scored()
	j.Spearman, j.TauB = s.Spearman(), s.TauB()
	if gradeChoices(j, drawn); !s.Scale.HasNumbers() {
		return
	}
	j.Pearson, j.MAE, j.Bias, j.CorrectedMAE = s.Pearson(), s.MAE(), s.Bias(), s.CorrectedMAE()
	j.PearsonP = metrics.PValue(j.Pearson)
	if line, why := s.Correction(); why == 0 {
		j.Correction = &line
	}
	for i := range j.compared {
		j.compared[i].gap = math.Abs(s.Judge[i] - s.Human[i])
	}
}

func gradeChoices(j *Judge, drawn draw) {
	c := j.criterion
	scores := slices.Repeat([]float64{metrics.Missing}, c.blind.Len())
	j.eachBlind(func(at int, p pairing) { scores[at] = p.Score })
	j.setAltTest(drawn.weighted(c.blind).AltTest(scores, c.report.Gates.JudgeEpsilon))
	if c.Scale.Kind == metrics.Continuous {
		return
	}
	classified := metrics.Classified{Scale: c.Scale}
	var samples [][]int32
	var used []int
	for i, p := range j.compared {
		judge, human := c.levelOf(p.Value), c.levelNear(c.answers[p.at].Value)
		if j.compared[i].gap = oneIf(judge != human); judge < 0 || human < 0 {
			continue
		}
		classified.Judge, classified.Human, used = append(classified.Judge, judge), append(classified.Human, human), append(used, p.at)
		var votes []int32
		for _, value := range p.verdict.Values() {
			if level := c.levelOf(value); level >= 0 {
				votes = append(votes, level)
			}
		}
		samples = append(samples, votes)
	}
	classified.Design = drawn.design(c.current, used)
	j.Accuracy, j.Kappa, j.Confusion = classified.Accuracy(), classified.Kappa(c.kind.weights), classified.Confusion()
	j.setClasses(classified.Classes())
	j.setConfidence(classified.Calibration(samples, classified.Human))
}

// levelOf is the level of a judge's answer, or the nearest; see levelNear.
func (c *Criterion) levelOf(v rubrics.Value) int32 {
	if x, isNumber := v.Number(); isNumber {
		return c.levelNear(x)
	}
	return int32(c.Position(v))
}

// levelNear is the level nearest a number, or −1 if two are equally near.
func (c *Criterion) levelNear(x float64) int32 {
	level, values := c.nearestBand(x), c.Scale.Values
	if level > 0 && math.Abs(2*x-values[level-1]-values[level]) < 1e-9 {
		return -1
	}
	return level
}

func gradeSets(j *Judge, drawn draw) {
	c := j.criterion
	// An item with no consensus on one option may still have one on the others.
	s := metrics.Selected{Options: len(c.Levels), Design: drawn.design(c.current, places(j.ruled))}
	sets := setsOf(c.series.marks)
	samples, compared := make([][]metrics.Set, len(j.ruled)), 0
	for i, p := range j.ruled {
		judge, human, tied := p.marks.set, metrics.Set(nil), metrics.Set(nil)
		if c.answers[p.at].Reason == 0 {
			human = c.agreed[p.at].set
			j.compared[compared].gap, compared = 1-metrics.Jaccard(judge, human), compared+1
		} else {
			human, tied = splitSet(sets, c.current.Item(p.at))
		}
		s.Judge, s.Human, s.Tied = append(s.Judge, judge), append(s.Human, human), append(s.Tied, tied)
		samples[i] = each(c.Criterion, p.verdict.Values(), setOf)
	}
	j.Accuracy, j.Kappa, j.Jaccard, j.Confusion = s.ExactMatch(), s.Kappa(), s.Jaccard(), c.confusionOf(j.answers())
	j.setClasses(s.Classes())
	options, all := s.Calibration(samples)
	j.setConfidence(all)
	for option := range j.Classes {
		class := &j.Classes[option]
		class.Kappa, class.ECE, class.Brier = s.Option(option).Kappa(metrics.Unweighted), options[option].ECE, options[option].Brier
	}
	j.compoundAltTest(drawn)
}

// splitSet gives the options that all of an item's raters chose, and those that only some did.
// It is for an item that has no consensus as a whole.
func splitSet(sets []metrics.Set, labels []metrics.Label) (chosen, tied metrics.Set) {
	answers := make([]metrics.Set, len(labels))
	for i, label := range labels {
		answers[i] = sets[label.Level]
	}
	if chosen, tied = metrics.MajoritySet(answers); tied == nil {
		// There is a majority, but the study waits for one rater's word.
		tied = slices.Compact(slices.Sorted(slices.Values(slices.Concat(answers...))))
	}
	return chosen, tied
}

func gradeSpans(j *Judge, drawn draw) {
	c := j.criterion
	human, judge := j.answers()
	samples, items := make([][][]metrics.Span, j.Items), make([]int32, j.Items)
	for i, p := range j.compared {
		samples[i], items[i], j.compared[i].gap = p.spans, p.item, 1-c.kind.shape.like(judge[i], human[i])
	}
	found := compareSpans(c, human, judge, items, j.design)
	j.Overlap, j.Confusion = found.Overlap, c.confusionOf(human, judge)
	j.setClasses(found.classes())
	j.setConfidence(metrics.Marked{Human: spanListsOf(human), Design: j.design}.Calibration(samples))
	j.compoundAltTest(drawn)
}

// answers lists both sides' answers to a multi or spans, on the items that were compared.
func (j *Judge) answers() (human, judge []marks) {
	human, judge = make([]marks, j.Items), make([]marks, j.Items)
	for i, p := range j.compared {
		human[i], judge[i] = j.criterion.agreed[p.at], p.marks
	}
	return human, judge
}

// lengths gives the length of each item's response, or nil unless all are known.
func (d *Data) lengths(items []int32) []int32 {
	lengths := make([]int32, len(items))
	for i, item := range items {
		known := d.head(item).Lengths
		if len(known) == 0 {
			return nil
		}
		lengths[i] = int32(known[0])
	}
	return lengths
}

// eachBlind visits the verdicts on items with blind labels, with their place in the blind table.
func (j *Judge) eachBlind(visit func(at int, p pairing)) {
	for _, p := range j.ruled {
		if at, ok := j.criterion.report.find(j.criterion.blind, p.item); ok {
			visit(at, p)
		}
	}
}

// compoundAltTest numbers the judge's answers after the raters'.
func (j *Judge) compoundAltTest(drawn draw) {
	c := j.criterion
	levels, answers := slices.Repeat([]int32{-1}, c.blind.Len()), slices.Clone(c.series.marks)
	j.eachBlind(func(at int, p pairing) { levels[at], answers = int32(len(answers)), append(answers, p.marks) })
	like := func(a, b int32) float64 { return c.kind.shape.like(answers[a], answers[b]) }
	j.setAltTest(drawn.weighted(c.blind).AltTestBy(levels, c.report.Gates.JudgeEpsilon, like))
}

func (j *Judge) setAltTest(test metrics.AltTest) {
	epsilon := j.criterion.report.Gates.JudgeEpsilon
	if j.AltTest = (AltTest{Reason: test.Reason, Epsilon: epsilon, Raters: len(test.Humans)}); test.Reason == 0 {
		j.AltTest.Passed, j.AltTest.WinningRate, j.AltTest.Advantage = &test.Passed, &test.WinningRate, &test.Advantage
	}
}

func (j *Judge) setClasses(classes metrics.Classes) {
	j.Classes, j.Micro, j.Macro = j.criterion.classesOf(classes), classes.Micro, classes.Macro
}

func (j *Judge) setConfidence(c metrics.Calibration) {
	if j.ECE, j.Brier = c.ECE, c.Brier; !c.ECE.Defined() {
		return
	}
	for tenth, bin := range c.Bins {
		out := Bin{UpTo: float64(tenth+1) / 10, Count: bin.Count}
		if bin.Count > 0 {
			out.Confidence, out.Credit = &bin.Confidence, &bin.Credit
		}
		j.Reliability = append(j.Reliability, out)
	}
}

// JudgeGate is the verdict on a judge.
type JudgeGate struct {
	metrics.Decision
	Passed    bool   `json:"passed"` // by the study's rule
	Agreement Check  `json:"agreement"`
	MAE       *Check `json:"mae,omitempty"`           // on a numbered scale; its threshold is a ceiling
	Weakest   string `json:"lowest_recall,omitempty"` // the level that the judge finds least often
}

// The statistics of a judge's gate.
const (
	pearsonR       = "Pearson r"
	meanError      = "mean error"
	codePointAlpha = "alpha by code point"
	spanF1         = "span F1"
	jaccardKappa   = "Jaccard kappa"
)

func (j *Judge) allowedError() float64 {
	c := j.criterion
	return c.report.Gates.JudgeError * (c.Scale.Max() - c.Scale.Min())
}

func (j *Judge) gate() (g JudgeGate) {
	c, gates := j.criterion, j.criterion.report.Gates
	switch {
	case applies(j.Pearson):
		g.Agreement = check(pearsonR, j.Pearson, gates.JudgePearson)
		g.MAE = &Check{meanError, j.allowedError(), j.MAE, metrics.AtMost(j.MAE, j.allowedError())}
	case j.Kappa.Reason == metrics.TooManyValues:
		g.Agreement = check("F1", j.Micro.F1, gates.JudgeKappa)
	case applies(j.Jaccard):
		g.Agreement = check(jaccardKappa, j.Kappa, gates.JudgeKappa)
	case applies(j.Kappa):
		g.Agreement = check(c.PairStatistic(), j.Kappa, gates.JudgeKappa)
	default:
		g.Agreement = check(spanF1, j.F1, gates.JudgeKappa)
	}
	if g.Decision = g.Agreement.Decision; g.MAE != nil {
		g.Decision = g.And(g.MAE.Decision)
	} else if weakest := j.weakestClass(); weakest != nil {
		g.Weakest = weakest.Level
	}
	if j.drawn.lacksStrata() {
		g.Outcome = metrics.Undecided
		return g
	}
	g.Passed = g.Outcome == metrics.Met || gates.Rule == "point" && g.PointRule
	return g
}

// weakestClass is the one of lowest recall, or nil if the consensus has none.
func (j *Judge) weakestClass() *Class {
	if len(j.Classes) == 0 {
		return nil
	}
	weakest := slices.MinFunc(j.Classes, func(a, b Class) int { return lowestFirst(a.Recall, b.Recall) })
	if !weakest.Recall.Defined() {
		return nil
	}
	return &weakest
}
