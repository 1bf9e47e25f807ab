package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/metrics"
)

// Methods is a paragraph that describes the analysis, for a paper or pull request.
func (r *Report) Methods() string {
	return strings.Join(slices.Concat(r.labelingMethods(), r.agreementMethods(), r.consensusMethods()), " ") + r.judgeMethods()
}

func (r *Report) labelingMethods() []string {
	out := []string{fmt.Sprintf("%s gave %s to %s.", Count(len(r.Raters), "rater"), Count(r.Labels, "label"), Count(r.Items, "item"))}
	if filter := r.Filter.String(); filter != "" {
		out = append(out, "The analysis covers only "+filter+".")
	}
	var excluded []string
	for _, kind := range []string{"rater", "item", "import"} {
		if n := len(slices.DeleteFunc(slices.Clone(r.Exclusions), func(e Exclusion) bool { return e.Kind != kind })); n > 0 {
			excluded = append(excluded, Count(n, kind))
		}
	}
	if excluded != nil {
		out = append(out, "The analysis excludes "+List(excluded, 3)+".")
	}
	if r.data.Imported {
		out = append(out, "Labels made outside jury were assumed to have been given independently.")
	}
	if r.data.Collected {
		out = append(out, "Raters who labeled in jury saw items in shuffled order with model names masked, and only the labels that they gave before seeing anyone else's count toward agreement.")
	}
	unblinded := map[string]bool{}
	for _, u := range r.data.Unblinded {
		unblinded[u.Rater] = true
	}
	if len(unblinded) > 0 {
		out = append(out, Count(len(unblinded), "rater")+" chose to see model names before finishing.")
	}
	if slices.ContainsFunc(r.Criteria, func(c *Criterion) bool { return c.Skipped > 0 }) {
		out = append(out, "Skipped answers were treated as missing.")
	}
	return out
}

func (r *Report) agreementMethods() (out []string) {
	for _, c := range r.Criteria {
		if c.Earlier || !c.Agreement.Headline.HasInterval {
			continue
		}
		a := &c.Agreement
		sentence := fmt.Sprintf("For %s, %s", c.ID, a.cited())
		if alpha, level := c.usualAlpha(); alpha.Defined() && applies(alpha) && alpha != a.Headline {
			sentence += fmt.Sprintf(", Krippendorff's %s alpha = %s", level, Plain.Value(alpha))
		}
		if c.Scale.Kind != metrics.Continuous {
			sentence += " and exact agreement was " + Percent.Value(a.Exact)
		}
		if g := &c.Gate; g.Round != 0 && g.Summary.Headline.HasInterval {
			sentence += fmt.Sprintf(" over all items; in round %d, %s", g.Round, g.Summary.cited())
		}
		out = append(out, sentence+".")
	}
	if r.prompts == nil {
		return append(out, "Intervals come from influence functions with a small-sample adjustment; prompts were unknown, so items were treated as independent.")
	}
	return append(out, "Intervals come from influence functions with a small-sample adjustment, and are clustered by prompt.")
}

func (s *Summary) cited() string {
	return fmt.Sprintf("%s = %s (95%% CI %s, n = %s)", s.Statistic, Plain.Value(s.Headline), Plain.Interval(s.Headline), Thousands(s.Headline.N))
}

func (c *Criterion) usualAlpha() (alpha metrics.Estimate, level string) {
	switch {
	case c.Scale.Kind == metrics.Continuous:
		return c.Agreement.AlphaInterval, "interval"
	case c.Ordered():
		return c.Agreement.AlphaOrdinal, "ordinal"
	}
	return c.Agreement.AlphaNominal, "nominal"
}

func (r *Report) consensusMethods() (out []string) {
	var methods []string
	var reviewed, compared, ranked bool
	for _, c := range r.Criteria {
		if !slices.Contains(methods, c.Consensus.Method) {
			methods = append(methods, c.Consensus.Method)
		}
		reviewed = reviewed || c.Consensus.Settled > 0
		ranked = ranked || c.Models != nil && c.Models.Measure == WinRate
		compared = compared || c.Models != nil && c.Models.Measure == MeanScore && len(c.Models.Ranking) > 1
	}
	if reviewed {
		out = append(out, "Each item's consensus was the answer settled in review, if any, and else was taken by "+List(methods, len(methods))+".")
	} else if methods != nil {
		out = append(out, "Each item's consensus was taken by "+List(methods, len(methods))+".")
	}
	if compared {
		out = append(out, "Models were compared by their mean consensus and by paired differences on shared prompts, without adjustment for multiple comparisons.")
	}
	if ranked {
		out = append(out, "Models were ranked by a Bradley-Terry fit in which a tie counts as half a win, without adjustment for multiple comparisons.")
	}
	return out
}
