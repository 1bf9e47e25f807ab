package study

import (
	"slices"

	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// board answers who has done what in a round, during one transaction.
type board struct {
	*config
	tx    *store.Tx
	index store.Index
	round record.Round
	out   *exclusions
	names []store.Name // of the rubric's criteria
	// failed is the first error in reading a label for complete, which runs where none can be returned.
	failed error
}

func (s *Study) board(tx *store.Tx) (*board, error) {
	b := &board{config: s.files.current.Load(), tx: tx, out: &s.exclusions}
	var err error
	if b.index, err = tx.Index(); err != nil {
		return nil, err
	}
	if b.round, err = tx.LatestRound(); err != nil {
		return nil, err
	}
	b.nameCriteria()
	return b, b.out.catchUp(tx, b.index)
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
		return taken
	}
	return fresh
}

// moves reports whether a mark can change where its item stands for its rater.
func (b *board) moves(m store.Mark) bool {
	return m.Kind == record.KindExposure ||
		(m.Kind == record.KindLabel || m.Kind == record.KindSkip) && (b.counts(m) || m.Purpose() == record.Practice)
}

// coverage is how many raters have finished an item, and how many it should have.
type coverage struct {
	finished []store.Name
	needed   int
}

// needed is how many raters an item gets, short of a tie-break.
func (b *board) needed(item record.ItemNo) int {
	if queue.Chance(b.round.Seed, item, b.settings.SpotCheck) {
		return int(b.settings.RatersPerItem) + 1
	}
	return int(b.settings.RatersPerItem)
}

func (b *board) coverage(item record.ItemNo) (coverage, error) {
	c := coverage{needed: b.needed(item)}
	var seen []store.Name
	var answers [][]record.Seq
	var s sheet
	for _, m := range b.index.OnItem(item) {
		if m.Kind != record.KindLabel || !b.counts(m) || slices.Contains(seen, m.Rater) {
			continue
		}
		seen = append(seen, m.Rater)
		if b.fill(&s, m.Rater, visit{item: item}); b.complete(&s) && !b.excludesRater(m.Rater) {
			c.finished, answers = append(c.finished, m.Rater), append(answers, slices.Clone(s.labels))
		}
	}
	if b.settings.Tiebreak && c.needed > 1 && len(c.finished) == c.needed {
		split, err := b.split(answers)
		if split {
			c.needed++
		}
		return c, err
	}
	return c, nil
}

func (b *board) excludesRater(rater store.Name) bool {
	return len(b.out.raters) > 0 && b.out.raters[record.RaterKey(b.index.Spelling(rater))]
}

// split reports whether any rater differs from the first on any criterion.
func (b *board) split(answers [][]record.Seq) (bool, error) {
	for i := range b.names {
		var first rubrics.Value
		for _, labels := range answers {
			if labels[i] == 0 {
				continue
			}
			label, err := b.tx.Event(labels[i])
			if err != nil {
				return false, err
			}
			if first.IsZero() {
				first = label.Value
			} else if differ(&b.rubric.Criteria[i], first, label.Value) {
				return true, nil
			}
		}
	}
	return false, nil
}
