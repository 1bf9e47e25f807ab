package table

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/problem"
)

// extent is what a quick pass finds out about the JSON value at the start of a text.
type extent struct {
	size    int // 0 if the value runs past the text
	depth   int
	special bool // it may hold NaN or Infinity, as Python writes them
}

// measure finds where a value ends, without checking it. It stops once past MaxDepth.
func measure(text string, ended bool) (found extent) {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			if at = stringEnd(text, at); at < 0 {
				return found
			}
		case '{', '[':
			depth++
			if found.depth = max(found.depth, depth); depth > MaxDepth {
				return found
			}
			continue
		case '}', ']':
			depth--
		case 'N', 'I':
			found.special = true
			continue
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				found.size = max(at, 1)
				return found
			}
			continue
		default:
			continue
		}
		if depth <= 0 {
			found.size = max(at+1+depth, 1) // a bracket that closes the parent is not part of the value
			return found
		}
	}
	if ended && depth == 0 {
		found.size = len(text)
	}
	return found
}

// stringEnd returns the position of the quote that closes the string at start, or -1.
func stringEnd(text string, start int) int {
	for at := start; ; {
		next := strings.IndexByte(text[at+1:], '"')
		if next < 0 {
			return -1
		}
		at += next + 1
		escapes := 0
		for text[at-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at
		}
	}
}

// withoutSpecials writes null for each bare NaN and Infinity.
func withoutSpecials(text string) string {
	var out strings.Builder
	nulls := strings.NewReplacer("NaN", "null", "-Infinity", "null", "Infinity", "null")
	for {
		start := strings.IndexByte(text, '"')
		end := -1
		if start >= 0 {
			end = stringEnd(text, start)
		}
		if end < 0 {
			_, _ = nulls.WriteString(&out, text)
			return out.String()
		}
		_, _ = nulls.WriteString(&out, text[:start])
		out.WriteString(text[start : end+1])
		text = text[end+1:]
	}
}

// value consumes one valid JSON value.
func (w *window) value() (string, error) {
	found := measure(w.text, w.ended)
	for ; found.size == 0; found = measure(w.text, w.ended) {
		if found.depth > MaxDepth {
			return "", problem.New("the JSON is nested more than %d deep, which is the limit", MaxDepth).At("", w.line).
				Fix("flatten the record, or look for brackets that are never closed")
		}
		if w.ended {
			return "", errSyntax(w.text, w.line)
		}
		if err := w.more(); err != nil {
			return "", err
		}
	}
	line := w.line
	raw := w.take(found.size)
	if found.special {
		raw = withoutSpecials(raw)
	}
	if !gjson.Valid(raw) {
		return "", errSyntax(raw, line)
	}
	return raw, nil
}

// errSyntax words the first fault in a piece of JSON that starts on the given line.
func errSyntax(text string, line int) error {
	text = withoutSpecials(text)
	err := json.Unmarshal([]byte(text), new(jsontext.Value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	syntax, placed := errors.AsType[*jsontext.SyntacticError](err)
	if !placed || errors.Is(err, io.ErrUnexpectedEOF) {
		return problem.New("the JSON ends in the middle of a record").At("", line).
			Fix("the file may be cut short; export it again, or remove its last record")
	}
	before, cause := text[:syntax.ByteOffset], syntax.Err.Error()
	if strings.HasSuffix(strings.TrimSpace(before), ",") && strings.IndexAny(text[len(before):], "]}") == 0 {
		cause = "a trailing comma stands before the closing bracket"
	}
	return problem.New("this is not valid JSON: %s", cause).At("", line+strings.Count(before, "\n")).
		Fix("mend the record there: keys and text go in double quotes, and a line break in a text is written \\n")
}

// peek returns the next byte that means something, or 0 at the end of the file.
func (w *window) peek() (byte, error) {
	if err := w.skipFiller(); err != nil || w.text == "" {
		return 0, err
	}
	return max(w.text[0], 1), nil
}

// within steps into the array or object at hand, and calls each at every element or key.
func (w *window) within(closer byte, each func() error) error {
	line := w.line
	for w.take(1); ; {
		next, err := w.peek()
		switch {
		case err != nil:
			return err
		case next == 0:
			return problem.New("the file ends before the bracket on line %d is closed", line).At("", w.line).
				Fix("the file may be cut short; export it again")
		case next == closer:
			w.take(1)
			return nil
		case next == ',':
			w.take(1)
		default:
			if err := each(); err != nil {
				return err
			}
		}
	}
}

// members calls each with the window at the value of every key of the object at hand.
func (w *window) members(each func(key string) error) error {
	return w.within('}', func() error {
		line := w.line
		key, err := w.value()
		if err != nil {
			return err
		}
		next, err := w.peek()
		if err != nil {
			return err
		}
		if key[0] != '"' || next != ':' {
			return problem.New("this is not valid JSON: a key in double quotes and a colon should come here").At("", line).
				Fix("look for a missing bracket or colon on this line or the one before")
		}
		w.take(1)
		if _, err := w.peek(); err != nil {
			return err
		}
		return each(gjson.Parse(key).Str)
	})
}
