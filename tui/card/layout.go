package card

import (
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Side is the pane that goes with a card, such as the rubric.
type Side interface {
	// Column draws it beside the card, in a block of exactly this size.
	Column(th *theme.Theme, width, height int) []string
	// Strip draws it under the card, in as few lines as will do and no more than most.
	Strip(th *theme.Theme, width, most int) []string
}

// The least width at which the side goes beside the card, by the number of responses.
var widthForColumn = map[int]int{1: 76, 2: 170}

// With draws the card and its side to fill the body of a page, from its first line.
func (p *Panes) With(side Side, th *theme.Theme, width, height int) []string {
	if p.zoomed || width < widthForColumn[len(p.responses)] {
		strip := side.Strip(th, width, max(height*2/5, 4))
		return append(p.View(th, width, height-len(strip)), strip...)
	}
	column := min(width*2/5+1, 52)
	return widget.Beside(p.View(th, width-column, height), side.Column(th, column, height))
}

// View draws the card alone, in a block of exactly this size.
func (p *Panes) View(th *theme.Theme, width, height int) []string {
	if p.veiled {
		text := append([]string{(th.Warn + theme.Bold).Render("Content warning"), ""}, prose.Wrap(th, p.card.Warning, width-8)...)
		text = append(append(text, ""), widget.Styled(th.Faint, prose.Wrap(th, "Press v to view this item. You are free to pass over it.", width-8))...)
		return widget.Box{}.Render(th, widget.Center(th, text, width-widget.BoxColumns, height-widget.BoxRows), width, height)
	}
	each, below := width/len(p.responses), 0
	for _, response := range p.responses {
		below = max(below, response.layOut(th, each))
	}
	above := p.promptHeight(p.prompt.layOut(th, width), below, height)
	if !p.drawnBefore {
		p.drawnBefore, p.prompt.scroll.Top = true, p.prompt.lineOf(p.lastQuestion())
	}
	for _, pane := range p.all() {
		pane.area.height = 0
	}
	var block []string
	if above > 0 {
		block = p.prompt.render(th, 0, 0, width, above, p.onPrompt, p.searchMarks(th, p.prompt))
	}
	if above == height {
		return block
	}
	columns := make([][]string, len(p.responses))
	for i, response := range p.responses {
		marks := p.searchMarks(th, response)
		if i == 0 {
			marks = slices.Concat(marks, p.Marks)
		}
		columns[i] = response.render(th, i*(width-each), above, each, height-above, !p.onPrompt, marks)
	}
	if len(columns) == 2 { // an odd cell goes between them, so that neither side is wider
		columns[1] = widget.Indent(theme.Spaces(width-2*each), columns[1])
	}
	return append(block, widget.Beside(columns...)...)
}

// promptHeight gives the prompt a third of the room, two thirds while it has the focus, and whatever the responses leave.
func (p *Panes) promptHeight(wanted, responses, height int) int {
	const least = widget.BoxRows + 1
	share := height / 3
	switch {
	case p.zoomed && p.onPrompt:
		return height
	case p.zoomed || len(p.card.Prompt) == 0:
		return 0
	case p.onPrompt:
		share *= 2
	}
	return min(wanted, max(share, height-responses, least), height-least)
}

// lastQuestion is the offset in the prompt of a conversation's last turn from the user, which the response answers.
func (p *Panes) lastQuestion() (offset int) {
	at, answered := 0, false
	for _, passage := range p.card.Prompt {
		if answered = answered || passage.Title == blind.AssistantTitle; answered && passage.Title == blind.UserTitle {
			offset = at
		}
		at += len(passage.Title) + len("\n") + len(passage.Text) + len("\n\n")
	}
	return offset
}
