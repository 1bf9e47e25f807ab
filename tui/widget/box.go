// Package widget holds the parts that screens are drawn from. A block is a slice of styled lines.
// Text that users wrote must have passed through package visible or prose before it gets here.
package widget

import (
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/jury/jury/tui/theme"
)

// A Box takes this much from the width and height around its content.
const (
	BoxColumns = 4
	BoxRows    = 2
)

// Box is a frame with a title on its top edge and a note on its bottom one.
type Box struct {
	Title, Note string
	Focused     bool
}

// Render frames content in a block of exactly this size.
func (b Box) Render(th *theme.Theme, content []string, width, height int) []string {
	if height < BoxRows {
		return Pad(th, nil, width, height)
	}
	frame, edge, title := lipgloss.RoundedBorder(), th.Border, theme.Bold.Render(b.Title)
	if b.Focused {
		edge, title = th.Accent, (th.Accent + theme.Bold).Render("▸ "+b.Title)
	}
	inset := func(text string) (string, string) {
		if text != "" {
			text = " " + th.Cut(text, width-6) + " "
		}
		return text, strings.Repeat(frame.Top, max(0, width-3-th.Width(text)))
	}
	block := make([]string, 0, height)
	title, rule := inset(title)
	block = append(block, edge.Render(frame.TopLeft+frame.Top)+title+edge.Render(rule+frame.TopRight))
	side := edge.Render(frame.Left)
	for _, line := range Pad(th, content, width-BoxColumns, height-BoxRows) {
		block = append(block, side+" "+line+" "+side)
	}
	note, rule := inset(b.Note)
	return append(block, edge.Render(frame.BottomLeft+rule)+note+edge.Render(frame.Bottom+frame.BottomRight))
}

// Pad cuts or fills a block to exactly this size.
func Pad(th *theme.Theme, block []string, width, height int) []string {
	padded := make([]string, max(height, 0))
	for i := range padded {
		if padded[i] = theme.Spaces(width); i < len(block) {
			padded[i] = th.Fit(block[i], width)
		}
	}
	return padded
}

// Beside sets blocks side by side. All but the last must be padded to their width, and to one height.
func Beside(blocks ...[]string) []string {
	var joined []string
	for _, block := range blocks {
		for i, line := range block {
			if i == len(joined) {
				joined = append(joined, "")
			}
			joined[i] += line
		}
	}
	return joined
}

// Indent puts a prefix before each line, in a new block.
func Indent(prefix string, block []string) []string {
	indented := make([]string, len(block))
	for i, line := range block {
		indented[i] = prefix + line
	}
	return indented
}

// Styled draws each line in a style, in a new block.
func Styled(style theme.Style, block []string) []string {
	styled := make([]string, len(block))
	for i, line := range block {
		styled[i] = style.Render(line)
	}
	return styled
}

// Center places a block a little above the middle of an area, keeping its lines flush left.
func Center(th *theme.Theme, block []string, width, height int) []string {
	widest := 0
	for _, line := range block {
		widest = max(widest, th.Width(line))
	}
	return append(make([]string, max(0, (height-len(block))*2/5)), Indent(theme.Spaces((width-widest)/2), block)...)
}

// Bar shows a share from 0 to 1 as a line of this width.
func Bar(th *theme.Theme, share float64, width int) string {
	filled := 0
	if width = max(width, 0); share > 0 {
		filled = min(width, max(1, int(share*float64(width))))
	}
	return th.Accent.Render(strings.Repeat("━", filled)) + th.Border.Render(strings.Repeat("─", width-filled))
}

// Columns lines rows up, two spaces apart. Each letter of align is l or r for that column; the default is l.
func Columns(th *theme.Theme, align string, rows ...[]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], th.Width(cell))
		}
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if gap := theme.Spaces(widths[i] - th.Width(cell)); i < len(align) && align[i] == 'r' {
				cells[i] = gap + cell
			} else {
				cells[i] = cell + gap
			}
		}
		lines[r] = strings.TrimRight(strings.Join(cells, "  "), " ")
	}
	return lines
}
