package study

import (
	"math/rand/v2"
	"time"

	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// NewSeed picks a seed that is short enough to type again.
func NewSeed() uint64 { return 1 + rand.Uint64N(999_999) }

// Enrol gives newly imported items their place, inside the transaction that publishes them. The first
// items open round 1, with all of them or a pilot of so many. Later ones join a round that holds everything.
func Enrol(tx *store.Tx, slots []record.Slot, pilot int) error {
	round, err := tx.LatestRound()
	if err != nil || len(slots) == 0 {
		return err
	}
	if round.Number == 0 {
		round = record.Round{Number: 1, Opened: time.Now(), Seed: NewSeed(), Strategy: record.DrawAll, Growing: true}
		if _, round.Version, err = tx.LatestRubric(); err != nil {
			return err
		}
		if pilot > 0 {
			round.Strategy, round.Growing, slots = record.DrawRandom, false, queue.Sample(slots, pilot, round.Seed)
		}
	} else if !round.Open() || !round.Growing {
		return nil
	}
	return tx.ExtendRound(&round, queue.Order(slots, round.Seed))
}
