package metrics

import (
	"iter"
	"slices"
)

// Pair is two raters' labels on the items that both labeled.
type Pair struct {
	A, B int // the raters, A < B unless asked for otherwise

	scale Scale
	cells []cell         // the patterns
	grid  []uint8        // on a small scale: 1 + the pattern of each cell
	index map[cell]int32 // on a large one: the same
	sample
}

// cell is the levels that A and B gave.
type cell struct{ a, b int32 }

// gridLevels is the most levels whose cells a byte can number.
const gridLevels = 15

// Pair returns raters a and b.
func (t *Table) Pair(a, b int) *Pair {
	p := &Pair{A: a, B: b, scale: t.Scale}
	for i := range byPrompt(t.Len(), t.Prompts) {
		c := cell{-1, -1}
		for _, label := range t.Item(i) {
			if int(label.Rater) == a {
				c.a = label.Level
			}
			if int(label.Rater) == b {
				c.b = label.Level
			}
		}
		if c.a >= 0 && c.b >= 0 {
			p.add(p.patternOf(c), t.Prompt(i), true)
		}
	}
	return p
}

func (p *Pair) patternOf(c cell) int32 {
	if q := int32(p.scale.Len()); q <= gridLevels {
		if p.grid == nil {
			p.grid = make([]uint8, q*q)
		}
		slot := &p.grid[c.a*q+c.b]
		if *slot == 0 {
			p.cells, *slot = append(p.cells, c), uint8(p.newPattern()+1)
		}
		return int32(*slot) - 1
	}
	if p.index == nil {
		p.index = map[cell]int32{}
	}
	if p.index[c] == 0 {
		p.cells, p.index[c] = append(p.cells, c), p.newPattern()+1
	}
	return p.index[c] - 1
}

// Overlap says how many items two raters share.
type Overlap struct{ A, B, Items int }

// Overlaps yields every pair of raters that shares an item, in order of A and then B.
func (t *Table) Overlaps() iter.Seq[Overlap] {
	return func(yield func(Overlap) bool) {
		shared := make([]int, t.Raters)
		var partners []int32
		for a, items := range t.itemsByRater() {
			partners = partners[:0]
			for _, i := range items {
				for _, label := range t.Item(int(i)) {
					if b := label.Rater; int(b) > a {
						if shared[b]++; shared[b] == 1 {
							partners = append(partners, b)
						}
					}
				}
			}
			slices.Sort(partners)
			for _, b := range partners {
				if !yield(Overlap{a, int(b), shared[b]}) {
					return
				}
				shared[b] = 0
			}
		}
	}
}

// Pairs yields the pairs that share an item and that keep accepts (all, if it is nil), in
// order of A and then B. Its work follows the shared items, not the square of the raters.
func (t *Table) Pairs(keep func(a, b int) bool) iter.Seq[*Pair] {
	if keep == nil && t.Raters <= teamSize {
		return slices.Values(t.teamPairs())
	}
	return func(yield func(*Pair) bool) {
		unwanted := new(Pair)
		with := make([]*Pair, t.Raters)
		var partners []int32
		for a, items := range t.itemsByRater() {
			partners = partners[:0]
			for _, i := range items {
				labels := t.Item(int(i))
				own := labels[slices.IndexFunc(labels, func(l Label) bool { return int(l.Rater) == a })]
				for _, other := range labels {
					b := other.Rater
					if int(b) <= a {
						continue
					}
					if with[b] == nil {
						partners, with[b] = append(partners, b), unwanted
						if keep == nil || keep(a, int(b)) {
							with[b] = &Pair{A: a, B: int(b), scale: t.Scale}
						}
					}
					if p := with[b]; p != unwanted {
						p.add(p.patternOf(cell{own.Level, other.Level}), t.Prompt(int(i)), true)
					}
				}
			}
			slices.Sort(partners)
			for _, b := range partners {
				if with[b] != unwanted && !yield(with[b]) {
					return
				}
				with[b] = nil
			}
		}
	}
}

// teamSize is the most raters whose pairs are all held at once.
const teamSize = 25

// teamPairs fills every pair in one pass, which takes half the time of going rater by rater.
func (t *Table) teamPairs() []*Pair {
	all := make([]*Pair, t.Raters*t.Raters)
	for i := range byPrompt(t.Len(), t.Prompts) {
		labels, prompt := t.Item(i), t.Prompt(i)
		for j, first := range labels {
			for _, b := range labels[j+1:] {
				a := first
				if a.Rater > b.Rater {
					a, b = b, a
				}
				slot := &all[int(a.Rater)*t.Raters+int(b.Rater)]
				if *slot == nil {
					*slot = &Pair{A: int(a.Rater), B: int(b.Rater), scale: t.Scale}
				}
				(*slot).add((*slot).patternOf(cell{a.Level, b.Level}), prompt, true)
			}
		}
	}
	return slices.DeleteFunc(all, func(p *Pair) bool { return p == nil })
}

