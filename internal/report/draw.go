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
	// unseen is the share of items that no label stands for, since their stratum has none.
	unseen float64
	// unjudged is the share that could not be drawn for want of a verdict. It bears on models, but not on judges.
	unjudged float64
}

// drawOf takes every labeled item in the report's round, or in all.
func (r *Report) drawOf(s *Series) draw {
	d := r.data
	if !slices.ContainsFunc(d.Draws, func(r record.Round) bool { return r.Strata != nil }) {
		return draw{}
	}
	number := int(r.scope.Round)
	labeled := d.labeled(s, func(_ int32, round int) bool { return number == 0 || round == number })
	switch round := d.round(number); {
	case number == 0:
		return d.fresh(d.Draws, labeled)
	case round.Repeat:
		return d.repeated(s, &round, labeled)
	default:
		return d.fresh([]record.Round{round}, labeled)
	}
}

// judgesDrawOf keeps to the sample that was drawn for judges, unless the reader has chosen a round.
func (r *Report) judgesDrawOf(s *Series) draw {
	d := r.data
	first := slices.IndexFunc(d.Draws, func(r record.Round) bool {
		if r.Strata == nil || r.By != "judge" && !strings.HasPrefix(r.By, "judge:") {
			return false
		}
		begun, _, _ := d.stratumWeights(&r, d.labeled(s, anyRound))
		return len(begun) > 0
	})
	if first < 0 || r.scope.Round != 0 {
		return r.drawOf(s)
	}
	drawn, inSample := &d.Draws[first], make([]bool, d.Items)
	joins := func(round *record.Round) bool {
		return round.Number > drawn.Number && !round.Repeat && !round.Selective()
	}
	for row, label := range s.Rows {
		if round := d.round(int(s.detail(row).Round)); joins(&round) && round.Strata == nil {
			inSample[label.Item] = true
		}
	}
	for _, round := range d.Draws[first:] {
		for item := range stratified(&round) {
			inSample[item] = inSample[item] || round.Number == drawn.Number || joins(&round)
		}
	}
	labeled := d.labeled(s, func(item int32, _ int) bool { return inSample[item] })
	out := d.fresh(d.Draws[first:], labeled)
	if out.inSample = inSample; drawn.Repeat {
		again := d.repeated(s, drawn, labeled)
		maps.Copy(out.weights, again.weights)
		out.unseen = max(out.unseen, again.unseen)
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

func anyRound(int32, int) bool { return true }

// firstRounds has, for each item, 1 + the round of its first label that counts, or 0 if it has none.
type firstRounds []int

func (f firstRounds) count() (labeled int) {
	for _, first := range f {
		labeled += min(first, 1)
	}
	return labeled
}

// labeled takes any label for a conditional criterion: an item of which it was not asked has been sampled all the same.
func (d *Data) labeled(s *Series, counts func(item int32, round int) bool) firstRounds {
	first, series := make(firstRounds, d.Items), []*Series{s}
	if len(s.Criterion.When) > 0 {
		series = d.Series
	}
	for _, s := range series {
		for row, label := range s.Rows {
			if round := int(s.detail(row).Round); counts(label.Item, round) {
				first[label.Item] = min(cmp.Or(first[label.Item], round+1), round+1)
			}
		}
	}
	return first
}

// drewLabeled reports whether an item of a round has a label, and does not owe it to a later draw of fresh items.
func (d *Data) drewLabeled(round *record.Round, item int32, labeled firstRounds) bool {
	first := labeled[item] - 1
	return first >= 0 && (first <= round.Number || d.round(first).Repeat)
}

// stratumWeights are those of a round's labeled items, and average 1. Unseen is the share of
// its population that lies in strata with no label.
func (d *Data) stratumWeights(round *record.Round, labeled firstRounds) (weights map[int32]float64, population int, unseen float64) {
	var items, strata []int32
	seen := make([]bool, len(round.Strata))
	for item, stratum := range stratified(round) {
		if d.drewLabeled(round, item, labeled) {
			items, strata, seen[stratum] = append(items, item), append(strata, stratum), true
		}
	}
	sizes, weights := make([]int, len(round.Strata)), map[int32]float64{}
	for i := range sizes {
		drawn := round.Strata[i].Items
		excluded := d.Excluded != nil && drawn != nil && !slices.ContainsFunc(drawn, func(no record.ItemNo) bool { return !d.Excluded(no) })
		sizes[i], seen[i] = round.Strata[i].Population, seen[i] || excluded
		population, unseen = population+sizes[i], unseen+oneIf(!seen[i])*float64(sizes[i])
	}
	for i, w := range averagingOne(metrics.StratumWeights(strata, sizes)) {
		weights[items[i]] = w
	}
	return weights, population, unseen / float64(max(population, 1))
}

func averagingOne(weights []float64) []float64 {
	floats.Scale(float64(len(weights))/floats.Sum(weights), weights)
	return weights
}

// fresh takes the rounds that brought items in; a repeat changes nothing of what they stand for.
// Weights fade to 1 as the rest of a round's population is labeled, which then speaks for itself.
func (d *Data) fresh(rounds []record.Round, labeled firstRounds) draw {
	out, total := draw{weights: map[int32]float64{}}, labeled.count()
	for _, round := range rounds {
		if round.Repeat || round.Strata == nil {
			continue
		}
		weights, population, unseen := d.stratumWeights(&round, labeled)
		// Which other items were in the population is not recorded, so this is the fewest that can have been.
		then := cmp.Or(round.Frame.Items, d.Items)
		others := max(labeled[:min(max(then, 0), d.Items)].count()-len(weights)-max(then-population, 0), 0)
		covered := min(float64(others)/float64(max(population-len(weights), 1)), 1)
		for item, w := range weights {
			out.weights[item] = covered + (1-covered)*w
		}
		share := (1 - covered) * float64(len(weights)) / float64(max(total, 1))
		out.unseen += share * unseen
		out.unjudged += share * float64(round.Frame.Unjudged) / float64(max(population+round.Frame.Unjudged, 1))
	}
	return out
}

// repeated takes a round that stands alone. Its items were drawn twice, and weigh the product.
func (d *Data) repeated(s *Series, round *record.Round, labeled firstRounds) draw {
	first := d.fresh(d.Draws, d.labeled(s, anyRound))
	again, _, unseen := d.stratumWeights(round, labeled)
	var items []int32
	var products []float64
	for item := range int32(d.Items) {
		if w := again[item]; w > 0 || round.Strata == nil && labeled[item] > 0 {
			items, products = append(items, item), append(products, first.weight(item)*cmp.Or(w, 1))
		}
	}
	out := draw{weights: map[int32]float64{}, unseen: max(first.unseen, unseen), unjudged: first.unjudged}
	for i, w := range averagingOne(products) {
		out.weights[items[i]] = w
	}
	return out
}

// mostUnseen is how much of a population a sample may miss, and still settle anything.
const mostUnseen = 0.05

func (d draw) lacksStrata() bool { return d.unseen > mostUnseen }

func unseenAdvice(unseen float64) string {
	return "The sample has no label yet in strata that hold " + Percent.Number(unseen) + " of the items. Label the rest of its round, or draw more."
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
