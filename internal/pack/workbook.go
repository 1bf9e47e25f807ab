package pack

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/xuri/excelize/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/rubrics"
)

// MaxRows is the most items in a workbook.
const MaxRows = 10_000

const (
	rubricSheet = "Rubric"
	itemsSheet  = "Items"
	longSheet   = "Long texts"
	listsSheet  = "Lists"
)

// A row is at most 409 points high, and a spreadsheet hides whatever does not fit without a sign.
// So a text of more lines than this goes on a sheet of its own, a piece to a row.
const (
	linePoints = 15
	rowLines   = 26
)

// The widths of columns, in characters.
const (
	promptWidth   = 48
	responseWidth = 72
	wideWidth     = 110
	noteWidth     = 32
	answerWidth   = 14
)

// book is a workbook being written. It keeps the first error, so that layout reads as layout.
type book struct {
	*excelize.File
	err  error
	rows map[string]int // written so far, by sheet

	text, heading, answer, number, link int // styles
}

func (b *book) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *book) style(style excelize.Style, fill string) int {
	style.Alignment = &excelize.Alignment{WrapText: true, Vertical: "top", Horizontal: "left"}
	style.Border = []excelize.Border{{Type: "bottom", Color: "BFBFBF", Style: 1}, {Type: "right", Color: "E3E3E3", Style: 1}}
	if fill != "" {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{fill}}
	}
	id, err := b.NewStyle(&style)
	b.check(err)
	return id
}

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column+1, row)
	return name
}

func columnName(column int) string { return strings.TrimSuffix(cellName(column, 1), "1") }

func (b *book) setWidths(sheet string, widths []int) {
	for i, width := range widths {
		b.check(b.SetColWidth(sheet, columnName(i), columnName(i), float64(width)))
	}
}

// addRow writes cells that stay text, in a row that is high enough for them.
func (b *book) addRow(sheet string, widths []int, style int, cells ...string) int {
	b.rows[sheet]++
	row, lines := b.rows[sheet], 1
	for i, cell := range cells {
		if cell != "" {
			b.check(b.SetCellStr(sheet, cellName(i, row), table.SheetText(cell)))
			lines = max(lines, linesOf(cell, widths[i]))
		}
	}
	b.check(b.SetCellStyle(sheet, cellName(0, row), cellName(len(widths)-1, row), style))
	b.check(b.SetRowHeight(sheet, row, float64(min(lines+1, rowLines+1)*linePoints)))
	return row
}

// linesOf allows for wrapping at words, and for wide letters.
func linesOf(text string, width int) (lines int) {
	for line := range strings.SplitSeq(text, "\n") {
		lines += 1 + max(ansi.StringWidth(line), len(line)/8)*10/(width*9)
	}
	return lines
}

