package metrics

import (
	"fmt"
	"math"
)

// Label is one rater's answer on an item: a position on the table's scale.
type Label struct {
	Rater, Level int32
}

// Table holds labels item by item. It is sparse: a missing label takes no room.
// [FromRows] builds one and checks it; large inputs may fill the fields directly.
type Table struct {
	Scale   Scale
	Raters  int     // raters are numbered from 0
	Labels  []Label // at most one per item and rater
	Ends    []int32 // item i's labels end at Ends[i] and start where item i−1's end
	Prompts []int32 // see the package comment
	// Weights are as in [Design]. The [Panel], [AltTest], [Table.Alike] and the alpha of sets and of spans allow for them.
	Weights []float64
}

func (t *Table) design() Design { return Design{t.Prompts, t.Weights} }

// Missing marks an absent label in the rows given to [FromRows].
var Missing = math.NaN()

// FromRows builds a table from a row per item and a column per rater. A cell is one of the
// scale's values, or Missing. A continuous scale takes any value between its ends.
func FromRows(scale Scale, rows [][]float64, prompts []int32) (*Table, error) {
	if prompts != nil && len(prompts) != len(rows) {
		return nil, fmt.Errorf("metrics: %d prompts for %d items", len(prompts), len(rows))
	}
	if scale.Kind == Continuous {
		scale = Range(scale.Min(), scale.Max(), between(rows, scale.Min(), scale.Max())...)
	}
	t := &Table{Scale: scale, Prompts: prompts}
	for i, row := range rows {
		t.Raters = max(t.Raters, len(row))
		for rater, value := range row {
			if math.IsNaN(value) {
				continue
			}
			level, ok := scale.Level(value)
			if !ok {
				return nil, fmt.Errorf("metrics: row %d, column %d: %v is not on the scale", i, rater, value)
			}
			t.Labels = append(t.Labels, Label{int32(rater), int32(level)})
		}
		t.Ends = append(t.Ends, int32(len(t.Labels)))
	}
	return t, nil
}

func between(rows [][]float64, lo, hi float64) []float64 {
	var values []float64
	for _, row := range rows {
		for _, value := range row {
			if value >= lo && value <= hi {
				values = append(values, value)
			}
		}
	}
	return values
}

// Len is the number of items.
func (t *Table) Len() int { return len(t.Ends) }

// Item returns the labels of item i.
func (t *Table) Item(i int) []Label {
	if i == 0 {
		return t.Labels[:t.Ends[0]]
	}
	return t.Labels[t.Ends[i-1]:t.Ends[i]]
}

// Prompt returns the prompt of item i, or −1 if it is its own.
func (t *Table) Prompt(i int) int32 { return promptAt(t.Prompts, i) }

// Subset returns a table of the given items, in that order, with the labels of the raters
// that keep accepts (all, if it is nil). Raters keep their numbers.
func (t *Table) Subset(items []int32, keep func(rater int32) bool) *Table {
	sub := &Table{Scale: t.Scale, Raters: t.Raters, Ends: make([]int32, 0, len(items))}
	for _, i := range items {
		for _, label := range t.Item(int(i)) {
			if keep == nil || keep(label.Rater) {
				sub.Labels = append(sub.Labels, label)
			}
		}
		sub.Ends = append(sub.Ends, int32(len(sub.Labels)))
		if t.Prompts != nil {
			sub.Prompts = append(sub.Prompts, t.Prompts[i])
		}
		if t.Weights != nil {
			sub.Weights = append(sub.Weights, t.Weights[i])
		}
	}
	return sub
}

// tally is how many of an item's labels are at one level.
type tally struct {
	level int32
	count float64
}

// tallier counts an item's labels by level, in time that does not depend on the scale's size.
type tallier struct {
	slot    []int32 // per level: 1 + its place in tallies
	tallies []tally
}

func newTallier(s Scale) *tallier { return &tallier{slot: make([]int32, s.Len())} }

// count returns the levels in order of appearance. The result is valid until the next call.
func (c *tallier) count(labels []Label) []tally {
	for _, old := range c.tallies {
		c.slot[old.level] = 0
	}
	c.tallies = c.tallies[:0]
	for _, label := range labels {
		if c.slot[label.Level] == 0 {
			c.tallies = append(c.tallies, tally{level: label.Level})
			c.slot[label.Level] = int32(len(c.tallies))
		}
		c.tallies[c.slot[label.Level]-1].count++
	}
	return c.tallies
}