// itemsByRater lists each rater's items, with those of one prompt together.
func (t *Table) itemsByRater() [][]int32 {
	counts := make([]int, t.Raters)
	for _, label := range t.Labels {
		counts[label.Rater]++
	}
	room, lists := make([]int32, len(t.Labels)), make([][]int32, t.Raters)
	for rater, n := range counts {
		lists[rater], room = room[:0:n], room[n:]
	}
	for i := range byPrompt(t.Len(), t.Prompts) {
		for _, label := range t.Item(i) {
			lists[label.Rater] = append(lists[label.Rater], int32(i))
		}
	}
	return lists
}

// N is the number of items that both labeled.
func (p *Pair) N() int { return p.n }

// Cells calls f with each pair of levels that A and B gave together, and on how many items.
func (p *Pair) Cells(f func(a, b, items int)) {
	for i, c := range p.cells {
		f(int(c.a), int(c.b), int(p.count[i]))
	}
}

// Confusion counts items by A's level (rows) and B's (columns). It is nil for a continuous scale.
func (p *Pair) Confusion() [][]int {
	if p.scale.Kind == Continuous {
		return nil
	}
	matrix := square[int](p.scale.Len())
	p.Cells(func(a, b, items int) { matrix[a][b] = items })
	return matrix
}

// Panel returns the two raters as a panel, for exact agreement, alpha and the rest.
func (p *Pair) Panel() *Panel {
	panel := &Panel{scale: p.scale, sample: p.sample, patterns: make([]pattern, len(p.cells))}
	for i, c := range p.cells {
		if c.a == c.b {
			panel.patterns[i] = pattern{[]tally{{c.a, 2}}, 2}
		} else {
			panel.patterns[i] = pattern{[]tally{{min(c.a, c.b), 1}, {max(c.a, c.b), 1}}, 2}
		}
	}
	return panel
}

// Constant reports, for A and for B, whether they gave one level throughout.
// If just one did, kappa is 0 however often they agree.
func (p *Pair) Constant() (a, b bool) {
	a, b = true, true
	for _, c := range p.cells {
		a, b = a && c.a == p.cells[0].a, b && c.b == p.cells[0].b
	}
	return a, b
}

// Kappa is Cohen's kappa (1960; weighted, 1968):
//
//	κ = 1 − Do/De,  Do = mean D(a_i, b_i),  De = Σ pA_k pB_l D(k,l)
//
// where pA and pB are each rater's own shares of the levels.
func (p *Pair) Kappa(w Weights) Estimate {
	if !w.fits(p.scale) {
		return Undefined(WrongScale, p.n)
	}
	if why := needItems(p.n, 2); why != 0 {
		return Undefined(why, p.n)
	}
	if len(p.cells) == 1 && p.cells[0].a == p.cells[0].b {
		return Undefined(NoVariation, p.n)
	}
	d, levels := w.distance(p.scale.Len()), p.scale.padLevels()
	f, _, _ := p.fit(d, levels, unpadded)
	e := Estimate{Value: f.coefficient(), N: p.n}
	if a, b := p.Constant(); a || b {
		e.Value = 0 // exactly, whatever the rounding
	}
	influence := make([]float64, len(p.cells))
	return e.bounded(p.prompts, -1, 1, func(toward side) (float64, float64) {
		f, fromA, fromB := p.fit(d, levels, toward)
		of := func(a, b int32) float64 { return f.influence(1, 1, d.between(a, b), (fromB[a]+fromA[b])/2) }
		for i, c := range p.cells {
			influence[i] = of(c.a, c.b)
		}
		variance := p.variance(influence)
		pads(levels, toward, func(a, b int32, w float64) {
			g := p.itemsPerPrompt() * of(a, b)
			variance += w * g * g
		})
		return f.coefficient(), variance
	})
}

// fit also returns each level's mean distance from A's labels and from B's.
func (p *Pair) fit(d distance, levels []int32, toward side) (f disagreement, fromA, fromB []float64) {
	sharesA, sharesB := make([]float64, len(levels)), make([]float64, len(levels))
	add := func(a, b int32, weight float64) {
		sharesA[a] += weight
		sharesB[b] += weight
		f.observed += weight * d.between(a, b)
	}
	for i, c := range p.cells {
		add(c.a, c.b, p.count[i])
	}
	pads(levels, toward, func(a, b int32, w float64) { add(a, b, w*p.itemsPerPrompt()) })
	f.u, f.v = normalize(sharesA), normalize(sharesB)
	fromA, fromB = d.from(sharesA), d.from(sharesB)
	f.observed /= f.u
	f.expected = dot(sharesA, fromB)
	return f, fromA, fromB
}
