package label

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// lesson is an answered practice card, beside the answers that were intended.
type lesson struct {
	turn   blind.Turn
	panes  *card.Panes
	scroll widget.Scroll
}

func newLesson(t blind.Turn) *lesson { return &lesson{turn: t, panes: card.New(t.Card)} }

func (l *lesson) keys() widget.Keys {
	examples := func() tea.Cmd {
		about := l.turn.Criteria[0]
		for _, missed := range l.turn.Lessons {
			if !missed.Right {
				about = missed.Criterion
				break
			}
		}
		return screen.Push(answer.Examples(l.turn.Instructions, about))
	}
	return widget.Keys{
		widget.Act("down", "read on", func() { l.scroll.By(1) }).As("↑↓").If(l.scroll.Overflows()),
		widget.Act("up", "", func() { l.scroll.By(-1) }),
		widget.Bind("e", "examples", examples),
	}
}

func (l *lesson) view(th *theme.Theme, width, height int) []string {
	l.panes.Marks = nil
	for _, each := range l.turn.Lessons {
		for _, span := range each.Intended.Spans() {
			l.panes.Marks = append(l.panes.Marks, card.SpanMark(l.panes.Response(), span, th.Tint(each.Criterion.Position(rubrics.Option(span.Label)))))
		}
	}
	return l.panes.With(l, th, width, height)
}

func (l *lesson) lines(th *theme.Theme, width int) (lines []string) {
	for i, each := range l.turn.Lessons {
		if i > 0 {
			lines = append(lines, "")
		}
		c, verdict := each.Criterion, th.Bad.Render("✗ ")
		if each.Right {
			verdict = th.Good.Render("✓ ")
		}
		said := "You did not get this question"
		if !each.Given.IsZero() {
			said = "You said " + answer.Words(c, each.Given)
		}
		text := fmt.Sprintf("%s; intended: %s.", said, answer.Words(c, each.Intended))
		switch {
		case each.Given == each.Intended:
			text = said + ", as intended."
		case each.Right:
			text += " Close enough."
		}
		if len(each.Intended.Spans()) > 0 {
			text += " The intended spans are marked."
		}
		why := each.Why
		if at := c.Position(each.Intended); why == "" && at >= 0 && at < len(c.Levels) {
			why = c.Levels[at].Definition
		}
		lines = append(lines, verdict+theme.Bold.Render(visible.Line(c.Title())))
		lines = append(lines, widget.Indent("  ", append(prose.Wrap(th, text, width-2), widget.Styled(th.Faint, prose.Wrap(th, why, width-2))...))...)
	}
	return lines
}

// Column implements card.Side.
func (l *lesson) Column(th *theme.Theme, width, height int) []string {
	shown := l.scroll.View(l.lines(th, width-widget.BoxColumns), height-widget.BoxRows)
	return widget.Box{Title: "Intended", Note: l.scroll.Note(th)}.Render(th, shown, width, height)
}

// Strip implements card.Side.
func (l *lesson) Strip(th *theme.Theme, width, most int) []string {
	return l.Column(th, width, min(most, len(l.lines(th, width-widget.BoxColumns))+widget.BoxRows))
}
