package rubrics

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Type is the kind of question that a criterion asks.
type Type string

// The criterion types.
const (
	Scale      Type = "scale"
	Choice     Type = "choice"
	Preference Type = "preference"
	Multi      Type = "multi"
	Spans      Type = "span"
)

// Types lists every criterion type.
var Types = []Type{Scale, Choice, Preference, Multi, Spans}

// The values of a preference, by the item's own sides.
const (
	A       = "a"
	B       = "b"
	Tie     = "tie"
	BothBad = "both-bad"
)

// behaviour is all that differs between types in this package.
type behaviour struct {
	responses int
	minLevels int
	// complete fills in and checks what is particular to the type; it may be nil.
	complete func(*Criterion) error
	parse    func(*Criterion, string) (Value, bool)
	// accepts describes an answer that is more than one level, given the levels.
	accepts string
}

func (t Type) behaviour() behaviour {
	switch t {
	case Scale:
		return behaviour{responses: 1, minLevels: 2, complete: completeScale, parse: parseScale}
	case Preference:
		return behaviour{responses: 2, minLevels: 2, complete: completePreference, parse: parsePreference}
	case Multi:
		return behaviour{responses: 1, minLevels: 1, complete: completeMulti, parse: parseSet, accepts: "any of %s, joined with |"}
	case Spans:
		return behaviour{
			responses: 1, minLevels: 1, parse: parseSpans,
			accepts: "a JSON array of {start, end, label}, with start before end and the labels %s",
		}
	default:
		return behaviour{responses: 1, minLevels: 2, parse: parseLevel}
	}
}

// Responses is how many responses an item needs for this question to be asked of it.
func (c *Criterion) Responses() int { return c.Type.behaviour().responses }

// Ordered reports whether the answers run from low to high.
func (c *Criterion) Ordered() bool { return c.Type == Scale }

// Numeric reports whether the answers are numbers: a numbered scale or a range.
func (c *Criterion) Numeric() bool {
	return c.Type == Scale && !slices.ContainsFunc(c.Levels, func(l Level) bool {
		_, isNumber := parseNumber(l.Value)
		return !isNumber
	})
}

// Parse reads an answer as a person or a spreadsheet would write it: in any letter case,
// with stray spaces, and with 4.0 or 4,0 for 4.
func (c *Criterion) Parse(text string) (Value, error) {
	if value, ok := c.Type.behaviour().parse(c, strings.TrimSpace(text)); ok {
		return value, nil
	}
	return Value{}, fmt.Errorf("%q is not an answer to %s, which takes %s", text, c.ID, c.Accepts())
}

// Accepts describes the valid answers.
func (c *Criterion) Accepts() string {
	if c.Range != nil {
		return fmt.Sprintf("a number from %s to %s", Number(c.Range.Min), Number(c.Range.Max))
	}
	return fmt.Sprintf(cmp.Or(c.Type.behaviour().accepts, "%s"), strings.Join(c.LevelValues(), ", "))
}

// Compound reports whether an answer is a set of levels or of spans, which may be empty, and not one value.
func (c *Criterion) Compound() bool { return c.Type.behaviour().accepts != "" }

// LevelValue is the answer that the level at a position stands for.
func (c *Criterion) LevelValue(position int) Value {
	if c.Numeric() {
		return Value{KindNumber, c.Levels[position].Value}
	}
	return Option(c.Levels[position].Value)
}

// Position finds the level that an answer names, counting from 0, or returns -1.
func (c *Criterion) Position(v Value) int {
	return slices.IndexFunc(c.Levels, func(l Level) bool { return l.Value == v.text })
}

// Mirror is the same answer with the responses' sides exchanged.
func (c *Criterion) Mirror(v Value) Value {
	switch {
	case c.Type == Preference && v.text == A:
		return Option(B)
	case c.Type == Preference && v.text == B:
		return Option(A)
	}
	return v
}

func parseLevel(c *Criterion, text string) (Value, bool) {
	number, isNumber := parseNumber(text)
	at := slices.IndexFunc(c.Levels, func(l Level) bool { return strings.EqualFold(l.Value, text) })
	if at < 0 {
		at = slices.IndexFunc(c.Levels, func(l Level) bool {
			return isNumber && l.Value == Number(number).text || l.Name != "" && strings.EqualFold(l.Name, text)
		})
	}
	if at < 0 {
		return Value{}, false
	}
	return c.LevelValue(at), true
}

func parseScale(c *Criterion, text string) (Value, bool) {
	if c.Range == nil {
		return parseLevel(c, text)
	}
	number, ok := parseNumber(text)
	return Number(number), ok && number >= c.Range.Min && number <= c.Range.Max
}

func parsePreference(c *Criterion, text string) (Value, bool) {
	text = strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(text))
	if text == "tie-(bothbad)" || text == "bothbad" {
		text = BothBad
	}
	return parseLevel(c, strings.TrimPrefix(strings.TrimPrefix(text, "model-"), "response-"))
}

func completeScale(c *Criterion) error {
	if !c.Numeric() {
		if c.Range != nil {
			return fmt.Errorf("the levels of a range must be numbers")
		}
		return nil
	}
	var previous float64
	for i := range c.Levels {
		number, _ := parseNumber(c.Levels[i].Value)
		if i > 0 && number <= previous {
			return fmt.Errorf("level %s comes after %s; list the lowest first", c.Levels[i].Value, Number(previous))
		}
		if c.Range != nil && (number < c.Range.Min || number > c.Range.Max) {
			return fmt.Errorf("level %s is outside the range", c.Levels[i].Value)
		}
		c.Levels[i].Value, previous = Number(number).text, number
	}
	return nil
}

// completePreference puts the levels in their fixed order, since the order gives the keys.
func completePreference(c *Criterion) error {
	standard := []Level{
		{Value: A, Definition: "The left response is better."},
		{Value: B, Definition: "The right response is better."},
		{Value: Tie, Definition: "Both will do; no favourite."},
		{Value: BothBad, Definition: "Neither is acceptable."},
	}
	if len(c.Levels) == 0 {
		c.Levels = standard
		return nil
	}
	var levels []Level
	for _, level := range standard {
		at := slices.IndexFunc(c.Levels, func(l Level) bool { return strings.EqualFold(l.Value, level.Value) })
		if at >= 0 {
			given := c.Levels[at]
			given.Value = level.Value
			if given.Definition == "" {
				given.Definition = level.Definition
			}
			levels = append(levels, given)
		}
	}
	if len(levels) != len(c.Levels) || len(levels) < 2 || levels[1].Value != B {
		return fmt.Errorf("the levels of a preference are a and b, and optionally tie and both-bad")
	}
	c.Levels = levels
	return nil
}
