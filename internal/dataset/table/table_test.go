package table

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/jury/jury/internal/problem"
)

// readAll returns the header and then every row, as text.
func readAll(content []byte, options Options) ([][]string, error) {
	options.Stdin = bytes.NewReader(content)
	options.Known = func(name string) bool { return name == "id" || name == "text" }
	f, err := Open(Stdin, options)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var rows [][]string
	err = f.Each(func(row *Row) error {
		cells := make([]string, len(f.Columns))
		for i := range cells {
			cells[i] = row.Text(i)
		}
		rows = append(rows, cells)
		return nil
	})
	return append([][]string{f.Columns}, rows...), err
}

func wantRows(t *testing.T, content []byte, options Options, want string) {
	t.Helper()
	if rows, err := readAll(content, options); err != nil || fmt.Sprint(rows) != want {
		t.Errorf("got %v, %v; want %s", rows, err, want)
	}
}

func written(t rapid.TB, format string, texts ...string) []byte {
	var out bytes.Buffer
	w, err := NewWriter(&out, format, []string{"id", "text"})
	for i := 0; i < len(texts) && err == nil; i++ {
		err = w.Write([]Cell{JSON(fmt.Sprint(i)), String(texts[i])})
	}
	if err != nil || w.Close() != nil {
		t.Fatalf("writing %s: %v", format, err)
	}
	return out.Bytes()
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"=", "'", "\"", ",", "\t", "\n", "\r", " ", "-", "1", "007", "@", "é", "😀", "_x000D_", "\x1b", "<a>", "\\", "NaN", "```"})
	for _, format := range Formats {
		t.Run(format, rapid.MakeCheck(func(t *rapid.T) {
			texts := rapid.SliceOfN(rapid.Map(rapid.SliceOfN(awkward, 0, 5), func(parts []string) string { return strings.Join(parts, "") }), 1, 6).Draw(t, "texts")
			rows, err := readAll(written(t, format, texts...), Options{})
			if err != nil || len(rows) != len(texts)+1 {
				t.Fatalf("got %q, %v", rows, err)
			}
			for i, text := range texts {
				if format == "xlsx" {
					text = strings.ReplaceAll(text, "\x1b", "␛")
				}
				if rows[i+1][1] != text {
					t.Fatalf("%q came back as %q", text, rows[i+1][1])
				}
			}
		}))
	}
}

