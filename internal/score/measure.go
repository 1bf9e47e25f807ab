package score

import (
	"math"
	"slices"
	"strconv"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// measure turns an answer into the number whose mean is reported.
type measure struct {
	name    string
	scale   metrics.Scale
	isRate  bool
	isShare bool // of the items that have some level
	// of takes an answer, and its score: a number on a numbered scale, else the level's position.
	of func(item *record.Head, answer rubrics.Value, score float64) float64
}

func mean(low, high float64) measure {
	return measure{name: "mean", scale: metrics.Numeric(low, high), of: func(_ *record.Head, _ rubrics.Value, score float64) float64 { return score }}
}

func rate(name string, holds func(rubrics.Value, float64) bool) measure {
	return measure{name, metrics.Numeric(0, 1), true, true, func(_ *record.Head, answer rubrics.Value, score float64) float64 {
		if holds(answer, score) {
			return 1
		}
		return 0
	}}
}

// winRate is that of the model that group names first.
func winRate() measure {
	return measure{"win rate of the first", metrics.Numeric(0, 1), true, false, func(item *record.Head, answer rubrics.Value, _ float64) float64 {
		won, decided := map[string]float64{rubrics.A: 1, rubrics.B: 0}[answer.String()]
		if !decided {
			return 0.5
		} else if !slices.IsSorted(item.Models) {
			return 1 - won
		}
		return won
	}}
}

func scoreOf(c *rubrics.Criterion, v rubrics.Value) float64 {
	if x, isNumber := v.Number(); isNumber {
		return x
	}
	return float64(c.Position(v))
}

// ofJudge measures a row's best score.
func (m measure) ofJudge(r *row) float64 {
	if m.isShare && r.Corrected != nil { // or a 4 that is corrected to 3.96 would not pass
		return m.of(r.Item, r.value, nearestLevel(r.Criterion, r.best()))
	}
	return m.of(r.Item, r.value, r.best())
}

// nearestLevel leaves a score on a range as it is.
func nearestLevel(c *rubrics.Criterion, score float64) float64 {
	nearest, least := score, math.Inf(1)
	for _, level := range c.LevelValues() {
		if x, err := strconv.ParseFloat(level, 64); err == nil && c.Range == nil && math.Abs(x-score) < least {
			nearest, least = x, math.Abs(x-score)
		}
	}
	return nearest
}

// measures lists what is reported of a criterion. Pass is the lowest level that passes, or empty.
func measures(c *rubrics.Criterion, pass string) (all []measure) {
	if c.Type == rubrics.Preference {
		return []measure{winRate()}
	}
	if c.Numeric() {
		all = append(all, mean(verdicts.Ends(c)))
	}
	if least, ok := passMark(c, pass); ok {
		return append(all, rate("pass rate ("+pass+" or above)", func(_ rubrics.Value, score float64) bool { return score >= least-1e-9 }))
	} else if c.Numeric() {
		return all
	}
	levels := c.LevelValues()
	if len(levels) == 2 && !c.Compound() { // the other is the rest
		levels = levels[1:]
	}
	for _, level := range levels {
		all = append(all, rate("rate of "+level, func(answer rubrics.Value, _ float64) bool { return slices.Contains(answer.Levels(), level) }))
	}
	return all
}

func passMark(c *rubrics.Criterion, pass string) (float64, bool) {
	if !c.Ordered() || pass == "" {
		return 0, false
	}
	if sample, isScore := verdicts.Score(c, pass); isScore {
		return sample.Value.Number()
	}
	level, err := c.Parse(pass)
	return scoreOf(c, level), err == nil
}

// CheckPass refuses a pass mark that lies on none of the scales.
func (b *Batch) CheckPass(pass string) error {
	if pass == "" || slices.ContainsFunc(b.scorers, func(s scorer) bool { _, ok := passMark(s.Criterion, pass); return ok }) {
		return nil
	}
	return problem.New("--pass %s lies on no scale that is scored", pass).Fix("give the lowest level or score that passes")
}
