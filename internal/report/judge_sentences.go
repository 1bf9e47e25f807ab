package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
)

// Verdict says whether the judge can stand in for the raters.
func (j *Judge) Verdict() Verdict {
	g := &j.Gate
	v, why := Verdict{Outcome: g.Outcome}, g.Agreement.Estimate.Reason
	switch {
	case j.Judged > 0 && j.Failed == j.Judged:
		v.Lead, v.Advice = j.Name+" gave no usable verdict.", "Every call failed: "+j.causes()+"."
	case j.Items == 0:
		v.Lead, v.Advice = j.Name+" cannot be checked yet.", "None of the items that it judged has a human consensus. Label some of them."
	case j.drawn.lacksStrata():
		v.Lead, v.Advice = "It is too early to tell whether "+j.Name+" can stand in for the raters.", unseenAdvice(j.drawn.unseen)
	case g.Outcome == metrics.NotMet:
		v.Lead, v.Advice = j.Name+" cannot stand in for the raters.", j.evidence()+"."+j.remedy()
	case why == metrics.NoVariation || why == metrics.EmptyDenominator:
		v.Lead = j.Name + " cannot be checked on these items."
		v.Advice = "It or the raters gave every item the same answer, so " + g.Agreement.Statistic + " is undefined. Label items that deserve other answers."
	case !g.Agreement.Estimate.HasInterval:
		v.Lead, v.Advice = "It is too early to tell whether "+j.Name+" can stand in for the raters.", "Label more of the items that it judged, from several prompts."
	case g.Outcome == metrics.Met:
		v.Lead, v.Advice = j.Name+" can stand in for the raters.", j.evidence()+", with the whole interval."
	case g.PointRule:
		v.Lead, v.Advice = j.Name+" looks good enough, but that is not certain yet.", j.evidence()+(&Gate{Decision: g.Decision}).toSettle()
	default:
		v.Lead, v.Advice = j.Name+" looks too weak, but that is not certain yet.", j.evidence()+(&Gate{Decision: g.Decision}).toSettle()
	}
	return v
}

func (j *Judge) evidence() string {
	g := &j.Gate
	text := g.Agreement.against()
	if !g.Agreement.Estimate.Defined() {
		text = Capital(g.Agreement.Statistic) + " is " + Plain.Full(g.Agreement.Estimate)
	}
	if g.MAE == nil {
		return text
	}
	relation, joint := "over", ", and"
	if g.MAE.PointRule {
		relation = "within"
	}
	if g.MAE.PointRule != g.Agreement.PointRule {
		joint = ", while"
	}
	return fmt.Sprintf("%s%s its mean error of %s is %s the %s allowed", text, joint, Plain.Value(j.MAE), relation, Plain.Number(g.MAE.Threshold))
}

func (j *Judge) remedy() string {
	if g := &j.Gate; g.MAE != nil && g.Agreement.PointRule && j.CorrectedMAE.Defined() && j.CorrectedMAE.Value <= g.MAE.Threshold {
		return " It orders items well, and the linear correction would bring its error within bounds."
	}
	return " Read its misses, then change its prompt or model."
}

func (j *Judge) causes() string {
	causes := make([]string, len(j.Failures))
	for i, f := range j.Failures {
		causes[i] = Thousands(f.Samples) + " " + string(f.Cause)
	}
	return List(causes, len(causes))
}

// Doubt is the warning that must come before any verdict on a judge, or nil if the raters agree.
func (c *Criterion) Doubt() *Verdict {
	switch k := &c.Gate.Kappa; {
	case c.Labels == 0 || c.Gate.PointRule || k.Estimate.Reason == metrics.NoVariation:
		return nil
	case !k.Estimate.Defined():
		return &Verdict{metrics.Undecided, "It is not known whether the raters agree among themselves.", "A judge is only as well checked as their labels are sound. Have a second rater label some of the same items."}
	}
	return &Verdict{
		c.Gate.Outcome, "The raters do not agree among themselves.",
		c.Gate.weakPart().against() + ", so their consensus is a weak test of any judge. Settle the rubric first.",
	}
}

