// Package screen runs a stack of screens in one terminal, local or remote.
package screen

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/tui/theme"
)

// Screen is one full-terminal view. Keys, pastes and the mouse go to the screen on top; the result
// of a command goes to the screen that returned it, unless that has closed.
type Screen interface {
	// Init is called once, before anything else. The Env always holds the current size and theme.
	Init(*Env) tea.Cmd
	Update(tea.Msg) tea.Cmd
	// View is usually a Page, rendered.
	View() string
}

// Closer is a Screen with something to finish when it is left or the program ends.
type Closer interface{ Close() error }

// MouseUser is a Screen that wants mouse events, at the cost of the terminal's own text selection.
type MouseUser interface{ UsesMouse() bool }

// Terminal is the state of one user's terminal. Only Update and View may read it, never a command.
type Terminal struct {
	Width, Height int
	Theme         *theme.Theme
}

// Env is what a screen is shown in.
type Env struct {
	*Terminal
	// Context ends when the screen closes.
	Context context.Context
	// Nested is set if closing the screen uncovers another.
	Nested bool
}

// Closing is what to call the key that closes the screen.
func (e *Env) Closing() string {
	if e.Nested {
		return "back"
	}
	return "quit"
}

// BodyHeight is how many lines a Page has between its heading and its help line.
func (t *Terminal) BodyHeight() int { return t.Height - 2 }

// Resumed is sent to a screen when the one above it closes.
type Resumed struct{}

type (
	pushMsg struct {
		screen  Screen
		replace bool
	}
	backMsg struct{ err error }
)

// Push opens a screen above the one that returns this command.
func Push(s Screen) tea.Cmd { return func() tea.Msg { return pushMsg{screen: s} } }

// Replace closes the screen that returns this command, and opens another in its place.
func Replace(s Screen) tea.Cmd { return func() tea.Msg { return pushMsg{s, true} } }

// Back closes the screen that returns this command. Closing the last one ends the program.
func Back() tea.Cmd { return Fail(nil) }

// Fail closes the screen with an error. The screen below shows it; if there is none, Run returns it.
func Fail(err error) tea.Cmd { return func() tea.Msg { return backMsg{err} } }

// Await turns the next signal on a channel into msg. It gives nothing once the channel is closed.
func Await(signals <-chan struct{}, msg tea.Msg) tea.Cmd {
	if signals == nil {
		return nil
	}
	return func() tea.Msg {
		if _, open := <-signals; open {
			return msg
		}
		return nil
	}
}
