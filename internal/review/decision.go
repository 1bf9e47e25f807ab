package review

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// A settlement with one of these in Target is nobody's decision. It restates what the decisions
// before it add up to, so that the latest settlement of a case is always the one in force.
const (
	inConflict = "conflict"
	restated   = "restated"
)

// Record appends a decision: a settlement with its Rater, Item, Criterion, Version and the rest set.
// The decider knew the log up to a position, and overrules what was decided up to there. If someone
// else has since decided otherwise, neither counts and the case goes back to review. The outcome
// does not depend on the order in which decisions arrive. A conflict is reported.
func Record(tx *store.Tx, e *record.Event, knew record.Seq) (conflict bool, err error) {
	if e.Topic != "" && !slices.Contains(blind.Causes, e.Topic) {
		return false, fmt.Errorf("%q is not a cause; the causes are %s", e.Topic, strings.Join(blind.Causes, ", "))
	}
	history, err := settlements(tx, e.Item, e.Criterion)
	if err != nil {
		return false, err
	}
	e.Kind, e.Target, e.Supersedes = record.KindSettlement, "", 0
	for _, earlier := range history {
		if earlier.Seq <= knew {
			e.Supersedes = earlier.Seq
		}
	}
	if err := tx.Append(e); err != nil {
		return false, err
	}
	stand := standing(append(history, *e))
	var outcome record.Event
	switch conflict = atOdds(stand); {
	case conflict:
		outcome = record.Event{Undo: true, Target: inConflict, Rater: e.Rater, Version: e.Version}
	case len(stand) == 0 && e.Undo, len(stand) > 0 && stand[len(stand)-1].Seq == e.Seq:
		return false, nil
	case len(stand) == 0:
		outcome = record.Event{Undo: true, Target: restated, Rater: e.Rater, Version: e.Version}
	default:
		last := stand[len(stand)-1]
		outcome = record.Event{Target: restated, Rater: last.Rater, Version: last.Version, Value: last.Value, Topic: last.Topic, Note: last.Note}
	}
	outcome.Kind, outcome.Item, outcome.Criterion, outcome.Round, outcome.Source = e.Kind, e.Item, e.Criterion, e.Round, e.Source
	return conflict, tx.Append(&outcome)
}

// settlements reads those of one case, in log order.
func settlements(tx *store.Tx, item record.ItemNo, criterion string) ([]record.Event, error) {
	index, err := tx.Index()
	if err != nil {
		return nil, err
	}
	var events []record.Event
	name := index.Name(criterion)
	for seq, m := range index.OnItem(item) {
		if m.Kind == record.KindSettlement && m.Criterion == name {
			e, err := tx.Event(seq)
			if err != nil {
				return nil, err
			}
			events = append(events, e)
		}
	}
	slices.Reverse(events)
	return events, nil
}

// standing picks, oldest first, each person's last decision unless someone who knew of it has decided since.
// Packs arrive in any order, so here the clock says which of one person's decisions is the last.
func standing(history []record.Event) []record.Event {
	var overruled record.Seq
	for _, e := range history {
		overruled = max(overruled, e.Supersedes)
	}
	live := slices.DeleteFunc(slices.Clone(history), func(e record.Event) bool { return e.Target != "" || e.Seq <= overruled })
	slices.SortFunc(live, func(a, b record.Event) int {
		return cmp.Or(cmp.Compare(a.Time.UnixMilli(), b.Time.UnixMilli()), bytes.Compare(a.ID[:], b.ID[:]))
	})
	var stand []record.Event
	for i, e := range live {
		changedSince := slices.ContainsFunc(live[i+1:], func(later record.Event) bool {
			return record.RaterKey(later.Rater) == record.RaterKey(e.Rater)
		})
		if !changedSince && !e.Undo {
			stand = append(stand, e)
		}
	}
	return stand
}

func atOdds(decisions []record.Event) bool {
	return slices.ContainsFunc(decisions, func(e record.Event) bool { return e.Value != decisions[0].Value })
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
