package pack

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/workbook"
	"github.com/jury/jury/rubrics"
)

// MaxRows is the most items in a workbook.
const MaxRows = 10_000

const (
	rubricSheet = "Rubric"
	itemsSheet  = "Items"
	longSheet   = "Long texts"
	listsSheet  = dataset.PackSheet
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

// page is one sheet of a workbook being laid out.
type page struct {
	workbook.Sheet
	rows []workbook.Row
}

// add makes the row high enough for its texts, and returns its number.
func (p *page) add(cells ...workbook.Cell) int {
	lines := 1
	for i, cell := range cells {
		lines = max(lines, linesOf(cell.Text, p.Widths[i]))
	}
	p.rows = append(p.rows, workbook.Row{Cells: cells, Height: (min(lines, rowLines) + 1) * linePoints})
	return len(p.rows)
}

func styled(style workbook.Style, texts ...string) []workbook.Cell {
	cells := make([]workbook.Cell, len(texts))
	for i, text := range texts {
		cells[i] = workbook.Cell{Text: text, Style: style}
	}
	return cells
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
	forms := slices.DeleteFunc(formsOf(d.head.Rubric), func(f form) bool {
		return !slices.ContainsFunc(d.head.Slots, func(s Slot) bool { return s.Responses == f.Responses() })
	})
	items, long := d.itemPages(forms)
	lists := addRules(items, d.head.Rubric, forms)
	book := workbook.NewWriter(out, d.head.Written)
	for _, p := range []*page{rubricPage(&d.head, forms), items, long, lists} {
		if len(p.rows) > 0 {
			book.StartSheet(p.Sheet)
		}
		for _, row := range p.rows {
			if err := book.Write(row); err != nil {
				return err
			}
		}
	}
	return book.Close()
}

func rubricPage(head *Head, forms []form) *page {
	p := &page{Name: rubricSheet, Widths: []int{24, wideWidth}}
	add := func(style workbook.Style, label, text string) {
		for _, piece := range pieces(text) {
			p.add(styled(style, label, piece)...)
			label = ""
		}
	}
	add(workbook.Heading, cmp.Or(head.Title, "Rating"), "For "+head.Rater)
	add(workbook.Heading, headingWarning, head.ContentWarning)
	add(workbook.Wrapped, "What to do", `Fill in the yellow cells on the sheet "`+itemsSheet+`", save the file as .xlsx and send it back. `+
		"Leave empty what you cannot answer. You may sort and filter whole rows. Keep the headings and the Item column as they are.")
	add(workbook.Wrapped, "Instructions", head.Rubric.Instructions)
	for _, f := range forms {
		p.add()
		add(workbook.Heading, f.Title(), cmp.Or(f.Question, f.Title()))
		add(workbook.Wrapped, "How to answer", f.guide(head.Rubric))
		for _, level := range f.Levels {
			add(workbook.Wrapped, f.word(level.Value), cmp.Or(strings.Trim(level.Name+": "+level.Definition, ": "), " "))
			for _, example := range level.Examples {
				add(workbook.Wrapped, "Example of "+f.word(level.Value), exampleText(example))
			}
		}
	}
	return p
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

func (d *draft) itemPages(forms []form) (items, long *page) {
	items = &page{Name: itemsSheet, Table: true}
	long = &page{Name: longSheet, Widths: []int{wideWidth}}
	var headings []string
	addColumns := func(width int, names ...string) {
		headings, items.Widths = append(headings, names...), append(items.Widths, slices.Repeat([]int{width}, len(names))...)
	}
	texts := textColumns(d.cards)
	addColumns(answerWidth, headingItem)
	for _, column := range texts {
		addColumns(column.width, column.heading)
	}
	for _, f := range forms {
		addColumns(f.width, f.headings...)
	}
	addColumns(noteWidth, headingNote)
	addColumns(answerWidth, headingFlag)
	items.add(styled(workbook.Heading, headings...)...)

	for i, slot := range d.head.Slots {
		cells := styled(workbook.Wrapped, d.head.ID+"-"+slot.Handle)
		for _, column := range texts {
			cell := workbook.Cell{Text: column.text(&d.cards[i]), Style: workbook.Wrapped}
			if linesOf(cell.Text, column.width) > rowLines {
				cell = long.addLongText(cells[0].Text+": "+column.heading, cell.Text)
			}
			if cells = append(cells, cell); cell.Text != "" && (column.heading == headingResponse || column.heading == headingLeft) {
				d.manifest.Cards[i].Print = printOf(cell.Text)
			}
		}
		w := slot.start(d.head.Rubric.For(slot.Responses))
		for _, f := range forms {
			if at := w.Index(f.ID); at >= 0 {
				cells = append(cells, f.inputs(f.cells(w.Answers[at])...)...)
			} else {
				cells = append(cells, styled(workbook.Wrapped, f.cells(rubrics.Value{})...)...)
			}
		}
		items.add(append(cells, styled(workbook.InputText, slot.Note, "")...)...)
	}
	return items, long
}

// inputs are text, so that a level such as 1-2 does not turn into a date, unless the answers are numbers.
func (f *form) inputs(texts ...string) []workbook.Cell {
	cells := styled(workbook.InputText, texts...)
	for i := range cells {
		if f.Numeric() {
			cells[i].Style, cells[i].Number = workbook.InputNumber, true
		}
	}
	return cells
}

func printOf(cell string) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.TrimSpace(fold(cell).text)))
}

// addLongText returns the cell that leads to it.
func (p *page) addLongText(title, text string) workbook.Cell {
	row := p.add(styled(workbook.Heading, title)...)
	for _, piece := range pieces(text) {
		p.add(styled(workbook.Wrapped, piece)...)
	}
	return workbook.Cell{
		Text:  fmt.Sprintf("Too long for this row. Click here, or read it on the sheet %q from row %d.", p.Name, row),
		Style: workbook.Link, Link: fmt.Sprintf("'%s'!A%d", p.Name, row),
	}
}

// addRules gives the answers' cells their drop-downs and hints. A list written into the rule
// itself could hold no comma and only 255 characters, so each is a row of a hidden sheet.
func addRules(items *page, r *rubrics.Rubric, forms []form) (lists *page) {
	lists = &page{Name: listsSheet, Widths: []int{answerWidth}, Hidden: true}
	add := func(rule workbook.Rule, headings []string, options []workbook.Cell) {
		first := slices.IndexFunc(items.rows[0].Cells, func(c workbook.Cell) bool { return c.Text == headings[0] })
		rule.Cells = workbook.CellName(first, 2) + ":" + workbook.CellName(first+len(headings)-1, len(items.rows))
		if len(options) > 0 {
			lists.rows = append(lists.rows, workbook.Row{Cells: options})
			rule.List = fmt.Sprintf("%s!$A$%d:$%s$%[2]d", lists.Name, len(lists.rows), workbook.ColumnName(len(options)-1))
		}
		items.Rules = append(items.Rules, rule)
	}
	for _, f := range forms {
		rule := workbook.Rule{Title: f.Title(), Hint: strings.TrimSpace(f.Question + " " + f.guide(r))}
		if f.Range != nil {
			rule.Low, rule.High = rubrics.Number(f.Range.Min).String(), rubrics.Number(f.Range.Max).String()
		}
		add(rule, f.headings, f.inputs(f.options...))
	}
	add(workbook.Rule{Title: headingFlag, Hint: "Say yes if the item itself needs a look."}, []string{headingFlag}, styled(workbook.Text, yes, no))
	return lists
}
