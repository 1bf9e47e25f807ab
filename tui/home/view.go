package home

import (
	"fmt"
	"slices"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/status"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const (
	// From this width, the doors stand beside the status, and from wideWidth they say what is behind them.
	besideWidth, wideWidth = 72, 104
	narrowDoors, wideDoors = 21, 47
	factNameWidth          = 11
	longestName            = 20
)

// View implements screen.Screen.
func (s *Screen) View() string {
	th, width, height := s.env.Theme, s.env.Width, s.env.BodyHeight()
	page := screen.Page{}
	if s.status == nil {
		page.Body = widget.Center(th, []string{th.Faint.Render("Reading the study…")}, width, height)
		if s.err != nil {
			page.Body = widget.Center(th, screen.Problem(th, s.err, width-4), width, height)
		}
		page.Keys = s.keys()
		return page.Render(s.env)
	}
	page.Crumbs = []string{s.status.Title, s.status.Rater}
	if s.status.Team != nil && s.status.Connected() > 0 {
		page.Corner = th.Good.Render("●") + fmt.Sprintf(" %d connected", s.status.Connected())
	}

	next := s.next(width - widget.BoxColumns)
	next = next[:min(len(next), max(1, height/2-widget.BoxRows))]
	page.Body = widget.Box{Title: "Next"}.Render(th, next, width, len(next)+widget.BoxRows)
	height -= len(page.Body)
	switch {
	case width >= besideWidth:
		doors := narrowDoors
		if width >= wideWidth || s.status.Team == nil {
			doors = wideDoors
		}
		page.Body = append(page.Body, widget.Beside(s.doorsBox(doors, height), s.statusBox(width-doors, height))...)
	default:
		doors := min(height, len(s.doors)+widget.BoxRows)
		page.Body = slices.Concat(page.Body, s.doorsBox(width, doors), s.statusBox(width, height-doors))
	}
	page.Keys = s.keys()
	return page.Render(s.env)
}

func (s *Screen) next(width int) []string {
	th, step := s.env.Theme, s.status.Next()
	if s.err != nil {
		return screen.Problem(th, s.err, width)
	}
	lines := prose.Wrap(th, step.Text, width)
	if step.Urgent {
		lines = widget.Styled(th.Warn+theme.Bold, prose.Wrap(th, "! "+step.Text, width))
	}
	// What no door does is done at the command line.
	if step.Command != "" && (step.Place == "" || step.Command == status.InviteCommand) {
		lead := "In a shell: "
		if s.status.Remote {
			lead = "On the server: "
		}
		lines = append(lines, th.Faint.Render(lead)+th.Code.Render(step.Command))
	}
	if fault := s.status.Fault; fault != nil {
		lines = append(lines, screen.Problem(th, fault, width)...)
	}
	return lines
}

func (s *Screen) doorsBox(width, height int) []string {
	th, inner := s.env.Theme, width-widget.BoxColumns
	list := widget.List{Cursor: s.cursor}
	rows := list.View(th, len(s.doors), inner, height-widget.BoxRows, func(i int) string {
		d := s.doors[i]
		key, name := th.Accent.Render(d.Key), th.Fit(string(d.Place), narrowDoors-widget.BoxColumns-4)
		if s.closed(d) {
			key, name = " ", th.Faint.Render(name)
		}
		if width < wideDoors {
			return key + " " + name
		}
		return key + " " + name + " " + th.Faint.Render(s.status.About(d.Place))
	})
	return widget.Box{Title: "Open", Focused: true, Note: list.Scroll.Note(th)}.Render(th, rows, width, height)
}

func (s *Screen) statusBox(width, height int) []string {
	th, inner := s.env.Theme, width-widget.BoxColumns
	var lines []string
	if s.status.Share.Open || s.status.Team != nil && s.status.Team.Round > 0 {
		lines = append(lines, widget.Bar(th, s.status.Done(), inner))
	}
	tones := map[report.Tone]theme.Style{report.Good: th.Good, report.Unsure: th.Warn, report.Bad: th.Bad}
	for _, fact := range s.status.Facts() {
		name := th.Faint.Render(th.Fit(fact.Name, factNameWidth))
		for _, line := range prose.Wrap(th, fact.Text, inner-factNameWidth) {
			lines, name = append(lines, name+tones[fact.Tone].Render(line)), theme.Spaces(factNameWidth)
		}
	}
	for _, alert := range s.status.Alerts {
		lines = append(lines, widget.Styled(th.Warn, prose.Wrap(th, "! "+alert, inner))...)
	}
	if s.status.Team != nil && len(s.status.Team.Raters) > 0 {
		lines = slices.Concat(lines, []string{""}, s.raters())
	}
	shown := s.scroll.View(lines, height-widget.BoxRows)
	return widget.Box{Title: s.status.Heading(), Note: s.scroll.Note(th)}.Render(th, shown, width, height)
}

func (s *Screen) raters() []string {
	th := s.env.Theme
	table := [][]string{widget.Styled(th.Faint, []string{"  Rater", "Done", "Pace", ""})}
	for _, row := range s.status.Rows() {
		mark := "  "
		if row.Connected {
			mark = th.Good.Render("● ")
		}
		table = append(table, []string{mark + th.Cut(visible.Line(row.Name), longestName), row.Done, row.Pace, th.Faint.Render(visible.Line(row.State))})
	}
	return widget.Columns(th, "lrrl", table...)
}