func TestRecordsMayStraddleChunks(t *testing.T) {
	var texts []string
	for i := range 3000 {
		texts = append(texts, strings.Repeat("é\"😀\n", i%40))
	}
	texts[1500] = strings.Repeat("한\\", 3*chunkSize)
	for _, format := range []string{"csv", "jsonl", "json"} {
		rows, err := readAll(written(t, format, texts...), Options{})
		if err != nil || !slices.EqualFunc(rows[1:], texts, func(row []string, text string) bool { return row[1] == text }) {
			t.Errorf("%s: %d rows, %v", format, len(rows), err)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	if got := string(written(t, "csv", "=1+1", "-2", "@x", "- a")); got != "id,text\n0,'=1+1\n1,-2\n2,'@x\n3,'- a\n" {
		t.Errorf("got %q", got)
	}
	book, err := excelize.OpenReader(bytes.NewReader(written(t, "xlsx", "=1+1")))
	if err != nil {
		t.Fatal(err)
	}
	formula, _ := book.GetCellFormula("Sheet1", "B2")
	if text, _ := book.GetCellValue("Sheet1", "B2"); formula != "" || text != "=1+1" {
		t.Errorf("the cell has the formula %q and the text %q", formula, text)
	}
	w, _ := NewWriter(io.Discard, "xlsx", []string{"text"})
	if err := w.Write([]Cell{String(strings.Repeat("x", 40_000))}); err == nil {
		t.Error("a text too long for a cell was cut silently")
	}
}

func TestWorkbookWithACoverAndATitle(t *testing.T) {
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Read me", "first"})
	_, _ = book.NewSheet("Data")
	_ = book.SetSheetRow("Data", "A1", &[]any{"Week 3"})
	_ = book.SetSheetRow("Data", "B3", &[]any{"id", "text"})
	_ = book.SetSheetRow("Data", "B5", &[]any{1, 3.75})
	rounded, _ := book.NewStyle(&excelize.Style{NumFmt: 1})
	_ = book.SetCellStyle("Data", "C5", "C5", rounded)
	content, _ := book.WriteToBuffer()
	wantRows(t, content.Bytes(), Options{}, "[[ id text] [ 1 3.75]]")
	if _, err := readAll(content.Bytes(), Options{Sheet: "Nope"}); !strings.Contains(problem.Remedy(err), "Sheet1, Data") {
		t.Errorf("got %v", err)
	}
}

func TestParquet(t *testing.T) {
	type message struct {
		Role string `parquet:"role"`
	}
	type record struct {
		Text     *string   `parquet:"text,optional"`
		Score    float64   `parquet:"score"`
		Messages []message `parquet:"messages,list"`
	}
	var out bytes.Buffer
	if err := parquet.Write(&out, []record{{new("a<b"), 4, []message{{"user"}}}, {nil, math.NaN(), nil}}); err != nil {
		t.Fatal(err)
	}
	wantRows(t, out.Bytes(), Options{}, `[[text score messages] [a<b 4 [{"role":"user"}]] [  []]]`)
	if _, err := readAll(out.Bytes()[:out.Len()/2], Options{}); problem.Remedy(err) == "" {
		t.Errorf("half a file gives %v", err)
	}
}

func TestDatesInParquetAreNotCounts(t *testing.T) {
	type run struct {
		Day int32 `parquet:"day,date"`
	}
	type record struct {
		At    int64 `parquet:"at,timestamp(microsecond)"`
		Count int64 `parquet:"count"`
		Runs  []run `parquet:"runs,list"`
	}
	var out bytes.Buffer
	if err := parquet.Write(&out, []record{{1704461405250000, 19727, []run{{19727}}}}); err != nil {
		t.Fatal(err)
	}
	wantRows(t, out.Bytes(), Options{}, `[[at count runs] [2024-01-05 13:30:05.25 19727 [{"day":"2024-01-05"}]]]`)
}

func TestJSONDocuments(t *testing.T) {
	wantRows(t, []byte(`// made by hand`+"\n"+`{"tags":["x"],"data":[{"id":1,"text":"NaN"},{"id":-Infinity}]}`), Options{}, "[[id text] [1 NaN] [ ]]")
	wantRows(t, []byte(`{"run":{"cases":[{"id":1}]}}`), Options{Records: "run.cases"}, "[[id] [1]]")
	wantRows(t, []byte(`{"results":[{"a":1}]} {"results":[]}`), Options{}, `[[results] [[{"a":1}]] [[]]]`)
	wantRows(t, []byte(`{"id":[1,2],"text":["a","b"]}`), Options{}, "[[id text] [1 a] [2 b]]")
	wantRows(t, []byte(`{"id":{"0":1,"1":2},"text":{"0":"a","1":null}}`), Options{}, "[[id text] [1 a] [2 ]]")
}

func TestInputPastALimitIsRefused(t *testing.T) {
	gzipped := func(content string, times int) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = io.WriteString(w, content)
		w.Close()
		return strings.Repeat(out.String(), times)
	}
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: 1 << 40})
	archive.Close()
	megabyte := strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct{ content, cause string }{
		"nesting":       {`{"id":` + strings.Repeat("[", 100_000), "nested more than 200"},
		"a JSON record": {gzipped(`{"id":"`, 1) + gzipped(megabyte, 70), "larger than 64 MB"},
		"a CSV row":     {gzipped("id,text\n1,\"", 1) + gzipped(megabyte, 70), "larger than 64 MB"},
		"columns":       {"id,text\n1" + strings.Repeat(",", 20_000), "more than 16384"},
		"gzip":          {gzipped("id,text\n", 1) + gzipped(`1,"`+megabyte+"\"\n", 300), "unpacks to more"},
		"zip":           {bomb.String(), "unpacks to more"},
	} {
		path := filepath.Join(t.TempDir(), "input")
		_ = os.WriteFile(path, []byte(c.content), 0o600)
		f, err := Open(path, Options{})
		if err == nil {
			err = f.Each(func(*Row) error { return nil })
			f.Close()
		}
		if err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
