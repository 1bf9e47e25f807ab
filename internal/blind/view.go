package blind

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jury/jury/rubrics"
)

// View is a card together with the way back to its item. It never leaves the study.
type View struct {
	Card    Card
	Swapped bool
}

// Shown gives a label's value by the sides and offsets of the card.
func (v *View) Shown(c *rubrics.Criterion, stored rubrics.Value) rubrics.Value {
	return v.Card.Hidden.ToShown(Stored(c, stored, v.Swapped))
}

// Stored checks an answer given on the card, and gives it as a label holds it.
func (v *View) Stored(c *rubrics.Criterion, shown rubrics.Value) (rubrics.Value, error) {
	if shown.IsZero() {
		return shown, fmt.Errorf("%s has no answer yet", c.Title())
	}
	value, err := c.Parse(shown.String())
	if err != nil {
		return value, err
	}
	if !value.Fits(utf8.RuneCountInString(v.Card.Responses[0])) {
		return value, errors.New("a span runs past the end of the response")
	}
	return Stored(c, v.Card.Hidden.ToOriginal(value), v.Swapped), nil
}

// StoredVote is Stored for a whole card. Every question that is asked needs its answer, and the others lose theirs.
func (v *View) StoredVote(criteria []*rubrics.Criterion, vote Vote) ([]rubrics.Value, error) {
	if len(vote.Answers) != len(criteria) {
		return nil, errors.New("the rubric has changed; answer again")
	}
	stored := make([]rubrics.Value, len(criteria))
	for i, asked := range rubrics.Asked(criteria, vote.Answers) {
		if !asked {
			continue
		}
		var err error
		if stored[i], err = v.Stored(criteria[i], vote.Answers[i]); err != nil {
			return nil, err
		}
		if criteria[i].NeedsNote(stored[i]) && strings.TrimSpace(vote.Note) == "" {
			return nil, fmt.Errorf("this answer to %s needs a note", criteria[i].Title())
		}
	}
	return stored, nil
}
