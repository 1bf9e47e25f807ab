package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Verdict says whether the best model is really ahead.
func (ms *Models) Verdict() Verdict {
	v, best := Verdict{Outcome: metrics.Undecided}, &ms.Ranking[0]
	switch {
	case ms.Measure == NoScore:
		v.Lead = "The options have no order, so the models are not ranked."
	case len(ms.Ranking) == 1:
		v.Lead = "There is only one model, " + best.Name + ", so there is nothing to compare."
	case best.Strength.Reason == metrics.Disconnected:
		v.Lead, v.Advice = "The models cannot be ranked.", "Some groups of them were never compared with each other; add comparisons that link them."
	case best.Rank == 0 || len(ms.Differences) == 0 || !ms.Differences[0].Estimate.Defined():
		v.Lead = "There is too little to rank the models on."
	default:
		return ms.leadOf(best)
	}
	return v
}

func (ms *Models) leadOf(best *Model) Verdict {
	var rivals []string
	shown := ms.Differences[0]
	for _, d := range ms.Differences[:len(ms.Ranking)-1] {
		if !d.Estimate.HasInterval || d.Estimate.Low <= 0 {
			if rivals = append(rivals, d.B); len(rivals) == 1 {
				shown = d
			}
		}
	}
	basis := "on " + Count(shown.Estimate.N, "shared prompt")
	if ms.Measure == WinRate {
		basis = "in Bradley-Terry strength"
	} else if !shown.Paired {
		basis = "on mostly different prompts, which may account for it"
	}
	evidence := fmt.Sprintf("Its lead over %s is %s %s.", shown.B, Signed.Full(shown.Estimate), basis)
	switch {
	case ms.drawn.lacksStrata():
		return Verdict{metrics.Undecided, "It is too early to compare the models.", unseenAdvice(ms.drawn.unseen)}
	case ms.drawn.unjudged > mostUnseen:
		return Verdict{
			metrics.Undecided, "These labels cannot compare the models.",
			"They were drawn only from items with a judge's verdict, which leaves out " + Percent.Number(ms.drawn.unjudged) + ". Label a random round, and give it with --round.",
		}
	case rivals == nil:
		return Verdict{metrics.Met, best.Name + " is really ahead.", evidence}
	case ms.Ranking[1].Rank == 1:
		return Verdict{metrics.Undecided, "No model is ahead: " + best.Name + " and " + ms.Ranking[1].Name + " are level.", "Label more prompts before choosing."}
	}
	return Verdict{
		metrics.Undecided, best.Name + " comes first, but is not clearly ahead of " + List(rivals, 3) + ".",
		evidence + " Label more prompts before choosing.",
	}
}

// ModelFindings are the sentences that qualify a comparison of models.
func (c *Criterion) ModelFindings() (out []string) {
	if ms := c.Models; ms != nil {
		if c.Gate.Outcome == metrics.NotMet {
			out = append(out, "Raters disagree on this criterion, so read these scores with care.")
		}
		if ms.Dropped > 0 {
			split := min(ms.Dropped, c.Consensus.Unresolved)
			if split > 0 {
				out = append(out, "Left out: "+Count(split, "item")+" on which raters split. Those are the close ones, so gaps may look larger than they are: settle them in jury review.")
			}
			if ms.Dropped > split {
				out = append(out, "Left out: "+Count(ms.Dropped-split, "item")+" with one model on both sides.")
			}
		}
		if ms.Measure == MeanScore && !c.Scale.HasNumbers() {
			out = append(out, fmt.Sprintf("Scores run from 0 for %s to %d for %s.", c.Bands[0], len(c.Bands)-1, c.Bands[len(c.Bands)-1]))
		}
		if ms.Weighted {
			out = append(out, "Items were drawn in strata. Scores are weighted to stand for all that could be drawn; counts are not.")
		}
		out = append(out, c.selectionFindings()...)
		var masked []string
		for _, m := range ms.Ranking {
			if m.Masked > 0 {
				masked = append(masked, m.Name+" in "+Count(m.Masked, "response"))
			}
		}
		if masked != nil {
			out = append(out, "A model's name was masked, which raters may have learned to recognise: "+List(masked, 5)+".")
		}
	}
	return append(out, c.Bias.findings()...)
}

// selectionFindings owns up to labeled items that are no sample of those that the report is about.
func (c *Criterion) selectionFindings() []string {
	selective, possible := map[int]bool{}, slices.ContainsFunc(c.report.data.Draws, c.report.narrows)
	for at := 0; possible && at < len(c.current.Labels); at++ {
		if round := c.report.data.round(int(c.current.detail(c.series, at).Round)); c.report.narrows(round) {
			selective[round.Number] = true
		}
	}
	if len(selective) == 0 {
		return nil
	}
	rounds := List(spellAll(slices.Sorted(maps.Keys(selective))), 6)
	return []string{"The items of round " + rounds + " were picked by hand or by a filter, so these figures describe them, and may not hold for all items."}
}

// narrows reports whether a round chose its items more narrowly than the report does.
func (r *Report) narrows(round record.Round) bool {
	chosen := record.Head{Meta: r.Filter.Where}
	inPlay := !round.Repeat || int(r.scope.Round) == round.Number
	return inPlay && (round.Strategy == record.DrawPicked || !chosen.Matches(round.Where))
}

