package blind

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jury/jury/rubrics"
)

// Sheet is one rater's work on one card, by the sides and the text shown.
type Sheet struct {
	Criteria []*rubrics.Criterion // those for this many responses
	Answers  []rubrics.Value      // by criterion
	Note     string
}

// Asked tells which criteria apply, given the answers so far.
func (s Sheet) Asked() []bool { return rubrics.Asked(s.Criteria, s.Answers) }

// Index finds a criterion by its id, or returns -1.
func (s Sheet) Index(id string) int {
	return slices.IndexFunc(s.Criteria, func(c *rubrics.Criterion) bool { return c.ID == id })
}

// Open finds the first criterion that applies and has no answer, or returns -1.
func (s Sheet) Open() int {
	for i, asked := range s.Asked() {
		if asked && s.Answers[i].IsZero() {
			return i
		}
	}
	return -1
}

// Neighbour finds the nearest criterion that applies after one (step 1) or before it (step -1), or returns -1.
func (s Sheet) Neighbour(at, step int) int {
	asked := s.Asked()
	for at += step; at >= 0 && at < len(asked); at += step {
		if asked[at] {
			return at
		}
	}
	return -1
}

// Outcome is what one answer does to a sheet.
type Outcome struct {
	Sheet
	// Withdrawn lists the criteria that had answers and no longer apply.
	Withdrawn []int
	// Finished is set when the rater moves on: the answer was the last one missing, or was to the last question.
	Finished bool
}

// Why an answer is refused.
var (
	ErrNotAsked  = errors.New("that question is not asked of this item")
	ErrNeedsNote = errors.New("this answer needs a note")
	ErrOutside   = errors.New("a span lies outside the response")
)

// With checks an answer to a card, and works out what follows from it. The sheet itself is unchanged.
func (s Sheet) With(a Answer, card Card) (Outcome, error) {
	at := s.Index(a.Criterion)
	if at < 0 || !s.Asked()[at] || a.Value.IsZero() {
		return Outcome{}, ErrNotAsked
	}
	out := Outcome{Sheet: Sheet{s.Criteria, slices.Clone(s.Answers), s.Note}}
	if a.Note != "" {
		out.Note = a.Note
	}
	value, err := s.Criteria[at].Parse(a.Value.String())
	switch {
	case err != nil:
		return out, err
	case value.Kind() == rubrics.KindSpans && !value.Fits(utf8.RuneCountInString(card.Responses[0])):
		return out, ErrOutside
	case s.Criteria[at].NeedsNote(value) && strings.TrimSpace(out.Note) == "":
		return out, ErrNeedsNote
	}
	out.Answers[at] = value
	for i, asked := range out.Asked() {
		if !asked && !out.Answers[i].IsZero() {
			out.Answers[i], out.Withdrawn = rubrics.Value{}, append(out.Withdrawn, i)
		}
	}
	out.Finished = out.Open() < 0 && (s.Open() >= 0 || out.Neighbour(at, 1) < 0)
	return out, nil
}

// NeedsNote reports whether any answer on the sheet must be explained.
func (s Sheet) NeedsNote() bool {
	for i, c := range s.Criteria {
		if c.NeedsNote(s.Answers[i]) {
			return true
		}
	}
	return false
}
