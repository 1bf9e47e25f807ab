package pair

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// The sizes of a session.
const (
	DefaultSize = 8
	MaxSize     = 100
)

// ErrOpen refuses a second session.
var ErrOpen = errors.New("a pair session is open already")

// Plan asks for a session. The zero Plan takes clear high, middle and low items and ambiguous
// ones as far as earlier scores tell, and random ones for the rest.
type Plan struct {
	Size      int
	Seed      uint64
	Items     []string // ids, picked by hand
	Where     []record.Field
	Criterion string // whose scores to go by; by default the first
	Fresh     bool   // only items that nobody has been shown
}

// discussed holds the items of earlier sessions, which a draw takes last.
var discussed = store.Table[record.ItemNo]{Name: "pair-items"}

// Start opens a session for others to join. Only a lead may.
func Start(actor *study.Actor, plan Plan) error {
	if err := actor.RequireLead(); err != nil {
		return err
	}
	plan.Size, plan.Seed = cmp.Or(len(plan.Items), plan.Size, DefaultSize), cmp.Or(plan.Seed, study.NewSeed())
	if plan.Size < 1 || plan.Size > MaxSize {
		return problem.New("a pair session has 1 to %d items", MaxSize).Fix("for more, open a round: jury round new")
	}
	s := actor.Study
	if err := actor.View(func(tx *store.Tx) error { return refuseSecond(tx, s.Now()) }); err != nil {
		return err // before the draw, so that joining is as quick in a large study as in a small one
	}
	if err := cmp.Or(s.Reload(), s.NeedsRound()); err != nil {
		return err
	}
	heads, err := s.Heads()
	if err != nil {
		return err
	}
	scores, err := plan.scores(actor)
	if err != nil {
		return err
	}
	return actor.Update(func(tx *store.Tx) error {
		r, err := enter(s, tx)
		if err != nil {
			return err
		}
		if err := refuseSecond(tx, r.now); err != nil {
			return err
		}
		slots, err := plan.choose(r, heads, scores)
		if err != nil {
			return err
		}
		r.session = session{ID: rand.Text(), Host: actor.Name, Until: r.now.Add(lifetime), Phase: blind.Gathering}
		for _, slot := range slots {
			r.Items = append(r.Items, item{No: slot.Item})
		}
		return errors.Join(r.sealed.Empty(tx), r.save())
	})
}

func refuseSecond(tx *store.Tx, now time.Time) error {
	status, err := Current(tx, now)
	if status.Open {
		return ErrOpen
	}
	return err
}

// End closes the open session from outside it. Votes that were not revealed are saved.
func End(actor *study.Actor) error {
	if err := actor.RequireLead(); err != nil {
		return err
	}
	return actor.Update(func(tx *store.Tx) error {
		r, err := enter(actor.Study, tx)
		if err != nil {
			return err
		}
		if !r.openAt(r.now) {
			return problem.New("no pair session is open").Fix("start one with: jury pair")
		}
		return errors.Join(r.end(), r.save())
	})
}

func (p Plan) scores(actor *study.Actor) (map[record.ItemNo]rounds.Score, error) {
	if len(p.Items) > 0 {
		return nil, nil
	}
	return rounds.Scores(actor, p.Criterion)
}

func (p Plan) choose(r *room, heads []record.Head, scores map[record.ItemNo]rounds.Score) ([]record.Slot, error) {
	rubric, _ := r.study.Rubric()
	pool, err := rounds.ReadPool(r.study, r.tx, heads, rubric)
	if err != nil {
		return nil, err
	}
	if len(p.Items) > 0 {
		return pool.Pick(p.Items)
	}
	before, err := discussed.All(r.tx)
	if err != nil {
		return nil, err
	}
	slots := pool.Matching(func(h *record.Head) bool { return h.Matches(p.Where) && (!p.Fresh || !pool.Shown(h.No)) })
	if len(slots) == 0 {
		return nil, problem.New("there is no item for a pair session to take").Fix("import more items, or ask for less with --where and --fresh")
	}
	// A place in the order must not hint at a score.
	return queue.Order(p.mix(pool, slots, scores, before), p.Seed), nil
}

// mix draws evenly from each kind of scored item, and makes up the number from unseen items, then from any.
func (p Plan) mix(pool *rounds.Pool, slots []record.Slot, scores map[record.ItemNo]rounds.Score, before []record.ItemNo) (chosen []record.Slot) {
	const ambiguous = "" // no stratum has this name
	kinds, sizes := map[string][]record.Slot{}, map[string]int{}
	var unseen, seen, again []record.Slot
	for _, slot := range slots {
		_, wasDiscussed := slices.BinarySearch(before, slot.Item)
		switch score, scored := scores[slot.Item]; {
		case wasDiscussed:
			again = append(again, slot)
		case scored:
			if score.Ambiguous {
				score.Stratum = ambiguous
			}
			kinds[score.Stratum] = append(kinds[score.Stratum], slot)
			sizes[score.Stratum]++
		case pool.Shown(slot.Item):
			seen = append(seen, slot)
		default:
			unseen = append(unseen, slot)
		}
	}
	for kind, share := range queue.Shares(sizes, p.Size) {
		chosen = append(chosen, pool.Sample(kinds[kind], share, p.Seed)...)
	}
	for _, rest := range [][]record.Slot{unseen, seen, again} {
		chosen = append(chosen, pool.Sample(rest, p.Size-len(chosen), p.Seed)...)
	}
	return chosen
}
