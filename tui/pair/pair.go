// Package pair is the screen of a live calibration session.
package pair

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Seat is one keyboard at a session. Calls come one at a time, and give the meeting as it then stands.
type Seat interface {
	Changes(context.Context) <-chan struct{}
	Look() (blind.Meeting, error)
	Stay() (blind.Meeting, error)
	Leave() error
	Start() (blind.Meeting, error)
	Add(rater string) (blind.Meeting, error)

	Vote(step int, rater string, vote blind.Vote) (blind.Meeting, error)
	Pass(step int, rater string) (blind.Meeting, error)
	Reveal(step int) (blind.Meeting, error)
	Again(step int) (blind.Meeting, error)
	Next(step int) (blind.Meeting, error)
	End() (blind.Meeting, error)

	Say(position int, text string) (blind.Meeting, error)
	Decide(position int, criterion string, d blind.Decision) (blind.Meeting, error)
	Suggest(position int, s blind.Suggestion) (applied bool, err error)
}

// Options set the screen up. All may be left out.
type Options struct {
	Title string
	// Proposals, for a lead, makes the screen that applies raters' changes to the rubric.
	Proposals func() screen.Screen
}

// Screen is the pair screen.
type Screen struct {
	Options
	seat    Seat
	env     *screen.Env
	changes <-chan struct{}
	meeting blind.Meeting
	warned  bool // of the study's content
	ending  bool // the key that ends the session has been pressed once

	lobby   lobby
	booth   booth
	table   table
	summary summary
}

// stage is what the screen does in one phase.
type stage interface {
	update(tea.Msg) tea.Cmd
	page() screen.Page
}

// New makes the screen.
func New(seat Seat, options Options) *Screen {
	s := &Screen{Options: options, seat: seat}
	s.lobby.Screen, s.summary.Screen = s, s
	s.booth.init(s)
	s.table.init(s)
	return s
}

type (
	changed struct{}
	beat    struct{}
)

func nextBeat() tea.Cmd { return tea.Tick(blind.Heartbeat, func(time.Time) tea.Msg { return beat{} }) }

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env, s.changes = env, s.seat.Changes(env.Context)
	return tea.Batch(s.Update(changed{}), nextBeat())
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg.(type) {
	case changed:
		return tea.Batch(s.follow(s.seat.Look()), screen.Await(s.changes, msg))
	case beat:
		return tea.Batch(s.follow(s.seat.Stay()), nextBeat())
	case screen.Resumed:
		return tea.Batch(s.follow(s.seat.Look()), s.stage().update(msg))
	}
	if key, ok := msg.(tea.KeyPressMsg); ok && key.String() != endKey {
		s.ending = false
	}
	s.notice().Dismiss(msg)
	cmd := s.stage().update(msg)
	s.table.catchUp()
	return cmd
}

// follow takes in what others have done. A summary stays up even once another session has started.
func (s *Screen) follow(m blind.Meeting, err error) tea.Cmd {
	if s.take(m, err) != nil && s.meeting.Phase != blind.Over {
		return screen.Fail(err)
	}
	return nil
}

func (s *Screen) take(m blind.Meeting, err error) error {
	if err != nil {
		return err
	}
	if m.Step != s.meeting.Step {
		s.notice().Set(nil, "")
		s.lobby.input = nil
		if s.booth.voter != "" {
			s.notice().Set(errors.New("the vote closed before your answer was in"), "")
		}
	}
	s.meeting, s.warned = m, s.warned || m.Phase == blind.Gathering
	s.booth.catchUp()
	s.table.catchUp()
	return nil
}

// try takes in a move of the viewer's, or shows why it failed.
func (s *Screen) try(m blind.Meeting, err error) bool { return s.notice().Set(s.take(m, err), "") }

// move makes a key for a step of the whole session.
func (s *Screen) move(keys, help string, do func(step int) (blind.Meeting, error)) widget.Key {
	return widget.Act(keys, help, func() { s.try(do(s.meeting.Step)) })
}

func (s *Screen) notice() *discuss.Notice { return &s.table.panel.Notice }

