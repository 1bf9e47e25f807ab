package discuss

import (
	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Notice is how the last action went. It stays until the next key.
type Notice struct {
	done string
	err  error
}

// Set takes the outcome of an action, and what to say if it worked. It reports whether it did.
func (n *Notice) Set(err error, done string) bool {
	*n = Notice{done, err}
	return err == nil
}

// Dismiss clears the notice if the message is a key.
func (n *Notice) Dismiss(msg tea.Msg) {
	if _, pressed := msg.(tea.KeyPressMsg); pressed {
		*n = Notice{}
	}
}

// Lines draws the notice, if there is one.
func (n *Notice) Lines(th *theme.Theme, width int) []string {
	switch {
	case n.err != nil:
		return widget.Indent(" ", screen.Problem(th, n.err, width-2))
	case n.done != "":
		return widget.Indent(" ", widget.Styled(th.Good, prose.Wrap(th, "✓ "+n.done, width-2)))
	}
	return nil
}

// Reworded draws a text before and after a change. Either may be empty.
func Reworded(th *theme.Theme, before, after string, width int) []string {
	return append(
		widget.Styled(th.Bad, widget.Indent("- ", prose.Wrap(th, before, width-2))),
		widget.Styled(th.Good, widget.Indent("+ ", prose.Wrap(th, after, width-2)))...)
}
