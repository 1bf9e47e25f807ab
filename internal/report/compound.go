package report

import (
	"slices"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// A compound answer, to a multi or span criterion, can match another in part. Its series has a
// level for each different answer, and its bands are the criterion's options and then noneBand.

// noneBand is the band of an empty answer and, in a heat map, of a mark that has no counterpart.
const noneBand = "(none)"

// marks is a compound answer, decoded.
type marks struct {
	set   metrics.Set // the options chosen, or the labels of the spans
	spans []metrics.Span
}

// shape is all that differs between a multi and spans.
type shape struct {
	unit     string // one mark, with its article
	likeness string // the name of like
	pairwise string // the name of the coefficient that compare gives first

	read  func(*rubrics.Criterion, rubrics.Value) marks
	value func(*rubrics.Criterion, marks) rubrics.Value
	like  func(a, b marks) float64
	// merge is the consensus of several answers. It reports false if they are evenly split.
	merge func([]marks) (marks, bool)
	// meet yields the bands that two answers have in the same place.
	meet func(a, b marks, none int32, yield func(a, b int32))

	summarize func(*Criterion, *table) Summary
	byLabel   func(c *Criterion, whole *Summary) []ByLabel
	compare   func(c *Criterion, reference, other []marks, items []int32, d metrics.Design) comparison
}

// comparison is one side's answers against another's.
type comparison struct {
	Overlap
	headline metrics.Estimate
	classes  func() metrics.Classes
}

func compoundKind(of *shape) kind {
	return kind{weights: metrics.Unweighted, shape: of, models: modelsByMarks, bias: func(*Criterion) Bias { return noBias() }}
}

// setCompoundScale makes each answer its own level.
func (s *Series) setCompoundScale(of *shape, answers []rubrics.Value) {
	s.Scale, s.Values = metrics.Nominal(max(len(answers), 2)), answers
	known := len(s.marks) // the first answers may come decoded
	s.marks = padded(slices.Clip(s.marks), s.Scale.Len())
	for level := known; level < len(answers); level++ {
		s.marks[level] = of.read(s.Criterion, answers[level])
	}
}

func (c *Criterion) none() int32 { return int32(len(c.Levels)) }

func (c *Criterion) like(a, b int32) float64 {
	if a == b {
		return 1
	}
	return c.kind.shape.like(c.series.marks[a], c.series.marks[b])
}

// tally counts an answer in each band that it names.
func (m marks) tally(counts []int) {
	if len(m.set) == 0 {
		counts[len(counts)-1]++
	}
	for _, option := range m.set {
		counts[option]++
	}
}

// countLevel counts a label of any type in its bands.
func (c *Criterion) countLevel(counts []int, level int32) {
	if c.kind.shape != nil {
		c.series.marks[level].tally(counts)
	} else {
		counts[c.bandOf[level]]++
	}
}

// countConsensus does so for the consensus on an item of the current table.
func (c *Criterion) countConsensus(counts []int, at int) {
	if c.kind.shape != nil {
		c.agreed[at].tally(counts)
	} else {
		counts[c.nearestBand(c.answers[at].Value)]++
	}
}

// consensusAt is the consensus on an item of the current table, which must have one.
func (c *Criterion) consensusAt(at int) rubrics.Value {
	if c.kind.shape != nil {
		return c.kind.shape.value(c.Criterion, c.agreed[at])
	}
	return c.series.value(c.answers[at].Value)
}

// findCompoundConsensus takes a rater's word, or the review's, where there is one, and else merges the answers.
func (c *Criterion) findCompoundConsensus() {
	t, out, byMethod := c.current, &c.Consensus, c.consensusMethod()
	c.answers, c.agreed, out.Counts = make([]metrics.Answer, t.Len()), make([]marks, t.Len()), make([]int, len(c.Bands))
	var answers []marks
	for i, item := range t.items {
		found := true
		if s, ok := c.series.Settled[item]; ok {
			c.agreed[i] = c.series.marks[s.Level]
			out.Settled++
		} else if out.Method == majority {
			answers = c.marksOf(answers[:0], t.Item(i))
			c.agreed[i], found = c.kind.shape.merge(answers)
		} else {
			a := byMethod(i)
			c.agreed[i], found = c.series.marks[int(a.Value)], a.Reason == 0
		}
		if found {
			out.Items++
			c.agreed[i].tally(out.Counts)
		} else {
			c.answers[i].Reason = metrics.Tie
			out.Unresolved++
		}
	}
	out.Mean = metrics.Undefined(metrics.WrongScale, out.Items)
}

func (c *Criterion) marksOf(into []marks, labels []metrics.Label) []marks {
	for _, label := range labels {
		into = append(into, c.series.marks[label.Level])
	}
	return into
}

// width orders disagreements: 0 if the labels agree, else larger the further apart they are.
func (c *Criterion) width(labels []metrics.Label) (width float64) {
	if c.kind.shape == nil {
		return c.kind.width(c.Scale, labels)
	}
	const least = 1e-6 // answers that differ only a little are still no agreement
	for i, a := range labels {
		for _, b := range labels[:i] {
			if a.Level != b.Level {
				width += max(1-c.like(a.Level, b.Level), least) * 2 / float64(len(labels)*(len(labels)-1))
			}
		}
	}
	return width
}

// meets reports whether two labels of any type put an item in a cell of a heat map.
func (c *Criterion) meets(a, b int32, row, column int) (met bool) {
	if c.kind.shape == nil {
		return int(c.bandOf[a]) == row && int(c.bandOf[b]) == column
	}
	c.kind.shape.meet(c.series.marks[a], c.series.marks[b], c.none(), func(x, y int32) { met = met || int(x) == row && int(y) == column })
	return met
}

// cellCounter counts each item at most once in a cell of a heat map.
type cellCounter struct {
	counts, last [][]int
	item         int
}

func (c *Criterion) newCellCounter() *cellCounter {
	return &cellCounter{counts: c.newMatrix(), last: c.newMatrix()}
}

func (k *cellCounter) nextItem() { k.item++ }

func (k *cellCounter) add(row, column int32) {
	if k.last[row][column] != k.item {
		k.last[row][column] = k.item
		k.counts[row][column]++
	}
}

func (c *Criterion) compoundConfusion() [][]int {
	cells := c.newCellCounter()
	both := func(a, b int32) { cells.add(a, b); cells.add(b, a) }
	for i := range c.blind.Len() {
		cells.nextItem()
		labels := c.blind.Item(i)
		for j, a := range labels {
			for _, b := range labels[:j] {
				c.kind.shape.meet(c.series.marks[a.Level], c.series.marks[b.Level], c.none(), both)
			}
		}
	}
	return cells.counts
}

// confusionOf sets two lists of answers against each other, item by item.
func (c *Criterion) confusionOf(rows, columns []marks) [][]int {
	cells := c.newCellCounter()
	add := cells.add
	for i := range rows {
		cells.nextItem()
		c.kind.shape.meet(rows[i], columns[i], c.none(), add)
	}
	return cells.counts
}

// disputed names the options that some of the labels hold and others do not or, if there are none, those that all hold.
func (c *Criterion) disputed(labels []metrics.Label) []string {
	counts := make([]int, len(c.Bands))
	for _, label := range labels {
		c.countLevel(counts, label.Level)
	}
	var some, all []string
	for option, n := range counts[:c.none()] {
		if n == len(labels) {
			all = append(all, c.Bands[option])
		} else if n > 0 {
			some = append(some, c.Bands[option])
		}
	}
	switch {
	case some != nil:
		return some
	case all != nil:
		return all
	}
	return []string{noneBand}
}

// modelsByMarks does not rank, since a label may be a virtue as well as a fault.
func modelsByMarks(c *Criterion) *Models {
	answers := slices.Clone(c.answers)
	for i := range answers {
		answers[i].Value = oneIf(len(c.agreed[i].set) > 0)
	}
	rates, out := c.rankByScore(answers, 0, 1), modelsByChoice(c)
	if out == nil {
		return nil
	}
	marked := map[string]metrics.Estimate{}
	for _, m := range rates.Ranking {
		marked[m.Name] = m.Score
	}
	for i := range out.Ranking {
		out.Ranking[i].Marked = marked[out.Ranking[i].Name]
	}
	slices.SortStableFunc(out.Ranking, func(a, b Model) int { return lowestFirst(a.Marked, b.Marked) })
	out.Max = 1
	return out
}
