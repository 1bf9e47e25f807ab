// Package prose lays out text for a terminal. Markdown is styled in place, so every character stays
// on screen, and each cell can be traced to its offset in the source. Control characters are spelled out.
package prose

import (
	"sort"
	"strings"

	"github.com/jury/jury/tui/theme"
)

// Section is one part of a document. Markdown left open in it does not run on into the next.
type Section struct{ Title, Text string }

// Doc is text wrapped to one width. Offsets are bytes of Text.
type Doc struct {
	// Text is the sections joined. For one untitled section, it is that section's text.
	Text string

	th    *theme.Theme
	width int
	lines []line
	looks map[int32][]look // of each byte, by the start of the source line; worked out when first drawn
}

// line is one line on screen.
type line struct {
	start, end int32
	from, to   int32 // the source line that it is part of
	indent     int16
	block      block
	pads       *[]pad
}

// pad is filling that aligns a table.
type pad struct{ before, cells int }

// New lays out Markdown.
func New(th *theme.Theme, width int, sections ...Section) *Doc {
	d := &Doc{th: th, width: max(width, 4), looks: map[int32][]look{}}
	parts := make([]string, len(sections))
	for i, s := range sections {
		if parts[i] = s.Text; s.Title != "" {
			parts[i] = s.Title + "\n" + s.Text
		}
	}
	d.Text = strings.Join(parts, "\n\n")
	d.lines = make([]line, 0, len(d.Text)/d.width+8)
	at := 0
	for i, s := range sections {
		if i > 0 {
			d.wrap(at-1, at-1, plain)
		}
		if s.Title != "" {
			d.addPlain(at, at+len(s.Title), title)
			at += len(s.Title) + 1
		}
		d.addMarkdown(at, at+len(s.Text))
		at += len(s.Text) + 2
	}
	return d
}

// Markdown draws all of a text.
func Markdown(th *theme.Theme, text string, width int) []string {
	d := New(th, width, Section{Text: text})
	return d.Render(0, d.Len())
}

// Wrap draws all of a text, with no styling. An empty text has no lines.
func Wrap(th *theme.Theme, text string, width int) []string {
	if text == "" {
		return nil
	}
	d := &Doc{Text: text, th: th, width: max(width, 4)}
	d.addPlain(0, len(text), plain)
	return d.Render(0, d.Len())
}

// Len counts the lines.
func (d *Doc) Len() int { return len(d.lines) }

// Start is the offset at which a line starts.
func (d *Doc) Start(line int) int { return int(d.lines[max(0, min(line, len(d.lines)-1))].start) }

// LineOf finds the line that holds an offset.
func (d *Doc) LineOf(offset int) int {
	return max(0, sort.Search(len(d.lines), func(i int) bool { return int(d.lines[i].start) > offset })-1)
}

// ColumnOf finds the cell at which an offset is drawn on its line.
func (d *Doc) ColumnOf(offset int) (column int) {
	for c := range d.cells(&d.lines[d.LineOf(offset)]) {
		if column = c.column; c.end > offset {
			break
		}
	}
	return column
}

// OffsetAt finds the character drawn at a cell, or the nearest one on that line.
func (d *Doc) OffsetAt(line, column int) int {
	line = max(0, min(line, len(d.lines)-1))
	offset := d.Start(line)
	for c := range d.cells(&d.lines[line]) {
		if offset = c.start; c.column+c.width > column {
			break
		}
	}
	return offset
}
