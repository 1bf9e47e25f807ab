package pair

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// lobby is where raters gather, or wait for a session to open.
type lobby struct {
	*Screen
	input  *widget.Input
	send   func(text string) (blind.Meeting, error)
	scroll widget.Scroll
}

func (l *lobby) keys() widget.Keys {
	m := &l.meeting
	if l.input != nil {
		return widget.Keys{
			widget.Act("enter", "save", func() {
				if l.try(l.send(l.input.Value())) {
					l.input = nil
				}
			}),
			widget.Act("esc", "cancel", func() { l.input = nil }),
		}
	}
	if l.mustWarn() {
		return discuss.WithHelp(widget.Keys{widget.Act("space", "join", func() { l.warned = true })}, l.leave())
	}
	if m.Phase == blind.NoSession {
		return discuss.WithHelp(widget.Keys{widget.Act("enter", "start a session", func() { l.try(l.seat.Start()) }).If(m.Lead)}, l.leave())
	}
	ask := func(label string, send func(string) (blind.Meeting, error)) func() {
		return func() { l.input, l.send = widget.NewInput(label, ""), send }
	}
	keys := append(widget.Keys{
		l.move(">", "begin", l.seat.Next),
		widget.Act("a", "add a rater at this keyboard", ask("Name", l.seat.Add)).If(m.Local),
		widget.Act("c", "chat", ask("Chat", func(text string) (blind.Meeting, error) { return l.seat.Say(0, text) })),
	}, l.leadKeys()...)
	return discuss.WithHelp(append(keys, l.scroll.Keys()...), l.leave())
}

func (l *lobby) update(msg tea.Msg) tea.Cmd {
	cmd, handled := l.keys().Press(msg)
	if !handled && l.input != nil {
		l.input.Update(msg)
	}
	return cmd
}

func (l *lobby) page() screen.Page {
	th, width := l.env.Theme, l.env.Width
	var chat []string
	if lines := discuss.Remarks(th, l.meeting.Chat, width-widget.BoxColumns); len(lines) > 0 && !l.mustWarn() {
		chat = discuss.Tail(th, "Chat", lines, width, min(len(lines)+widget.BoxRows, l.env.BodyHeight()/3))
	}
	body := l.withNotice(chat, func(height int) []string {
		lines := l.scroll.View(l.text(th, min(width-widget.BoxColumns, 76)), height-widget.BoxRows)
		return widget.Box{Title: "Pair session", Note: l.scroll.Note(th)}.Render(th, lines, width, height)
	})
	return screen.Page{Body: body, Keys: l.keys(), Input: l.input}
}

func (l *lobby) text(th *theme.Theme, width int) (lines []string) {
	m := &l.meeting
	add := func(style theme.Style, text string) {
		if text != "" {
			lines = append(append(lines, widget.Styled(style, prose.Wrap(th, text, width))...), "")
		}
	}
	switch {
	case m.Phase == blind.NoSession && m.Lead:
		add("", "No session is open. Press enter to start one on a handful of items. To choose them, run jury pair with --items, --where or --fresh.")
		return lines
	case m.Phase == blind.NoSession:
		add("", "No session is open. Stay here, and you will join as soon as a lead starts one.")
		return lines
	case m.Warning != "":
		add(th.Warn, "Content warning: "+m.Warning)
	}
	if l.mustWarn() {
		return lines
	}
	add("", fmt.Sprintf("Items: %d. Each of you answers blind, and all answers are revealed together. Then talk, vote again, settle or agree to differ.", m.Total))
	for _, p := range m.People {
		if line := th.Good.Render("● ") + theme.Bold.Render(visible.Line(p.Name)); p.Present && p.Here {
			lines = append(lines, line+th.Faint.Render("  at this keyboard"))
		} else if p.Present {
			lines = append(lines, line)
		}
	}
	lines = append(lines, "")
	if len(l.people(func(p blind.Person) bool { return p.Present })) < 2 {
		add(th.Warn, "Waiting for a second rater.")
	} else {
		add(th.Good, "Press > when everyone is here. Others can still join later.")
	}
	add(th.Faint, "Raters join from their home screen over SSH, or with jury pair --as NAME in the study's folder.")
	add(th.Faint, m.Instructions)
	return lines[:len(lines)-1]
}
