package answer

import (
	"slices"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Examples is the screen with a criterion in full: every level's definition and worked examples.
func Examples(instructions string, c *rubrics.Criterion) screen.Screen {
	return &screen.Sheet{Title: visible.Line(c.Title()), Toggle: "e", Draw: func(th *theme.Theme, width int) []string {
		lines := widget.Styled(theme.Bold, prose.Wrap(th, c.Question, width))
		lines = append(lines, widget.Styled(th.Faint, prose.Wrap(th, instructions, width))...)
		levels := slices.Clone(c.Levels)
		if c.Ordered() {
			slices.Reverse(levels)
		}
		for _, level := range levels {
			name := levelName(c, level)
			if c.Numeric() && level.Name != "" {
				name = level.Value + " " + name
			}
			lines = append(lines, "")
			lines = append(lines, lead(th, (th.Accent+theme.Bold).Render(visible.Line(name))+"  ", level.Definition, width)...)
			for i, example := range level.Examples {
				if i > 0 {
					lines = append(lines, "")
				}
				lines = append(lines, widget.Indent(th.Border.Render("  │ "), DrawExample(th, example, width-4))...)
			}
		}
		return lines
	}}
}

// DrawExample draws one worked example.
func DrawExample(th *theme.Theme, e rubrics.Example, width int) (lines []string) {
	const labelWidth = 10
	for _, part := range [][2]string{
		{"Prompt", e.Prompt}, {"Context", e.Context}, {"Response", e.Response}, {"A", e.ResponseA}, {"B", e.ResponseB}, {"Why", e.Why},
	} {
		if part[1] != "" {
			lines = append(lines, hanging(th, th.Faint.Render(th.Fit(part[0], labelWidth)), prose.Markdown(th, part[1], width-labelWidth))...)
		}
	}
	return lines
}

// lead wraps text to the right of a styled lead-in, or under it if that leaves too little room.
func lead(th *theme.Theme, leadIn, text string, width int) []string {
	if room := width - th.Width(leadIn); room >= width/2 {
		return hanging(th, leadIn, prose.Wrap(th, text, room))
	}
	return append([]string{leadIn}, widget.Indent("  ", prose.Wrap(th, text, width-2))...)
}

func hanging(th *theme.Theme, leadIn string, block []string) []string {
	if len(block) == 0 {
		return []string{leadIn}
	}
	return append([]string{leadIn + block[0]}, widget.Indent(theme.Spaces(th.Width(leadIn)), block[1:])...)
}
