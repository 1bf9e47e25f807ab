// Package settings reads study.yaml, in which every key is optional.
package settings

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/yamlfile"
)

// Settings is the content of study.yaml.
type Settings struct {
	// Title heads the raters' screens. The folder's name never does, since it may name a model.
	Title          string   `yaml:"title"`
	ContentWarning string   `yaml:"content_warning"`
	Show           []string `yaml:"show"` // metadata that raters may see

	RatersPerItem RaterCount `yaml:"raters_per_item"`
	// SpotCheck is the share of items that get a second rater when RatersPerItem is 1.
	SpotCheck float64 `yaml:"spot_check"`
	// Tiebreak gives an item one more rater when its raters split.
	Tiebreak bool    `yaml:"tiebreak"`
	Groups   []Group `yaml:"groups"`

	DailyCap     int    `yaml:"daily_cap"`     // items a day for each rater
	BreakMinutes int    `yaml:"break_minutes"` // of work between reminders
	WarningField string `yaml:"warning_field"` // the metadata that holds an item's own content warning

	Practice Practice `yaml:"practice"`
	Drift    Drift    `yaml:"drift"`

	PublicAddress string `yaml:"public_address"`

	// Consensus is mean, median, majority, dawid-skene or a rater's name.
	// Empty means the mean on numbered scales, else the majority.
	Consensus string `yaml:"consensus"`
	Gates     Gates  `yaml:"gates"`

	Judges []Judge `yaml:"judges"`
}

// Gates are the thresholds that agreement is held to.
type Gates struct {
	Kappa     float64 `yaml:"kappa"`
	WithinOne float64 `yaml:"within_one"`
	// A judge needs JudgePearson and JudgeError on a numbered scale, and else JudgeKappa.
	JudgePearson float64 `yaml:"judge_pearson"`
	JudgeError   float64 `yaml:"judge_error"` // the largest MAE, as a share of the scale's range
	JudgeKappa   float64 `yaml:"judge_kappa"`
	// JudgeEpsilon is the edge that the alternative annotator test grants a judge for being cheaper.
	JudgeEpsilon float64 `yaml:"judge_epsilon"`
	// Rule is "interval" (the whole interval must clear the threshold) or "point".
	Rule string `yaml:"rule"`
}

// Practice is how raters are brought in: a few items whose intended score they see after answering.
type Practice struct {
	Items int     `yaml:"items"`
	Pass  float64 `yaml:"pass"` // the share of answers that must match
	// Required keeps real work from anyone who has not passed, but for those in Exempt.
	Required bool     `yaml:"required"`
	Exempt   []string `yaml:"exempt"`
}

// Binds reports whether a rater must pass before real work.
func (p Practice) Binds(rater string) bool { return p.Required && !names(p.Exempt, rater) }

// Drift is how many extra items are slipped into a rater's queue, as shares of their work.
type Drift struct {
	Checks  float64 `yaml:"checks"`  // settled items
	Repeats float64 `yaml:"repeats"` // the rater's own earlier ones
}

func names(raters []string, rater string) bool {
	return slices.ContainsFunc(raters, func(name string) bool { return record.RaterKey(name) == record.RaterKey(rater) })
}

// Group is a named set of raters, who get only the items that match Where.
type Group struct {
	Name   string   `yaml:"name"`
	Raters []string `yaml:"raters"`
	Where  Where    `yaml:"where"`
}

// Where is a filter on metadata.
type Where []record.Field

// UnmarshalYAML reads a mapping from field to value.
func (w *Where) UnmarshalYAML(decode func(any) error) error {
	var values map[string]string
	err := decode(&values)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		*w = append(*w, record.Field{Name: name, Value: values[name]})
	}
	return err
}

// RaterCount is how many raters an item gets.
type RaterCount int

// All gives every item to every rater.
const All RaterCount = 0

