package pair

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// summary is how a session ended.
type summary struct {
	*Screen
	list widget.List
}

func (s *summary) keys() widget.Keys {
	recaps := s.meeting.Recaps
	open := widget.Act("enter", "open", func() { s.table.recalling = true; s.table.show(recaps[s.list.Cursor]) }).If(len(recaps) > 0)
	return screen.WithHelp(append(s.list.Keys(len(recaps)), open, s.proposalsKey()), "leave")
}

func (s *summary) update(msg tea.Msg) tea.Cmd {
	cmd, _ := s.keys().Press(msg)
	return cmd
}

func (s *summary) page() screen.Page {
	th, width := s.env.Theme, s.env.Width-widget.BoxColumns
	body := s.withNotice(nil, func(height int) []string {
		room, rows := height-widget.BoxRows, s.rows(th)
		lines := s.figures(th, width)
		lines = lines[:min(len(lines), room-min(len(rows), 3))]
		lines = append(lines, s.list.View(th, len(rows), width, room-len(lines), func(i int) string { return rows[i] })...)
		return widget.Box{Title: "Summary", Note: s.list.Scroll.Note(th)}.Render(th, lines, s.env.Width, height)
	})
	return screen.Page{Body: body, Keys: s.keys()}
}

func (s *summary) figures(th *theme.Theme, width int) (lines []string) {
	m, t := &s.meeting, s.meeting.Tally
	add := func(style theme.Style, text string) {
		lines = append(lines, widget.Styled(style, prose.Wrap(th, text, width))...)
	}
	if m.Expired {
		add(th.Warn, "The session ran out while nobody was in it. Every answer is saved.")
	}
	if t.Questions == 0 {
		add("", "The session ended before any two answers were compared.")
		return append(lines, "")
	}
	add(theme.Bold, fmt.Sprintf("Blind, you agreed on %d of %d questions, over %d of %d items.", t.Agreed, t.Questions, t.Items, m.Total))
	var rest []string
	for _, part := range []struct {
		count int
		words string
	}{{t.Reconciled, "agreed on a later vote"}, {t.Settled, "settled"}, {t.Differ, "agreed to differ"}, {t.Open, "left for review"}} {
		if part.count > 0 {
			rest = append(rest, fmt.Sprintf("%d %s", part.count, part.words))
		}
	}
	if len(rest) > 0 {
		add("", "Of the rest: "+strings.Join(rest, ", ")+".")
	}
	var agenda blind.Agenda
	for _, recap := range m.Recaps {
		for _, topic := range recap.Topics {
			agenda.Entries = append(agenda.Entries, topic.Entry)
		}
	}
	fixes := agenda.Fixes()
	for _, fix := range fixes[:min(len(fixes), 3)] {
		add(th.Warn, fmt.Sprintf("%s, %d × %s. %s", fix.Title, len(fix.Cases), fix.Cause, fix.Advice()))
	}
	add(th.Faint, "A handful of items cannot measure agreement. For that, label a fresh round.")
	return append(lines, "")
}

// rows gives each item a line, about the criterion on which raters were furthest apart.
func (s *summary) rows(th *theme.Theme) []string {
	rows := make([][]string, len(s.meeting.Recaps))
	for i, recap := range s.meeting.Recaps {
		at := widest(recap.Topics)
		topic := recap.Topics[at]
		rows[i] = []string{
			fmt.Sprint(recap.Position), th.Cut(visible.Line(topic.Title), s.env.Width/4),
			discuss.Standing(th, topic.Entry), discuss.Votes(th, recap.Criteria[at], topic.Opinions),
		}
	}
	return widget.Columns(th, "r", rows...)
}
