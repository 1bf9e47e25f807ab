package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/problem"
)

// A grid yields the rows of a sheet or of delimited text, title and header included.
type grid func(yield func(line int, cells []string) error) error

// headerSearch is how many rows may stand above the header.
const headerSearch = 20

type header struct {
	line    int
	cells   []string
	known   int // names that Options.Known knows
	filled  int
	above   int // rows with text above it
	fitting int // rows below it that are as wide
}

func (h header) beats(other header) bool {
	switch {
	case h.known != other.known:
		return h.known > other.known
	case h.filled < 2 || other.filled < 2:
		return h.filled > other.filled && h.above == 0
	}
	return h.fitting > other.fitting
}

// findHeader picks the header from the top rows. It returns one even if a later row is faulty.
func (f *File) findHeader(rows grid) (best header, err error) {
	var top []header
	widest := 0
	err = rows(func(line int, cells []string) error {
		row := header{line: line, cells: slices.Clone(cells), above: len(top)}
		for i, cell := range cells {
			if cell = strings.TrimSpace(cell); cell != "" {
				row.filled++
				if len(cell) < 64 && f.options.Known(cell) && !slices.Contains(cells[:i], cells[i]) {
					row.known++
				}
			}
		}
		if row.filled > 0 {
			top, widest = append(top, row), max(widest, row.filled)
		}
		if len(top) > headerSearch {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	for _, row := range top {
		switch {
		case best.cells == nil && (2*row.filled > widest || row.known > 1),
			best.cells != nil && row.known > best.known && (row.known > 1 && row.filled >= best.filled || row.filled > best.filled+1),
			best.cells != nil && row.known > 0 && row.known >= best.known && best.filled == 2 && row.filled > 2:
			best = row
		}
	}
	for _, row := range top {
		if row.line > best.line && len(row.cells) == len(best.cells) {
			best.fitting++
		}
	}
	return best, err
}

// useGrid makes the rows below the header the file's rows.
func (f *File) useGrid(head header, rows grid) error {
	if head.above > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("The header is on line %d; what stands above it was skipped.", head.line))
	}
	seen := map[string]bool{}
	for _, cell := range head.cells {
		name := strings.TrimSpace(cell)
		if name != "" && seen[name] {
			return problem.New("two columns are named %q", name).At("", head.line).Fix("rename or remove one")
		}
		seen[name], f.Columns = true, append(f.Columns, name)
	}
	f.each = func(yield func(*Row) error) error {
		var row Row
		return rows(func(line int, cells []string) error {
			// A header comes again where files were joined end to end.
			if line <= head.line || isEmpty(cells) || cells[0] == head.cells[0] && slices.Equal(cells, head.cells) {
				return nil
			}
			if len(cells) > len(f.Columns) && !isEmpty(cells[len(f.Columns):]) {
				return problem.New("this row has %d cells, but the header has %d", len(cells), len(f.Columns)).At("", line).
					Fix("put quotes around any cell that holds the separator, or name the extra column")
			}
			row.Line, row.cells = line, cells
			return yield(&row)
		})
	}
	return nil
}

// isEmpty reports whether a row holds no data: blank cells, or the fence that closes pasted text.
func isEmpty(cells []string) bool {
	for _, cell := range cells {
		if cell != "" && (cell[0] > ' ' && cell[0] < '`' || strings.TrimSpace(cell) != "") {
			return len(cells) == 1 && cell == "```"
		}
	}
	return true
}
