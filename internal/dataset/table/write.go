package table

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"github.com/jury/jury/internal/problem"
)

// Formats lists what NewWriter writes.
var Formats = []string{"csv", "tsv", "jsonl", "json", "xlsx"}

// Cell is one value to write. The zero Cell is absent: JSON leaves its key out.
type Cell struct {
	text string
	kind cellKind
}

type cellKind uint8

const (
	absent cellKind = iota
	plain
	literal
)

// Null is an empty cell whose key JSON keeps.
var Null = Cell{kind: literal}

// String is a cell of text, which stays text whatever it looks like.
func String(text string) Cell { return Cell{text, plain} }

// Optional is a cell of text that is absent if empty.
func Optional(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return String(text)
}

// JSON is a cell that holds a number, truth value, list or object, spelled as JSON.
func JSON(text string) Cell { return Cell{text, literal} }

// Map is the cell with its text changed.
func (c Cell) Map(change func(string) string) Cell { return Cell{change(c.text), c.kind} }

// Writer writes rows under fixed columns. The output is whole only after Close.
type Writer interface {
	Write(cells []Cell) error
	Close() error
}

// NewWriter starts a table in one of the Formats.
func NewWriter(w io.Writer, format string, columns []string) (Writer, error) {
	var out Writer
	switch format {
	case "jsonl", "json":
		return &jsonWriter{out: bufio.NewWriter(w), columns: columns, array: format == "json"}, nil
	case "csv", "tsv":
		c := &csvWriter{out: csv.NewWriter(w)}
		if out = c; format == "tsv" {
			c.out.Comma = '\t'
		}
	case "xlsx":
		x := &xlsxWriter{out: w, book: excelize.NewFile()}
		if err := x.start(len(columns)); err != nil {
			return nil, err
		}
		out = x
	default:
		return nil, problem.New("jury does not write the format %q", format).Fix("use one of %v", Formats)
	}
	header := make([]Cell, len(columns))
	for i, name := range columns {
		header[i] = String(name)
	}
	return out, out.Write(header)
}

type csvWriter struct {
	out   *csv.Writer
	cells []string
}

func (c *csvWriter) Write(cells []Cell) error {
	c.cells = c.cells[:0]
	for _, cell := range cells {
		if isFormula(cell.text) {
			cell.text = "'" + cell.text
		}
		c.cells = append(c.cells, cell.text)
	}
	return c.out.Write(c.cells)
}

func (c *csvWriter) Close() error {
	c.out.Flush()
	return c.out.Error()
}

type jsonWriter struct {
	out     *bufio.Writer
	columns []string
	array   bool
	rows    int
}

func (j *jsonWriter) Write(cells []Cell) error {
	line := j.out.AvailableBuffer()
	if j.rows++; j.array && j.rows == 1 {
		line = append(line, "[\n"...)
	} else if j.array {
		line = append(line, ",\n"...)
	}
	line = append(line, '{')
	for i, cell := range cells {
		if cell.kind == absent {
			continue
		}
		if line[len(line)-1] != '{' {
			line = append(line, ',')
		}
		line = append(gjson.AppendJSONString(line, j.columns[i]), ':')
		if cell.kind == literal {
			line = append(line, cmp.Or(cell.text, "null")...)
		} else {
			line = gjson.AppendJSONString(line, cell.text)
		}
	}
	if line = append(line, '}'); !j.array {
		line = append(line, '\n')
	}
	_, err := j.out.Write(line)
	return err
}

func (j *jsonWriter) Close() error {
	if j.array && j.rows == 0 {
		_, _ = j.out.WriteString("[]\n")
	} else if j.array {
		_, _ = j.out.WriteString("\n]\n")
	}
	return j.out.Flush() // reports any earlier failure too
}

type xlsxWriter struct {
	out   io.Writer
	book  *excelize.File
	sheet *excelize.StreamWriter
	text  int // the style that keeps a cell text even when it is edited
	rows  int
}

func (x *xlsxWriter) start(columns int) (err error) {
	const textFormat, width = 49, 18
	if x.text, err = x.book.NewStyle(&excelize.Style{NumFmt: textFormat}); err != nil {
		return err
	}
	if x.sheet, err = x.book.NewStreamWriter(x.book.GetSheetName(0)); err != nil {
		return err
	}
	if err := x.sheet.SetColWidth(1, columns, width); err != nil {
		return err
	}
	return x.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func (x *xlsxWriter) Write(cells []Cell) error {
	const remedy = "export as csv or jsonl instead"
	if x.rows++; x.rows > excelize.TotalRows {
		return problem.New("a sheet holds at most %d rows", excelize.TotalRows).Fix(remedy)
	}
	values := make([]any, len(cells))
	for i, cell := range cells {
		if len(cell.text) > excelize.TotalCellChars && len(utf16.Encode([]rune(cell.text))) > excelize.TotalCellChars {
			return problem.New("a text in row %d is longer than the %d characters that a cell holds", x.rows, excelize.TotalCellChars).Fix(remedy)
		}
		if number, err := strconv.ParseFloat(cell.text, 64); cell.kind == literal && err == nil {
			values[i] = number
		} else if cell.text != "" {
			values[i] = excelize.Cell{StyleID: x.text, Value: SheetText(cell.text)}
		}
	}
	return x.sheet.SetRow("A"+strconv.Itoa(x.rows), values)
}

func (x *xlsxWriter) Close() error {
	defer x.book.Close()
	if err := x.sheet.Flush(); err != nil {
		return err
	}
	return x.book.Write(x.out)
}

// SheetText keeps in sight the control characters that a workbook's XML cannot hold.
func SheetText(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return '␀' + r
		}
		return r
	}, text)
}
