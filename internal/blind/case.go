package blind

import (
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Causes lists why raters may have differed.
var Causes = []string{record.CauseRubric, record.CauseItem, record.CauseSlip}

// Case is one item and criterion under review. Every value in it is by the sides and offsets of its Card.
type Case struct {
	Entry
	Card         Card                 `json:"card"`
	Instructions string               `json:"instructions,omitempty"`
	Criteria     []*rubrics.Criterion `json:"criteria"` // all that are asked of the card
	At           int                  `json:"at"`       // the place in Criteria of the one under review

	Opinions  []Opinion     `json:"opinions"`
	Consensus rubrics.Value `json:"consensus"` // zero if there is none
	Flags     []Remark      `json:"flags,omitempty"`
	Comments  []Remark      `json:"comments,omitempty"`
	// Decisions holds the one in force or, in a Conflict, those that are at odds.
	Decisions []Decision `json:"decisions,omitempty"`
	// Mine is the reviewer's own answers, by Criteria. It is nil if they have none to change.
	Mine []rubrics.Value `json:"mine,omitempty"`
}

// Criterion is the one under review.
func (c *Case) Criterion() *rubrics.Criterion { return c.Criteria[c.At] }

// Opinion is one rater's answer to one criterion.
type Opinion struct {
	Rater string        `json:"rater"`
	Blind rubrics.Value `json:"blind"` // zero if they answered only after seeing others' labels
	Now   rubrics.Value `json:"now"`   // their last answer
	Note  string        `json:"note,omitempty"`
	// Mirrored is set if they wrote the note with the responses the other way round.
	Mirrored bool `json:"mirrored,omitempty"`
}

// Remark is a comment, a line of chat, or the note on a flag.
type Remark struct {
	Rater string    `json:"rater"`
	Text  string    `json:"text,omitempty"`
	Time  time.Time `json:"time"`
}

// Decision is how a disagreement ended.
type Decision struct {
	Rater string        `json:"rater,omitempty"` // who decided; a screen leaves it empty
	Value rubrics.Value `json:"value"`           // zero: agreed to differ
	Cause string        `json:"cause,omitempty"` // one of Causes, or empty
	Note  string        `json:"note,omitempty"`
}

// Vote is a rater's answers to a whole card.
type Vote struct {
	Answers   []rubrics.Value `json:"answers"`             // by criterion; zero where it is not asked
	Durations []time.Duration `json:"durations,omitempty"` // likewise, or nil
	Note      string          `json:"note,omitempty"`
}

// Suggestion is a change to the rubric that someone asks for with a card in front of them.
type Suggestion struct {
	Criterion string
	Level     string // by the sides shown; empty to reword the question
	// Example makes the card a worked example of the level, and Text says why. Otherwise Text is the new wording.
	Example bool
	Text    string
}
