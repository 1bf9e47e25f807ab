package report

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/rubrics"
)

// unlabeledSpan is the one label of spans that have none.
const unlabeledSpan = "marked"

// guessCompound takes a list of objects for spans, and options joined with | for a multi.
func guessCompound(id string, firsts []dataset.Label) (c rubrics.Criterion, ok bool, err error) {
	var levels spellings
	has := func(is func(value string) bool) bool {
		return slices.ContainsFunc(firsts, func(l dataset.Label) bool { return is(l.Value) })
	}
	kind := rubrics.Spans
	switch {
	case has(func(v string) bool { return strings.HasPrefix(v, "[") && gjson.Get(v, "0.start").Exists() }):
		for _, first := range firsts {
			gjson.Parse(first.Value).ForEach(func(_, span gjson.Result) bool {
				if label := strings.TrimSpace(span.Get("label").String()); label != "" {
					levels.number(label)
				}
				return len(levels.names) <= rubrics.MaxLevels
			})
		}
		if levels.names == nil {
			levels.number(unlabeledSpan)
		}
	case has(func(v string) bool { return strings.Contains(v, rubrics.SetSeparator) }):
		kind = rubrics.Multi
		for _, first := range firsts {
			for option := range strings.SplitSeq(first.Value, rubrics.SetSeparator) {
				if option = strings.TrimSpace(option); !dataset.IsMissing(option) && option != "[]" && len(levels.names) <= rubrics.MaxLevels {
					levels.number(option)
				}
			}
		}
	default:
		return c, false, nil
	}
	if len(levels.names) > rubrics.MaxLevels {
		return c, true, problem.New("%s has over %d different options, too many to be its levels", id, rubrics.MaxLevels).At(firsts[0].File, 0).
			Fix("name the column that holds the answers with --value, or give the rubric with --rubric")
	}
	c, err = rubrics.NewCriterion(id, kind, slices.SortedFunc(slices.Values(levels.names), compareValues)...)
	return c, true, err
}
