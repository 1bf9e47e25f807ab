package card

import (
	"strings"

	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
)

// A text of more than twice this many bytes takes long enough to wrap that a key would feel it.
const headSize = 32 << 10

// wrap lays out the head of a long text at once, and all of it in the background.
func (p *pane) wrap(th theme.Theme, width int) {
	head, room, size := []prose.Section(nil), headSize, 0
	for _, s := range p.sections {
		if size += len(s.Text); room > 0 {
			s.Text = strings.ToValidUTF8(s.Text[:min(room, len(s.Text))], "?")
			head, room = append(head, s), room-len(s.Text)
		}
	}
	if p.rest = nil; size <= 2*headSize {
		p.doc = prose.New(&th, width, p.sections...)
		return
	}
	rest, sections := make(chan *prose.Doc, 1), p.sections
	go func() { rest <- prose.New(&th, width, sections...) }()
	p.doc, p.rest = prose.New(&th, width, head...), rest
}

// whole waits until all of the text is laid out. It is nil before the first drawing.
func (p *pane) whole() *prose.Doc {
	if p.rest != nil {
		p.doc, p.rest = <-p.rest, nil
		p.scroll.Window(p.doc.Len(), p.area.height)
	}
	return p.doc
}

// lineOf waits only for an offset that the head may not show in full.
func (p *pane) lineOf(offset int) int {
	if offset > headSize/2 {
		p.whole()
	}
	return p.doc.LineOf(offset)
}
