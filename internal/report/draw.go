package report

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
)

// draw is how the labeled items of a series were sampled.
type draw struct {
	// weights is set for the items of stratified rounds. They average 1 in each round, so that it
	// counts for as much as its labeled items do, and its strata for as much as their populations.
	weights map[int32]float64
	// inSample is nil unless a sample was drawn to calibrate a judge. It then marks the items of that
	// round, and of later random draws of fresh ones.
	inSample []bool
}

// drawOf takes every labeled item in the report's round, or in all.
func (r *Report) drawOf(s *Series) draw {
	d := r.data
	if !slices.ContainsFunc(d.Draws, func(r record.Round) bool { return r.Strata != nil }) {
		return draw{}
	}
	number := int(r.scope.Round)
	since := d.firstLabeled(s, func(_ int32, round int) bool { return number == 0 || round == number })
	switch round := d.round(number); {
	case number == 0:
		return draw{weights: d.freshWeights(d.Draws, since)}
	case round.Repeat:
		return draw{weights: d.repeatWeights(s, &round, since)}
	default:
		return draw{weights: d.freshWeights([]record.Round{round}, since)}
	}
}

// judgesDrawOf keeps to the sample that was drawn for judges, unless the reader has chosen a round.
func (r *Report) judgesDrawOf(s *Series) draw {
	d := r.data
	first := slices.IndexFunc(d.Draws, func(r record.Round) bool {
		return r.Strata != nil && (r.By == "judge" || strings.HasPrefix(r.By, "judge:"))
	})
	if first < 0 || r.scope.Round != 0 {
		return r.drawOf(s)
	}
	drawn, out := &d.Draws[first], draw{inSample: make([]bool, d.Items)}
	joins := func(round *record.Round) bool {
		return round.Number > drawn.Number && !round.Repeat && !round.Selective()
	}
	for row, label := range s.Rows {
		if round := d.round(int(s.detail(row).Round)); joins(&round) && round.Strata == nil {
			out.inSample[label.Item] = true
		}
	}
	for _, round := range d.Draws[first:] {
		for item := range stratified(&round) {
			out.inSample[item] = out.inSample[item] || round.Number == drawn.Number || joins(&round)
		}
	}
	since := d.firstLabeled(s, func(item int32, _ int) bool { return out.inSample[item] })
	if out.weights = d.freshWeights(d.Draws[first:], since); drawn.Repeat {
		maps.Copy(out.weights, d.repeatWeights(s, drawn, since))
	}
	return out
}

// round is a fair one if nothing is known of it.
func (d *Data) round(number int) record.Round {
	if number < 1 || number > len(d.Draws) {
		return record.Round{Number: number, Strategy: record.DrawAll}
	}
	return d.Draws[number-1]
}

// stratified yields the items of a stratified round, each with its stratum.
func stratified(round *record.Round) iter.Seq2[int32, int32] {
	return func(yield func(item, stratum int32) bool) {
		for number := range round.Strata {
			for _, no := range round.Strata[number].Items {
				if !yield(int32(no)-1, int32(number)) {
					return
				}
			}
		}
	}
}

// firstLabeled gives, for each item, 1 + the round of its first label that counts, or 0.
func (d *Data) firstLabeled(s *Series, counts func(item int32, round int) bool) []int {
	since := make([]int, d.Items)
	for row, label := range slices.Backward(s.Rows) {
		if round := int(s.detail(row).Round); counts(label.Item, round) {
			since[label.Item] = round + 1
		}
	}
	return since
}

// stratumWeights are those of a round's labeled items. They average 1.
func stratumWeights(round *record.Round, since []int) map[int32]float64 {
	var items, strata []int32
	for item, stratum := range stratified(round) {
		if since[item] > 0 {
			items, strata = append(items, item), append(strata, stratum)
		}
	}
	sizes, weights := make([]int, len(round.Strata)), map[int32]float64{}
	for i := range sizes {
		sizes[i] = round.Strata[i].Population
	}
	for i, w := range averagingOne(metrics.StratumWeights(strata, sizes)) {
		weights[items[i]] = w
	}
	return weights
}

func averagingOne(weights []float64) []float64 {
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}

// freshWeights come from the rounds that brought items in; a repeat changes nothing of what they stand for.
// They fade to 1 as the rest of a round's population is labeled, which then speaks for itself.
func (d *Data) freshWeights(rounds []record.Round, since []int) map[int32]float64 {
	all := map[int32]float64{}
	for _, round := range rounds {
		if round.Repeat || round.Strata == nil {
			continue
		}
		weights := stratumWeights(&round, since)
		var population, labeled, later int
		for _, stratum := range round.Strata {
			population += stratum.Population
		}
		for item, first := range since {
			if first > 0 && weights[int32(item)] == 0 {
				labeled, later = labeled+1, later+int(oneIf(first > round.Number))
			}
		}
		// Imported labels can join an earlier round, but only so many items lie outside the population.
		others := max(later, labeled-(d.Items-population))
		covered := min(float64(others)/float64(max(population-len(weights), 1)), 1)
		for item, w := range weights {
			all[item] = covered + (1-covered)*w
		}
	}
	return all
}

// repeatWeights are for a round that stands alone. Its items were drawn twice, and weigh the product.
func (d *Data) repeatWeights(s *Series, round *record.Round, since []int) map[int32]float64 {
	first := draw{weights: d.freshWeights(d.Draws, d.firstLabeled(s, func(int32, int) bool { return true }))}
	again := stratumWeights(round, since)
	var items []int32
	var products []float64
	for item := range int32(d.Items) {
		if w := again[item]; w > 0 || round.Strata == nil && since[item] > 0 {
			items, products = append(items, item), append(products, first.weight(item)*cmp.Or(w, 1))
		}
	}
	weights := map[int32]float64{}
	for i, w := range averagingOne(products) {
		weights[items[i]] = w
	}
	return weights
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