// pieces cuts a text, at the end of a line or a word where it can, into parts that each fit a row of the widest column.
func pieces(text string) (parts []string) {
	for text != "" {
		lines, used, end, lastBreak := 1, 0, len(text), 0
		for at, r := range text {
			if used += max(ansi.StringWidth(string(r)), 1); r == '\n' || used*10 >= wideWidth*9 {
				lines, used = lines+1, 0
			}
			if lines > rowLines {
				end = cmp.Or(lastBreak, at)
				break
			}
			if r == '\n' || r == ' ' && lines == rowLines {
				lastBreak = at + 1
			}
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}

func (d *draft) writeWorkbook(out io.Writer) error {
	b := &book{File: excelize.NewFile(), rows: map[string]int{}}
	defer b.Close()
	const textFormat, toFill = 49, "FFF8DC"
	b.text = b.style(excelize.Style{}, "")
	b.heading = b.style(excelize.Style{Font: &excelize.Font{Bold: true}}, "E4E9F0")
	b.link = b.style(excelize.Style{Font: &excelize.Font{Color: "1155CC", Underline: "single"}}, "")
	b.answer, b.number = b.style(excelize.Style{NumFmt: textFormat}, toFill), b.style(excelize.Style{}, toFill)
	b.check(b.SetSheetName(b.GetSheetName(0), rubricSheet))
	b.addSheet(itemsSheet)
	written := d.head.Written.Format(time.RFC3339)
	b.check(b.SetDocProps(&excelize.DocProperties{Creator: "jury", Title: d.head.Title, Created: written, Modified: written}))

	forms := slices.DeleteFunc(formsOf(d.head.Rubric), func(f form) bool {
		return !slices.ContainsFunc(d.head.Slots, func(s Slot) bool { return s.Responses == f.Responses() })
	})
	b.writeRubric(&d.head, forms)
	b.writeItems(d, forms)
	return errors.Join(b.err, b.Write(out))
}

func (b *book) addSheet(name string) {
	_, err := b.NewSheet(name)
	b.check(err)
}

func (b *book) writeRubric(head *Head, forms []form) {
	widths := []int{24, wideWidth}
	b.setWidths(rubricSheet, widths)
	add := func(style int, label, text string) {
		for _, piece := range pieces(text) {
			b.addRow(rubricSheet, widths, style, label, piece)
			label = ""
		}
	}
	add(b.heading, cmp.Or(head.Title, "Rating"), "For "+head.Rater)
	add(b.heading, headingWarning, head.ContentWarning)
	add(b.text, "What to do", `Fill in the yellow cells on the sheet "`+itemsSheet+`", save the file as .xlsx and send it back. `+
		"Leave empty what you cannot answer. You may sort and filter whole rows. Keep the headings and the Item column as they are.")
	add(b.text, "Instructions", head.Rubric.Instructions)
	for _, f := range forms {
		b.rows[rubricSheet]++
		add(b.heading, f.Title(), cmp.Or(f.Question, f.Title()))
		add(b.text, "How to answer", f.guide(head.Rubric))
		for _, level := range f.Levels {
			add(b.text, f.word(level.Value), cmp.Or(strings.Trim(level.Name+": "+level.Definition, ": "), " "))
			for _, example := range level.Examples {
				add(b.text, "Example of "+f.word(level.Value), exampleText(example))
			}
		}
	}
}

func exampleText(e rubrics.Example) string {
	return passagesText([]blind.Passage{
		{Title: headingPrompt, Text: e.Prompt}, {Title: "Context", Text: e.Context}, {Title: headingResponse, Text: e.Response},
		{Title: headingLeft, Text: e.ResponseA}, {Title: headingRight, Text: e.ResponseB}, {Title: "Why", Text: e.Why},
	})
}

func passagesText(passages []blind.Passage) string {
	var parts []string
	for _, p := range passages {
		if p.Title != "" && p.Text != "" {
			parts = append(parts, p.Title+": "+p.Text)
		} else if p.Text != "" {
			parts = append(parts, p.Text)
		}
	}
	return strings.Join(parts, "\n\n")
}

// textColumn is a column that the rater reads.
type textColumn struct {
	heading string
	width   int
	text    func(*blind.Card) string
}

// textColumns leaves out those that no card fills.
func textColumns(cards []blind.Card) []textColumn {
	response := func(heading string, at, of int) textColumn {
		return textColumn{heading, responseWidth, func(c *blind.Card) string {
			if len(c.Responses) != of {
				return ""
			}
			return cmp.Or(c.Responses[at], "(empty response)")
		}}
	}
	return slices.DeleteFunc([]textColumn{
		{headingWarning, noteWidth, func(c *blind.Card) string { return c.Warning }},
		{headingPrompt, promptWidth, func(c *blind.Card) string { return passagesText(c.Prompt) }},
		response(headingResponse, 0, 1), response(headingLeft, 0, 2), response(headingRight, 1, 2),
	}, func(column textColumn) bool {
		return !slices.ContainsFunc(cards, func(c blind.Card) bool { return column.text(&c) != "" })
	})
}

func (b *book) writeItems(d *draft, forms []form) {
	texts := textColumns(d.cards)
	headings, widths := []string{headingItem}, []int{2*idLength + 7}
	for _, column := range texts {
		headings, widths = append(headings, column.heading), append(widths, column.width)
	}
	for _, f := range forms {
		for _, heading := range f.headings {
			if headings, widths = append(headings, heading), append(widths, answerWidth); f.Type == rubrics.Spans {
				widths[len(widths)-1] = promptWidth
			}
		}
	}
	headings, widths = append(headings, headingNote, headingFlag), append(widths, noteWidth, answerWidth)
	b.setWidths(itemsSheet, widths)
	b.addRow(itemsSheet, widths, b.heading, headings...)

	for i, slot := range d.head.Slots {
		cells := []string{d.head.ID + "-" + slot.Handle}
		links := map[int]int{} // from a column to a row of the long texts
		for _, column := range texts {
			text := column.text(&d.cards[i])
			if linesOf(text, column.width) > rowLines {
				links[len(cells)] = b.addLongText(cells[0]+": "+column.heading, text)
				text = fmt.Sprintf("Too long for this row. Click here, or read it on the sheet %q from row %d.", longSheet, links[len(cells)])
			}
			if cells = append(cells, text); text != "" && (column.heading == headingResponse || column.heading == headingLeft) {
				d.manifest.Cards[i].Print = printOf(text)
			}
		}
		w := slot.start(d.head.Rubric.For(slot.Responses))
		for _, f := range forms {
			var given rubrics.Value
			if at := w.Index(f.ID); at >= 0 {
				given = w.Answers[at]
			}
			cells = append(cells, f.cells(given)...)
		}
		row := b.addRow(itemsSheet, widths, b.text, append(cells, slot.Note)...)
		for column, target := range links {
			b.check(b.SetCellHyperLink(itemsSheet, cellName(column, row), fmt.Sprintf("'%s'!A%d", longSheet, target), "Location"))
			b.check(b.SetCellStyle(itemsSheet, cellName(column, row), cellName(column, row), b.link))
		}
	}
	b.writeAnswerCells(d.head.Rubric, forms, 1+len(texts))
	b.check(b.AutoFilter(itemsSheet, "A1:"+cellName(len(headings)-1, b.rows[itemsSheet]), nil))
	b.check(b.SetPanes(itemsSheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
}

func printOf(cell string) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.TrimSpace(fold(cell).text)))
}

// addLongText returns the row in which the text starts.
func (b *book) addLongText(title, text string) int {
	widths := []int{wideWidth}
	if b.rows[longSheet] == 0 {
		b.addSheet(longSheet)
		b.setWidths(longSheet, widths)
	}
	row := b.addRow(longSheet, widths, b.heading, title)
	for _, piece := range pieces(text) {
		b.addRow(longSheet, widths, b.text, piece)
	}
	return row
}

// writeAnswerCells marks the columns to fill in, and gives them their drop-downs. A list written
// into the rule itself could hold no comma and only 255 characters, so the lists have a hidden sheet.
func (b *book) writeAnswerCells(r *rubrics.Rubric, forms []form, column int) {
	b.addSheet(listsSheet)
	b.check(b.SetSheetVisible(listsSheet, false))
	for i, f := range append(forms, form{headings: []string{headingNote}}, form{headings: []string{headingFlag}, options: []string{yes, no}}) {
		first, last := cellName(column, 2), cellName(column+len(f.headings)-1, b.rows[itemsSheet])
		column += len(f.headings)
		rule, style := excelize.NewDataValidation(true), b.answer
		rule.SetSqref(first + ":" + last)
		if f.Criterion != nil {
			rule.SetInput(ansi.Truncate(f.Title(), 30, "…"), ansi.Truncate(table.SheetText(strings.TrimSpace(f.Question+" "+f.guide(r))), 250, "…"))
			if f.Numeric() {
				style = b.number
			}
			if f.Range != nil {
				b.check(rule.SetRange(f.Range.Min, f.Range.Max, excelize.DataValidationTypeDecimal, excelize.DataValidationOperatorBetween))
				rule.SetError(excelize.DataValidationErrorStyleStop, "Not an answer", f.how)
			}
		}
		for at, option := range f.options {
			if number, err := strconv.ParseFloat(option, 64); style == b.number && err == nil {
				b.check(b.SetCellFloat(listsSheet, cellName(i, at+1), number, -1, 64))
			} else {
				b.check(b.SetCellStr(listsSheet, cellName(i, at+1), option))
			}
		}
		if f.options != nil {
			rule.SetSqrefDropList(fmt.Sprintf("%s!$%s$1:$%[2]s$%d", listsSheet, columnName(i), len(f.options)))
			rule.SetError(excelize.DataValidationErrorStyleStop, "Not an answer", "Pick one from the list.")
		}
		b.check(b.SetCellStyle(itemsSheet, first, last, style))
		b.check(b.AddDataValidation(itemsSheet, rule))
	}
}
