// Package rubrics defines the questions that raters answer, and the values of their answers.
package rubrics

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Rubric is everything that raters are asked about each item.
type Rubric struct {
	Instructions   string      `json:"instructions,omitempty"`
	ContentWarning string      `json:"content_warning,omitempty"`
	Criteria       []Criterion `json:"criteria"`
}

// Criterion is one question of a rubric.
type Criterion struct {
	ID       string  `json:"id"`
	Name     string  `json:"name,omitempty"`
	Type     Type    `json:"type"`
	Question string  `json:"question,omitempty"`
	Weight   float64 `json:"weight,omitempty"` // in the composite score
	// Range is set on a continuous scale, whose Levels are then only landmarks.
	Range  *Range  `json:"range,omitempty"`
	Levels []Level `json:"levels,omitempty"` // lowest first
	// When lists what earlier answers must be for this question to be asked.
	When []Condition `json:"when,omitempty"`
	// RequireNote lists the levels that a rater must explain.
	RequireNote []string `json:"require_note,omitempty"`
}

// Range is the ends of a continuous scale.
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Level is one possible answer.
type Level struct {
	Value      string    `json:"value" yaml:"value"`
	Name       string    `json:"name,omitempty" yaml:"name"`
	Definition string    `json:"definition,omitempty" yaml:"definition"`
	Examples   []Example `json:"examples,omitempty" yaml:"examples"`
}

// Example is a worked case of a level.
type Example struct {
	Prompt    string `json:"prompt,omitempty" yaml:"prompt,omitempty"`
	Context   string `json:"context,omitempty" yaml:"context,omitempty"`
	Response  string `json:"response,omitempty" yaml:"response,omitempty"`
	ResponseA string `json:"response_a,omitempty" yaml:"response_a,omitempty"`
	ResponseB string `json:"response_b,omitempty" yaml:"response_b,omitempty"`
	Why       string `json:"why,omitempty" yaml:"why,omitempty"`
}

// Criterion finds a criterion by its id, in any letter case. It returns nil if there is none.
func (r *Rubric) Criterion(id string) *Criterion {
	for i := range r.Criteria {
		if strings.EqualFold(r.Criteria[i].ID, id) {
			return &r.Criteria[i]
		}
	}
	return nil
}

// IDs lists the criteria's ids in order.
func (r *Rubric) IDs() []string {
	ids := make([]string, len(r.Criteria))
	for i, c := range r.Criteria {
		ids[i] = c.ID
	}
	return ids
}

// For lists the criteria that can be asked of an item with so many responses.
func (r *Rubric) For(responses int) []*Criterion {
	var asked []*Criterion
	for i := range r.Criteria {
		if r.Criteria[i].Responses() == responses {
			asked = append(asked, &r.Criteria[i])
		}
	}
	return asked
}

// Title is the criterion's name, or else its id as words.
func (c *Criterion) Title() string {
	if c.Name != "" {
		return c.Name
	}
	first, size := utf8.DecodeRuneInString(c.ID)
	return string(unicode.ToUpper(first)) + strings.NewReplacer("_", " ", "-", " ").Replace(c.ID[size:])
}

// LevelValues lists the levels as files spell them, lowest first.
func (c *Criterion) LevelValues() []string {
	values := make([]string, len(c.Levels))
	for i, level := range c.Levels {
		values[i] = level.Value
	}
	return values
}

// Comparable reports whether labels given under c and under other may be pooled:
// wording may differ, but not the type or the levels.
func (c *Criterion) Comparable(other *Criterion) bool {
	if other == nil || c.Type != other.Type || (c.Range == nil) != (other.Range == nil) {
		return false
	}
	if c.Range != nil {
		return *c.Range == *other.Range
	}
	mine, theirs := c.LevelValues(), other.LevelValues()
	if !c.Ordered() {
		slices.Sort(mine)
		slices.Sort(theirs)
	}
	return slices.Equal(mine, theirs)
}

// LevelsDiffer reports whether both rubrics have a criterion, and its labels under them cannot be pooled.
func (r *Rubric) LevelsDiffer(other *Rubric, id string) bool {
	mine, theirs := r.Criterion(id), other.Criterion(id)
	return mine != nil && theirs != nil && !mine.Comparable(theirs)
}
