package review

import (
	"cmp"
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

// toQueue applies the filter, and leaves the cursor on its case or the one after.
func (s *Screen) toQueue() {
	was := 0
	if s.list.Cursor < len(s.queue) {
		was = s.queue[s.list.Cursor]
	}
	s.view, s.queue, s.list.Cursor, s.fixes = theQueue, s.queue[:0], 0, s.agenda.Fixes()
	for i := range s.agenda.Entries {
		if s.Filter.takes(&s.agenda.Entries[i]) {
			if s.queue = append(s.queue, i); i < was {
				s.list.Cursor++
			}
		}
	}
	s.list.Cursor = max(0, min(s.list.Cursor, len(s.queue)-1))
}

func (s *Screen) refilter() {
	s.queue = nil
	s.toQueue()
}

func (s *Screen) keys() widget.Keys {
	f := &s.Filter
	toFixes := func() { f.cases, s.view = nil, theFixes }
	proposals := widget.Bind("p", "proposals", func() tea.Cmd { return screen.Push(s.Proposals()) }).If(s.Proposals != nil)
	open := widget.Act("enter", "open", func() { s.open(s.list.Cursor) }).If(len(s.queue) > 0)
	switch {
	case s.view == loading:
		return screen.WithHelp(nil, s.env.Closing())
	case s.view == theFixes:
		cases := widget.Act("enter", "its cases", func() { f.cases = s.fixes[s.fixList.Cursor].Cases; s.refilter() }).If(len(s.fixes) > 0)
		return discuss.WithHelp(append(s.fixList.Keys(len(s.fixes)), cases, proposals), widget.Act("q esc f", "queue", s.refilter))
	case f.cases != nil:
		return discuss.WithHelp(append(s.list.Keys(len(s.queue)), open), widget.Act("q esc f", "what to fix", toFixes))
	}
	cycle := func(key, help string, field *string, of func(*blind.Entry) []string) widget.Key {
		return widget.Act(key, help, func() { *field = after(*field, choices(s.agenda.Entries, of)); s.refilter() }).Quiet()
	}
	unblind := widget.Bind("U", "unblind", func() tea.Cmd { s.Unblind(); return s.load() }).If(s.Unblind != nil && s.agenda.Held > 0)
	return screen.WithHelp(append(s.list.Keys(len(s.queue)), open, widget.Act("f", "what to fix", toFixes).Means("what to fix in the rubric, from the causes named so far"), proposals, unblind,
		widget.Act("s", "show open, flagged, decided or all cases", func() { f.Show = after(f.show(), Shows); s.refilter() }).Quiet(),
		cycle("c", "filter by criterion", &f.Criterion, criterionOf),
		cycle("r", "filter by rater", &f.Rater, ratersOf),
		cycle("n", "filter by round", &f.round, roundOf),
		widget.Bind("ctrl+r", "read the labels again", s.load).Quiet(),
	), s.env.Closing())
}

func (s *Screen) listPage() screen.Page {
	th, width := s.env.Theme, s.env.Width-widget.BoxColumns
	below := s.panel.Notice.Lines(th, s.env.Width)
	height := s.env.BodyHeight() - len(below)
	box, lines := s.queueBox(th, width, height-widget.BoxRows)
	if s.view == theFixes {
		box, lines = s.fixBox(th, width, height-widget.BoxRows)
	}
	waiting := 0
	for i := range s.agenda.Entries {
		if s.agenda.Entries[i].Standing.Waiting() {
			waiting++
		}
	}
	return screen.Page{
		Corner: fmt.Sprintf("%d open · %d decided", waiting, len(s.agenda.Entries)-waiting),
		Body:   append(box.Render(th, lines, s.env.Width, height), below...), Keys: s.keys(),
	}
}

func faint(th *theme.Theme, text string, width int) []string {
	return widget.Styled(th.Faint, prose.Wrap(th, text, width))
}

func (s *Screen) queueBox(th *theme.Theme, width, height int) (widget.Box, []string) {
	var lines []string
	if f := &s.Filter; f.cases == nil {
		field := func(key, name, value string) string {
			return th.Accent.Render(key) + " " + th.Faint.Render(name) + " " + theme.Bold.Render(visible.Line(cmp.Or(value, "all")))
		}
		lines = []string{strings.Join([]string{
			field("s", "show", f.show()), field("c", "criterion", f.Criterion), field("r", "rater", f.Rater), field("n", "round", f.round),
		}, "   ")}
	}
	if held := s.agenda.Held; held > 0 {
		lines = append(lines, faint(th, fmt.Sprintf("Items held back until you have labeled them: %d.", held), width)...)
	}
	lines = append(lines, "")
	box := widget.Box{Title: "Disagreements and flags, widest first"}
	if len(s.queue) == 0 {
		return box, append(lines, prose.Wrap(th, s.whyEmpty(), width)...)
	}
	lines = append(lines, s.list.View(th, len(s.queue), width, height-len(lines), func(place int) string { return row(th, s.entry(place), width) })...)
	box.Note = s.list.Scroll.Note(th)
	return box, lines
}

func (s *Screen) whyEmpty() string {
	switch f := s.Filter; {
	case len(s.agenda.Entries) == 0 && s.agenda.Held > 0 && s.Unblind != nil:
		return "Label them first or, if you are not one of the raters, press U to unblind. That is recorded, and no label of yours on an item that you open counts as blind."
	case len(s.agenda.Entries) == 0 && s.agenda.Held > 0:
		return "Nothing to review among the items that you have labeled."
	case len(s.agenda.Entries) == 0:
		return "Nothing to review. An item comes here when two raters differ on it, or one flags it."
	case f.show() == Shows[0] && f.Criterion+f.Rater+f.round == "":
		return "Every case is decided. Press f for what to fix in the rubric, or s to see them again."
	}
	return "No case passes these filters."
}

func row(th *theme.Theme, e *blind.Entry, width int) string {
	cells := []string{th.Faint.Render(th.Fit(fmt.Sprintf("#%d", e.Item), 6)), th.Fit(visible.Line(e.Title), min(width/5+2, 28))}
	if width >= 70 {
		cells = append(cells, widget.Bar(th, e.Width, 6))
	}
	if width >= 60 {
		cells = append(cells, th.Fit(e.Gap, 19))
	}
	line := strings.Join(append(cells, th.Fit(discuss.Standing(th, *e), 11), ""), " ")
	raters := visible.Line(strings.Join(e.Raters, ", "))
	if len(e.Raters) > 1 && th.Width(line+raters) > width-2 { // the cursor takes two columns
		raters = fmt.Sprintf("%d raters", len(e.Raters))
	}
	return line + th.Faint.Render(cmp.Or(visible.Line(e.Cause), raters))
}

func (s *Screen) fixBox(th *theme.Theme, width, height int) (widget.Box, []string) {
	box := widget.Box{Title: "What to fix in the rubric"}
	if len(s.fixes) == 0 {
		return box, prose.Wrap(th, "Nothing yet. The causes that you name as you settle cases add up here.", width)
	}
	rows := make([][]string, len(s.fixes))
	for i, fix := range s.fixes {
		rows[i] = []string{fmt.Sprintf("%d ×", len(fix.Cases)), visible.Line(fix.Title), fix.Cause, visible.Line(fix.Between)}
	}
	table := widget.Columns(th, "r", rows...)
	advice := prose.Wrap(th, s.fixes[min(s.fixList.Cursor, len(s.fixes)-1)].Advice(), width)
	lines := s.fixList.View(th, len(table), width, height-len(advice)-1, func(i int) string { return table[i] })
	box.Note = s.fixList.Scroll.Note(th)
	return box, append(append(lines, ""), advice...)
}
