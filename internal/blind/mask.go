package blind

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Placeholder stands where a model gave itself away.
const Placeholder = "[model]"

// Extent is a run of bytes in a text.
type Extent struct{ Start, End int }

// Masker hides a text's introductions of itself, and a study's distinctive model ids.
type Masker struct{ cues *cueSet }

// NewMasker knows the models of a study.
func NewMasker(models []string) *Masker {
	var ids []string
	for _, model := range models {
		// Responses say "llama-3-8b" for the id "meta/llama-3-8b", and "llama3" for "llama3:8b".
		for _, id := range append(strings.FieldsFunc(model, func(r rune) bool { return r == '/' || r == ':' }), model) {
			if distinctive(id) {
				ids = append(ids, lowerASCII(id))
			}
		}
	}
	slices.Sort(ids)
	return &Masker{newCueSet(slices.Concat(englishCues, otherCues, slices.Compact(ids))...)}
}

// distinctive tells "gpt-4o", "bart-dpr" and "PandaLM" from "base", "v2" and "fine-tuned".
func distinctive(id string) bool {
	words := strings.FieldsFunc(strings.ToLower(id), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(id) < 4 || !slices.ContainsFunc(words, func(w string) bool { return len(w) > 1 && !ordinary(w) }) {
		return false
	}
	innerCapital := strings.ContainsFunc(id[1:], unicode.IsUpper) && strings.ContainsFunc(id, unicode.IsLower)
	return strings.ContainsAny(id, "0123456789-_/") || innerCapital && len(words) == 1
}

func ordinary(word string) bool {
	const words = " a after agent answer assistant base baseline before best bot candidate chat control current default " +
		"draft few final fine first full gold ground high human in large latest line long low medium model new of old one " +
		"open original out pre previous prod prompt real reference response run second short shot small source step " +
		"system test top trained truth tuned two up version with without written zero "
	return strings.Contains(words, " "+word+" ")
}

// lowerASCII keeps every byte in its place, unlike strings.ToLower.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		if b-'A' <= 'Z'-'A' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}

func isWordByte(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	b := text[at] | 0x20
	return 'a' <= b && b <= 'z' || '0' <= text[at] && text[at] <= '9'
}

// Find lists what Mask replaces, in order and without overlaps.
func (m *Masker) Find(text string) []Extent {
	lower := lowerASCII(text)
	var found []Extent
	m.cues.each(lower, func(cue string, at int) {
		switch {
		case slices.Contains(englishCues, cue):
			found = append(found, englishIntroduction(text, lower, cue, at)...)
		case slices.Contains(otherCues, cue):
			found = append(found, otherIntroduction(text, cue, at)...)
		case !isWordByte(lower, at+len(cue)): // a model's id
			found = append(found, Extent{at, at + len(cue)})
		}
	})
	slices.SortFunc(found, func(a, b Extent) int { return cmp.Compare(a.Start, b.Start) })
	var merged []Extent
	for _, e := range found {
		if last := len(merged) - 1; last >= 0 && e.Start <= merged[last].End {
			merged[last].End = max(merged[last].End, e.End)
		} else {
			merged = append(merged, e)
		}
	}
	return merged
}

// Mask puts the Placeholder wherever the text gives its model away.
func (m *Masker) Mask(text string) string { return replace(text, m.Find(text)) }

func replace(text string, found []Extent) string {
	if len(found) == 0 {
		return text
	}
	var masked strings.Builder
	from := 0
	for _, e := range found {
		masked.WriteString(text[from:e.Start])
		masked.WriteString(Placeholder)
		from = e.End
	}
	return masked.String() + text[from:]
}
