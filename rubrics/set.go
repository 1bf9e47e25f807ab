package rubrics

import (
	"fmt"
	"slices"
	"strings"
)

// SetSeparator joins the levels of a multi answer in files.
const SetSeparator = "|"

// Set is an answer to a multi criterion. With no levels it is "none of these", which is still an answer.
func Set(levels ...string) Value {
	return Value{KindSet, strings.Join(slices.Compact(slices.Sorted(slices.Values(levels))), SetSeparator)}
}

// Levels lists the levels that v names: the one of a plain answer, the members of a set, or the labels of spans.
func (v Value) Levels() []string {
	switch {
	case v.text == "":
		return nil
	case v.kind == KindSet:
		return strings.Split(v.text, SetSeparator)
	case v.kind == KindSpans:
		var labels []string
		for _, span := range v.Spans() {
			labels = append(labels, span.Label)
		}
		slices.Sort(labels)
		return slices.Compact(labels)
	}
	return []string{v.text}
}

func parseSet(c *Criterion, text string) (Value, bool) {
	var levels []string
	for part := range strings.SplitSeq(text, SetSeparator) {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		level, ok := parseLevel(c, part)
		if !ok {
			return Value{}, false
		}
		levels = append(levels, level.text)
	}
	return Set(levels...), true
}

func completeMulti(c *Criterion) error {
	for _, level := range c.Levels {
		if strings.Contains(level.Value, SetSeparator) {
			return fmt.Errorf("level %q holds %q, which separates levels in files", level.Value, SetSeparator)
		}
	}
	return nil
}
