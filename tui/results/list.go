package results

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// Under a list, the chosen item is previewed if the pane has this many lines.
const previewFrom = 16

// caseList is a list of items. Reading a case records an exposure, so it reads only the rows in sight.
type caseList struct {
	report.CaseList
	env *screen.Env

	rows     widget.List
	height   int
	cases    map[int]*report.Case // by position; those in sight
	fetching bool
	err      error
}

// fetched is the cases from a position on.
type fetched struct {
	list  *caseList
	from  int
	cases []report.Case
	err   error
}

func (f fetched) deliver() {
	f.list.fetching, f.list.err = false, f.err
	for i := range f.cases {
		f.list.cases[f.from+i] = &f.cases[i]
	}
}

// rowCount is how many rows show: under a line of titles, and above the preview if there is one.
func (l *caseList) rowCount() int {
	if l.height >= previewFrom {
		return min(l.Len, l.height/3)
	}
	return min(l.Len, l.height-1)
}

func (l *caseList) sync(height int) tea.Cmd {
	l.height = height
	l.rows.Scroll.Show(l.rows.Cursor, l.rows.Cursor+1, l.rowCount())
	from, to := l.rows.Scroll.Window(l.Len, l.rowCount())
	kept, missing := map[int]*report.Case{}, []int{}
	for at := from; at < to; at++ {
		if kept[at] = l.cases[at]; kept[at] == nil {
			missing = append(missing, at)
		}
	}
	if l.cases = kept; len(missing) == 0 || l.fetching || l.err != nil {
		return nil
	}
	l.fetching = true
	return func() tea.Msg {
		cases, err := l.Read(l.Range(missing[0], missing[len(missing)-1]+1))
		return fetched{l, missing[0], cases, err}
	}
}

func (l *caseList) keys() (moving, opening widget.Keys) {
	if l.err != nil {
		return nil, widget.Keys{widget.Act("enter", "try again", func() { l.err = nil })}
	}
	open := widget.Bind("enter", "read", func() tea.Cmd { return screen.Push(&itemScreen{list: l.CaseList, cursor: &l.rows.Cursor}) })
	return l.rows.Keys(l.Len), widget.Keys{open.If(l.Len > 0)}
}

func (l *caseList) note() string {
	if l.Len == 0 {
		return ""
	}
	return l.env.Theme.Faint.Render(report.Thousands(l.rows.Cursor+1) + " of " + report.Thousands(l.Len))
}

func (l *caseList) view() []string {
	th, width := l.env.Theme, l.env.Width
	held := ""
	if l.Held > 0 {
		held = report.Count(l.Held, "item") + " held back until you have labeled them"
	}
	switch {
	case l.err != nil:
		return widget.Indent("  ", screen.Problem(th, l.err, width-2*margin))
	case l.Len == 0 && l.Held > 0:
		return []string{"  " + report.Capital(held) + "."}
	case l.Len == 0:
		return []string{"  No items."}
	}
	from, to := l.rows.Scroll.Window(l.Len, l.rowCount())
	table := [][]string{{"item", "labels", "consensus", ""}}
	for at := from; at < to; at++ {
		table = append(table, l.cells(l.cases[at]))
	}
	lines := widget.Columns(th, "", table...)
	body := append([]string{th.Faint.Render("  " + th.Spread(lines[0], held, width-margin-1))},
		l.rows.View(th, l.Len, width-1, l.rowCount(), func(at int) string { return lines[1+at-from] })...)
	if c := l.cases[l.rows.Cursor]; c != nil && l.height >= previewFrom {
		body = append(append(body, ""), preview(th, l.Criterion, c, width, l.height-len(body)-1)...)
	}
	return body
}

func (l *caseList) cells(c *report.Case) []string {
	th, width := l.env.Theme, l.env.Width
	if c == nil {
		return []string{th.Faint.Render("…")}
	}
	var about string
	if slices.ContainsFunc(c.Remarks, func(r report.Remark) bool { return r.Flag }) {
		about = th.Warn.Render("⚑ ")
	}
	about += th.Faint.Render(visible.Line(c.Gist()))
	return []string{th.Cut(visible.Line(c.Name), width/5), th.Cut(visible.Line(c.Votes()), width*3/5), th.Cut(visible.Line(c.Outcome()), width/5), about}
}
