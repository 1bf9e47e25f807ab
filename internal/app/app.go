// Package app wires screens to a study or a pack, for the command line and for SSH alike.
package app

import (
	"context"
	"os"

	"github.com/charmbracelet/x/term"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/tui/screen"
)

// Interactive reports whether there is a terminal to draw on. Keys come from it even when standard input is a pipe.
func Interactive() bool { return term.IsTerminal(os.Stdout.Fd()) }

// NeedTerminal refuses a script that runs a command with a screen.
func NeedTerminal() error {
	if Interactive() {
		return nil
	}
	return problem.New("this command needs a terminal, and its output is not one").
		Fix("in a script, use jury status, jury report or jury export")
}

// Run shows a screen in this process's terminal.
func Run(ctx context.Context, s screen.Screen) error {
	if err := NeedTerminal(); err != nil {
		return err
	}
	return screen.Run(ctx, s, os.Environ())
}
