package metrics_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/jury/jury/metrics"
)

// simulate draws two raters who each see an item's true level with probability skill and else
// guess by the same shares. Every kappa and alpha is then skill². The responses to one prompt
// are copies of one another, the hardest case for clustering.
func simulate(rng *rand.Rand, shares []float64, skill float64, prompts, perPrompt int) *metrics.Table {
	draw := func() int32 {
		x := rng.Float64()
		for k, p := range shares {
			if x -= p; x < 0 {
				return int32(k)
			}
		}
		return 0
	}
	t := &metrics.Table{Scale: metrics.Numeric(metrics.Ordinal(len(shares)).Values...), Raters: 2}
	for prompt := range int32(prompts) {
		truth := draw()
		labels := []metrics.Label{{Rater: 0, Level: truth}, {Rater: 1, Level: truth}}
		for j := range labels {
			if rng.Float64() > skill {
				labels[j].Level = draw()
			}
		}
		for range perPrompt {
			t.Labels = append(t.Labels, labels...)
			t.Ends, t.Prompts = append(t.Ends, int32(len(t.Labels))), append(t.Prompts, prompt)
		}
	}
	return t
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const samples = 300
	rng := rand.New(rand.NewPCG(7, 7))
	for _, shares := range [][]float64{{0.9, 0.1}, {0.2, 0.2, 0.2, 0.2, 0.2}, {0.05, 0.05, 0.1, 0.4, 0.4}} {
		for _, skill := range []float64{0.5, 0.8, 0.97} {
			for _, size := range [][2]int{{10, 1}, {30, 4}, {100, 1}} {
				kappa, chance := skill*skill, 0.0
				for _, p := range shares {
					chance += p * p
				}
				truths := []float64{kappa, kappa, kappa, kappa + (1-kappa)*chance}
				var covered, defined [4]float64
				for range samples {
					table := simulate(rng, shares, skill, size[0], size[1])
					panel := table.Panel()
					for i, e := range []metrics.Estimate{
						table.Pair(0, 1).Kappa(metrics.Linear), panel.Fleiss(metrics.Unweighted),
						panel.Alpha(metrics.IntervalLevel), panel.Exact(),
					} {
						if e.HasInterval {
							if defined[i]++; !e.Excludes(truths[i]) {
								covered[i]++
							}
						}
					}
				}
				for i := range covered {
					if rate := covered[i] / defined[i]; !(rate >= 0.93) {
						t.Errorf("%s: figure %d is covered in %.3f of samples", fmt.Sprint(shares, skill, size), i, rate)
					}
				}
			}
		}
	}
}

func TestIgnoringPromptsLosesCoverage(t *testing.T) {
	rng, missed := rand.New(rand.NewPCG(7, 7)), 0
	for range 200 {
		table := simulate(rng, []float64{0.5, 0.5}, 0.8, 50, 4)
		if table.Prompts = nil; table.Pair(0, 1).Kappa(metrics.Unweighted).Excludes(0.64) {
			missed++
		}
	}
	if missed < 30 {
		t.Errorf("only %d of 200 unclustered intervals missed: the simulation cannot tell good from bad", missed)
	}
}

func BenchmarkMillionLabels(b *testing.B) {
	table := simulate(rand.New(rand.NewPCG(1, 1)), []float64{0.2, 0.2, 0.2, 0.2, 0.2}, 0.8, 500_000, 1)
	table.Prompts = nil
	for name, run := range map[string]func(){
		"panel":     func() { nominalFigures(table) },
		"icc":       func() { table.ICC() },
		"standings": func() { table.Standings(metrics.Linear) },
		"pairs": func() {
			for pair := range table.Pairs(nil) {
				kappas(pair)
			}
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
