package study

import (
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/store"
)

// standing is where an item stands for one rater.
type standing uint8

const (
	outside standing = iota // not in the round, or not for this rater
	fresh
	begun   // others have finished it, but not enough of them
	taken   // enough others have finished it
	spoiled // the rater has been shown others' labels on it
	labeled
	skipped
	standings
)

func (s standing) open() bool { return s == fresh || s == begun }

// worklist is one rater's standing on every item of the round. It is derived from the log alone,
// and follows it a few marks at a time.
type worklist struct {
	rater string
	basis basis
	read  record.Seq

	heads  int // how many matches knows
	order  []record.Slot
	of     []standing // by ItemNo
	counts [standings]int

	trail   []visit // what the rater has labeled or skipped here, in order
	inTrail map[visit]bool
	extras  extras
	matches func(record.ItemNo) bool // the filters of the rater's groups
	lean    int                      // swapped items in the trail, less unswapped ones
	scratch sheet
}

// basis is what a worklist must be rebuilt for when it changes.
type basis struct {
	config                     *config
	round, imports, exclusions int
	open                       bool
}

func (b *board) basis() basis {
	return basis{b.config, b.round.Number, b.index.Imports(), len(b.out.events), b.round.Open()}
}

// matcher tells which items a rater's groups give them.
func matcher(config *settings.Settings, rater string, heads []record.Head) func(record.ItemNo) bool {
	wheres := filters(config, rater)
	return func(item record.ItemNo) bool {
		return len(wheres) == 0 || int(item) <= len(heads) &&
			slices.ContainsFunc(wheres, func(where settings.Where) bool { return heads[item-1].Matches(where) })
	}
}

// filters lists the rater's groups' filters. None means every item.
func filters(config *settings.Settings, rater string) []settings.Where {
	var all []settings.Where
	for _, group := range config.GroupsOf(rater) {
		if len(group.Where) > 0 {
			all = append(all, group.Where)
		}
	}
	return all
}

// headsFor reads the heads only for a rater whose groups filter on them.
func (s *Study) headsFor(rater string) ([]record.Head, error) {
	if len(filters(s.Settings(), rater)) == 0 {
		return nil, nil
	}
	return s.Heads()
}

func (w *worklist) catchUp(b *board, heads []record.Head) error {
	if now := b.basis(); now != w.basis {
		*w = worklist{rater: w.rater, basis: now, inTrail: map[visit]bool{}, extras: extras{settled: map[record.ItemNo]bool{}}}
	}
	if err := w.grow(b, heads); err != nil {
		w.basis = basis{}
		return err
	}
	me := b.index.Name(w.rater)
	var last store.Mark
	for _, m := range b.index.After(w.read) {
		if err := w.noteStandard(b, m); err != nil {
			return err
		}
		if m.Rater != me && !b.limited() {
			continue
		}
		// A closed round has no trail to go back along, since its results have been open to all.
		if m.Rater == me && b.round.Open() && (m.Kind == record.KindLabel || m.Kind == record.KindSkip) && m.Import() == 0 && m.Purpose() != record.Practice && b.inRound(m) {
			w.extendTrail(m)
		}
		if b.moves(m) && (m.Item != last.Item || m.Rater != last.Rater) {
			if err := w.refresh(b, m.Item, m.Rater == me); err != nil {
				return err
			}
			last = m
		}
	}
	// What this transaction wrote may yet be taken back, so it is read again next time.
	w.read = b.index.Durable()
	return b.failed
}

func (w *worklist) extendTrail(m store.Mark) {
	v := visit{item: m.Item, purpose: m.Purpose()}
	if w.inTrail[v] {
		return
	}
	if v.purpose != record.Work {
		w.extras.last[v.purpose] = w.place() + 1
		w.extras.count++
	}
	w.inTrail[v], w.trail = true, append(w.trail, v)
	if w.lean--; m.Swapped() {
		w.lean += 2
	}
}

// place counts the work in the trail.
func (w *worklist) place() int { return len(w.trail) - w.extras.count }

// grow takes in the items that have joined the round, so that an import does not make every rater read the whole log again.
func (w *worklist) grow(b *board, heads []record.Head) error {
	if w.matches != nil && len(w.order) == b.round.Size && w.heads == len(heads) {
		return nil
	}
	w.matches, w.heads = matcher(&b.settings, w.rater, heads), len(heads)
	count, err := b.tx.ItemCount()
	w.of = append(w.of, make([]standing, count+1-len(w.of))...)
	if err != nil || !b.round.Open() || !b.round.Includes(w.rater) {
		return err
	}
	order, err := b.tx.Order(b.round)
	if err != nil {
		return err
	}
	filtered := len(filters(&b.settings, w.rater)) > 0
	for _, slot := range order[len(w.order):] {
		if filtered && int(slot.Item) > len(heads) { // imported since the heads were read
			break
		}
		if w.order = order[:len(w.order)+1]; b.out.items[slot.Item] || !w.matches(slot.Item) {
			continue
		}
		w.of[slot.Item] = fresh
		if w.counts[fresh]++; w.read > 0 && b.index.Newest(slot.Item) > 0 {
			if err := w.refresh(b, slot.Item, true); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *worklist) standing(item record.ItemNo) standing {
	if int(item) >= len(w.of) {
		return outside
	}
	return w.of[item]
}

func (w *worklist) refresh(b *board, item record.ItemNo, own bool) error {
	now := w.standing(item)
	if own && now != outside {
		b.fill(&w.scratch, b.index.Name(w.rater), visit{item: item})
		now = b.ownStanding(&w.scratch)
	} else if !now.open() && now != taken { // others' work cannot change it
		return nil
	}
	if (now.open() || now == taken) && b.limited() {
		c, err := b.coverage(item)
		if err != nil {
			return err
		}
		if now = fresh; len(c.finished) >= c.needed {
			now = taken
		} else if len(c.finished) > 0 {
			now = begun
		}
	}
	w.counts[w.of[item]]--
	w.counts[now]++
	w.of[item] = now
	return nil
}

func (w *worklist) left() int { return w.counts[fresh] + w.counts[begun] }

func (w *worklist) progress() blind.Progress {
	done := w.counts[labeled] + w.counts[skipped]
	return blind.Progress{Done: done, Skipped: w.counts[skipped], Total: done + w.left()}
}

// next finishes what others have begun before it starts anything fresh.
func (w *worklist) next(path queue.Path, previous record.Slot, claims *claims) (record.Slot, bool) {
	for _, wanted := range []standing{begun, fresh} {
		if w.counts[wanted] == 0 {
			continue
		}
		slot, found := path.Next(w.order, previous, func(item record.ItemNo) bool { return w.of[item] == wanted && claims.free(item) })
		if found {
			return slot, true
		}
	}
	return record.Slot{}, false
}
