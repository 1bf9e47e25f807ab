package table

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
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
		reader, left := parquet.NewGenericReader[any](file), f.unpackLimit()
		defer reader.Close()
		row := Row{typed: true, cells: make([]string, len(f.Columns))}
		for n := range file.NumRows() {
			row.Line = int(n + 1)
			size, err := f.readParquetRow(reader, &row)
			if err != nil {
				return err
			} else if left -= int64(size); left < 0 { // many rows can name one long text
				return errUnpacked()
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

func (f *File) readParquetRow(reader *parquet.GenericReader[any], row *Row) (size int, err error) {
	defer recoverDamage(&err)
	read := make([]any, 1)
	if n, err := reader.Read(read); n == 0 {
		return 0, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	values, _ := withDates(read[0], reader.Schema()).(map[string]any)
	for i, name := range f.Columns {
		var cell strings.Builder
		encoder := json.NewEncoder(&cell)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(forJSON(values[name])); err != nil {
			return 0, err
		}
		row.cells[i] = strings.TrimSuffix(cell.String(), "\n")
		if size += cell.Len(); size > MaxRecord {
			return 0, errRecordSize(row.Line)
		}
	}
	return size, nil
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
