package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/jury/jury/internal/problem"
)

func (f *File) openWorkbook() (err error) {
	defer recoverDamage(&err)
	book, err := excelize.OpenReader(io.NewSectionReader(f.data, 0, f.size), excelize.Options{UnzipSizeLimit: MaxWorkbook})
	if err != nil {
		return err
	}
	f.Format, f.closers = "xlsx", append(f.closers, book.Close)
	if properties, err := book.GetDocProps(); err == nil {
		f.Saved, _ = time.Parse(time.RFC3339, properties.Modified)
	}
	sheets := book.GetSheetList()
	candidates := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		if f.options.Sheet != "" {
			return !strings.EqualFold(name, f.options.Sheet)
		}
		visible, _ := book.GetSheetVisible(name)
		return !visible
	})
	if len(candidates) == 0 {
		return problem.New("there is no sheet named %q", f.options.Sheet).
			Fix("give --sheet one of: %s", strings.Join(sheets, ", "))
	}
	var best header
	var sheet string
	for _, name := range candidates {
		found, err := f.findHeader(sheetRows(book, name))
		if err != nil {
			return err
		}
		// A later sheet is taken only in place of an empty one or a cover.
		if best.cells == nil || best.known == 0 && found.known > 0 || best.filled < 2 && found.filled > 1 {
			best, sheet = found, name
		}
	}
	if best.cells == nil {
		return errNoRows()
	}
	if len(candidates) > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("Only the sheet %q was read, of %s; --sheet names another.", sheet, strings.Join(sheets, ", ")))
	}
	return f.useGrid(best, sheetRows(book, sheet))
}

func sheetRows(book *excelize.File, sheet string) grid {
	return func(yield func(int, []string) error) error {
		rows, err := book.Rows(sheet)
		if err != nil {
			return err
		}
		defer rows.Close()
		for line := 1; rows.Next(); line++ {
			cells, err := storedCells(rows)
			if err != nil {
				return err
			}
			if err := yield(line, cells); err != nil {
				return err
			}
		}
		return rows.Error()
	}
}

// storedCells gives values as stored, since a cell's format may round them.
func storedCells(rows *excelize.Rows) (cells []string, err error) {
	defer recoverDamage(&err)
	return rows.Columns(excelize.Options{RawCellValue: true})
}

// recoverDamage turns a library's panic over a damaged file into an error.
func recoverDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the file is damaged: %v", cause)
	}
}
