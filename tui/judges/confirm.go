package judges

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Confirm is a screen that asks before a step that others will notice.
type Confirm struct {
	Question, Detail string
	// Place heads the screen; it is "judges" if empty.
	Place string
	// Do takes the step. Its screen takes the place of this one; nil goes back.
	Do func() (screen.Screen, error)

	env  *screen.Env
	busy bool
}

// Init implements screen.Screen.
func (c *Confirm) Init(env *screen.Env) tea.Cmd { c.env = env; return nil }

func (c *Confirm) keys() widget.Keys {
	return widget.Keys{
		widget.Bind("enter y", "yes", func() tea.Cmd {
			c.busy = true
			return handOver(c.Do)
		}).If(!c.busy),
		widget.Bind("esc n q", "no", screen.Back).If(!c.busy),
	}
}

// Update implements screen.Screen.
func (c *Confirm) Update(msg tea.Msg) tea.Cmd {
	cmd, _ := c.keys().Press(msg)
	return cmd
}

// View implements screen.Screen.
func (c *Confirm) View() string {
	th, width := c.env.Theme, min(TextWidth(c.env), 66)
	text := append(append(widget.Styled(theme.Bold, prose.Wrap(th, c.Question, width)), ""), prose.Wrap(th, c.Detail, width)...)
	return screen.Page{Crumbs: []string{cmp.Or(c.Place, "judges")}, Body: widget.Center(th, text, c.env.Width, c.env.BodyHeight()), Keys: c.keys()}.Render(c.env)
}

// Open is a command that makes a screen, which may take a while, and shows it or what went wrong.
func Open(build func() (screen.Screen, error)) tea.Cmd {
	return func() tea.Msg {
		next, err := build()
		if err != nil {
			next = screen.Trouble(err)
		}
		return screen.Push(next)()
	}
}

// handOver is Open for a screen that is done.
func handOver(build func() (screen.Screen, error)) tea.Cmd {
	return func() tea.Msg {
		next, err := build()
		if err != nil || next == nil {
			return screen.Fail(err)()
		}
		return screen.Replace(next)()
	}
}
