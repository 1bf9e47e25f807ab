package dataset

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/jury/jury/rubrics"
)

func TestLabelsAsPeopleSaveThem(t *testing.T) {
	const clean = "item,rater,criterion,value\n1,zoë,q,3.5\n2,ben,q,0\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	_, _ = zipper.Write([]byte(clean))
	zipper.Close()
	for name, content := range map[string]string{
		"clean":        clean,
		"bom and crlf": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"lone cr":      strings.ReplaceAll(clean, "\n", "\r"),
		"utf-16 tabs":  utf16,
		"gzip":         packed.String(),
		"semicolons":   "sep=;\nitem;rater;criterion;value\n1;zoë;q;3,5\n;;;\n2;ben;q;0",
		"title":        "Ratings, week 3,,,\nModel,gpt\n\n" + clean,
		"spaces":       " Item , RATER , Criterion , Value \n1, zoë , q, \"3.5\"\n  \n2, ben, q, 0\n",
		"fence":        "```csv\n" + clean + "```\n",
		"decomposed":   strings.ReplaceAll(clean, "ë", "e\u0308"),
		"data frame":   ",value,criterion,annotator,item_id,\n0,3.5,q,zoë,1.0,\n1,0,q,ben,2.0,\n",
		"joined":       "item,rater,criterion,value\n1,zoë,q,3.5\nitem,rater,criterion,value\n2,ben,q,0\n",
		"jsonl":        `{"item":1,"rater":"zo\u00eb","criterion":"q","value":3.5}` + "\n\n" + `{"value":0,"item":"2","rater":"ben","criterion":"q"}`,
		"json":         `{"v":1,"labels":[{"item":1,"rater":"zoë","criterion":"q","value":3.5},{"item":2,"rater":"ben","criterion":"q","value":0},]}`,
		"wide":         "item,criterion,zoë,ben\n1,q,3.5,\n2,q,,0\n",
		"by criterion": "item,rater,q\n1,zoë,3.5\n2,ben,0\n",
	} {
		t.Run(name, func(t *testing.T) {
			wantLabels(t, read(t, Options{Want: Labels}, save(t, "labels", content)), "1/zoë/q=3.5 2/ben/q=0")
		})
	}
}

func TestLabelShapes(t *testing.T) {
	for _, c := range []struct {
		name, content string
		options       Options
		want          string
	}{
		{"wide, with metadata", "id,topic,ana,ben,mean\nx,code,good,good,1\ny,maths,bad,good,1\n", Options{}, "x/ana/=good x/ben/=good y/ana/=bad y/ben/=good"},
		{"wide, without ids", "ana,ben\n1,2\n3,3\n", Options{}, "1/ana/=1 1/ben/=2 2/ana/=3 2/ben/=3"},
		{"wide JSON that meets a rater late", strings.Repeat(`{"item":"x","a":null,"b":null}`, 150) + `{"item":"y","c":2}`, Options{Want: Labels}, "y/c/=2"},
		{"score lists", `[{"id":"x","question":"Why?","response":"So.","human_scores":[4,NaN],"rater_ids":["ana","ben"]}]`, Options{}, "x/ana/=4 x/ben/=null"},
		{"verdicts", "item,judge,criterion,value\nx,gpt,q,\n", Options{}, "!x/gpt/q="},
		{"one rater's file", "id,score\nx,4\n", Options{Want: Labels, Criterion: "q"}, "x/sheet/q=4"},
		{"a list of options", `{"item":"x","rater":"a","value":["p","q"]}`, Options{}, "x/a/=p|q"},
		{"beside items", "id,prompt,response,rater,clarity,topic\nx,p,r,ana,4,code\n", Options{Criteria: []string{"clarity"}}, "x/ana/clarity=4"},
		{"respelled", "id,r1,r2\nx,1,0\n", Options{Fields: Fields{Raters: []string{"r1", "r2"}}, Values: map[string]string{"1": "a", "0": "tie"}}, "x/r1/=a x/r2/=tie"},
	} {
		t.Run(c.name, func(t *testing.T) { wantLabels(t, read(t, c.options, save(t, "sheet.txt", c.content)), c.want) })
	}
}

