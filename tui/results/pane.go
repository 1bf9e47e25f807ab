package results

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const (
	margin    = 2 // holds the cursor's mark
	maxWidth  = 132
	noSpot    = -1
	leastList = 4 // lines that a list of cases keeps, however much stands above it
)

// pane is a page of blocks, with a cursor on whatever opens. A list of cases takes over the keys.
type pane struct {
	env    *screen.Env
	blocks []report.Block
	above  int // rows of the body that are not the pane's
	open   func(*report.Link) tea.Cmd
	list   *caseList

	width     int
	lines     []render.Line
	spots     []spot
	cursor    int
	preselect bool
	scroll    widget.Scroll
}

// spot is a row or cell that opens.
type spot struct {
	line, column int
	render.Span
}

func newPane(env *screen.Env, blocks []report.Block, above int, preselect bool, open func(*report.Link) tea.Cmd) *pane {
	p := &pane{env: env, blocks: blocks, above: above, open: open, cursor: noSpot, preselect: preselect}
	for _, block := range blocks {
		if cases, ok := block.(report.CaseList); ok {
			p.list = &caseList{CaseList: cases, env: env}
		}
	}
	return p
}

func (p *pane) height() int { return p.env.BodyHeight() - p.above }

// padding is a line of air on top, where there is room.
func (p *pane) padding() []render.Line { return make([]render.Line, min(p.env.Height/30, 1)) }

// sync fits the pane to the terminal, and asks for the cases that have come into sight.
func (p *pane) sync() tea.Cmd {
	if width := min(p.env.Width-margin-1, maxWidth); width != p.width {
		p.width, p.lines = width, append(p.padding(), render.Lines(p.blocks, width)...)
		p.findSpots()
	}
	if p.list != nil {
		return p.list.sync(p.height() - len(p.head()))
	}
	p.scroll.Window(len(p.lines), p.height())
	return nil
}

// head is what stands above a list of cases.
func (p *pane) head() []render.Line {
	if len(p.lines) == 0 || p.lines[len(p.lines)-1] == nil {
		return p.lines
	}
	return append(slices.Clip(p.lines[:min(len(p.lines), p.height()-leastList-1)]), nil)
}

func (p *pane) findSpots() {
	was := p.selected()
	p.spots, p.cursor = nil, noSpot
	for i, line := range p.lines {
		for j, s := range line {
			if s.Link != nil && (j == 0 || line[j-1].Link != s.Link) {
				p.spots = append(p.spots, spot{i, line[:j].Width(), s})
			}
		}
	}
	switch {
	case was != nil:
		p.cursor = slices.IndexFunc(p.spots, func(s spot) bool { return s.Link.Title == was.Link.Title && s.Link.Criterion == was.Link.Criterion })
	case p.preselect && len(p.spots) > 0:
		p.cursor = 0
		// In a heat map, the fullest cell of disagreement is the one worth opening.
		for i, s := range p.spots {
			if !s.Cell {
				break
			}
			if best := p.spots[p.cursor]; s.Tone == report.Bad && (best.Tone != report.Bad || s.Heat > best.Heat) {
				p.cursor = i
			}
		}
	}
}

func (p *pane) selected() *spot {
	if p.cursor == noSpot {
		return nil
	}
	return &p.spots[p.cursor]
}

func (p *pane) shows(line int) bool { return line >= p.scroll.Top && line < p.scroll.Top+p.height() }

// active is the selected spot, if it is in sight.
func (p *pane) active() *spot {
	if s := p.selected(); s != nil && p.shows(s.line) {
		return s
	}
	return nil
}

func (p *pane) inHeatMap() bool { return p.active() != nil && p.active().Cell }

// step goes to the nearest spot on the next line that has one, scrolling through whatever lies between.
func (p *pane) step(way int) {
	from := spot{line: p.scroll.Top - 1}
	if s := p.active(); s != nil {
		from = *s
	} else if way < 0 {
		from.line = p.scroll.Top + p.height()
	}
	next, distance := noSpot, func(s spot) int { return 1000*way*(s.line-from.line) + max(s.column-from.column, from.column-s.column) }
	for i, s := range p.spots {
		if way*(s.line-from.line) > 0 && (next == noSpot || distance(s) < distance(p.spots[next])) {
			next = i
		}
	}
	top := p.scroll.Top
	if next == noSpot || !p.shows(p.spots[next].line) {
		p.scroll.By(way)
	}
	if next != noSpot && p.shows(p.spots[next].line) {
		p.cursor = next
	} else if way < 0 && top == 0 && !p.preselect {
		p.cursor = noSpot
	}
}

// across goes to the next cell in reading order.
func (p *pane) across(way int) {
	if next := p.cursor + way; next >= 0 && next < len(p.spots) && p.spots[next].Cell {
		p.cursor = next
		p.scroll.Show(p.spots[next].line, p.spots[next].line+1, p.height())
	}
}

// keys are those that move, and the one that opens.
func (p *pane) keys() (moving, opening widget.Keys) {
	if p.list != nil {
		return p.list.keys()
	}
	moving = p.scroll.Keys()
	if len(p.spots) > 0 {
		arrows := "↑↓"
		if p.inHeatMap() {
			arrows = "←↑↓→"
		}
		moving = append(widget.Keys{
			widget.Act("down j", "choose", func() { p.step(1) }).As(arrows), widget.Act("up k", "", func() { p.step(-1) }),
			widget.Act("right l", "", func() { p.across(1) }).If(p.inHeatMap()), widget.Act("left h", "", func() { p.across(-1) }).If(p.inHeatMap()),
		}, moving[2:]...)
	}
	if s := p.active(); s != nil {
		opening = widget.Keys{widget.Bind("enter", "open", func() tea.Cmd { return p.open(s.Link) })}
	}
	return moving, opening
}

func (p *pane) note() string {
	if p.list != nil {
		return p.list.note()
	}
	return p.scroll.Note(p.env.Theme)
}

func (p *pane) view() (body []string) {
	shown := p.head()
	if p.list == nil {
		from, to := p.scroll.Window(len(p.lines), p.height())
		shown = p.lines[from:to]
	}
	var selected *report.Link
	if s := p.selected(); s != nil {
		selected = s.Link
	}
	for _, line := range shown {
		body = append(body, paint(p.env.Theme, line, selected))
	}
	if p.list != nil {
		body = append(body, p.list.view()...)
	}
	return body
}

// paint colours a line. The selected cell stands in brackets, and the selected row has a mark.
func paint(th *theme.Theme, line render.Line, selected *report.Link) string {
	var out strings.Builder
	gutter := theme.Spaces(margin)
	for _, s := range line {
		style, text := styleOf(th, s.Tone), s.Text
		if s.Heat > 0 {
			style = th.Heat(s.Heat)
		}
		switch {
		case s.Link == nil || s.Link != selected:
		case s.Cell:
			style, text = th.Match+theme.Bold, "["+text[1:len(text)-1]+"]"
		default:
			if gutter = th.Accent.Render("▸ "); s.Tone == report.Normal || s.Tone == report.Strong {
				style = th.Accent + theme.Bold
			}
		}
		out.WriteString(style.Render(text))
	}
	return gutter + out.String()
}

func styleOf(th *theme.Theme, tone report.Tone) theme.Style {
	return [...]theme.Style{
		report.Faint: th.Faint, report.Strong: theme.Bold, report.Accent: th.Accent,
		report.Good: th.Good, report.Unsure: th.Warn, report.Bad: th.Bad,
	}[tone]
}
