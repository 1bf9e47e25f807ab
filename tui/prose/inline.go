package prose

import "strings"

// look is how one byte of Markdown is styled.
type look uint8

const (
	markup look = 1 << iota
	strong
	emphasis
	literal
	bullet
)

// reach bounds the search for a closing mark, so that a line of unclosed ones takes linear time.
const reach = 600

// lookOfLine styles each byte of a source line.
func lookOfLine(text string, kind block) []look {
	looks := make([]look, len(text))
	indent, from := marker(text)
	add(looks[indent:from], bullet)
	if kind == heading {
		from = indent + len(leadingRun(text[indent:]))
		add(looks[:from], markup)
		add(looks[from:], strong)
	}
	for at := from; at < len(text); at++ {
		if looks[at]&(markup|literal) != 0 {
			continue
		}
		rest := text[at:min(len(text), at+reach)]
		switch text[at] {
		case '\\':
			at++
		case '|':
			if kind == tableRow {
				looks[at] |= markup
			}
		case '`', '*', '_':
			marks := leadingRun(rest)
			if end := closing(rest, marks); end > 0 && (marks[0] == '`' || len(marks) == 2 && marks[0] == '*' || !isWord(text, at-1)) {
				add(looks[at:at+len(marks)], markup)
				add(looks[at+len(marks):at+end], inside(marks))
				add(looks[at+end:at+end+len(marks)], markup)
			}
			at += len(marks) - 1
		case ']':
			if end := strings.IndexByte(rest, ')'); end > 0 && (strings.HasPrefix(rest, "](http") || strings.HasPrefix(rest, "](/")) {
				add(looks[at+1:at+end+1], markup)
			}
		}
	}
	return looks
}

// closing finds the marks that close those at the start of text, or returns 0.
func closing(text, marks string) int {
	end := strings.Index(text[len(marks):], marks) + len(marks)
	if end <= len(marks) || marks[0] != '`' && (text[len(marks)] == ' ' || text[end-1] == ' ') {
		return 0
	}
	if marks[0] == '_' && isWord(text, end+len(marks)) {
		return 0
	}
	return end
}

func inside(marks string) look {
	switch {
	case marks[0] == '`':
		return literal
	case len(marks) == 1:
		return emphasis
	}
	return strong
}

func isWord(text string, at int) bool {
	return at >= 0 && at < len(text) && (text[at]|0x20-'a' < 26 || text[at]-'0' < 10)
}

func add(looks []look, more look) {
	for i := range looks {
		looks[i] |= more
	}
}
