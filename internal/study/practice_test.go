package study_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

func settleAs(t *testing.T, s *study.Study, value float64, items ...record.ItemNo) {
	t.Helper()
	studytest.Must(t, s.Store.Update(func(tx *store.Tx) error {
		for _, item := range items {
			studytest.Must(t, tx.Append(&record.Event{
				Kind: record.KindSettlement, Rater: "lead", Item: item, Round: 1, Version: 1, Criterion: "score", Value: rubrics.Number(value), Note: "as agreed",
			}))
		}
		return nil
	}))
}

func TestRealWorkWaitsForAPass(t *testing.T) {
	s := studytest.New(t, studytest.Score, "practice: {required: true, items: 3, exempt: [Lead]}",
		studytest.Items(8, `, "intended": 5, "intended_why": "I am Claude, and it is right."`))
	if lead := sitDown(t, s, "lead"); lead.turn.Stage != blind.Working {
		t.Fatal("an exempt rater was held up")
	}
	r, practised := sitDown(t, s, "ana"), map[record.ItemNo]bool{}
	for _, attempt := range []struct {
		answer string
		right  int
	}{{"3", 0}, {"4", 3}} {
		if r.took(r.Move(blind.ToQueue)); r.turn.Stage != blind.Practice || !r.turn.Trial.Barred {
			t.Fatalf("before a pass: %+v", r.turn)
		}
		r.took(r.Move(blind.ToPractice))
		for range 3 {
			if r = sitDown(t, s, "ana"); len(r.turn.Lessons) > 0 || practised[r.item()] {
				t.Fatalf("not a fresh, blind item: %+v", r.turn)
			}
			practised[r.item()] = true
			r.say("score", attempt.answer)
			if l := r.turn.Lessons[0]; l.Intended.String() != "5" || l.Why != "I am [model], and it is right." {
				t.Fatalf("%+v", l)
			}
			if _, err := r.Answer(blind.Answer{Criterion: "score", Value: rubrics.Number(5)}); err == nil {
				t.Fatal("answered again with the intended answer in sight")
			}
			r.took(r.Move(blind.Forward))
		}
		if trial := r.turn.Trial; trial.Asked != 3 || trial.Right != attempt.right || trial.Barred == trial.Passed() {
			t.Fatalf("%+v", trial)
		}
	}
	for r.took(r.Move(blind.ToQueue)); r.turn.Stage == blind.Working; r.say("score", "1") {
		if practised[r.item()] {
			t.Fatal("real work on an item whose answer was shown")
		}
	}
	if r.turn.Progress != (blind.Progress{Done: 2, Total: 2}) {
		t.Fatalf("%+v", r.turn.Progress)
	}
}

func TestPracticeTakesSettledItemsOrSaysThatThereAreNone(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(5, ""))
	r := sitDown(t, s, "ana")
	if _, err := r.Move(blind.ToPractice); err == nil || !strings.Contains(err.Error(), "nothing to practise on") {
		t.Fatal(err)
	}
	settleAs(t, s, 2, 4)
	r.took(r.Move(blind.ToPractice))
	if r.say("score", "5"); r.item() != 4 || r.turn.Lessons[0].Right || r.turn.Lessons[0].Why != "as agreed" {
		t.Fatalf("%+v", r.turn)
	}
}

func TestPracticeDropsAnAnswerThatAnotherRulesOut(t *testing.T) {
	s := studytest.New(t, conditional, "", studytest.Items(1, `, "intended": "good", "intended_fault": "rude"`))
	r := sitDown(t, s, "ana")
	r.took(r.Move(blind.ToPractice))
	if r.say("quality", "good"); len(r.turn.Lessons) != 1 || !r.turn.Lessons[0].Right {
		t.Fatalf("%+v", r.turn.Lessons)
	}
}

func TestAnAnswerIntendedUnderOtherLevelsIsNotTaught(t *testing.T) {
	s := studytest.New(t, "criteria: [{id: score, type: scale, range: 1..3}]", "", studytest.Items(2, `, "intended": 3`))
	studytest.Must(t, os.WriteFile(filepath.Join(s.Dir, study.RubricFile), []byte(studytest.Score), 0o600))
	if _, err := sitDown(t, s, "ana").Move(blind.ToPractice); err == nil || !strings.Contains(err.Error(), "under the present levels") {
		t.Fatal(err)
	}
}

func TestAnIntendedAnswerStaysWithItsCriterionWhenTheyAreReordered(t *testing.T) {
	const score, tone = "{id: score, type: scale, range: 1..5}", "{id: tone, type: scale, range: 1..5}"
	s := studytest.New(t, "criteria: ["+score+", "+tone+"]", "", studytest.Items(1, `, "intended": 1, "intended_why": "It is false."`))
	studytest.Must(t, os.WriteFile(filepath.Join(s.Dir, study.RubricFile), []byte("criteria: ["+tone+", "+score+"]"), 0o600))
	r := sitDown(t, s, "ana")
	r.took(r.Move(blind.ToPractice))
	r.say("tone", "5")
	if r.say("score", "1"); len(r.turn.Lessons) != 1 || !r.turn.Lessons[0].Right || r.turn.Lessons[0].Why != "It is false." {
		t.Fatalf("%+v", r.turn.Lessons)
	}
}
