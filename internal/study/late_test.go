package study_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
)

func TestAnAnswerUnderLevelsThatHaveGoneDoesNotCloseTheNewQuestion(t *testing.T) {
	askedAgain := func(t *testing.T, r *sitting) {
		t.Helper()
		if r.turn.Stage != blind.Working || r.turn.Open() != 0 || len(r.turn.Criteria[0].Levels) != 10 {
			t.Fatalf("not asked under the new levels: %+v", r.turn)
		}
		r.say("score", "9")
	}
	t.Run("on the screen", func(t *testing.T) {
		s := studytest.New(t, studytest.Score, "", studytest.Items(1, ""))
		r := sitDown(t, s, "ana")
		editRubric(t, s, scoreOfTen)
		r.say("score", "5")
		askedAgain(t, r)
		expectLabels(t, s, "ana score=5 v1", "ana score=9 v2")
		editRubric(t, s, "instructions: Be fair.\n"+scoreOfTen)
		studytest.Must(t, s.NeedsRound())
	})
	t.Run("in a pack", func(t *testing.T) {
		s := studytest.New(t, studytest.Score, "", studytest.Items(1, ""))
		merge := packOf(t, s, "ana", "score", "5")
		editRubric(t, s, scoreOfTen)
		merge()
		askedAgain(t, sitDown(t, s, "ana"))
		expectLabels(t, s, "ana score=5 v1", "ana score=9 v2")
	})
	t.Run("in a pair session", func(t *testing.T) {
		s := studytest.New(t, studytest.Score, "", studytest.Items(1, ""))
		seat, err := pair.NewSeat(s.As("ana"), "ben")
		studytest.Must(t, err)
		m, err := seat.Start()
		studytest.Must(t, err)
		m, err = seat.Next(m.Step)
		studytest.Must(t, err)
		_, err = seat.Vote(m.Step, "ana", voteOf(rubrics.Number(5)))
		studytest.Must(t, err)
		editRubric(t, s, scoreOfTen)
		studytest.Must(t, pair.End(s.As("ana")))
		askedAgain(t, sitDown(t, s, "ana"))
		expectLabels(t, s, "ana score=5 v1", "ana score=9 v2")
	})
}

func TestALabelReplacesNoneThatWasGivenUnderOtherLevels(t *testing.T) {
	const before = "criteria: [{id: tone, type: choice, levels: [warm, cold]}, {id: score, type: scale, range: 1..5}]"
	s := studytest.New(t, before, "", studytest.Items(3, ""))
	r := sitDown(t, s, "ana")
	key := blind.CaseKey{Item: int(r.item()), Criterion: "tone"}
	r.say("tone", "warm")
	r.say("score", "5")
	editRubric(t, s, "criteria: [{id: tone, type: choice, levels: [warm, cold]}, {id: score, type: scale, range: 1..10}]")
	nextRound(t, s)
	cases, err := review.For(s.As("ana"), review.Filter{}, false)
	studytest.Must(t, err)
	_, err = cases.Relabel(key, voteOf(rubrics.Option("warm"), rubrics.Number(5)))
	studytest.Must(t, err)
	expectLabels(t, s, "ana tone=warm v1", "ana score=5 v1", "ana score=5 v2 !blind")
}

func TestACardCanBeAnsweredAfterItsRoundWasReplaced(t *testing.T) {
	begin := func() (*sitting, func(...string)) {
		s := studytest.New(t, conditional+"  - {id: long, type: choice, levels: [yes, no]}", "", studytest.Items(3, ""))
		r := sitDown(t, s, "ana")
		r.say("quality", "bad")
		return r, func(want ...string) { expectLabels(t, s, want...) }
	}
	r, expect := begin()
	nextRound(t, r.study)
	r.say("fault", "rude")
	expect("ana quality=bad v1", "ana fault=rude v1")

	r, expect = begin()
	r.say("fault", "rude")
	nextRound(t, r.study)
	r.say("quality", "good")
	expect("ana quality=good v1")
}

func TestANoteDoesNotBringTheNextRoundsLevelsOntoAnOldCard(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(3, ""))
	r := sitDown(t, s, "ana")
	r.say("score", "5")
	r.took(r.Move(blind.Back))
	editRubric(t, s, scoreOfTen)
	nextRound(t, s)
	if r.took(r.Note("Too kind.")); r.turn.Answers[0] != rubrics.Number(5) {
		t.Errorf("the card lost its answer: %+v", r.turn)
	}
	r.say("score", "4")
	expectLabels(t, s, "ana score=4 v1")
}

func TestALatePackLeavesNoAnswerToAQuestionThatDoesNotApply(t *testing.T) {
	s := studytest.New(t, conditional, "", studytest.Items(1, ""))
	merge := packOf(t, s, "ana", "quality", "bad", "fault", "rude")
	sitDown(t, s, "ana").say("quality", "good")
	merge()
	expectLabels(t, s, "ana quality=good v1")
}

func TestRespellingACriterionKeepsOneLabelForIt(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(2, ""))
	r := sitDown(t, s, "ana")
	r.say("score", "5")
	editRubric(t, s, "criteria: [{id: Score, type: scale, range: 1..5}]\n")
	r.took(r.Move(blind.Back))
	r.say("Score", "4")
	expectLabels(t, s, "ana Score=4 v2")
}

