package judges

import (
	"slices"
	"strings"

	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const howToAdd = `A judge is a language model that answers the rubric. Add one to study.yaml, on the study's own machine:

  judges:
    - name: local
      provider: ollama
      model: llama3.1:8b

Keys come from variables there, and neither they nor a server's address can be set from this screen. For a judge that was run elsewhere: jury import verdicts FILE`

// View implements screen.Screen.
func (s *Screen) View() string {
	th := s.env.Theme
	page := screen.Page{Crumbs: []string{"judges"}, Keys: s.keys(), Input: s.input}
	if s.busy {
		page.Status = th.Faint.Render("working…")
	}
	if s.overview == nil {
		return page.Render(s.env)
	}
	width, rows := TextWidth(s.env), s.rows()
	head := append([]string{"", phases(th, s.overview.Phase, width)}, widget.Styled(theme.Bold, prose.Wrap(th, s.overview.Next, width))...)
	if len(rows) == 0 {
		page.Body = widget.Indent("  ", slices.Concat(head, []string{""}, prose.Wrap(th, howToAdd, width)))
		return page.Render(s.env)
	}
	s.list.Cursor = max(0, min(s.list.Cursor, len(rows)-1))
	foot := s.notes(rows, width)
	if s.env.BodyHeight() < 16 {
		head, foot = head[1:2], foot[:min(len(foot), 3)]
	}
	body := s.rowLines(rows, width+2, s.env.BodyHeight()-len(head)-len(foot)-1)
	if !s.busy {
		page.Status = s.list.Scroll.Note(th)
	}
	page.Body = slices.Concat(widget.Indent("  ", head), []string{""}, body, widget.Indent("  ", foot))
	return page.Render(s.env)
}

func phases(th *theme.Theme, now calibrate.Phase, width int) string {
	at, names := slices.Index(calibrate.Phases, now), make([]string, len(calibrate.Phases))
	for i, phase := range calibrate.Phases {
		switch {
		case i < at:
			names[i] = th.Good.Render("✓ ") + th.Faint.Render(string(phase))
		case i == at:
			names[i] = (th.Accent + theme.Bold).Render("● " + string(phase))
		default:
			names[i] = th.Faint.Render("○ " + string(phase))
		}
	}
	if line := strings.Join(names, th.Border.Render(" ─ ")); th.Width(line) <= width {
		return line
	}
	return names[at]
}

const mostNoteLines = 5

// notes are what is wrong: with what was typed, else with the judge under the cursor or the first picked one, else the alerts.
func (s *Screen) notes(rows []row, width int) (lines []string) {
	th, trouble := s.env.Theme, rows[s.list.Cursor].trouble
	for _, j := range s.overview.List {
		if trouble == nil && !slices.Contains(s.picks.Off, j.Name) {
			trouble = j.Trouble
		}
	}
	switch {
	case s.refusal != "":
		lines = []string{th.Bad.Render(s.refusal)}
	case trouble != nil:
		lines = screen.Problem(th, trouble, width)
	}
	for _, alert := range s.overview.Alerts {
		lines = append(lines, widget.Styled(th.Warn, prose.Wrap(th, "! "+alert, width))...)
	}
	if len(lines) > mostNoteLines {
		lines = append(lines[:mostNoteLines-1], th.Faint.Render("History has every alert."))
	}
	if lines != nil {
		lines = slices.Insert(lines, 0, "")
	}
	return lines
}

func (s *Screen) rowLines(rows []row, width, height int) (lines []string) {
	th, cursor := s.env.Theme, 0
	nameWidth := min(25, width*2/5)
	for i, r := range rows {
		if r.gap || i == len(s.overview.List) {
			lines = append(lines, "")
		}
		name := visible.Line(r.name)
		switch {
		case r.key != "":
			name = th.Accent.Render(r.key) + " " + name
		case i >= len(s.overview.List):
			name = "  " + name
		}
		if i == s.list.Cursor {
			cursor = len(lines)
		}
		lines = append(lines, widget.Row(th, th.Fit(name, nameWidth)+"  "+r.value, width, i == s.list.Cursor))
	}
	s.list.Scroll.Show(cursor, cursor+1, height)
	return s.list.Scroll.View(lines, height)
}
