package metrics

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// Panel measures agreement among any number of raters, with missing labels.
// It ignores who gave which label. Its methods are safe for concurrent use.
type Panel struct {
	scale    Scale
	patterns []pattern
	sample
}

// pattern is the labels of an item, without their raters.
type pattern struct {
	tallies []tally // by level, ascending
	m       float64 // number of labels
}

// Panel collapses the table for its agreement statistics, in one pass.
func (t *Table) Panel() *Panel {
	p := &Panel{scale: t.Scale}
	tallier := newTallier(t.Scale)
	learn := func(labels []Label) int32 {
		tallies := slices.Clone(tallier.count(labels))
		slices.SortFunc(tallies, func(a, b tally) int { return cmp.Compare(a.level, b.level) })
		p.patterns = append(p.patterns, pattern{tallies, float64(len(labels))})
		return p.newPattern()
	}
	patternOf := patternsByText(learn)
	if width := bits.Len(uint(t.mostLabels())); width*t.Scale.Len() <= 64 {
		patternOf = patternsByWord(width, learn)
	}
	unit := t.meanWeight()
	for i := range byPrompt(t.Len(), t.Prompts) {
		switch labels := t.Item(i); {
		case len(labels) == 0:
		case t.Weights == nil:
			p.add(patternOf(labels), t.Prompt(i), len(labels) >= 2)
		default:
			p.addWeighted(patternOf(labels), t.Prompt(i), len(labels) >= 2, t.Weights[i]/unit)
		}
	}
	return p
}

// meanWeight is over the items with two or more labels, and 1 if there are none.
func (t *Table) meanWeight() float64 {
	sum, items := 0.0, 0.0
	for i, w := range t.Weights {
		if len(t.Item(i)) >= 2 {
			sum, items = sum+w, items+1
		}
	}
	if items == 0 {
		return 1
	}
	return sum / items
}

func (t *Table) mostLabels() int32 {
	most, start := int32(0), int32(0)
	for _, end := range t.Ends {
		most, start = max(most, end-start), end
	}
	return most
}

// patternsByWord recognises patterns whose counts per level, width bits each, fit in a word.
func patternsByWord(width int, learn func([]Label) int32) func([]Label) int32 {
	known := map[uint64]int32{}
	return func(labels []Label) int32 {
		key := uint64(0)
		for _, label := range labels {
			key += 1 << (uint(width) * uint(label.Level))
		}
		id, ok := known[key]
		if !ok {
			id = learn(labels)
			known[key] = id
		}
		return id
	}
}

// patternsByText recognises any pattern, by its sorted levels.
func patternsByText(learn func([]Label) int32) func([]Label) int32 {
	known := map[string]int32{}
	var levels []int32
	var key []byte
	return func(labels []Label) int32 {
		levels, key = levels[:0], key[:0]
		for _, label := range labels {
			levels = append(levels, label.Level)
		}
		slices.Sort(levels)
		for _, level := range levels {
			key = binary.AppendUvarint(key, uint64(level))
		}
		id, ok := known[string(key)]
		if !ok {
			id = learn(labels)
			known[string(key)] = id
		}
		return id
	}
}

// N is the number of items with two or more labels.
func (p *Panel) N() int { return p.n }

// Exact is each item's share of rater pairs that gave the same label, averaged over items.
func (p *Panel) Exact() Estimate { return p.within(0) }

// WithinOne is as Exact, for pairs at most one level apart.
func (p *Panel) WithinOne() Estimate {
	if !p.scale.HasSteps() {
		return Undefined(WrongScale, p.n)
	}
	return p.within(1)
}

func (p *Panel) within(steps int32) Estimate {
	if p.n == 0 {
		return Undefined(NoOverlap, 0)
	}
	apart := func(k, l int32) float64 {
		if max(k-l, l-k) > steps {
			return 1
		}
		return 0
	}
	near, sum := make([]float64, len(p.patterns)), 0.0
	for i, pat := range p.patterns {
		if pat.m >= 2 {
			near[i] = 1 - overPairs(pat.tallies, pat.m, apart)
			sum += p.count[i] * near[i]
		}
	}
	s, levels := p.itemsPerPrompt(), p.scale.padLevels()
	influence := make([]float64, len(near))
	return Estimate{Value: sum / float64(p.n), N: p.n}.bounded(p.prompts, 0, 1, func(toward side) (float64, float64) {
		total, mass := sum, float64(p.n)
		pads(levels, toward, func(a, b int32, w float64) {
			total += w * s * (1 - apart(a, b))
			mass += w * s
		})
		mean := total / mass
		for i, pat := range p.patterns {
			if pat.m >= 2 {
				influence[i] = (near[i] - mean) / mass
			}
		}
		variance := p.variance(influence)
		pads(levels, toward, func(a, b int32, w float64) {
			g := s * (1 - apart(a, b) - mean) / mass
			variance += w * g * g
		})
		return mean, variance
	})
}

// Spread counts items by the steps between their highest and lowest label.
type Spread struct {
	Exact     int `json:"exact"`
	WithinOne int `json:"within_1"`
	TwoOrMore int `json:"two_or_more"`
}

// Items is the sum of the three buckets, which are disjoint.
func (s Spread) Items() int { return s.Exact + s.WithinOne + s.TwoOrMore }

// Spread buckets the items with two or more labels. It needs a scale with steps.
func (p *Panel) Spread() (Spread, Reason) {
	if !p.scale.HasSteps() {
		return Spread{}, WrongScale
	}
	var buckets [3]int
	for i, pat := range p.patterns {
		if pat.m >= 2 {
			steps := pat.tallies[len(pat.tallies)-1].level - pat.tallies[0].level
			buckets[min(steps, 2)] += int(p.count[i] + 0.5)
		}
	}
	return Spread{buckets[0], buckets[1], buckets[2]}, needItems(p.n, 1)
}

// Coincidences is the symmetric matrix of Krippendorff (2011): cell k,l counts the ordered
// pairs of labels k and l on one item, each weighing 1/(m−1), so that row k sums to the number
// of labels at level k. It is nil for a continuous scale.
func (p *Panel) Coincidences() [][]float64 {
	if p.scale.Kind == Continuous {
		return nil
	}
	matrix := square[float64](p.scale.Len())
	for i, pat := range p.patterns {
		if pat.m < 2 {
			continue
		}
		for _, a := range pat.tallies {
			for _, b := range pat.tallies {
				partners := b.count
				if a.level == b.level {
					partners--
				}
				matrix[a.level][b.level] += p.count[i] * a.count * partners / (pat.m - 1)
			}
		}
	}
	return matrix
}

// PerLevel gives each level's specific agreement (Cicchetti and Feinstein 1990): when one rater
// gives it, how often another does too. N counts labels. It is nil for a continuous scale.
func (p *Panel) PerLevel() []Estimate {
	var levels []Estimate
	for k, row := range p.Coincidences() {
		if labels := normalize(row); labels > 0 {
			levels = append(levels, Estimate{Value: row[k], N: int(labels + 0.5)})
		} else {
			levels = append(levels, Undefined(NoOverlap, 0))
		}
	}
	return levels
}

func square[T any](q int) [][]T {
	cells, rows := make([]T, q*q), make([][]T, q)
	for k := range rows {
		rows[k] = cells[k*q : (k+1)*q]
	}
	return rows
}
