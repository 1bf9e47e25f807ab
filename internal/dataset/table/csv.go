package table

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/problem"
)

// csvParser splits delimited text. Unlike encoding/csv it allocates nothing for
// a plain row, and takes lone carriage returns as line ends.
type csvParser struct {
	*window
	separator byte
	padded    bool // a space follows each separator
	stops     [256]bool
	cells     []string
}

var errCutShort = errors.New("the row continues past the text at hand")

func newCSVParser(w *window, separator byte) *csvParser {
	p := &csvParser{window: w, separator: separator}
	p.stops[separator], p.stops['\n'], p.stops['\r'] = true, true, true
	return p
}

func (f *File) openCSV(open func() (*window, error)) error {
	w, err := open()
	if err != nil {
		return err
	}
	separator, head, err := f.findSeparator(w)
	if err != nil {
		return err
	}
	f.Format, f.DecimalComma = "CSV", separator != ','
	if separator == '\t' {
		f.Format = "TSV"
	} else if separator != ',' {
		f.Format = "CSV separated by " + strconv.Quote(string(separator))
	}
	padded := len(head.cells) > 1 && strings.HasPrefix(head.cells[1], " ")
	return f.useGrid(head, func(yield func(int, []string) error) error {
		w, err := open()
		if err != nil {
			return err
		}
		p := newCSVParser(w, separator)
		p.padded = padded
		return grid(p.each).ahead(yield)
	})
}

// findSeparator takes the one under which the top of the file looks most like a table.
func (f *File) findSeparator(w *window) (separator byte, best header, err error) {
	for !w.ended && len(w.text) < 1<<20 && strings.Count(w.text, "\n") < 2*headerSearch {
		if err := w.more(); err != nil {
			return 0, best, err
		}
	}
	for _, candidate := range []byte(",\t;|") {
		// The trial sees only the text at hand; faults are reported when the rows are read.
		trial := newCSVParser(&window{text: w.text, line: 1, ended: true}, candidate)
		found, fault := f.findHeader(trial.each)
		if found.cells == nil {
			err = cmp.Or(err, fault)
		} else if best.cells == nil || found.beats(best) {
			separator, best = candidate, found
		}
	}
	if best.cells == nil {
		return 0, best, cmp.Or(err, errNoRows())
	}
	return separator, best, nil
}

func (p *csvParser) each(yield func(line int, cells []string) error) error {
	for p.text != "" || !p.ended {
		size, lines, err := p.split()
		if err != nil {
			if errors.Is(err, errCutShort) {
				err = p.more()
			}
			if err != nil {
				return err
			}
			continue
		}
		line := p.line
		p.text, p.line = p.text[size:], line+lines
		if err := yield(line, p.cells); err != nil {
			return err
		}
	}
	return nil
}

// split reads the first row of the text into cells, and measures it in bytes and lines.
func (p *csvParser) split() (size, lines int, err error) {
	text, cells, at := p.text, p.cells[:0], 0
	for {
		for p.padded && at < len(text) && text[at] == ' ' {
			at++
		}
		cell, start := "", at
		if at < len(text) && text[at] == '"' {
			if cell, at, err = p.quoted(at, lines); err != nil {
				return 0, 0, err
			}
			lines += strings.Count(cell, "\n")
		}
		if at == start {
			for at < len(text) && !p.stops[text[at]] {
				at++
			}
			cell = text[start:at]
		}
		if cell != "" && cell[0] == '\'' && isFormula(cell) {
			cell = cell[1:]
		}
		cells = append(cells, cell)
		if at == len(text) || text[at] != p.separator {
			break
		}
		if at++; len(cells) == MaxColumns {
			return 0, 0, errColumns(p.line)
		}
	}
	p.cells = cells
	switch {
	case at < len(text) && text[at] == '\n':
		return at + 1, lines + 1, nil
	case at+1 >= len(text) && !p.ended:
		return 0, 0, errCutShort
	case at == len(text):
		return at, lines + 1, nil
	}
	lineEnd := "\r"
	if strings.HasPrefix(text[at:], "\r\n") {
		lineEnd = "\r\n"
	}
	if lines > 0 || lineEnd == "\r" {
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, lineEnd, "\n")
		}
	}
	return at + len(lineEnd), lines + 1, nil
}

// quoted reads the quoted cell at start. It returns start as the end if the quote is plain text.
func (p *csvParser) quoted(start, lines int) (cell string, end int, err error) {
	text := p.text
	for end = start + 1; ; end++ {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			if !p.ended {
				return "", 0, errCutShort
			}
			return p.strayQuote(start, lines, "a quote opens a cell and is never closed")
		}
		if end += next + 1; end == len(text) || text[end] != '"' {
			break
		}
	}
	cell = text[start+1 : end-1]
	for end < len(text) && text[end] == ' ' {
		end++
	}
	if end < len(text) && !p.stops[text[end]] {
		return p.strayQuote(start, lines, "text follows the quote that closes a cell")
	}
	return strings.ReplaceAll(cell, `""`, `"`), end, nil
}

func (p *csvParser) strayQuote(start, lines int, cause string) (string, int, error) {
	if p.separator == '\t' { // many writers of TSV never quote
		return "", start, nil
	}
	return "", 0, problem.New("%s", cause).At("", p.line+lines).
		Fix(`put the whole cell in quotes, and double each quote inside it ("")`)
}

// isFormula reports whether a spreadsheet would run the cell, leading apostrophes aside.
// Writers put an apostrophe before such a cell, and the parser takes one off.
func isFormula(cell string) bool {
	cell = strings.TrimLeft(cell, "'")
	if cell == "" || !strings.ContainsRune("=+-@\t\r", rune(cell[0])) {
		return false
	}
	_, err := strconv.ParseFloat(cell, 64)
	return err != nil
}
