package rounds

import (
	"fmt"
	"slices"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// Extended is a round that has grown.
type Extended struct {
	record.Round
	Asked, Added int
}

// Extend adds random fresh items to the open round. The gate tests one round, so this is how its interval narrows.
func Extend(actor *study.Actor, size int) (Extended, error) {
	heads, err := actor.Study.Heads()
	if err != nil {
		return Extended{}, err
	}
	done := Extended{Asked: size}
	done.Round, err = changeOpenRound(actor, func(tx *store.Tx, round *record.Round) error {
		if !round.Extendable() {
			return problem.New("round %d (%s) is not a random sample of fresh items, so it cannot be extended", round.Number, Describe(*round)).
				Fix("open one that is with: jury round new --size %d", size)
		}
		rubric, _, err := tx.LatestRubric()
		if err != nil {
			return err
		}
		pool, err := ReadPool(actor.Study, tx, heads, rubric)
		if err != nil {
			return err
		}
		order, err := tx.Order(*round)
		if err != nil {
			return err
		}
		slots := pool.beyond(order, round.Where)
		if len(slots) == 0 {
			return problem.New("no fresh item is left to add to round %d", round.Number).Fix("add some with: jury import items FILE")
		}
		slots = pool.Sample(slots, size, round.Seed)
		done.Added = len(slots)
		return tx.ExtendRound(round, queue.Order(slots, round.Seed))
	})
	return done, err
}

// beyond lists the fresh items that a round does not hold yet.
func (p *Pool) beyond(order []record.Slot, where []record.Field) []record.Slot {
	held := make(map[record.ItemNo]bool, len(order))
	for _, slot := range order {
		held[slot.Item] = true
	}
	slots := p.Matching(func(h *record.Head) bool { return h.Matches(where) })
	return slices.DeleteFunc(slots, func(s record.Slot) bool { return held[s.Item] || p.Shown(s.Item) })
}

// Lines tell the lead what happened.
func (e Extended) Lines() []string {
	added := fmt.Sprintf("Added %s to round %d, which now has %s.", report.Count(e.Added, "item"), e.Number, report.Thousands(e.Size))
	return append([]string{added}, shortfall(e.Added, e.Asked)...)
}

func shortfall(drawn, asked int) []string {
	if drawn >= asked {
		return nil
	}
	return []string{fmt.Sprintf("That is fewer than %d, because no more could be drawn.", asked)}
}
