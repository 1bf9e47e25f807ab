package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/termtest"
)

func TestUnclearFieldsArePickedAtATerminal(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "log.csv"), "who,asked it,said\nm-1,Where is Lima then?,\x1b[31mIt is on the coast of Peru.\nm-2,And Quito?,In Ecuador.\n")
	start := func() *termtest.Terminal {
		command := exec.Command("jury", "init", "s", "log.csv", "--rubric", "quality")
		command.Dir = dir
		term := termtest.Start(t, command, 120, 24)
		term.Wait("Which field holds the response?", "␛[31mIt is on the coast")
		return term
	}
	term := start()
	term.Press("q")
	if term.Exit() == nil {
		t.Error("leaving the picker counted as success")
	}
	if _, err := os.Stat(filepath.Join(dir, "s")); err == nil {
		t.Error("leaving the picker left a folder")
	}
	term = start()
	term.Press("right")
	term.Wait("In Ecuador.")
	term.Press("r", "up", "p", "k", "m")
	term.Wait("✓ Ready", "model     who")
	term.Press("enter")
	term.Wait("--prompt 'asked it' --response said --model who", "Added 2 items")
	if err := term.Exit(); err != nil {
		t.Fatal(err)
	}
	if items := jury(t, dir, "-C", "s", "export", "items"); !strings.Contains(items, `"prompt":"And Quito?","response":"In Ecuador.","model":"m-2"`) {
		t.Errorf("the items are:\n%s", items)
	}
}

// killAfter starts jury, and kills it after a while unless it has ended.
func killAfter(t *testing.T, dir string, wait time.Duration, args ...string) {
	t.Helper()
	command := exec.Command("jury", args...)
	command.Dir = dir
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	timer := time.AfterFunc(wait, func() { _ = command.Process.Kill() })
	defer timer.Stop()
	_ = command.Wait()
}

func TestAKilledImportLeavesTheStudyAsItWas(t *testing.T) {
	const count = 6000 // several batches
	dir, random := t.TempDir(), rand.New(rand.NewPCG(8, 1))
	var rated bytes.Buffer
	for i := range count {
		fmt.Fprintf(&rated, `{"id":"i%d","prompt":"p%d","response":"%s","human_scores":["good"]}`+"\n", i, i, strings.Repeat("word ", 200))
	}
	writeFile(t, filepath.Join(dir, "rated.jsonl"), rated.String())
	writeFile(t, filepath.Join(dir, "first.csv"), "id,prompt,response\nfirst,p,r\n")
	counts := func(study string) [2]int {
		lines := func(what string) int {
			return strings.Count(jury(t, dir, "-C", study, "export", what, "--format", "jsonl"), "\n")
		}
		return [2]int{lines("items"), lines("labels")}
	}
	began := time.Now()
	jury(t, dir, "init", "whole", "rated.jsonl", "--rubric", "quality")
	takes := time.Since(began)

	jury(t, dir, "init", "s", "first.csv", "--rubric", "quality")
	for range 6 {
		killAfter(t, dir, time.Duration(random.Float64()*float64(takes)), "-C", "s", "import", "labels", "../rated.jsonl")
		if got := counts("s"); got != [2]int{1, 0} && got != [2]int{count + 1, count} {
			t.Fatalf("after a kill the study has %d items and %d labels", got[0], got[1])
		}
	}
	jury(t, dir, "-C", "s", "import", "labels", "../rated.jsonl")
	if got := counts("s"); got != [2]int{count + 1, count} {
		t.Errorf("in the end the study has %d items and %d labels", got[0], got[1])
	}

	killAfter(t, dir, takes/2, "init", "new", "rated.jsonl", "--rubric", "quality")
	if _, err := os.Stat(filepath.Join(dir, "new", "labels.db")); err != nil {
		jury(t, dir, "init", "new", "rated.jsonl", "--rubric", "quality")
	}
	if got := counts("new"); got != [2]int{count, count} {
		t.Errorf("after a killed init the study has %d items and %d labels", got[0], got[1])
	}
}
