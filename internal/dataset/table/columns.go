package table

import (
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
)

// turnColumns reads a lone JSON object as a table if each of its keys holds a whole column:
// {"id": [1, 2]}, or {"id": {"0": 1, "1": 2}} as pandas writes by default.
func (f *File) turnColumns() error {
	var columns [][]string
	err := f.each(func(row *Row) error {
		var first []string
		for i := range f.Columns {
			keys, cells := columnCells(row.Value(i))
			if i == 0 {
				first = keys
			}
			if len(cells) == 0 || len(f.Columns) < 2 || !slices.Equal(keys, first) {
				columns = nil
				return nil
			}
			columns = append(columns, cells)
		}
		return nil
	})
	if columns == nil {
		return err
	}
	f.Format = "JSON"
	f.each = func(yield func(*Row) error) error {
		row := Row{typed: true, cells: make([]string, len(columns))}
		for n := range columns[0] {
			for i, column := range columns {
				row.Line, row.cells[i] = n+1, column[n]
			}
			if err := yield(&row); err != nil {
				return err
			}
		}
		return nil
	}
	return nil
}

// columnCells returns nothing for a value that is not a column, such as a list of messages.
func columnCells(v gjson.Result) (keys, cells []string) {
	if v.Type != gjson.JSON {
		return nil, nil
	}
	for key, cell := range v.All() {
		if _, err := strconv.Atoi(key.String()); err != nil || cell.Get("role").Exists() || cell.Get("from").Exists() {
			return nil, nil
		}
		keys, cells = append(keys, key.String()), append(cells, cell.Raw)
	}
	return keys, cells
}
