// Package visible keeps users' text as text in a terminal: what a terminal would obey is spelled out.
package visible

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Text spells out control characters, but keeps line breaks and tabs.
func Text(s string) string {
	return replace(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) bool { return r == '\n' || r == '\t' })
}

// Line spells out every control character, so that s stays on one line.
func Line(s string) string { return replace(s, func(rune) bool { return false }) }

// Rune returns the stand-in for a character that must not reach a terminal, or "" for an ordinary one.
func Rune(r rune) string {
	switch {
	case r < 0x20:
		return string(0x2400 + r) // the Control Pictures block
	case r < 0x7f:
		return ""
	case r == 0x7f:
		return "␡"
	case r <= 0x9f, // C1 controls
		r >= 0x2028 && r <= 0x202e, r >= 0x2066 && r <= 0x2069, // separators and changes of direction
		r >= 0xfff9 && r <= 0xfffb:
		return fmt.Sprintf("<U+%04X>", r)
	}
	return ""
}

func replace(s string, keep func(rune) bool) string {
	unsafe := func(r rune) bool { return r == utf8.RuneError || Rune(r) != "" && !keep(r) }
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if standIn := Rune(r); standIn != "" && !keep(r) {
			out.WriteString(standIn)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
