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
	Coaching       // a practice card is answered, and its Lessons are shown
	Practice       // before or after an attempt at practice
)

// Turn is all that a labeling screen shows at one moment.
type Turn struct {
	Stage Stage
	// Serial changes when the card does. It counts turns, and says nothing about the item.
	Serial int
	Card   Card
	Sheet

	Instructions string
	Flagged      bool
	Skipped      bool

	Round    int
	Progress Progress
	// Behind counts the steps back from the rater's place in the queue.
	Behind    int
	CanGoBack bool

	Practising bool // the card is a practice one
	Lessons    []Lesson
	Trial      Trial // in the Practice stage
}

// Lesson sets a practice answer beside the intended one.
type Lesson struct {
	Criterion       *rubrics.Criterion
	Given, Intended rubrics.Value
	Right           bool
	Why             string
}

// Trial is where a rater stands with practice. Asked is 0 until they have finished an attempt.
type Trial struct {
	Pass         float64 // the share of answers that must be right
	Right, Asked int
	// Barred is set while the rater may not go on to real work.
	Barred bool
}

// Passed reports whether the last attempt was good enough.
func (t Trial) Passed() bool { return t.Asked > 0 && float64(t.Right) >= t.Pass*float64(t.Asked)-1e-9 }

// ReadingTime is the least that an honest look takes: a second, and skimming at about 1,000 words a minute.
func ReadingTime(characters int) time.Duration {
	return time.Second + time.Duration(characters)*10*time.Millisecond
}

// Progress counts a rater's items in the round. Done includes Skipped.
type Progress struct{ Done, Skipped, Total int }

// Answer is a rater's answer to one criterion of the card in front of them.
type Answer struct {
	Criterion string // its id
	Value     rubrics.Value
	Note      string // if not empty, the card's note from now on
	Duration  time.Duration
}

// Move is a step through the items that a rater has already seen.
type Move int

// The moves.
const (
	Back Move = iota
	Forward
	ToQueue    // to the rater's place
	ToSkipped  // through the skipped items, from the first
	ToPractice // into a new attempt, or the one under way
)
