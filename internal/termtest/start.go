package termtest

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"github.com/jury/jury/tui/screen"
)

const termVariable = "TERM=xterm-256color"

// Start runs a command on a real pseudo-terminal, and kills it when the test ends.
func Start(t testing.TB, command *exec.Cmd, width, height int) *Terminal {
	t.Helper()
	if command.Env == nil {
		command.Env = append(os.Environ(), "NO_COLOR=", "TMUX=")
	}
	command.Env = append(command.Env, termVariable)
	size := func(width, height int) *pty.Winsize { return &pty.Winsize{Cols: uint16(width), Rows: uint16(height)} }
	file, err := pty.StartWithSize(command, size(width, height))
	if err != nil {
		t.Fatal(err)
	}
	term := Attach(t, file, file, width, height)
	term.resize = func(width, height int) { _ = pty.Setsize(file, size(width, height)) }
	term.wait, term.kill = sync.OnceValue(command.Wait), func() { _ = command.Process.Kill() }
	t.Cleanup(func() {
		term.Kill()
		_ = file.Close()
	})
	return term
}

// Show runs a screen in this process, with any more environment variables, until the test ends.
func Show(t testing.TB, s screen.Screen, width, height int, environ ...string) *Terminal {
	t.Helper()
	keys, keyboard, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	display, output := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	program, host := screen.NewProgram(ctx, s, append([]string{termVariable}, environ...),
		tea.WithInput(keys), tea.WithOutput(output), tea.WithWindowSize(width, height), tea.WithoutSignalHandler())
	// Bubble Tea counts on a terminal driver to add a carriage return to each line feed.
	term := Attach(t, keyboard, io.MultiReader(strings.NewReader(ansi.SetModeLineFeedNewLine), display), width, height)
	term.resize = func(width, height int) { program.Send(tea.WindowSizeMsg{Width: width, Height: height}) }
	term.kill, term.wait = cancel, sync.OnceValue(func() error {
		defer output.Close()
		_, err := program.Run()
		if closing := host.Close(); closing != nil {
			return closing
		}
		return err
	})
	go func() { _ = term.wait() }()
	t.Cleanup(func() {
		term.Kill()
		_ = keyboard.Close() // keys is left to the collector: a killed program does not wait for its reader
	})
	return term
}
