package report

import (
	"cmp"
	"slices"

	"github.com/jury/jury/metrics"
)

const (
	// maxCompared is the most models whose every pair is compared; beyond it, only the best's are.
	maxCompared = 12
	// maxRanked bounds Bradley-Terry, whose time grows with the cube of the models.
	maxRanked = 500
)

// What a model's Score is.
const (
	MeanScore = "mean"
	WinRate   = "win_rate"
	NoScore   = "none" // on a choice, where only Counts apply
)

// Models compares the models by their items' consensus.
type Models struct {
	Measure     string       `json:"measure"`
	Min         float64      `json:"min"` // of a score
	Max         float64      `json:"max"`
	Ranking     []Model      `json:"ranking"`     // best first
	Differences []Difference `json:"differences"` // the best model's come first
	Dropped     int          `json:"dropped"`     // items without a consensus, or that set a model against itself
	Weighted    bool         `json:"weighted"`    // the scores allow for a stratified sample

	drawn draw
}

// Model is one model's result.
type Model struct {
	Name     string           `json:"name"`
	Rank     int              `json:"rank,omitempty"`
	Items    int              `json:"items"`
	Score    metrics.Estimate `json:"score"`
	Counts   []int            `json:"counts,omitempty"` // items per band
	Record   *metrics.Record  `json:"record,omitempty"`
	Strength metrics.Estimate `json:"strength,omitzero"`  // Bradley-Terry
	Marked   metrics.Estimate `json:"any_label,omitzero"` // on a multi or spans: the share of responses with one
	Masked   int              `json:"masked"`             // labeled responses in which it gave itself away

	number int32
	shares []float64 // of its items, per band, with their weights
}

// Difference is model A's mean score, or strength, minus model B's.
type Difference struct {
	A        string           `json:"a"`
	B        string           `json:"b"`
	Estimate metrics.Estimate `json:"difference"`
	Paired   bool             `json:"paired"` // on shared prompts; else the two means are set side by side
}

// roster numbers the models of a table's items.
type roster struct {
	models  []Model
	numbers map[string]int32
}

// of returns the model of each of an item's responses, or nil unless all are known.
func (ro *roster) of(d *Data, item int32, into []int32) []int32 {
	head := d.head(item)
	if len(head.Models) == 0 || slices.Contains(head.Models, "") {
		return nil
	}
	for i, name := range head.Models {
		number, ok := ro.numbers[name]
		if !ok {
			number = int32(len(ro.models))
			ro.numbers[name], ro.models = number, append(ro.models, Model{Name: name, number: number})
		}
		if into = append(into, number); i < len(head.Masks) && head.Masks[i] > 0 {
			ro.models[number].Masked++
		}
	}
	return into
}

// rankByScore takes an answer for each item of the current table.
func (c *Criterion) rankByScore(answers []metrics.Answer, lo, hi float64) *Models {
	r, t, drawn := c.report, c.current, c.report.drawOf(c.series)
	out, ro := &Models{Measure: MeanScore, Min: lo, Max: hi, Weighted: drawn.weigh(t.items) != nil, drawn: drawn}, roster{numbers: map[string]int32{}}
	var scores []metrics.Scores
	var room [2]int32
	for i, item := range t.items {
		models := ro.of(r.data, item, room[:0])
		if len(models) != 1 {
			continue
		}
		if len(scores) < len(ro.models) {
			scores = append(scores, make([]metrics.Scores, len(ro.models)-len(scores))...)
		}
		if answers[i].Reason == 0 {
			scores[models[0]].Add(answers[i].Value, t.Prompt(i), drawn.weight(item))
		} else {
			out.Dropped++
		}
	}
	if len(scores) == 0 {
		return nil
	}
	out.Ranking = ro.models[:len(scores)]
	prompts := make([]int, len(scores))
	for m, s := range scores {
		// A table keeps a prompt's items together, and gives no number to a prompt with one item.
		prompts[m] = len(slices.CompactFunc(slices.Clone(s.Prompts), func(a, b int32) bool { return a == b && a >= 0 }))
		out.Ranking[m].Items, out.Ranking[m].Score = len(s.Values), s.Mean(lo, hi)
	}
	out.rank(func(m *Model) metrics.Estimate { return m.Score })
	out.compare(func(a, b *Model) (metrics.Estimate, bool) {
		// In a sample, the few prompts that two models happen to share say less than their two means.
		paired := metrics.PairedDifference(scores[a.number], scores[b.number], lo, hi)
		if paired.HasInterval && 2*paired.N >= min(prompts[a.number], prompts[b.number]) {
			return paired, true
		}
		return metrics.Difference(a.Score, b.Score), false
	})
	return out
}

// rank sorts the models, best first. Those within rounding of each other share a rank.
func (ms *Models) rank(by func(*Model) metrics.Estimate) {
	slices.SortFunc(ms.Ranking, func(a, b Model) int {
		x, y := by(&a), by(&b)
		x.Value, y.Value = -x.Value, -y.Value
		return cmp.Or(lowestFirst(x, y), cmp.Compare(a.Name, b.Name))
	})
	for i := range ms.Ranking {
		switch m := &ms.Ranking[i]; {
		case !by(m).Defined():
		case i > 0 && by(&ms.Ranking[i-1]).Value-by(m).Value <= 1e-9:
			m.Rank = ms.Ranking[i-1].Rank
		default:
			m.Rank = i + 1
		}
	}
}

