package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
)

const fivePointRubric = `instructions: Mind the facts.
criteria:
  - id: quality
    type: scale
    question: Is it any good?
    levels: [{value: 1, definition: Useless.}, 2, 3, 4, 5]
`

// judged is a study with a judge on a server of the test's own.
type judged struct {
	testing.TB
	dir string
}

func newJudged(t testing.TB, rubric, items string) judged {
	s := judged{t, t.TempDir()}
	s.write("r.yaml", rubric)
	s.write("items.jsonl", items)
	jury(t, s.dir, "init", "s", "items.jsonl", "--rubric", "r.yaml")
	s.dir = filepath.Join(s.dir, "s")
	return s
}

// numberedItems have the true score trueScore(n), which a scripted judge can work out from itemNumber.
func numberedItems(from, to int) string {
	var items strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&items, `{"id":"i%d","prompt":"Question %d?","response":"Answer number %d.","model":"maker-%d","topic":"t%d"}`+"\n", n, n, n, n%2, n%3)
	}
	return items.String()
}

func trueScore(n int) int { return 1 + n%5 }

var answerNumber = regexp.MustCompile(`Answer number (\d+)`)

// itemNumber is that of the item under review, which comes after any examples.
func itemNumber(c llmtest.Call) int {
	all := answerNumber.FindAllStringSubmatch(c.User, -1)
	n, _ := strconv.Atoi(all[len(all)-1][1])
	return n
}

func rightVerdict(c llmtest.Call) llmtest.Answer {
	return llmtest.Verdict(strconv.Itoa(trueScore(itemNumber(c))))
}

func (s judged) write(name, content string) { writeFile(s, filepath.Join(s.dir, name), content) }

// judge makes the one judge "j", with any more keys as lines of YAML.
func (s judged) judge(provider, url string, keys ...string) {
	s.write("study.yaml", fmt.Sprintf("# The team's study.\njudges:\n  - name: j\n    provider: %s\n    base_url: %s\n    %s\n",
		provider, url, strings.Join(append(keys, "model: "+llmtest.Tiny), "\n    ")))
}

func (s judged) command(args ...string) *exec.Cmd {
	command := exec.Command("jury", args...)
	command.Dir, command.Env = s.dir, append(command.Environ(), "JUDGE_KEY=sk-made-up-for-this-test")
	return command
}

// expect runs a command line, checks its status and that it says these things, and returns all that it said.
func (s judged) expect(status int, line string, says ...string) string {
	s.Helper()
	command := s.command(strings.Fields(line)...)
	out, err := command.CombinedOutput()
	var exited *exec.ExitError
	if err != nil && !errors.As(err, &exited) || command.ProcessState.ExitCode() != status {
		s.Fatalf("jury %s: %v, want status %d\n%s", line, err, status, out)
	}
	for _, text := range says {
		if !strings.Contains(string(out), text) {
			s.Errorf("jury %s does not say %q:\n%s", line, text, out)
		}
	}
	return string(out)
}

func (s judged) open() *study.Study {
	s.Helper()
	opened, err := study.Open(s.dir)
	if err != nil {
		s.Fatal(err)
	}
	return opened
}

func (s judged) verdicts() []record.Series {
	s.Helper()
	all, err := verdicts.For(s.open().As("")).Current(verdicts.WithWords)
	if err != nil {
		s.Fatal(err)
	}
	return all
}

func jsonText(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}
