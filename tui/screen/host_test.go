package screen_test

import (
	"errors"
	"fmt"
	"regexp"
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// nest opens copies of itself, and counts the signals that reach it.
type nest struct {
	env            *screen.Env
	depth, signals int
	signal         chan struct{}
}

type signalled struct{}

func (n *nest) Init(env *screen.Env) tea.Cmd {
	n.env = env
	return screen.Await(n.signal, signalled{})
}

func (n *nest) keys() widget.Keys {
	return screen.WithHelp(widget.Keys{
		widget.Bind("o", "open", func() tea.Cmd { return screen.Push(&nest{depth: n.depth + 1}) }),
		widget.Bind("x", "go wrong", func() tea.Cmd { return screen.Fail(errors.New("no \x1b[31mluck")) }).Quiet(),
	}, "quit")
}

func (n *nest) Update(msg tea.Msg) tea.Cmd {
	if msg == (signalled{}) {
		n.signals++
	}
	cmd, _ := n.keys().Press(msg)
	return cmd
}

func (n *nest) View() string {
	return screen.Page{Body: []string{fmt.Sprintf("depth %d signals %d width %d", n.depth, n.signals, n.env.Width)}, Keys: n.keys()}.Render(n.env)
}

func TestAResultReachesTheScreenThatAskedForIt(t *testing.T) {
	first := &nest{signal: make(chan struct{})}
	term := termtest.Show(t, first, 80, 24)
	term.Wait("depth 0", "o open · ? help · q quit")
	term.Press("o")
	term.Wait("depth 1")
	first.signal <- struct{}{}
	term.Press("?")
	term.Wait("go wrong")
	term.Press("esc")
	term.Wait("depth 1 signals 0")
	term.Press("x")
	term.Wait("no ␛[31mluck")
	term.Press("enter")
	term.Wait("depth 0 signals 1")
	term.Resize(30, 8)
	term.Wait("Too small")
	term.Resize(100, 30)
	term.Wait("width 100")
	term.Press("x")
	if err := term.Exit(); err == nil {
		t.Error("the last screen's error was lost")
	}
}

func TestAnyNoColorTurnsColourOff(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[([0-9]+;)*[34]8;`)
	for variable, want := range map[string]bool{"NO_COLOR=yes": false, "NO_COLOR=": true} {
		term := termtest.Show(t, &nest{}, 80, 24, variable)
		term.Wait("q quit")
		if got := colour.MatchString(term.Raw()); got != want {
			t.Errorf("%s: colour is %v", variable, got)
		}
	}
}
