package render

import (
	"bufio"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
)

type markdown struct{ *bufio.Writer }

func writeMarkdown(w io.Writer, r *report.Report, disagreements int) error {
	parts := append(outline(r, report.Depth{Rows: 25}), methods(r))
	if err := withCases(parts, disagreements); err != nil {
		return err
	}
	m := markdown{bufio.NewWriter(w)}
	for _, p := range parts {
		if p.aside {
			m.paragraph("<details><summary>" + p.title + "</summary>")
		} else {
			m.paragraph(strings.Repeat("#", p.level+1) + " " + escapeMarkdown(p.title))
		}
		m.paragraph(escapeMarkdown(p.subtitle))
		if m.blocks(p.blocks); p.aside {
			m.paragraph("</details>")
		}
	}
	return m.Flush()
}

// markup is what Markdown, or GitHub's kind of it, would act on: anywhere, or at the start of a line.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("[\\\\`*_\\[\\]<>|#~&$]|:/|www\\.|^[-+=]( |$|[-+=])|^[0-9]+[.)]( |$)")
})

func escapeMarkdown(text string) string {
	return markup().ReplaceAllStringFunc(strings.TrimSpace(visible.Line(text)), func(found string) string {
		at := strings.IndexFunc(found, func(r rune) bool { return r != 'w' && (r < '0' || r > '9') })
		return found[:at] + `\` + found[at:]
	})
}

func (m markdown) paragraph(text string) {
	if text != "" {
		m.WriteString(text + "\n\n")
	}
}

func (m markdown) blocks(blocks []report.Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case report.Verdict:
			m.paragraph(strings.TrimSpace("**" + escapeMarkdown(b.Lead) + "** " + escapeMarkdown(b.Advice)))
		case report.Heading:
			m.paragraph("#### " + escapeMarkdown(string(b)))
		case report.Footnote:
			m.paragraph(escapeMarkdown(string(b)))
		case report.Sentences:
			lines := make([]string, len(b))
			for i, sentence := range b {
				if lines[i] = escapeMarkdown(sentence); len(b) > 1 {
					lines[i] = "- " + lines[i]
				}
			}
			m.paragraph(strings.Join(lines, "\n"))
		case report.Beside:
			for _, group := range b {
				m.blocks(group)
			}
		case *report.Table:
			m.table(b)
		case *report.Chart:
			m.chart(b)
		case *report.HeatMap:
			m.table(countTable(b))
		}
	}
}

func (m markdown) table(t *report.Table) {
	columns := t.Filled(false)
	if len(columns) == 0 {
		return
	}
	row := func(cell func(column int) string) {
		for _, i := range columns {
			m.WriteString("| " + cell(i) + " ")
		}
		m.WriteString("|\n")
	}
	row(func(i int) string { return escapeMarkdown(t.Columns[i].Title) })
	row(func(i int) string { return map[bool]string{true: "--:", false: "---"}[t.Columns[i].Right] })
	for _, r := range t.Rows {
		row(func(i int) string {
			text := escapeMarkdown(r.Cells[i].Text)
			if text != "" && r.Cells[i].Tone == report.Strong {
				return "**" + text + "**"
			}
			return text
		})
	}
	m.WriteString("\n")
}

// countTable is a heat map without colour: its diagonal is stressed instead.
func countTable(h *report.HeatMap) *report.Table {
	t := &report.Table{Columns: []report.Column{{Title: heatCorner(h)}}}
	for _, level := range h.Levels {
		t.Columns = append(t.Columns, report.Column{Title: level, Right: true})
	}
	for row, counts := range h.Counts {
		cells := []report.Cell{{Text: h.Levels[row]}}
		for _, n := range counts {
			cells = append(cells, report.Cell{Text: report.Thousands(n)})
		}
		cells[1+row].Tone = report.Strong
		t.Add(nil, cells...)
	}
	return t
}
