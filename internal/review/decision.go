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
	snapshot, err := snapshotOf(tx, e.Item)
	if err != nil {
		return false, err
	}
	l := record.NewLedger(snapshot)
	return slices.ContainsFunc(l.Conflicts, func(d record.Decisions) bool { return l.SameQuestion(d[0], e) }), nil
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
