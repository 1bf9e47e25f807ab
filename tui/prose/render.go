package prose

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/tui/theme"
)

// Mark lays a style over a run of the text. Later marks lie over earlier ones.
type Mark struct {
	Start, End int
	Style      theme.Style
}

// Render draws the lines from..to.
func (d *Doc) Render(from, to int, marks ...Mark) []string {
	if from >= to {
		return nil
	}
	marks = overlapping(marks, &line{start: d.lines[from].start, end: d.lines[to-1].end})
	block := make([]string, 0, to-from)
	for i := from; i < to; i++ {
		block = append(block, d.render(&d.lines[i], overlapping(marks, &d.lines[i])))
	}
	return block
}

func overlapping(marks []Mark, l *line) (found []Mark) {
	for _, m := range marks {
		if m.Start <= int(l.end) && m.End > int(l.start) {
			found = append(found, m)
		}
	}
	return found
}

func (d *Doc) render(l *line, marks []Mark) string {
	var out strings.Builder
	var current theme.Style
	write := func(style theme.Style, text string) {
		if style != current {
			if current != "" {
				out.WriteString(ansi.ResetStyle)
			}
			current = style
			out.WriteString(string(style))
		}
		out.WriteString(text)
	}
	column, styleAt := 0, d.styles(l)
	if l.block == code {
		write(d.th.Border, codeGutter)
		column = int(code.gutter())
	}
	for c := range d.cells(l) {
		if c.column+c.width > d.width && c.shown == " " {
			break
		}
		if c.column > column && l.block == rule && l.pads != nil {
			write(current, strings.Repeat("-", c.column-column))
		} else if c.column > column {
			write("", theme.Spaces(c.column-column))
		}
		style := styleAt(c.start)
		if c.standIn {
			style = d.th.Warn
		}
		write(style+stylesOver(marks, c.start, c.end), c.shown)
		column = c.column + c.width
	}
	// A mark of nothing but the line break, such as a cursor there, needs a cell to show in.
	for _, m := range marks {
		if m.Start == int(l.to) && l.end == l.to && column < d.width {
			write(m.Style, " ")
			break
		}
	}
	write("", "")
	return out.String()
}

func stylesOver(marks []Mark, start, end int) (style theme.Style) {
	for _, m := range marks {
		if m.Start < end && m.End > start {
			style += m.Style
		}
	}
	return style
}

// styles returns the style of each offset of a line.
func (d *Doc) styles(l *line) func(int) theme.Style {
	whole := func(style theme.Style) func(int) theme.Style { return func(int) theme.Style { return style } }
	switch l.block {
	case plain:
		return whole("")
	case title:
		return whole(d.th.Accent + theme.Bold)
	case rule, fence:
		return whole(d.th.Faint)
	case code:
		return whole(d.th.Code)
	}
	looks, known := d.looks[l.from]
	if !known {
		looks = lookOfLine(d.Text[l.from:l.to], l.block)
		d.looks[l.from] = looks
	}
	return func(at int) theme.Style {
		switch look := looks[at-int(l.from)]; {
		case look&markup != 0:
			return d.th.Faint
		case look&bullet != 0:
			return d.th.Accent
		case look&literal != 0:
			return d.th.Code
		case look&strong != 0:
			return theme.Bold
		case look&emphasis != 0:
			return theme.Italic
		}
		return ""
	}
}
