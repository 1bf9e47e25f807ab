package study

import (
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/store"
)

// board answers who has done what in a round, during one transaction.
type board struct {
	*config
	tx    *store.Tx
	index store.Index
	round record.Round
	*shared
	names []store.Name // of the rubric's criteria
	// failed is the first error in reading a label for complete, which runs where none can be returned.
	failed error
}

// shared is what one transaction's board leaves for the next.
type shared struct {
	out         exclusions
	covered     coverages
	leases      store.Memo[Lease]
	invitations store.Memo[Invitation]
}

func (s *Study) board(tx *store.Tx) (*board, error) {
	b := &board{config: s.files.current.Load(), tx: tx, shared: &s.shared}
	var err error
	if b.index, err = tx.Index(); err != nil {
		return nil, err
	}
	if b.round, err = tx.LatestRound(); err != nil {
		return nil, err
	}
	b.nameCriteria()
	if err := b.out.catchUp(tx, b.index); err != nil {
		return nil, err
	}
	if now := b.basis(); now != b.covered.basis {
		b.covered = coverages{basis: now}
	}
	return b, nil
}

// nameCriteria must run again after an append, which may give a criterion its first Name.
func (b *board) nameCriteria() {
	b.names = b.names[:0]
	for _, c := range b.rubric.Criteria {
		b.names = append(b.names, b.index.Name(c.ID))
	}
}

func (b *board) limited() bool { return b.settings.RatersPerItem != settings.All }

// counts reports whether a mark is work in this round.
func (b *board) counts(m store.Mark) bool {
	return m.Purpose() == record.Work && b.inRound(m)
}

func (b *board) inRound(m store.Mark) bool {
	return int(m.Round) == b.round.Number && (m.Import() == 0 || !b.out.imports[m.Import()])
}

func (s *sheet) begun() bool {
	return slices.ContainsFunc(s.labels, func(seq record.Seq) bool { return seq != 0 })
}

// ownStanding is where an item stands for a rater by what they have done and seen. Others' work may change fresh.
func (b *board) ownStanding(s *sheet) standing {
	switch {
	case b.complete(s):
		return labeled
	case s.skip != 0:
		return skipped
	case s.practised: // they have been told its answer
		return outside
	case s.exposed && b.limited() && !b.round.Repeat && !s.begun(): // their label would fill a place, but not be blind
		return spoiled
	}
	return fresh
}

// moves reports whether a mark can change where its item stands for its rater.
func (b *board) moves(m store.Mark) bool {
	return m.Kind == record.KindExposure ||
		(m.Kind == record.KindLabel || m.Kind == record.KindSkip) && (b.counts(m) || m.Purpose() == record.Practice)
}
