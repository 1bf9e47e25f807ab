package metrics_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jury/jury/metrics"
)

func TestEqualWeightsLeaveAPanelAsItIs(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		weighted := r.table(t)
		weighted.Weights = slices.Repeat([]float64{2.5}, weighted.Len())
		wantSame(t, nominalFigures(weighted), nominalFigures(r.table(t)))
		wantSame(t, orderedFigures(weighted), orderedFigures(r.table(t)))
	})
}

func TestAWeightCountsAsThatManyItemsOfAPanel(t *testing.T) {
	forRatings(t, func(r ratings, rng *rand.Rand) {
		weighted, repeated := r.table(t), ratings{scale: r.scale}
		for _, row := range r.rows {
			times := 1 + rng.IntN(4)
			weighted.Weights, repeated.rows = append(weighted.Weights, float64(times)), append(repeated.rows, slices.Repeat([][]float64{row}, times)...)
		}
		got, want := weighted.Panel(), repeated.table(t).Panel()
		for _, e := range [][2]metrics.Estimate{{got.Exact(), want.Exact()}, {got.Fleiss(metrics.Linear), want.Fleiss(metrics.Linear)}} {
			if e[0].Defined() && !near(e[0].Value, e[1].Value) {
				t.Errorf("weighted %+v, repeated %+v", e[0], e[1])
			}
		}
	})
}

// Three raters always pass the nine tenths that a judge passes, and toss a coin on the rest.
func TestAStratifiedPanelCoversTheTruth(t *testing.T) {
	const trials, each = 300, 40
	const passes, apart = 0.95, 0.1 * 0.5
	const kappa = 1 - apart/(2*passes*(1-passes))
	var weighted, unweighted int
	for seed := range uint64(trials) {
		rng := rand.New(rand.NewPCG(seed, 4))
		rows := slices.Repeat([][]float64{{1, 1, 1}}, each)
		for range each {
			rows = append(rows, []float64{float64(rng.IntN(2)), float64(rng.IntN(2)), float64(rng.IntN(2))})
		}
		table := mustTable(t, metrics.Numeric(0, 1), rows, nil)
		if !table.Panel().Exact().Excludes(1 - apart) {
			unweighted++
		}
		table.Weights = append(slices.Repeat([]float64{9}, each), slices.Repeat([]float64{1}, each)...)
		if p := table.Panel(); !p.Exact().Excludes(1-apart) && !p.Fleiss(metrics.Unweighted).Excludes(kappa) {
			weighted++
		}
	}
	if weighted < trials*94/100 || unweighted > trials/10 {
		t.Errorf("of %d trials, %d hold the truth with weights and %d without", trials, weighted, unweighted)
	}
}
