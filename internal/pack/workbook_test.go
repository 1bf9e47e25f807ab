package pack

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset/workbook"
)

// sheet is a workbook in a rater's hands.
type sheet struct {
	t    *testing.T
	book *excelize.File
	rows [][]string
}

func openSheet(t *testing.T, path string) *sheet {
	book := must(excelize.OpenFile(path))
	t.Cleanup(func() { _ = book.Close() })
	return &sheet{t, book, must(book.GetRows(itemsSheet))}
}

func (s *sheet) name(row int, heading string) string {
	return workbook.CellName(slices.Index(s.rows[0], heading), row)
}

func (s *sheet) get(row int, heading string) string {
	return must(s.book.GetCellValue(itemsSheet, s.name(row, heading)))
}

// set takes pairs of heading and value.
func (s *sheet) set(row int, pairs ...any) {
	for pair := range slices.Chunk(pairs, 2) {
		ok(s.t, s.book.SetCellValue(itemsSheet, s.name(row, pair[0].(string)), pair[1]))
	}
}

func (s *sheet) swap(a, b int, headings ...string) {
	for _, heading := range headings {
		first, second := s.get(a, heading), s.get(b, heading)
		s.set(a, heading, second)
		s.set(b, heading, first)
	}
}

func (s *sheet) save(minutesLater int) string {
	path := s.t.TempDir() + "/filled.xlsx"
	ok(s.t, s.book.SetDocProps(&excelize.DocProperties{Modified: time.Now().Add(time.Duration(minutesLater) * time.Minute).Format(time.RFC3339)}))
	ok(s.t, s.book.SaveAs(path))
	return path
}

func TestAWorkbookComesBackSortedAndHalfFilled(t *testing.T) {
	s := newStudy(t, fullRubric, 3, 8)
	path := write(t, s, Order{Rater: "lee", Workbook: true})
	archive := must(zip.OpenReader(path))
	defer archive.Close()
	for _, entry := range archive.File {
		if content := string(must(io.ReadAll(must(entry.Open())))); strings.Contains(content, "orchid") || strings.Contains(content, "secret") {
			t.Errorf("%s unblinds", entry.Name)
		}
	}
	w, singles := openSheet(t, path), 0
	if rules := must(w.book.GetDataValidations(itemsSheet)); !strings.Contains(rules[0].Formula1, listsSheet) {
		t.Errorf("the first criterion has no drop-down: %+v", rules[0])
	}
	for row := 2; row <= len(w.rows); row++ {
		if left := w.get(row, headingLeft); left != "" {
			w.set(row, "Better", map[bool]string{true: "A", false: "b "}[strings.Contains(left, "long")])
		} else if singles++; singles == 1 {
			w.set(row, "Quality", "BAD", "Fault", "other", "Tone: vague", "x", "Trust", 62.5, headingNote, "rude", headingFlag, "yes",
				"Claims", "False: “frost  helps basil”\nunsupported: water #2")
		} else if singles == 2 {
			w.set(row, "Quality", "good", "Tone: curt", "no", "Claims", "None")
		}
	}
	w.swap(2, 9, w.rows[0]...)
	if m := must(Merge(s, w.save(1))); m.Labels != 16 || m.Done != 9 || m.Unusable != nil {
		t.Errorf("merged %+v", m)
	}
	frost, water := strings.Index(response(0), "Frost"), strings.LastIndex(response(0), "water")
	expect(t, s, map[string]int{
		"lee better=a blind=true": 8, "quality=bad blind=true current=true round=1 note=rude": 1, "tone=vague": 1, "tone= ": 1, "trust=62.5": 1, "flag": 1, "claims=[] ": 1,
		fmt.Sprintf(`[{"start":%d,"end":%d,"label":"false"},{"start":%d,"end":%d,"label":"unsupported"}]`, frost, frost+17, water, water+5): 1,
	})
}

func TestTheLaterSaveOfAWorkbookCounts(t *testing.T) {
	s := newStudy(t, plainRubric, 2, 0)
	w := openSheet(t, write(t, s, Order{Rater: "lee", Workbook: true}))
	w.set(2, "Quality", 2)
	w.set(3, "Quality", "3.0")
	early := w.save(1)
	w.set(2, "Quality", 4)
	w.set(3, "Quality", "")
	late := w.save(2)
	for _, paths := range [][]string{{early, late, copyOf(t, early)}, {late, early, late}} {
		into := twin(t, s)
		for _, path := range paths {
			must(Merge(into, path))
		}
		expect(t, into, map[string]int{"quality=4": 1, "quality=3": 1, "quality=2": 0})
	}
}

func TestAMendedWorkbookCountsEvenWithTheSameDate(t *testing.T) {
	s := newStudy(t, plainRubric, 1, 0)
	w := openSheet(t, write(t, s, Order{Rater: "lee", Workbook: true}))
	path := w.save(1)
	for quality := 1; quality <= 5; quality++ {
		w.set(2, "Quality", quality)
		ok(t, w.book.SaveAs(path))
		must(Merge(s, path))
		expect(t, s, map[string]int{fmt.Sprint("quality=", quality): 1})
	}
}

