package results

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// detail is the screen of what stands behind a row or cell.
type detail struct {
	crumbs []string
	link   *report.Link
	env    *screen.Env
	pane   *pane
}

func (d *detail) Init(env *screen.Env) tea.Cmd {
	d.env = env
	return func() tea.Msg { return d.link.Blocks() }
}

func (d *detail) open(link *report.Link) tea.Cmd {
	return screen.Push(&detail{crumbs: []string{d.crumbs[0], link.Title}, link: link})
}

func (d *detail) keys() widget.Keys {
	if d.pane == nil {
		return screen.WithHelp(nil, "back")
	}
	moving, opening := d.pane.keys()
	return screen.WithHelp(slices.Concat(opening, moving), "back")
}

func (d *detail) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case []report.Block:
		d.pane = newPane(d.env, msg, 1, true, d.open)
	case fetched:
		msg.deliver()
	}
	cmd, _ := d.keys().Press(msg)
	if d.pane == nil {
		return cmd
	}
	return tea.Batch(cmd, d.pane.sync())
}

func (d *detail) View() string {
	page := screen.Page{Crumbs: d.crumbs, Keys: d.keys()}
	if d.pane != nil {
		page.Body, page.Status = append([]string{""}, d.pane.view()...), d.pane.note()
	}
	return page.Render(d.env)
}
