package study

import (
	"errors"
	"slices"

	"github.com/jury/jury/store"
)

// Retirement names the criteria whose levels have changed since a version of the rubric. That is allowed
// while the open round has no label on them, but an answer may be on its way: on a screen, sealed or in a pack.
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
	return Retirement{round.Number, slices.DeleteFunc(then.IDs(), func(id string) bool { return !then.LevelsDiffer(now, id) })}, nil
}

// roundOf keeps such an answer out of the open round, which then still asks the question under its new levels.
func (r Retirement) roundOf(criterion string, round int) int {
	if round == r.round && slices.Contains(r.criteria, criterion) {
		return 0
	}
	return round
}