func TestAClosedRoundTakesNoChangeOfMind(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(2, ""))
	r := sitDown(t, s, "ana")
	r.say("score", "5")
	_, err := rounds.Close(s.As(""))
	studytest.Must(t, err)
	r.say("score", "4") // the card that was on the screen
	if r.took(r.Move(blind.Back)); r.turn.Stage != blind.NoRound || r.turn.CanGoBack {
		t.Errorf("went back into a closed round: %+v", r.turn)
	}
	expectLabels(t, s, "ana score=5 v1", "ana score=4 v1")
}

func TestAnExcludedImportDoesNotStandInForAnAnswer(t *testing.T) {
	for _, imported := range []string{"5", "1"} {
		s, path := studytest.New(t, studytest.Score, "", studytest.Items(1, "")), filepath.Join(t.TempDir(), "wrong.csv")
		merge := packOf(t, s, "ana", "score", "5")
		studytest.Must(t, os.WriteFile(path, []byte("item,rater,criterion,value\ni1,ana,score,"+imported), 0o666))
		_, err := ingest.Import(t.Context(), s, dataset.Labels, &ingest.Source{Paths: []string{path}})
		studytest.Must(t, err)
		_, _, err = s.As("").Exclude(record.ExcludeImport, "wrong.csv", "", false)
		studytest.Must(t, err)
		merge()
		expectLabels(t, s, "ana score=5 v1")
	}
}

func TestAChangeInReviewGoesToTheLatestRoundThoughAPackCameLate(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(1, ""))
	merge := packOf(t, s, "ana", "score", "1")
	_, err := rounds.New(s.As(""), rounds.Plan{Repeat: true})
	studytest.Must(t, err)
	sitDown(t, s, "ana").say("score", "5")
	merge()
	cases, err := review.For(s.As("ana"), review.Filter{}, false)
	studytest.Must(t, err)
	_, err = cases.Relabel(blind.CaseKey{Item: 1, Criterion: "score"}, voteOf(rubrics.Number(4)))
	studytest.Must(t, err)
	expectLabels(t, s, "ana score=5 v1 !current", "ana score=1 v1", "ana score=4 v1 !blind")
}

func TestPracticeDoesNotTeachAnExcludedRatersSettlement(t *testing.T) {
	s := studytest.New(t, studytest.Score, "", studytest.Items(1, ""))
	sitDown(t, s, "ana").say("score", "5")
	cases, err := review.For(s.As("ana"), review.Filter{}, false)
	studytest.Must(t, err)
	_, err = cases.Decide(blind.CaseKey{Item: 1, Criterion: "score"}, blind.Decision{Value: rubrics.Number(5)})
	studytest.Must(t, err)
	_, err = sitDown(t, s, "ben").Move(blind.ToPractice)
	studytest.Must(t, err)
	_, _, err = s.As("").Exclude(record.ExcludeRater, "ana", "", false)
	studytest.Must(t, err)
	if turn, err := sitDown(t, s, "cy").Move(blind.ToPractice); err == nil {
		t.Errorf("there is practice: %+v", turn)
	}
}

func TestReviewShowsThatAnAnswerWasWithdrawn(t *testing.T) {
	s := studytest.New(t, conditional, "", studytest.Items(1, ""))
	for rater, fault := range map[string]string{"ana": "rude", "ben": "wrong"} {
		r := sitDown(t, s, rater)
		r.say("quality", "bad")
		r.say("fault", fault)
	}
	for i, rater := range []string{"ana", "ben"} {
		cases, err := review.For(s.As(rater), review.Filter{}, false)
		studytest.Must(t, err)
		c, err := cases.Relabel(blind.CaseKey{Item: 1, Criterion: "fault"}, voteOf(rubrics.Option("good"), rubrics.Value{}))
		studytest.Must(t, err)
		if len(c.Opinions) != 2 || c.Opinions[i].Blind.IsZero() || !c.Opinions[i].Now.IsZero() || c.Standing != blind.Reconciled {
			t.Errorf("after %s withdrew, the case stands at %d with %+v", rater, c.Standing, c.Opinions)
		}
	}
}

func TestARepeatRoundEndsAnAnswerWhoseQuestionNoLongerApplies(t *testing.T) {
	s := studytest.New(t, conditional, "", studytest.Items(1, ""))
	r := sitDown(t, s, "ana")
	r.say("quality", "bad")
	r.say("fault", "rude")
	_, err := rounds.New(s.As(""), rounds.Plan{Repeat: true})
	studytest.Must(t, err)
	sitDown(t, s, "ana").say("quality", "good")
	for round, want := range []int{0, 1} { // all rounds, then the first alone
		built, err := report.Build(report.FromLedger("", studytest.Ledger(t, s)), report.Options{Settings: *s.Settings(), Filter: report.Filter{Round: round}})
		studytest.Must(t, err)
		if got := built.Criterion("fault").Consensus.Items; got != want {
			t.Errorf("with round %d, %d items have a fault, want %d", round, got, want)
		}
	}
}
