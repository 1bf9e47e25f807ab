package blind

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jury/jury/rubrics"
)

// Proposal is a change to the rubric: a new example of a level, or else a new wording.
type Proposal struct {
	Number    int              `json:"number"`
	Rater     string           `json:"rater"`
	Time      time.Time        `json:"time"`
	Criterion string           `json:"criterion"`
	Level     string           `json:"level,omitempty"` // empty for the question
	Example   *rubrics.Example `json:"example,omitempty"`
	Wording   string           `json:"wording,omitempty"`
	Was       string           `json:"was,omitempty"` // the wording that it replaces
	Stale     bool             `json:"-"`             // Was has changed since it was proposed
}

// What says in a few words what the proposal does.
func (p *Proposal) What() string {
	switch {
	case p.Example != nil:
		return "a new example of " + p.Criterion + " " + p.Level
	case p.Level == "":
		return "a new question for " + p.Criterion
	}
	return "a new definition of " + p.Criterion + " " + p.Level
}

// Proposals is what waits for a lead.
type Proposals struct {
	Waiting []Proposal
	Held    int // examples of items that the lead has yet to label
}

// MaxRemark is the most characters in a comment, a line of chat or a wording.
const MaxRemark = 4000

// CheckRemark trims what someone typed, and refuses it if it is empty or too long.
func CheckRemark(text string) (string, error) {
	switch text = strings.ToValidUTF8(strings.TrimSpace(text), "\ufffd"); {
	case text == "":
		return "", errors.New("there is no text to save")
	case utf8.RuneCountInString(text) > MaxRemark:
		return "", fmt.Errorf("that is over %d characters long", MaxRemark)
	}
	return text, nil
}
