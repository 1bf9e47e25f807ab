package ingest

import (
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// A question is a criterion as one version of the rubric has it. The zero question is none.
type question struct {
	*rubrics.Criterion
	version int
}

// questions finds the criterion that a file's label answers.
type questions struct {
	versions []*rubrics.Rubric // by version - 1
	rename   map[string]string
	result   *Result
	found    map[asking]question
	lacking  []string // questions that a tool's raters answered
}

type asking struct {
	name      string
	responses uint8
}

func newQuestions(s *study.Study, rename map[string]string, result *Result) (*questions, error) {
	q := &questions{rename: rename, result: result, found: map[asking]question{}}
	_, inForce := s.Rubric()
	return q, s.Store.View(func(tx *store.Tx) error {
		versions, err := tx.Rubrics()
		if err == nil {
			q.versions = versions[:inForce]
		}
		return err
	})
}

func (q *questions) rubric() *rubrics.Rubric { return q.versions[len(q.versions)-1] }

// of returns the zero question, with no error, for a label that is to be left out.
func (q *questions) of(f *dataset.File, l *dataset.Label, item outline) (question, error) {
	found, ok := q.found[asking{l.Criterion, item.responses}]
	if ok {
		return found, nil
	}
	found, err := q.find(f, l.Criterion, int(item.responses))
	if err != nil {
		return found, err.At(l.File, l.Line)
	}
	q.found[asking{strings.Clone(l.Criterion), item.responses}] = found
	return found, nil
}

func (q *questions) renamed(name string) string {
	for from, to := range q.rename {
		if strings.EqualFold(from, name) {
			return to
		}
	}
	return name
}

func (q *questions) find(f *dataset.File, given string, responses int) (question, *problem.Error) {
	name, rubric := q.renamed(given), q.rubric()
	found := question{rubric.Criterion(name), len(q.versions)}
	ids := strings.Join(rubric.IDs(), ", ")
	id, version, retired := dataset.ParseRetired(name)
	switch asked := rubric.For(responses); {
	case found.Criterion != nil:
	case name == dataset.None:
		return question{}, nil
	case name == "" && len(asked) == 1:
		found.Criterion = asked[0]
	case name == "":
		return found, problem.New("the file does not say which criterion its values answer").Fix("name it with --criterion; the rubric has: %s", ids)
	case retired:
		if version < len(q.versions) {
			found = question{q.versions[version-1].Criterion(id), version}
		}
		if found.Criterion == nil || found.Comparable(rubric.Criterion(id)) {
			q.result.note("Left out: %s, given under levels that this study's rubric never had.", given)
			return question{}, nil
		}
	case f.BringsCriteria() && name == given:
		q.lacking = append(q.lacking, strings.Clone(given))
		return question{}, nil
	default:
		return found, problem.New("the rubric has no criterion %q, so its scale is unknown", name).
			Fix("add it to the rubric, or pass --rename %s=CRITERION (one of: %s), or leave it out with --rename %s=none", visible.ShellWord(given), ids, visible.ShellWord(given))
	}
	if found.Responses() != responses {
		return found, problem.New("%s is asked of %s, and this item has %d", found.ID, dataset.Count(found.Responses(), "response"), responses).
			Fix("correct the row's item or criterion")
	}
	return found, nil
}

// reportLacking makes an error of the questions left out only if labels were asked for and none is left.
func (q *questions) reportLacking(fatal bool) error {
	if q.lacking == nil {
		return nil
	}
	names, remedy := dataset.SomeOf(q.lacking), "add those criteria to the rubric or pass --rename FROM=TO, then run jury import labels FILE; or start a study with --rubric infer"
	if fatal {
		return problem.New("the rubric has none of the file's criteria: %s", names).Fix("%s", remedy)
	}
	q.result.note("Left out, as the rubric lacks them: the labels on %s. To keep them, %s.", names, remedy)
	return nil
}

// answer reads a label's value. A missing one is the zero Value.
func (q question) answer(l *dataset.Label, item outline) (rubrics.Value, error) {
	value, err := l.Answer(q.Criterion)
	if err == nil && !value.Fits(int(item.length)) {
		err = problem.New("a span ends past the response, which has %d characters", item.length).At(l.File, l.Line).
			Fix("count offsets in Unicode code points from 0, with the end excluded, in the response as it was imported")
	}
	return value, err
}
