package report

import (
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// overtaken finds the answers to conditional questions that no longer apply, given what their rater said in a later round.
func overtaken(l *record.Ledger) map[*record.Event]bool {
	rubric := l.Rubric()
	if len(l.Rounds) < 2 || !slices.ContainsFunc(rubric.Criteria, func(c rubrics.Criterion) bool { return len(c.When) > 0 }) {
		return nil
	}
	type sheet struct {
		item  record.ItemNo
		rater string
	}
	sheets := map[sheet][]*record.Event{}
	for _, label := range l.Labels {
		if key := (sheet{label.Item, label.Rater}); label.Current && label.Purpose == record.Work {
			sheets[key] = append(sheets[key], label.Event)
		}
	}
	found := map[*record.Event]bool{}
	for key, labels := range sheets {
		slices.SortStableFunc(labels, func(a, b *record.Event) int { return a.Round - b.Round })
		last := labels[len(labels)-1].Round
		if labels[0].Round == last {
			continue
		}
		criteria := rubric.For(len(l.Item(key.item).Lengths))
		answers := make([]rubrics.Value, len(criteria))
		for _, e := range labels {
			at := slices.Index(criteria, rubric.Criterion(e.Criterion))
			if at >= 0 && criteria[at].Comparable(l.Rubrics[e.Version-1].Criterion(e.Criterion)) {
				answers[at] = e.Value
			}
		}
		asked := rubrics.Asked(criteria, answers)
		// A question that waits for an answer, as under new levels, has not been ruled out.
		var waits func(when rubrics.Condition) bool
		waits = func(when rubrics.Condition) bool {
			at := slices.Index(criteria, rubric.Criterion(when.Criterion))
			return at >= 0 && (asked[at] && answers[at].IsZero() || !asked[at] && slices.ContainsFunc(criteria[at].When, waits))
		}
		for _, e := range labels {
			at := slices.Index(criteria, rubric.Criterion(e.Criterion))
			if at >= 0 && !asked[at] && e.Round < last && !slices.ContainsFunc(criteria[at].When, waits) {
				found[e] = true
			}
		}
	}
	return found
}
