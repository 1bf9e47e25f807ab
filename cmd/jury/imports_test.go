package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/jury/jury/internal/testenv"
)

const module = "github.com/jury/jury/"

// TestImportRules holds the layers apart. Blindness rests on what the labeling screen cannot reach.
func TestImportRules(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{.ImportPath}};{{join .Imports " "}};{{join .Deps " "}}`, "./...")
	list.Dir = testenv.Root()
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	labeling := []string{"tui/label", "tui/answer", "tui/card"}
	rules := []struct {
		packages, never []string
		indirectly      bool
	}{
		{[]string{"tui"}, []string{"store", "internal/app", "internal/sshd"}, false},
		{labeling, []string{"internal/record"}, false},
		{labeling, []string{"store", "internal/study", "internal/verdicts", "internal/report", "internal/judge"}, true},
		{[]string{"metrics"}, []string{"rubrics", "store", "internal", "tui"}, true},
		{[]string{"rubrics"}, []string{"store", "metrics", "tui", "internal/record"}, true},
		{[]string{"internal/record"}, []string{"store", "metrics", "tui", "internal"}, false},
		{[]string{"internal/queue", "internal/blind", "internal/report"}, []string{"store", "internal/study"}, true},
		{[]string{"store"}, []string{"internal/study", "tui"}, true},
		{[]string{"internal/study"}, []string{"internal/pair", "internal/review", "internal/pack", "internal/ingest", "internal/verdicts", "tui"}, true},
	}
	within := func(path string, roots []string) bool {
		return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", module+root+"/") })
	}
	checked := make([]bool, len(rules))
	for line := range strings.Lines(string(out)) {
		parts := strings.Split(line, ";")
		for i, rule := range rules {
			if !within(parts[0], rule.packages) {
				continue
			}
			checked[i] = true
			imports := parts[1]
			if rule.indirectly {
				imports = parts[2]
			}
			for path := range strings.FieldsSeq(imports) {
				if within(path, rule.never) {
					t.Errorf("%s must not import %s", parts[0], path)
				}
			}
		}
	}
	if at := slices.Index(checked, false); at >= 0 {
		t.Errorf("no package is named %v", rules[at].packages)
	}
}
