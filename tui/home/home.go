// Package home is the first screen: where the study stands, the next step, and the way to every other screen.
package home

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/status"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// Source is the study, as the screen's user may see it.
type Source interface {
	Status() (*status.Status, error)
	// Changes signals whenever the status may have changed, until ctx ends.
	Changes(ctx context.Context) <-chan struct{}
}

// Door leads to another screen.
type Door struct {
	Key   string
	Place status.Place
	Open  func() (screen.Screen, error)
}

const (
	// A busy study is read again this often at most, or less if reading it is slow.
	shortestRest = 500 * time.Millisecond
	// A lead's status ages without any change: paces fall, and the study's files are edited.
	leadsRefresh = 5 * time.Second
)

// Screen is the home screen. While another is open above it, it does nothing at all.
type Screen struct {
	source Source
	doors  []Door
	env    *screen.Env

	status  *status.Status // nil until the first reading
	err     error
	reading context.Context // ends when the screen is covered
	pause   context.CancelFunc

	cursor int
	moved  bool // by the user, so that the cursor no longer follows the next step
	scroll widget.Scroll
}

type read struct {
	during  context.Context
	changes <-chan struct{}
	took    time.Duration
	status  *status.Status
	err     error
}

// New makes the screen.
func New(source Source, doors []Door) *Screen { return &Screen{source: source, doors: doors} }

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.follow()
}

func (s *Screen) follow() tea.Cmd {
	if s.pause != nil {
		s.pause()
	}
	s.reading, s.pause = context.WithCancel(s.env.Context)
	first := read{during: s.reading, changes: s.source.Changes(s.reading)}
	return func() tea.Msg { return first.again(s.source) }
}

func (r read) again(source Source) read {
	began := time.Now()
	r.status, r.err = source.Status()
	r.took = time.Since(began)
	return r
}

func (r read) next(source Source) tea.Msg {
	var aged <-chan time.Time
	if r.err != nil || r.status.Team != nil {
		aged = time.After(leadsRefresh)
	}
	time.Sleep(min(max(shortestRest, 20*r.took), leadsRefresh))
	select {
	case <-r.changes:
	case <-aged:
	}
	if r.during.Err() != nil {
		return nil
	}
	return r.again(source)
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case read:
		if msg.during.Err() != nil {
			return nil
		}
		if s.err = msg.err; msg.err == nil {
			s.show(msg.status)
		}
		return func() tea.Msg { return msg.next(s.source) }
	case screen.Resumed:
		s.moved = s.moved && s.reading.Err() == nil
		return s.follow()
	}
	cmd, _ := s.keys().Press(msg)
	return cmd
}

func (s *Screen) show(now *status.Status) {
	s.status = now
	next := now.Next().Place
	if at := slices.IndexFunc(s.doors, func(d Door) bool { return d.Place == next }); at >= 0 && !s.moved {
		s.cursor = at
	}
}

func (s *Screen) closed(d Door) bool { return s.status != nil && s.status.Closed(d.Place) }

func (s *Screen) open(d Door) tea.Cmd {
	s.pause()
	return func() tea.Msg {
		next, err := d.Open()
		if err != nil {
			next = screen.Trouble(err)
		}
		return screen.Push(next)()
	}
}

func (s *Screen) keys() widget.Keys {
	move := func(by int) func() {
		return func() { s.cursor, s.moved = (s.cursor+by+len(s.doors))%len(s.doors), true }
	}
	chosen := s.doors[s.cursor]
	keys := widget.Keys{
		widget.Bind("enter", "open", func() tea.Cmd { return s.open(chosen) }).If(!s.closed(chosen)),
		widget.Act("down j tab", "choose", move(1)).As("↑↓"), widget.Act("up k shift+tab", "", move(-1)),
		widget.Act("space pgdown", "more", func() { s.scroll.By(s.scroll.Page()) }).If(s.scroll.Below() > 0),
		widget.Act("b pgup", "back up", func() { s.scroll.By(-s.scroll.Page()) }).If(s.scroll.Top > 0),
	}
	for _, d := range s.doors {
		keys = append(keys, widget.Bind(d.Key, string(d.Place), func() tea.Cmd { return s.open(d) }).If(!s.closed(d)).Quiet())
	}
	// Esc does not quit here: one too many, on the way back from another screen, would end a session.
	keys = append(keys, widget.Key{}, widget.Bind("q", "quit", screen.Back))
	keys[len(keys)-2] = screen.HelpKey(keys)
	return keys
}
