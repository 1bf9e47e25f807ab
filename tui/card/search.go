package card

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const mostMatches = 10_000 // in each pane

type search struct {
	input   *widget.Input
	count   int
	current int // among the matches of the responses, then of the prompt
}

func (p *Panes) startSearch() {
	p.find("")
	p.search.input = widget.NewInput("Search", "")
}

func (p *Panes) searchKeys() widget.Keys {
	s := &p.search
	place := widget.Key{Label: "0", Help: "found", Off: s.input.Value() == ""}
	if s.count > 0 {
		place.Label = fmt.Sprintf("%d of %d", s.current+1, s.count)
	}
	return widget.Keys{
		place,
		widget.Act("down tab", "next", func() { p.toMatch(1) }).As("↑↓").If(s.count > 1),
		widget.Act("up shift+tab", "", func() { p.toMatch(-1) }),
		widget.Act("enter", "done", func() { s.input = nil }),
		widget.Act("esc", "", func() { s.input = nil; p.find("") }),
	}
}

func (p *Panes) searched() []*pane { return append(slices.Clip(p.responses), p.prompt) }

func (p *Panes) find(query string) {
	p.search.count, p.search.current = 0, 0
	for _, pane := range p.searched() {
		if pane.matches = nil; query == "" || pane.whole() == nil {
			continue
		}
		if pane.folded == "" {
			pane.folded = fold(pane.doc.Text)
		}
		if pane.find(fold(query)); len(pane.matches) == 0 {
			pane.find(fold(norm.NFD.String(query))) // keyboards compose what a text may hold in parts
		}
		p.search.count += len(pane.matches)
	}
	p.toMatch(0)
}

func (p *pane) find(query string) {
	for from := 0; len(p.matches) < mostMatches; {
		at := strings.Index(p.folded[from:], query)
		if at < 0 {
			return
		}
		from += at + len(query)
		p.matches = append(p.matches, prose.Mark{Start: from - len(query), End: from})
	}
}

// fold lowers the case of text, keeping every character at its offset.
func fold(text string) string {
	folded := []byte(text)
	for at, r := range text {
		if lower := unicode.ToLower(r); lower != r && utf8.RuneLen(lower) == utf8.RuneLen(r) {
			utf8.EncodeRune(folded[at:], lower)
		}
	}
	return string(folded)
}

func (p *Panes) currentMatch() (*pane, int) {
	at := p.search.current
	for _, pane := range p.searched() {
		if at < len(pane.matches) {
			return pane, at
		}
		at -= len(pane.matches)
	}
	return nil, 0
}

func (p *Panes) toMatch(step int) {
	s := &p.search
	if s.count == 0 {
		return
	}
	s.current = (s.current + step + s.count) % s.count
	pane, at := p.currentMatch()
	pane.wanted, p.onPrompt = pane.matches[at].Start, pane == p.prompt
	if pane == p.responses[0] && p.OnFound != nil {
		p.OnFound(pane.matches[at].Start, pane.matches[at].End)
	}
}

func (p *Panes) searchMarks(th *theme.Theme, of *pane) []prose.Mark {
	for i := range of.matches {
		of.matches[i].Style = th.Match
	}
	if pane, at := p.currentMatch(); pane == of {
		of.matches[at].Style += theme.Bold + theme.Underline
	}
	return of.matches
}