func (ms *Models) compare(difference func(a, b *Model) (e metrics.Estimate, paired bool)) {
	ms.Differences = []Difference{}
	for i := range ms.Ranking {
		for j := i + 1; j < len(ms.Ranking) && (i == 0 || len(ms.Ranking) <= maxCompared); j++ {
			a, b := &ms.Ranking[i], &ms.Ranking[j]
			e, paired := difference(a, b)
			ms.Differences = append(ms.Differences, Difference{a.Name, b.Name, e, paired})
		}
	}
}

func modelsByScore(c *Criterion) *Models {
	out := c.rankByScore(c.answers, c.Scale.Min(), c.Scale.Max())
	if out == nil {
		return nil
	}
	named, mass := map[string]*Model{}, map[*Model]float64{}
	for i := range out.Ranking {
		m := &out.Ranking[i]
		named[m.Name], m.Counts, m.shares = m, make([]int, len(c.Bands)), make([]float64, len(c.Bands))
	}
	drawn, own := out.drawn, make([]int, len(c.Bands))
	for i, item := range c.current.items {
		models := c.report.data.head(item).Models
		if len(models) != 1 || named[models[0]] == nil || c.answers[i].Reason != 0 {
			continue
		}
		m := named[models[0]]
		c.countConsensus(m.Counts, i)
		if excess := drawn.weight(item) - 1; excess != 0 {
			clear(own)
			c.countConsensus(own, i)
			for band, n := range own {
				m.shares[band] += excess * float64(n)
			}
			mass[m] += excess
		}
	}
	for _, m := range named {
		for band, n := range m.Counts {
			m.shares[band] = (m.shares[band] + float64(n)) / cmp.Or(mass[m]+float64(m.Items), 1)
		}
	}
	return out
}

// modelsByChoice keeps only the counts: options have no order to score by.
func modelsByChoice(c *Criterion) *Models {
	out := modelsByScore(c)
	if out == nil {
		return nil
	}
	out.Measure, out.Differences = NoScore, []Difference{}
	for i := range out.Ranking {
		out.Ranking[i].Rank, out.Ranking[i].Score = 0, metrics.Undefined(metrics.WrongScale, out.Ranking[i].Items)
	}
	out.rank(func(m *Model) metrics.Estimate { return m.Score })
	return out
}

// winOfA is what a preference's level gives response a: both bad is a tie.
func winOfA(level float64) float64 {
	switch level {
	case prefersA:
		return 1
	case prefersB:
		return 0
	}
	return 0.5
}

func modelsByPreference(c *Criterion) *Models {
	drawn := c.report.drawOf(c.series)
	out, ro := &Models{Measure: WinRate, Max: 1, Weighted: drawn.weigh(c.current.items) != nil, drawn: drawn}, roster{numbers: map[string]int32{}}
	var comparisons []metrics.Comparison
	var room [2]int32
	for i, item := range c.current.items {
		switch models := ro.of(c.report.data, item, room[:0]); {
		case len(models) != 2:
		case models[0] == models[1] || c.answers[i].Reason != 0:
			out.Dropped++
		default:
			comparisons = append(comparisons, metrics.Comparison{
				A: models[0], B: models[1], Score: winOfA(c.answers[i].Value), Prompt: c.current.Prompt(i), Weight: drawn.weight(item),
			})
		}
	}
	if out.Ranking = ro.models; len(ro.models) == 0 {
		return nil
	}
	// A model that was never compared must not disconnect the rest.
	places, players := make([]int32, len(ro.models)), int32(0)
	for m, record := range metrics.Records(len(ro.models), comparisons) {
		model := &out.Ranking[m]
		model.Record, model.Score, model.Items = &record, record.WinRate, record.WinRate.N
		if places[m], model.Strength = players, metrics.Undefined(metrics.NoOverlap, 0); model.Items > 0 {
			model.Strength.Reason = metrics.TooManyValues
			players++
		}
	}
	out.rank(func(m *Model) metrics.Estimate { return m.Score })
	if out.Differences = []Difference{}; players > maxRanked {
		return out
	}
	for i, game := range comparisons {
		comparisons[i].A, comparisons[i].B = places[game.A], places[game.B]
	}
	fit := metrics.BradleyTerry(int(players), comparisons)
	for i := range out.Ranking {
		if m := &out.Ranking[i]; m.Items > 0 {
			m.Rank, m.Strength = 0, fit.Strengths[places[m.number]]
		}
	}
	out.rank(func(m *Model) metrics.Estimate { return m.Strength })
	out.compare(func(a, b *Model) (metrics.Estimate, bool) {
		if a.Items == 0 || b.Items == 0 {
			return metrics.Undefined(metrics.NoOverlap, 0), true
		}
		return fit.Lead(int(places[a.number]), int(places[b.number])), true
	})
	return out
}
