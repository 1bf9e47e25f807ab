package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
)

// draw is how the labeled items of a series were sampled.
type draw struct {
	// weights is set for the items of stratified rounds. They average 1 in each round, so that it
	// counts for as much as its labeled items do, and its strata for as much as their populations.
	weights map[int32]float64
	// inSample is nil unless a sample was drawn to calibrate a judge. It then marks the items of that
	// round, and of later ones that were not picked by hand.
	inSample []bool
}

// drawOf takes every labeled item in the report's round, or in all.
func (r *Report) drawOf(s *Series) draw { return r.weighStrata(s, nil) }

// judgesDrawOf keeps to the sample that was drawn for judges, unless the reader has chosen a round.
func (r *Report) judgesDrawOf(s *Series) draw {
	d := r.data
	first := slices.IndexFunc(d.Rounds, func(r record.Round) bool {
		return r.Strata != nil && (r.By == "judge" || strings.HasPrefix(r.By, "judge:"))
	})
	if first < 0 || r.scope.Round != 0 {
		return r.drawOf(s)
	}
	sampled := make([]bool, d.Items)
	for row, label := range s.Rows {
		if at := int(s.detail(row).Round) - 1; at >= first && at < len(d.Rounds) {
			sampled[label.Item] = sampled[label.Item] || d.Rounds[at].Strata == nil && d.Rounds[at].Strategy != record.DrawPicked
		}
	}
	for _, round := range d.Rounds[first:] {
		for _, stratum := range round.Strata {
			for _, no := range stratum.Items {
				sampled[no-1] = true
			}
		}
	}
	return r.weighStrata(s, sampled)
}

func (r *Report) weighStrata(s *Series, inSample []bool) draw {
	d, out := r.data, draw{inSample: inSample}
	if !slices.ContainsFunc(d.Rounds, func(r record.Round) bool { return r.Strata != nil }) {
		return out
	}
	since := make([]int32, d.Items) // 1 + the round in which an item that counts was first labeled
	for row, label := range slices.Backward(s.Rows) {
		if round := s.detail(row).Round; out.has(label.Item) && (r.scope.Round == 0 || round == r.scope.Round) {
			since[label.Item] = round + 1
		}
	}
	out.weights = map[int32]float64{}
	for i := range d.Rounds {
		if round := &d.Rounds[i]; round.Strata != nil && (r.scope.Round == 0 || int(r.scope.Round) == round.Number) {
			out.weighRound(round, since)
		}
	}
	return out
}

// weighRound lets weights fade to 1 as the rest of the round's population is labeled, which then speaks for itself.
func (d draw) weighRound(round *record.Round, since []int32) {
	couldBeDrawn := func(since int32) bool { return since > 0 && round.Repeat || int(since) > round.Number }
	var items, strata []int32
	var sizes []int
	var others, population, total float64
	for _, first := range since {
		others += oneIf(couldBeDrawn(first))
	}
	for number, stratum := range round.Strata {
		sizes, population = append(sizes, stratum.Population), population+float64(stratum.Population)
		for _, no := range stratum.Items {
			if item := int32(no) - 1; since[item] > 0 {
				items, strata, others = append(items, item), append(strata, int32(number)), others-oneIf(couldBeDrawn(since[item]))
			}
		}
	}
	weights, covered := metrics.StratumWeights(strata, sizes), min(others/max(population-float64(len(items)), 1), 1)
	for _, w := range weights {
		total += w
	}
	for i, item := range items {
		d.weights[item] = covered + (1-covered)*weights[i]*float64(len(items))/total
	}
}

func (d draw) weight(item int32) float64 { return cmp.Or(d.weights[item], 1) }

func (d draw) has(item int32) bool { return d.inSample == nil || d.inSample[item] }

// weigh gives the weights of items, or nil if all weigh alike.
func (d draw) weigh(items []int32) []float64 {
	if len(d.weights) == 0 || len(items) == 0 {
		return nil
	}
	weights := make([]float64, len(items))
	for i, item := range items {
		weights[i] = d.weight(item)
	}
	if slices.Max(weights)-slices.Min(weights) < 1e-9 {
		return nil
	}
	return weights
}

// weighted is a copy of a table that knows its items' weights.
func (d draw) weighted(t *table) *metrics.Table {
	out := t.Table
	out.Weights = d.weigh(t.items)
	return &out
}

// design is how some of the items of a table were drawn; places are their places in it.
func (d draw) design(t *table, places []int) metrics.Design {
	items, prompts := make([]int32, len(places)), make([]int32, len(places))
	for i, at := range places {
		items[i], prompts[i] = t.items[at], t.Prompt(at)
	}
	return metrics.Design{Prompts: prompts, Weights: d.weigh(items)}
}
