package rounds

import (
	"slices"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
)

// ByJudge, alone or as "judge:CRITERION", stratifies a round by the judges' verdicts. Only judged items are drawn.
const ByJudge = "judge"

// judgeStrata goes by the first criterion that has verdicts, unless one is named.
func judgeStrata(actor *study.Actor, by string) (map[record.ItemNo]string, error) {
	used, err := verdicts.For(actor).InUse()
	if err != nil {
		return nil, err
	}
	_, id, _ := strings.Cut(by, ":")
	rubric, _ := actor.Study.Rubric()
	for i := range rubric.Criteria {
		c := &rubric.Criteria[i]
		if id != "" && rubric.Criterion(id) != c || !slices.ContainsFunc(used, func(v record.JudgeVersion) bool { return strings.EqualFold(v.Criterion, c.ID) }) {
			continue
		}
		scores, err := judgesScores(actor, c)
		strata := make(map[record.ItemNo]string, len(scores))
		for item, score := range scores {
			strata[item] = score.Stratum
		}
		return strata, err
	}
	return nil, problem.New("there are no verdicts to draw by %s", by).Fix("run jury judge run first; the criteria are %s", strings.Join(rubric.IDs(), ", "))
}