// mustWarn is for a late joiner, who has not passed through the lobby.
func (s *Screen) mustWarn() bool {
	return !s.warned && s.meeting.Warning != "" && s.meeting.Position > 0
}

func (s *Screen) stage() stage {
	switch m := &s.meeting; {
	case s.mustWarn():
		return &s.lobby
	case s.table.holds():
		return &s.table
	case m.Phase == blind.Over:
		return &s.summary
	case m.Phase == blind.Talking, m.Phase == blind.Voting && m.Poll > 1 && s.booth.voter == "":
		return &s.table
	case m.Phase == blind.Voting:
		return &s.booth
	}
	return &s.lobby
}

// leave tells the others not to wait. Closing the screen any other way may be a dropped link, for which they wait a little.
func (s *Screen) leave() widget.Key {
	return widget.Bind("q", "leave", func() tea.Cmd { return screen.Fail(s.seat.Leave()) })
}

// leadKeys are chords, since a plain key may have been meant for the step that someone else has just ended.
func (s *Screen) leadKeys() widget.Keys {
	m := &s.meeting
	return widget.Keys{
		s.move("ctrl+n", "skip this item, for everyone", s.seat.Next).If(m.Lead && m.Phase == blind.Voting).Quiet(),
		widget.Act(endKey, "end the session, for everyone", s.end).If(m.Lead && m.Phase != blind.NoSession).Quiet(),
	}
}

const endKey = "ctrl+e"

// end takes two presses: it cannot be undone, and many hands press this chord for the end of a line.
func (s *Screen) end() {
	if s.ending = !s.ending; !s.ending {
		s.try(s.seat.End())
	}
}

func (s *Screen) proposalsKey() widget.Key {
	count := s.meeting.Proposals
	return widget.Bind("p", fmt.Sprintf("proposals (%d)", count), func() tea.Cmd { return screen.Push(s.Proposals()) }).If(s.Proposals != nil && count > 0)
}

func (s *Screen) people(keep func(blind.Person) bool) (names []string) {
	for _, p := range s.meeting.People {
		if keep(p) {
			names = append(names, p.Name)
		}
	}
	return names
}

// UsesMouse implements screen.MouseUser.
func (s *Screen) UsesMouse() bool {
	return s.table.panel.UsesMouse() || s.stage() == &s.booth && s.booth.answering() && discuss.MarksSpans(&s.booth.form)
}

// withNotice draws a body in the room that some lines and the notice leave.
func (s *Screen) withNotice(below []string, body func(height int) []string) []string {
	below = slices.Concat(below, s.notice().Lines(s.env.Theme, s.env.Width))
	return discuss.Above(body, below, s.env.BodyHeight())
}

// View implements screen.Screen.
func (s *Screen) View() string {
	page := s.stage().page()
	page.Crumbs = append([]string{s.Title, "pair"}, page.Crumbs...)
	if m := &s.meeting; m.Position > 0 {
		page.Corner = fmt.Sprintf("%s  %d/%d", s.roll(s.env.Theme), m.Position, m.Total)
	}
	if s.ending {
		page.Status = s.env.Theme.Warn.Render(endKey + " again ends it for everyone")
	}
	return page.Render(s.env)
}

// roll shows who is here and, during a vote, who has answered.
func (s *Screen) roll(th *theme.Theme) string {
	var names []string
	done, voting := 0, s.meeting.Phase == blind.Voting
	for _, p := range s.meeting.People {
		switch name := visible.Line(p.Name); {
		case voting && p.Done:
			done, names = done+1, append(names, name+th.Good.Render(" ✓"))
		case voting && p.Present:
			names = append(names, name+th.Warn.Render(" …"))
		case p.Present:
			names = append(names, name)
		}
	}
	switch line := strings.Join(names, th.Border.Render(" · ")); {
	case th.Width(line) <= s.env.Width*2/5:
		return line
	case voting:
		return fmt.Sprintf("%d of %d in", done, len(names))
	}
	return fmt.Sprintf("%d here", len(names))
}
