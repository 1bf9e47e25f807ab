package pack

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/rubrics"
)

// Head is the first record of a pack. A merge takes only its ID and checks its Rater; the rest is for the rater's screens.
type Head struct {
	ID      string    `json:"id"`
	Rater   string    `json:"rater"`
	Written time.Time `json:"written"`
	Round   int       `json:"round"`

	Title          string          `json:"title,omitempty"`
	ContentWarning string          `json:"content_warning,omitempty"`
	DailyCap       int             `json:"daily_cap,omitempty"`
	BreakMinutes   int             `json:"break_minutes,omitempty"`
	Rubric         *rubrics.Rubric `json:"rubric"`

	Slots []Slot `json:"slots"` // one for each card, in the order of the queue
	Cases int    `json:"cases"`
}

// Slot names a card, and holds what the rater had done on it when the pack was written.
type Slot struct {
	Handle    string          `json:"handle"`
	Responses int             `json:"responses"`
	Answers   []rubrics.Value `json:"answers,omitempty"`
	Note      string          `json:"note,omitempty"`
	Flagged   bool            `json:"flagged,omitempty"`
}

// act is what an entry records. The words are stored in packs.
type act string

const (
	actAnswer act = "answer"
	actNote   act = "note"
	actSkip   act = "skip"
	actFlag   act = "flag"
	actUnflag act = "unflag"

	actComment act = "comment"
	actDecide  act = "decide"
	actReopen  act = "reopen"
	actRelabel act = "relabel"
)

// entry is one thing that the rater did, to a card or to a case. Values are by the sides and the text shown.
type entry struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	Act  act       `json:"act"`

	Handle string        `json:"handle,omitempty"`
	Case   blind.CaseKey `json:"case,omitzero"`

	Criterion string         `json:"criterion,omitempty"`
	Value     rubrics.Value  `json:"value,omitzero"`
	Duration  time.Duration  `json:"duration,omitempty"`
	Text      string         `json:"text,omitempty"`
	Decision  blind.Decision `json:"decision,omitzero"`
	Vote      blind.Vote     `json:"vote,omitzero"`
}

// inTime orders the entries of all the copies of a pack, whichever arrived first.
func inTime(a, b entry) int { return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.ID, b.ID)) }

// eventID sorts as entries do. It settles which of two decisions is the later when their times in the log are equal.
func (e *entry) eventID() [16]byte {
	sum := sha256.Sum256([]byte(e.ID))
	binary.BigEndian.PutUint64(sum[:], uint64(e.Time.UnixMicro()))
	return [16]byte(sum[:])
}

// work is where one card stands. The rater's screen and the merge both get it by applying entries in turn.
type work struct {
	blind.Sheet
	durations        []time.Duration // by criterion
	flagged, skipped bool
	begun            time.Time // of the first answer in the pack
}

func (s *Slot) start(criteria []*rubrics.Criterion) work {
	w := work{Criteria: criteria, Answers: make([]rubrics.Value, len(criteria)), Note: s.Note, flagged: s.Flagged}
	w.durations = make([]time.Duration, len(criteria))
	copy(w.Answers, s.Answers)
	return w
}

func (w *work) complete() bool { return w.Open() < 0 }

// done reports whether the card has left the rater's queue.
func (w *work) done() bool { return w.skipped || w.complete() }

var errUnknownAct = errors.New("it records something that jury does not know")

// after is the work once an entry applies, and whether the rater then moves on.
func (w work) after(e entry, card blind.Card) (_ work, finished bool, err error) {
	switch e.Act {
	case actAnswer:
		out, err := w.With(blind.Answer{Criterion: e.Criterion, Value: e.Value, Note: e.Text}, card)
		if err != nil {
			return w, false, err
		}
		w.Sheet, w.skipped, w.durations, w.begun = out.Sheet, false, slices.Clone(w.durations), cmp.Or(w.begun, e.Time)
		w.durations[w.Index(e.Criterion)] = max(e.Duration, 0)
		return w, out.Finished, nil
	case actNote:
		if strings.TrimSpace(e.Text) == "" && w.NeedsNote() {
			return w, false, blind.ErrNeedsNote
		}
		w.Note = e.Text
	case actSkip:
		w.skipped = !w.complete()
		return w, true, nil
	case actFlag, actUnflag:
		w.flagged = e.Act == actFlag
	default:
		return w, false, errUnknownAct
	}
	return w, false, nil
}
