package ingest_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

const everyType = `criteria:
  - {id: grade, type: scale, levels: [{value: -1}, {value: 0}, {value: 1}]}
  - {id: kind, type: choice, levels: [{value: None}, {value: "false"}, {value: NA}]}
  - {id: faults, type: multi, levels: [{value: rude}, {value: wrong}]}
  - {id: errors, type: span, levels: [{value: typo}]}
  - {id: better, type: preference}
`

const awkwardItems = `{"id": "007", "prompt": "=1+1", "response": "@SUM(A1)\n\"two\", lines", "model": "m-1", "topic": "-sums", "metadata": {"system": "x"}}
{"id": "b", "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "नमस्ते"}, {"role": "assistant", "content": "안녕 <b>"}], "context": "c", "reference": "r", "model": "m-2"}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprint(err, "\n", problem.Remedy(err)))
	}
	return value
}

func save(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func create(t testing.TB, rubric string, paths ...string) *study.Study {
	t.Helper()
	s, _, err := ingest.Create(t.Context(), t.TempDir(), []byte(rubric), 0, &ingest.Source{Paths: paths})
	return must(s, err)
}

func mixedStudy(t *testing.T) *study.Study {
	first, second, _ := strings.Cut(awkwardItems, "\n")
	return create(t, everyType, save(t, "a.jsonl", first), save(t, "b.jsonl", second),
		save(t, "pairs.csv", "id,prompt,response_a,response_b,model_a,model_b\npair,p,left,,m-1,m-2\n"))
}

func importLabels(t *testing.T, s *study.Study, src ingest.Source) (*ingest.Result, error) {
	return ingest.Import(t.Context(), s, dataset.Labels, &src)
}

func update(t *testing.T, s *study.Study, fn func(*store.Tx) error) {
	t.Helper()
	if err := s.Store.Update(fn); err != nil {
		t.Fatal(err)
	}
}

// repeatRound closes the round, and opens another of the same items.
func repeatRound(tx *store.Tx) error {
	round := must(tx.LatestRound())
	slots := must(tx.Order(round))
	round.Closed = time.Now()
	next := record.Round{Number: round.Number + 1, Opened: time.Now(), Repeat: true, Version: round.Version}
	return errors.Join(tx.PutRound(round), tx.ExtendRound(&next, slots))
}

// labelAtRandom logs labels of every purpose, changes of mind, withdrawals and exposures, in three rounds and outside any.
func labelAtRandom(t *testing.T, s *study.Study, random *rand.Rand) {
	rubric, _ := s.Rubric()
	answers := map[string][]string{
		"grade": {"-1", "0", "1"}, "kind": {"None", "false", "NA"}, "faults": {"", "rude", "rude|wrong"},
		"errors": {"[]", `[{"start":0,"end":2,"label":"typo"}]`}, "better": {"a", "b", "tie", "both-bad"},
	}
	update(t, s, func(tx *store.Tx) error {
		for round := 1; round <= 3; round++ {
			for range 40 {
				e := record.Event{Kind: record.KindLabel, Round: round, Version: 1, Item: record.ItemNo(1 + random.IntN(3)), Rater: []string{"ana", "Bo Ek", "cy"}[random.IntN(3)]}
				asked := rubric.For(len(must(tx.Head(e.Item)).Lengths))
				c := asked[random.IntN(len(asked))]
				e.Criterion, e.Value = c.ID, must(c.Parse(answers[c.ID][random.IntN(len(answers[c.ID]))]))
				e.Note, e.Duration = []string{"", "=cmd, \"so\"\nthere"}[random.IntN(2)], time.Duration(random.IntN(9000))*time.Millisecond
				e.Swapped = c.Type == rubrics.Preference && random.IntN(2) == 0
				if e.Purpose = record.Purpose(max(0, random.IntN(12)-8)); e.Purpose == record.Practice {
					e.Target = c.Levels[0].Value
				}
				switch random.IntN(8) {
				case 0:
					e.Round = 0
				case 1:
					e.Undo, e.Value = true, rubrics.Value{}
				}
				if random.IntN(25) == 0 {
					e = record.Event{Kind: record.KindExposure, Topic: record.SawLabels, Item: e.Item, Rater: e.Rater, Round: round}
				}
				if err := tx.Append(&e); err != nil {
					return err
				}
			}
			if round < 3 {
				if err := repeatRound(tx); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// facts lists all that a report can depend on.
func facts(s *study.Study) []string {
	var all []string
	ledger := must(s.Ledger())
	for _, l := range ledger.Labels {
		all = append(all, fmt.Sprintf("%s %s %s %q round %d %s blind %v current %v %q %v %v %q",
			ledger.Item(l.Item).ID, l.Rater, l.Criterion, l.Value, l.Round, l.Purpose, l.Blind, l.Current, l.Note, l.Duration, l.Swapped, l.Target))
	}
	for _, h := range ledger.Items {
		all = append(all, fmt.Sprint(h.ID, h.Digest, h.Models, h.Meta))
	}
	slices.Sort(all)
	return append(all, fmt.Sprint(len(ledger.Rounds), " rounds"))
}

func exported(t *testing.T, s *study.Study, format string) (items, labels string) {
	var a, b bytes.Buffer
	must(export.Target{Out: &a, Format: format}.Items(must(s.Heads()), s.Store.EachItem))
	must(export.Target{Out: &b, Format: format}.Labels(must(s.Ledger())))
	return save(t, "items."+format, a.String()), save(t, "labels."+format, b.String())
}

func TestExportThenImportKeepsEveryFact(t *testing.T) {
	for seed := range uint64(20) {
		format := table.Formats[seed%uint64(len(table.Formats))]
		s := mixedStudy(t)
		labelAtRandom(t, s, rand.New(rand.NewPCG(seed, 0)))
		items, labels := exported(t, s, format)
		copied := create(t, everyType, items)
		must(importLabels(t, copied, ingest.Source{Paths: []string{labels}}))
		want, got := facts(s), facts(copied)
		for i := range want {
			if i >= len(got) || got[i] != want[i] {
				t.Fatalf("seed %d, %s: %d facts for %d, and\n got %s\nwant %s", seed, format, len(got), len(want), got[min(i, len(got)-1)], want[i])
			}
		}
		for _, into := range []*study.Study{s, copied} {
			if result := must(ingest.Import(t.Context(), into, 0, &ingest.Source{Paths: []string{labels, items}})); result.Import.Number != 0 {
				t.Fatalf("seed %d, %s: importing again gave %q", seed, format, result.Lines())
			}
		}
	}
}

func TestLabelsUnderOtherLevelsAreNeverPooled(t *testing.T) {
	s := create(t, everyType, save(t, "items.csv", "id,prompt,response,rater,grade\n1,p,r,ana,1\n"))
	wider := strings.Replace(everyType, "{value: 1}", "{value: 1}, {value: 2}", 1)
	update(t, s, repeatRound)
	if err := os.WriteFile(filepath.Join(s.Dir, study.RubricFile), []byte(wider), 0o600); err != nil {
		t.Fatal(err)
	}
	s = must(study.Open(s.Dir))
	items, labels := exported(t, s, "csv")
	if text := string(must(os.ReadFile(labels))); !strings.Contains(text, "1,ana,grade@v1,1") {
		t.Errorf("the export is:\n%s", text)
	}
	if result := must(importLabels(t, s, ingest.Source{Paths: []string{labels}})); result.KnownLabels != 1 {
		t.Errorf("back in its own study: %q", result.Lines())
	}
	if got := must(create(t, wider, items, labels).Ledger()).Labels; len(got) != 0 {
		t.Errorf("a study with the new levels took %d old labels", len(got))
	}
}

func TestARepeatRoundMustBeNamed(t *testing.T) {
	s := create(t, everyType, save(t, "items.csv", "id,prompt,response,rater,grade\n1,p,r,ana,1\n"))
	update(t, s, repeatRound)
	same, other := save(t, "same.csv", "item,rater,grade\n1,ana,1\n"), save(t, "other.csv", "item,rater,grade\n1,ana,0\n")
	if result := must(importLabels(t, s, ingest.Source{Paths: []string{same}})); result.KnownLabels != 1 {
		t.Errorf("the old file again: %q", result.Lines())
	}
	if _, err := importLabels(t, s, ingest.Source{Paths: []string{other}}); !strings.Contains(problem.Remedy(err), "--round 2") {
		t.Errorf("another value gave %v", err)
	}
	must(importLabels(t, s, ingest.Source{Paths: []string{other}, Round: 2}))
	if labels := must(s.Ledger()).Labels; len(labels) != 2 || labels[1].Round != 2 {
		t.Errorf("the labels are %v", labels)
	}
}

func TestSpansAreHeldToTheResponseInCodePoints(t *testing.T) {
	s := create(t, everyType, save(t, "items.csv", "id,prompt,response\n1,p,안녕하세요\n"))
	for end, fits := range map[int]bool{5: true, 6: false} {
		path := save(t, "l.jsonl", fmt.Sprintf(`{"item":1,"rater":"ana","criterion":"errors","value":[{"start":0,"end":%d,"label":"typo"}]}`, end))
		if _, err := importLabels(t, s, ingest.Source{Paths: []string{path}}); (err == nil) != fits {
			t.Errorf("a span up to %d gave %v", end, err)
		}
	}
}

func TestLabelsWithoutIDsFindTheirItemsByText(t *testing.T) {
	s := create(t, everyType, save(t, "items.csv", "id,prompt,response\n1,p,r\n"))
	path := save(t, "set.json", `[{"question":"p","response":"r","human_scores":[1,0],"rater_ids":["ana","ben"]}]`)
	result := must(importLabels(t, s, ingest.Source{Paths: []string{path}, Options: dataset.Options{Criterion: "grade"}}))
	if result.Import.Items != 0 || result.Import.Labels != 2 {
		t.Errorf("%q", result.Lines())
	}
}

func TestMasksAreCountedForTheResponsesOwnModel(t *testing.T) {
	s := create(t, everyType, save(t, "items.csv", "id,prompt,response,model\n1,p,zeta-9 says hello,zeta-9\n2,p,zeta-9 is a rival,eta-2\n"))
	if heads := must(s.Heads()); heads[0].Masks[0] != 1 || heads[1].Masks[0] != 0 {
		t.Errorf("masks are %v and %v", heads[0].Masks, heads[1].Masks)
	}
}

func TestAnInterruptedCreateLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	dir := filepath.Join(t.TempDir(), "s")
	src := ingest.Source{Paths: []string{writeItems(t, 200)}, Progress: func(string, float64) { cancel() }}
	if _, _, err := ingest.Create(ctx, dir, []byte(everyType), 0, &src); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Error("the folder is still there")
	}
}

func TestResponsesTellsPairsFromSingles(t *testing.T) {
	single, pair := save(t, "a.csv", "prompt,response\np,r\n"), save(t, "b.csv", "prompt,chosen,rejected\np,r,s\n")
	for i, src := range []ingest.Source{{Paths: []string{single}}, {Paths: []string{pair}}, {Paths: []string{single}, Pairs: true}} {
		if got := must(src.Responses()); got != min(i+1, 2) {
			t.Errorf("source %d has %d", i, got)
		}
	}
}

func TestAStudyKilledAsItMovesIntoPlaceCanBeMadeAgain(t *testing.T) {
	src := ingest.Source{Paths: []string{save(t, "items.csv", "id,prompt,response\n1,p,r\n"), save(t, "judge.csv", "item,judge,criterion,value\n1,big,grade,1\n")}}
	dir := create(t, everyType, src.Paths...).Dir
	draft := filepath.Join(dir, ".jury-draft")
	must(0, errors.Join(os.Mkdir(draft, 0o777), os.Rename(filepath.Join(dir, study.LabelsFile), filepath.Join(draft, study.LabelsFile))))
	if _, _, err := ingest.Create(t.Context(), dir, []byte(everyType), 0, &src); err == nil {
		t.Fatal("verdicts that no draft claims were overwritten")
	}
	must(0, os.WriteFile(filepath.Join(draft, "moving"), nil, 0o666))
	if _, result, err := ingest.Create(t.Context(), dir, []byte(everyType), 0, &src); err != nil || result.Verdicts.Added != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAnOldFileDoesNotUndoARatersCorrection(t *testing.T) {
	s := mixedStudy(t)
	file := func(value string) ingest.Source {
		return ingest.Source{Paths: []string{save(t, "labels.csv", "item,rater,criterion,value\n007,ana,grade,"+value+"\n")}}
	}
	current := func() string { return export.BlindAnswers(must(s.Ledger()))[0].Value.String() }
	correct := func(round int, value float64) {
		update(t, s, func(tx *store.Tx) error {
			return tx.Append(&record.Event{Kind: record.KindLabel, Item: 1, Rater: "Ana", Criterion: "grade", Round: round, Version: 1, Value: rubrics.Number(value)})
		})
	}
	must(importLabels(t, s, file("0")))
	correct(1, 1)
	if must(importLabels(t, s, file("0"))); current() != "1" {
		t.Errorf("the old file brought back %s", current())
	}
	if must(importLabels(t, s, file("-1"))); current() != "-1" {
		t.Errorf("a new value left %s", current())
	}
	if correct(2, 0); current() != "0" {
		t.Errorf("after a second round, exports give %s", current())
	}
}
