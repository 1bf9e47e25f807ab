package answer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
)

// Words is an answer in short, as one safe line.
func Words(c *rubrics.Criterion, v rubrics.Value) string {
	if c.Type == rubrics.Spans && !v.IsZero() {
		count := len(v.Spans())
		return cmp.Or(map[int]string{0: "no spans", 1: "1 span"}[count], fmt.Sprintf("%d spans", count))
	}
	if v == rubrics.Set() {
		return "none of these"
	}
	names := v.Levels()
	for i, value := range names {
		if at := c.Position(rubrics.Option(value)); at >= 0 && !c.Numeric() {
			names[i] = levelName(c, c.Levels[at])
		}
	}
	return visible.Line(strings.Join(names, ", "))
}

func levelName(c *rubrics.Criterion, level rubrics.Level) string {
	if c.Type == rubrics.Preference && level.Name == "" {
		return map[string]string{rubrics.A: "A", rubrics.B: "B", rubrics.Tie: "Tie", rubrics.BothBad: "Both bad"}[level.Value]
	}
	return cmp.Or(level.Name, level.Value)
}
