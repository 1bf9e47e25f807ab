package table

import (
	"archive/zip"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jury/jury/internal/problem"
)

// book is an xlsx file being read.
type book struct {
	file    *File
	parts   map[string]*zip.File
	sheets  []sheet
	strings stringTable

	dateStyles []bool // by a cell's style
	from1904   bool
}

type sheet struct {
	name, part string
	hidden     bool
}

func (f *File) openWorkbook(parts map[string]*zip.File) error {
	b := &book{file: f, parts: parts, strings: stringTable{file: f}}
	if err := b.readOutline(); err != nil {
		return err
	}
	f.Format = "xlsx"
	var names []string
	var candidates []sheet
	for _, s := range b.sheets {
		if names = append(names, s.name); f.options.Sheet == "" && !s.hidden || strings.EqualFold(s.name, f.options.Sheet) {
			candidates = append(candidates, s)
		}
	}
	if f.Sheets = names; len(candidates) == 0 && f.options.Sheet != "" {
		return problem.New("there is no sheet named %q", f.options.Sheet).Fix("give --sheet one of: %s", strings.Join(names, ", "))
	}
	var best header
	var chosen sheet
	for _, s := range candidates {
		found, err := f.findHeader(b.rows(s))
		if err != nil {
			return err
		}
		// A later sheet is taken only in place of an empty one or a cover.
		if best.cells == nil || best.known == 0 && found.known > 0 || best.filled < 2 && found.filled > 1 {
			best, chosen = found, s
		}
	}
	if best.cells == nil {
		return errNoRows()
	}
	if len(candidates) > 1 {
		f.Notes = append(f.Notes, fmt.Sprintf("Only the sheet %q was read, of %s; --sheet names another.", chosen.name, strings.Join(names, ", ")))
	}
	return f.useGrid(best, b.rows(chosen))
}

// visit calls each for every tag that opens in a part of the archive.
func (b *book) visit(name string, each func(*markup) error) error {
	part := b.parts[name]
	if part == nil {
		return fmt.Errorf("the workbook lacks its part %s", name)
	}
	source, err := part.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	size := int64(part.UncompressedSize64)
	m := &markup{window: &window{left: 2 * size, source: transform.NewReader(source, unicode.BOMOverride(transform.Nop))}}
	m.onRead = func() { b.file.progress(2*size-m.left, size) }
	for {
		if ok, err := m.next(); !ok {
			return err
		}
		if m.opens {
			if err := each(m); err != nil {
				return err
			}
		}
	}
}

// readOutline reads all but the sheets' rows.
func (b *book) readOutline() error {
	worksheets, listed, shared, styles := map[string]string{}, map[string]bool{}, "", ""
	err := b.visit("xl/_rels/workbook.xml.rels", func(m *markup) error {
		target, absolute := strings.CutPrefix(m.attribute("Target"), "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		switch path.Base(m.attribute("Type")) {
		case "worksheet":
			worksheets[m.attribute("Id")] = target
		case "sharedStrings":
			shared = target
		case "styles":
			styles = target
		}
		return nil
	})
	err = cmp.Or(err, b.visit("xl/workbook.xml", func(m *markup) error {
		if part := worksheets[m.attribute("id")]; m.name == "sheet" && part != "" && !listed[part] {
			b.sheets = append(b.sheets, sheet{m.attribute("name"), part, cmp.Or(m.attribute("state"), "visible") != "visible"})
			listed[part] = true
		} else if m.name == "workbookPr" && !b.from1904 {
			b.from1904, _ = strconv.ParseBool(m.attribute("date1904"))
		}
		return nil
	}))
	if b.parts[styles] != nil {
		err = cmp.Or(err, b.readStyles(styles))
	}
	_ = b.visit("docProps/core.xml", func(m *markup) error { // many workbooks have none
		if m.name == "modified" {
			text, _ := m.content(m.name)
			b.file.Saved, _ = time.Parse(time.RFC3339, text)
		}
		return nil
	})
	if err != nil || b.parts[shared] == nil {
		return err
	}
	return b.visit(shared, func(m *markup) error {
		if m.name != "si" {
			return nil
		}
		text, err := m.content("t")
		if err != nil {
			return err
		}
		return b.strings.add(text)
	})
}

func (b *book) rows(s sheet) grid {
	return func(yield func(int, []string) error) error {
		var cells []string
		line, column, left := 0, 0, b.file.unpackLimit()
		endRow := func() error {
			if len(cells) == 0 {
				return nil
			}
			row := cells
			cells = cells[:0]
			return yield(line, row)
		}
		err := b.visit(s.part, func(m *markup) error {
			if m.name == "row" {
				err := endRow()
				stated, _ := strconv.Atoi(m.attribute("r"))
				line, column = cmp.Or(stated, line+1), 0
				return err
			} else if m.name != "c" {
				return nil
			}
			column = cmp.Or(columnOf(m.attribute("r")), column+1)
			text, err := b.cell(m)
			switch left -= int64(len(text)); {
			case err != nil || text == "":
				return err
			case column > MaxColumns:
				return errColumns(line)
			case left < 0: // many cells can name one long text
				return errUnpacked()
			}
			cells = append(cells, slices.Repeat([]string{""}, max(column-len(cells), 0))...)
			cells[column-1] = text
			return nil
		})
		if err != nil {
			return err
		}
		return endRow()
	}
}

// columnOf gives 2 for B7, and 0 for no name.
func columnOf(cell string) (column int) {
	for at := 0; at < min(len(cell), 4) && cell[at] >= 'A' && cell[at] <= 'Z'; at++ {
		column = 26*column + int(cell[at]-'A') + 1
	}
	return column
}

// cell gives a number as stored, since the cell's format may round it.
func (b *book) cell(m *markup) (string, error) {
	kind, style := cmp.Or(m.attribute("t"), "n"), m.attribute("s")
	if kind == "inlineStr" {
		return m.content("t")
	}
	text, err := m.content("v")
	switch {
	case text == "" || err != nil:
	case kind == "s":
		return b.strings.get(text)
	case kind == "b":
		return strconv.FormatBool(text == "1" || text == "true"), nil
	case kind == "d":
		if t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(text, "Z")); err == nil {
			return spellDate(t), nil
		}
	case kind == "n":
		if date, ok := b.date(style, text); ok {
			return date, nil
		}
		return shortest(text), nil
	}
	return text, err
}

// shortest gives 4.1 for the 4.0999999999999996 that is stored.
func shortest(number string) string {
	if strings.ContainsAny(number, ".Ee") {
		if x, err := strconv.ParseFloat(number, 64); err == nil {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return number
}