// UnmarshalYAML reads "all" or a number. Anything else becomes -1, for check to place.
func (n *RaterCount) UnmarshalYAML(decode func(any) error) error {
	var text string
	err := decode(&text)
	if count, _ := strconv.Atoi(text); count > 0 {
		*n = RaterCount(count)
	} else if !strings.EqualFold(text, "all") {
		*n = -1
	}
	return err
}

// Default is the settings of an empty study.yaml.
func Default() Settings {
	return Settings{WarningField: "content_warning", Practice: Practice{Items: 8, Pass: 0.8}, Gates: Gates{
		Kappa: 0.6, WithinOne: 0.8, JudgePearson: 0.7, JudgeError: 0.2, JudgeKappa: 0.6, JudgeEpsilon: 0.2, Rule: "interval",
	}}
}

// Load reads study.yaml at path. A missing file gives the defaults.
func Load(path string) (Settings, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Default(), err
	}
	return Parse(path, data)
}

// Parse reads the content of a study.yaml. Errors give path and the line.
func Parse(path string, data []byte) (Settings, error) {
	s := Default()
	file, err := yamlfile.New(path, data)
	if err != nil {
		return s, err
	}
	if err := file.Decode(&s); err != nil {
		return s, err
	}
	return s, s.check(file)
}

func (s *Settings) check(file yamlfile.File) error {
	share := func(x float64) bool { return x >= 0 && x <= 1 }
	s.Gates.Rule = strings.ToLower(s.Gates.Rule)
	for _, rule := range []struct {
		ok         bool
		key, takes string
	}{
		{s.RatersPerItem >= 0, "raters_per_item", "all, or a number of 1 or more"},
		{share(s.SpotCheck), "spot_check", "a share from 0 to 1, such as 0.2"},
		{s.SpotCheck == 0 || s.RatersPerItem == 1, "spot_check", "effect only with raters_per_item: 1"},
		{s.DailyCap >= 0, "daily_cap", "a number of items"},
		{s.BreakMinutes >= 0, "break_minutes", "a number of minutes"},
		{s.Practice.Items > 0, "practice.items", "a number of items, such as 8"},
		{share(s.Practice.Pass), "practice.pass", "a share from 0 to 1, such as 0.8"},
		{share(2 * s.Drift.Checks), "drift.checks", "a share from 0 to 0.5, such as 0.05"},
		{share(2 * s.Drift.Repeats), "drift.repeats", "a share from 0 to 0.5, such as 0.05"},
		{share(s.Gates.Kappa), "gates.kappa", "a number from 0 to 1, such as 0.6"},
		{share(s.Gates.WithinOne), "gates.within_one", "a share from 0 to 1, such as 0.8"},
		{share(s.Gates.JudgePearson), "gates.judge_pearson", "a number from 0 to 1, such as 0.7"},
		{share(s.Gates.JudgeError), "gates.judge_error", "a share of the scale's range, from 0 to 1, such as 0.2"},
		{share(s.Gates.JudgeKappa), "gates.judge_kappa", "a number from 0 to 1, such as 0.6"},
		{share(s.Gates.JudgeEpsilon), "gates.judge_epsilon", "a number from 0 to 1, such as 0.2"},
		{s.Gates.Rule == "interval" || s.Gates.Rule == "point", "gates.rule", "interval or point"},
		{!slices.ContainsFunc(s.Groups, func(g Group) bool { return g.Name == "" }), "groups", "a name for each group"},
		{!slices.ContainsFunc(s.Show, unblinds), "show", "metadata, never an item's id or model"},
	} {
		if !rule.ok {
			return file.Fault(rule.key, "%s cannot be used as it stands", rule.key).Fix("it takes %s", rule.takes)
		}
	}
	return s.checkJudges(file)
}

func unblinds(field string) bool {
	return slices.Contains([]string{"id", "model", "model_a", "model_b"}, strings.ToLower(field))
}

// GroupsOf lists the groups that a rater is in.
func (s *Settings) GroupsOf(rater string) []Group {
	var groups []Group
	for _, g := range s.Groups {
		if names(g.Raters, rater) {
			groups = append(groups, g)
		}
	}
	return groups
}
