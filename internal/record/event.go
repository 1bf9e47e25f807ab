package record

import (
	"strings"
	"time"

	"github.com/jury/jury/rubrics"
)

// Seq is a position in the log, from 1. The log's order, not the clock, says what came first.
type Seq uint32

// Kind is what an event records. The numbers are stored in studies.
type Kind uint8

// The kinds of event. Each comment names the fields that it uses.
const (
	KindLabel      Kind = iota + 1 // Item, Criterion, Version, Value, Swapped, Note, Duration, Purpose; Target is the intended value in practice; Undo withdraws an answer whose question no longer applies
	KindSkip                       // Item, Note
	KindFlag                       // Item, Note, Undo
	KindExposure                   // Topic is one of the Saw constants; Item, or 0 to record that the rater chose to unblind
	KindComment                    // Item, Criterion, Note
	KindSettlement                 // Item, Criterion, Version, Value (none: agreed to differ), Note, Undo; Topic is the cause, and Supersedes how far the decider knew the log
	KindExample                    // Item, Criterion, Value: the item became a worked example
	KindExclusion                  // Topic is one of the Exclude constants; Target, Item, Note, Undo
	KindNote                       // Item, Note: the rater's own note, which their labels of the item carry
)

// What an exposure showed.
const (
	SawLabels  = "labels"
	SawVerdict = "verdict"
	SawModels  = "models"
)

// Why raters differed, as the Topic of a settlement.
const (
	CauseRubric = "rubric unclear"
	CauseItem   = "item ambiguous"
	CauseSlip   = "slip"
)

// What an exclusion takes out of every figure.
const (
	ExcludeRater  = "rater"
	ExcludeItem   = "item"
	ExcludeImport = "import"
)

// Source is how an event arrived. The numbers are stored in studies.
type Source uint8

// The sources.
const (
	FromTerminal Source = iota
	FromImport
	FromSSH
	FromPair
	FromPack
)

func (s Source) String() string { return [...]string{"terminal", "import", "ssh", "pair", "pack"}[s] }

// Purpose is why a label was asked for. Only work enters agreement. The numbers are stored in studies.
type Purpose uint8

// The purposes.
const (
	Work     Purpose = iota
	Practice         // onboarding, on an item with an intended score
	Check            // a settled item slipped into the queue
	Repeat           // the rater's own earlier item slipped into the queue
)

func (p Purpose) String() string { return [...]string{"work", "practice", "check", "repeat"}[p] }

// Event is one entry in the log of human work. The store sets Seq, and ID and Time where they are zero.
type Event struct {
	ID         [16]byte
	Seq        Seq
	Supersedes Seq
	Item       ItemNo
	Kind       Kind
	Source     Source
	Purpose    Purpose
	Swapped    bool // response b was shown on the left; Value is by the item's own sides regardless
	Undo       bool
	Round      int
	Version    int // of the rubric
	Import     int // 0 unless imported
	Time       time.Time
	Duration   time.Duration // without idle time; 0 if unknown
	Rater      string
	Criterion  string
	Value      rubrics.Value
	Note       string
	Topic      string
	Target     string
}

// RaterKey is the form in which raters' names are compared: letter case does not matter.
func RaterKey(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
