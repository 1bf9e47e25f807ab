package rubrics

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/jury/jury/internal/yamlfile"
)

// Limits, set well above real use.
const (
	MaxCriteria = 100
	MaxLevels   = 500
)

// A range of whole numbers with no more values than this is a numbered scale.
const maxNumberedLevels = 11

type rubricYAML struct {
	Instructions   string          `yaml:"instructions"`
	ContentWarning string          `yaml:"content_warning"`
	Criteria       []criterionYAML `yaml:"criteria"`
}

type criterionYAML struct {
	ID       string      `yaml:"id"`
	Name     string      `yaml:"name"`
	Type     string      `yaml:"type"`
	Question string      `yaml:"question"`
	Weight   float64     `yaml:"weight"`
	Range    string      `yaml:"range"`
	Levels   []levelYAML `yaml:"levels"`

	When        map[string]levelList `yaml:"when"`
	RequireNote levelList            `yaml:"require_note"`
}

// levelYAML is a level in full, or only its value.
type levelYAML Level

func (l *levelYAML) UnmarshalYAML(decode func(any) error) error {
	if decode(&l.Value) == nil {
		return nil
	}
	return decode((*Level)(l))
}

// Parse reads a rubric from YAML. Errors give name and the line.
func Parse(name string, data []byte) (*Rubric, error) {
	file, err := yamlfile.New(name, data)
	if err != nil {
		return nil, err
	}
	var raw rubricYAML
	if err := file.Decode(&raw); err != nil {
		return nil, err
	}
	if len(raw.Criteria) == 0 || len(raw.Criteria) > MaxCriteria {
		return nil, file.Fault("criteria", "a rubric has 1 to %d criteria, and this has %d", MaxCriteria, len(raw.Criteria)).
			Fix("for a model to copy, run: jury rubric show quality")
	}
	rubric := &Rubric{Instructions: strings.TrimSpace(raw.Instructions), ContentWarning: strings.TrimSpace(raw.ContentWarning)}
	for i, given := range raw.Criteria {
		path := fmt.Sprintf("criteria[%d]", i)
		criterion, err := given.build(file, path)
		if err != nil {
			return nil, err
		}
		if rubric.Criterion(criterion.ID) != nil {
			return nil, file.Fault(path+".id", "two criteria have the id %q", criterion.ID).Fix("rename one")
		}
		if err := given.addRules(&criterion, rubric, file, path); err != nil {
			return nil, err
		}
		rubric.Criteria = append(rubric.Criteria, criterion)
	}
	return rubric, nil
}

func (given criterionYAML) build(file yamlfile.File, path string) (Criterion, error) {
	c := Criterion{
		ID: strings.TrimSpace(given.ID), Name: strings.TrimSpace(given.Name), Question: strings.TrimSpace(given.Question),
		Type: Type(strings.ToLower(strings.TrimSpace(given.Type))), Weight: given.Weight,
	}
	switch {
	case c.ID == "" || strings.ContainsFunc(c.ID, unicode.IsControl):
		return c, file.Fault(path+".id", "this criterion needs an id").Fix("add a line such as: id: clarity")
	case !slices.Contains(Types, c.Type):
		return c, file.Fault(path+".type", "%s has the unknown type %q", c.ID, given.Type).Fix("use one of %v", Types)
	case !(c.Weight >= 0) || math.IsInf(c.Weight, 0):
		return c, file.Fault(path+".weight", "%s has the weight %v", c.ID, c.Weight).Fix("use a number of 0 or more")
	case given.Range != "" && c.Type != Scale:
		return c, file.Fault(path+".range", "%s is a %s, and only a scale has a range", c.ID, c.Type).Fix("list its levels instead")
	case len(given.Levels) > MaxLevels:
		return c, file.Fault(path+".levels", "%s has over %d levels", c.ID, MaxLevels).Fix("split it, or use a range")
	}
	for i, raw := range given.Levels {
		level, at := Level(raw), fmt.Sprintf("%s.levels[%d]", path, i)
		level.Value, level.Definition = strings.TrimSpace(level.Value), strings.TrimSpace(level.Definition)
		if level.Value == "" {
			return c, file.Fault(at, "a level of %s has no value", c.ID).Fix(`add one, as in "value: good"; write null in quotes`)
		}
		if slices.ContainsFunc(c.Levels, func(l Level) bool { return strings.EqualFold(l.Value, level.Value) }) {
			return c, file.Fault(at, "%s has the level %q twice", c.ID, level.Value).Fix("rename or remove one")
		}
		c.Levels = append(c.Levels, level)
	}
	if given.Range != "" {
		if err := c.setRange(given.Range); err != nil {
			return c, file.Fault(path+".range", "%s: %w", c.ID, err).Fix("write it as in: range: 0..100")
		}
	}
	if err := c.complete(); err != nil {
		return c, file.Fault(path+".levels", "%s: %w", c.ID, err).Fix("for a model to copy, run: jury rubric show quality")
	}
	return c, nil
}

func (c *Criterion) complete() error {
	of := c.Type.behaviour()
	if of.complete != nil {
		if err := of.complete(c); err != nil {
			return err
		}
	}
	if c.Range == nil && len(c.Levels) < of.minLevels {
		return fmt.Errorf("a %s needs %d or more levels", c.Type, of.minLevels)
	}
	return nil
}

// setRange makes 1..5 five numbered levels, keeping any that are defined, and 0..100 or 0.0..1.0 continuous.
func (c *Criterion) setRange(text string) error {
	from, to, _ := strings.Cut(strings.ReplaceAll(text, " ", ""), "..")
	low, lowOK := parseNumber(from)
	high, highOK := parseNumber(to)
	if !lowOK || !highOK || low >= high {
		return fmt.Errorf("%q is not a range from a low number to a high one", text)
	}
	if strings.ContainsAny(from+to, ".,eE") || high-low >= maxNumberedLevels {
		c.Range = &Range{low, high}
		return nil
	}
	defined := c.Levels
	c.Levels = nil
	for step := range int(high-low) + 1 {
		c.Levels = append(c.Levels, Level{Value: Number(low + float64(step)).text})
	}
	for _, level := range defined {
		value, ok := parseLevel(c, level.Value)
		if !ok {
			return fmt.Errorf("level %s is not in the range %s", level.Value, text)
		}
		c.Levels[c.Position(value)] = level
	}
	return nil
}

// NewScale makes a scale from a range such as "1..5" or "0..100".
func NewScale(id, span string) (Criterion, error) {
	c := Criterion{ID: id, Type: Scale}
	return c, c.setRange(span)
}

// NewCriterion makes a criterion from bare levels, lowest first. A preference needs none.
func NewCriterion(id string, t Type, levels ...string) (Criterion, error) {
	c := Criterion{ID: id, Type: t}
	for _, level := range levels {
		c.Levels = append(c.Levels, Level{Value: strings.TrimSpace(level)})
	}
	return c, c.complete()
}
