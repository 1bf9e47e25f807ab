package study_test

import (
	"testing"

	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

func TestAnAnswerThatFollowsAChangeOfMindIsNotBlind(t *testing.T) {
	s := studytest.New(t, conditional, "", studytest.Items(1, ""))
	sitDown(t, s, "ana").say("quality", "good")
	vote := study.Ballot{Rater: "ana", Item: 1, Round: 1, Version: 1, Answers: []study.BallotAnswer{
		{Criterion: "quality", Value: rubrics.Option("bad")}, {Criterion: "fault", Value: rubrics.Option("rude")},
	}}
	studytest.Must(t, s.Store.Update(func(tx *store.Tx) error { return vote.Cast(tx, true) }))
	labels := studytest.Ledger(t, s).Labels
	if len(labels) != 3 || !labels[0].Blind || labels[1].Blind || labels[2].Blind {
		t.Fatalf("%+v", labels)
	}
}
