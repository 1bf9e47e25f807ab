package metrics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jury/jury/metrics"
)

func mustTable(t testing.TB, scale metrics.Scale, rows [][]float64, prompts []int32) *metrics.Table {
	t.Helper()
	table, err := metrics.FromRows(scale, rows, prompts)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// ratings is a random study, often small enough to be degenerate.
type ratings struct {
	scale   metrics.Scale
	rows    [][]float64
	prompts []int32
}

func forRatings(t *testing.T, check func(r ratings, rng *rand.Rand)) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 1))
		q, raters := []int{2, 3, 5, 40}[rng.IntN(4)], 2+rng.IntN(4)
		r := ratings{scale: metrics.Numeric(metrics.Ordinal(q).Values...)}
		for range 1 + rng.IntN(30) {
			truth, row := rng.IntN(q), make([]float64, raters)
			for j := range row {
				row[j] = []float64{float64(truth), float64(truth), float64(rng.IntN(q)), metrics.Missing}[rng.IntN(4)]
			}
			r.rows, r.prompts = append(r.rows, row), append(r.prompts, rng.Int32N(12)-2)
		}
		if check(r, rng); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func (r ratings) table(t *testing.T) *metrics.Table { return mustTable(t, r.scale, r.rows, r.prompts) }

func (r ratings) mapRows(f func(row []float64)) ratings {
	r.rows = slices.Clone(r.rows)
	for i := range r.rows {
		r.rows[i] = slices.Clone(r.rows[i])
		f(r.rows[i])
	}
	return r
}

func (r ratings) relabel(to func(level int) int) ratings {
	return r.mapRows(func(row []float64) {
		for j, value := range row {
			if !math.IsNaN(value) {
				row[j] = float64(to(int(value)))
			}
		}
	})
}

func nominalFigures(t *metrics.Table) []metrics.Estimate {
	p := t.Panel()
	return []metrics.Estimate{p.Exact(), p.Fleiss(metrics.Unweighted), p.Gwet(metrics.Unweighted), p.Alpha(metrics.NominalLevel)}
}

func orderedFigures(t *metrics.Table) []metrics.Estimate {
	p, icc := t.Panel(), t.ICC()
	return append(nominalFigures(t), p.WithinOne(), p.Fleiss(metrics.Linear), p.Fleiss(metrics.Quadratic),
		p.Gwet(metrics.Linear), p.Gwet(metrics.Quadratic), p.Alpha(metrics.OrdinalLevel), p.Alpha(metrics.IntervalLevel),
		icc.OneWay, icc.Absolute, icc.Consistency, icc.OneWayMean, icc.AbsoluteMean, icc.ConsistencyMean)
}

func kappas(p *metrics.Pair) []metrics.Estimate {
	return []metrics.Estimate{p.Kappa(metrics.Unweighted), p.Kappa(metrics.Linear), p.Kappa(metrics.Quadratic)}
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(a)) }

func wantSame(t *testing.T, got, want []metrics.Estimate) {
	t.Helper()
	for i, g := range got {
		if w := want[i]; g.Reason != w.Reason || g.N != w.N || !near(g.Value, w.Value) || !near(g.Low, w.Low) || !near(g.High, w.High) {
			t.Errorf("figure %d = %+v, want %+v", i, g, w)
		}
	}
}

func TestRaterOrderChangesNothing(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		table, flipped := r.table(t), r.mapRows(slices.Reverse).table(t)
		wantSame(t, orderedFigures(flipped), orderedFigures(table))
		wantSame(t, kappas(flipped.Pair(table.Raters-2, table.Raters-1)), kappas(table.Pair(0, 1)))
	})
}

func TestItemOrderChangesNothing(t *testing.T) {
	forRatings(t, func(r ratings, rng *rand.Rand) {
		shuffled := ratings{scale: r.scale}
		for _, i := range rng.Perm(len(r.rows)) {
			shuffled.rows, shuffled.prompts = append(shuffled.rows, r.rows[i]), append(shuffled.prompts, r.prompts[i])
		}
		wantSame(t, orderedFigures(shuffled.table(t)), orderedFigures(r.table(t)))
		wantSame(t, kappas(shuffled.table(t).Pair(0, 1)), kappas(r.table(t).Pair(0, 1)))
	})
}