// Findings are the sentences that qualify the verdict, most useful first.
func (j *Judge) Findings() (out []string) {
	for _, sentence := range []string{j.altTestFinding(), j.recallFinding(), j.biasFinding()} {
		if sentence != "" {
			out = append(out, sentence)
		}
	}
	out = append(out, j.Sway.findings()...)
	var worse []string
	for _, b := range j.Errors {
		for _, part := range b.Parts {
			if part.Worse && b.Field != "consensus" {
				worse = append(worse, b.Field+" "+part.Value)
			}
		}
	}
	if worse != nil {
		out = append(out, "It errs clearly more on: "+List(worse, 5)+".")
	}
	return append(out, j.Caveats()...)
}

func (j *Judge) altTestFinding() string {
	const name = "the alternative annotator test"
	t := &j.AltTest
	switch {
	case j.Items == 0:
		return ""
	case t.Passed == nil:
		return fmt.Sprintf("Comparing it with one more human (%s) takes three raters who each share %d judged items with another.", name, metrics.AltTestItems)
	}
	lead := "It is not shown to be as good as one more human"
	if *t.Passed {
		lead = "It is about as good as one more human"
	}
	return fmt.Sprintf("%s: it could replace %d of %s (%s), and is at least as close to the others on %s of items.",
		lead, int(math.Round(*t.WinningRate*float64(t.Raters))), Count(t.Raters, "rater"), name, Percent.Number(*t.Advantage))
}

func (j *Judge) recallFinding() string {
	weakest, unit := j.weakestClass(), "item"
	if j.Gate.Weakest == "" || weakest.Recall.Value == 1 {
		return ""
	}
	if applies(j.IoU) {
		unit = "span"
	}
	return fmt.Sprintf("Lowest recall: %q, which it finds in %s of %s.", weakest.Level, Percent.Value(weakest.Recall), Count(weakest.Recall.N, unit))
}

func (j *Judge) biasFinding() string {
	if !j.Bias.Excludes(0) || math.Abs(j.Bias.Value) < j.widestGap()/50 {
		return ""
	}
	way := "lenient, scoring %s higher"
	if j.Bias.Value < 0 {
		way = "strict, scoring %s lower"
	}
	return fmt.Sprintf("It is "+way+" than the raters on average.", Plain.Number(math.Abs(j.Bias.Value)))
}

// correctionFinding is empty unless a correction was fitted.
func (j *Judge) correctionFinding() string {
	line := j.Correction
	if line == nil {
		return ""
	}
	sign := "+"
	if line.Intercept < 0 {
		sign = "−"
	}
	text := fmt.Sprintf("The fitted line is human = %s × judge %s %s.", Plain.Number(line.Slope), sign, Plain.Number(math.Abs(line.Intercept)))
	if j.CorrectedMAE.Defined() {
		text += fmt.Sprintf(" Correcting by it takes the mean error from %s to %s, on prompts left out of the fit.", Plain.Value(j.MAE), Plain.Value(j.CorrectedMAE))
	}
	return text
}

func (s *Sway) findings() (out []string) {
	add := func(flagged bool, bias, format string, args ...any) {
		lead := "No clear " + bias + " bias: "
		if flagged {
			lead = Capital(bias) + " bias: "
		}
		out = append(out, lead+fmt.Sprintf(format, args...)+".")
	}
	if p := s.Position; p != nil && p.FirstSlot.Defined() {
		add(p.Flagged, "position", "it picks the response shown first %s of the time, and keeps its verdict in both orders on %s of %s",
			Percent.Full(p.FirstSlot), Percent.Value(p.Consistency), Count(p.Consistency.N, "item"))
	}
	leaning := func(l *metrics.Leaning, bias, favoured string) {
		if l != nil {
			add(l.Flagged, bias, "it picks %s on %s of %s and raters on %s, a difference of %s",
				favoured, Percent.Value(l.Judge), Count(l.Judge.N, "item"), Percent.Value(l.Human), SignedPercent.Full(l.Difference))
		}
	}
	leaning(s.Longer, "length", "the longer response")
	if e := s.Length; applies(e) && e.Defined() {
		add(math.Abs(e.Value) >= max(0.2, 2/math.Sqrt(float64(e.N))), "length",
			"Spearman between a response's length and how far it scores above raters is %s", Signed.Value(e))
	}
	own := "its own model (" + List(s.OwnModels, 3) + ")"
	if leaning(s.OwnWins, "own-model", own); applies(s.Own) && s.Own.Defined() {
		add(s.Own.Excludes(0), "own-model", "its mean bias on %s, minus that on the others, is %s", own, Signed.Full(s.Own))
	}
	return out
}