func (b Bias) findings() (out []string) {
	rate := func(e metrics.Estimate, subject, unit, swayed string) {
		if !e.Defined() {
			return
		}
		if !e.Excludes(0.5) {
			swayed = "no clear bias"
		}
		out = append(out, fmt.Sprintf("%s won %s of %s: %s.", subject, Percent.Full(e), Count(e.N, unit), swayed))
	}
	rate(b.Left, "The response on the left", "choice", "position sways raters")
	rate(b.Longer, "The longer response", "item", "length goes with preference")
	if e := b.Length; e.Defined() {
		finding := "Length has little to do with score"
		if math.Abs(e.Value) >= max(0.3, 2/math.Sqrt(float64(e.N))) {
			finding = map[bool]string{true: "Longer responses score higher", false: "Longer responses score lower"}[e.Value > 0]
		} else if math.Abs(e.Value) >= 0.3 {
			finding = "There are too few items to tell whether length sways scores"
		}
		out = append(out, fmt.Sprintf("%s (Spearman %s, %s).", finding, Plain.Value(e), Count(e.N, "item")))
	}
	return out
}

// ConsensusFindings describe the criterion's consensus.
func (c *Criterion) ConsensusFindings() []string {
	k := &c.Consensus
	if c.Items == 0 {
		return nil
	}
	first := "By " + k.Method + ", on " + Count(k.Items, "item")
	if c.Type == rubrics.Spans && k.Method == majority {
		first = "By the spans that half or more of the raters marked, on " + Count(k.Items, "item")
	}
	if k.Settled > 0 {
		first += " (" + Thousands(k.Settled) + " settled in review)"
	}
	if c.Scale.HasNumbers() && k.Mean.Defined() {
		first += ": " + Plain.Full(k.Mean) + " on average"
	} else if k.Items > 0 {
		var counts []string
		for band, n := range k.Counts {
			if n > 0 {
				counts = append(counts, c.Bands[band]+" "+Thousands(n))
			}
		}
		first += ": " + List(counts, 12)
	}
	out := []string{first + "."}
	if k.Unresolved > 0 {
		out = append(out, "No consensus on "+Count(k.Unresolved, "item")+", where raters split: settle that in review.")
	}
	if k.Note != "" {
		out = append(out, k.Note)
	}
	if p := k.Composition; p != nil {
		out = append(out, fmt.Sprintf("As a set for calibrating a judge: %s good, %s middling, %s poor (the usual aim is 30%%, 40%%, 30%%).",
			Share(p.Good, k.Items), Share(p.Middling, k.Items), Share(p.Poor, k.Items)))
	}
	return out
}

// Describe says what the criterion is and how much was labeled.
func (c *Criterion) Describe() string {
	what := string(c.Type)
	switch {
	case c.Scale.HasNumbers():
		what += " " + c.series.value(c.Scale.Min()).String() + ".." + c.series.value(c.Scale.Max()).String()
	case c.Compound():
		what += " (" + List(c.LevelValues(), 6) + ")"
	case len(c.Bands) <= 6:
		what += " (" + strings.Join(c.Bands, ", ") + ")"
	}
	parts := []string{what, Count(c.Items, "item"), Count(c.Labels, "label"), Count(len(c.Raters), "rater")}
	if c.Unpaired > 0 {
		parts = append(parts, Count(c.Unpaired, "item")+" without two blind labels")
	}
	if c.Skipped > 0 {
		parts = append(parts, Thousands(c.Skipped)+" skipped")
	}
	return strings.Join(parts, " · ")
}

// Describe says how the composite is made up, and its mean.
func (c *Composite) Describe() string {
	parts := make([]string, len(c.Weights))
	for i, w := range c.Weights {
		parts[i] = Percent.Number(w.Share) + " " + w.Criterion
	}
	return fmt.Sprintf("%s, from %v to %v. Mean %s on %s.", List(parts, len(parts)), c.Min, c.Max, Plain.Full(c.Mean), Count(c.Mean.N, "item"))
}

// Describe says how much the report covers.
func (r *Report) Describe() string {
	parts := []string{Count(r.Items, "item"), Count(r.Labels, "label"), Count(len(r.Raters), "rater")}
	if filter := r.Filter.String(); filter != "" {
		parts = append(parts, "only "+filter)
	}
	return strings.Join(parts, " · ")
}

// Caveats are what a reader must know before the figures: assumptions, exclusions and flags.
func (r *Report) Caveats() []string {
	out := slices.Clone(r.Assumptions)
	var excluded []string
	for _, e := range r.Exclusions {
		about := Count(e.Labels, "label")
		if e.Note != "" {
			about += "; " + e.Note
		}
		excluded = append(excluded, e.Kind+" "+e.Name+" ("+about+")")
	}
	if excluded != nil {
		out = append(out, "Excluded from every figure: "+List(excluded, 20)+".")
	}
	var unblinded []string
	for _, u := range r.data.Unblinded {
		unblinded = append(unblinded, fmt.Sprintf("%s in round %d", u.Rater, u.Round))
	}
	if unblinded != nil {
		out = append(out, "Chose to unblind with blind work open: "+List(unblinded, 8)+".")
	}
	if r.Flagged > 0 {
		out = append(out, "Raters flagged "+Count(r.Flagged, "item")+".")
	}
	return out
}

// Withheld says what is kept from the viewer, or is empty.
func (r *Report) Withheld() string {
	var kept []string
	if r.Held > 0 {
		kept = append(kept, Count(r.Held, "item")+" still to label (counted in every figure, but not listed)")
	}
	if r.ModelsHidden {
		kept = append(kept, "model names, item ids and metadata")
	}
	if kept == nil {
		return ""
	}
	return "Held back so that " + r.Viewer + " stays blind: " + strings.Join(kept, "; ") + "."
}
