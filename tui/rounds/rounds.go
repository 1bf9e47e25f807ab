// Package rounds is the screen on which a lead compares rounds, closes one and opens the next.
package rounds

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Source is the rounds of one study.
type Source interface {
	// History may be slow, and is called off the screen's own goroutine.
	History() (History, error)
	// New closes the open round and opens the next, and says what it drew.
	New(Request) (string, error)
	// Extend adds fresh items to the open round, and says how many.
	Extend(size int) (string, error)
	Close() error
	OpenResults(open bool) error
}

// History is every round, oldest first, and what has changed in the rubric since the last one opened.
type History struct {
	Rounds  []Round
	Changes []rubrics.Change
}

// Round is one round in words.
type Round struct {
	Number            int
	Open, ResultsOpen bool
	Extendable        bool
	State, Setup      string
	Changes           []rubrics.Change // since the round before opened
	Agreement         []Agreement
}

// Agreement is that of one criterion: the blind figure, then any after discussion.
type Agreement struct {
	Criterion string
	Figures   []string
}

// Screen is the rounds screen.
type Screen struct {
	source  Source
	title   string
	env     *screen.Env
	history *History // nil while it is read
	scroll  widget.Scroll
	notice  discuss.Notice
	form    *form       // while a round is being planned
	asked   *widget.Key // the step that waits for a yes
}

// New makes the screen.
func New(source Source, title string) *Screen { return &Screen{source: source, title: title} }

type loaded struct {
	history History
	err     error
}

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.load()
}

func (s *Screen) load() tea.Cmd {
	s.history, s.form, s.asked, s.scroll.Top = nil, nil, nil, 0
	return func() tea.Msg {
		history, err := s.source.History()
		return loaded{history, err}
	}
}

func (s *Screen) after(err error, done string) tea.Cmd {
	if s.notice.Set(err, done) {
		return s.load()
	}
	return nil
}

func (s *Screen) last() Round {
	if s.history == nil || len(s.history.Rounds) == 0 {
		return Round{}
	}
	return s.history.Rounds[len(s.history.Rounds)-1]
}

func (s *Screen) openRound() tea.Cmd {
	request, err := s.form.request()
	done := ""
	if err == nil {
		done, err = s.source.New(request)
	}
	return s.after(err, done)
}

func (s *Screen) keys() widget.Keys {
	last := s.last()
	switch {
	case s.form != nil:
		return append(s.form.keys(), widget.Bind("enter", "open the round", s.openRound), widget.Act("esc", "cancel", func() { s.form = nil }))
	case s.asked != nil:
		return widget.Keys{*s.asked, widget.Act("esc n q", "cancel", func() { s.asked = nil })}
	}
	closing := widget.Bind("y", fmt.Sprintf("close round %d, so that raters get no more items", last.Number), func() tea.Cmd {
		return s.after(s.source.Close(), fmt.Sprintf("Closed round %d.", last.Number))
	})
	extending := widget.Bind("y", fmt.Sprintf("add %d fresh items to round %d", usualSize, last.Number), func() tea.Cmd {
		done, err := s.source.Extend(usualSize)
		return s.after(err, done)
	})
	results := widget.Bind("o", "open results", func() tea.Cmd { return s.after(s.source.OpenResults(!last.ResultsOpen), "") })
	if last.ResultsOpen {
		results.Help = "hold results back"
	}
	return screen.WithHelp(append(widget.Keys{
		widget.Act("n", "new round", func() { s.form = newForm() }).If(s.history != nil),
		widget.Act("e", "extend", func() { s.asked = &extending }).If(last.Extendable),
		widget.Act("c", "close", func() { s.asked = &closing }).If(last.Open),
		results.If(last.Open),
	}, s.scroll.Keys()...), "back")
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	if got, ok := msg.(loaded); ok {
		if s.history = &got.history; got.err != nil {
			return screen.Fail(got.err)
		}
	}
	s.notice.Dismiss(msg)
	cmd, handled := s.keys().Press(msg)
	if !handled && s.form != nil {
		s.form.update(msg)
	}
	return cmd
}

// View implements screen.Screen.
func (s *Screen) View() string {
	th, width := s.env.Theme, s.env.Width-widget.BoxColumns
	body := discuss.Above(func(height int) []string {
		if s.form != nil {
			return widget.Box{Title: fmt.Sprintf("Round %d", s.last().Number+1), Focused: true}.Render(th, s.form.view(th, width, s.last()), s.env.Width, height)
		}
		lines := s.scroll.View(s.lines(th, width), height-widget.BoxRows)
		return widget.Box{Title: "Rounds, newest first", Note: s.scroll.Note(th)}.Render(th, lines, s.env.Width, height)
	}, s.notice.Lines(th, s.env.Width), s.env.BodyHeight())
	return screen.Page{Crumbs: []string{s.title, "rounds"}, Body: body, Keys: s.keys()}.Render(s.env)
}

func (s *Screen) lines(th *theme.Theme, width int) (lines []string) {
	switch {
	case s.history == nil:
		return []string{th.Faint.Render("Reading the labels…")}
	case len(s.history.Rounds) == 0:
		return prose.Wrap(th, "No round yet. Press n to open one.", width)
	}
	lines = changes(th, fmt.Sprintf("Rubric changes since round %d opened", s.last().Number), s.history.Changes, width)
	for _, r := range slices.Backward(s.history.Rounds) {
		lines = append(lines, widget.Styled(theme.Bold, prose.Wrap(th, fmt.Sprintf("Round %d · %s", r.Number, r.State), width))...)
		lines = slices.Concat(lines, widget.Indent("  ", widget.Styled(th.Faint, prose.Wrap(th, r.Setup, width-2))), agreement(th, r.Agreement, width), []string{""})
		lines = append(lines, changes(th, fmt.Sprintf("Rubric changes from round %d to %d", r.Number-1, r.Number), r.Changes, width)...)
	}
	return lines[:len(lines)-1]
}

func agreement(th *theme.Theme, all []Agreement, width int) []string {
	var rows [][]string
	names := 0
	for _, a := range all {
		names = max(names, min(th.Width(visible.Line(a.Criterion)), width/3))
	}
	for _, a := range all {
		name := th.Accent.Render(th.Cut(visible.Line(a.Criterion), width/3))
		for _, figure := range a.Figures {
			for _, line := range prose.Wrap(th, figure, width-names-4) {
				rows, name = append(rows, []string{name, line}), ""
			}
		}
	}
	return widget.Indent("  ", widget.Columns(th, "", rows...))
}

func changes(th *theme.Theme, title string, all []rubrics.Change, width int) []string {
	if len(all) == 0 {
		return nil
	}
	lines := []string{th.Faint.Render(title)}
	for _, change := range all {
		lines = slices.Concat(lines, prose.Wrap(th, change.String(), width-4), discuss.Reworded(th, change.Old, change.New, width-4))
	}
	return append(widget.Indent(th.Border.Render("  │ "), lines), "")
}
