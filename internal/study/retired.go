package study

import (
	"errors"
	"slices"

	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Retirement names the criteria whose levels have changed since a version of the rubric, and those that
// hang on them. Levels may change while the open round has no label on them, but an answer may be on
// its way: on a screen, sealed or in a pack.
type Retirement struct {
	round    int // the open one
	criteria []string
}

// Retired compares a version of the rubric with the one in force.
func Retired(tx *store.Tx, version int) (r Retirement, err error) {
	round, errRound := tx.LatestRound()
	then, errThen := tx.Rubric(version)
	now, _, errNow := tx.LatestRubric()
	if err = errors.Join(errRound, errThen, errNow); err != nil || !round.Open() {
		return r, err
	}
	r.round = round.Number
	for _, c := range then.Criteria {
		hangsOnOne := slices.ContainsFunc(c.When, func(when rubrics.Condition) bool { return slices.Contains(r.criteria, when.Criterion) })
		if hangsOnOne || then.LevelsDiffer(now, c.ID) {
			r.criteria = append(r.criteria, c.ID)
		}
	}
	return r, nil
}

// roundOf keeps such an answer out of the open round, which then still asks the question under its new levels.
func (r Retirement) roundOf(criterion string, round int) int {
	if round == r.round && slices.Contains(r.criteria, criterion) {
		return 0
	}
	return round
}
