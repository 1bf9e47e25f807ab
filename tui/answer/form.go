// Package answer takes a rater's answers to a card: the rubric pane, and the keys for every type of criterion.
package answer

import (
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// longestPause is the most that the time between two keys counts as time spent.
const longestPause = 90 * time.Second

// Form is a card with its questions. One Form serves a whole sitting, so that it can tell a key held across cards.
type Form struct {
	// OnAnswer hears of each answer, once the form has moved past it. After one that finishes
	// the card, the form takes no keys until Load or Sync.
	OnAnswer func(a blind.Answer, finished bool) tea.Cmd
	// OnNote, if set, hears of a note written apart from an answer.
	OnNote func(text string) tea.Cmd
	// Instructions show where there is room, and with the examples.
	Instructions string

	Panes *card.Panes
	Sheet blind.Sheet

	card   blind.Card
	at     int
	picker picker
	locked bool
	guard  guard

	note     *widget.Input
	awaiting *blind.Answer // the answer that the note being typed must explain

	active time.Time
	spent  time.Duration
}

// Load shows a card at its first open question, or at its last if none is open.
func (f *Form) Load(c blind.Card, sheet blind.Sheet) {
	f.card, f.Panes, f.Sheet = c, card.New(c), sheet
	f.locked, f.note, f.awaiting, f.guard.deferred = false, nil, nil, nil
	f.active, f.spent = time.Now(), 0
	f.guard.card++
	if at := sheet.Open(); at >= 0 {
		f.Goto(at)
	} else {
		f.Goto(sheet.Neighbour(len(sheet.Criteria), -1))
	}
}

// Sync takes in the stored state of the same card, whose rubric may have changed, and unlocks the form.
func (f *Form) Sync(sheet blind.Sheet) {
	was := f.Criterion()
	f.Sheet, f.locked = sheet, false
	if at := sheet.Index(was.ID); at < 0 || !sheet.Asked()[at] {
		f.Goto(max(0, sheet.Open()))
	} else if sheet.Criteria[at] != was || at != f.at {
		f.Goto(at)
	}
}

// Goto moves to a criterion by its place in the sheet.
func (f *Form) Goto(at int) {
	f.at, f.Panes.Marks, f.Panes.OnFound = at, nil, nil
	f.picker = newPicker(question{f.Criterion(), f.Sheet.Answers[at], f.Panes, f.submit})
}

// Criterion is the one being asked.
func (f *Form) Criterion() *rubrics.Criterion { return f.Sheet.Criteria[f.at] }

// Lock makes the form ignore keys until Load or Sync, for when the card is about to go.
func (f *Form) Lock() { f.locked = true }

// Guarded wraps a key of the screen's own that leaves the card, such as skip, against being held or pasted.
func (f *Form) Guarded(act func() tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd { return f.guard.allow(true, act) }
}

// Input is the line being typed, if any, for the page to show.
func (f *Form) Input() *widget.Input {
	switch {
	case f.note != nil:
		return f.note
	case f.Panes.Input() != nil:
		return f.Panes.Input()
	}
	return f.picker.input()
}

// Keys lists what works now, with the screen's own keys last. While a line is being typed, those are left out.
func (f *Form) Keys(own widget.Keys) widget.Keys {
	switch {
	case f.note != nil:
		return widget.Keys{widget.Bind("enter", "save", f.saveNote), widget.Act("esc", "cancel", func() { f.note, f.awaiting = nil, nil })}
	case f.Panes.Input() != nil:
		return f.Panes.Keys()
	case f.picker.input() != nil:
		return f.picker.keys()
	case f.Panes.Veiled():
		return append(f.Panes.Keys(), own...)
	}
	previous, next := f.Sheet.Neighbour(f.at, -1), f.Sheet.Neighbour(f.at, 1)
	return slices.Concat(f.picker.keys(), f.Panes.Keys(), widget.Keys{
		widget.Bind("e", "examples", func() tea.Cmd { return screen.Push(Examples(f.Instructions, f.Criterion())) }).
			Means("read this question in full, with its worked examples"),
		widget.Act("n", "note", func() { f.note = widget.NewInput("Note", f.Sheet.Note) }).Means("write a note on this item"),
		widget.Act("u left backspace", "back", func() { f.Goto(previous) }).Means("back to the last question, to change its answer").Kept().If(previous >= 0),
		widget.Act("right", "next question", func() { f.Goto(next) }).As("→").If(next >= 0).Quiet(),
	}, own)
}

// Update handles any message, trying the screen's own keys after the form's.
func (f *Form) Update(msg tea.Msg, own widget.Keys) tea.Cmd {
	var settled tea.Cmd
	switch msg := msg.(type) {
	case deferralOver:
		if msg.of == &f.guard && msg.press == f.guard.presses {
			return f.guard.settle()
		}
		return nil
	case tea.KeyPressMsg:
		f.countTime()
		settled = f.guard.note(msg, time.Now(), f.locked)
	case tea.MouseMsg, screen.Resumed:
		f.countTime()
	}
	if f.locked {
		return settled
	}
	cmd, handled := f.Keys(own).Press(msg)
	switch {
	case handled || f.Panes.Veiled():
	case f.note != nil:
		f.note.Update(msg)
	default:
		if f.Panes.Update(msg); f.Panes.Input() == nil {
			f.picker.update(msg)
		}
	}
	return tea.Batch(settled, cmd)
}

// Locked reports whether the form is waiting for Load or Sync.
func (f *Form) Locked() bool { return f.locked }

func (f *Form) countTime() {
	now := time.Now()
	f.spent, f.active = f.spent+min(now.Sub(f.active), longestPause), now
}

func (f *Form) submit(value rubrics.Value) tea.Cmd {
	a := blind.Answer{Criterion: f.Criterion().ID, Value: value}
	outcome, _ := f.Sheet.With(a, f.card)
	isFirst := f.Sheet.Neighbour(f.at, -1) < 0
	return f.guard.allow(outcome.Finished || isFirst, func() tea.Cmd { return f.accept(a) })
}

func (f *Form) accept(a blind.Answer) tea.Cmd {
	outcome, err := f.Sheet.With(a, f.card)
	if errors.Is(err, blind.ErrNeedsNote) {
		f.note, f.awaiting = widget.NewInput("This answer needs a note", ""), &a
	}
	if err != nil {
		return nil
	}
	a.Duration, f.spent = f.spent, 0
	f.Sheet, f.locked = outcome.Sheet, outcome.Finished
	switch next := f.Sheet.Neighbour(f.at, 1); {
	case outcome.Finished:
		f.Goto(f.at)
	case next >= 0:
		f.Goto(next)
	default:
		f.Goto(f.Sheet.Open())
	}
	return f.OnAnswer(a, outcome.Finished)
}

func (f *Form) saveNote() tea.Cmd {
	text, awaiting := strings.TrimSpace(f.note.Value()), f.awaiting
	if text == "" && (awaiting != nil || f.Sheet.NeedsNote()) {
		return nil
	}
	f.note, f.awaiting = nil, nil
	if awaiting != nil {
		awaiting.Note = text
		return f.accept(*awaiting)
	}
	changed := text != f.Sheet.Note
	if f.Sheet.Note = text; !changed || f.OnNote == nil {
		return nil
	}
	return f.OnNote(text)
}

// View draws the card and the rubric to fill the body of a page.
func (f *Form) View(th *theme.Theme, width, height int) []string {
	f.picker.highlight(th)
	return f.Panes.With(rubricPane{f}, th, width, height)
}
