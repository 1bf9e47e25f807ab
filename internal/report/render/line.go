// Package render draws a report's blocks: as lines for a terminal, as Markdown and as HTML.
// It escapes users' text for each of them.
package render

import (
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
)

// Line is one line of a terminal, without colour as yet.
type Line []Span

// Span is text that is safe for a terminal, and drawn in one way.
type Span struct {
	Text string
	Tone report.Tone
	Heat float64      // above 0 in a cell of a heat map, and 1 in the fullest
	Link *report.Link // what it opens; the spans of a row share one
	Cell bool         // it is a cell of a heat map, so its link has neighbours on the line
}

func span(text string, tone report.Tone) Span { return Span{Text: text, Tone: tone} }

func spaces(n int) Span { return Span{Text: strings.Repeat(" ", max(n, 0))} }

// Width is how many columns the line takes.
func (l Line) Width() (n int) {
	for _, s := range l {
		n += width(s.Text)
	}
	return n
}

func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.Text)
	}
	return strings.TrimRight(text.String(), " ")
}

func width(text string) int { return ansi.StringWidthWc(text) }

// fit cuts or pads safe text to a width.
func fit(text string, to int, right bool) string {
	if width(text) > to {
		text = ansi.TruncateWc(text, to, "…")
	}
	if right {
		return spaces(to-width(text)).Text + text
	}
	return text + spaces(to-width(text)).Text
}

// wrap makes text safe and breaks it at spaces. Lines after the first start under the end of lead.
func wrap(lead Span, text string, tone report.Tone, to int) (lines []Line) {
	indent := width(lead.Text)
	room := max(to-indent, 10)
	line := ""
	flush := func() {
		lines, lead, line = append(lines, Line{lead, span(line, tone)}), spaces(indent), ""
	}
	for word := range strings.FieldsSeq(visible.Text(text)) {
		if line != "" && width(line)+1+width(word) > room {
			flush()
		}
		if line != "" {
			line += " " + word
			continue
		}
		for i, piece := range strings.Split(ansi.HardwrapWc(word, room, true), "\n") {
			if i > 0 {
				flush()
			}
			line = piece
		}
	}
	if line != "" {
		flush()
	}
	return lines
}

// place is where x lies on an interval's axis, from 0 to 1.
func place(p *report.Interval, x float64) float64 {
	if p.Max <= p.Min {
		return 0.5
	}
	return min(max((x-p.Min)/(p.Max-p.Min), 0), 1)
}

// axisOf is the axis that the plots of a column share, or nil. It has a mark only if they all have it.
func axisOf(t *report.Table, column int) (axis *report.Interval) {
	for _, row := range t.Rows {
		switch p := row.Cells[column].Interval; {
		case p == nil:
		case axis == nil:
			axis = new(*p)
		case p.Min != axis.Min || p.Max != axis.Max:
			return nil
		case axis.Mark != nil && (p.Mark == nil || *p.Mark != *axis.Mark):
			axis.Mark = nil
		}
	}
	return axis
}

type tick struct {
	place float64
	label string
}

// ticks label an axis at its mark, and at each end that is clear of that.
func ticks(axis *report.Interval) (all []tick) {
	add := func(x float64) {
		if at := place(axis, x); len(all) == 0 || math.Abs(at-all[0].place) > 0.25 {
			all = append(all, tick{at, tickLabel(x)})
		}
	}
	if axis.Mark != nil {
		add(*axis.Mark)
	}
	add(axis.Min)
	add(axis.Max)
	return all
}

func axisText(axis *report.Interval, to int) string {
	line := []byte(spaces(to).Text)
	for _, t := range ticks(axis) {
		at := max(min(int(math.Round(t.place*float64(to-1)))-len(t.label)/2, to-len(t.label)), 0)
		if strings.TrimSpace(string(line[max(at-1, 0):min(at+len(t.label)+1, to)])) == "" {
			copy(line[at:], t.label)
		}
	}
	return string(line)
}

// intervalLine draws ····├──●─┤··╎···.
func intervalLine(p *report.Interval, to int) Line {
	at := func(x float64) int { return int(math.Round(place(p, x) * float64(to-1))) }
	cells, e := slices.Repeat([]rune("·"), to), p.Estimate
	if e.HasInterval {
		for i := at(e.Low); i <= at(e.High); i++ {
			cells[i] = '─'
		}
	}
	if p.Mark != nil {
		cells[at(*p.Mark)] = '╎'
	}
	if e.HasInterval {
		cells[at(e.Low)], cells[at(e.High)] = '├', '┤'
	}
	cells[at(e.Value)] = '●'
	toneOf := func(cell rune) report.Tone {
		switch cell {
		case '·':
			return report.Faint
		case '╎':
			return report.Normal
		}
		return report.Accent
	}
	line, start := make(Line, 0, 5), 0
	for i, cell := range cells {
		if i+1 == to || toneOf(cells[i+1]) != toneOf(cell) {
			line, start = append(line, span(string(cells[start:i+1]), toneOf(cell))), i+1
		}
	}
	return line
}

// barLine never draws some as none, or most as all.
func barLine(share float64, tone report.Tone, to int) Line {
	full := int(math.Round(share * float64(to)))
	if share > 0 && share < 1 {
		full = min(max(full, 1), to-1)
	}
	return Line{span(strings.Repeat("━", full), tone), span(strings.Repeat("·", to-full), report.Faint)}
}

func histogramWidth(counts []int) int {
	if len(counts) > 5 {
		return len(counts)
	}
	return 2 * len(counts)
}

func histogramLine(counts []int) (line Line) {
	most, each := slices.Max(counts), histogramWidth(counts)/len(counts)
	for _, n := range counts {
		if n == 0 {
			line = append(line, span(fit("·", each, false), report.Faint))
		} else {
			line = append(line, span(fit(string([]rune("▁▂▃▄▅▆▇")[(7*n-1)/most]), each, false), report.Accent))
		}
	}
	return line
}
