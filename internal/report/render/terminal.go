package render

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
)

// Widths, in columns.
const (
	gap          = 2
	besideGap    = 5
	maxProse     = 100
	minPlot      = 12
	maxPlot      = 41
	maxBar       = 20
	leastCutText = 12
)

// Lines lays blocks out for a terminal. It leaves a CaseList to its caller.
func Lines(blocks []report.Block, to int) (lines []Line) {
	tight := true
	for _, block := range blocks {
		drawn := blockLines(block, to)
		if len(drawn) == 0 {
			continue
		}
		if !tight {
			lines = append(lines, nil)
		}
		lines = append(lines, drawn...)
		_, tight = block.(report.Heading)
	}
	return lines
}

func blockLines(block report.Block, to int) (lines []Line) {
	prose := min(to, maxProse)
	switch b := block.(type) {
	case report.Verdict:
		lines = wrap(span(report.MarkOf(b.Outcome)+" ", report.ToneOf(b.Outcome)), b.Lead, report.Strong, prose)
		return append(lines, wrap(spaces(2), b.Advice, report.Normal, prose)...)
	case report.Heading:
		return wrap(Span{}, string(b), report.Strong, prose)
	case report.Footnote:
		return wrap(Span{}, string(b), report.Faint, prose)
	case report.Sentences:
		var bullet Span
		if len(b) > 1 {
			bullet = span("· ", report.Faint)
		}
		for _, sentence := range b {
			lines = append(lines, wrap(bullet, sentence, report.Normal, prose)...)
		}
	case *report.Table:
		return tableLines(b, to)
	case *report.HeatMap:
		return heatLines(b, to)
	case *report.Chart:
		return chartLines(b)
	case report.Beside:
		return besideLines(b, to)
	}
	return lines
}

func widest(lines []Line) (n int) {
	for _, line := range lines {
		n = max(n, line.Width())
	}
	return n
}

// besideLines fills a row with as many groups as fit, and then starts another.
func besideLines(groups report.Beside, to int) (lines []Line) {
	top, left := 0, 0
	for _, group := range groups {
		drawn := Lines(group, to)
		need := widest(drawn)
		if left > 0 && left+need > to {
			// Plots may shrink to fit, so long as nothing is lost.
			if narrow := Lines(group, to-left); need-maxBar+minPlot <= to-left && widest(narrow) <= to-left && isTable(group) {
				drawn = narrow
			} else if len(drawn) > 0 {
				lines = append(lines, nil)
				top, left = len(lines), 0
			}
		}
		for i, line := range drawn {
			if top+i == len(lines) {
				lines = append(lines, nil)
			}
			lines[top+i] = slices.Concat(lines[top+i], Line{spaces(left - lines[top+i].Width())}, line)
		}
		if len(drawn) > 0 {
			left += need + besideGap
		}
	}
	return lines
}

func isTable(group []report.Block) bool {
	_, is := group[0].(*report.Table)
	return is
}

// column is a table's column as it will be drawn.
type column struct {
	report.Column
	index        int
	width, limit int // a plot grows up to its limit
}

func measure(t *report.Table) (columns []column) {
	for _, i := range t.Filled(true) {
		c := column{Column: t.Columns[i], index: i, width: width(visible.Line(t.Columns[i].Title))}
		for _, row := range t.Rows {
			switch cell := row.Cells[i]; {
			case cell.Interval != nil:
				c.width, c.limit = max(c.width, minPlot), maxPlot
			case cell.Bar != nil:
				c.width, c.limit = max(c.width, minPlot), maxBar
			case cell.Counts != nil:
				c.width = max(c.width, histogramWidth(cell.Counts))
			default:
				c.width = max(c.width, width(visible.Line(cell.Text)))
			}
		}
		columns = append(columns, c)
	}
	return columns
}

// arrange makes columns fit: very long names are cut first, then spare columns go, then other names are cut.
func arrange(columns []column, to int) []column {
	over := func() int {
		used := -gap
		for _, c := range columns {
			used += c.width + gap
		}
		return used - to
	}
	cutTo := func(least int) {
		for over() > 0 {
			longest := &columns[0]
			for i := range columns {
				if !columns[i].Right && columns[i].width > longest.width {
					longest = &columns[i]
				}
			}
			if longest.width <= least {
				return
			}
			longest.width = max(longest.width-max(over()/len(columns), 1), least)
		}
	}
	for cutTo(max(to*2/5, leastCutText)); over() > 0; {
		spare := slices.MaxFunc(columns, func(a, b column) int { return cmp.Compare(a.Spare, b.Spare) })
		if spare.Spare == 0 {
			break
		}
		columns = slices.DeleteFunc(columns, func(c column) bool { return c.index == spare.index })
	}
	cutTo(leastCutText)
	for i := range columns {
		if c := &columns[i]; c.limit > 0 {
			c.width = max(c.width, min(c.limit, c.width-over()))
		}
	}
	return columns
}

