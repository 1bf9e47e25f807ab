package study

import (
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// History is what has happened to an item so far, as far as a draw cares.
type History struct {
	Shown    bool // to anyone, answered or not
	Example  bool // it is in the rubric, so no label on it is blind
	Excluded bool
}

// glimpses holds the items that have been on someone's screen without leaving a trace in the log.
var glimpses = store.Table[record.ItemNo]{Name: "glimpses"}

// Glimpse records that items have been shown, even if nobody goes on to answer them.
func Glimpse(tx *store.Tx, items ...record.ItemNo) error {
	for _, item := range items {
		if err := glimpses.Put(tx, store.NumberKey(int(item)), item); err != nil {
			return err
		}
	}
	return nil
}

// Histories is indexed by ItemNo. An item at a rater's place, or out in a pack, counts as shown.
func (s *Study) Histories(tx *store.Tx) ([]History, error) {
	b, err := s.board(tx)
	if err != nil {
		return nil, err
	}
	count, err := tx.ItemCount()
	if err != nil {
		return nil, err
	}
	histories := make([]History, count+1)
	for _, m := range b.index.After(0) {
		if m.Kind != record.KindExclusion && !b.out.imports[m.Import()] {
			h := &histories[m.Item]
			h.Shown, h.Example = true, h.Example || m.Kind == record.KindExample
		}
	}
	for item := range b.out.items {
		histories[item].Excluded = true
	}
	glimpsed, err := glimpses.All(tx)
	if err != nil {
		return nil, err
	}
	leases, err := Leases.All(tx)
	for _, lease := range leases {
		glimpsed = append(glimpsed, lease.Items...)
	}
	for _, item := range glimpsed {
		histories[item].Shown = true
	}
	return histories, err
}

// GlimpsePlaces records the items that raters have in front of them, since their places end with the round.
func GlimpsePlaces(tx *store.Tx) error {
	leases, err := Leases.All(tx)
	for _, lease := range leases {
		if err == nil && !lease.Online.IsZero() {
			err = Glimpse(tx, lease.Items...)
		}
	}
	return err
}
