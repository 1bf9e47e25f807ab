package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
)

// atTerminal starts jury in dir, on a terminal of 80 by 24.
func atTerminal(t testing.TB, dir string, args ...string) *termtest.Terminal {
	t.Helper()
	command := exec.Command("jury", args...)
	command.Dir = dir
	return termtest.Start(t, command, 80, 24)
}

func quit(t testing.TB, term *termtest.Terminal) {
	t.Helper()
	term.Press("q")
	studytest.Must(t, term.Exit())
}

func TestOneCommandFromAFileToTheFirstLabelAndBack(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "responses.jsonl")
	writeFile(t, file, studytest.Items(5, ""))
	term := atTerminal(t, dir, "label", "responses.jsonl")
	term.Wait("What should raters judge?")
	quit(t, term)
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Fatalf("quitting at once left %v", left)
	}

	term = atTerminal(t, dir, "label", "responses.jsonl")
	term.Wait("answer")
	term.Press("3")
	term.Wait("Who is labeling?")
	term.Press("A", "n", "a", "enter")
	term.Wait("· Ana", "0/5")
	term.Press("1", "2", "3")
	term.Wait("1/5")
	term.Press("4")
	before := term.Wait("▸ Helpfulness", "saved ✓")
	term.Kill()

	term = atTerminal(t, dir, "label", "responses.jsonl")
	body := func(screen string) string { return screen[:strings.LastIndex(screen, "╯")] }
	if after := term.Wait("▸ Helpfulness", "quit"); body(after) != body(before) {
		t.Fatalf("left at:\n%s\ncame back to:\n%s", before, after)
	}
	quit(t, term)

	term = atTerminal(t, dir, "label", "responses.jury", "--as", "ben")
	term.Wait("· ben", "0/5")
	quit(t, term)
	term = atTerminal(t, dir, "label", "responses.jury")
	term.Wait("Who is labeling?", "ben", "Ana")
	term.Press("2")
	term.Wait("· Ana", "1/5")
	quit(t, term)

	studytest.Must(t, os.Chtimes(file, time.Time{}, time.Now().Add(time.Hour)))
	term = atTerminal(t, dir, "label", "responses.jsonl")
	if term.Wait("not made from this file"); term.Exit() == nil {
		t.Fatal("a changed file was passed over in silence")
	}
}

func TestTheDemoLeadsToResultsAndLeavesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command := exec.Command("jury", "demo")
	command.Dir, command.Env = dir, append(os.Environ(), "TMPDIR="+dir, "HOME="+dir)
	term := termtest.Start(t, command, 80, 24)
	term.Wait("a language model wrote")
	term.Press("enter")
	for done := range 5 {
		term.Wait("Rubric", fmt.Sprintf(" %d/20", done))
		term.Press("5", "4", "3")
	}
	term.Wait("enough for a first look")
	term.Press("enter")
	term.Wait("3 raters", "95% interval")
	term.Press("ctrl+c")
	studytest.Must(t, term.Exit())
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Fatalf("the demo left %v", left)
	}
}

func TestTwoMoreRatersLabelPublicDataAtOnce(t *testing.T) {
	t.Parallel()
	dir, data := t.TempDir(), testenv.Shared(t, "data", "pandalm")
	jury(t, dir, "init", ".", filepath.Join(data, "items.jsonl"), filepath.Join(data, "labels.csv"), "--rubric", "preference")
	terms := []*termtest.Terminal{atTerminal(t, dir, "label", "--as", "ana"), atTerminal(t, dir, "label", "--as", "ben")}
	for done := range 17 {
		for _, term := range terms {
			if term.Wait(fmt.Sprintf(" %d/999", done), "Response B"); done < 16 {
				term.Press(fmt.Sprint(1 + done%3))
			}
		}
	}
	var report struct {
		Criteria []struct {
			Pairs []struct {
				A, B  string
				Items int
				Kappa struct{ Value *float64 }
			}
		}
	}
	studytest.Must(t, json.Unmarshal([]byte(jury(t, dir, "report", "--format", "json")), &report))
	for _, pair := range report.Criteria[0].Pairs {
		if pair.A+pair.B == "anaben" && pair.Items >= 12 && pair.Kappa.Value != nil {
			return
		}
	}
	t.Fatalf("no kappa for ana and ben: %+v", report)
}
