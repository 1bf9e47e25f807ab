package metrics

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// maxSets bounds the set distance, which visits every pair of different answers.
const maxSets = 25_000

// Set is a multi-select answer: the positions of the chosen options, ascending.
// An empty Set is an answer too.
type Set []int32

// Has reports whether an option was chosen.
func (s Set) Has(option int) bool { return slices.Contains(s, int32(option)) }

// Jaccard is |a ∩ b| / |a ∪ b|. Two empty sets give 1.
func Jaccard(a, b Set) float64 {
	both, j := 0, 0
	for _, option := range a {
		for j < len(b) && b[j] < option {
			j++
		}
		if j < len(b) && b[j] == option {
			both++
		}
	}
	if either := len(a) + len(b) - both; either > 0 {
		return float64(both) / float64(either)
	}
	return 1
}

// MajoritySet treats each option as a yes/no question. It returns the options that more than half
// of the answers hold, and those that exactly half do.
func MajoritySet(answers []Set) (chosen, tied Set) {
	votes := slices.Concat(answers...)
	slices.Sort(votes)
	for start, end := 0, 0; start < len(votes); start = end {
		for end = start; end < len(votes) && votes[end] == votes[start]; {
			end++
		}
		if lead := 2*(end-start) - len(answers); lead > 0 {
			chosen = append(chosen, votes[start])
		} else if lead == 0 {
			tied = append(tied, votes[start])
		}
	}
	return chosen, tied
}

// setLevels numbers different sets. The first are the empty set and each single option: all at
// distance 1 from each other, they are the levels that pseudo-items are made of.
type setLevels struct {
	sets   []Set
	pads   []int32
	number map[string]int32
	key    []byte
}

func newSetLevels(options int) *setLevels {
	l := &setLevels{number: map[string]int32{}}
	l.pads = append(l.pads, l.level(nil))
	for option := range int32(options) {
		l.pads = append(l.pads, l.level(Set{option}))
	}
	return l
}

func (l *setLevels) level(s Set) int32 {
	l.key = l.key[:0]
	for _, option := range s {
		l.key = binary.AppendUvarint(l.key, uint64(option))
	}
	level, ok := l.number[string(l.key)]
	if !ok {
		level = int32(len(l.sets))
		l.number[string(l.key)], l.sets = level, append(l.sets, s)
	}
	return level
}

func (l *setLevels) between(a, b int32) float64 { return 1 - Jaccard(l.sets[a], l.sets[b]) }

func (l *setLevels) from(shares []float64) []float64 {
	mean, words := make([]float64, len(shares)), (len(l.pads)+62)/64
	masks, sizes := make([]uint64, len(shares)*words), make([]int, len(shares))
	for level, set := range l.sets {
		for _, option := range set {
			masks[level*words+int(option)/64] |= 1 << (option % 64)
		}
		sizes[level] = len(set)
	}
	for a, share := range shares {
		own, sum := masks[a*words:][:words], 0.0
		for b := range a { // the sets differ, so their union is not empty
			both := 0
			for w, mask := range own {
				both += bits.OnesCount64(mask & masks[b*words+w])
			}
			d := 1 - float64(both)/float64(sizes[a]+sizes[b]-both)
			sum += shares[b] * d
			mean[b] += share * d
		}
		mean[a] += sum
	}
	return mean
}

// SetTable holds multi-select labels. A label's Level is an index into Sets; Scale is not used.
type SetTable struct {
	*Table
	Options int
	Sets    []Set
}

// Option is the table of one option as a yes/no criterion, in which level 1 is yes.
func (t SetTable) Option(option int) *Table {
	return t.recode(Nominal(2), func(level int32) int32 { return int32(oneIf(t.Sets[level].Has(option))) })
}

// recode is a copy of the table with other levels.
func (t *Table) recode(s Scale, to func(level int32) int32) *Table {
	out := *t
	out.Scale, out.Labels = s, make([]Label, len(t.Labels))
	for i, label := range t.Labels {
		out.Labels[i] = Label{label.Rater, to(label.Level)}
	}
	return &out
}

