package revise

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// History is every version of a study's rubric, and the rounds that used them.
type History struct {
	Versions []*rubrics.Rubric // by version - 1
	Rounds   []record.Round
}

// ReadHistory works even while rubric.yaml is broken or lost, which is when an earlier version is wanted most.
func ReadHistory(dir string) (h History, err error) {
	s, err := study.Open(dir)
	if s == nil {
		return h, err
	}
	err = s.Store.View(func(tx *store.Tx) error {
		var errs [2]error
		h.Versions, errs[0] = tx.Rubrics()
		h.Rounds, errs[1] = tx.Rounds()
		return errors.Join(errs[:]...)
	})
	return h, err
}

// Describe says what a version changed, and which rounds opened with it.
func (h History) Describe(version int) string {
	parts := h.Versions[0].IDs()
	if version > 1 {
		parts = nil
		for _, change := range rubrics.Diff(h.Versions[version-2], h.Versions[version-1]) {
			parts = append(parts, change.String())
		}
	}
	text := cmp.Or(report.List(parts, 3), "reordered")
	for _, round := range h.Rounds {
		if round.Version == version {
			text += fmt.Sprintf(" · opens round %d", round.Number)
		}
	}
	return text
}

// Find reads a rubric and its YAML by any of its names: a built-in one, a file, a version of the study in dir
// ("3" or "v3"), or the round that opened with it ("round:2"). With no name it is the study's rubric.yaml.
func Find(dir, name string) (*rubrics.Rubric, []byte, error) {
	if name == "" {
		name = filepath.Join(dir, study.RubricFile)
		if _, err := os.Stat(name); err != nil {
			return nil, nil, problem.New("there is no %s here", study.RubricFile).Fix("go to a study's folder, or name a rubric; jury rubric list has some")
		}
	}
	digits, ofRound := strings.CutPrefix(strings.ToLower(name), "round:")
	number, err := strconv.Atoi(strings.TrimPrefix(digits, "v"))
	if err != nil {
		return rubrics.Load(name)
	}
	h, err := ReadHistory(dir)
	switch {
	case err != nil:
		return nil, nil, err
	case ofRound && (number < 1 || number > len(h.Rounds)):
		return nil, nil, problem.New("there is no round %d", number).Fix("the study has %s", report.Count(len(h.Rounds), "round"))
	case ofRound:
		number = h.Rounds[number-1].Version
	case number < 1 || number > len(h.Versions):
		return nil, nil, problem.New("the rubric has no version %d", number).Fix("jury rubric list shows its versions")
	}
	return h.Versions[number-1], h.Versions[number-1].YAML(), nil
}

// Comparison is what changed between two rubrics.
type Comparison struct {
	From, To string
	Changes  []rubrics.Change
}

// Compare takes names as Find does. With no from, it goes back to the last different rubric that a round opened with.
func Compare(dir, from, to string) (Comparison, error) {
	after, _, err := Find(dir, to)
	if err != nil {
		return Comparison{}, err
	}
	if from == "" {
		h, err := ReadHistory(dir)
		if err != nil {
			return Comparison{}, err
		}
		from = "v1"
		for _, round := range slices.Backward(h.Rounds) {
			if !store.SameRubric(h.Versions[round.Version-1], after) {
				from = "round:" + strconv.Itoa(round.Number)
				break
			}
		}
	}
	before, _, err := Find(dir, from)
	if err != nil {
		return Comparison{}, err
	}
	return Comparison{from, cmp.Or(to, study.RubricFile), rubrics.Diff(before, after)}, nil
}

// Advice lists what a valid rubric lacks that would help raters agree.
func Advice(r *rubrics.Rubric) (advice []string) {
	for _, c := range r.Criteria {
		var undefined []string
		examples := 0
		for _, level := range c.Levels {
			if examples += len(level.Examples); level.Definition == "" {
				undefined = append(undefined, level.Value)
			}
		}
		if c.Question == "" {
			advice = append(advice, c.ID+" has no question, so raters see only its name.")
		}
		switch {
		case len(c.Levels) == 0:
			advice = append(advice, c.ID+" has no landmarks. Define its ends as levels, so that raters use the range alike.")
		case len(undefined) > 0:
			advice = append(advice, c.ID+" has no definition for "+report.List(undefined, 8)+".")
		}
		if examples == 0 {
			advice = append(advice, c.ID+" has no worked example. Make one from a disagreement in jury review.")
		}
	}
	return advice
}
