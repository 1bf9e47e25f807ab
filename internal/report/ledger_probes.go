package report

import (
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// addProbes pairs each check, repeat and practice label with the answer expected of it.
// Settlements must have been read.
func (r *ledgerReader) addProbes(l *record.Ledger) {
	type question struct {
		item   record.ItemNo
		rater  string
		series *ledgerSeries
	}
	type asking struct {
		question
		round   int
		purpose record.Purpose
	}
	own, answered := map[question]rubrics.Value{}, map[asking]bool{}
	repeated := make([]bool, len(l.Items)+1)
	for _, label := range l.Labels {
		repeated[label.Item] = repeated[label.Item] || label.Purpose == record.Repeat
	}
	for _, label := range l.Labels {
		if label.Purpose == record.Work && !repeated[label.Item] {
			continue
		}
		s := r.seriesOf(label.Event)
		if s == nil {
			continue
		}
		q, item := question{label.Item, label.Rater, s}, int32(label.Item)-1
		var expected rubrics.Value
		switch settled, isSettled := s.Settled[item]; {
		case label.Purpose == record.Work:
			own[q] = label.Value
		case label.Purpose == record.Practice && label.Current: // the latest attempt
			if intended, err := s.Criterion.Parse(label.Target); err == nil {
				expected = intended
			}
		case label.Purpose == record.Practice || answered[asking{q, label.Round, label.Purpose}]: // the first answer stands
		case label.Purpose == record.Repeat:
			expected = own[q]
		case isSettled:
			expected = s.values[settled.Level]
		}
		if !expected.IsZero() {
			answered[asking{q, label.Round, label.Purpose}] = true
			s.Probes = append(s.Probes, Probe{Row{item, r.rater(label.Rater), s.code(label.Value)}, whenOf(label.Event), label.Purpose, s.code(expected)})
		}
	}
}
