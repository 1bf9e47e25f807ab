package screen

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/tui/theme"
)

// Screens may count on at least this size.
const (
	MinWidth  = 40
	MinHeight = 12
)

// Host is the Bubble Tea model that holds one terminal's screens.
type Host struct {
	// Profile is the colours that the terminal has.
	Profile colorprofile.Profile
	// OnView, if set, is given every view, to draw in place of Bubble Tea's renderer.
	OnView func(tea.View, *Terminal)

	ctx      context.Context
	first    Screen
	terminal Terminal
	stack    []*layer
	err      error
	panic    *Panic
	quit     func()
}

type layer struct {
	Screen
	cancel context.CancelFunc
}

// addressed is a command's result on its way to the screen that asked for it.
type addressed struct {
	to  *layer
	msg tea.Msg
}

// NewProgram prepares a program for a terminal with this environment. Call Host.Close when its Run returns.
func NewProgram(ctx context.Context, first Screen, environ []string, options ...tea.ProgramOption) (*tea.Program, *Host) {
	profile := colorprofile.Env(environ)
	// colorprofile reads NO_COLOR as a boolean, and so misses NO_COLOR=yes.
	if tea.EnvMsg(environ).Getenv("NO_COLOR") != "" || profile < colorprofile.ASCII {
		profile = colorprofile.ASCII
	}
	look := theme.New(theme.Unknown, profile > colorprofile.ASCII, ansi.WcWidth)
	host := &Host{Profile: profile, ctx: ctx, first: first, terminal: Terminal{Theme: &look}}
	standard := []tea.ProgramOption{tea.WithContext(ctx), tea.WithEnvironment(environ), tea.WithColorProfile(profile), tea.WithFPS(120)}
	program := tea.NewProgram(host, append(standard, options...)...)
	host.quit = program.Quit
	return program, host
}

// Run shows a screen until it closes.
func Run(ctx context.Context, first Screen, environ []string, options ...tea.ProgramOption) error {
	program, host := NewProgram(ctx, first, environ, options...)
	_, err := program.Run()
	return errors.Join(err, host.Close())
}

// Close closes the screens that are still open, and returns what went wrong with the last to close.
func (h *Host) Close() error {
	for len(h.stack) > 0 {
		h.err = errors.Join(h.err, h.pop())
	}
	if h.panic != nil {
		return errors.Join(h.err, h.panic)
	}
	return h.err
}

// Init implements tea.Model. The first screen waits for the terminal's size.
func (h *Host) Init() tea.Cmd { return tea.RequestBackgroundColor }

// Update implements tea.Model.
func (h *Host) Update(msg tea.Msg) (tea.Model, tea.Cmd) { return h, h.update(msg) }

func (h *Host) update(msg tea.Msg) tea.Cmd {
	defer h.rescue()
	look := h.terminal.Theme
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		h.terminal.Width, h.terminal.Height = msg.Width, msg.Height
		if first := h.first; first != nil {
			h.first = nil
			return h.push(first)
		}
	case tea.BackgroundColorMsg:
		background := theme.Light
		if msg.IsDark() {
			background = theme.Dark
		}
		*look = theme.New(background, look.Color, look.Measure)
	case tea.ModeReportMsg: // measure as the renderer now does
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value == ansi.ModeReset || msg.Value.IsSet()) {
			look.Measure = ansi.GraphemeWidth
		}
	case addressed:
		return h.deliver(msg.to, msg.msg)
	case tea.KeyPressMsg:
		if msg.String() == "ctrl+c" {
			return tea.Quit
		}
		if h.tooSmall() { // nobody should answer what they cannot see
			return nil
		}
	}
	if len(h.stack) == 0 {
		return nil
	}
	return h.deliver(h.top(), msg)
}

func (h *Host) top() *layer { return h.stack[len(h.stack)-1] }

func (h *Host) deliver(to *layer, msg tea.Msg) tea.Cmd {
	at := slices.Index(h.stack, to)
	if at < 0 || h.panic != nil {
		return nil
	}
	switch msg := msg.(type) {
	case *Panic:
		h.crash(msg)
		return nil
	case pushMsg:
		if msg.replace {
			if err := h.popTo(at); err != nil {
				return tea.Batch(h.push(msg.screen), h.push(Trouble(err)))
			}
		} else if to != h.top() { // a second key got in before the first one's screen opened
			return nil
		}
		return h.push(msg.screen)
	case backMsg:
		err := errors.Join(msg.err, h.popTo(at))
		switch {
		case len(h.stack) == 0:
			h.err = err
			return tea.Quit
		case err != nil:
			return h.push(Trouble(err))
		}
		return h.deliver(h.top(), Resumed{})
	}
	return address(to, to.Update(msg))
}

func (h *Host) push(s Screen) tea.Cmd {
	ctx, cancel := context.WithCancel(h.ctx)
	h.stack = append(h.stack, &layer{s, cancel})
	return address(h.top(), s.Init(&Env{&h.terminal, ctx, len(h.stack) > 1}))
}

func (h *Host) popTo(size int) (err error) {
	for len(h.stack) > size {
		err = errors.Join(err, h.pop())
	}
	return err
}

func (h *Host) pop() error {
	top := h.top()
	h.stack = h.stack[:len(h.stack)-1]
	top.cancel()
	defer h.rescue()
	if closer, ok := top.Screen.(Closer); ok {
		return closer.Close()
	}
	return nil
}

func address(to *layer, cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		msg := guarded(cmd)
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = address(to, batch[i])
			}
		}
		if msg == nil || reflect.TypeOf(msg).PkgPath() == reflect.TypeFor[tea.QuitMsg]().PkgPath() {
			return msg // Bubble Tea's own
		}
		return addressed{to, msg}
	}
}

func (h *Host) tooSmall() bool { return h.terminal.Width < MinWidth || h.terminal.Height < MinHeight }

// View implements tea.Model.
func (h *Host) View() (view tea.View) {
	defer h.rescue()
	view.AltScreen = true
	switch {
	case len(h.stack) == 0:
	case h.tooSmall():
		view.Content = fmt.Sprintf("Too small.\njury needs\n%d by %d.", MinWidth, MinHeight)
	default:
		view.Content = h.top().View()
		if user, ok := h.top().Screen.(MouseUser); ok && user.UsesMouse() {
			view.MouseMode = tea.MouseModeCellMotion
		}
	}
	if h.OnView != nil {
		h.OnView(view, &h.terminal)
	}
	return view
}
