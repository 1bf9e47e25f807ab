package table

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Row is one record of a file.
type Row struct {
	Line  int // where it starts; its position, in a file without lines
	cells []string
	typed bool // the cells are JSON, not plain text
}

// Typed reports whether the row's values have types, as in JSON and Parquet.
func (r *Row) Typed() bool { return r.typed }

// Has reports whether the record gives the column at all, even as empty or null.
func (r *Row) Has(column int) bool {
	return column >= 0 && (!r.typed || column < len(r.cells) && r.cells[column] != "")
}

// Text returns a cell as text: "" if it is absent or null, and JSON if it is nested.
func (r *Row) Text(column int) string {
	if uint(column) >= uint(len(r.cells)) {
		return ""
	}
	if r.typed {
		return Text(parse(r.cells[column]))
	}
	return r.cells[column]
}

// Value returns a cell with its type. A cell of plain text is a string.
func (r *Row) Value(column int) gjson.Result {
	switch {
	case uint(column) >= uint(len(r.cells)):
		return gjson.Result{}
	case r.typed:
		return parse(r.cells[column])
	}
	return gjson.Result{Type: gjson.String, Str: r.cells[column]}
}

// parse is gjson.Parse of a valid value, several times faster on the long texts that are most of a file.
func parse(raw string) gjson.Result {
	if len(raw) < 64 || raw[0] != '"' || raw[len(raw)-1] != '"' || strings.Contains(raw, `\u`) {
		return gjson.Parse(raw)
	}
	run, rest, escaped := strings.Cut(raw[1:len(raw)-1], `\`)
	if !escaped {
		return gjson.Result{Type: gjson.String, Raw: raw, Str: run}
	}
	var text strings.Builder
	text.Grow(len(raw))
	for ; escaped; run, rest, escaped = strings.Cut(rest[1:], `\`) {
		text.WriteString(run)
		text.WriteByte("\n\"\\/\t\r\b\f"[strings.IndexByte(`n"\/trbf`, rest[0])])
	}
	text.WriteString(run)
	return gjson.Result{Type: gjson.String, Raw: raw, Str: text.String()}
}

// Clone copies a row that is to outlast the call that yielded it.
func (r *Row) Clone() *Row {
	return &Row{Line: r.Line, cells: slices.Clone(r.cells), typed: r.typed}
}

// Text returns a string's content, "" for null, and any other value as it was written.
func Text(v gjson.Result) string {
	switch v.Type {
	case gjson.String:
		return v.Str
	case gjson.Null:
		return ""
	}
	return v.Raw
}

// Nested returns the array or object that a string spells out, or else v itself.
// Spreadsheets can hold nested values in no other way.
func Nested(v gjson.Result) gjson.Result {
	if v.Type != gjson.String {
		return v
	}
	text := strings.TrimSpace(v.Str)
	if text == "" || text[0] != '[' && text[0] != '{' {
		return v
	}
	if found := measure(text, true); found.depth > MaxDepth || !gjson.Valid(text) {
		return v
	}
	return gjson.Parse(text)
}

// objects lays JSON objects out as rows, adding a column for each new key.
type objects struct {
	file  *File
	index map[string]int
	row   Row
}

func (f *File) newObjects() *objects {
	o := &objects{file: f, index: map[string]int{}, row: Row{typed: true}}
	for i, name := range f.Columns {
		o.index[name] = i
	}
	return o
}

func (o *objects) rowOf(object string, line int) (*Row, error) {
	o.row.Line, o.row.cells = line, o.row.cells[:0]
	for key, raw := range (gjson.Result{Type: gjson.JSON, Raw: object}).AllRaw() {
		column, ok := o.index[key]
		if !ok {
			if column = len(o.file.Columns); column == MaxColumns {
				return nil, errColumns(line)
			}
			key = strings.Clone(key)
			o.index[key], o.file.Columns = column, append(o.file.Columns, key)
		}
		for len(o.row.cells) <= column {
			o.row.cells = append(o.row.cells, "")
		}
		o.row.cells[column] = raw
	}
	return &o.row, nil
}

// Within views the JSON object that each row holds as a table of its own. The File has columns
// and a sample but cannot be read; rowOf turns the outer rows into its rows.
func (f *File) Within(object func(*Row) string) (inner *File, rowOf func(*Row) (*Row, error), err error) {
	inner = &File{Name: f.Name, Format: f.Format}
	objects := inner.newObjects()
	rowOf = func(outer *Row) (*Row, error) {
		row, err := objects.rowOf(object(outer), outer.Line)
		return row, f.locate(err)
	}
	for _, outer := range f.Sample {
		row, err := rowOf(outer)
		if err != nil {
			return nil, nil, err
		}
		inner.Sample = append(inner.Sample, row.Clone())
	}
	return inner, rowOf, nil
}
