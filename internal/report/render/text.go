package render

import (
	"bufio"
	"io"
	"strings"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
)

// Columns is the width of a text.
type Columns int

// UsualColumns is the same for every file and pipe, so that reports can be compared.
const UsualColumns Columns = 96

// Write writes a report as text of this width.
func (columns Columns) Write(w io.Writer, r *report.Report, disagreements int) error {
	textWidth := int(columns)
	parts := outline(r, report.Depth{Rows: 15, HeatMaps: 3})
	if err := withCases(parts, disagreements); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, p := range parts {
		title := visible.Line(p.title)
		switch p.level {
		case 0:
			out.WriteString(title + "\n")
		case 1:
			out.WriteString("\n━━ " + title + " " + strings.Repeat("━", max(textWidth-4-width(title), 2)) + "\n")
		default:
			out.WriteString("\n── " + title + " ──\n")
		}
		lines := wrap(Span{}, p.subtitle, report.Faint, textWidth)
		if body := Lines(p.blocks, textWidth); body != nil {
			lines = append(append(lines, nil), body...)
		}
		for _, line := range lines {
			out.WriteString(line.String() + "\n")
		}
	}
	return out.Flush()
}
