// Package theme names styles by their role, and measures text as one terminal does.
package theme

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Style is the sequence that turns a look on. Styles combine with +, and the zero Style is plain.
// It is not a lipgloss.Style because those measure text their own way, which breaks frames around Devanagari.
type Style string

// Render draws one line in the style, which also resumes after any styled part of that line.
func (s Style) Render(line string) string {
	if s == "" || line == "" {
		return line
	}
	return string(s) + strings.ReplaceAll(line, ansi.ResetStyle, ansi.ResetStyle+string(s)) + ansi.ResetStyle
}

// Styles that need no colour.
const (
	Bold      Style = "\x1b[1m"
	Italic    Style = "\x1b[3m"
	Underline Style = "\x1b[4m"
	Reverse   Style = "\x1b[7m"
	dim       Style = "\x1b[2m"
)

// Background is what is known of the terminal's background.
type Background int

// The backgrounds. Unknown gets middle tones, which read on either.
const (
	Unknown Background = iota
	Dark
	Light
)

// Theme is the look of one terminal. It is comparable, so it can key a cache of drawn lines.
// Colour never carries a meaning alone: pair it with a word or symbol.
type Theme struct {
	Background Background
	Color      bool
	Measure    ansi.Method

	Accent, Faint, Border Style
	Good, Warn, Bad       Style
	Code                  Style
	Selected              Style // the row or cell under the cursor
	Match                 Style // found by a search
}

// New makes the theme for a terminal.
func New(background Background, colored bool, measure ansi.Method) Theme {
	t := Theme{Background: background, Color: colored, Measure: measure}
	if !colored {
		t.Faint, t.Border, t.Warn, t.Bad, t.Selected, t.Match = dim, dim, Bold, Bold, Reverse, Reverse
		return t
	}
	t.Accent, t.Faint, t.Border = t.ink(33, 75, 26), t.ink(244, 246, 242), t.ink(244, 240, 249)
	t.Good, t.Warn, t.Bad = t.ink(35, 78, 28), t.ink(172, 221, 130), t.ink(167, 210, 160)
	t.Code = t.ink(37, 116, 30)
	t.Selected, t.Match = filled(t.pick(25, 24, 153), t.pick(231, 231, 16)), filled(lipgloss.ANSIColor(221), lipgloss.ANSIColor(16))
	return t
}

func (t *Theme) pick(byBackground ...lipgloss.ANSIColor) color.Color {
	return byBackground[t.Background]
}

func (t *Theme) ink(byBackground ...lipgloss.ANSIColor) Style {
	return Style(ansi.Style{}.ForegroundColor(t.pick(byBackground...)).String())
}

func filled(paper, ink color.Color) Style {
	return Style(ansi.Style{}.BackgroundColor(paper).ForegroundColor(ink).String())
}

// Heat shades a cell of a heat map by a share from 0 to 1.
func (t *Theme) Heat(share float64) Style {
	switch {
	case !(share > 0):
		return ""
	case !t.Color && share >= 0.5:
		return Bold
	case !t.Color:
		return ""
	}
	shades := [...]lipgloss.ANSIColor{17, 18, 25, 32, 75}
	if t.Background == Light {
		shades = [...]lipgloss.ANSIColor{195, 153, 117, 32, 25}
	}
	step := min(int(share*float64(len(shades))), len(shades)-1)
	ink := lipgloss.ANSIColor(231)
	if t.Background == Light && step < 3 || t.Background != Light && step == 4 {
		ink = 16
	}
	return filled(shades[step], ink)
}

// Tint marks text as belonging to the nth label or rater. Without colour, all are underlined.
func (t *Theme) Tint(n int) Style {
	if !t.Color {
		return Underline
	}
	if n %= 6; t.Background == Light {
		return filled([]lipgloss.ANSIColor{217, 222, 157, 183, 159, 252}[n], lipgloss.ANSIColor(16))
	}
	return filled([]lipgloss.ANSIColor{88, 94, 22, 54, 23, 240}[n], lipgloss.ANSIColor(231))
}

// Width counts the cells that a styled line takes.
func (t *Theme) Width(line string) int { return t.Measure.StringWidth(line) }

// Cut shortens a styled line to width cells, ending it in an ellipsis if anything went.
func (t *Theme) Cut(line string, width int) string {
	return t.Measure.Truncate(line, max(width, 0), "…")
}

// Fit cuts or pads a styled line to exactly width cells.
func (t *Theme) Fit(line string, width int) string {
	has := t.Width(line)
	if has > width {
		line = t.Cut(line, width)
		has = t.Width(line)
	}
	return line + Spaces(width-has)
}

// Spread puts left and right at the two ends of a line, cutting left if they do not both fit.
func (t *Theme) Spread(left, right string, width int) string {
	if right == "" {
		return t.Fit(left, width)
	}
	right = t.Cut(right, width-1)
	return t.Fit(left, width-t.Width(right)-1) + " " + right
}

// Spaces is n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
