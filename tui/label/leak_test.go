package label_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
)

// marker is one rare character, so that no wrapping or partial redraw can hide it.
const marker = "Ѫ"

func markedStudy(t *testing.T, rubric, responses, value string) *study.Study {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "folder"+marker)
	studytest.Must(t, os.Mkdir(dir, 0o777))
	write := func(name, content string) *ingest.Source {
		path := filepath.Join(dir, marker+name)
		studytest.Must(t, os.WriteFile(path, []byte(strings.ReplaceAll(content, "@", marker)), 0o666))
		return &ingest.Source{Paths: []string{path}}
	}
	items, labels, verdicts := "", "item,rater,criterion,value,note\n", "item,judge,criterion,value,rationale\n"
	for n := range 60 {
		items += fmt.Sprintf(`{"id": "id@%d", "prompt": "Ask x@-7b number %[1]d", %s, "topic": "@", "field@": 1, "intended_why": "@"}`+"\n", n, responses)
		labels += fmt.Sprintf("id@%d,rater@,q,%s,note@\n", n, value)
		verdicts += fmt.Sprintf("id@%d,judge@,q,%s,because@\n", n, value)
	}
	s, _, err := ingest.Create(t.Context(), dir, []byte(rubric), 0, write("items.jsonl", items))
	studytest.Must(t, err)
	_, err = ingest.Import(t.Context(), s, dataset.Labels, write("labels.csv", labels))
	studytest.Must(t, err)
	_, err = ingest.Import(t.Context(), s, dataset.Verdicts, write("verdicts.csv", verdicts))
	studytest.Must(t, err)
	return s
}

func TestNoKeyShowsAHiddenField(t *testing.T) {
	keys := []string{"enter", "tab", "shift+tab", "space", "backspace", "delete", "up", "down", "left", "right", "home", "end", "pgup", "pgdown"}
	for r := '!'; r <= '~'; r++ {
		if keys = append(keys, string(r)); 'a' <= r && r <= 'z' && r != 'c' {
			keys = append(keys, "ctrl+"+string(r))
		}
	}
	const single = `"model": "x@-7b", "response": "This is x@-7b speaking."`
	const pair = `"model_a": "x@-7b", "model_b": "y@-9b", "response_a": "From x@-7b.", "response_b": "From y@-9b."`
	for kind, c := range map[string]struct{ levels, responses, value string }{
		"scale": {"range: 1..5", single, "3"}, "multi": {"levels: [x, y]", single, "x"}, "span": {"levels: [x, y]", single, "[]"},
		"preference": {"question: Which?", pair, "a"},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := markedStudy(t, fmt.Sprintf("criteria: [{id: q, type: %s, %s}]", kind, c.levels), c.responses, c.value)
			term := open(t, s)
			term.Wait("[model]")
			for _, key := range keys {
				if key != "q" {
					term.Press(key, "esc")
				}
			}
			term.Press("q")
			studytest.Must(t, term.Exit())
			if !strings.Contains(ansi.Strip(term.Raw()), "saved ✓") {
				t.Fatal("no key was taken")
			}
			if before, _, found := strings.Cut(term.Raw(), marker); found {
				t.Fatalf("a hidden field was written after %q", before[max(0, len(before)-200):])
			}
		})
	}
}

func TestAFailedSaveDoesNotNameTheFolder(t *testing.T) {
	t.Parallel()
	s := markedStudy(t, "criteria: [{id: q, type: scale, range: 1..5}]", `"model": "x@-7b", "response": "Yes."`, "3")
	term := open(t, s)
	term.Wait("Rubric")
	studytest.Must(t, os.Remove(s.Store.Path()))
	term.Press("1")
	if shown := term.Wait("Not saved"); strings.Contains(term.Raw(), marker) {
		t.Fatal(shown)
	}
}
