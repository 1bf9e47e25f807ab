package prose

import "strings"

// block is what kind of Markdown a source line is.
type block uint8

const (
	plain block = iota // not Markdown at all
	title
	paragraph
	heading
	rule // also the line under a table's header
	fence
	code
	tableRow
)

const codeGutter = "▏ "

func (b block) gutter() int16 {
	if b == code {
		return 2
	}
	return 0
}

func (d *Doc) addMarkdown(from, to int) {
	var openFence string
	var table [][2]int
	for start, end := range d.sourceLines(from, to) {
		text := strings.Trim(d.Text[start:end], " \t")
		if openFence == "" && strings.HasPrefix(text, "|") {
			table = append(table, [2]int{start, end})
			continue
		}
		d.addTable(table)
		table = table[:0]
		kind := paragraph
		switch marks := leadingRun(text); {
		case openFence != "" && text == marks && strings.HasPrefix(marks, openFence):
			kind, openFence = fence, ""
		case openFence != "":
			kind = code
		case (strings.HasPrefix(marks, "```") || strings.HasPrefix(marks, "~~~")) && !strings.Contains(text[len(marks):], "`"):
			kind, openFence = fence, marks
		case strings.HasPrefix(marks, "#") && strings.HasPrefix(text[len(marks):], " "):
			kind = heading
		case len(marks) >= 3 && text == marks && strings.Contains("-*_=", marks[:1]):
			kind = rule
		}
		d.wrap(start, end, kind)
	}
	d.addTable(table)
}

// leadingRun is the first byte of text and its repeats.
func leadingRun(text string) string {
	end := 0
	for end < len(text) && text[end] == text[0] {
		end++
	}
	return text[:end]
}

// marker measures a line's indentation, and that with any bullet, number or quotation mark after it.
func marker(text string) (indent, end int) {
	indent = len(text) - len(strings.TrimLeft(text, " "))
	rest := strings.TrimLeft(text[indent:], "0123456789")
	numbered := len(rest) < len(text)-indent
	if len(rest) >= 2 && rest[1] == ' ' && (numbered && strings.Contains(".)", rest[:1]) || !numbered && strings.Contains("-*+>", rest[:1])) {
		return indent, len(text) - len(rest) + 2
	}
	return indent, indent
}

// hang is how far the later screen lines of a source line are indented.
func hang(text string, kind block) int {
	indent, end := marker(text)
	if kind == code || kind == tableRow {
		return indent + 2
	}
	return end
}

// addTable aligns the columns if they then fit, and otherwise wraps the rows like any text.
func (d *Doc) addTable(rows [][2]int) {
	var widths []int
	cells := make([][]pad, len(rows)) // each cell's end and width
	for r, row := range rows {
		start := 0
		for c := range d.cells(&line{start: int32(row[0]), end: int32(row[1])}) {
			if c.shown != "|" || c.start > row[0] && d.Text[c.start-1] == '\\' {
				continue
			}
			column := len(cells[r])
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], c.column-start)
			cells[r], start = append(cells[r], pad{c.start, c.column - start}), c.column
		}
	}
	aligned := make([]line, len(rows))
	fits := true
	for r, row := range rows {
		for column := range cells[r] {
			cells[r][column].cells = widths[column] - cells[r][column].cells
		}
		from, to := int32(row[0]), int32(row[1])
		aligned[r] = line{start: from, end: to, from: from, to: to, block: tableRow, pads: &cells[r]}
		if strings.Trim(d.Text[from:to], "|-: ") == "" {
			aligned[r].block = rule
		}
		for c := range d.cells(&aligned[r]) {
			if fits = fits && c.column+c.width <= d.width; !fits {
				break
			}
		}
	}
	for r, row := range rows {
		if fits {
			d.lines = append(d.lines, aligned[r])
		} else {
			d.wrap(row[0], row[1], aligned[r].block)
		}
	}
}
