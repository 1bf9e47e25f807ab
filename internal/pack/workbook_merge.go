package pack

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/dataset/workbook"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/rubrics"
)

// filled is a workbook as it came back.
type filled struct {
	path     string
	columns  map[string]int // by headingKey
	headings []string
	rows     []filledRow
	// A workbook has no log, so all its answers date from when it was saved, and take their ids from its content.
	saved, modified time.Time
	digest          []byte
}

type filledRow struct {
	line  int
	cells []string
}

func readWorkbook(path string) (id string, entries entrySource, err error) {
	options := table.Options{Sheet: itemsSheet, Known: func(name string) bool {
		return slices.ContainsFunc([]string{headingItem, headingNote, headingFlag}, func(h string) bool { return headingKey(h) == headingKey(name) })
	}}
	file, err := table.Open(path, options)
	if options.Sheet = ""; err != nil { // the rater may have renamed it
		file, err = table.Open(path, options)
	}
	if err != nil {
		return "", nil, err
	}
	defer file.Close()
	w := &filled{path: path, columns: map[string]int{}, headings: file.Columns, saved: file.Saved}
	for i, heading := range slices.Backward(file.Columns) {
		w.columns[headingKey(heading)] = i
	}
	hash, packs := sha256.New(), map[string]int{}
	fmt.Fprintf(hash, "%d %q", w.saved.Unix(), w.headings)
	err = file.Each(func(row *table.Row) error {
		if len(w.rows) > 2*MaxRows {
			return problem.New("it has far more rows than the %d that a pack's workbook holds", MaxRows).At(path, 0).Fix("for a file of labels, use: jury import labels FILE")
		}
		r := filledRow{row.Line, make([]string, len(file.Columns))}
		for i := range r.cells {
			r.cells[i] = strings.TrimSpace(row.Text(i))
		}
		if pack, _ := w.handle(r); pack != "" {
			if packs[pack]++; packs[pack] > packs[id] {
				id = pack
			}
		}
		fmt.Fprintf(hash, "%q", r.cells)
		w.rows = append(w.rows, r)
		return nil
	})
	switch {
	case err != nil:
		return "", nil, err
	case id == "":
		return "", nil, problem.New("this workbook has no %s column with the handles that jury pack writes", headingItem).At(path, 0).
			Fix("put that column back; for a workbook that jury did not write, use: jury import labels FILE")
	case len(packs) > 1 && slices.ContainsFunc(w.rows, func(r filledRow) bool { pack, _ := w.handle(r); return pack != id && packs[pack] > 1 }):
		return "", nil, problem.New("this workbook holds rows of more than one pack").At(path, 0).Fix("merge each rater's own workbook")
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, err
	}
	w.digest, w.modified = hash.Sum(nil), info.ModTime()
	return id, w.entries, nil
}

// cell gives the text under a heading, and the cell's name.
func (w *filled) cell(r filledRow, heading string) (text, name string) {
	at, found := w.columns[headingKey(heading)]
	if !found {
		return "", fmt.Sprintf("row %d", r.line)
	}
	return r.cells[at], workbook.CellName(at, r.line)
}

func (w *filled) handle(r filledRow) (pack, handle string) {
	text, _ := w.cell(r, headingItem)
	if pack, handle, _ = strings.Cut(strings.ToUpper(text), "-"); len(pack) != idLength || len(handle) != idLength {
		return "", ""
	}
	return pack, handle
}

// entries reads each row as if the rater had typed it at the labeling screen. What it cannot use goes to m.Unusable.
func (w *filled) entries(m *merger) (all []entry, err error) {
	if !w.saved.After(m.manifest.Written) { // the program that saved it keeps no date
		w.saved = w.modified
	}
	for _, e := range m.journal { // of two saves that bear the same second, the one merged later counts
		if e.Time.Unix() == w.saved.Unix() && !e.Time.Before(w.saved) {
			w.saved = e.Time.Add(1)
		}
	}
	forms := formsOf(m.rubric)
	if err := w.checkHeadings(m, forms); err != nil {
		return nil, err
	}
	prints, lines := map[uint32]bool{}, map[string][]filledRow{}
	for _, card := range m.manifest.Cards {
		prints[card.Print] = true
	}
	for _, r := range w.rows {
		pack, handle := w.handle(r)
		lines[pack+handle] = append(lines[pack+handle], r)
	}
	for _, r := range w.rows {
		answers := w.answerCells(r, forms)
		if answers == "" {
			continue
		}
		pack, handle := w.handle(r)
		card, copies := m.cards[handle], lines[pack+handle]
		text, _ := w.cell(r, headingItem)
		if card == nil || pack != m.manifest.ID {
			w.unusable(m, r, headingItem, fmt.Errorf("%q is not an item of this pack, so the row was left out", text))
			continue
		}
		differs := func(other filledRow) bool {
			return !slices.Contains([]string{"", answers}, w.answerCells(other, forms))
		}
		if at := slices.IndexFunc(copies, differs); at >= 0 {
			w.unusable(m, r, headingItem, fmt.Errorf("row %d has the same item with other answers, so both were left out", copies[at].line))
			continue
		}
		shown := map[int]string{1: headingResponse, 2: headingLeft}[card.Responses]
		if text, _ := w.cell(r, shown); printOf(text) != card.Print && prints[printOf(text)] {
			w.unusable(m, r, shown, errors.New("this is another item's response, as when only some columns are sorted, so the row was left out"))
			continue
		}
		entries, err := w.rowEntries(m, r, card, forms)
		if err != nil {
			return nil, err
		}
		all = append(all, entries...)
	}
	return all, nil
}

