package report

import (
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/rubrics"
)

func (o *FileOptions) judged(criterion string) []string {
	if o.Judged == nil {
		return nil
	}
	return o.Judged(criterion)
}

// withJudged adds to the labels' values those of judges' that are plainly levels which no rater happened
// to use. Without them such verdicts would count as failures, which flatters the judge.
func withJudged(id string, firsts []dataset.Label, judged []string) []dataset.Label {
	if len(judged) == 0 {
		return firsts
	}
	c, err := new(assumptions).infer(id, firsts)
	if c == nil || err != nil {
		return firsts
	}
	all := slices.Clone(firsts)
	for _, value := range judged {
		if !dataset.IsMissing(value) && isLevelOf(c, value) {
			all = append(all, dataset.Label{File: firsts[0].File, Value: value})
		}
	}
	return all
}

func isLevelOf(c *rubrics.Criterion, value string) bool {
	switch x, isNumber := asNumber(value); {
	case c.Type == rubrics.Spans:
		return slices.ContainsFunc(gjson.Get(value, "#.label").Array(), func(label gjson.Result) bool { return c.Position(rubrics.Option(label.Str)) < 0 })
	case c.Type == rubrics.Multi:
		return strings.Contains(value, rubrics.SetSeparator) || !strings.Contains(value, " ")
	case c.Type == rubrics.Preference:
		_, ok := guessPreference(c.ID, []string{value})
		return ok
	case c.Range != nil:
		return false
	case c.Numeric():
		top, _ := c.LevelValue(len(c.Levels) - 1).Number()
		return isNumber && x == math.Floor(x) && top > 1 && x > top && x <= 5*math.Ceil(top/5) && top != 7
	}
	_, ok := guessLadder(c.ID, append(c.LevelValues(), strings.ToLower(value)))
	return ok && c.Ordered()
}
