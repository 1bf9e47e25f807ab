package judge

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v3/graphemes"
	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// readSpans finds each quotation in the response, since models cannot count characters.
func readSpans(q *Question, verdict gjson.Result, card blind.Card) reading {
	if !verdict.IsArray() {
		return reading{failure: record.FailedNoVerdict}
	}
	c, response := q.Criterion, fold(card.Responses[0])
	var spans []rubrics.Span
	for _, given := range verdict.Array() {
		label, quote := given.Get("label").String(), cmp.Or(given.Get("quote").Str, given.Get("text").Str, given.Str)
		at := slices.IndexFunc(c.Levels, func(l rubrics.Level) bool {
			return strings.EqualFold(l.Value, label) || label != "" && strings.EqualFold(l.Name, label) || label == "" && len(c.Levels) == 1
		})
		if at < 0 {
			return offScale(label)
		}
		places := response.find(quote, given.Get("before").Str, c.Levels[at].Value)
		if len(places) == 0 {
			return reading{failure: record.FailedQuotation, detail: clip(quote)}
		}
		// The same quotation given twice means its next place.
		if next := slices.IndexFunc(places, func(s rubrics.Span) bool { return !slices.Contains(spans, s) }); next >= 0 {
			spans = append(spans, places[next])
		}
	}
	return reading{value: rubrics.Marked(spans...)}
}

func spellSpans(v rubrics.Value, card blind.Card) string {
	type quotation struct {
		Quote  string `json:"quote"`
		Before string `json:"before"`
		Label  string `json:"label"`
	}
	response, list := []rune(card.Responses[0]), []quotation{}
	for _, s := range v.Spans() {
		list = append(list, quotation{Quote: string(response[s.Start:s.End]), Label: s.Label})
	}
	return toJSON(list)
}

// folded is text without the differences that copying brings: composed letters, straight quotes, single spaces.
type folded struct {
	text string
	// For each byte of text, the code points of the original grapheme that it came from.
	starts, ends []int
}

func fold(original string) (f folded) {
	var text strings.Builder
	at, spaced := 0, false
	for g := graphemes.FromString(original); g.Next(); {
		plain, end := norm.NFC.String(g.Value()), at+utf8.RuneCountInString(g.Value())
		blank := strings.TrimSpace(plain) == ""
		switch {
		case blank && spaced:
			plain = ""
		case blank:
			plain = " "
		case plain == "‘" || plain == "’":
			plain = "'"
		case plain == "“" || plain == "”":
			plain = `"`
		}
		text.WriteString(plain)
		for range len(plain) {
			f.starts, f.ends = append(f.starts, at), append(f.ends, end)
		}
		at, spaced = end, blank
	}
	f.text = text.String()
	return f
}

// find lists the places of a quotation, the likeliest first: those after before, then those that are whole words.
func (f folded) find(quote, before, label string) []rubrics.Span {
	quote, before = strings.TrimSpace(fold(quote).text), strings.TrimSpace(fold(before).text)
	inWord := func(at int) bool {
		return at > 0 && at < len(f.text) && isWordByte(f.text[at-1]) && isWordByte(f.text[at])
	}
	var ranked [4][]rubrics.Span
	for from := 0; quote != ""; {
		at := strings.Index(f.text[from:], quote)
		if at < 0 {
			break
		}
		start, end, rank := from+at, from+at+len(quote), 0
		if !strings.HasSuffix(strings.TrimSuffix(f.text[:start], " "), before) {
			rank += 2
		}
		if inWord(start) || inWord(end) {
			rank++
		}
		ranked[rank], from = append(ranked[rank], rubrics.Span{Start: f.starts[start], End: f.ends[end-1], Label: label}), start+1
	}
	for _, places := range ranked {
		if len(places) > 0 {
			return places
		}
	}
	return nil
}

func isWordByte(b byte) bool {
	return b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}