func TestTheSheetOfItemsIsFound(t *testing.T) {
	for name, criterion := range map[string]string{itemsSheet: "note", "Mine": "grade"} {
		s := newStudy(t, strings.Replace(plainRubric, "quality", criterion, 1), 1, 0)
		w := openSheet(t, write(t, s, Order{Rater: "lee", Workbook: true}))
		w.set(2, w.rows[0][3], 4)
		ok(t, w.book.SetSheetName(itemsSheet, name))
		must(Merge(s, w.save(1)))
		expect(t, s, map[string]int{criterion + "=4": 1})
	}
}

func TestCellsThatCannotBeUsedAreNamed(t *testing.T) {
	s := newStudy(t, fullRubric, 10, 0)
	w := openSheet(t, write(t, s, Order{Rater: "lee", Workbook: true}))
	w.set(2, "Quality", "great", "Trust", 101, "Tone: vague", "maybe")
	w.set(3, "Quality", "good", "Fault", "wrong", "Claims", "false: water")
	w.set(4, "Quality", "bad", "Fault", "other", "Claims", "false: snow")
	w.set(5, "Claims", "basil", "Trust", "n/a")
	w.set(6, "Quality", "good", headingItem, "")
	w.set(7, "Quality", "good")
	w.swap(7, 8, headingResponse)
	w.set(9, "Quality", "good")
	w.set(10, "Quality", "bad", headingItem, w.get(9, headingItem))
	m := must(Merge(s, w.save(1)))
	var faults []string
	for _, fault := range m.Unusable {
		faults = append(faults, fault.Error())
	}
	wanted := []string{
		`D2 (Quality): "great" is not one of bad, okay, good`, `G2 (Tone: vague): "maybe"`, `I2 (Trust): "101"`,
		"E3 (Fault): this is asked only if Quality is bad", `H3 (Claims): "water" occurs 2 times`,
		"E4 (Fault): this answer needs a note", `H4 (Claims): "snow" is not in`, "H5 (Claims): \"basil\" does not start with",
		"A6 (Item)", "C7 (Response): this is another item's", "A9 (Item): row 10", "A10 (Item): row 9",
	}
	for _, want := range wanted {
		if count(faults, want) != 1 || len(faults) != len(wanted) {
			t.Fatalf("want %q among %d, in:\n%s", want, len(wanted), strings.Join(faults, "\n"))
		}
	}
	expect(t, s, map[string]int{"lee": 2, "quality=good": 1, "quality=bad": 1})

	w.set(1, "Quality", "Qualität")
	_, err := Merge(s, w.save(2))
	refusedWith(t, err, `"Quality" is missing`)
}

func TestAWorkbookSpeaksForOneRater(t *testing.T) {
	s := newStudy(t, plainRubric, 4, 0)
	lee, ben := openSheet(t, write(t, s, Order{Rater: "lee", Workbook: true})), openSheet(t, write(t, s, Order{Rater: "ben", Workbook: true}))
	lee.set(2, "Quality", 1, headingItem, ben.get(2, headingItem))
	if m := must(Merge(s, lee.save(1))); m.Labels != 0 || len(m.Unusable) != 1 {
		t.Errorf("merged %+v", m)
	}
	_, err := Merge(newStudy(t, plainRubric, 4, 0), lee.save(1))
	refusedWith(t, err, "another study")
}

func TestAWorkbookShowsAllOfATextAsText(t *testing.T) {
	long := strings.Repeat("Mulch keeps the roots cool. ", 3000) + "\n\n" + strings.Repeat("土", 40_000) + strings.Repeat("\nx", 100)
	d := &draft{
		head:     Head{Rubric: must(Open(fixture)).Rubric, Slots: []Slot{{Responses: 1}}},
		manifest: manifest{Cards: make([]cardOrigin, 1)},
		cards:    []blind.Card{{Prompt: []blind.Passage{{Text: "=1+1\x1b[2J"}}, Responses: []string{long}}},
	}
	var out strings.Builder
	ok(t, d.writeWorkbook(&out))
	book := must(excelize.OpenReader(strings.NewReader(out.String())))
	defer book.Close()
	if prompt := must(book.GetCellValue(itemsSheet, "B2")); prompt != "=1+1␛[2J" || must(book.GetCellFormula(itemsSheet, "B2")) != "" {
		t.Errorf("the prompt reads %q", prompt)
	}
	if got := strings.Join(slices.Concat(must(book.GetRows(longSheet))[1:]...), ""); got != long {
		t.Errorf("%d bytes of %d are shown", len(got), len(long))
	}
}

func FuzzSpanCell(f *testing.F) {
	f.Add("false: “Frost” #2\nnone\nunsupported: İ", "Frost İ frost\x00\xff")
	form := formsOf(must(Open(fixture)).Rubric)[3]
	f.Fuzz(func(t *testing.T, cell, response string) {
		value, _, err := form.read([]string{cell}, response)
		if err != nil {
			return
		}
		if _, err := form.Parse(value.String()); err != nil || !value.Fits(len([]rune(response))) {
			t.Errorf("%q in %q reads as %v", cell, response, value)
		}
	})
}
