package report

import (
	"cmp"
	"slices"

	"github.com/jury/jury/metrics"
)

// scope is the part of the data that a report covers.
type scope struct {
	When
	items []bool // nil for all
}

func (s scope) has(item int32) bool { return s.items == nil || s.items[item] }

// table is one label per rater and item, with the way back to the data.
type table struct {
	metrics.Table
	items []int32 // per item of the table: its number in the data
	rows  []int32 // per label: its row in the series; nil if the series has no details
}

// tabulate takes each rater's last label on each item in scope: their last blind one, if blindOnly.
func (r *Report) tabulate(s *Series, in scope, blindOnly bool) *table {
	takes := func(row int) bool {
		d := s.detail(row)
		return in.has(s.Rows[row].Item) && in.covers(d.When) && (blindOnly && !d.Informed || !blindOnly && !d.ended(in))
	}
	all := s.Details == nil && in.items == nil && in.When == When{}
	// A counting sort by item: next holds each item's count, then where its next label goes.
	next, items := make([]int32, r.data.Items), 0
	for row := range s.Rows {
		if item := s.Rows[row].Item; all || takes(row) {
			if next[item]++; next[item] == 1 {
				items++
			}
		}
	}
	t := &table{items: make([]int32, 0, items)}
	t.Scale, t.Raters, t.Ends = s.Scale, len(r.data.Raters), make([]int32, 0, items)
	total := int32(0)
	for item := range int32(r.data.Items) {
		if r.order != nil {
			item = r.order[item]
		}
		if count := next[item]; count > 0 {
			next[item], total = total, total+count
			t.items, t.Ends = append(t.items, item), append(t.Ends, total)
			if r.prompts != nil {
				t.Prompts = append(t.Prompts, r.prompts[item])
			}
		}
	}
	if t.Labels = make([]metrics.Label, total); s.Details != nil {
		t.rows = make([]int32, total)
	}
	for row, label := range s.Rows {
		if all || takes(row) {
			at := next[label.Item]
			next[label.Item]++
			if t.Labels[at] = (metrics.Label{Rater: label.Rater, Level: label.Level}); t.rows != nil {
				t.rows[at] = int32(row)
			}
		}
	}
	t.keepLast()
	return t
}

// keepLast lets a rater's later label on an item replace their earlier one.
func (t *table) keepLast() {
	place := make([]int32, t.Raters) // 1 + where each rater's last kept label is
	from, kept := int32(0), int32(0)
	for i, end := range t.Ends {
		for start := kept; from < end; from++ {
			label := t.Labels[from]
			if place[label.Rater] <= start {
				kept++
				place[label.Rater] = kept
			}
			if t.Labels[place[label.Rater]-1] = label; t.rows != nil {
				t.rows[place[label.Rater]-1] = t.rows[from]
			}
		}
		t.Ends[i] = kept
	}
	t.Labels = t.Labels[:kept]
}

// start is where the labels of the table's item i begin.
func (t *table) start(i int) int { return int(t.Ends[i]) - len(t.Item(i)) }

// detail is that of the label at an index of t.Labels.
func (t *table) detail(s *Series, at int) *Detail {
	if t.rows == nil {
		return &noDetail
	}
	return &s.Details[t.rows[at]]
}

// find returns the table's place for an item of the data.
func (r *Report) find(t *table, item int32) (int, bool) {
	return slices.BinarySearchFunc(t.items, item, func(a, b int32) int {
		if r.prompts == nil {
			return cmp.Compare(a, b)
		}
		return cmp.Or(cmp.Compare(r.prompts[a], r.prompts[b]), cmp.Compare(a, b))
	})
}

// activeRaters lists those who have a label in the table.
func activeRaters(t *metrics.Table) []int32 {
	active, found := make([]bool, t.Raters), 0
	for _, label := range t.Labels {
		if !active[label.Rater] {
			if active[label.Rater], found = true, found+1; found == t.Raters {
				break
			}
		}
	}
	var raters []int32
	for rater, is := range active {
		if is {
			raters = append(raters, int32(rater))
		}
	}
	return raters
}

func levelBy(labels []metrics.Label, rater int32) (int32, bool) {
	for _, label := range labels {
		if label.Rater == rater {
			return label.Level, true
		}
	}
	return 0, false
}
