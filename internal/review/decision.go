package review

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Record appends a decision: a settlement with its Rater, Item, Criterion, Version and the rest set.
// The decider knew the log up to a position, and overrules what was decided up to there. If someone
// else has since decided otherwise, neither counts and the case goes back to review. The outcome
// does not depend on the order in which decisions arrive. A conflict is reported.
func Record(tx *store.Tx, e *record.Event, knew record.Seq) (conflict bool, err error) {
	if e.Topic != "" && !slices.Contains(blind.Causes, e.Topic) {
		return false, fmt.Errorf("%q is not a cause; the causes are %s", e.Topic, strings.Join(blind.Causes, ", "))
	}
	e.Kind, e.Supersedes = record.KindSettlement, knew
	if err := tx.Append(e); err != nil {
		return false, err
	}
	history, err := HistoryOf(tx, e.Item)
	return err == nil && len(history.Decided(e.Criterion, e.Version)) > 1, err
}

// History is what the log adds up to on one item.
type History struct{ ledger *record.Ledger }

// HistoryOf reads only that item's events.
func HistoryOf(tx *store.Tx, item record.ItemNo) (History, error) {
	snapshot, err := snapshotOf(tx, item)
	if err != nil {
		return History{}, err
	}
	return History{record.NewLedger(snapshot)}, nil
}

// Excluded reports whether the item is out of every figure.
func (h History) Excluded() bool { return h.ledger.Excluded(only) }

// Decided gives the decision in force on a criterion as a version of the rubric has it, or those at odds.
func (h History) Decided(criterion string, version int) record.Decisions {
	l := h.ledger
	asked := func(e *record.Event) bool {
		return strings.EqualFold(e.Criterion, criterion) && !l.Rubrics[e.Version-1].LevelsDiffer(l.Rubrics[version-1], criterion)
	}
	if at := slices.IndexFunc(l.Settlements, asked); at >= 0 {
		return l.Settlements[at : at+1]
	}
	if at := slices.IndexFunc(l.Conflicts, func(d record.Decisions) bool { return asked(d[0]) }); at >= 0 {
		return l.Conflicts[at]
	}
	return nil
}

// Shown gives decisions by the sides and offsets of a view.
func Shown(decided record.Decisions, c *rubrics.Criterion, view *blind.View, masker *blind.Masker) (shown []blind.Decision) {
	for _, e := range decided {
		shown = append(shown, blind.Decision{Rater: e.Rater, Value: view.Shown(c, e.Value), Cause: e.Topic, Note: masker.Mask(e.Note)})
	}
	return shown
}

// Fill checks a decision made on a card, and puts it into a settlement.
func Fill(e *record.Event, view *blind.View, c *rubrics.Criterion, d blind.Decision) (err error) {
	if e.Topic = d.Cause; !d.Value.IsZero() {
		if e.Value, err = view.Stored(c, d.Value); err != nil {
			return err
		}
	}
	if strings.TrimSpace(d.Note) != "" {
		e.Note, err = blind.CheckRemark(d.Note)
	}
	return err
}
