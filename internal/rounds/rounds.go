// Package rounds opens and closes the rounds of a study, and draws their items. Only leads may.
package rounds

import (
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// A mark in the store's index holds its round in 16 bits.
const maxRounds = 1<<16 - 1

// Opened is a new round, and what its lead should know of the draw.
type Opened struct {
	record.Round
	Replaced int // the round that closed to make way, or 0
	Asked    int // the size that was asked for, or 0
	// OnShownPrompts counts its items that are fresh, but whose prompt someone has seen with another response.
	OnShownPrompts int
}

// New closes the open round, if there is one, and opens the next under rubric.yaml as it stands.
// If the draw fails, nothing changes.
func New(actor *study.Actor, plan Plan) (Opened, error) {
	if err := actor.RequireLead(); err != nil {
		return Opened{}, err
	}
	plan, err := plan.complete()
	if err != nil {
		return Opened{}, err
	}
	s := actor.Study
	if err := s.Reload(); err != nil {
		return Opened{}, err
	}
	heads, err := s.Heads()
	if err != nil {
		return Opened{}, err
	}
	if plan.Strata == nil && asksFor(ByJudge, plan.By, heads) {
		plan.By = ByJudge + plan.By[len(ByJudge):] // reports know the sample by this spelling
		if plan.Strata, err = judgeStrata(actor, plan.By); err != nil {
			return Opened{}, err
		}
	}
	if plan.Strata == nil && asksFor(ByScore, plan.By, heads) {
		if plan.Strata, err = scoreStrata(actor, plan.By, heads); err != nil {
			return Opened{}, err
		}
	}
	var opened Opened
	err = actor.Update(func(tx *store.Tx) (err error) {
		opened, err = open(s, tx, heads, plan)
		return err
	})
	if err != nil {
		return Opened{}, err
	}
	return opened, s.Reload()
}

func open(s *study.Study, tx *store.Tx, heads []record.Head, plan Plan) (Opened, error) {
	last, err := tx.LatestRound()
	if err != nil {
		return Opened{}, err
	}
	if last.Number == maxRounds {
		return Opened{}, problem.New("a study holds at most %d rounds", maxRounds).Fix("start a new study")
	}
	rubric := s.EditedRubric()
	pool, err := ReadPool(s, tx, heads, rubric)
	if err != nil {
		return Opened{}, err
	}
	opened := Opened{
		Asked: plan.Size, Number: last.Number + 1, Opened: s.Now(), Seed: plan.Seed, Strategy: plan.Strategy, By: plan.By,
		Where: plan.Where, Raters: plan.Raters, Repeat: plan.Repeat, Growing: plan.takesEverything(),
	}
	slots, err := pool.draw(plan, &opened.Round)
	if err != nil {
		return Opened{}, err
	}
	for _, slot := range slots {
		if pool.onShownPrompt(slot) && !pool.Shown(slot.Item) {
			opened.OnShownPrompts++
		}
	}
	if last.Open() {
		opened.Replaced = last.Number
		if err := closeRound(s, tx, &last); err != nil {
			return Opened{}, err
		}
	}
	if opened.Version, err = tx.PutRubric(rubric); err != nil {
		return Opened{}, err
	}
	err = tx.ExtendRound(&opened.Round, queue.Order(slots, plan.Seed))
	return opened, err
}

func closeRound(s *study.Study, tx *store.Tx, round *record.Round) error {
	if err := study.GlimpsePlaces(tx); err != nil {
		return err
	}
	round.Closed = s.Now()
	return tx.PutRound(*round)
}

// Close ends the open round. The items that nobody was shown can be drawn again.
func Close(actor *study.Actor) (record.Round, error) {
	return changeOpenRound(actor, func(tx *store.Tx, round *record.Round) error { return closeRound(actor.Study, tx, round) })
}

// OpenResults lets raters over SSH see results before their queue is done, or takes that back.
// The items that each has yet to label are held back from them either way.
func OpenResults(actor *study.Actor, open bool) (record.Round, error) {
	return changeOpenRound(actor, func(tx *store.Tx, round *record.Round) error {
		round.ResultsOpen = open
		return tx.PutRound(*round)
	})
}

func changeOpenRound(actor *study.Actor, change func(*store.Tx, *record.Round) error) (round record.Round, err error) {
	if err := actor.RequireLead(); err != nil {
		return round, err
	}
	err = actor.Update(func(tx *store.Tx) (err error) {
		if round, err = tx.LatestRound(); err != nil {
			return err
		}
		if !round.Open() {
			return problem.New("no round is open").Fix("open one with: jury round new")
		}
		return change(tx, &round)
	})
	return round, err
}
