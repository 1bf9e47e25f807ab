// Package card shows a card: its prompt and responses in panes that scroll and can be searched.
package card

import (
	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/widget"
)

// Panes is one card on screen. Two responses get equal room, and scroll together.
type Panes struct {
	// Marks lie over the first response. Their offsets are bytes of its text.
	Marks []prose.Mark
	// OnFound, if set, hears of each match in the first response that a search stops at.
	OnFound func(start, end int)

	card        blind.Card
	prompt      *pane
	responses   []*pane
	onPrompt    bool
	zoomed      bool
	veiled      bool
	drawnBefore bool
	search      search
}

// New shows a card. One with a content warning stays hidden until the viewer asks for it.
func New(c blind.Card) *Panes {
	sections := make([]prose.Section, len(c.Prompt))
	title := "Prompt"
	for i, passage := range c.Prompt {
		if sections[i] = prose.Section(passage); passage.Title == blind.AssistantTitle {
			title = "Conversation"
		}
	}
	p := &Panes{card: c, prompt: newPane(title, sections...), veiled: c.Warning != ""}
	for i, response := range c.Responses {
		title := "Response"
		if len(c.Responses) > 1 {
			title += " " + string(rune('A'+i))
		}
		p.responses = append(p.responses, newPane(title, prose.Section{Text: response}))
	}
	return p
}

// Response is the text that Marks and offsets refer to.
func (p *Panes) Response() string { return p.card.Responses[0] }

// Veiled reports whether the card is still behind its content warning, and so cannot be answered.
func (p *Panes) Veiled() bool { return p.veiled }

// Input is the search being typed, or nil. While there is one, only this value's Keys and Update apply.
func (p *Panes) Input() *widget.Input { return p.search.input }

func (p *Panes) all() []*pane { return append([]*pane{p.prompt}, p.responses...) }

func (p *Panes) focused() []*pane {
	if p.onPrompt {
		return []*pane{p.prompt}
	}
	return p.responses
}

// Keys scroll, search, and move between the panes. They leave the arrows to the answer.
func (p *Panes) Keys() widget.Keys {
	if p.veiled {
		return widget.Keys{widget.Act("v", "view it", func() { p.veiled = false })}
	}
	if p.search.input != nil {
		return p.searchKeys()
	}
	const far = 1 << 30
	overflows, page := false, p.focused()[0].scroll.Page()
	for _, pane := range p.focused() {
		overflows = overflows || pane.scroll.Overflows()
	}
	scroll := func(keys, help string, lines int) widget.Key {
		return widget.Act(keys, help, func() { scrollAll(p.focused(), lines) })
	}
	other := widget.Act("tab shift+tab", "prompt", func() { p.onPrompt = !p.onPrompt }).Means("switch between scrolling the prompt and the response")
	if p.onPrompt {
		other.Help = "response"
	}
	other.Minor = !p.onPrompt && !p.zoomed && !p.prompt.scroll.Overflows()
	more := scroll("space pgdown", "more", page).Means("a page down")
	more.Minor = !overflows
	return widget.Keys{
		more, other, scroll("b pgup", "a page up", -page).As("b pgup").Quiet(),
		scroll("j", "a line down, up", 1).As("j k").Quiet(), scroll("k", "", -1),
		scroll("g home", "to the top, the end", -far).As("g G").Quiet(), scroll("G end", "", far),
		widget.Act("z", "give this pane the whole screen, or take it back", func() { p.zoomed = !p.zoomed }).Quiet(),
		widget.Act("/", "search the text", p.startSearch).Quiet(),
		widget.Act("N", "next match", func() { p.toMatch(1) }).If(p.search.count > 0),
	}
}

func scrollAll(panes []*pane, lines int) {
	for _, pane := range panes {
		pane.whole()
		pane.scroll.By(lines)
	}
}

// Update takes the messages that no key claimed: typing into a search, and the mouse wheel.
func (p *Panes) Update(msg tea.Msg) {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		if p.prompt.holds(wheel.X, wheel.Y-bodyTop) {
			scrollAll([]*pane{p.prompt}, widget.Wheel(msg))
		} else {
			scrollAll(p.responses, widget.Wheel(msg))
		}
	} else if p.search.input != nil {
		before := p.search.input.Value()
		if p.search.input.Update(msg); p.search.input.Value() != before {
			p.find(p.search.input.Value())
		}
	}
}

// bodyTop is the row of a screen.Page at which its body starts.
const bodyTop = 1

// Reveal brings an offset of the first response into sight.
func (p *Panes) Reveal(offset int) { p.responses[0].wanted, p.onPrompt = offset, false }

// OffsetAt finds the offset in the first response that is drawn nearest to a cell of the terminal.
func (p *Panes) OffsetAt(x, y int) (offset int, inside bool) {
	pane := p.responses[0]
	if y -= bodyTop; pane.whole() == nil {
		return 0, false
	}
	return pane.doc.OffsetAt(pane.scroll.Top+y-pane.area.y, x-pane.area.x), pane.holds(x, y)
}

// OffsetBelow finds the offset in the first response that is drawn so many lines below another.
func (p *Panes) OffsetBelow(offset, lines int) int {
	doc := p.responses[0].whole()
	if doc == nil {
		return offset
	}
	return doc.OffsetAt(doc.LineOf(offset)+lines, doc.ColumnOf(offset))
}
