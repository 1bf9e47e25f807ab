// Package studytest makes real studies for tests.
package studytest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
)

// Score is a rubric with one scale of five.
const Score = "criteria: [{id: score, type: scale, range: 1..5}]"

// New makes a study from the texts of rubric.yaml, study.yaml and a JSONL file of items.
func New(t testing.TB, rubric, settings, items string) *study.Study {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "items.jsonl")
	Must(t, os.WriteFile(path, []byte(items), 0o666))
	Must(t, os.WriteFile(filepath.Join(dir, study.SettingsFile), []byte(settings), 0o666))
	s, _, err := ingest.Create(t.Context(), dir, []byte(rubric), 0, &ingest.Source{Paths: []string{path}})
	Must(t, err)
	return s
}

// Items is so many items, each with any more fields. Item number n has the response "Response n.".
func Items(count int, fields string) string {
	var lines strings.Builder
	for n := 1; n <= count; n++ {
		fmt.Fprintf(&lines, `{"id": "i%d", "prompt": "Prompt %[1]d?", "response": "Response %[1]d."%s}`+"\n", n, fields)
	}
	return lines.String()
}

// Ledger is what the study's log adds up to now.
func Ledger(t testing.TB, s *study.Study) *record.Ledger {
	t.Helper()
	ledger, err := s.Ledger()
	Must(t, err)
	return ledger
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
