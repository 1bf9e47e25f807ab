package pair

import (
	"reflect"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// booth takes the votes of those at this keyboard, one after another.
type booth struct {
	*Screen
	form  answer.Form
	spent map[string]time.Duration // by criterion
	step  int

	voter    string // whose turn it is; empty once all here are done
	handing  bool   // the keyboard is on its way to the voter, so the screen shows nothing
	changing bool   // the voter is replacing a sealed answer
}

func (b *booth) init(s *Screen) {
	b.Screen = s
	b.form.OnAnswer = func(a blind.Answer, finished bool) tea.Cmd {
		if b.spent[a.Criterion] += a.Duration; finished {
			b.cast()
		}
		return nil
	}
}

func (b *booth) here() []string { return b.people(func(p blind.Person) bool { return p.Here }) }

func (b *booth) answering() bool { return b.voter != "" && !b.handing }

// catchUp gives the turn to the next rater here who has yet to answer.
func (b *booth) catchUp() {
	m := &b.meeting
	due := b.people(func(p blind.Person) bool { return p.Here && !p.Done })
	switch newStep := m.Step != b.step; {
	case m.Phase != blind.Voting:
		b.voter = ""
	case newStep && len(due) == 0:
		b.load("")
	case newStep, len(due) > 0 && due[0] != b.voter:
		b.load(due[0])
	case len(due) == 0 && !b.changing:
		b.voter = ""
	default:
		b.takeRewording()
	}
	b.step = m.Step
}

// load starts a rater with a clean sheet or, after a reveal, with their last answers.
func (b *booth) load(voter string) {
	m := &b.meeting
	sheet := blind.Sheet{Criteria: m.Criteria, Answers: make([]rubrics.Value, len(m.Criteria))}
	for i, topic := range m.Topics {
		for _, o := range topic.Opinions {
			if strings.EqualFold(o.Rater, voter) {
				sheet.Answers[i] = o.Now
			}
		}
	}
	b.voter, b.handing, b.changing, b.spent = voter, len(b.here()) > 1, false, map[string]time.Duration{}
	b.form.Instructions = m.Instructions
	b.form.Load(m.Card, sheet)
	b.form.Goto(0)
}

// takeRewording leaves alone the questions that are unchanged, so that a half-made answer to one survives.
func (b *booth) takeRewording() {
	sheet := b.form.Sheet
	sheet.Criteria = slices.Clone(sheet.Criteria)
	for i, c := range b.meeting.Criteria {
		if i < len(sheet.Criteria) && c.ID == sheet.Criteria[i].ID && c.Comparable(sheet.Criteria[i]) && !reflect.DeepEqual(c, sheet.Criteria[i]) {
			sheet.Criteria[i] = c
		}
	}
	b.form.Sync(sheet)
}

func (b *booth) cast() {
	sheet := b.form.Sheet
	vote := blind.Vote{Answers: sheet.Answers, Note: sheet.Note}
	for _, c := range sheet.Criteria {
		vote.Durations = append(vote.Durations, b.spent[c.ID])
	}
	b.form.Sync(sheet) // if the save fails, the answers are there to give again
	b.finish(b.seat.Vote(b.step, b.voter, vote))
}

func (b *booth) finish(m blind.Meeting, err error) {
	if err == nil {
		b.voter = ""
	}
	b.try(m, err)
}

func (b *booth) ownKeys() widget.Keys {
	pass := widget.Bind("S", "pass", b.form.Guarded(func() tea.Cmd { b.finish(b.seat.Pass(b.step, b.voter)); return nil }))
	keys := append(widget.Keys{pass}, b.leadKeys()...)
	return append(keys, screen.HelpKey(b.form.Keys(append(keys, b.leave()))), b.leave())
}

// revealKey stops waiting for the others.
func (s *Screen) revealKey() widget.Key {
	return s.move("r", "reveal now", s.seat.Reveal).If(len(s.people(func(p blind.Person) bool { return p.Done })) > 1)
}

func (b *booth) keys() widget.Keys {
	here := b.here()
	switch {
	case b.answering():
		return b.form.Keys(b.ownKeys())
	case b.voter != "":
		ready := widget.Act("space", "ready", func() { b.load(b.voter); b.handing = false })
		pass := widget.Act("S", "pass", func() { b.finish(b.seat.Pass(b.step, b.voter)) })
		return discuss.WithHelp(append(widget.Keys{ready, pass}, b.leadKeys()...), b.leave())
	case b.form.Panes.Input() != nil:
		return b.form.Panes.Keys()
	}
	change := widget.Act("u", "change my answer", func() { b.voter, b.changing = here[0], true; b.form.Goto(0) }).If(len(here) == 1)
	return discuss.WithHelp(slices.Concat(widget.Keys{b.revealKey(), change}, b.form.Panes.Keys(), b.leadKeys()), b.leave())
}

func (b *booth) update(msg tea.Msg) tea.Cmd {
	if b.answering() {
		return b.form.Update(msg, b.ownKeys())
	}
	cmd, handled := b.keys().Press(msg)
	if !handled {
		b.form.Panes.Update(msg)
	}
	return cmd
}

// waitingFor says why a vote is still open.
func (s *Screen) waitingFor() string {
	if names := s.people(func(p blind.Person) bool { return p.Present && !p.Done }); len(names) > 0 {
		return "Waiting for " + visible.Line(strings.Join(names, ", ")) + "."
	}
	return "Waiting for a second rater."
}

func (b *booth) page() screen.Page {
	th, width, m := b.env.Theme, b.env.Width, &b.meeting
	page := screen.Page{Crumbs: []string{b.voter}}
	switch {
	case b.answering():
		var below []string
		if m.Poll > 1 {
			below = b.lastVote(th)
		}
		page.Body, page.Input = b.withNotice(below, func(height int) []string { return b.form.View(th, width, height) }), b.form.Input()
	case b.voter != "":
		text := append([]string{(th.Accent + theme.Bold).Render("Pass the keyboard to " + visible.Line(b.voter) + "."), ""},
			prose.Wrap(th, "The others look away until this screen is back.", width-4)...)
		page.Body = b.withNotice(nil, func(height int) []string { return widget.Center(th, text, width, height) })
	default:
		b.form.Panes.Marks = nil // they would show an answer
		sealed := discuss.Banner(th, "Sealed until the reveal", []string{b.waitingFor()}, width, b.env.BodyHeight())
		page.Body, page.Input = b.withNotice(sealed, func(height int) []string { return b.form.Panes.View(th, width, height) }), b.form.Panes.Input()
	}
	page.Keys = b.keys()
	return page
}

// lastVote shows what was revealed of the question being asked again, and the last line of chat.
func (b *booth) lastVote(th *theme.Theme) []string {
	m, c := &b.meeting, b.form.Criterion()
	var lines []string
	for _, topic := range m.Topics {
		if topic.Criterion == c.ID {
			lines = append(lines, discuss.Votes(th, c, topic.Opinions))
		}
	}
	lines = append(lines, discuss.Remarks(th, m.Chat[max(0, len(m.Chat)-1):], b.env.Width-widget.BoxColumns)...)
	return discuss.Banner(th, "Vote again. First votes stay the blind ones.", lines, b.env.Width, b.env.BodyHeight()/4+1)
}