// Alike is each item's mean likeness, from 0 to 1, over its pairs of labels, averaged over items.
// It suits a table whose levels are too many to pad with, such as one of sets or spans.
func (t *Table) Alike(like func(a, b int32) float64) Estimate {
	return t.design().ratio(t.Len(), 0, 1, func(i int) (sum, count float64) {
		labels := t.Item(i)
		if len(labels) < 2 {
			return 0, 0
		}
		for j, a := range labels {
			for _, b := range labels[:j] {
				sum += like(a.Level, b.Level)
			}
		}
		return 2 * sum / float64(len(labels)*(len(labels)-1)), 1
	})
}

// Jaccard is [Table.Alike] by [Jaccard].
func (t SetTable) Jaccard() Estimate {
	return t.Alike(func(a, b int32) float64 { return Jaccard(t.Sets[a], t.Sets[b]) })
}

// Alpha is Krippendorff's alpha over whole sets, with D = 1 − [Jaccard].
func (t SetTable) Alpha() Estimate {
	p, levels := t.panel()
	if len(levels.sets) > maxSets {
		return Undefined(TooManyValues, p.n)
	}
	return p.alphaBy(levels.pads, levels.between, levels.from)
}

// NominalAlpha is as Alpha, with D = 1 for any two different sets.
func (t SetTable) NominalAlpha() Estimate {
	p, levels := t.panel()
	nominal := distance{form: different}
	return p.alphaBy(levels.pads, nominal.between, nominal.from)
}

func (t SetTable) panel() (*Panel, *setLevels) {
	levels := newSetLevels(t.Options)
	table := t.recode(Scale{}, func(level int32) int32 { return levels.level(t.Sets[level]) })
	table.Scale = Nominal(len(levels.sets))
	return table.Panel(), levels
}

// alphaBy takes any distance under which the padLevels are 1 apart.
func (p *Panel) alphaBy(padLevels []int32, between func(k, l int32) float64, from func([]float64) []float64) Estimate {
	if why := needItems(p.n, 2); why != 0 {
		return Undefined(why, p.n)
	}
	labels := 0.0
	for i, pat := range p.patterns {
		labels += oneIf(pat.m >= 2) * p.count[i] * pat.m
	}
	run := newPanelRun(p, coefficient{
		weigh: func(m float64) (u, v float64) {
			u = oneIf(m >= 2) * m * float64(p.n) / labels
			return u, u
		},
		distance: func([]float64) distance { return distance{form: different} },
		chance:   func(_ distance, shares []float64) []float64 { return from(shares) },
	})
	if levelsUsed(run.totals) < 2 {
		return Undefined(NoVariation, p.n)
	}
	run.padLevels = padLevels
	for _, pat := range p.patterns {
		run.own = append(run.own, overPairs(pat.tallies, pat.m, between))
	}
	point, _, _ := run.fit(unpadded)
	point.observed *= 1 - 1/labels
	return Estimate{Value: point.coefficient(), N: p.n}.bounded(p.prompts, -1, 1, run.padded)
}

// StandingsBy is [Table.Standings] for answers that can match in part. Agreement is the mean
// likeness, from 0 to 1, of a rater's answer to the others', and is not corrected for chance.
func (t *Table) StandingsBy(like func(a, b int32) float64) []Standing {
	alike, exact := make([]Average, t.Raters), make([]Average, t.Raters)
	var likes, equals []float64
	for i := range byPrompt(t.Len(), t.Prompts) {
		labels := t.Item(i)
		if len(labels) < 2 {
			continue
		}
		likes, equals = append(likes[:0], make([]float64, len(labels))...), append(equals[:0], make([]float64, len(labels))...)
		for j, a := range labels {
			for k, b := range labels[:j] {
				near, equal := like(a.Level, b.Level), oneIf(a.Level == b.Level)
				likes[j], likes[k], equals[j], equals[k] = likes[j]+near, likes[k]+near, equals[j]+equal, equals[k]+equal
			}
		}
		for j, label := range labels {
			alike[label.Rater].Add(likes[j]/float64(len(labels)-1), t.Prompt(i))
			exact[label.Rater].Add(equals[j]/float64(len(labels)-1), t.Prompt(i))
		}
	}
	standings := make([]Standing, t.Raters)
	for r := range standings {
		standings[r] = Standing{alike[r].Estimate(0, 1), exact[r].Estimate(0, 1), Undefined(WrongScale, exact[r].n)}
	}
	return standings
}
