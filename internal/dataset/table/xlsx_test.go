package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/jury/jury/internal/problem"
)

// bookOf wraps the XML of a sheet and of its shared strings.
func bookOf(sheet, shared string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"xl/workbook.xml": `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/s.xml"/>` +
			`<Relationship Id="b" Type="x/sharedStrings" Target="t.xml"/></Relationships>`,
		"xl/s.xml": sheet, "xl/t.xml": shared,
	} {
		part, _ := archive.Create(name)
		_, _ = io.WriteString(part, content)
	}
	archive.Close()
	return out.Bytes()
}

const (
	oddSheet = "\ufeff" + `<?xml version="1.0"?><x:worksheet><x:sheetData>
<x:row><x:c t='s'><x:v>0</x:v></x:c><x:c t="inlineStr"><x:is><x:t>text</x:t></x:is></x:c></x:row>
<row r="3" note="a>b"><c r="A3"><v>4.0999999999999996</v></c><c r = "B3" t="s"><v>2</v></c></row>
<row><c t="b"><v>0</v></c><c t="str"><f>A1&amp;"x"</f><v>a<!-- <c> --><![CDATA[&lt;]]>&#233;_xD83D__xDE00__x005F_x0041_</v></c></row>
<row/><row><c r="A9" s="1"/><c t="e"><v>#N/A</v></c><c r="XFD9" t="s"><v>1</v></c></row>
</x:sheetData></x:worksheet>`
	oddStrings = `<sst><si><t>id</t></si><si/><si><r><rPr><b/></rPr><t>東</t></r><r><t xml:space="preserve"> 京</t></r><rPh><t>トウ</t></rPh></si></sst>`
)

func TestWorkbooksAsOtherProgramsWriteThem(t *testing.T) {
	wantRows(t, bookOf(oddSheet, oddStrings), Options{}, "[[id text] [4.1 東 京] [false a&lt;é😀_x0041_] [ #N/A]]")
}

func TestDatesInAWorkbookAreNotCountsOfDays(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		book := excelize.NewFile()
		_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
		_ = book.SetSheetRow("Sheet1", "A1", &[]any{"id", "text"})
		day := map[bool]float64{false: 45296, true: 43834}[from1904]
		for i, c := range []struct {
			value float64
			style excelize.Style
		}{
			{day, excelize.Style{NumFmt: 14}},
			{day + 0.5625, excelize.Style{CustomNumFmt: new(`[$-de-DE]d\. mmmm yyyy`)}},
			{0.5625, excelize.Style{NumFmt: 20}},
			{4, excelize.Style{CustomNumFmt: new(`[Red]0.0 "days"`)}},
			{4, excelize.Style{CustomNumFmt: new(`0 pts`)}},
			{1.5, excelize.Style{CustomNumFmt: new(`[h]:mm`)}},
		} {
			style, _ := book.NewStyle(&c.style)
			_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{i, c.value})
			_ = book.SetCellStyle("Sheet1", fmt.Sprint("B", i+2), fmt.Sprint("B", i+2), style)
		}
		content, _ := book.WriteToBuffer()
		wantRows(t, content.Bytes(), Options{}, "[[id text] [0 2024-01-05] [1 2024-01-05 13:30:00] [2 13:30:00] [3 4] [4 4] [5 1.5]]")
	}
}

func TestSharedStringsOutgrowMemory(t *testing.T) {
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"id", "text"})
	text := func(row int) string { return fmt.Sprint(strings.Repeat("x", 30_000), row) }
	const count = stringsInMemory/30_000 + 20
	for row := range count {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", row+2), &[]any{row, text(row)})
	}
	content, _ := book.WriteToBuffer()
	rows, err := readAll(content.Bytes(), Options{})
	if err != nil || len(rows) != count+1 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	for row, cells := range rows[1:] {
		if !slices.Equal(cells, []string{fmt.Sprint(row), text(row)}) {
			t.Fatalf("row %d holds another text", row)
		}
	}
}

func TestOneLongTextInEveryCellIsRefused(t *testing.T) {
	sheet := `<row><c><v>1</v></c></row>` + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 300)
	if _, err := readAll(bookOf(sheet, "<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>"), Options{}); err == nil || !strings.Contains(err.Error(), "unpacks to more") {
		t.Errorf("got %v", err)
	}
}

func FuzzWorkbook(f *testing.F) {
	f.Add(oddSheet, oddStrings)
	f.Add(`<row><c t="s"><v>-1</v></c><c r="ZZZZZZ1"><v>1e999</v><`, `<si><t>_x`)
	f.Fuzz(func(t *testing.T, sheet, shared string) {
		if _, err := readAll(bookOf(sheet, shared), Options{}); err != nil && problem.Remedy(err) == "" {
			t.Errorf("no remedy for: %v", err)
		}
	})
}
