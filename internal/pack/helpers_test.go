package pack

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

const plainRubric = `criteria:
  - {id: quality, type: scale, question: How good is it?, levels: [1, 2, 3, 4, 5]}
`

const fullRubric = `instructions: Judge what the response does for the gardener.
criteria:
  - {id: quality, type: scale, question: How good is it?, levels: [bad, okay, good]}
  - {id: fault, type: choice, question: What is wrong?, levels: [wrong, other], when: {quality: bad}, require_note: other}
  - {id: tone, type: multi, question: Which apply?, levels: [curt, vague]}
  - {id: claims, type: span, question: Mark the doubtful claims., levels: [false, unsupported]}
  - {id: trust, type: scale, question: How far would you trust it?, range: 0..100}
  - {id: better, type: preference, question: Which is better?}
`

// The response of a single item holds a model's id, so that offsets on its card differ from the original's.
func response(n int) string {
	return fmt.Sprintf("Per orchid-9b-chat, bed %d needs water. Frost helps basil. Add water.", n)
}

// newStudy has single items and pairs. In every pair, response a is the long one.
func newStudy(t testing.TB, rubric string, singles, pairs int) *study.Study {
	t.Helper()
	var one, two strings.Builder
	for n := range singles {
		fmt.Fprintf(&one, `{"id":"secret-id-%d","prompt":"Bed %[1]d?","response":%q,"model":"orchid-9b-chat","batch":"secret-batch"}`+"\n", n, response(n))
	}
	for n := range pairs {
		fmt.Fprintf(&two, `{"id":"secret-pair-%d","prompt":"Pot %[1]d?","response_a":"A long answer on pot %[1]d.","response_b":"Short %[1]d.","model_a":"orchid-9b-chat","model_b":"fern-2b"}`+"\n", n)
	}
	dir := t.TempDir()
	var src ingest.Source
	for i, content := range []string{one.String(), two.String()} {
		if path := filepath.Join(dir, fmt.Sprint(i, ".jsonl")); content != "" {
			ok(t, os.WriteFile(path, []byte(content), 0o666))
			src.Paths = append(src.Paths, path)
		}
	}
	s, _, err := ingest.Create(t.Context(), filepath.Join(dir, "study"), []byte(rubric), 0, &src)
	ok(t, err)
	return s
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is for calls that fail only if the test is wrong.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func refusedWith(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || problem.Remedy(err) == "" {
		t.Fatalf("got %v, want an error about %q with a remedy", err, words)
	}
}

func configure(t testing.TB, s *study.Study, yaml string) {
	t.Helper()
	ok(t, os.WriteFile(filepath.Join(s.Dir, study.SettingsFile), []byte(yaml), 0o666))
	ok(t, s.Reload())
}

func write(t testing.TB, s *study.Study, order Order) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	order.Lease = time.Hour
	_, err := Write(s, path, order)
	ok(t, err)
	return path
}

func copyOf(t testing.TB, path string) string {
	to := filepath.Join(t.TempDir(), "copy")
	ok(t, os.WriteFile(to, must(os.ReadFile(path)), 0o666))
	return to
}

func twin(t testing.TB, s *study.Study) *study.Study {
	dir := filepath.Join(t.TempDir(), "twin")
	ok(t, os.CopyFS(dir, os.DirFS(s.Dir)))
	return must(study.Open(dir))
}

func deskOf(path string) *Desk     { return must(must(Open(path)).Desk()) }
func reviewOf(path string) *Review { return must(must(Open(path)).Review()) }

// desk is what a pack's desk and a study's have in common.
type desk interface {
	Turn() (blind.Turn, error)
	Answer(blind.Answer) (blind.Turn, error)
}

// say answers the card in front of the rater, with pairs of criterion and value.
func say(d desk, pairs ...string) (turn blind.Turn) {
	for pair := range slices.Chunk(pairs, 2) {
		turn = must(d.Turn())
		value := must(turn.Criteria[turn.Index(pair[0])].Parse(pair[1]))
		turn = must(d.Answer(blind.Answer{Criterion: pair[0], Value: value, Duration: 3 * time.Second}))
	}
	return turn
}

func sayToAll(d desk, quality string) {
	for must(d.Turn()).Stage == blind.Working {
		say(d, "quality", quality)
	}
}

// outcome spells all that a study's log adds up to, in an order that does not depend on the log's.
func outcome(s *study.Study) (lines []string) {
	l := must(s.Ledger())
	for _, label := range l.Labels {
		lines = append(lines, fmt.Sprintf("%s %s %s=%s blind=%t current=%t round=%d note=%s",
			l.Item(label.Item).ID, label.Rater, label.Criterion, label.Value, label.Blind, label.Current, label.Round, label.Note))
	}
	for kind, events := range map[string][]*record.Event{"skip": l.Skips, "flag": l.Flags, "comment": l.Comments, "settled": l.Settlements} {
		for _, e := range events {
			lines = append(lines, fmt.Sprintf("%s %s %s %s %s", l.Item(e.Item).ID, e.Rater, kind, e.Value, e.Note))
		}
	}
	slices.Sort(lines)
	return lines
}

func count(lines []string, part string) (n int) {
	for _, line := range lines {
		if strings.Contains(line, part) {
			n++
		}
	}
	return n
}

func expect(t testing.TB, s *study.Study, counts map[string]int) {
	t.Helper()
	lines := outcome(s)
	for part, want := range counts {
		if got := count(lines, part); got != want {
			t.Errorf("%d lines hold %q, want %d, in:\n%s", got, part, want, strings.Join(lines, "\n"))
		}
	}
}

func spanOver(text, words, label string) rubrics.Value {
	start := strings.Index(text, words)
	return rubrics.Marked(rubrics.Span{Start: start, End: start + len(words), Label: label})
}
