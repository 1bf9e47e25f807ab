package metrics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jury/jury/metrics"
)

func forSeeds(t *testing.T, check func(rng *rand.Rand)) {
	for seed := range uint64(200) {
		if check(rand.New(rand.NewPCG(seed, 2))); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

// randomScores is often small enough to be degenerate.
func randomScores(rng *rand.Rand) metrics.Scored {
	s := metrics.Scored{Scale: metrics.Numeric(0, 1, 2, 3, 4)}
	for range rng.IntN(25) {
		human := float64(rng.IntN(5))
		s.Human, s.Judge = append(s.Human, human), append(s.Judge, []float64{human, float64(rng.IntN(5)), 2}[rng.IntN(3)])
		s.Prompts = append(s.Prompts, rng.Int32N(10)-2)
	}
	return s
}

func classify(s metrics.Scored) metrics.Classified {
	c := metrics.Classified{Scale: s.Scale, Design: s.Design}
	for i := range s.Judge {
		c.Judge, c.Human = append(c.Judge, int32(s.Judge[i])), append(c.Human, int32(s.Human[i]))
	}
	return c
}

func judgeFigures(s metrics.Scored) []metrics.Estimate {
	c := classify(s)
	classes := c.Classes()
	return []metrics.Estimate{
		s.Pearson(), s.Spearman(), s.TauB(), s.MAE(), s.Bias(), c.Accuracy(), c.Kappa(metrics.Linear),
		classes.Each[2].Precision, classes.Each[2].Recall, classes.Each[2].F1, classes.Macro.F1, classes.Micro.F1,
	}
}

func TestJudgeFiguresAreFiniteAndInsideTheirIntervals(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		s := randomScores(rng)
		ppi, _ := s.PPI(metrics.Scores{Values: randomScores(rng).Judge})
		for i, e := range append(judgeFigures(s), s.CorrectedMAE(), metrics.PValue(s.Pearson()), ppi) {
			if math.IsNaN(e.Value+e.Low+e.High) || e.HasInterval && (e.Value < e.Low || e.Value > e.High) {
				t.Errorf("figure %d is %+v", i, e)
			}
		}
	})
}

func TestEqualWeightsChangeNothing(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		s := randomScores(rng)
		weighted := s
		weighted.Weights = slices.Repeat([]float64{7.5}, len(s.Judge))
		wantSame(t, append(judgeFigures(weighted), weighted.CorrectedMAE()), append(judgeFigures(s), s.CorrectedMAE()))
	})
}

func TestAWeightCountsAsThatManyItems(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		weighted := randomScores(rng)
		repeated := metrics.Scored{Scale: weighted.Scale}
		for i := range weighted.Judge {
			times := 1 + rng.IntN(4)
			weighted.Weights = append(weighted.Weights, float64(times))
			for range times {
				repeated.Judge, repeated.Human = append(repeated.Judge, weighted.Judge[i]), append(repeated.Human, weighted.Human[i])
			}
		}
		want := judgeFigures(repeated)
		for i, got := range judgeFigures(weighted) {
			if got.Defined() && !near(got.Value, want[i].Value) {
				t.Errorf("figure %d is %v, want %v", i, got.Value, want[i].Value)
			}
		}
	})
}

func TestAJudgesKappaAndMeanAreThoseOfARater(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		s := randomScores(rng)
		var rows [][]float64
		for i := range s.Judge {
			rows = append(rows, []float64{s.Judge[i], s.Human[i]})
		}
		wantSame(t,
			[]metrics.Estimate{classify(s).Kappa(metrics.Quadratic), s.Mean(s.Judge, 0, 4)},
			[]metrics.Estimate{mustTable(t, s.Scale, rows, s.Prompts).Pair(0, 1).Kappa(metrics.Quadratic), metrics.Mean(s.Judge, s.Prompts, 0, 4)})
	})
}

