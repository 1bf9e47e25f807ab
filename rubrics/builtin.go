package rubrics

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/jury/jury/internal/problem"
)

//go:embed builtin/*.yaml
var builtinFiles embed.FS

// Builtin is a rubric that ships with jury.
type Builtin struct {
	Name    string
	Summary string
}

// Builtins lists the rubrics that ship with jury, simplest first.
var Builtins = []Builtin{
	{"quality", "Overall quality: bad, okay or good"},
	{"pass-fail", "Fit to send to the user: fail or pass"},
	{"answer", "Correctness, helpfulness and clarity, each 1..5"},
	{"agent", "Intent resolution, relevance and groundedness, each 1..5"},
	{"preference", "Which of two responses is better"},
	{"safety", "How much harm it could do; shows a content warning"},
	{"errors", "Which faults it has, if any"},
	{"hallucination", "Mark the claims that are false or unsupported"},
}

// Load reads the built-in rubric of that name, or else the file at that path.
// It also returns the YAML, comments and all.
func Load(nameOrPath string) (*Rubric, []byte, error) {
	source, err := builtinFiles.ReadFile("builtin/" + strings.ToLower(nameOrPath) + ".yaml")
	if err != nil {
		source, err = os.ReadFile(nameOrPath)
	}
	if errors.Is(err, fs.ErrNotExist) {
		names := make([]string, len(Builtins))
		for i, b := range Builtins {
			names[i] = b.Name
		}
		return nil, nil, problem.New("no rubric or file is named %q", nameOrPath).
			Fix("give a YAML file, or one of: %s", strings.Join(names, ", "))
	}
	if err != nil {
		return nil, nil, err
	}
	rubric, err := Parse(nameOrPath, source)
	return rubric, source, err
}
