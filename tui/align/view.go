package align

import (
	"fmt"
	"slices"
	"strings"

	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/tui/judges"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

func (s *Screen) crumbs(more ...string) []string {
	if s.state == nil {
		return []string{place}
	}
	return append([]string{place, s.state.Judge, s.state.Criterion.Title()}, more...)
}

// View implements screen.Screen.
func (s *Screen) View() string {
	th := s.env.Theme
	page := screen.Page{Crumbs: s.crumbs(), Keys: s.keys()}
	if s.busy {
		page.Status = th.Faint.Render("working…")
	}
	if s.state == nil {
		return page.Render(s.env)
	}
	width, height, v := judges.TextWidth(s.env), s.env.BodyHeight(), s.current()
	head := []string{""}
	if doubt := s.state.Doubt; doubt != nil {
		head = append(head, widget.Styled(th.Warn, prose.Wrap(th, "! "+doubt.Lead, width))...)
	}
	head = append(head, widget.Styled(theme.Bold, prose.Wrap(th, s.advice(v), width))...)
	head = append(head, widget.Styled(th.Faint, prose.Wrap(th, fmt.Sprintf("Tuning sees %s. Held out: %s, consulted %s.",
		report.Count(s.state.Tuning, "item"), report.Thousands(s.state.HeldOut), report.Count(s.state.Consulted, "time")), width))...)
	if height < 16 {
		head = head[1:min(len(head), 5)]
	}
	table := s.table(width)
	body := append(widget.Indent("  ", head), "", "  "+th.Faint.Render(table[0]))
	body = append(body, s.list.View(th, len(table)-1, width+2, min(len(table)-1, max(height/3, 3)), func(i int) string { return table[i+1] })...)
	if room := height - len(body) - 1; room > widget.BoxRows {
		lines := s.prompt.View(prose.Wrap(th, v.Text(), width+2-widget.BoxColumns), room-widget.BoxRows)
		box := widget.Box{Title: "Prompt of " + name(v.Number), Note: s.prompt.Note(th)}
		if len(v.Examples) > 0 {
			box.Title += ", with " + report.Count(len(v.Examples), "example")
		}
		body = slices.Concat(body, []string{""}, widget.Indent(" ", box.Render(th, lines, width+2, len(lines)+widget.BoxRows)))
	}
	page.Body = body
	return page.Render(s.env)
}

func (s *Screen) advice(v *tuning.Version) string {
	switch other := s.against(v); {
	case v.Missing > 0:
		return fmt.Sprintf("Press r to run %s on the tuning half: %s.", name(v.Number), report.Count(v.Missing, "call"))
	case other != nil:
		fixed, broke := v.Changes(other)
		return fmt.Sprintf("Against %s, %s fixed %d and broke %d. See which with f and b.", name(other.Number), name(v.Number), len(fixed), len(broke))
	case len(v.Misses) == 0:
		return name(v.Number) + " misses nothing in the tuning half."
	}
	return fmt.Sprintf("%s misses %s. Read them, then edit the prompt or add examples.", name(v.Number), report.Count(len(v.Misses), "item"))
}

// table has a heading, and a line for each version. Where room is short, it drops columns from the middle.
func (s *Screen) table(width int) []string {
	th, gate := s.env.Theme, &s.current().Figures.Gate
	rows := [][]string{{"", "change", gate.Agreement.Statistic, "MAE", "misses", "fixed", "broke", "vs", "held out"}}
	for _, v := range s.state.Versions {
		row := []string{name(v.Number), th.Faint.Render(s.change(v)), "", "", "not run", "", "", "", v.HeldOut}
		if v.InUse {
			row[0] += " in use"
		}
		if v.Ran() {
			row[2], row[3], row[4] = report.Plain.Value(v.Figures.Gate.Agreement.Estimate), report.Plain.Value(v.Figures.MAE), report.Thousands(len(v.Misses))
		}
		if other := s.against(v); other != nil {
			fixed, broke := v.Changes(other)
			row[5], row[6], row[7] = th.Good.Render(report.Thousands(len(fixed))), th.Bad.Render(report.Thousands(len(broke))), name(other.Number)
		}
		rows = append(rows, row)
	}
	align := "llrrrrrlr"
	drop := func(title string) {
		at := slices.Index(rows[0], title)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], at, at+1)
		}
		align = align[:at] + align[at+1:]
	}
	spare := []string{"change", "vs", "MAE", gate.Agreement.Statistic}
	if gate.MAE == nil {
		drop("MAE")
		spare = slices.Delete(spare, 2, 3)
	}
	for {
		lines := widget.Columns(th, align, rows...)
		if th.Width(lines[0]) <= width || len(spare) == 0 {
			return lines
		}
		drop(spare[0])
		spare = spare[1:]
	}
}

func (s *Screen) change(v *tuning.Version) string {
	if v.From == 0 {
		return ""
	}
	var parts []string
	from := s.state.Versions[v.From-1]
	if from.Prompt != v.Prompt {
		parts = append(parts, "prompt")
	}
	if !slices.Equal(from.Examples, v.Examples) {
		parts = append(parts, "examples")
	}
	return strings.Join(parts, ", ")
}