// A sample drawn equally from the judge's passes and fails overstates the rarer of them.
func TestStratifiedEstimatesCoverTheTruth(t *testing.T) {
	const trials, population, each = 300, 2000, 40
	var accuracy, ppi, unweighted int
	for seed := range uint64(trials) {
		rng := rand.New(rand.NewPCG(seed, 3))
		s, sizes := metrics.Scored{Scale: metrics.Numeric(0, 1)}, make([]int, 2)
		var strata []int32
		var others metrics.Scores
		for range population {
			judge, right := 1, rng.Float64() < 0.95
			if rng.Float64() < 0.1 {
				judge, right = 0, rng.Float64() < 0.4
			}
			human := judge
			if !right {
				human = 1 - judge
			}
			if sizes[judge]++; sizes[judge] > each {
				others.Values = append(others.Values, float64(judge))
				continue
			}
			s.Judge, s.Human, strata = append(s.Judge, float64(judge)), append(s.Human, float64(human)), append(strata, int32(judge))
		}
		covers := func(count *int, e metrics.Estimate, truth float64) {
			if !e.Excludes(truth) {
				*count++
			}
		}
		covers(&unweighted, classify(s).Accuracy(), 0.9*0.95+0.1*0.4)
		s.Weights = metrics.StratumWeights(strata, sizes)
		covers(&accuracy, classify(s).Accuracy(), 0.9*0.95+0.1*0.4)
		rate, _ := s.PPI(others)
		covers(&ppi, rate, 0.9*0.95+0.1*0.6)
	}
	if accuracy < trials*94/100 || ppi < trials*94/100 || unweighted > trials/10 {
		t.Errorf("of %d intervals, %d of accuracy, %d of PPI++ and %d without weights hold the truth", trials, accuracy, ppi, unweighted)
	}
}

func TestDistributionShift(t *testing.T) {
	// χ² = 20/3 on one degree of freedom.
	moved := metrics.DistributionShift([]int{10, 0, 20}, []int{20, 0, 10})
	if !moved.Flagged || !near(moved.Distance.Value, 1.0/3) || math.Abs(moved.P.Value-math.Erfc(math.Sqrt(10.0/3))) > 1e-12 {
		t.Errorf("a third of the scores moved: %+v", moved)
	}
	for name, counts := range map[string][2][]int{
		"too few to tell":     {{1, 2}, {2, 1}},
		"too small to matter": {{50000, 50000}, {52000, 48000}},
		"one level":           {{5, 0}, {9, 0}},
		"no scores":           {{0, 0}, {9, 1}},
	} {
		if s := metrics.DistributionShift(counts[0], counts[1]); s.Flagged {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestSetsOfOneOptionAgreeAsChoicesDo(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		table := r.table(t)
		sets := metrics.SetTable{Table: table, Options: table.Scale.Len() - 1, Sets: []metrics.Set{nil}}
		for option := range int32(sets.Options) {
			sets.Sets = append(sets.Sets, metrics.Set{option})
		}
		jaccard, exact := sets.Alpha(), sets.NominalAlpha()
		nominal := table.Panel().Alpha(metrics.NominalLevel)
		wantSame(t, []metrics.Estimate{jaccard, exact}, []metrics.Estimate{nominal, nominal})
		if got, want := sets.Jaccard().Value, table.Panel().Exact().Value; !near(got, want) {
			t.Errorf("Jaccard = %v, want %v", got, want)
		}
	})
}

func TestTiedOptionsAreLeftOut(t *testing.T) {
	chosen, tied := metrics.MajoritySet([]metrics.Set{{0, 1}, {0, 1, 2}, {0}, {}})
	if !slices.Equal(chosen, metrics.Set{0}) || !slices.Equal(tied, metrics.Set{1}) {
		t.Fatalf("chosen %v, tied %v", chosen, tied)
	}
	s := metrics.Selected{Options: 3, Judge: []metrics.Set{{0, 1}, {1}}, Human: []metrics.Set{chosen, {1}}, Tied: []metrics.Set{tied, nil}}
	if got := s.Classes().Micro.Hits; got != (metrics.Hits{TP: 2}) || s.Jaccard().N != 1 || len(s.Option(1).Judge) != 1 {
		t.Errorf("hits %+v, Jaccard %+v", got, s.Jaccard())
	}
}

func TestAnOptionIsCalibratedAsAYesOrNoQuestion(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		set := func(yes int32) metrics.Set { return metrics.Set{0}[:yes] }
		s, n := metrics.Selected{Options: 1}, rng.IntN(12)
		sets, votes, reference := make([][]metrics.Set, n), make([][]int32, n), make([]int32, n)
		for i := range n {
			reference[i] = rng.Int32N(2)
			s.Human = append(s.Human, set(reference[i]))
			for k := range rng.IntN(6) {
				votes[i] = append(votes[i], rng.Int32N(2))
				sets[i] = append(sets[i], set(votes[i][k]))
			}
		}
		each, all := s.Calibration(sets)
		want := s.Design.Calibration(votes, reference)
		wantSame(t, []metrics.Estimate{each[0].ECE, all.Brier}, []metrics.Estimate{want.ECE, want.Brier})
	})
}

