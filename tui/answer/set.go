package answer

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// setPicker takes any number of levels.
type setPicker struct {
	*menu
	q      question
	ticked []string
}

func newSetPicker(q question) *setPicker {
	return &setPicker{newMenu(q.Criterion, -1), q, q.given.Levels()}
}

func (p *setPicker) toggle(level int) tea.Cmd {
	value := p.q.Levels[level].Value
	if at := slices.Index(p.ticked, value); at >= 0 {
		p.ticked = slices.Delete(p.ticked, at, at+1)
	} else {
		p.ticked = append(p.ticked, value)
	}
	return nil
}

func (p *setPicker) keys() widget.Keys {
	keys := p.menu.keys("tick", p.toggle)
	if p.filter != nil {
		return keys
	}
	tick := func() tea.Cmd { return p.take(p.toggle) }
	none := widget.Bind("0", "none of these", func() tea.Cmd { return p.q.submit(rubrics.Set()) }).If(p.typed == "").Quiet()
	enter := widget.Bind("enter", "confirm", func() tea.Cmd { return p.q.submit(rubrics.Set(p.ticked...)) })
	switch {
	case p.cursor >= 0 && (p.typed != "" || len(p.ticked) == 0): // whoever points at an option does not mean none
		enter = widget.Bind("enter", "tick", tick)
	case len(p.ticked) == 0:
		enter.Help = "none of these"
	}
	return slices.Concat(widget.Keys{none}, keys, widget.Keys{enter, widget.Bind("space", "tick", tick).If(p.cursor >= 0)})
}

func (p *setPicker) rows(th *theme.Theme) []row {
	rows := p.menu.rows(func(level int, r *row) {
		if r.mark = th.Faint.Render("[ ]"); slices.Contains(p.ticked, p.q.Levels[level].Value) {
			r.mark = (th.Good + theme.Bold).Render("[x]")
		}
	})
	if p.filter != nil {
		return rows
	}
	return append(rows, row{key: "0", name: "None of these", chosen: p.q.given == rubrics.Set() && len(p.ticked) == 0})
}
