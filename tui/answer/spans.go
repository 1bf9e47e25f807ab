package answer

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const spansListed = 4

// spanPicker takes labeled runs of the response. There is always a selection, and a digit marks it.
type spanPicker struct {
	*menu
	q         question
	selection selection
	extending bool // every move extends, for terminals that send no shifted arrows
	dragging  bool
	marks     []marked
}

type marked struct {
	extent
	level int
}

func newSpanPicker(q question) *spanPicker {
	p := &spanPicker{menu: newMenu(q.Criterion, -1), q: q, selection: selection{text: q.panes.Response()}}
	for _, span := range q.given.Spans() {
		mark := card.SpanMark(p.selection.text, span, "")
		p.marks = append(p.marks, marked{extent{mark.Start, mark.End}, q.Position(rubrics.Option(span.Label))})
	}
	p.selection.step(byWord, true, false)
	q.panes.OnFound = func(start, end int) { p.selection.moveTo(p.selection.whole(extent{start, end}), p.extending) }
	return p
}

func (p *spanPicker) value() rubrics.Value {
	spans := make([]rubrics.Span, len(p.marks))
	for i, m := range p.marks {
		spans[i] = card.SpanOf(p.selection.text, m.start, m.end, p.q.Levels[m.level].Value)
	}
	return rubrics.Marked(spans...)
}

// mark gives the selection a label, or takes that label off it again.
func (p *spanPicker) mark(level int) tea.Cmd {
	m := marked{p.selection.extent(), level}
	if at := slices.Index(p.marks, m); at >= 0 {
		p.marks = slices.Delete(p.marks, at, at+1)
	} else if m.end > m.start {
		p.marks = append(p.marks, m)
	}
	p.extending, p.cursor = false, -1
	return nil
}

// under finds the newest mark that the selection touches, or returns -1.
func (p *spanPicker) under() int {
	selected := p.selection.extent()
	for at, m := range slices.Backward(p.marks) {
		if m.start < selected.end && m.end > selected.start {
			return at
		}
	}
	return -1
}

func (p *spanPicker) keys() widget.Keys {
	if p.filter != nil {
		return p.filterKeys("mark", p.mark)
	}
	enter := widget.Bind("enter", "confirm", func() tea.Cmd { return p.q.submit(p.value()) })
	if p.typed != "" {
		enter = widget.Bind("enter", "mark", func() tea.Cmd { return p.take(p.mark) }).If(p.cursor >= 0)
	} else if len(p.marks) == 0 {
		enter.Help = "no spans"
	}
	under := p.under()
	return slices.Concat(p.moveKeys(), p.codeKeys("mark", p.mark), widget.Keys{
		widget.Act("x delete", "remove", func() { p.marks = slices.Delete(p.marks, under, under+1) }).If(under >= 0),
		enter,
		widget.Act("o insert", "choose a label from the list", func() { p.openFilter(); p.move(1) }).Quiet(),
		widget.Act("m", "go to the next span", p.toNextMark).If(len(p.marks) > 0).Quiet(),
	})
}

func (p *spanPicker) moveKeys() widget.Keys {
	s := &p.selection
	move := func(keys string, act func()) widget.Key {
		return widget.Act(keys, "", func() { act(); p.q.panes.Reveal(s.head.start) })
	}
	var keys widget.Keys
	pair := func(back, forward, label, help string, minor bool, act func(forward bool)) {
		second := move(forward, func() { act(true) })
		second.Label, second.Help, second.Minor = label, help, minor
		keys = append(keys, move(back, func() { act(false) }), second)
	}
	by := func(u unit, extend bool) func(bool) {
		return func(forward bool) { s.step(u, forward, extend || p.extending) }
	}
	pair("left", "right", "←→", "word", false, by(byWord, false))
	pair("shift+left", "shift+right", "shift+←→", "extend", false, by(byWord, true))
	pair("[", "]", "[ ]", "select a sentence", true, by(bySentence, false))
	pair("{", "}", "{ }", "extend by a sentence", true, by(bySentence, true))
	pair("h", "l", "h l", "select a character", true, by(byCharacter, false))
	pair("H", "L", "H L", "extend by a character", true, by(byCharacter, true))
	pair("up", "down", "↑↓", "a line up, down", true, func(down bool) { p.toLine(down, p.extending) })
	pair("shift+up", "shift+down", "shift+↑↓", "extend by a line", true, func(down bool) { p.toLine(down, true) })
	return append(keys, widget.Act("v", "extend with every move, or stop", func() { p.extending = !p.extending }).Quiet())
}

func (p *spanPicker) toLine(down, extend bool) {
	s := &p.selection
	piece, found := s.next(p.q.panes.OffsetBelow(s.head.start, 1), byWord)
	if !down {
		piece, found = s.previous(min(p.q.panes.OffsetBelow(s.head.start, -1)+1, len(s.text)), byWord)
	}
	if found {
		s.moveTo(piece, extend)
	}
}

func (p *spanPicker) toNextMark() {
	at := slices.IndexFunc(p.marks, func(m marked) bool { return m.extent == p.selection.extent() })
	next := p.marks[(at+1)%len(p.marks)]
	p.selection.moveTo(next.extent, false)
	p.q.panes.Reveal(next.start)
}

func (p *spanPicker) update(msg tea.Msg) {
	p.menu.update(msg)
	mouse, ok := msg.(tea.MouseMsg)
	if !ok || mouse.Mouse().Button != tea.MouseLeft {
		return
	}
	offset, inside := p.q.panes.OffsetAt(mouse.Mouse().X, mouse.Mouse().Y)
	_, pressed := msg.(tea.MouseClickMsg)
	if pressed {
		p.dragging = inside
	}
	if p.dragging {
		p.selection.moveTo(p.selection.whole(extent{offset, offset}), !pressed)
	}
	if p.dragging && !inside {
		p.q.panes.Reveal(offset)
	}
}

func (p *spanPicker) highlight(th *theme.Theme) {
	marks := p.q.panes.Marks[:0]
	for _, m := range p.marks {
		marks = append(marks, prose.Mark{Start: m.start, End: m.end, Style: th.Tint(m.level) + theme.Underline})
	}
	selected := p.selection.extent()
	p.q.panes.Marks = append(marks, prose.Mark{Start: selected.start, End: selected.end, Style: theme.Reverse})
}

func (p *spanPicker) rows(th *theme.Theme) []row {
	return p.menu.rows(func(level int, r *row) {
		if th.Color {
			r.mark = th.Tint(level).Render("  ")
		}
	})
}

func (p *spanPicker) summary(th *theme.Theme, width int) []string {
	lines := p.menu.summary(th, width)
	if p.extending {
		lines = append(lines, th.Warn.Render("Extending; v stops."))
	}
	earlier := max(0, len(p.marks)-spansListed)
	if earlier > 0 {
		lines = append(lines, th.Faint.Render(fmt.Sprintf("%d spans; the latest:", len(p.marks))))
	}
	for _, m := range p.marks[earlier:] {
		text := p.selection.text[m.start:min(m.end, m.start+8*width)]
		lines = append(lines, th.Cut(th.Accent.Render(p.codes[m.level])+" "+th.Tint(m.level).Render(visible.Line(text)), width))
	}
	return lines
}
