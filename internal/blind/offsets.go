package blind

import (
	"unicode/utf8"

	"github.com/jury/jury/rubrics"
)

// Hidden lists where placeholders stand in a response, in order, and what each stands for.
type Hidden []Gap

// Gap is one masked run, in code points.
type Gap struct{ Shown, Original Extent }

func hidden(text string, masks []Extent) (gaps Hidden) {
	var at, shown, original int
	for _, mask := range masks {
		kept, cut := utf8.RuneCountInString(text[at:mask.Start]), utf8.RuneCountInString(text[mask.Start:mask.End])
		gap := Gap{Extent{shown + kept, shown + kept + len(Placeholder)}, Extent{original + kept, original + kept + cut}}
		gaps, at, shown, original = append(gaps, gap), mask.End, gap.Shown.End, gap.Original.End
	}
	return gaps
}

// ToOriginal moves spans marked on a card to the original response. A span that touches
// a placeholder takes in all that it stands for. Other values pass through.
func (h Hidden) ToOriginal(v rubrics.Value) rubrics.Value {
	return h.move(v, func(g Gap) (from, to Extent) { return g.Shown, g.Original })
}

// ToShown is the reverse of ToOriginal.
func (h Hidden) ToShown(v rubrics.Value) rubrics.Value {
	return h.move(v, func(g Gap) (from, to Extent) { return g.Original, g.Shown })
}

func (h Hidden) move(v rubrics.Value, direction func(Gap) (from, to Extent)) rubrics.Value {
	if len(h) == 0 || v.Kind() != rubrics.KindSpans {
		return v
	}
	offset := func(at int, isEnd bool) int {
		shift := 0
		for _, gap := range h {
			switch from, to := direction(gap); {
			case at <= from.Start:
				return at + shift
			case at >= from.End:
				shift = to.End - from.End
			case isEnd:
				return to.End
			default:
				return to.Start
			}
		}
		return at + shift
	}
	spans := v.Spans()
	for i, span := range spans {
		spans[i].Start, spans[i].End = offset(span.Start, false), offset(span.End, true)
	}
	return rubrics.Marked(spans...)
}
