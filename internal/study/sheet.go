package study

import (
	"math"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// visit is an item put to a rater for one purpose.
type visit struct {
	item    record.ItemNo
	purpose record.Purpose
	since   record.Seq // where an attempt at practice began; it takes the place of the round
}

// sheet is the newest of each kind of one rater's events on one visit.
type sheet struct {
	labels           []record.Seq // by the rubric's criteria; 0 if withdrawn
	newest           []record.Seq // the same, with withdrawals
	note, flag, skip record.Seq   // flag and skip only while they stand
	sided, swapped   bool         // whether the rater has been shown it, and how
	// Of the item, whatever the visit:
	exposed, practised bool
}

// fill reuses the sheet's memory, since it runs for every item when a large study opens.
func (b *board) fill(s *sheet, rater store.Name, v visit) {
	blank := func(seqs []record.Seq) []record.Seq { return append(seqs[:0], make([]record.Seq, len(b.names))...) }
	*s = sheet{labels: blank(s.labels), newest: blank(s.newest)}
	var flagSeen, labeled bool
	for seq, m := range b.index.OnItem(v.item) {
		if m.Rater != rater {
			continue
		}
		s.exposed, s.practised = s.exposed || m.Kind == record.KindExposure, s.practised || m.Purpose() == record.Practice
		if m.Purpose() != v.purpose {
			continue
		}
		if m.Kind == record.KindFlag && !flagSeen {
			if flagSeen = true; !m.Undo() {
				s.flag = seq
			}
		}
		if seq <= v.since || v.purpose != record.Practice && !b.inRound(m) {
			continue
		}
		switch m.Kind {
		case record.KindLabel:
			if at := slices.Index(b.names, m.Criterion); at >= 0 && s.newest[at] == 0 {
				if s.newest[at] = seq; !m.Undo() {
					s.labels[at] = seq
				}
			}
			s.note, labeled = max(s.note, seq), true
		case record.KindNote:
			s.note = max(s.note, seq)
		case record.KindSkip:
			if s.note = max(s.note, seq); !labeled {
				s.skip = max(s.skip, seq)
			}
		case record.KindFlag:
		default:
			continue
		}
		if !s.sided && m.Import() == 0 {
			s.sided, s.swapped = true, m.Swapped()
		}
	}
}

// complete reports whether every criterion that applies to the item has its answer.
// Any one answer tells which criteria those are: the ones for as many responses.
func (b *board) complete(s *sheet) bool {
	first := slices.IndexFunc(s.labels, func(seq record.Seq) bool { return seq != 0 })
	if first < 0 {
		return false
	}
	responses := b.rubric.Criteria[first].Responses()
	for i, seq := range s.labels {
		if c := &b.rubric.Criteria[i]; seq == 0 && c.Responses() == responses && b.applies(s, c) {
			return false
		}
	}
	return true
}

// applies reads labels only for a criterion that depends on them.
func (b *board) applies(s *sheet, c *rubrics.Criterion) bool {
	return c.Applies(func(id string) rubrics.Value {
		at := b.position(id)
		if at < 0 || s.labels[at] == 0 || !b.applies(s, &b.rubric.Criteria[at]) {
			return rubrics.Value{}
		}
		label, err := b.tx.Event(s.labels[at])
		if b.failed == nil {
			b.failed = err
		}
		return label.Value
	})
}

func (b *board) position(criterion string) int {
	for i := range b.rubric.Criteria {
		if b.rubric.Criteria[i].ID == criterion {
			return i
		}
	}
	return -1
}

// differ is lenient where raters seldom match: a range by a fifth of its length, spans by half of them.
func differ(c *rubrics.Criterion, a, b rubrics.Value) bool {
	switch {
	case c.Range != nil:
		x, _ := a.Number()
		y, _ := b.Number()
		return math.Abs(x-y) > (c.Range.Max-c.Range.Min)/5
	case a.Kind() == rubrics.KindSpans:
		return metrics.SpanF1(measurable(c, a), measurable(c, b)) < 0.5
	}
	return a != b
}

func measurable(c *rubrics.Criterion, v rubrics.Value) (spans []metrics.Span) {
	for _, s := range v.Spans() {
		spans = append(spans, metrics.Span{Start: int32(s.Start), End: int32(s.End), Label: int32(slices.Index(c.LevelValues(), s.Label))})
	}
	return spans
}
