package table

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
)

func (f *File) openParquet() (err error) {
	defer recoverDamage(&err)
	file, err := parquet.OpenFile(f.data, f.size, parquet.SkipBloomFilters(true), parquet.SkipPageIndex(true))
	if err != nil {
		return err
	}
	left := f.unpackLimit()
	for _, group := range file.Metadata().RowGroups {
		if left -= max(group.TotalByteSize, 0); left < 0 {
			return errUnpacked()
		}
	}
	f.Format = "Parquet"
	for _, field := range file.Schema().Fields() {
		f.Columns = append(f.Columns, field.Name())
	}
	f.each = func(yield func(*Row) error) error {
		reader := parquet.NewReader(file)
		defer reader.Close()
		row := Row{typed: true, cells: make([]string, len(f.Columns))}
		for n := range file.NumRows() {
			row.Line = int(n + 1)
			if err := f.readParquetRow(reader, &row); err != nil {
				return err
			}
			if err := yield(&row); err != nil {
				return err
			}
			f.progress(n+1, file.NumRows())
		}
		return nil
	}
	return nil
}

func (f *File) readParquetRow(reader *parquet.Reader, row *Row) (err error) {
	defer recoverDamage(&err)
	values := map[string]any{}
	if err := reader.Read(&values); err != nil {
		return err
	}
	size := 0
	for i, name := range f.Columns {
		var cell strings.Builder
		encoder := json.NewEncoder(&cell)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(forJSON(values[name])); err != nil {
			return err
		}
		row.cells[i] = strings.TrimSuffix(cell.String(), "\n")
		if size += cell.Len(); size > MaxRecord {
			return errRecordSize(row.Line)
		}
	}
	return nil
}

// forJSON replaces what JSON cannot hold: NaN, and bytes that are not text.
func forJSON(value any) any {
	switch v := value.(type) {
	case float32:
		if forJSON(float64(v)) == nil {
			return nil
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	case []byte:
		return forJSON(string(v))
	case string:
		if !utf8.ValidString(v) {
			return "[binary data]"
		}
	case []any:
		for i := range v {
			v[i] = forJSON(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = forJSON(v[key])
		}
	}
	return value
}

// recoverDamage turns the library's panic over a damaged file into an error.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the file is damaged: %v", cause)
	}
}
