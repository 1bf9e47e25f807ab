package rounds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
)

// ByScore, alone or as "score:CRITERION", stratifies a round by earlier scores.
const ByScore = "score"

const (
	unscored  = "no score"
	undecided = "no consensus"

	// The middle of a scale from 0 to 1: on 1..5, from 2.5 to 3.5.
	middleFrom, middleTo = 0.375, 0.625

	ambiguousWidth = 0.5 // of raters' disagreement
	ambiguousShare = 0.6 // of judges' samples behind their verdict
)

// Score is what earlier labels say of an item or, if it has none, earlier verdicts.
type Score struct {
	Stratum   string // Low, Middle or High on a scale, and else the answer
	Ambiguous bool
}

// Scores goes by one criterion, or by the first if id is empty. It is for drawing items, and
// must never be shown: nobody's exposure is recorded.
func Scores(actor *study.Actor, id string) (map[record.ItemNo]Score, error) {
	rubric, _ := actor.Study.Rubric()
	c := rubric.Criterion(cmp.Or(id, rubric.Criteria[0].ID))
	if c == nil {
		return nil, problem.New("the rubric has no criterion %q", id).Fix("it has %s", strings.Join(rubric.IDs(), ", "))
	}
	scores, err := judgesScores(actor, c)
	if err != nil {
		return nil, err
	}
	ledger, err := actor.Study.Ledger()
	if err != nil {
		return nil, err
	}
	results := report.OfLedger(ledger, actor.Study.Settings())
	figures := results.Criterion(c.ID)
	if figures == nil {
		return scores, nil
	}
	for a := range results.Answers() {
		if a.Criterion == figures.ID {
			scores[a.No] = Score{stratumOf(figures.Criterion, a.Value), a.Value.IsZero()}
		}
	}
	cases, err := figures.Cases(figures.Disagreements.First(figures.Disagreements.Len))
	if err != nil {
		return nil, err
	}
	for one := range cases {
		var answers []rubrics.Value
		for _, given := range one.Labels {
			answers = append(answers, given.Blind)
		}
		if blind.SplitOf(figures.Criterion, answers).Width >= ambiguousWidth {
			scores[one.No] = Score{scores[one.No].Stratum, true}
		}
	}
	return scores, nil
}

func judgesScores(actor *study.Actor, c *rubrics.Criterion) (map[record.ItemNo]Score, error) {
	all, err := verdicts.For(actor).Current(verdicts.ValuesOnly)
	pooled := map[record.ItemNo][]record.Sample{}
	for _, series := range all {
		if strings.EqualFold(series.Criterion, c.ID) {
			for _, v := range series.Verdicts {
				pooled[v.Item] = append(pooled[v.Item], v.Samples...)
			}
		}
	}
	scores := make(map[record.ItemNo]Score, len(pooled))
	for item, samples := range pooled {
		verdict := record.Verdict{Samples: samples}
		vote := verdict.Vote()
		score := Score{stratumOf(c, vote.Value), vote.Share() < ambiguousShare}
		if mean, ok := verdict.Mean(); ok { // averaged scores seldom match, so it is their thirds that must
			score = Score{Stratum: stratumOf(c, rubrics.Number(mean))}
			others := slices.DeleteFunc(verdict.Values(), func(v rubrics.Value) bool { return stratumOf(c, v) == score.Stratum })
			score.Ambiguous = float64(vote.Valid-len(others)) < ambiguousShare*float64(vote.Valid)
		}
		if vote.Valid > 0 {
			scores[item] = score
		}
	}
	return scores, err
}

func stratumOf(c *rubrics.Criterion, v rubrics.Value) string {
	x, isNumber := v.Number()
	switch {
	case v.IsZero():
		return undecided
	case c.Compound() && len(v.Levels()) == 0:
		return "none"
	case c.Compound():
		return "some"
	case !c.Ordered():
		return v.String()
	case isNumber && c.Numeric():
		low, high := verdicts.Ends(c)
		return band((x-low)/(high-low), middleFrom, middleTo)
	}
	return band(float64(c.Position(v))/float64(len(c.Levels)-1), middleFrom, middleTo)
}

// asksFor lets metadata that is itself named as the word come first.
func asksFor(word, by string, heads []record.Head) bool {
	name, _, _ := strings.Cut(by, ":")
	return strings.EqualFold(name, word) && !slices.ContainsFunc(heads, func(h record.Head) bool {
		_, has := h.Field(by)
		return has
	})
}

func scoreStrata(actor *study.Actor, by string, heads []record.Head) (map[record.ItemNo]string, error) {
	_, id, _ := strings.Cut(by, ":")
	scores, err := Scores(actor, id)
	strata := make(map[record.ItemNo]string, len(heads))
	for i := range heads {
		strata[heads[i].No] = cmp.Or(scores[heads[i].No].Stratum, unscored)
	}
	return strata, err
}
