package rubrics

import (
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/jury/jury/internal/visible"
)

// YAML writes a rubric that Parse reads back as the same. It is for stored versions, which have no file.
func (r *Rubric) YAML() []byte {
	var out strings.Builder
	out.WriteString(Entry(0, "instructions", r.Instructions) + Entry(0, "content_warning", r.ContentWarning) + "criteria:\n")
	for i := range r.Criteria {
		out.WriteString(r.Criteria[i].YAML(2))
	}
	return []byte(out.String())
}

// YAML writes the criterion as an item of a list whose dashes are indented so far.
func (c *Criterion) YAML(indent int) string { return listItem(indent, c.entries(indent+2)) }

func (c *Criterion) entries(indent int) string {
	pad := strings.Repeat(" ", indent)
	text := Entry(indent, "id", c.ID) + Entry(indent, "name", c.Name) + Entry(indent, "type", string(c.Type)) + Entry(indent, "question", c.Question)
	if c.Weight != 0 {
		text += pad + "weight: " + Number(c.Weight).text + "\n"
	}
	if c.Range != nil {
		text += pad + "range: " + c.Range.text() + "\n"
	}
	if len(c.When) > 0 {
		text += pad + "when:\n"
	}
	for _, when := range c.When {
		text += pad + "  " + quoted(when.Criterion) + ": " + flowList(when.Levels) + "\n"
	}
	if len(c.RequireNote) > 0 {
		text += pad + "require_note: " + flowList(c.RequireNote) + "\n"
	}
	if len(c.Levels) > 0 {
		text += pad + "levels:\n"
	}
	for _, level := range c.Levels {
		text += level.YAML(indent + 2)
	}
	return text
}

// text keeps a short range continuous, by a decimal point.
func (r *Range) text() string {
	low, high := Number(r.Min).text, Number(r.Max).text
	if r.Max-r.Min < maxNumberedLevels && !strings.Contains(low+high, ".") {
		high += ".0"
	}
	return low + ".." + high
}

// YAML writes the level as an item of a list whose dashes are indented so far.
func (l Level) YAML(indent int) string {
	in := indent + 2
	text := Entry(in, "value", l.Value) + Entry(in, "name", l.Name) + Entry(in, "definition", l.Definition)
	if len(l.Examples) > 0 {
		text += strings.Repeat(" ", in) + "examples:\n"
	}
	for _, e := range l.Examples {
		text += e.YAML(in + 2)
	}
	return listItem(indent, text)
}

// YAML writes the example as an item of a list whose dashes are indented so far.
func (e Example) YAML(indent int) string {
	in := indent + 2
	return listItem(indent, Entry(in, "prompt", e.Prompt)+Entry(in, "context", e.Context)+Entry(in, "response", e.Response)+
		Entry(in, "response_a", e.ResponseA)+Entry(in, "response_b", e.ResponseB)+Entry(in, "why", e.Why))
}

func listItem(indent int, entries string) string {
	if entries == "" {
		return strings.Repeat(" ", indent) + "- {}\n"
	}
	return entries[:indent] + "- " + entries[indent+2:]
}

// Entry writes one key and its text, in the plainest style that reads back unchanged. Empty text writes nothing.
func Entry(indent int, key, text string) string {
	if text == "" {
		return ""
	}
	pad := strings.Repeat(" ", indent)
	style := text
	if strings.Contains(text, "\n") {
		style = "|-"
		for line := range strings.SplitSeq(text, "\n") {
			if style += "\n"; line != "" {
				style += pad + "  " + line
			}
		}
	}
	entry := pad + key + ": " + style + "\n"
	if strings.ContainsFunc(text, needsEscape) || !readsAs(entry, key, text) {
		entry = pad + key + ": " + quoted(text) + "\n"
	}
	return entry
}

func readsAs(entry, key, text string) bool {
	var read map[string]string
	return yaml.Unmarshal([]byte(entry), &read) == nil && len(read) == 1 && read[key] == text
}

// needsEscape keeps out of the file what an editor or a terminal would not show as it is.
func needsEscape(r rune) bool {
	return r != '\n' && (visible.Rune(r) != "" || r == '\ufeff')
}

func quoted(text string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case needsEscape(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String() + `"`
}

func flowList(values []string) string {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = quoted(value)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}
