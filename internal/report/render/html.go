package render

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
)

//go:embed report.css
var styleSheet string

// The policy backs up the escaping: the page can run no script, and fetch nothing.
const pageHead = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
`

// casesInSight is how many cases come before the rest are folded away.
const casesInSight = 10

type page struct {
	*bufio.Writer
	disagreements int
	err           error
}

// put is Fprintf, with every string among args escaped.
func (p *page) put(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = html.EscapeString(visible.Text(text))
		}
	}
	fmt.Fprintf(p, format, args...)
}

// element writes text in a tag, or nothing if there is none.
func (p *page) element(tag, class, text string) {
	if text != "" {
		p.put("<%s class=\"%s\">%s</%s>\n", tag, class, text, tag)
	}
}

func writeHTML(w io.Writer, r *report.Report, disagreements int) error {
	p := &page{Writer: bufio.NewWriter(w), disagreements: disagreements}
	parts := append(outline(r, report.Depth{Rows: 100, HeatMaps: 12}), methods(r))
	p.WriteString(pageHead + "<style>\n" + styleSheet + "</style>\n")
	p.put("<title>%s · jury</title>\n<nav><a href=\"#part0\"><b>jury</b></a>", r.Name)
	for i, part := range parts {
		if part.level == 1 || part.level == 2 && !part.aside && len(r.Criteria) == 1 {
			p.put(`<a href="#part%d">%s</a>`, i, part.title)
		}
	}
	p.put("</nav>\n<main>\n")
	for i, part := range parts {
		end := "</section>\n"
		if part.aside {
			end = "</details>\n"
			p.put("<details class=\"aside\"><summary>%s</summary>\n", part.title)
		} else {
			p.put("<section id=\"part%d\"><h%d>%s</h%[2]d>\n", i, part.level+1, part.title)
		}
		p.element("p", "subtitle", part.subtitle)
		p.blocks(part.blocks)
		p.WriteString(end)
	}
	p.put("</main>\n</html>\n")
	return cmp.Or(p.err, p.Flush())
}

func classOf(tone report.Tone) string {
	return [...]string{report.Faint: "faint", report.Strong: "strong", report.Accent: "accent", report.Good: "good", report.Unsure: "unsure", report.Bad: "bad"}[tone]
}

func (p *page) blocks(blocks []report.Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case report.Verdict:
			p.put("<div class=\"verdict %s\"><span>%s</span><p><b>%s</b> %s</p></div>\n", classOf(report.ToneOf(b.Outcome)), report.MarkOf(b.Outcome), b.Lead, b.Advice)
		case report.Heading:
			p.element("h4", "", string(b))
		case report.Footnote:
			p.element("p", "footnote", string(b))
		case report.Sentences:
			p.sentences(b)
		case report.Beside:
			p.put("<div class=\"beside\">\n")
			for _, group := range b {
				p.blocks(group)
			}
			p.put("</div>\n")
		case *report.Table:
			p.table(b)
		case *report.Chart:
			p.chart(b)
		case *report.HeatMap:
			p.heatMap(b)
		case report.CaseList:
			p.cases(b)
		}
	}
}

func (p *page) sentences(sentences []string) {
	if len(sentences) < 2 {
		p.element("p", "", strings.Join(sentences, ""))
		return
	}
	p.put("<ul>\n")
	for _, sentence := range sentences {
		p.element("li", "", sentence)
	}
	p.put("</ul>\n")
}

func (p *page) table(t *report.Table) {
	columns := t.Filled(true)
	if len(columns) == 0 {
		return
	}
	class := func(i int) string {
		names := ""
		if t.Columns[i].Right {
			names += "right "
		}
		if t.Columns[i].Spare > 1 {
			names += "spare "
		}
		return names
	}
	p.put(`<div class="scroll"><table>`)
	if t.Titled() {
		p.put("<tr>")
		for _, i := range columns {
			if p.put(`<th class="%s">%s`, class(i), t.Columns[i].Title); axisOf(t, i) != nil {
				p.axis(axisOf(t, i))
			}
		}
	}
	for _, row := range t.Rows {
		p.put("\n<tr>")
		for _, i := range columns {
			p.put(`<td class="%s%s">`, class(i), classOf(row.Cells[i].Tone))
			p.cell(row.Cells[i])
		}
	}
	p.put("</table></div>\n")
}

func (p *page) axis(axis *report.Interval) {
	p.put(`<div class="axis">`)
	for _, t := range ticks(axis) {
		p.put(`<span style="left:%.1f%%">%s</span>`, 100*t.place, t.label)
	}
	p.put(`</div>`)
}

func (p *page) cell(c report.Cell) {
	switch {
	case c.Interval != nil:
		at, e := func(x float64) float64 { return 100 * place(c.Interval, x) }, c.Interval.Estimate
		p.put(`<div class="plot" role="img" aria-label="%s" title="%[1]s">`, report.Plain.Full(e))
		if mark := c.Interval.Mark; mark != nil {
			p.put(`<i class="mark" style="left:%.1f%%"></i>`, at(*mark))
		}
		if e.HasInterval {
			p.put(`<i class="range" style="left:%.1f%%;width:%.1f%%"></i>`, at(e.Low), at(e.High)-at(e.Low))
		}
		p.put(`<i class="dot" style="left:%.1f%%"></i></div>`, at(e.Value))
	case c.Bar != nil:
		p.put(`<div class="bar"><i style="width:%.1f%%"></i></div>`, 100**c.Bar)
	case c.Counts != nil:
		p.put(`<div class="histogram" role="img" aria-label="%s" title="%[1]s">`, strings.Trim(fmt.Sprint(c.Counts), "[]"))
		for _, n := range c.Counts {
			p.put(`<i style="height:%d%%"></i>`, 100*n/max(slices.Max(c.Counts), 1))
		}
		p.put(`</div>`)
	default:
		p.put("%s", c.Text)
	}
}

func (p *page) heatMap(h *report.HeatMap) {
	p.put(`<div class="scroll"><table class="heat"><caption>%s</caption><tr><td>`, heatCorner(h))
	for _, level := range h.Levels {
		p.put(`<th scope="col">%s`, level)
	}
	for row, counts := range h.Counts {
		p.put("\n<tr><th scope=\"row\">%s", h.Levels[row])
		for column, n := range counts {
			tone, heat := heatOf(h, row, column)
			if n == 0 {
				p.put(`<td class="faint">·`)
			} else {
				p.put(`<td class="%s" style="--heat:%.0f%%">%s`, classOf(tone), 10+50*heat, report.Thousands(n))
			}
		}
	}
	p.put("</table></div>\n")
}

func (p *page) cases(list report.CaseList) {
	items, written := listed(list, p.disagreements), 0
	for chunk := range slices.Chunk(items, report.CasesPerRead) {
		cases, err := list.Read(chunk)
		p.err = cmp.Or(p.err, err)
		for i := range cases {
			if written == casesInSight {
				p.put("<details class=\"aside\"><summary>The next %s</summary>\n", report.Thousands(len(items)-written))
			}
			p.oneCase(list.Criterion, &cases[i], written == 0)
			written++
		}
	}
	if written > casesInSight {
		p.put("</details>\n")
	}
	p.blocks([]report.Block{unlisted(list, written)})
}

func (p *page) oneCase(criterion *report.Criterion, c *report.Case, open bool) {
	if p.put(`<details class="case"`); open && c.Warning == "" {
		p.put(" open")
	}
	p.put("><summary><b>%s</b> <span>%s</span> <span class=\"faint\">%s</span></summary>\n<table class=\"labels\">", c.Name, c.Votes(), c.Gist())
	if h := c.Verdict; h != nil {
		p.put("<tr><td>%s<td class=\"strong unsure\">%s<td><span class=\"faint\">%s</span> <i>%s</i>\n", h.Judge, h.String(), h.Backing(), h.Rationale)
	}
	for _, g := range c.Labels {
		p.put("<tr><td>%s<td class=\"strong\">%s<td><span class=\"faint\">%s</span> <i>%s</i>\n", g.Rater, g.String(), criterion.Meaning(g), g.Said())
	}
	p.put("</table>\n")
	p.sentences(c.Afterword())
	p.element("p", "footnote", c.About())
	passage := func(title, text string) {
		p.put("<div class=\"passage\"><h5>%s</h5><div class=\"text\" dir=\"auto\">%s</div></div>\n", title, text)
	}
	for _, part := range c.Prompt() {
		passage(cmp.Or(part.Title, "Prompt"), part.Text)
	}
	p.put(`<div class="responses">`)
	overlay := criterion.Overlay(c)
	for _, response := range c.Responses() {
		if overlay != nil {
			p.marked(response.Title, response.Text, overlay)
		} else {
			passage(response.Title, response.Text)
		}
	}
	p.put("</div>")
	p.places(overlay)
	p.put("</details>\n")
}
