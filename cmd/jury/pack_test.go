package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jury/jury/internal/termtest"
)

func TestAPackIsWorkedOnInAnotherFolder(t *testing.T) {
	home, away := t.TempDir(), t.TempDir()
	path := filepath.Join(away, "ana.pack")
	writeFile(t, filepath.Join(home, "items.csv"), "id,prompt,response,model\n1,Is it cold?,Wrap up.,zeta-7b\n2,Is it wet?,Take a coat.,zeta-7b\n")
	writeFile(t, filepath.Join(home, "early.csv"), "item,rater,criterion,value\n1,ana,quality,good\n1,ben,quality,bad\n")
	writeFile(t, filepath.Join(home, "late.csv"), "item,rater,criterion,value\n2,ben,quality,bad\n")
	jury(t, home, "init", ".", "items.csv", "early.csv", "--rubric", "quality")
	jury(t, home, "pack", "--for", "ana", "-o", path)
	start := func(args ...string) *termtest.Terminal {
		command := exec.Command("jury", args...)
		command.Dir = away
		return termtest.Start(t, command, 80, 24)
	}

	term := start("label", "ana.pack")
	term.Wait("Take a coat.")
	term.Press("2")
	term.Wait("All done")
	term.Kill()
	jury(t, home, "import", "labels", "late.csv")

	term = start("review", "ana.pack")
	term.Wait("Quality")
	term.Press("enter")
	term.Wait("Wrap up.", "ben")
	term.Press("s")
	term.Wait("Settle on which answer?")
	term.Press("2")
	term.Wait("Why did the answers differ?")
	term.Press("1")
	term.Wait("Saved.")
	term.Kill()

	start("label", "ana.pack", "--as", "ben").Wait("this pack is ana's")

	jury(t, home, "merge", path, path)
	if labels := jury(t, home, "export", "labels", "--wide"); !strings.HasSuffix(labels, "good,bad\n2,quality,okay,bad\n") {
		t.Errorf("the labels are:\n%s", labels)
	}
	if consensus := jury(t, home, "export", "consensus"); !strings.Contains(consensus, "1,quality,okay,settled") {
		t.Errorf("the consensus is:\n%s", consensus)
	}
}