// Caveats say what qualifies the figures: above all, which verdicts and labels are in no figure, and why.
func (j *Judge) Caveats() (out []string) {
	add := func(n int, format string) {
		if n > 0 {
			out = append(out, fmt.Sprintf(format, Count(n, "item")))
		}
	}
	if j.Failed > 0 && j.Failed < j.Judged {
		out = append(out, fmt.Sprintf("It failed on %s of %s (%s). Failures are left out, never scored.", Thousands(j.Failed), Count(j.Judged, "item"), j.causes()))
	} else if j.Failed == 0 && len(j.Failures) > 0 {
		out = append(out, fmt.Sprintf("Some of its %s failed (%s), and are left out.", Count(j.Samples, "sample"), j.causes()))
	}
	if applies(j.Jaccard) && j.Version == record.Imported && slices.ContainsFunc(j.Failures, func(f Failure) bool { return f.Cause == record.FailedEmpty }) {
		out = append(out, "An empty verdict is a failure. If it stands for none of the options, write [] in its place.")
	}
	if !j.criterion.Scale.HasNumbers() { // where their mean is what counts
		add(j.Split, "Its samples were evenly split on %s.")
	}
	add(j.LeftOut.NoConsensus, "Left out for want of a consensus: %s. Those are the hard ones, so this flatters the judge.")
	add(j.LeftOut.Examples, "Left out as examples in the rubric that it was shown: %s.")
	add(j.LeftOut.Tuning, "Left out as the half that its prompt was tuned on: %s.")
	add(j.LeftOut.OutsideSample, "Left out as labeled outside the sample that was drawn for it: %s.")
	add(j.Informed, "On %s, the consensus has labels given after seeing others' answers or a verdict.")
	if j.Weighted {
		out = append(out, "The sample was drawn in strata. Estimates are weighted to stand for all that could be drawn; counts and plots are not.")
	}
	out = append(out, j.criterion.selectionFindings()...)
	if len(j.Served) > 1 {
		out = append(out, "Its verdicts came from several models: "+strings.Join(j.Served, ", ")+".")
	}
	return out
}

// JudgesVerdict sums up the gates of the criterion's judges, of which there must be one.
func (c *Criterion) JudgesVerdict() Verdict {
	judges := c.bestJudgesFirst()
	best := judges[0]
	v := best.Verdict()
	switch {
	case len(judges) == 1 || !best.Gate.Agreement.Estimate.HasInterval:
	case v.Outcome == metrics.NotMet:
		v.Lead, v.Advice = "No judge can stand in for the raters.", "The closest is "+best.Name+". "+v.Advice
	case v.Outcome == metrics.Met && judges[1].Gate.Outcome == metrics.Met:
		var names []string
		for _, j := range judges {
			if j.Gate.Outcome == metrics.Met {
				names = append(names, j.Name)
			}
		}
		v.Lead, v.Advice = List(names, 4)+" can each stand in for the raters.", "The closest is "+best.Name+". "+v.Advice
	}
	return v
}

// FailingJudges words each judge's gate that is not passed.
func (r *Report) FailingJudges() (failing []string) {
	for _, c := range r.Criteria {
		for _, j := range c.Judges {
			if !j.Gate.Passed {
				failing = append(failing, j.Name+" on "+c.ID+" is "+string(j.Gate.Outcome))
			}
		}
	}
	return failing
}

// judgeMethods continues Methods.
func (r *Report) judgeMethods() (text string) {
	var results []string
	weighted := false
	for _, c := range r.Criteria {
		for _, j := range c.Judges {
			if k := &j.Gate.Agreement; k.Estimate.HasInterval {
				results = append(results, fmt.Sprintf("%s = %s for %s on %s (95%% CI %s, n = %s)",
					k.Statistic, Plain.Value(k.Estimate), j.Name, c.ID, Plain.Interval(k.Estimate), Thousands(j.Items)))
			}
			weighted = weighted || j.Weighted
		}
	}
	if results != nil {
		text = " Judges were compared with the consensus, with failed calls treated as missing: " + List(results, 12) + "."
	}
	if weighted {
		text += " Those figures were weighted by the inverse of each stratum's sampling rate."
	}
	return text
}