func TestRelabelingChangesNothing(t *testing.T) {
	forRatings(t, func(r ratings, rng *rand.Rand) {
		names := rng.Perm(r.scale.Len())
		wantSame(t, nominalFigures(r.relabel(func(k int) int { return names[k] }).table(t)), nominalFigures(r.table(t)))
		reversed := r.relabel(func(k int) int { return r.scale.Len() - 1 - k }).table(t)
		wantSame(t, orderedFigures(reversed), orderedFigures(r.table(t)))
		wantSame(t, kappas(reversed.Pair(0, 1)), kappas(r.table(t).Pair(0, 1)))
	})
}

func TestDuplicatesWithinAPromptAddNoCertainty(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		for i, prompt := range r.prompts {
			r.prompts[i] = max(prompt, 0)
		}
		figures := func(table *metrics.Table) []metrics.Estimate {
			p := table.Panel()
			return append(kappas(table.Pair(0, 1)), p.Exact(), p.Fleiss(metrics.Linear), p.Gwet(metrics.Quadratic))
		}
		once := figures(r.table(t))
		twice := figures(ratings{r.scale, slices.Repeat(r.rows, 2), slices.Repeat(r.prompts, 2)}.table(t))
		for i, e := range once {
			if e.N *= 2; e.Reason != metrics.TooFewItems {
				wantSame(t, twice[i:i+1], []metrics.Estimate{e})
			}
		}
	})
}

func TestFiguresAreFiniteAndInsideTheirIntervals(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		continuous := mustTable(t, metrics.Range(0, r.scale.Max()), r.rows, r.prompts)
		for _, table := range []*metrics.Table{r.table(t), continuous} {
			figures := append(orderedFigures(table), table.Panel().Alpha(metrics.RatioLevel))
			for _, s := range table.Standings(metrics.Linear) {
				figures = append(figures, s.Agreement, s.Exact, s.Leniency)
			}
			for i, e := range append(figures, kappas(table.Pair(0, 1))...) {
				if sum := e.Value + e.Low + e.High; math.IsNaN(sum) || math.IsInf(sum, 0) || e.Excludes(e.Value) {
					t.Errorf("figure %d = %+v", i, e)
				}
			}
		}
	})
}

func TestPairsAreThoseThatOverlap(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		table := r.table(t)
		var want, got []metrics.Overlap
		for a := range table.Raters {
			for b := a + 1; b < table.Raters; b++ {
				if n := table.Pair(a, b).N(); n > 0 {
					want = append(want, metrics.Overlap{A: a, B: b, Items: n})
				}
			}
		}
		for p := range table.Pairs(nil) {
			got = append(got, metrics.Overlap{A: p.A, B: p.B, Items: p.N()})
			wantSame(t, kappas(p), kappas(table.Pair(p.A, p.B)))
		}
		if counted := slices.Collect(table.Overlaps()); !slices.Equal(got, want) || !slices.Equal(counted, want) {
			t.Errorf("Pairs = %v, Overlaps = %v, want %v", got, counted, want)
		}
	})
}

func TestTwoRatersStandAsTheirPairDoes(t *testing.T) {
	forRatings(t, func(r ratings, _ *rand.Rand) {
		r = r.mapRows(func(row []float64) {
			for j := 2; j < len(row); j++ {
				row[j] = metrics.Missing
			}
		})
		table := r.table(t)
		pair, standings := table.Pair(0, 1), table.Standings(metrics.Linear)
		onRange := mustTable(t, metrics.Range(0, r.scale.Max()), r.rows, nil).Standings(metrics.Linear)
		for _, c := range [][2]metrics.Estimate{
			{standings[0].Agreement, pair.Kappa(metrics.Linear)},
			{onRange[1].Agreement, pair.Kappa(metrics.Quadratic)},
			{standings[1].Exact, pair.Panel().Exact()},
			{pair.Panel().Alpha(metrics.OrdinalLevel), table.Panel().Alpha(metrics.OrdinalLevel)},
		} {
			if c[0].Reason != c[1].Reason || !near(c[0].Value, c[1].Value) {
				t.Errorf("got %+v, want %+v", c[0], c[1])
			}
		}
		if !near(standings[0].Leniency.Value, -standings[1].Leniency.Value) {
			t.Errorf("leniencies %+v do not cancel", standings[:2])
		}
	})
}