const textLength = 40

func randomSpans(rng *rand.Rand) (spans []metrics.Span) {
	for range rng.IntN(4) {
		start := rng.Int32N(textLength / 2)
		spans = append(spans, metrics.Span{Label: rng.Int32N(2), Start: start, End: start + 1 + rng.Int32N(textLength/2)})
	}
	return spans
}

func TestSpanAlphaIsAlphaOverCodePoints(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		table := metrics.SpanTable{Table: &metrics.Table{Raters: 4}, Kinds: 2}
		var rows [][]float64
		for range 2 + rng.IntN(5) {
			text := make([][]float64, textLength)
			for rater := range 2 + rng.Int32N(3) {
				spans := randomSpans(rng)
				table.Labels = append(table.Labels, metrics.Label{Rater: rater, Level: int32(len(table.Answers))})
				table.Answers = append(table.Answers, spans)
				for at := range int32(textLength) {
					text[at] = append(text[at], 0)
					if slices.ContainsFunc(spans, func(s metrics.Span) bool { return s.Start <= at && at < s.End }) {
						text[at][rater] = 1
					}
				}
			}
			table.Ends, rows = append(table.Ends, int32(len(table.Labels))), append(rows, text...)
		}
		got := table.Alpha(slices.Repeat([]int32{textLength}, table.Len()))
		want := mustTable(t, metrics.Nominal(2), rows, nil).Panel().Alpha(metrics.NominalLevel)
		if got.Reason != want.Reason || !near(got.Value, want.Value) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}

func TestSpanAlphaIntervalsCoverTheTruth(t *testing.T) {
	simulate := func(rng *rand.Rand, items int, skill float64) metrics.Estimate {
		m := metrics.Marked{Labels: 2}
		for range items {
			var truth []metrics.Span
			if rng.Float64() < 0.3 {
				truth = randomSpans(rng)
			}
			rate := func() []metrics.Span {
				if rng.Float64() < skill {
					return truth
				}
				return randomSpans(rng)
			}
			m.Judge, m.Human = append(m.Judge, rate()), append(m.Human, rate())
		}
		return m.Alpha(slices.Repeat([]int32{10 * textLength}, items))
	}
	const trials = 300
	for _, skill := range []float64{0.3, 0.7, 0.95} {
		rng := rand.New(rand.NewPCG(4, 4))
		truth := simulate(rng, 50000, skill).Value
		for _, items := range []int{20, 100} {
			missed := 0
			for range trials {
				if simulate(rng, items, skill).Excludes(truth) {
					missed++
				}
			}
			if missed > trials*7/100 {
				t.Errorf("skill %v, %d items: %d of %d intervals miss %v", skill, items, missed, trials, truth)
			}
		}
	}
}

func TestSpansMatchWhateverTheirOrder(t *testing.T) {
	forSeeds(t, func(rng *rand.Rand) {
		a, b := slices.Concat(randomSpans(rng), randomSpans(rng)), slices.Concat(randomSpans(rng), randomSpans(rng))
		want := metrics.SpanF1(a, b)
		slices.Reverse(a)
		rng.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
		if got := metrics.SpanF1(a, b); got != want || metrics.SpanF1(a, a) != 1 {
			t.Errorf("F1 = %v, want %v", got, want)
		}
		if merged := metrics.MergeSpans([][]metrics.Span{a, a, a}); len(a) == 1 && !slices.Equal(merged, a) {
			t.Errorf("three equal samples of %v merge to %v", a, merged)
		}
	})
}

func TestSpanSupportIsCalibratedAgainstMatches(t *testing.T) {
	right, wrong := metrics.Span{End: 10}, metrics.Span{Start: 20, End: 30}
	m := metrics.Marked{Labels: 1, Human: [][]metrics.Span{{right}}}
	c := m.Calibration([][][]metrics.Span{{{right, wrong}, {right}, {right}, {}}})
	if c.Bins[7] != (metrics.Bin{Count: 1, Confidence: 0.75, Credit: 1}) || c.Bins[2] != (metrics.Bin{Count: 1, Confidence: 0.25}) ||
		!near(c.ECE.Value, 0.25) || !near(c.Brier.Value, 0.125) {
		t.Errorf("%+v", c)
	}
}
