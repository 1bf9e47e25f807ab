package align

import (
	"errors"
	"fmt"

	tea "charm.land/bubbletea/v2"

	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/judges"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

const unlabeledWarning = "You have yet to label this item. If you view the verdict, your label on it will not count as blind."

// cases walks through items one at a time, so that only those that are really seen end the viewer's blindness.
type cases struct {
	owner    *Screen
	title    string
	items    []record.ItemNo
	versions []*tuning.Version // the first is the one being tuned

	env    *screen.Env
	at     int
	busy   bool
	shown  *tuning.Case
	err    error // why there is none
	panes  *card.Panes
	side   *answers
	input  *widget.Input
	status string
}

type fetched struct {
	shown *tuning.Case
	err   error
}

func (c *cases) Init(env *screen.Env) tea.Cmd {
	c.env = env
	return c.fetch(0, false)
}

func (c *cases) fetch(at int, evenUnlabeled bool) tea.Cmd {
	c.at, c.busy, c.status = at, true, ""
	return func() tea.Msg {
		shown, err := c.owner.source.Case(c.items[at], evenUnlabeled, c.versions...)
		return fetched{shown, err}
	}
}

func (c *cases) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case fetched:
		if c.shown, c.err, c.busy = msg.shown, msg.err, false; c.err == nil {
			c.panes, c.side = card.New(c.shown.Card), &answers{Case: c.shown, criterion: c.owner.state.Criterion}
		}
	case revised:
		if c.busy = false; msg.err != nil {
			return screen.Push(screen.Trouble(msg.err))
		}
		c.owner.wanted, c.status = msg.number, c.env.Theme.Good.Render("✓ an example in "+name(msg.number))
	}
	if c.busy {
		return nil
	}
	cmd, handled := c.keys().Press(msg)
	switch {
	case handled:
	case c.input != nil:
		c.input.Update(msg)
	case c.shown != nil:
		c.panes.Update(msg)
	}
	return cmd
}

func (c *cases) keys() widget.Keys {
	switch {
	case c.input != nil:
		return widget.Keys{widget.Bind("enter", "add", c.addExample), widget.Act("esc", "cancel", func() { c.input = nil })}
	case c.shown != nil && c.panes.Input() != nil:
		return c.panes.Keys()
	}
	keys := widget.Keys{
		widget.Bind("right enter n", "next", func() tea.Cmd { return c.fetch(c.at+1, false) }).As("→").If(c.at+1 < len(c.items)),
		widget.Bind("left p", "previous", func() tea.Cmd { return c.fetch(c.at-1, false) }).As("←").If(c.at > 0),
		widget.Bind("v", "view it anyway", func() tea.Cmd { return c.fetch(c.at, true) }).If(errors.Is(c.err, tuning.ErrUnlabeled)),
	}
	if c.shown != nil && !c.panes.Veiled() {
		keys = append(keys,
			widget.Bind("x", "example", c.askWhy),
			widget.Bind("e", "edit prompt", func() tea.Cmd { return screen.Push(&editor{owner: c.owner, version: c.versions[0]}) }),
			widget.Act("down", "answers", func() { c.side.scroll.By(1) }).As("↑↓").If(c.side.scroll.Overflows()),
			widget.Act("up", "", func() { c.side.scroll.By(-1) }))
	}
	if c.shown != nil {
		keys = append(keys, c.panes.Keys()...)
	}
	return screen.WithHelp(keys, "back")
}

func (c *cases) askWhy() tea.Cmd {
	_, why, err := c.shown.Settled()
	if err != nil {
		c.status = c.env.Theme.Warn.Render("raters differ: " + problem.Remedy(err))
	} else {
		c.input = widget.NewInput("Why (optional)", why)
	}
	return nil
}

func (c *cases) addExample() tea.Cmd {
	why := c.input.Value()
	c.input, c.busy = nil, true
	return func() tea.Msg {
		number, err := c.owner.source.AddExample(c.versions[0], c.shown, why)
		return revised{number, err}
	}
}

func (c *cases) View() string {
	th, width, height := c.env.Theme, c.env.Width, c.env.BodyHeight()
	page := screen.Page{
		Crumbs: c.owner.crumbs(name(c.versions[0].Number) + " " + c.title), Corner: fmt.Sprintf("%d/%d", c.at+1, len(c.items)),
		Input: c.input, Status: c.status,
	}
	switch {
	case errors.Is(c.err, tuning.ErrUnlabeled):
		page.Body = widget.Center(th, prose.Wrap(th, unlabeledWarning, min(judges.TextWidth(c.env), 56)), width, height)
	case c.err != nil:
		page.Body = widget.Center(th, screen.Problem(th, c.err, judges.TextWidth(c.env)), width, height)
	case c.shown == nil:
	case c.panes.Veiled(): // a rationale may quote the item
		page.Body = c.panes.View(th, width, height)
	default:
		c.panes.Marks = c.side.marks(th)
		if page.Body = c.panes.With(c.side, th, width, height); c.input == nil {
			page.Input = c.panes.Input()
		}
	}
	page.Keys = c.keys()
	return page.Render(c.env)
}
