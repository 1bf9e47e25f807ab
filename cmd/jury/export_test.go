package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
)

func TestExportThenImportGivesTheSameReport(t *testing.T) {
	const rubric = `criteria:
  - {id: grade, type: scale, range: 1..5}
  - {id: faults, type: multi, levels: [rude, wrong]}
  - {id: claims, type: span, levels: [doubtful]}
  - {id: better, type: preference}
`
	var items, labels, verdicts strings.Builder
	labels.WriteString("item,rater,criterion,value\n")
	verdicts.WriteString("item,judge,criterion,value\n")
	for n := range 24 {
		fmt.Fprintf(&items, `{"id":"%03d","prompt":"Sum %[1]d?","response":"=%[1]d, I think.","model":"m-%d"}`+"\n", n, n%3)
		fmt.Fprintf(&items, `{"id":"pair %d","prompt":"Pick %[1]d","response_a":"This.","response_b":"That one.","model_a":"m-0","model_b":"m-%d"}`+"\n", n, 1+n%2)
		for i, out := range []*strings.Builder{&labels, &labels, &verdicts} {
			who, turn := []string{"ana", "ben", "big"}[i], n+i*(n%4/3)
			fmt.Fprintf(out, "%03d,%s,grade,%d\n", n, who, 1+turn%5)
			fmt.Fprintf(out, "%03d,%s,faults,%s\n", n, who, []string{"[]", "rude", "rude|wrong"}[turn%3])
			fmt.Fprintf(out, `%03d,%s,claims,"[{""start"":%d,""end"":8}]"`+"\n", n, who, turn%5)
			fmt.Fprintf(out, "pair %d,%s,better,%s\n", n, who, []string{"a", "b", "tie"}[turn%3])
		}
	}
	s := studytest.New(t, rubric, "", items.String())
	files := t.TempDir()
	for kind, content := range map[string]string{"labels": labels.String(), "verdicts": verdicts.String()} {
		writeFile(t, filepath.Join(files, kind), content)
		jury(t, s.Dir, "import", kind, filepath.Join(files, kind))
	}
	r, err := review.For(s.As("ana"), review.Filter{}, false)
	studytest.Must(t, err)
	key := blind.CaseKey{Item: 7, Criterion: "grade"}
	c, err := r.Decide(key, blind.Decision{Value: rubrics.Number(1), Cause: record.CauseRubric})
	studytest.Must(t, err)
	c.Mine[0] = rubrics.Number(5)
	_, err = r.Relabel(key, blind.Vote{Answers: c.Mine})
	studytest.Must(t, err)

	want := jury(t, s.Dir, "report", "--format", "json")
	for _, format := range table.Formats {
		again := filepath.Join(t.TempDir(), s.Name())
		args := []string{"init", again, "--rubric", filepath.Join(s.Dir, "rubric.yaml")}
		for _, kind := range []string{"items", "labels", "consensus", "verdicts"} {
			path := filepath.Join(files, kind+"."+format)
			jury(t, s.Dir, "export", kind, "-o", path)
			args = append(args, path)
		}
		jury(t, files, args...)
		jury(t, again, "import", "labels", filepath.Join(files, "consensus."+format))
		got := strings.Split(jury(t, again, "report", "--format", "json"), "\n")
		for i, line := range strings.Split(want, "\n") {
			if got[i] != line {
				t.Fatalf("through %s, line %d of the report is\n%s\nand was\n%s", format, i+1, got[i], line)
			}
		}
	}
}
