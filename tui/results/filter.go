package results

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

type filtersFound []report.Filter

// filterPicker narrows every figure to a round, a rubric version or a value of some metadata.
type filterPicker struct {
	filters []report.Filter
	current report.Filter
	choose  func(report.Filter)

	env     *screen.Env
	input   *widget.Input
	matches []report.Filter
	list    widget.List
}

func (p *filterPicker) Init(env *screen.Env) tea.Cmd {
	p.env, p.input = env, widget.NewInput("Find", "")
	p.match()
	return nil
}

func filterName(f report.Filter) string {
	if f.String() == "" {
		return "everything"
	}
	return f.String()
}

func (p *filterPicker) match() {
	wanted := strings.ToLower(strings.TrimSpace(p.input.Value()))
	p.matches = slices.DeleteFunc(append([]report.Filter{{}}, p.filters...), func(f report.Filter) bool {
		return !strings.Contains(strings.ToLower(filterName(f)), wanted)
	})
	p.list.Cursor = 0
}

func (p *filterPicker) keys() widget.Keys {
	move := func(by int) func() {
		return func() { p.list.Cursor = max(0, min(p.list.Cursor+by, len(p.matches)-1)) }
	}
	return widget.Keys{
		widget.Act("down", "choose", move(1)).As("↑↓"), widget.Act("up", "", move(-1)),
		widget.Act("pgdown", "", move(p.list.Scroll.Page())), widget.Act("pgup", "", move(-p.list.Scroll.Page())),
		widget.Bind("enter", "apply", func() tea.Cmd {
			p.choose(p.current.With(p.matches[p.list.Cursor]))
			return screen.Back()
		}).If(len(p.matches) > 0),
		widget.Bind("esc", "back", screen.Back),
	}
}

func (p *filterPicker) Update(msg tea.Msg) tea.Cmd {
	cmd, handled := p.keys().Press(msg)
	if before := p.input.Value(); !handled {
		if p.input.Update(msg); p.input.Value() != before {
			p.match()
		}
	}
	return cmd
}

func (p *filterPicker) View() string {
	th, width, height := p.env.Theme, p.env.Width-widget.BoxColumns, p.env.BodyHeight()
	rows := p.list.View(th, len(p.matches), width, height-widget.BoxRows, func(i int) string { return visible.Line(filterName(p.matches[i])) })
	if len(p.filters) == 0 {
		rows = append(append(rows, ""), widget.Styled(th.Faint, prose.Wrap(th, "There is nothing to filter by: one round, one version of the rubric, and no metadata that you may see.", width))...)
	} else if len(p.matches) == 0 {
		rows = []string{th.Faint.Render("No round, version or metadata matches.")}
	}
	box := widget.Box{Title: "Show only", Note: p.list.Scroll.Note(th), Focused: true}
	return screen.Page{Crumbs: []string{"now: " + filterName(p.current)}, Body: box.Render(th, rows, p.env.Width, height), Keys: p.keys(), Input: p.input}.Render(p.env)
}
