package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
)

// workshop is a study in which a team calibrates. Item N has the id HIDDEN-N and the response "Reply N. …".
type workshop struct {
	testing.TB
	dir string
}

const workshopRubric = `# Agreed at the kick-off.
criteria:
  - id: intent
    type: scale
    question: Does it solve the problem?
    levels: # lowest first
      - value: 1
        definition: Off topic.
      - value: 2
        definition: No help.
      - value: 3
        definition: Some help. # too vague?
      - value: 4
        definition: Small gaps.
      - value: 5
        definition: Complete.
`

// newWorkshop takes labels as lines of "N,rater,criterion,value,note". A rubric with a preference gets pairs.
func newWorkshop(t testing.TB, rubric string, items int, labels string, flags ...string) workshop {
	t.Helper()
	from := t.TempDir()
	var lines strings.Builder
	for n := 1; n <= items; n++ {
		responses := `"response": "Reply %[1]d. I am HIDDEN-model-7b. चाय is tea.", "model": "HIDDEN-model-7b"`
		if strings.Contains(rubric, "preference") {
			responses = `"response_a": "Reply %[1]d. Apple", "response_b": "Reply %[1]d. Berry", "model_a": "HIDDEN-1", "model_b": "HIDDEN-2"`
		}
		fmt.Fprintf(&lines, `{"id": "HIDDEN-%[1]d", "prompt": "Question %[1]d?", `+responses+"}\n", n)
	}
	writeFile(t, filepath.Join(from, "items.jsonl"), lines.String())
	writeFile(t, filepath.Join(from, "r.yaml"), rubric)
	args := append([]string{"init", "study", "items.jsonl", "--rubric", "r.yaml"}, flags...)
	if labels != "" {
		rows := regexp.MustCompile(`(?m)^\d`).ReplaceAllString(labels, "HIDDEN-$0")
		writeFile(t, filepath.Join(from, "labels.csv"), "item,rater,criterion,value,note\n"+rows)
		args = append(args, "labels.csv")
	}
	jury(t, from, args...)
	return workshop{t, filepath.Join(from, "study")}
}

func (w workshop) run(args ...string) string {
	w.Helper()
	return jury(w, w.dir, args...)
}

func (w workshop) terminal(args ...string) *termtest.Terminal {
	w.Helper()
	return termtest.Start(w, exec.Command("jury", append([]string{"-C", w.dir}, args...)...), 100, 30)
}

func (w workshop) serve() *sshtest.Server {
	w.Helper()
	s, err := study.Open(w.dir)
	if err != nil {
		w.Fatal(err)
	}
	return sshtest.Serve(w, s, app.Home)
}

// visit signs a rater in over SSH, and presses a key on their home screen.
func (w workshop) visit(server *sshtest.Server, name, key string) *termtest.Terminal {
	w.Helper()
	term := server.Join(w, name, false, 100, 30)
	term.Wait("enter open")
	term.Press(key)
	return term
}

// exported lists some columns of an export, a row to a string, sorted.
func (w workshop) exported(what string, columns ...string) (rows []string) {
	w.Helper()
	table, err := csv.NewReader(strings.NewReader(w.run("export", what, "--format", "csv"))).ReadAll()
	if err != nil {
		w.Fatal(err)
	}
	for _, row := range table[min(1, len(table)):] {
		cells := make([]string, len(columns))
		for i, column := range columns {
			at := slices.Index(table[0], column)
			if at < 0 {
				w.Fatalf("no column %s among %v", column, table[0])
			}
			cells[i] = strings.TrimPrefix(row[at], "HIDDEN-")
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	slices.Sort(rows)
	return rows
}

func (w workshop) expect(got []string, want ...string) {
	w.Helper()
	if !slices.Equal(got, want) {
		w.Errorf("got  %q\nwant %q", got, want)
	}
}

func (w workshop) rubric() string {
	w.Helper()
	text, err := os.ReadFile(filepath.Join(w.dir, "rubric.yaml"))
	if err != nil {
		w.Fatal(err)
	}
	return string(text)
}

// never fails if a terminal was ever sent one of these texts.
func (w workshop) never(term *termtest.Terminal, texts ...string) {
	w.Helper()
	for _, text := range texts {
		if strings.Contains(term.Raw(), text) || strings.Contains(term.Text(), text) {
			w.Errorf("%q reached this terminal:\n%s", text, term.Text())
		}
	}
}

// enterLine replaces the line being typed, and presses enter.
func enterLine(term *termtest.Terminal, text string) {
	term.Press("ctrl+u")
	term.Paste(text)
	term.Press("enter")
}

// everyType has one criterion of each type, two answers to it, and the keys that give each.
var everyType = []struct {
	name, criterion string
	first, second   typedAnswer
}{
	{"range", "type: scale, range: 0..100", typedAnswer{"7 3 enter", "73", "73"}, typedAnswer{"1 9 enter", "19", "19"}},
	{"choice", "type: choice, levels: [code, maths]", typedAnswer{"1", "code", "code"}, typedAnswer{"2", "maths", "maths"}},
	{"multi", "type: multi, levels: [rude, wrong, long]", typedAnswer{"1 3 enter", "long, rude", "long|rude"}, typedAnswer{"0", "none of these", ""}},
	{
		"span", "type: span, levels: [wrong]", // the offsets are those of the original, past a mask
		typedAnswer{"/ च enter right 1 enter", "wrong “चाय”", `[{"start":31,"end":34,"label":"wrong"}]`},
		typedAnswer{"1 enter", "wrong “Reply”", `[{"start":0,"end":5,"label":"wrong"}]`},
	},
}

type typedAnswer struct{ keys, shown, stored string }

func (a typedAnswer) give(term *termtest.Terminal) { term.Press(strings.Fields(a.keys)...) }

func (a typedAnswer) cell() string { return `"` + strings.ReplaceAll(a.stored, `"`, `""`) + `"` }
