package table

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/workbook"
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
		book := workbook.NewWriter(w, time.Now())
		book.StartSheet(workbook.Sheet{Name: "Sheet1", Widths: slices.Repeat([]int{18}, len(columns)), Table: true})
		out = xlsxWriter{book}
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

type xlsxWriter struct{ *workbook.Writer }

func (x xlsxWriter) Write(cells []Cell) error {
	row := workbook.Row{Cells: make([]workbook.Cell, len(cells))}
	for i, cell := range cells {
		row.Cells[i] = workbook.Cell{Text: cell.text}
		if cell.kind == literal && gjson.Valid(cell.text) && gjson.Parse(cell.text).Type == gjson.Number {
			row.Cells[i].Number = true
		} else if cell.text != "" {
			row.Cells[i].Style = workbook.Text
		}
	}
	err := x.Writer.Write(row)
	if tooLarge, ok := errors.AsType[*problem.Error](err); ok {
		return tooLarge.Fix("export as csv or jsonl instead")
	}
	return err
}
