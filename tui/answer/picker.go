package answer

import (
	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// question is what a picker works on.
type question struct {
	*rubrics.Criterion
	given  rubrics.Value
	panes  *card.Panes
	submit func(rubrics.Value) tea.Cmd
}

// picker takes the answer to one criterion. It is all that differs between types on screen.
type picker interface {
	keys() widget.Keys
	// update takes what no key claimed.
	update(tea.Msg)
	input() *widget.Input
	// rows lists the levels, and summary words the answer being put together, if that takes several keys.
	rows(*theme.Theme) []row
	summary(th *theme.Theme, width int) []string
	// highlight marks the response.
	highlight(*theme.Theme)
}

// row is one level in the rubric pane.
type row struct {
	key, name, definition string
	mark                  string // styled, before the name
	cursor, chosen        bool
}

func newPicker(q question) picker {
	switch {
	case q.Type == rubrics.Multi:
		return newSetPicker(q)
	case q.Type == rubrics.Spans:
		return newSpanPicker(q)
	case q.Range != nil:
		return &numberPicker{question: q, typed: q.given.String(), fresh: true}
	}
	return &levelPicker{newMenu(q.Criterion, q.Position(q.given)), q}
}

// levelPicker takes one level with one key.
type levelPicker struct {
	*menu
	q question
}

func (p *levelPicker) keys() widget.Keys {
	choose := func(level int) tea.Cmd { return p.q.submit(p.q.LevelValue(level)) }
	confirm := widget.Bind("enter", "confirm", func() tea.Cmd { return p.take(choose) }).If(p.cursor >= 0)
	return append(p.menu.keys("answer", choose), confirm)
}

func (p *levelPicker) rows(*theme.Theme) []row {
	return p.menu.rows(func(level int, r *row) { r.chosen = level == p.q.Position(p.q.given) })
}
