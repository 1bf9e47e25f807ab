package widget

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/theme"
)

const maxInput = 4000

// Input is one line being typed. Its owner handles enter and esc, and passes it every other message.
type Input struct {
	label string
	field textinput.Model
}

// NewInput starts with the cursor after value.
func NewInput(label, value string) *Input {
	field := textinput.New()
	field.CharLimit = max(maxInput, len(value))
	field.KeyMap.Paste.SetEnabled(false) // it reads this computer's clipboard, which over SSH is the server's
	field.SetValue(value)
	field.Focus()
	return &Input{label, field}
}

// Update edits the line.
func (in *Input) Update(msg tea.Msg) { in.field, _ = in.field.Update(msg) }

// Value is what has been typed.
func (in *Input) Value() string { return in.field.Value() }

// View draws the label and as much of the line around the cursor as fits.
func (in *Input) View(th *theme.Theme, width int) string {
	text, at := append([]rune(in.Value()), ' '), in.field.Position()
	label := (th.Accent + theme.Bold).Render(in.label) + " "
	before := visible.Line(string(text[:at]))
	if extra := th.Width(label+before) + 4 - width; extra > 0 {
		before = th.Measure.TruncateLeft(before, extra, "…")
	}
	return th.Fit(label+before+theme.Reverse.Render(visible.Line(string(text[at])))+visible.Line(string(text[at+1:])), width)
}
