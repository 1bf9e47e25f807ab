package study

import (
	"errors"
	"iter"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// RecentlyShared adds up only the items on which two raters met last in the latest round, renumbered.
// It takes at least fewest of them if there are so many, and then stops at about so many events,
// so that its cost does not grow with the study. It is for leads, and records nothing.
func (a *Actor) RecentlyShared(fewest, events int) (ledger *record.Ledger, all bool, err error) {
	if !a.Lead() {
		return nil, false, ErrLeadsOnly
	}
	var s record.Snapshot
	err = a.View(func(tx *store.Tx) error {
		var errs [3]error
		var index store.Index
		s.Rubrics, errs[0] = tx.Rubrics()
		s.Rounds, errs[1] = tx.Rounds()
		index, errs[2] = tx.Index()
		if err := errors.Join(errs[:]...); err != nil {
			return err
		}
		for i := range s.Rounds {
			s.Rounds[i].Strata = nil // they hold the study's own numbers
		}
		if err := addEvents(tx, index, &s, 0, 0); err != nil { // exclusions of raters and imports are on no item
			return err
		}
		all = true
		for item := range sharedItems(index, len(s.Rounds)) {
			if len(s.Items) >= fewest && len(s.Events) >= events {
				all = false
				break
			}
			head, err := tx.Head(item)
			if err != nil {
				return err
			}
			head.No = record.ItemNo(len(s.Items) + 1)
			s.Items = append(s.Items, head)
			if err := addEvents(tx, index, &s, item, head.No); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	slices.SortFunc(s.Events, func(a, b record.Event) int { return int(a.Seq) - int(b.Seq) })
	return record.NewLedger(s), all, nil
}

// sharedItems yields the items that two raters have labeled in a round, the last labeled first.
func sharedItems(index store.Index, round int) iter.Seq[record.ItemNo] {
	return func(yield func(record.ItemNo) bool) {
		const taken = ^store.Name(0)
		var firstRater []store.Name // by item
		for _, m := range index.Backward() {
			if m.Kind != record.KindLabel || m.Purpose() != record.Work || int(m.Round) != round {
				continue
			}
			if missing := int(m.Item) + 1 - len(firstRater); missing > 0 {
				firstRater = append(firstRater, make([]store.Name, missing)...)
			}
			switch rater := &firstRater[m.Item]; *rater {
			case 0:
				*rater = m.Rater
			case m.Rater, taken:
			default:
				if *rater = taken; !yield(m.Item) {
					return
				}
			}
		}
	}
}

func addEvents(tx *store.Tx, index store.Index, s *record.Snapshot, item, as record.ItemNo) error {
	for seq := range index.OnItem(item) {
		e, err := tx.Event(seq)
		if err != nil {
			return err
		}
		e.Item = as
		s.Events = append(s.Events, e)
	}
	return nil
}
