package blind

import (
	"time"

	"github.com/jury/jury/rubrics"
)

// Heartbeat is how often a pair screen says that its raters are still there.
const Heartbeat = 15 * time.Second

// Phase is where a pair session stands. The numbers are stored in studies.
type Phase int

// The phases.
const (
	NoSession Phase = iota
	Gathering       // before the first item
	Voting          // answers are sealed
	Talking         // answers are revealed
	Over
)

// Meeting is all that a pair screen shows at one moment. While the first vote on an item is open,
// it holds nobody's answer, not even the viewer's own.
type Meeting struct {
	Phase Phase
	// Step changes with the phase or the item. A move made at an earlier step does nothing.
	Step    int
	Lead    bool
	Local   bool // so others may take turns at this keyboard
	People  []Person
	Warning string // the study's content warning
	Expired bool   // nobody was there for too long

	Position, Total int // of the item, from 1
	Poll            int // 1 for the blind vote, then 2 and on
	Card            Card
	Instructions    string
	Criteria        []*rubrics.Criterion
	Topics          []Topic // by Criteria; nil until the first reveal
	Chat            []Remark

	Proposals int // that wait; counted only for a lead

	Recaps []Recap // once it is over: the items whose reveal the viewer saw
	Tally  Tally
}

// Person is someone in a pair session.
type Person struct {
	Name    string
	Present bool
	Done    bool // has answered or passed in this vote
	Here    bool // at this keyboard
}

// Topic is the revealed answers to one criterion.
type Topic struct {
	Entry
	Opinions  []Opinion  // Blind is each one's first vote in the session
	Decisions []Decision // the one in force, or those at odds
}

// Recap is one item in the summary of a session.
type Recap struct {
	Position int
	Card     Card
	Criteria []*rubrics.Criterion
	Topics   []Topic
}

// Tally counts how the questions of a session ended. Each is in one of the last five.
type Tally struct {
	Items, Questions                          int
	Agreed, Reconciled, Settled, Differ, Open int
}
