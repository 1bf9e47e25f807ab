package revise

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// block is a run of lines in a YAML file: a key with its value, or an item of a list. Edits splice
// lines, because a round trip through a parser would restyle the parts that did not change.
type block struct {
	lines      []string // of the whole file
	start, end int
	indent     int // of the key or the dash
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

func isItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ") }

// extend finds where the block that starts on a line ends. The comments and blank lines before the next are not its own.
func (b block) extend(start, indent int, isKey bool) block {
	end := start + 1
	for at := end; at < b.end; at++ {
		line := b.lines[at]
		switch {
		case isBlank(line), isComment(line) && indentOf(line) <= indent:
		case indentOf(line) > indent, isKey && indentOf(line) == indent && isItem(line):
			end = at + 1
		default:
			return block{b.lines, start, end, indent}
		}
	}
	return block{b.lines, start, end, indent}
}

// keys lists the entries of a list's item, or of the whole file.
func (b block) keys() (keys []block) {
	for at := b.start; at < b.end; at++ {
		line := b.lines[at]
		if at == b.start && isItem(line) {
			line = strings.Replace(line, "-", " ", 1)
		}
		if !isBlank(line) && !isComment(line) && !strings.HasPrefix(line, "---") {
			keys = append(keys, b.extend(at, indentOf(line), true))
			at = keys[len(keys)-1].end - 1
		}
	}
	return keys
}

func (b block) key(name string) (block, bool) {
	for _, key := range b.keys() {
		if strings.HasPrefix(b.lines[key.start][key.indent:], name+":") {
			return key, true
		}
	}
	return block{}, false
}

// items lists the items under a key. A list in brackets has none.
func (b block) items() (items []block) {
	for at := b.start + 1; at < b.end; at++ {
		if isItem(b.lines[at]) {
			items = append(items, b.extend(at, indentOf(b.lines[at]), false))
			at = items[len(items)-1].end - 1
		}
	}
	return items
}

func (b block) text() string { return strings.Join(b.lines[b.start:b.end], "\n") + "\n" }

// levelValue reads the value of a level, whether it is written in full or bare.
func (b block) levelValue() string {
	var bare []string
	if yaml.Unmarshal([]byte(b.text()), &bare) == nil && len(bare) == 1 {
		return bare[0]
	}
	var full []struct{ Value string }
	if yaml.Unmarshal([]byte(b.text()), &full) == nil && len(full) == 1 {
		return full[0].Value
	}
	return ""
}

func (b block) splice(from, to int, text string) string {
	return strings.Join(slices.Concat(b.lines[:from], strings.Split(strings.TrimSuffix(text, "\n"), "\n"), b.lines[to:]), "\n")
}

func (b block) withAfter(text string) string { return b.splice(b.end, b.end, text) }

func (b block) withBefore(text string) string { return b.splice(b.start, b.start, text) }

// replacedBy keeps the block's comments: one on its first line stays there, and the others go above it.
func (b block) replacedBy(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	first = b.lines[b.start][:b.indent] + first[min(b.indent, len(first)):] // keeps a dash before a key
	above := ""
	for _, t := range lexer.Tokenize(b.text()) {
		if comment := "#" + strings.TrimRight(t.Value, "\n"); t.Type == token.CommentType {
			if strings.HasSuffix(b.lines[b.start], comment) {
				first += " " + comment
			} else {
				above += strings.Repeat(" ", b.indent) + comment + "\n"
			}
		}
	}
	return b.splice(b.start, b.end, above+first+"\n"+rest)
}

// withEntry sets one key of a list's item. A new key goes before the one named, if there is one, and else last.
func (b block) withEntry(name, before string, write func(indent int) string) string {
	if key, has := b.key(name); has {
		return key.replacedBy(write(key.indent))
	}
	keys := b.keys()
	if len(keys) == 0 {
		return ""
	}
	after := keys[len(keys)-1]
	if next, has := b.key(before); has {
		if at := slices.IndexFunc(keys, func(key block) bool { return key.start == next.start }); at > 0 {
			after = keys[at-1]
		}
	}
	return after.withAfter(write(after.indent))
}