func tableLines(t *report.Table, to int) (lines []Line) {
	columns := measure(t)
	if len(columns) == 0 {
		return nil
	}
	columns = arrange(columns, to)
	draw := func(link *report.Link, cellOf func(column) report.Cell) {
		line := make(Line, 0, 2*len(columns)+8)
		for i, c := range columns {
			if i > 0 {
				line = append(line, spaces(gap))
			}
			line = append(line, cellLine(cellOf(c), c)...)
		}
		for i := range line {
			line[i].Link = link
		}
		lines = append(lines, line)
	}
	if t.Titled() {
		draw(nil, func(c column) report.Cell {
			if axis := axisOf(t, c.index); axis != nil {
				c.Title = axisText(axis, c.width)
			}
			return report.Cell{Text: c.Title, Tone: report.Faint}
		})
	}
	for _, row := range t.Rows {
		draw(row.Link, func(c column) report.Cell { return row.Cells[c.index] })
	}
	return lines
}

func cellLine(cell report.Cell, c column) Line {
	switch {
	case cell.Interval != nil:
		return intervalLine(cell.Interval, c.width)
	case cell.Bar != nil:
		return barLine(*cell.Bar, cell.Tone, c.width)
	case cell.Counts != nil:
		return append(histogramLine(cell.Counts), spaces(c.width-histogramWidth(cell.Counts)))
	}
	return Line{span(fit(keepEnds(visible.Line(cell.Text), c.width), c.width, c.Right), cell.Tone)}
}

// keepEnds shortens a name in its middle, since the names of models and items often differ only at the end.
func keepEnds(text string, to int) string {
	has := width(text)
	if has <= to || strings.Contains(text, " ") {
		return text
	}
	return ansi.TruncateWc(text, (to-1)/2, "") + "…" + ansi.TruncateLeftWc(text, has-to/2, "")
}

// heatOf is a cell's tone, and its depth of colour. The power keeps small counts visible.
func heatOf(h *report.HeatMap, row, column int) (report.Tone, float64) {
	most := 1
	for _, counts := range h.Counts {
		most = max(most, slices.Max(counts))
	}
	heat := math.Pow(float64(h.Counts[row][column])/float64(most), 0.75)
	if row == column {
		return report.Good, heat
	}
	return report.Bad, heat
}

func heatCorner(h *report.HeatMap) string { return h.Row + " ↓ " + h.Column + " →" }

func heatLines(h *report.HeatMap, to int) []Line {
	levels, side, digits := make([]string, len(h.Levels)), 0, 2
	for i, level := range h.Levels {
		levels[i] = visible.Line(level)
		side, digits = max(side, width(levels[i])), max(digits, len(report.Thousands(slices.Max(h.Counts[i]))))
	}
	side = min(side, 2*leastCutText, to/4)
	most := max(digits, min(side, leastCutText, (to-side-1)/len(levels)-2))
	// Cells are of one width, but for those under an unusually long name.
	usual := max(digits, min(most, width(slices.MinFunc(levels, func(a, b string) int { return width(a) - width(b) }))+2))
	each := func(column int) int { return min(max(usual, width(levels[column])), most) }
	corner := visible.Line(heatCorner(h))
	lines := []Line{{span(fit(corner, min(width(corner), to), false), report.Faint)}, {spaces(side + 1)}}
	for row, level := range levels {
		lines[1] = append(lines[1], span(" "+fit(level, each(row), true)+" ", report.Faint))
		line := Line{span(fit(level, side, true)+" ", report.Faint)}
		for column, n := range h.Counts[row] {
			cell := span(" "+fit("·", each(column), true)+" ", report.Faint)
			if n > 0 {
				cell.Text, cell.Cell = " "+fit(report.Thousands(n), each(column), true)+" ", true
				if cell.Tone, cell.Heat = heatOf(h, row, column); h.Link != nil {
					cell.Link = h.Link(row, column)
				}
			}
			line = append(line, cell)
		}
		lines = append(lines, line)
	}
	return lines
}
