package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jury/jury/internal/studytest"
)

// TestAStudyInFormat1Opens must pass in every later version, on these very files. A language model wrote
// the study's texts and gave its labels. An export may gain fields, but keeps those that it had.
func TestAStudyInFormat1Opens(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	studytest.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "format1"))))
	jury(t, dir, "check")
	rows := func(jsonl string) (all []map[string]json.RawMessage) {
		for line := range strings.Lines(jsonl) {
			all = append(all, nil)
			studytest.Must(t, json.Unmarshal([]byte(line), &all[len(all)-1]))
		}
		return all
	}
	for _, what := range []string{"items", "labels", "consensus", "verdicts"} {
		want, got := rows(readText(t, filepath.Join(dir, what+".jsonl"))), rows(jury(t, dir, "export", what, "--format", "jsonl"))
		if len(got) != len(want) {
			t.Fatalf("%s: %d rows, of %d", what, len(got), len(want))
		}
		for i := range want {
			for field, value := range want[i] {
				if !slices.Equal(got[i][field], value) {
					t.Errorf("%s, row %d: %s is %s, and was %s", what, i+1, field, got[i][field], value)
				}
			}
		}
	}
	if status := jury(t, dir, "status"); !strings.Contains(status, "model-d") {
		t.Errorf("the invitation is gone:\n%s", status)
	}
	term := atTerminal(t, dir, "label", "--as", "model-e")
	term.Wait("level good reworded")
	term.Press("enter")
	term.Wait("round 2", "0/2", "Response")
	term.Press("s")
	term.Wait("1/2", "saved ✓")
}
