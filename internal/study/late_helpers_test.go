package study_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
)

const (
	scoreOfTen  = "criteria: [{id: score, type: scale, range: 1..10}]"
	conditional = `criteria:
  - {id: quality, type: scale, levels: [bad, good]}
  - {id: fault, type: choice, levels: [wrong, rude], when: {quality: bad}}
`
)

func editRubric(t *testing.T, s *study.Study, yaml string) {
	t.Helper()
	studytest.Must(t, os.WriteFile(filepath.Join(s.Dir, study.RubricFile), []byte(yaml), 0o666))
	studytest.Must(t, s.Reload())
}

// packOf is a pack whose first card the rater has answered, with pairs of criterion and value. Its lease has ended.
func packOf(t *testing.T, s *study.Study, rater string, answers ...string) (merge func()) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pack")
	_, err := pack.Write(s, path, pack.Order{Rater: rater})
	studytest.Must(t, err)
	f, err := pack.Open(path)
	studytest.Must(t, err)
	desk, err := f.Desk()
	studytest.Must(t, err)
	for pair := range slices.Chunk(answers, 2) {
		value, err := f.Rubric.Criterion(pair[0]).Parse(pair[1])
		studytest.Must(t, err)
		_, err = desk.Answer(blind.Answer{Criterion: pair[0], Value: value})
		studytest.Must(t, err)
	}
	time.Sleep(2 * time.Millisecond) // a merge goes by the clock, to the millisecond
	return func() {
		t.Helper()
		_, err := pack.Merge(s, path)
		studytest.Must(t, err)
	}
}

func voteOf(values ...rubrics.Value) blind.Vote { return blind.Vote{Answers: values} }

// expectLabels compares the ledger's labels, each spelled as "rater criterion=value vVERSION", and "!blind" or "!current" where it is not.
func expectLabels(t *testing.T, s *study.Study, want ...string) {
	t.Helper()
	var got []string
	for _, l := range studytest.Ledger(t, s).Labels {
		marks := map[bool]string{false: " !blind"}[l.Blind] + map[bool]string{false: " !current"}[l.Current]
		got = append(got, fmt.Sprintf("%s %s=%s v%d%s", l.Rater, l.Criterion, l.Value, l.Version, marks))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the ledger holds\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func nextRound(t *testing.T, s *study.Study) {
	t.Helper()
	_, err := rounds.New(s.As(""), rounds.Plan{})
	studytest.Must(t, err)
}
