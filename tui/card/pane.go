package card

import (
	"strings"

	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const widestText = 120

// pane is one framed text that scrolls.
type pane struct {
	title    string
	sections []prose.Section
	scroll   widget.Scroll

	doc     *prose.Doc
	rest    chan *prose.Doc // while doc is only the head, brings the whole
	width   int
	theme   theme.Theme
	folded  string // doc.Text in lower case, for searches
	matches []prose.Mark
	// wanted is an offset to bring into sight at the next drawing, or -1.
	wanted int
	// area is where the text was last drawn, from the top left of the panes.
	area struct{ x, y, width, height int }
}

func newPane(title string, sections ...prose.Section) *pane {
	return &pane{title: title, sections: sections, wanted: -1}
}

// layOut wraps the text for a box of this width, keeping the reader's place, and returns the box's full height.
func (p *pane) layOut(th *theme.Theme, width int) int {
	if width = min(width-widget.BoxColumns, widestText); p.doc == nil || width != p.width || *th != p.theme {
		place := 0
		if p.doc != nil {
			place = p.doc.Start(p.scroll.Top)
		}
		p.width, p.theme = width, *th
		p.wrap(*th, width)
		p.scroll.Top = p.lineOf(place)
	} else if len(p.rest) > 0 {
		p.whole()
	}
	return max(p.doc.Len(), 1) + widget.BoxRows
}

func (p *pane) render(th *theme.Theme, x, y, width, height int, focused bool, marks []prose.Mark) []string {
	p.area.x, p.area.y, p.area.width, p.area.height = x+2, y+1, width-widget.BoxColumns, height-widget.BoxRows
	if p.wanted >= 0 {
		line := p.lineOf(p.wanted)
		margin := min(1, p.area.height/3)
		p.scroll.Show(line-margin, line+margin+1, p.area.height)
		p.wanted = -1
	}
	from, to := p.scroll.Window(p.doc.Len(), p.area.height)
	lines := p.doc.Render(from, to, marks...)
	if p.doc.Text == "" {
		lines = []string{(th.Faint + theme.Italic).Render("(empty)")}
	} else if strings.TrimSpace(p.doc.Text) == "" {
		lines = []string{(th.Faint + theme.Italic).Render("(only white space)")}
	}
	note := p.scroll.Note(th)
	if p.rest != nil {
		note = th.Warn.Render("↓ much more")
	}
	return widget.Box{Title: p.title, Note: note, Focused: focused}.Render(th, lines, width, height)
}

func (p *pane) holds(x, y int) bool {
	return x >= p.area.x-1 && x <= p.area.x+p.area.width && y >= p.area.y && y < p.area.y+p.area.height
}