// checkHeadings refuses a workbook in which a renamed column would pass for an empty one.
func (w *filled) checkHeadings(m *merger, forms []form) error {
	needed := []string{headingNote}
	for _, f := range forms {
		if slices.ContainsFunc(m.manifest.Cards, func(c cardOrigin) bool { return c.Responses == f.Responses() }) {
			needed = append(needed, f.headings...)
		}
	}
	for _, heading := range needed {
		if _, found := w.columns[headingKey(heading)]; !found {
			return problem.New("the column %q is missing", heading).At(w.path, 0).Fix("give it its heading back, or add it empty")
		}
	}
	return nil
}

// answerCells joins all that the rater wrote in a row. It is empty if they wrote nothing.
func (w *filled) answerCells(r filledRow, forms []form) string {
	headings := []string{headingNote, headingFlag}
	for _, f := range forms {
		headings = append(headings, f.headings...)
	}
	var joined strings.Builder
	for i, heading := range headings {
		if text, _ := w.cell(r, heading); text != "" {
			fmt.Fprintf(&joined, "%d%q", i, strings.ToLower(text))
		}
	}
	return joined.String()
}

func (w *filled) unusable(m *merger, r filledRow, heading string, cause error) {
	_, name := w.cell(r, heading)
	m.Unusable = append(m.Unusable, problem.New("%s (%s): %w", name, heading, cause).At(w.path, 0))
}

func (w *filled) rowEntries(m *merger, r filledRow, card *cardOrigin, forms []form) (entries []entry, err error) {
	view, err := m.view(&card.origin)
	if err != nil {
		return nil, err
	}
	state := m.start(card)
	add := func(e entry) (err error) {
		e.Handle, e.Time = card.Handle, w.saved.UTC().Add(time.Duration(len(entries)))
		e.ID = fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%x %s %s %s", w.digest, e.Handle, e.Act, e.Criterion)))
		if state, _, err = state.after(e, view.Card); err == nil {
			entries = append(entries, e)
		}
		return err
	}
	if note, _ := w.cell(r, headingNote); note != "" {
		err = add(entry{Act: actNote, Text: note})
	}
	for i := range forms {
		f := &forms[i]
		cells := make([]string, len(f.headings))
		for at, heading := range f.headings {
			cells[at], _ = w.cell(r, heading)
		}
		if strings.Join(cells, "") == "" {
			continue
		}
		value, at, fault := f.read(cells, view.Card.Responses[0])
		if fault == nil && !value.IsZero() {
			fault = f.explain(add(entry{Act: actAnswer, Criterion: f.ID, Value: value}), m.rubric)
		}
		if fault != nil {
			w.unusable(m, r, f.headings[at], fault)
		}
	}
	if text, _ := w.cell(r, headingFlag); text != "" {
		if on, fault := readYes(text); fault != nil {
			w.unusable(m, r, headingFlag, fault)
		} else {
			err = errors.Join(err, add(entry{Act: map[bool]act{true: actFlag, false: actUnflag}[on]}))
		}
	}
	return entries, err
}

func (f *form) explain(refusal error, r *rubrics.Rubric) error {
	switch {
	case errors.Is(refusal, blind.ErrNeedsNote):
		return fmt.Errorf("%w, and the row's %s is empty", refusal, headingNote)
	case errors.Is(refusal, blind.ErrNotAsked) && len(f.When) > 0:
		return fmt.Errorf("this is asked only if %s", f.condition(r))
	}
	return refusal
}
