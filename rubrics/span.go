package rubrics

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Span marks the code points from Start up to, but not including, End of the original response.
type Span struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Label string `json:"label"`
}

// Marked is an answer to a span criterion. With no spans it is "nothing to mark", which is still an answer.
func Marked(spans ...Span) Value {
	sorted := append([]Span{}, spans...)
	slices.SortFunc(sorted, func(a, b Span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), cmp.Compare(a.Label, b.Label))
	})
	text, _ := json.Marshal(sorted) // plain numbers and strings cannot fail
	return Value{KindSpans, string(text)}
}

// Spans lists the spans that v holds, in the order of the text.
func (v Value) Spans() (spans []Span) {
	if v.kind != KindSpans {
		return nil
	}
	// Reports read millions of these, for which Unmarshal is too slow.
	spans = make([]Span, 0, strings.Count(v.text, `{"start":`))
	gjson.Parse(v.text).ForEach(func(_, object gjson.Result) bool {
		spans = append(spans, Span{int(object.Get("start").Num), int(object.Get("end").Num), object.Get("label").Str})
		return true
	})
	return spans
}

// Fits reports whether every span of v lies within a response of so many code points.
func (v Value) Fits(length int) bool {
	return !slices.ContainsFunc(v.Spans(), func(s Span) bool { return s.End > length })
}

func parseSpans(c *Criterion, text string) (Value, bool) {
	list := gjson.Parse(text)
	ok := list.IsArray() && json.Valid([]byte(text))
	var spans []Span
	list.ForEach(func(_, object gjson.Result) bool {
		span, fits := parseSpan(c, object)
		spans, ok = append(spans, span), ok && fits
		return ok
	})
	if !ok {
		return Value{}, false
	}
	return Marked(spans...), true
}

func parseSpan(c *Criterion, object gjson.Result) (Span, bool) {
	span := Span{Start: -1}
	offset := func(v gjson.Result) int {
		if v.Type != gjson.Number || v.Num != math.Trunc(v.Num) || v.Num > math.MaxInt32 {
			return -1
		}
		return int(max(v.Num, -1))
	}
	object.ForEach(func(key, v gjson.Result) bool {
		switch strings.ToLower(key.Str) {
		case "start":
			span.Start = offset(v)
		case "end":
			span.End = offset(v)
		case "label":
			span.Label = v.String()
		}
		return true
	})
	if span.Label == "" && len(c.Levels) == 1 {
		span.Label = c.Levels[0].Value
	}
	label, ok := parseLevel(c, span.Label)
	span.Label = label.text
	return span, ok && span.Start >= 0 && span.End > span.Start
}
