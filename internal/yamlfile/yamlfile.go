// Package yamlfile decodes the YAML files that users write, with errors that name the line.
package yamlfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jury/jury/internal/problem"
)

const (
	maxBytes   = 4 << 20
	maxDepth   = 32
	maxAliases = 200
)

// File is a YAML document and the name that errors give it.
type File struct {
	Name string
	Text string
}

// New takes the bytes of a file, with or without a byte order mark.
func New(name string, data []byte) (File, error) {
	if len(data) > maxBytes {
		return File{}, problem.New("larger than %d MB", maxBytes>>20).At(name, 0).Fix("check that this is the right file")
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	return File{Name: name, Text: strings.ReplaceAll(text, "\r\n", "\n")}, err
}

// Decode fills the struct that into points to, and refuses keys that it lacks.
func (f File) Decode[T any](into *T) error {
	if err := f.checkLimits(); err != nil {
		return err
	}
	// The library would zero the defaults for a file of comments alone.
	if !slices.ContainsFunc(lexer.Tokenize(f.Text), func(t *token.Token) bool {
		return t.Type != token.CommentType && t.Type != token.DocumentHeaderType
	}) {
		return nil
	}
	err := yaml.UnmarshalWithOptions([]byte(f.Text), into, yaml.Strict())
	placed, ok := errors.AsType[yaml.Error](err)
	if !ok {
		if err != nil {
			return problem.New("%w", err).At(f.Name, 0)
		}
		return nil
	}
	line := placed.GetToken().Position.Line
	var mistyped *yaml.TypeError
	var unknown *yaml.UnknownFieldError
	lines := strings.Split(f.Text, "\n")
	switch text := lines[max(0, min(line, len(lines))-1)]; {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return problem.New("this line is a Markdown fence").At(f.Name, line).Fix("delete it, and the one at the end")
	case strings.ContainsRune(text, '\u00a0'):
		return problem.New("this line has a no-break space, as text copied from a page may").At(f.Name, line).Fix("type its spaces again")
	case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
		return problem.New("this line is indented with a tab").At(f.Name, line).Fix("indent with spaces")
	case errors.As(err, &mistyped):
		return problem.New("%q is the wrong kind of value here", placed.GetToken().Value).At(f.Name, line).
			Fix("this key takes a value of type %s", mistyped.DstType.Kind())
	case errors.As(err, &unknown):
		return problem.New("%s", placed.GetMessage()).At(f.Name, line).Fix("check its spelling and indentation; inside { }, text with a comma needs quotes")
	}
	return problem.New("%s", placed.GetMessage()).At(f.Name, line).
		Fix("indent with spaces, and put quotes around text that holds ': ' or ' #'")
}

func (f File) checkLimits() error {
	depth, aliases := 0, 0
	for _, t := range lexer.Tokenize(f.Text) {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.AliasType:
			aliases++
		}
		if depth > maxDepth || aliases > maxAliases {
			return problem.New("nested over %d deep, or with over %d aliases", maxDepth, maxAliases).
				At(f.Name, t.Position.Line).Fix("write the values out plainly")
		}
	}
	return nil
}

// Fault is a problem at a path such as "criteria[0].levels[2]", placed on the nearest line that exists.
func (f File) Fault(path, format string, args ...any) *problem.Error {
	return problem.New(format, args...).At(f.Name, f.line(path))
}

func (f File) line(path string) int {
	doc, err := parser.ParseBytes([]byte(f.Text), 0)
	if err != nil {
		return 0
	}
	for path != "" {
		if p, err := yaml.PathString(fmt.Sprintf("$.%s", path)); err == nil {
			if node, err := p.FilterFile(doc); err == nil && node != nil {
				return node.GetToken().Position.Line
			}
		}
		path = path[:max(0, strings.LastIndexAny(path, ".["))]
	}
	return 1
}
