package blind

import (
	"time"

	"github.com/jury/jury/rubrics"
)

// Stage says whether a turn has a card, and if not, why.
type Stage int

// The stages.
const (
	Working  Stage = iota
	Finished       // nothing is left for this rater
	Waiting        // all that is left is with other raters, and may come back
	Capped         // the study's daily cap is reached
	NoRound        // no round is open for this rater
)

// Turn is all that a labeling screen shows at one moment.
type Turn struct {
	Stage Stage
	// Serial changes when the card does. It counts turns, and says nothing about the item.
	Serial int
	Card   Card

	Instructions string
	Criteria     []*rubrics.Criterion // those asked of this card
	Answers      []rubrics.Value      // the rater's own so far, by criterion and by the sides shown
	Note         string
	Flagged      bool
	Skipped      bool

	Round    int
	Progress Progress
	// Behind counts the steps back from the rater's place in the queue.
	Behind    int
	CanGoBack bool
}

// Progress counts a rater's items in the round. Done includes Skipped.
type Progress struct{ Done, Skipped, Total int }

// Answer is a rater's answer to one criterion of the card in front of them.
type Answer struct {
	Criterion int // its place in Turn.Criteria
	Value     rubrics.Value
	Duration  time.Duration
}

// Move is a step through the items that a rater has already seen.
type Move int

// The moves.
const (
	Back Move = iota
	Forward
	ToQueue   // to the rater's place
	ToSkipped // through the skipped items, from the first
)
