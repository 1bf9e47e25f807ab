package card

import (
	"unicode/utf8"

	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
)

// SpanMark is the mark of a span, whose offsets are code points of text.
func SpanMark(text string, span rubrics.Span, style theme.Style) prose.Mark {
	start := advance(text, 0, span.Start)
	return prose.Mark{Start: start, End: advance(text, start, span.End-span.Start), Style: style}
}

// SpanOf is the span of the bytes from start to end of text.
func SpanOf(text string, start, end int, label string) rubrics.Span {
	from := utf8.RuneCountInString(text[:start])
	return rubrics.Span{Start: from, End: from + utf8.RuneCountInString(text[start:end]), Label: label}
}

func advance(text string, from, codePoints int) int {
	for at := range text[from:] {
		if codePoints--; codePoints < 0 {
			return from + at
		}
	}
	return len(text)
}
