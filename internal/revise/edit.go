package revise

import (
	"bytes"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/yamlfile"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

const byteOrderMark = "\ufeff"

// edit is a proposal worked into a rubric.
type edit struct {
	*blind.Proposal
	rubric    *rubrics.Rubric // as it should read afterwards
	criterion int
	level     int // -1 for the question
}

// Edit makes a change to the YAML of a rubric, and leaves every other line as it was. Whatever it
// returns has been read back, and means the old rubric with that one change.
func Edit(name string, source []byte, p *blind.Proposal) ([]byte, error) {
	before, err := rubrics.Parse(name, source)
	if err != nil {
		return nil, err
	}
	after, _ := rubrics.Parse(name, source)
	e, err := workIn(after, p)
	if err != nil || store.SameRubric(before, after) {
		return source, err
	}
	file, err := yamlfile.New(name, source)
	if err != nil {
		return nil, err
	}
	for _, text := range e.attempts(wholeFile(file.Text)) {
		if read, err := rubrics.Parse(name, []byte(text)); err != nil || !store.SameRubric(read, after) {
			continue
		}
		return []byte(savedLike(source, text)), nil
	}
	return nil, problem.New("%s cannot be changed here without changing something else", p.Criterion).At(name, 0).
		Fix("write its levels out, with no anchor that other criteria share, or make this change by hand")
}

// savedLike gives text the line ends and byte order mark of source.
func savedLike(source []byte, text string) string {
	if bytes.Contains(source, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(source, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return text
}

// workIn changes the rubric itself.
func workIn(r *rubrics.Rubric, p *blind.Proposal) (edit, error) {
	c := r.Criterion(p.Criterion)
	if c == nil {
		return edit{}, errNoCriterion(r, p.Criterion)
	}
	e := edit{Proposal: p, rubric: r, criterion: slices.Index(r.IDs(), c.ID), level: -1}
	if p.Level == "" {
		c.Question = p.Wording
		return e, nil
	}
	value, err := levelOf(c, p.Level)
	if err != nil {
		return e, err
	}
	if e.level = c.Position(value); e.level < 0 { // a new landmark on a range
		x, _ := value.Number()
		for e.level = 0; e.level < len(c.Levels); e.level++ {
			if other, _ := c.LevelValue(e.level).Number(); other > x {
				break
			}
		}
		c.Levels = slices.Insert(c.Levels, e.level, rubrics.Level{Value: value.String()})
	}
	switch level := &c.Levels[e.level]; {
	case p.Example == nil:
		level.Definition = p.Wording
	case !slices.Contains(level.Examples, *p.Example):
		level.Examples = append(level.Examples, *p.Example)
	}
	return e, nil
}

// levelOf reads one level of any type of criterion, or a point on a range.
func levelOf(c *rubrics.Criterion, text string) (rubrics.Value, error) {
	single := *c
	if c.Compound() {
		single.Type = rubrics.Choice
	}
	return single.Parse(text)
}

// attempts lists ways to write the change, from the smallest. Which one fits depends on the style of the file.
func (e edit) attempts(file block) (texts []string) {
	c := &e.rubric.Criteria[e.criterion]
	if list, has := file.key("criteria"); has && len(list.items()) == len(e.rubric.Criteria) {
		item := list.items()[e.criterion]
		if e.level < 0 {
			texts = append(texts, item.withEntry("question", "levels", func(in int) string { return rubrics.Entry(in, "question", c.Question) }))
		} else {
			texts = e.levelAttempts(item, c)
		}
		texts = append(texts, item.replacedBy(c.YAML(item.indent)))
	} else {
		texts = append(texts, file.replacedBy(string(e.rubric.YAML())))
	}
	return texts
}

func (e edit) levelAttempts(criterion block, c *rubrics.Criterion) (texts []string) {
	level := c.Levels[e.level]
	if list, has := criterion.key("levels"); has && len(list.items()) > 0 {
		texts = e.listAttempts(list.items(), c)
	} else if !has {
		texts = append(texts, criterion.withEntry("levels", "", listUnder("levels", level.YAML)))
	}
	return append(texts, criterion.withEntry("levels", "", listUnder("levels", func(in int) (text string) {
		for _, l := range c.Levels {
			text += l.YAML(in)
		}
		return text
	})))
}

func (e edit) listAttempts(items []block, c *rubrics.Criterion) []string {
	level := c.Levels[e.level]
	for _, item := range items {
		value, _ := levelOf(c, item.levelValue())
		switch at := c.Position(value); {
		case at == e.level:
			return []string{e.inLevel(item), item.replacedBy(level.YAML(item.indent))}
		case at > e.level && c.Range != nil:
			return []string{item.withBefore(level.YAML(item.indent))}
		}
	}
	last := items[len(items)-1]
	return []string{last.withAfter(level.YAML(last.indent))}
}

func (e edit) inLevel(level block) string {
	if e.Example == nil {
		return level.withEntry("definition", "examples", func(in int) string { return rubrics.Entry(in, "definition", e.Wording) })
	}
	if list, has := level.key("examples"); has && len(list.items()) > 0 {
		return list.withAfter(e.Example.YAML(list.items()[0].indent))
	}
	return level.withEntry("examples", "", listUnder("examples", e.Example.YAML))
}

// listUnder writes a key and the items under it.
func listUnder(key string, items func(indent int) string) func(int) string {
	return func(indent int) string { return strings.Repeat(" ", indent) + key + ":\n" + items(indent+2) }
}
