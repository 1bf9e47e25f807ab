package dataset

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// Summary is what was read from a file, and how.
type Summary struct {
	File, Format            string
	Items, Labels, Verdicts int
	Empty                   int // responses
	Unanswered              int // records left out for want of a response
	Mapped                  []Mapping
	Metadata                []string
	Notes                   []string // sentences on what was assumed
}

// Mapping says where one part of an item or label came from.
type Mapping struct{ Role, From string }

// Lines words the summary for the user. They hold the file's own text, unescaped.
func (s Summary) Lines() []string {
	lines := []string{fmt.Sprintf("Read %s from %s (%s)", cmp.Or(Counts(s.Items, s.Labels, s.Verdicts), "nothing"), s.File, s.Format)}
	var plain []string
	for _, m := range s.Mapped {
		if m.Role == m.From {
			plain = append(plain, m.Role)
		} else {
			plain = append(plain, m.Role+" ← "+m.From)
		}
	}
	if plain != nil {
		lines = append(lines, "  fields: "+strings.Join(plain, "; "))
	}
	if s.Metadata != nil && s.Items > 0 {
		lines = append(lines, "  metadata, hidden from raters: "+SomeOf(s.Metadata))
	}
	if s.Empty > 0 {
		lines = append(lines, "  Kept as they are: "+Count(s.Empty, "empty response")+".")
	}
	if s.Unanswered > 0 {
		lines = append(lines, "  Left out for want of a response: "+Count(s.Unanswered, "record")+".")
	}
	for _, note := range s.Notes {
		lines = append(lines, "  "+note)
	}
	return lines
}

// Counts words those of the numbers that are not zero.
func Counts(items, labels, verdicts int) string {
	var found []string
	for i, n := range []int{items, labels, verdicts} {
		if n > 0 {
			found = append(found, Count(n, []string{"item", "label", "verdict"}[i]))
		}
	}
	return strings.Join(found, ", ")
}

// Count words a number of things, as in "1 item" and "2,000 items".
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

// SomeOf lists names, cut short if there are many.
func SomeOf(names []string) string {
	const most = 24
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func (f *File) note(format string, args ...any) {
	f.summary.Notes = append(f.summary.Notes, fmt.Sprintf(format, args...))
}

func (f *File) mapped(role string, fields ...field) {
	if names := namesOf(fields); len(names) > 0 {
		f.summary.Mapped = append(f.summary.Mapped, Mapping{role, SomeOf(names)})
	}
}
