package study_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
)

// sitting is a rater at their desk, in a process of their own.
type sitting struct {
	*study.Desk
	t     *testing.T
	study *study.Study
	turn  blind.Turn
}

func sitDown(t *testing.T, s *study.Study, rater string) *sitting {
	t.Helper()
	own, err := study.Open(s.Dir)
	studytest.Must(t, err)
	desk, err := own.As(rater).Desk()
	studytest.Must(t, err)
	r := &sitting{Desk: desk, t: t, study: own}
	r.took(desk.Turn())
	return r
}

func (r *sitting) took(turn blind.Turn, err error) {
	r.t.Helper()
	studytest.Must(r.t, err)
	r.turn = turn
}

func (r *sitting) say(criterion, value string) {
	r.t.Helper()
	parsed, err := r.turn.Criteria[r.turn.Index(criterion)].Parse(value)
	studytest.Must(r.t, err)
	r.took(r.Answer(blind.Answer{Criterion: criterion, Value: parsed}))
}

func (r *sitting) item() (no record.ItemNo) {
	r.t.Helper()
	_, err := fmt.Sscanf(r.turn.Card.Responses[0], "Response %d.", &no)
	studytest.Must(r.t, err)
	return no
}

func TestTheLedgerHoldsWhatARaterLastSaidHoweverTheyWander(t *testing.T) {
	const rubric = "criteria: [{id: a, type: scale, range: 1..5}, {id: b, type: scale, range: 1..5}]"
	for seed := range uint64(4) {
		s, random := studytest.New(t, rubric, "", studytest.Items(25, "")), rand.New(rand.NewPCG(seed, 1))
		r, said := sitDown(t, s, "ana"), map[string]string{}
		for range 200 {
			switch roll := random.IntN(20); {
			case roll < 4:
				r.took(r.Move(blind.Move(roll)))
			case roll == 4:
				r.took(r.Move(blind.ToQueue))
				before := r.turn
				if r = sitDown(t, s, "ANA"); fmt.Sprint(before.Card, before.Answers, before.Progress) != fmt.Sprint(r.turn.Card, r.turn.Answers, r.turn.Progress) {
					t.Fatalf("seed %d: left at %+v, came back to %+v", seed, before, r.turn)
				}
			case r.turn.Stage != blind.Working:
			case roll == 5:
				r.took(r.Skip())
			default:
				criterion, value := "ab"[roll%2:][:1], fmt.Sprint(1+random.IntN(5))
				said[fmt.Sprint(r.item(), criterion)] = value
				r.say(criterion, value)
			}
		}
		labels := studytest.Ledger(t, s).Labels
		for _, l := range labels {
			if !l.Blind || !l.Current || said[fmt.Sprint(l.Item, l.Criterion)] != l.Value.String() {
				t.Fatalf("seed %d: %+v", seed, l.Event)
			}
		}
		if len(labels) != len(said) || len(said) < 20 {
			t.Fatalf("seed %d: %d labels for %d answers", seed, len(labels), len(said))
		}
	}
}

func TestSidesAreBalancedAndStoredByTheItemsOwn(t *testing.T) {
	var items strings.Builder
	for n := range 60 {
		fmt.Fprintf(&items, `{"prompt": "Prompt %d", "response_a": "first", "response_b": "second"}`+"\n", n)
	}
	s := studytest.New(t, "criteria: [{id: better, type: preference}]", "", items.String())
	r, onTheLeft := sitDown(t, s, "ana"), 0
	for r.turn.Stage == blind.Working {
		if r.turn.Card.Responses[0] == "first" {
			onTheLeft++
			r.say("better", rubrics.A)
		} else {
			r.say("better", rubrics.B)
		}
	}
	if onTheLeft < 29 || onTheLeft > 31 {
		t.Errorf("response a was on the left %d times of 60", onTheLeft)
	}
	for _, l := range studytest.Ledger(t, s).Labels {
		if l.Value.String() != rubrics.A {
			t.Fatalf("stored %s for a rater who always chose the first response", l.Value)
		}
	}
}

func TestAQuestionThatNoLongerAppliesLosesItsAnswer(t *testing.T) {
	s := studytest.New(t, `criteria:
  - {id: quality, type: scale, levels: [bad, okay, good], require_note: bad}
  - {id: faults, type: multi, levels: [wrong, rude], when: {quality: [bad, okay]}}`, "", studytest.Items(2, ""))
	r := sitDown(t, s, "ana")
	first := r.item()
	if _, err := r.Answer(blind.Answer{Criterion: "quality", Value: rubrics.Option("bad")}); !errors.Is(err, blind.ErrNeedsNote) {
		t.Fatalf("an answer without its note gave %v", err)
	}
	if r.say("quality", "okay"); r.item() != first {
		t.Fatal("moved on before the question that follows")
	}
	r.say("faults", "rude")
	r.took(r.Move(blind.Back))
	r.say("quality", "good")
	if r.say("quality", "good"); r.turn.Stage != blind.Finished || r.turn.Progress != (blind.Progress{Done: 2, Total: 2}) {
		t.Fatalf("%+v", r.turn)
	}
	if labels := studytest.Ledger(t, s).Labels; len(labels) != 2 || labels[0].Criterion != "quality" || labels[1].Criterion != "quality" {
		t.Fatalf("%d labels stand", len(labels))
	}
}

func TestAnAnswerChangedAfterSeeingOthersIsNotBlind(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(2, ""))
	r := sitDown(t, s, "ana")
	done := r.item()
	r.say("score", "2")
	results, err := s.As("ana").Results(false)
	studytest.Must(t, errors.Join(err, results.Reveal(done)))
	if err := results.Reveal(r.item()); !errors.Is(err, study.ErrHeldBack) {
		t.Fatalf("an item yet to be labeled gave %v", err)
	}
	r.took(r.Move(blind.Back))
	r.say("score", "4")
	labels := studytest.Ledger(t, s).Labels
	if len(labels) != 2 || !labels[0].Blind || labels[0].Value.String() != "2" || labels[1].Blind || !labels[1].Current {
		t.Fatalf("%+v", labels)
	}
}
