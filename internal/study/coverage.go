package study

import (
	"slices"

	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// coverage is how many raters have finished an item, and how many it should have.
type coverage struct {
	finished []store.Name
	needed   int
	upTo     record.Seq // the item's newest event
}

// coverages saves every rater's queue from working out the same coverage for itself.
type coverages struct {
	basis basis
	of    []coverage // by ItemNo
}

// needed is how many raters an item gets, short of a tie-break.
func (b *board) needed(item record.ItemNo) int {
	if queue.Chance(b.round.Seed, item, b.settings.SpotCheck) {
		return int(b.settings.RatersPerItem) + 1
	}
	return int(b.settings.RatersPerItem)
}

func (b *board) coverage(item record.ItemNo) (coverage, error) {
	known, newest := &b.covered, b.index.Newest(item)
	if int(item) < len(known.of) && newest != 0 && known.of[item].upTo == newest {
		return known.of[item], nil
	}
	c, err := b.countCoverage(item)
	if err == nil && b.failed == nil && newest <= b.index.Durable() {
		known.of = append(known.of, make([]coverage, max(0, int(item)+1-len(known.of)))...)
		c.upTo = newest
		known.of[item] = c
	}
	return c, err
}

func (b *board) countCoverage(item record.ItemNo) (coverage, error) {
	c := coverage{needed: b.needed(item)}
	var met []store.Name
	var answers [][]record.Seq
	var s sheet
	for _, m := range b.index.OnItem(item) {
		if m.Kind != record.KindLabel || !b.counts(m) || slices.Contains(met, m.Rater) {
			continue
		}
		met = append(met, m.Rater)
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
