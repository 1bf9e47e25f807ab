package report

import (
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

func (d *Data) drawOf(s *Series) (out draw) {
	if !slices.ContainsFunc(d.Rounds, func(r record.Round) bool { return r.Strata != nil }) {
		return out
	}
	first := slices.IndexFunc(d.Rounds, func(r record.Round) bool { return r.By == "judge" || strings.HasPrefix(r.By, "judge:") })
	labeled, sampled := make([]bool, d.Items), make([]bool, d.Items)
	for row, label := range s.Rows {
		labeled[label.Item] = true
		if at := int(s.detail(row).Round) - 1; first >= 0 && at >= first && at < len(d.Rounds) {
			round := &d.Rounds[at]
			sampled[label.Item] = sampled[label.Item] || round.Strata == nil && round.Strategy != record.DrawPicked
		}
	}
	out.weights = map[int32]float64{}
	for at := range d.Rounds {
		var items, strata []int32
		var sizes []int
		for number, stratum := range d.Rounds[at].Strata {
			sizes = append(sizes, stratum.Population)
			for _, no := range stratum.Items {
				if item := int32(no) - 1; labeled[item] {
					items, strata = append(items, item), append(strata, int32(number))
					sampled[item] = sampled[item] || at >= first
				}
			}
		}
		weights, total := metrics.StratumWeights(strata, sizes), 0.0
		for _, w := range weights {
			total += w
		}
		for i, item := range items {
			out.weights[item] = weights[i] * float64(len(items)) / total
		}
	}
	if first >= 0 {
		out.inSample = sampled
	}
	return out
}

func (d draw) has(item int32) bool { return d.inSample == nil || d.inSample[item] }

// weigh gives the weights of items, or nil if all weigh alike.
func (d draw) weigh(items []int32) []float64 {
	if len(d.weights) == 0 || len(items) == 0 {
		return nil
	}
	weights := make([]float64, len(items))
	for i, item := range items {
		if weights[i] = d.weights[item]; weights[i] == 0 {
			weights[i] = 1
		}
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
