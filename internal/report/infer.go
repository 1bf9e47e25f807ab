package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/rubrics"
)

// guesses read a criterion off its distinct values, in lower case. The first that fits wins.
var guesses = []func(id string, values []string) (rubrics.Criterion, bool){guessNumbers, guessPreference, guessLadder}

// ladders are the usual named scales, lowest first. A shorter one comes before any that contains it.
var ladders = [][]string{
	{"no", "yes"}, {"false", "true"}, {"fail", "pass"}, {"incorrect", "correct"}, {"bad", "good"},
	{"fail", "partial", "pass"}, {"incorrect", "partially correct", "correct"}, {"no", "partly", "yes"},
	{"bad", "okay", "good"}, {"bad", "ok", "good"}, {"low", "medium", "high"}, {"negative", "neutral", "positive"},
	{"poor", "fair", "good"}, {"poor", "fair", "good", "excellent"}, {"poor", "fair", "good", "very good", "excellent"},
	{"strongly disagree", "disagree", "neutral", "agree", "strongly agree"},
}

// assumptions gathers the criteria that were inferred, so that those alike share a sentence.
type assumptions struct {
	readings []string
	ids      map[string][]string
}

// infer makes a criterion from the first label of each spelling. It returns nil if all are missing.
func (a *assumptions) infer(id string, firsts []dataset.Label) (*rubrics.Criterion, error) {
	if c, ok, err := guessCompound(id, firsts); ok {
		return a.add(c), err
	}
	var values, spelled []string
	var word *dataset.Label
	numbers, seen := 0, map[string]bool{}
	for i, first := range firsts {
		value := strings.ToLower(first.Value)
		if dataset.IsMissing(value) || seen[value] {
			continue
		}
		seen[value], values, spelled = true, append(values, value), append(spelled, first.Value)
		if _, ok := asNumber(value); ok {
			numbers++
		} else if word == nil {
			word = &firsts[i]
		}
	}
	if values == nil {
		return nil, nil
	}
	for _, guess := range guesses {
		if c, ok := guess(id, values); ok {
			return a.add(c), nil
		}
	}
	switch {
	case word != nil && 2*numbers > len(values):
		return nil, problem.New("%q is not a number, as the other answers to %s are", word.Value, id).At(word.File, word.Line).
			Fix("correct it, empty the cell, or list the levels with --levels")
	case len(values) > rubrics.MaxLevels:
		return nil, problem.New("%s has %s, too many to be its levels", id, Count(len(values), "different answer")).At(firsts[0].File, 0).
			Fix("name the column that holds the answers with --value, or give the rubric with --rubric")
	case len(values) == 1:
		spelled = append(spelled, "not "+spelled[0])
	default:
		slices.SortFunc(spelled, compareValues)
	}
	c, err := rubrics.NewCriterion(id, rubrics.Choice, spelled...)
	return a.add(c), err
}

func (a *assumptions) add(c rubrics.Criterion) *rubrics.Criterion {
	reading := "a " + string(c.Type) + " (" + List(c.LevelValues(), 8) + ")"
	switch {
	case c.Range != nil:
		reading = c.Accepts()
	case c.Numeric():
		reading = "a scale " + c.Levels[0].Value + ".." + c.Levels[len(c.Levels)-1].Value
	case c.Ordered():
		reading = "a scale " + strings.Join(c.LevelValues(), " < ")
	case c.Type == rubrics.Choice:
		reading += " with no order"
	}
	if a.ids == nil {
		a.ids = map[string][]string{}
	}
	if a.ids[reading] = append(a.ids[reading], c.ID); len(a.ids[reading]) == 1 {
		a.readings = append(a.readings, reading)
	}
	return &c
}

func (a *assumptions) sentences() []string {
	if a.readings == nil {
		return nil
	}
	parts := make([]string, len(a.readings))
	for i, reading := range a.readings {
		parts[i] = reading + " for " + List(a.ids[reading], 8)
	}
	return []string{"Assumed " + strings.Join(parts, "; ") + ". To say otherwise, use --scale, --levels or --rubric."}
}

func asNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return x, err == nil && !math.IsInf(x, 0) && !math.IsNaN(x)
}

// guessNumbers takes the scale to start no higher than 1, and to end at the highest answer or a round number.
func guessNumbers(id string, values []string) (rubrics.Criterion, bool) {
	lo, hi, whole := 1.0, 1.0, true
	for _, value := range values {
		x, ok := asNumber(value)
		if !ok {
			return rubrics.Criterion{}, false
		}
		lo, hi, whole = min(lo, math.Floor(x)), max(hi, math.Ceil(x)), whole && x == math.Floor(x)
	}
	switch {
	case lo == hi:
		lo = 0
	case lo >= 0 && hi > 20 && hi <= 100:
		lo, hi = 0, 100
	}
	format := "%.0f..%.0f"
	if !whole {
		format = "%.1f..%.1f"
	}
	c, err := rubrics.NewScale(id, fmt.Sprintf(format, lo, hi))
	return c, err == nil
}

func guessPreference(id string, values []string) (rubrics.Criterion, bool) {
	c, _ := rubrics.NewCriterion(id, rubrics.Preference)
	used := prefersB
	for _, value := range values {
		answer, err := c.Parse(value)
		if err != nil {
			return c, false
		}
		used = max(used, c.Position(answer))
	}
	c.Levels = c.Levels[:used+1]
	return c, true
}

func guessLadder(id string, values []string) (rubrics.Criterion, bool) {
	for _, ladder := range ladders {
		if !slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(ladder, value) }) {
			c, err := rubrics.NewCriterion(id, rubrics.Scale, ladder...)
			return c, err == nil
		}
	}
	return rubrics.Criterion{}, false
}
