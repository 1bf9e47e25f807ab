// Package label is the labeling screen. It is given cards and nothing else, so it has nothing to leak.
package label

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/screen"
)

// Desk is one rater's queue. A call that returns no error is on disk; after an error it may be made again.
type Desk interface {
	Turn() (blind.Turn, error)
	Answer(blind.Answer) (blind.Turn, error)
	Skip() (blind.Turn, error)
	Flag(on bool) (blind.Turn, error)
	Note(text string) (blind.Turn, error)
	Move(blind.Move) (blind.Turn, error)
	// Stay is called at every heartbeat, with whether a key was pressed since the last.
	Stay(active bool) error
	Leave() error
}

// Options is what the screen knows apart from its desk. All of it may be left out.
type Options struct {
	Title, Rater string
	// Welcome is shown before anything else.
	Welcome string
	// Warning is shown before the first card.
	Warning string
	// Revisions lists what has changed in the rubric since the round before this one opened.
	Revisions func(round int) []string
	// Break is how long a rater works between reminders to rest.
	Break     time.Duration
	Heartbeat time.Duration
	// Watch signals that a rater with nothing to do may have something now.
	Watch func(context.Context) <-chan struct{}
	// Results opens the results screen.
	Results func() screen.Screen
	// Checkpoint offers the results once so many items are done.
	Checkpoint int
	// Farewell tells a rater who has finished what to do next.
	Farewell string
	// Practise starts with practice.
	Practise bool
}

// Screen is the labeling screen.
type Screen struct {
	desk    Desk
	options Options
	env     *screen.Env

	turn    blind.Turn
	started bool // there is a turn
	form    answer.Form
	lesson  *lesson
	pause   *notice // shown in place of the card until the rater goes on
	briefed int     // the round whose revisions have been offered
	saver   saver
	care    care

	active  bool
	carried carried
	unwatch context.CancelFunc
	changes <-chan struct{}
}

// New makes the screen for a desk.
func New(desk Desk, options Options) *Screen {
	s := &Screen{desk: desk, options: options}
	s.form.OnAnswer = func(a blind.Answer, finished bool) tea.Cmd {
		s.care.answered(a.Duration, finished)
		return s.save(func() (blind.Turn, error) { return desk.Answer(a) })
	}
	s.form.OnNote = func(text string) tea.Cmd { return s.save(func() (blind.Turn, error) { return desk.Note(text) }) }
	return s
}

type (
	heartbeat struct{}
	changed   struct{}
	rested    struct{}
)

// lookAgainAfter spaces out the looks of an idle screen while others are at work.
const lookAgainAfter = time.Second

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	first := s.desk.Turn
	if s.options.Practise {
		first = func() (blind.Turn, error) { return s.desk.Move(blind.ToPractice) }
	}
	return tea.Batch(s.ask(first), s.beat())
}

func (s *Screen) beat() tea.Cmd {
	if s.options.Heartbeat == 0 {
		return nil
	}
	return tea.Tick(s.options.Heartbeat, func(time.Time) tea.Msg { return heartbeat{} })
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case done:
		return s.settle()
	case heartbeat:
		active := s.active
		s.active = false
		stay := func() tea.Msg { _ = s.desk.Stay(active); return nil } // a lost heartbeat costs only the lease
		return tea.Batch(stay, s.beat(), s.lookAgain())
	case changed:
		return tea.Batch(s.lookAgain(), tea.Tick(lookAgainAfter, func(time.Time) tea.Msg { return rested{} }))
	case rested:
		return screen.Await(s.changes, changed{})
	case screen.Resumed:
		if !s.answering() {
			return s.lookAgain()
		}
	case tea.KeyPressMsg:
		s.active = true
		s.care.pressed(time.Now())
		if s.carried.swallows(msg, s.answering()) {
			return nil
		}
	}
	if s.answering() {
		return s.form.Update(msg, s.cardKeys())
	}
	cmd, handled := s.keys().Press(msg)
	if !handled && s.lesson != nil && s.saver.failure == nil {
		s.lesson.panes.Update(msg)
	}
	return cmd
}

func (s *Screen) answering() bool {
	return s.started && s.turn.Stage == blind.Working && s.pause == nil && s.saver.failure == nil
}

func (s *Screen) idle() bool {
	return s.started && s.turn.Stage != blind.Working && s.turn.Stage != blind.Coaching && s.turn.Stage != blind.Practice
}

func (s *Screen) lookAgain() tea.Cmd {
	if !s.idle() || s.saver.busy() {
		return nil
	}
	return s.ask(s.desk.Turn)
}

// take shows a turn. The form keeps what the rater is in the middle of, for as long as the card stays.
func (s *Screen) take(turn blind.Turn) tea.Cmd {
	was, first := s.turn, !s.started
	s.turn, s.started, s.form.Instructions = turn, true, turn.Instructions
	switch {
	case first || turn.Serial != was.Serial:
		s.lesson, s.pause = nil, nil
		switch turn.Stage {
		case blind.Coaching:
			s.lesson = newLesson(turn)
		case blind.Working:
			s.pause = s.pauseBefore(was, turn)
			s.load()
		}
	case turn.Stage == blind.Working && !s.saver.busy():
		s.sync()
	}
	return s.watchIfIdle()
}

func (s *Screen) load() {
	s.form.Load(s.turn.Card, s.turn.Sheet)
	s.care.begin(s.turn)
}

func (s *Screen) sync() {
	wasLeaving := s.form.Locked()
	if s.form.Sync(s.turn.Sheet); wasLeaving && s.turn.Open() >= 0 {
		s.form.Goto(s.turn.Open())
	}
}

// watchIfIdle listens only while there is no card, so that one rater's saves do not wake all the others.
func (s *Screen) watchIfIdle() tea.Cmd {
	switch watching := s.unwatch != nil; {
	case watching && !s.idle():
		s.unwatch()
		s.unwatch, s.changes = nil, nil
	case !watching && s.idle() && s.options.Watch != nil:
		ctx, cancel := context.WithCancel(s.env.Context)
		s.unwatch, s.changes = cancel, s.options.Watch(ctx)
		return func() tea.Msg { return changed{} } // something may have come in between
	}
	return nil
}

// UsesMouse implements screen.MouseUser. Without the mouse, a terminal turns its wheel into arrows, which would pick levels.
func (s *Screen) UsesMouse() bool { return true }

// Close implements screen.Closer: whatever the rater has entered is saved first.
func (s *Screen) Close() error {
	err := s.saver.drain()
	if s.started && err == nil {
		_ = s.desk.Leave() // the lease runs out by itself
	}
	return err
}

// leave makes a key's action give up the card, and keeps a held key from doing so again.
func (s *Screen) leave(start func(func() (blind.Turn, error)) tea.Cmd, call func() (blind.Turn, error)) func() tea.Cmd {
	return s.form.Guarded(func() tea.Cmd {
		s.form.Lock()
		s.care.rushed = false
		return start(call)
	})
}

func (s *Screen) move(m blind.Move) func() (blind.Turn, error) {
	return func() (blind.Turn, error) { return s.desk.Move(m) }
}

var errCardGone = errors.New("the item changed before that could be saved")
