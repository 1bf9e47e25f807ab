package study

import (
	"maps"
	"slices"

	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// repeatGap is how many items must pass before one comes back, so that its answer is not simply remembered.
const repeatGap = 10

// extras is what a worklist knows of the checks and repeats slipped into the queue.
type extras struct {
	settled map[record.ItemNo]bool
	last    [record.Repeat + 1]int // by purpose: the place of the newest, plus 1
	count   int
}

// standard is the settlement that stands on one criterion of an item, if it names a value that still fits.
func (b *board) standard(item record.ItemNo, criterion int) (record.Event, bool, error) {
	var decided record.Decisions
	for seq, m := range b.index.OnItem(item) {
		if m.Kind != record.KindSettlement || m.Criterion != b.names[criterion] || b.excludesRater(m.Rater) || b.out.imports[m.Import()] {
			continue
		}
		e, err := b.tx.Event(seq)
		if err != nil {
			return e, false, err
		}
		if then, err := b.tx.Rubric(e.Version); err != nil {
			return e, false, err
		} else if !then.LevelsDiffer(b.rubric, e.Criterion) {
			decided = append(decided, &e)
		}
	}
	if e := decided.Standing().InForce(); e != nil && !e.Value.IsZero() {
		return *e, true, nil
	}
	return record.Event{}, false, nil
}

// isStandard reports whether an item has a settled answer that raters cannot look up in the rubric.
func (b *board) isStandard(item record.ItemNo) (bool, error) {
	if b.out.items[item] || b.isExample(item) {
		return false, nil
	}
	for i := range b.names {
		if _, stands, err := b.standard(item, i); stands || err != nil {
			return stands, err
		}
	}
	return false, nil
}

func (b *board) isExample(item record.ItemNo) bool {
	for _, m := range b.index.OnItem(item) {
		if m.Kind == record.KindExample {
			return true
		}
	}
	return false
}

func (w *worklist) noteStandard(b *board, m store.Mark) error {
	if b.settings.Drift.Checks == 0 || m.Kind != record.KindSettlement && m.Kind != record.KindExample {
		return nil
	}
	stands, err := b.isStandard(m.Item)
	if delete(w.extras.settled, m.Item); stands && w.matches(m.Item) {
		w.extras.settled[m.Item] = true
	}
	return err
}

func (s *step) plan(purpose record.Purpose) (plan queue.Extras, last int) {
	share := s.settings.Drift.Checks
	if purpose == record.Repeat {
		share = s.settings.Drift.Repeats
	}
	return s.path().Extras(uint64(purpose), share), s.desk.list.extras.last[purpose] - 1
}

// checks lists the settled items that the rater has had nothing to do with in this round.
// Those that they have never met come first, and are counted.
func (s *step) checks() (items []record.ItemNo, unseen int) {
	list, me := &s.desk.list, s.me()
	var seen []record.ItemNo
	for _, item := range slices.Sorted(maps.Keys(list.extras.settled)) {
		var met, lately bool
		for _, m := range s.index.OnItem(item) {
			met, lately = met || m.Rater == me, lately || m.Rater == me && s.inRound(m) && m.Kind != record.KindExposure && m.Kind != record.KindSettlement && m.Kind != record.KindComment
		}
		switch {
		case lately || list.standing(item).open():
		case met:
			seen = append(seen, item)
		default:
			items = append(items, item)
		}
	}
	return append(items, seen...), len(items)
}

// dueExtra seats the rater at a check or a repeat if one is due. The choice follows from the log alone,
// so a rater who leaves comes back to the same one.
func (s *step) dueExtra() bool {
	list := &s.desk.list
	if n := len(list.trail); n > 0 && list.trail[n-1].purpose != record.Work && s.unfinished(list.trail[n-1]) {
		s.sit(list.trail[n-1])
		return true
	}
	place := list.place()
	if plan, last := s.plan(record.Check); plan.Due(place, last) {
		if items, unseen := s.checks(); len(items) > 0 {
			if unseen > 0 {
				items = items[:unseen]
			}
			s.sit(visit{item: items[plan.Pick(place, len(items))], purpose: record.Check})
			return true
		}
	}
	plan, last := s.plan(record.Repeat)
	if !plan.Due(place, last) || place <= repeatGap {
		return false
	}
	old := list.trail[:len(list.trail)-repeatGap]
	for i, start := 0, plan.Pick(place, len(old)); i < len(old); i++ {
		first := old[(start+i)%len(old)]
		again := visit{item: first.item, purpose: record.Repeat}
		if first.purpose == record.Work && list.standing(first.item) == labeled && !list.inTrail[again] && !s.sheetOf(first).exposed {
			s.sit(again)
			return true
		}
	}
	return false
}

// extrasAhead counts the extras still to come, so that the progress bar does not give one away by standing still.
func (s *step) extrasAhead() int {
	list := &s.desk.list
	from, to := list.place(), list.place()+list.left()
	if s.trailEnd() < len(list.trail) && list.trail[len(list.trail)-1].purpose == record.Work {
		to-- // that item is both in the trail and left
	}
	repeats, last := s.plan(record.Repeat)
	count := repeats.Between(max(from, repeatGap+1), to, last)
	checks, last := s.plan(record.Check)
	if wanted := checks.Between(from, to, last); wanted > 0 {
		items, _ := s.checks()
		count += min(wanted, len(items))
	}
	return count
}
