package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
)

func readText(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	studytest.Must(t, err)
	return string(content)
}

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	studytest.Must(t, err)
	return append(pages, filepath.Join(testenv.Root(), "README.md"))
}

// A step is a hidden command, a block that is a file, or any other block.
var manualStep = regexp.MustCompile("(?ms)^<!-- run: (.*?) -->$|(?:^<!-- file: (\\S+) -->\n+)?^```(\\w*)\n(.*?)^```$")

// TestDocs runs every line of every sh block of the manual, a page to a folder.
func TestDocs(t *testing.T) {
	for _, page := range manualPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			r := newReader(t)
			for _, step := range manualStep.FindAllStringSubmatch(readText(t, page), -1) {
				switch hidden, file, language, block := step[1], step[2], step[3], step[4]; {
				case hidden != "":
					r.run(hidden)
				case file != "":
					writeFile(t, filepath.Join(r.dir, file), r.withOwnServers(block))
				case language == "sh":
					for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
						r.run(line)
					}
				}
			}
		})
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for _, page := range manualPages(t) {
		for _, found := range link.FindAllStringSubmatch(readText(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), found[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}

// reader follows a page, with the files that the manual speaks of at hand.
type reader struct {
	*testing.T
	dir  string
	keys []string
}

func newReader(t *testing.T) *reader {
	r := &reader{T: t, dir: t.TempDir()}
	names := strings.NewReplacer("stand-in A (model)", "ana", "stand-in B (model)", "ben", "stand-in judge", "local")
	for name, from := range map[string]string{"responses.jsonl": "items.jsonl", "labels.csv": "labels.csv", "verdicts.csv": "verdicts.csv"} {
		writeFile(t, filepath.Join(r.dir, name), names.Replace(readText(t, filepath.Join(testenv.Root(), "internal", "demo", from))))
	}
	key, _ := sshtest.NewKey(t)
	writeFile(t, filepath.Join(r.dir, "ana.pub"), readText(t, key+".pub"))
	return r
}

// withOwnServers points every judge at a server of the test's own.
func (r *reader) withOwnServers(yaml string) string {
	provider := regexp.MustCompile(`(?m)^( +)provider: (\w+).*$`)
	if len(provider.FindAllString(yaml, -1)) != strings.Count(yaml, "provider:") {
		r.Fatalf("each provider needs a line of its own, after the judge's name:\n%s", yaml)
	}
	for _, variable := range regexp.MustCompile(`\$\{(\w+)\}`).FindAllStringSubmatch(yaml, -1) {
		r.keys = append(r.keys, variable[1]+"=made-up")
	}
	yaml = regexp.MustCompile(`(?m)^ +base_url:.*\n`).ReplaceAllString(yaml, "")
	return provider.ReplaceAllStringFunc(yaml, func(line string) string {
		parts := provider.FindStringSubmatch(line)
		server := llmtest.New(r, parts[2], func(llmtest.Call) llmtest.Answer { return llmtest.Verdict("3") })
		return line + "\n" + parts[1] + "base_url: " + server.URL
	})
}

func (r *reader) run(line string) {
	line, _, _ = strings.Cut(" "+line, " #")
	// The tests are running, and jury is built.
	switch line = strings.TrimSpace(strings.Replace(line, "go run ./cmd/jury", "jury", 1)); {
	case line == "" || strings.HasPrefix(line, "go "):
		return
	case strings.HasPrefix(line, "cd "):
		r.dir = filepath.Join(r.dir, line[len("cd "):])
		return
	case strings.HasPrefix(line, "jury") && strings.Contains(line+" ", " serve "):
		line = "exec " + line + " --listen 127.0.0.1:0"
	}
	command := exec.Command(testenv.Program(r, "sh"), "-c", line)
	command.Dir, command.Env = r.dir, append(os.Environ(), r.keys...)
	term := termtest.Start(r, command, 100, 30)
	stop := func() bool {
		raw := term.Raw()
		return strings.Contains(raw, ansi.SetModeAltScreenSaveCursor) && strings.Contains(term.Text(), "jury  ") || strings.Contains(raw, "Serving on")
	}
	if term.UntilOrEnd(stop) {
		if strings.Contains(term.Text(), "That did not work") {
			r.Fatalf("%s:\n%s", line, term.Text())
		}
		term.Press("ctrl+c")
	}
	err := term.Exit()
	if exited, ok := errors.AsType[*exec.ExitError](err); ok && exited.ExitCode() == exitGate && strings.Contains(line, "--gate") {
		return
	} else if err != nil {
		r.Fatalf("%s: %v\n%s", line, err, term.Text())
	}
}
