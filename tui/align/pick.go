package align

import (
	tea "charm.land/bubbletea/v2"

	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/judges"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Pick asks which judge and criterion to tune.
type Pick struct {
	Subjects []tuning.Subject
	Open     func(tuning.Subject) (screen.Screen, error)

	env  *screen.Env
	list widget.List
}

// Init implements screen.Screen.
func (p *Pick) Init(env *screen.Env) tea.Cmd { p.env = env; return nil }

func (p *Pick) keys() widget.Keys {
	subject := p.Subjects[p.list.Cursor]
	open := widget.Bind("enter", "tune", func() tea.Cmd { return judges.Open(func() (screen.Screen, error) { return p.Open(subject) }) })
	return screen.WithHelp(append(widget.Keys{open}, p.list.Keys(len(p.Subjects))...), p.env.Closing())
}

// Update implements screen.Screen.
func (p *Pick) Update(msg tea.Msg) tea.Cmd {
	cmd, _ := p.keys().Press(msg)
	return cmd
}

// View implements screen.Screen.
func (p *Pick) View() string {
	th := p.env.Theme
	var cells [][]string
	for _, s := range p.Subjects {
		cells = append(cells, []string{visible.Line(s.Judge), visible.Line(s.Criterion), th.Faint.Render(report.Count(s.Labeled, "labeled item"))})
	}
	lines := widget.Columns(th, "llr", cells...)
	body := []string{"", "  " + theme.Bold.Render("Which judge, on which criterion?"), ""}
	body = append(body, p.list.View(th, len(lines), judges.TextWidth(p.env)+2, p.env.BodyHeight()-len(body), func(i int) string { return lines[i] })...)
	return screen.Page{Crumbs: []string{"align"}, Body: body, Keys: p.keys(), Status: p.list.Scroll.Note(th)}.Render(p.env)
}