func TestFaultyLabelsNameTheCause(t *testing.T) {
	const header = "item,rater,criterion,value\n"
	for content, phrases := range map[string][]string{
		"":                                {"no rows"},
		header:                            {"no rows"},
		header + "1,zo\xeb,q,1\n":         {":2:", "UTF-8", "--encoding"},
		header + "1,a,q,1\n,a,q,2\n":      {":3:", "no item"},
		header + "NaN,a,q,2\n":            {":2:", "missing value"},
		header + "1,a,q,3,5\n":            {":2:", "5 cells"},
		header + "1,a,q,1\n2,\"a,q,3\n":   {":3:", "never closed"},
		"item,rater,value,value\n1,a,1,2": {"two columns"},
		"rater,value\nana,1\n":            {"--id"},
		`{"item":1,"human_scores":[1,2],"rater_ids":["a"]}`: {":1:", "2 values"},
	} {
		_, err := tryRead(Options{Want: Labels}, save(t, "labels.csv", content))
		wantFault(t, err, append(phrases, "labels.csv")...)
	}
}

func TestNamedEncodingAndStandardInput(t *testing.T) {
	options := Options{Encoding: "windows-1252", Stdin: strings.NewReader("item,rater,value\n1,zo\xeb,2\n")}
	wantLabels(t, read(t, options, "-"), "1/zoë/=2")
}

func TestOnlyTheCriterionSaysWhatIsMissing(t *testing.T) {
	plain, _ := rubrics.NewCriterion("q", rubrics.Choice, "0", "false", "no", "None")
	withNA, _ := rubrics.NewCriterion("q", rubrics.Choice, "yes", "NA")
	for _, c := range []struct {
		criterion  *rubrics.Criterion
		text, want string
	}{
		{&plain, "0", "0"}, {&plain, "0.0", "0"}, {&plain, "FALSE", "false"}, {&plain, "no", "no"}, {&plain, "None", "None"},
		{&plain, "NA", ""}, {&plain, "NaN", ""}, {&plain, "", ""}, {&withNA, "na", "NA"},
	} {
		if got, err := (&Label{Value: c.text}).Answer(c.criterion); err != nil || got.String() != c.want {
			t.Errorf("%q gives %q, %v; want %q", c.text, got, err, c.want)
		}
	}
	_, err := (&Label{File: "l.csv", Line: 7, Value: "maybe"}).Answer(&withNA)
	wantFault(t, err, "l.csv:7:", "maybe", "yes, NA")
}

func TestExportedColumnsAreRead(t *testing.T) {
	f, err := Open(save(t, "l.csv", "item,rater,criterion,value,note,round,blind,seconds,left,model\nx,a,q,1,'=why,2,false,1.5,b,m\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	err = f.Labels(func(l *Label) error {
		if l.Note != "=why" || l.Round != 2 || !l.Informed || l.Duration != 1500*time.Millisecond || !l.Swapped || fmt.Sprint(l.Fields()) != "[{model m}]" {
			t.Errorf("got %+v with %v", l, l.Fields())
		}
		return nil
	})
	if err != nil || f.Summary().Labels != 1 {
		t.Errorf("read %d labels: %v", f.Summary().Labels, err)
	}
}

func longCSV(t testing.TB, rows int) *File {
	var text strings.Builder
	text.WriteString("item,rater,criterion,value\n")
	for i := range rows {
		fmt.Fprintf(&text, "item%d,rater%d,quality,%d\n", i/3, i%3, i%5+1)
	}
	f, err := Open(save(t, "labels.csv", text.String()), Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func TestLongCSVDoesNotAllocatePerRow(t *testing.T) {
	f := longCSV(t, 30_000)
	allocations := testing.AllocsPerRun(1, func() { _ = f.Labels(func(*Label) error { return nil }) })
	if allocations > 200 || f.Summary().Labels != 30_000 {
		t.Errorf("%v allocations for %d rows", allocations, f.Summary().Labels)
	}
}

func BenchmarkMillionLabels(b *testing.B) {
	f := longCSV(b, 1_000_000)
	for b.Loop() {
		if err := f.Labels(func(*Label) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
