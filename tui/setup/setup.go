// Package setup asks what labeling cannot start without: a rubric, and the rater's name.
package setup

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Choice is one answer on offer.
type Choice struct{ Value, Summary string }

// Question is answered from a list, or by typing.
type Question struct {
	Title, Help string
	Choices     []Choice
	// Other is the last row of the list, which opens the line to type on. With no choices, that is open at once.
	Other, Label, Suggestion string
	// Check refuses an answer with the reason.
	Check func(string) error
	// Answer is set once the question is answered.
	Answer string
}

// Rubric asks which of these rubrics to use.
func Rubric(offered []rubrics.Builtin, check func(string) error) *Question {
	q := &Question{
		Title: "What should raters judge?", Help: "The rubric is copied into the study as rubric.yaml, where you can reword it at any time.",
		Other: "my own file…", Label: "Rubric file", Check: check,
	}
	for _, b := range offered {
		q.Choices = append(q.Choices, Choice{b.Name, b.Summary})
	}
	return q
}

// Name asks who is labeling.
func Name(known []string, suggestion string, check func(string) error) *Question {
	q := &Question{
		Title: "Who is labeling?", Help: "Your labels are kept under this name. Use the same one next time to go on where you stopped.",
		Other: "someone else…", Label: "Name", Check: check,
	}
	if len(known) == 0 {
		q.Suggestion = suggestion
	}
	for _, name := range known {
		q.Choices = append(q.Choices, Choice{Value: name})
	}
	return q
}

// Screen asks questions in turn, and closes after the last. One left without an Answer means that the user quit.
type Screen struct {
	// Next, if set, makes the screen that takes this one's place.
	Next func() (screen.Screen, error)

	questions []*Question
	env       *screen.Env
	list      widget.List
	input     *widget.Input
	refusal   error
}

// New needs at least one question.
func New(questions ...*Question) *Screen { return &Screen{questions: questions} }

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	s.begin()
	return nil
}

func (s *Screen) begin() {
	if s.list, s.input = (widget.List{}), nil; len(s.questions[0].Choices) == 0 {
		s.choose(0)
	}
}

func (s *Screen) choose(row int) tea.Cmd {
	q := s.questions[0]
	if s.list.Cursor = row; row < len(q.Choices) {
		return s.answer(q.Choices[row].Value)
	}
	s.input = widget.NewInput(q.Label, q.Suggestion)
	return nil
}

func (s *Screen) answer(text string) tea.Cmd {
	q, text := s.questions[0], strings.TrimSpace(text)
	if s.refusal = q.Check(text); s.refusal != nil {
		return nil
	}
	if q.Answer = text; len(s.questions) == 1 {
		return s.finish()
	}
	s.questions = s.questions[1:]
	s.begin()
	return nil
}

func (s *Screen) finish() tea.Cmd {
	if s.Next == nil {
		return screen.Back()
	}
	next, err := s.Next()
	if err != nil {
		return screen.Fail(err)
	}
	return screen.Replace(next)
}

func (s *Screen) keys() widget.Keys {
	rows := len(s.questions[0].Choices) + 1
	if s.input != nil {
		cancel := widget.Act("esc", "back", func() { s.input, s.refusal = nil, nil })
		if rows == 1 {
			cancel = widget.Bind("esc", "quit", screen.Back)
		}
		return widget.Keys{widget.Bind("enter", "go on", func() tea.Cmd { return s.answer(s.input.Value()) }), cancel}
	}
	keys := append(widget.Keys{widget.Bind("enter", "choose", func() tea.Cmd { return s.choose(s.list.Cursor) })}, s.list.Keys(rows)...)
	for row := range min(rows, 9) {
		keys = append(keys, widget.Bind(digit(row), "", func() tea.Cmd { return s.choose(row) }))
	}
	return screen.WithHelp(keys, "quit")
}

func digit(row int) string {
	if row >= 9 {
		return " "
	}
	return string(rune('1' + row))
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	cmd, handled := s.keys().Press(msg)
	if !handled && s.input != nil {
		// Typing replaces a suggestion, as it would if that were selected.
		if key, pressed := msg.(tea.KeyPressMsg); pressed {
			q := s.questions[0]
			if key.Text != "" && q.Suggestion != "" {
				s.input = widget.NewInput(q.Label, "")
			}
			q.Suggestion = ""
		}
		s.input.Update(msg)
	}
	return cmd
}

// View implements screen.Screen.
func (s *Screen) View() string {
	th, q, width := s.env.Theme, s.questions[0], min(s.env.Width-4, 76)
	lines := append([]string{theme.Bold.Render(q.Title)}, widget.Styled(th.Faint, prose.Wrap(th, q.Help, width))...)
	var below []string
	if s.refusal != nil {
		below = append([]string{""}, screen.Problem(th, s.refusal, width)...)
	}
	if lines = append(lines, ""); s.input != nil {
		lines = append(lines, s.input.View(th, width))
	} else {
		var cells [][]string
		for i, c := range append(q.Choices[:len(q.Choices):len(q.Choices)], Choice{Value: q.Other}) {
			cells = append(cells, []string{th.Accent.Render(digit(i)), visible.Line(c.Value), th.Faint.Render(c.Summary)})
		}
		rows := widget.Columns(th, "", cells...)
		height := min(len(rows), max(1, s.env.BodyHeight()-len(lines)-len(below)))
		lines = append(lines, s.list.View(th, len(rows), width, height, func(i int) string { return rows[i] })...)
	}
	body := widget.Pad(th, append(lines, below...), width, max(len(lines)+len(below), min(14, s.env.BodyHeight())))
	return screen.Page{Crumbs: []string{"getting started"}, Body: widget.Center(th, body, s.env.Width, s.env.BodyHeight()), Keys: s.keys()}.Render(s.env)
}
