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

func TestAWeightCountsAsThatManyComparisons(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		var weighted, repeated []metrics.Comparison
		for i := range int32(12) {
			times := 1 + rng.IntN(4)
			c := metrics.Comparison{A: i % 3, B: (i + 1) % 3, Score: float64(rng.IntN(3)) / 2, Prompt: i}
			repeated = append(repeated, slices.Repeat([]metrics.Comparison{c}, times)...)
			c.Weight = float64(times)
			weighted = append(weighted, c)
		}
		got, want := metrics.BradleyTerry(3, weighted).Lead(0, 1), metrics.BradleyTerry(3, repeated).Lead(0, 1)
		if !near(got.Value, want.Value) || !near(got.Low, want.Low) {
			t.Errorf("the lead is %+v, and repeated %+v", got, want)
		}
		if got, want := metrics.Records(3, weighted)[0].WinRate, metrics.Records(3, repeated)[0].WinRate; !near(got.Value, want.Value) {
			t.Errorf("the win rate is %+v, and repeated %+v", got, want)
		}
	})
}

func TestASharedPromptWeighsTheProductOfItsSides(t *testing.T) {
	a := metrics.Scores{Values: []float64{1, 0, 1}, Prompts: []int32{0, 1, 2}, Weights: []float64{3, 1, 5}}
	b := metrics.Scores{Values: []float64{0, 1}, Prompts: []int32{0, 1}, Weights: []float64{2, 2}}
	if got := metrics.PairedDifference(a, b, 0, 1); !near(got.Value, (6.0-2)/(6+2)) || got.N != 2 {
		t.Errorf("the difference is %+v", got)
	}
}
