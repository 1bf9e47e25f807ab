package rubrics

import (
	"maps"
	"slices"
	"strings"

	"github.com/jury/jury/internal/yamlfile"
)

// Condition holds when the answer to an earlier criterion names one of these levels.
type Condition struct {
	Criterion string   `json:"criterion"`
	Levels    []string `json:"levels"`
}

// Holds takes the answer to the condition's criterion.
func (when Condition) Holds(answer Value) bool { return answer.namesAny(when.Levels) }

func (v Value) namesAny(levels []string) bool {
	return len(levels) > 0 && slices.ContainsFunc(v.Levels(), func(level string) bool { return slices.Contains(levels, level) })
}

// Applies reports whether the question is asked, given a way to look up earlier answers by criterion id.
// The lookup must give the zero Value for a criterion that is unanswered or does not itself apply.
func (c *Criterion) Applies(answerTo func(id string) Value) bool {
	return !slices.ContainsFunc(c.When, func(when Condition) bool { return !when.Holds(answerTo(when.Criterion)) })
}

// Asked tells which criteria apply, given the answers so far in the same order.
func Asked(criteria []*Criterion, answers []Value) []bool {
	asked := make([]bool, len(criteria))
	for i, c := range criteria {
		asked[i] = c.Applies(func(id string) Value {
			if at := slices.IndexFunc(criteria[:i], func(c *Criterion) bool { return c.ID == id }); at >= 0 && asked[at] {
				return answers[at]
			}
			return Value{}
		})
	}
	return asked
}

// NeedsNote reports whether the rater must explain this answer.
func (c *Criterion) NeedsNote(v Value) bool { return v.namesAny(c.RequireNote) }

// Condition words when the question is asked, as in "quality is bad or okay". It is empty if it always is.
func (c *Criterion) Condition() string {
	parts := make([]string, len(c.When))
	for i, when := range c.When {
		parts[i] = when.Criterion + " is " + strings.Join(when.Levels, " or ")
	}
	return strings.Join(parts, " and ")
}

// levelList is one level or several.
type levelList []string

func (l *levelList) UnmarshalYAML(decode func(any) error) error {
	var one string
	if decode(&one) == nil {
		*l = levelList{one}
		return nil
	}
	return decode((*[]string)(l))
}

func (l levelList) resolve(of *Criterion, file yamlfile.File, path string) ([]string, error) {
	var levels []string
	for _, text := range l {
		level, ok := parseLevel(of, strings.TrimSpace(text))
		if of.Range != nil {
			return nil, file.Fault(path, "%s is a range, and has no levels to name", of.ID).Fix("make it a scale with levels")
		} else if !ok {
			return nil, file.Fault(path, "%q is not a level of %s", text, of.ID).Fix("use any of: %s", strings.Join(of.LevelValues(), ", "))
		}
		levels = append(levels, level.text)
	}
	if of.Type == Preference && slices.Contains(levels, A) != slices.Contains(levels, B) {
		return nil, file.Fault(path, "sides are shuffled, so a rule cannot tell a from b").Fix("name both a and b, or neither")
	}
	return levels, nil
}

// addRules reads the rules of a criterion, which may refer to those in earlier.
func (given criterionYAML) addRules(c *Criterion, earlier *Rubric, file yamlfile.File, path string) (err error) {
	for _, id := range slices.Sorted(maps.Keys(given.When)) {
		parent := earlier.Criterion(id)
		switch {
		case parent == nil:
			return file.Fault(path+".when", "%s depends on %q, which is not an earlier criterion", c.ID, id).Fix("check the id, and list that criterion first")
		case parent.Responses() != c.Responses():
			return file.Fault(path+".when", "%s and %s are never asked of the same item", c.ID, parent.ID).Fix("a preference can depend only on a preference")
		case len(given.When[id]) == 0:
			return file.Fault(path+".when", "%s depends on no level of %s", c.ID, parent.ID).Fix("write it as in: when: {%s: [LEVEL]}", parent.ID)
		}
		levels, err := given.When[id].resolve(parent, file, path+".when")
		if err != nil {
			return err
		}
		c.When = append(c.When, Condition{parent.ID, levels})
	}
	c.RequireNote, err = given.RequireNote.resolve(c, file, path+".require_note")
	return err
}
