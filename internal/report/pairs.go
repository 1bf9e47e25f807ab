package report

import (
	"cmp"
	"iter"
	"slices"

	"github.com/jury/jury/metrics"
)

// maxPairs is every pair of 25 raters. A crowd has too many to read, most sharing an item or two.
const maxPairs = 300

// teamPairs is every pair of 6 raters: few enough to list, however little each shares.
const teamPairs = 15

// Pair is the agreement of two raters' blind labels.
type Pair struct {
	A         string           `json:"a"`
	B         string           `json:"b"`
	Kind      string           `json:"kind"`
	Items     int              `json:"items"`
	Kappa     metrics.Estimate `json:"kappa"`
	Linear    metrics.Estimate `json:"kappa_linear"`
	Quadratic metrics.Estimate `json:"kappa_quadratic"`
	Alpha     metrics.Estimate `json:"alpha_interval,omitzero"` // only on a range
	Exact     metrics.Estimate `json:"exact"`
	Confusion [][]int          `json:"confusion"`              // by A's band and then B's
	Constant  []string         `json:"never_varied,omitempty"` // those who gave one level throughout
	Overlap
	Classes []Class `json:"classes,omitempty"` // on a multi or spans: B's answers against A's

	Headline metrics.Estimate `json:"-"` // see Criterion.PairStatistic
	a, b     int32
}

func (c *Criterion) pair(p *metrics.Pair) Pair {
	names, panel := c.report.data.Raters, p.Panel()
	out := Pair{
		A: names[p.A], B: names[p.B], Kind: humanHuman, Items: p.N(), a: int32(p.A), b: int32(p.B),
		Kappa: p.Kappa(metrics.Unweighted), Linear: p.Kappa(metrics.Linear), Quadratic: p.Kappa(metrics.Quadratic),
		Exact: panel.Exact(), Confusion: c.newMatrix(),
	}
	switch {
	case c.Scale.Kind == metrics.Continuous:
		out.Alpha = panel.Alpha(metrics.IntervalLevel)
		out.Headline = out.Alpha
	case c.kind.weights == metrics.Linear:
		out.Headline = out.Linear
	default:
		out.Headline = out.Kappa
	}
	p.Cells(func(a, b, items int) { out.Confusion[c.bandOf[a]][c.bandOf[b]] += items })
	a, b := p.Constant()
	if a && p.N() > 1 {
		out.Constant = append(out.Constant, out.A)
	}
	if b && p.N() > 1 {
		out.Constant = append(out.Constant, out.B)
	}
	return out
}

func (c *Criterion) newMatrix() [][]int {
	return slices.Collect(slices.Chunk(make([]int, len(c.Bands)*len(c.Bands)), len(c.Bands)))
}

// largestPairs also counts all pairs that share an item.
func (c *Criterion) largestPairs(t *table) (pairs []Pair, count int) {
	var keep func(a, b int) bool
	if t.Raters*(t.Raters-1)/2 > maxPairs {
		var top []metrics.Overlap
		least := 0
		trim := func() {
			slices.SortStableFunc(top, func(x, y metrics.Overlap) int { return y.Items - x.Items })
			if len(top) > maxPairs {
				top, least = top[:maxPairs], top[maxPairs-1].Items
			}
		}
		for overlap := range t.Overlaps() {
			if count++; overlap.Items > least {
				if top = append(top, overlap); len(top) == 2*maxPairs {
					trim()
				}
			}
		}
		trim()
		partners := make([][]int, t.Raters)
		for _, overlap := range top {
			partners[overlap.A] = append(partners[overlap.A], overlap.B)
		}
		keep = func(a, b int) bool { return slices.Contains(partners[a], b) }
	}
	pairs = slices.Collect(c.pairsOf(t, keep))
	return pairs, max(count, len(pairs))
}

// EveryPair yields all pairs that share an item, working out those beyond Pairs as it goes.
func (c *Criterion) EveryPair() iter.Seq[Pair] {
	if c.PairCount == len(c.Pairs) {
		return slices.Values(c.Pairs)
	}
	return c.pairsOf(c.blind, nil)
}

// telling leaves out the pairs of a crowd that share too few items to say anything.
func (c *Criterion) telling(pairs []Pair) []Pair {
	if c.PairCount <= teamPairs {
		return pairs
	}
	return slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.Items < fewItems })
}

// WeakestFirst returns the pairs in order of agreement, with the undefined ones last.
func WeakestFirst(pairs []Pair) []Pair {
	return slices.SortedStableFunc(slices.Values(pairs), func(a, b Pair) int { return lowestFirst(a.Headline, b.Headline) })
}

func lowestFirst(a, b metrics.Estimate) int {
	return cmp.Or(cmp.Compare(min(a.Reason, 1), min(b.Reason, 1)), cmp.Compare(a.Value, b.Value))
}

func (c *Criterion) pooledConfusion() [][]int {
	if c.kind.shape != nil {
		return c.compoundConfusion()
	}
	matrix, counts := c.newMatrix(), make([]int32, len(c.Bands))
	var present []int32
	for i := range c.blind.Len() {
		present = present[:0]
		for _, label := range c.blind.Item(i) {
			band := c.bandOf[label.Level]
			if counts[band]++; counts[band] == 1 {
				for _, other := range present {
					matrix[band][other]++
					matrix[other][band]++
				}
				present = append(present, band)
			} else if counts[band] == 2 {
				matrix[band][band]++
			}
		}
		for _, band := range present {
			counts[band] = 0
		}
	}
	return matrix
}

// MostConfused returns the two bands that meet on most items, and on how many.
func (c *Criterion) MostConfused() (a, b string, items int) {
	for k, row := range c.Confusion {
		for l, n := range row[:k] {
			if n > items {
				a, b, items = c.Bands[l], c.Bands[k], n
			}
		}
	}
	return a, b, items
}
