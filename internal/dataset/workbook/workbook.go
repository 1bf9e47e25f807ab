// Package workbook streams an xlsx file, a sheet at a time.
//
// It stands in for a spreadsheet library, whose tables took a quarter of the start of every command.
// The tests read what it writes with that library.
package workbook

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/klauspost/compress/flate"

	"github.com/jury/jury/internal/problem"
)

// What a sheet can hold.
const (
	MaxRows = 1 << 20
	MaxCell = 32767 // in UTF-16 units
)

// Sheet is all but the rows of one sheet.
type Sheet struct {
	Name   string
	Widths []int // in characters
	// Table keeps the first row in sight, and gives it buttons to sort and filter.
	Table  bool
	Hidden bool
	Rules  []Rule
}

// Rule limits what can be typed in some cells, and shows a hint there.
type Rule struct {
	Cells       string // as in D2:D40
	List        string // the cells that hold a drop-down's options, as in Lists!$A$1:$A$5
	Low, High   string // the ends of a range of numbers
	Title, Hint string
}

// Row is one row of cells.
type Row struct {
	Cells  []Cell
	Height int // in points; 0 for the usual
}

// Cell is text, which no spreadsheet takes for a formula, unless Number is set.
type Cell struct {
	Text   string
	Number bool
	Style  Style
	Link   string // a cell to jump to, as in 'Long texts'!A4
}

// Writer writes one workbook. It keeps its first error for Close.
type Writer struct {
	archive *zip.Writer
	out     *bufio.Writer
	err     error
	saved   time.Time

	filters string // the names that go with the sheets' filter buttons
	sheets  []Sheet
	rows    int
	links   strings.Builder
}

// NewWriter starts a workbook that says it was saved at a time.
func NewWriter(w io.Writer, saved time.Time) *Writer {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 4) })
	return &Writer{archive: archive, saved: saved.UTC(), out: bufio.NewWriterSize(io.Discard, 64<<10)}
}

// CellName gives A1 for column 0 and row 1.
func CellName(column, row int) string { return ColumnName(column) + strconv.Itoa(row) }

// ColumnName gives A for column 0.
func ColumnName(column int) (name string) {
	for column++; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// Visible keeps in sight the control characters that XML cannot hold.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return '␀' + r
		}
		return r
	}, text)
}

func escape(text string) string {
	if strings.Contains(text, "_x") { // a spreadsheet reads _x0041_ as A
		text = regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`).ReplaceAllString(text, "_x005F_$1")
	}
	var escaped strings.Builder
	escaped.Grow(len(text) + len(text)/8)
	_ = xml.EscapeText(&escaped, []byte(Visible(text)))
	return escaped.String()
}

// printf leaves its errors to the next flush.
func (w *Writer) printf(format string, args ...any) { fmt.Fprintf(w.out, format, args...) }

func (w *Writer) startPart(name string) {
	w.err = cmp.Or(w.err, w.out.Flush())
	part, err := w.archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.saved})
	if w.err = cmp.Or(w.err, err); err == nil {
		w.out.Reset(part)
	}
	w.printf(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n")
}

// StartSheet ends the sheet before, and begins another.
func (w *Writer) StartSheet(s Sheet) {
	w.endSheet()
	w.sheets, w.rows = append(w.sheets, s), 0
	w.startPart(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(w.sheets)))
	w.printf(`<worksheet xmlns="%s"><sheetViews><sheetView workbookViewId="0">`, mainSchema)
	if s.Table {
		w.printf(`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>`)
	}
	w.printf(`</sheetView></sheetViews><cols>`)
	for i, width := range s.Widths {
		w.printf(`<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, width)
	}
	w.printf(`</cols><sheetData>`)
}

// Write adds a row to the current sheet.
func (w *Writer) Write(row Row) error {
	if w.rows++; w.rows > MaxRows {
		w.err = cmp.Or(w.err, error(problem.New("a sheet holds at most %d rows", MaxRows)))
	}
	if w.printf(`<row r="%d"`, w.rows); row.Height > 0 {
		w.printf(` ht="%d" customHeight="1"`, row.Height)
	}
	w.printf(">")
	for column, cell := range row.Cells {
		name := CellName(column, w.rows)
		switch {
		case len(cell.Text) > MaxCell && len(utf16.Encode([]rune(cell.Text))) > MaxCell:
			w.err = cmp.Or(w.err, error(problem.New("the text for %s is longer than the %d characters that a cell holds", name, MaxCell)))
		case cell.Text == "" && cell.Style != Plain:
			w.printf(`<c r="%s" s="%d"/>`, name, cell.Style)
		case cell.Text == "":
		case cell.Number:
			w.printf(`<c r="%s" s="%d"><v>%s</v></c>`, name, cell.Style, escape(cell.Text))
		default:
			w.printf(`<c r="%s" s="%d" t="inlineStr"><is><t xml:space="preserve">%s</t></is></c>`, name, cell.Style, escape(cell.Text))
		}
		if cell.Link != "" {
			fmt.Fprintf(&w.links, `<hyperlink ref="%s" location="%s"/>`, name, escape(cell.Link))
		}
	}
	_, err := w.out.WriteString(`</row>`)
	return cmp.Or(w.err, err)
}

func (w *Writer) endSheet() {
	if len(w.sheets) == 0 {
		return
	}
	s := &w.sheets[len(w.sheets)-1]
	if w.printf(`</sheetData>`); s.Table {
		w.printf(`<autoFilter ref="A1:%s"/>`, CellName(len(s.Widths)-1, w.rows))
		w.filters += fmt.Sprintf(`<definedName name="_xlnm._FilterDatabase" localSheetId="%d" hidden="1">'%s'!$A$1:$%s$%d</definedName>`,
			len(w.sheets)-1, escape(s.Name), ColumnName(len(s.Widths)-1), w.rows)
	}
	if len(s.Rules) > 0 {
		w.printf(`<dataValidations count="%d">`, len(s.Rules))
		for _, rule := range s.Rules {
			w.writeRule(rule)
		}
		w.printf(`</dataValidations>`)
	}
	if w.links.Len() > 0 {
		w.printf(`<hyperlinks>%s</hyperlinks>`, w.links.String())
		w.links.Reset()
	}
	w.printf(`</worksheet>`)
}

func (w *Writer) writeRule(r Rule) {
	w.printf(`<dataValidation sqref="%s" allowBlank="1" showInputMessage="1" showErrorMessage="1" promptTitle="%s" prompt="%s"`,
		r.Cells, escape(clip(r.Title, 32)), escape(clip(r.Hint, 255)))
	switch {
	case r.List != "":
		w.printf(` type="list" error="Pick one from the list."><formula1>%s</formula1>`, escape(r.List))
	case r.Low != "":
		w.printf(` type="decimal" error="Type a number from %s to %s."><formula1>%[1]s</formula1><formula2>%[2]s</formula2>`, r.Low, r.High)
	default:
		w.printf(">")
	}
	w.printf(`</dataValidation>`)
}

// clip shortens a text to so many UTF-16 units, past which Excel calls the file damaged.
func clip(text string, most int) string {
	if units := utf16.Encode([]rune(text)); len(units) > most {
		return string(utf16.Decode(units[:most-1])) + "…"
	}
	return text
}

// Close ends the workbook, which is whole only if it returns nil.
func (w *Writer) Close() error {
	w.endSheet()
	w.writeParts()
	return cmp.Or(w.err, w.out.Flush(), w.archive.Close())
}
