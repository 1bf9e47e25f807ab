package pack

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

func editRubric(t *testing.T, s *study.Study, text string) {
	t.Helper()
	ok(t, os.WriteFile(filepath.Join(s.Dir, study.RubricFile), []byte(text), 0o666))
}

func exclude(t *testing.T, s *study.Study, rater string, undo bool) {
	t.Helper()
	_, _, err := s.As("lead").Exclude(record.ExcludeRater, rater, "", undo)
	ok(t, err)
}

// packSettling is a pack in which the rater has settled the first item.
func packSettling(t *testing.T, s *study.Study, rater string, value float64) string {
	path := write(t, s, Order{Rater: rater})
	r := reviewOf(path)
	must(r.Decide(caseOn(r, "Bed 0?"), blind.Decision{Value: rubrics.Number(value)}))
	return path
}

func settleAsLead(s *study.Study, value float64) {
	r := must(review.For(s.As("lead"), review.Filter{}, true))
	must(r.Agenda())
	must(r.Decide(blind.CaseKey{Item: 1, Criterion: "quality"}, blind.Decision{Value: rubrics.Number(value)}))
}

func TestDecisionsUnderOtherLevelsDoNotMeet(t *testing.T) {
	s := disputed(t, 1)
	path := packSettling(t, s, "ben", 2)
	editRubric(t, s, strings.Replace(plainRubric, "5]", "5, 6, 7]", 1))
	must(rounds.New(s.As("lead"), rounds.Plan{Repeat: true}))
	sayToAll(must(s.As("cy").Desk()), "6")
	settleAsLead(s, 7)
	if m := must(Merge(s, path)); m.Conflicts != 0 {
		t.Errorf("merged %+v", m)
	}
	expect(t, s, map[string]int{"lead settled 7": 1, "ben settled 2": 1})
}

func TestAnExcludedRatersDecisionCancelsNone(t *testing.T) {
	s := disputed(t, 1)
	paths := []string{packSettling(t, s, "ana", 2), packSettling(t, s, "ben", 4)}
	for first := range paths {
		into := twin(t, s)
		exclude(t, into, "ben", false)
		if conflicts := must(Merge(into, paths[first])).Conflicts + must(Merge(into, paths[1-first])).Conflicts; conflicts != 0 {
			t.Errorf("%d conflicts", conflicts)
		}
		expect(t, into, map[string]int{"settled": 1, "ana settled 2": 1})
		exclude(t, into, "ben", true)
		expect(t, into, map[string]int{"settled": 0})
	}
}

func TestASettlementOutlastsItsLabels(t *testing.T) {
	s := disputed(t, 1)
	settleAsLead(s, 3)
	exclude(t, s, "ana", false)
	exclude(t, s, "ben", false)
	answers := slices.Collect(report.OfLedger(must(s.Ledger()), s.Settings()).AllAnswers())
	if len(answers) != 1 || answers[0].Value != rubrics.Number(3) || answers[0].Labels != 0 {
		t.Errorf("%+v", answers)
	}
}

func TestAnExcludedRatersPackHoldsNoItem(t *testing.T) {
	s := newStudy(t, plainRubric, 3, 0)
	configure(t, s, "raters_per_item: 1")
	say(must(s.As("ben").Desk()), "quality", "1")
	write(t, s, Order{Rater: "ben"})
	exclude(t, s, "ben", false)
	sayToAll(must(s.As("ana").Desk()), "4")
	expect(t, s, map[string]int{"ana quality": 3})
}

func TestTheItemsOfARevokedRatersPackAreNotFresh(t *testing.T) {
	s := newStudy(t, plainRubric, 3, 0)
	write(t, s, Order{Rater: "ben", Size: 2})
	ok(t, s.Revoke("ben"))
	if opened := must(rounds.New(s.As("lead"), rounds.Plan{Size: 3})); opened.Size != 1 {
		t.Errorf("drew %d items", opened.Size)
	}
}

func TestALabelGivenBeforeItsItemBecameAnExampleIsBlind(t *testing.T) {
	s := newStudy(t, plainRubric, 1, 0)
	early, late := write(t, s, Order{Rater: "ana"}), write(t, s, Order{Rater: "ben"})
	sayToAll(deskOf(early), "2")
	time.Sleep(2 * time.Millisecond) // the log keeps milliseconds
	ok(t, revise.MakeExample(s.As("lead"), "secret-id-0", blind.Suggestion{Example: true, Criterion: "quality", Level: "5", Text: "All is there."}))
	sayToAll(deskOf(late), "5")
	must(Merge(s, early))
	must(Merge(s, late))
	expect(t, s, map[string]int{"ana quality=2 blind=true": 1, "ben quality=5 blind=false": 1})
}

func TestAnAnswerLeavesTheRoundWithTheOneThatItHangsOn(t *testing.T) {
	const rubric = `criteria:
  - {id: quality, type: scale, levels: [bad, good]}
  - {id: fault, type: choice, levels: [wrong, other], when: {quality: bad}}
`
	s := newStudy(t, rubric, 1, 0)
	path := write(t, s, Order{Rater: "ana"})
	say(deskOf(path), "quality", "bad", "fault", "wrong")
	editRubric(t, s, strings.ReplaceAll(rubric, "bad", "poor"))
	ok(t, s.Reload())
	must(Merge(s, path))
	expect(t, s, map[string]int{"round=0": 2, "round=1": 0})
}

func TestALostPackThatTurnsUpUndoesNothing(t *testing.T) {
	s := newStudy(t, plainRubric, 1, 0)
	lost := write(t, s, Order{Rater: "ana"})
	d := deskOf(lost)
	must(d.Turn())
	must(d.Note("old"))
	must(d.Skip())
	must(Recall(s, "ana"))
	time.Sleep(2 * time.Millisecond)
	replacement := write(t, s, Order{Rater: "ana"})
	d = deskOf(replacement)
	must(d.Turn())
	must(d.Note("new"))
	say(d, "quality", "4")
	must(Merge(s, replacement))
	must(Merge(s, lost))
	expect(t, s, map[string]int{"quality=4": 1, "note=new": 1, "skip": 0})
}

func agendaOf(s *study.Study) []blind.Entry {
	return must(must(review.For(s.As("lead"), review.Filter{}, true)).Agenda()).Entries
}

func TestADecisionThatItsRaterHasReplacedStaysReplaced(t *testing.T) {
	s := disputed(t, 1)
	path := packSettling(t, s, "ana", 1)
	time.Sleep(2 * time.Millisecond)
	must(must(review.For(s.As("ana"), review.Filter{}, false)).Decide(blind.CaseKey{Item: 1, Criterion: "quality"}, blind.Decision{Value: rubrics.Number(2)}))
	settleAsLead(s, 4)
	must(Merge(s, path))
	expect(t, s, map[string]int{"settled": 1, "lead settled 4": 1})
}

func TestADecisionDoesNotAnswerAFlagThatItNeverSaw(t *testing.T) {
	s := disputed(t, 1)
	path := packSettling(t, s, "ana", 1)
	d := must(s.As("cy").Desk())
	must(d.Turn())
	must(d.Flag(true))
	must(Merge(s, path))
	if e := agendaOf(s)[0]; e.Standing != blind.Open || !e.Flagged {
		t.Errorf("%+v", e)
	}
	if settleAsLead(s, 2); agendaOf(s)[0].Standing != blind.Settled {
		t.Error("a decision that saw the flag leaves the case open")
	}
}

func TestWorkOutlastsAChangeOfLetterCaseInACriterion(t *testing.T) {
	const rubric = plainRubric + "  - {id: tone, type: choice, levels: [curt, kind]}\n"
	s := newStudy(t, rubric, 1, 0)
	say(must(s.As("ana").Desk()), "quality", "2")
	key := blind.CaseKey{Item: 1, Criterion: "quality"}
	r := must(review.For(s.As("ana"), review.Filter{}, true))
	must(r.Comment(key, "Hard to say."))
	editRubric(t, s, strings.Replace(rubric, "quality", "Quality", 1))
	if c := must(r.Case(blind.CaseKey{Item: 1, Criterion: "Quality"})); len(c.Comments) != 1 {
		t.Errorf("the comments are %+v", c.Comments)
	}
	if turn := must(deskOf(write(t, s, Order{Rater: "ana"})).Turn()); turn.Answers[0] != rubrics.Number(2) {
		t.Errorf("the pack begins with %v", turn.Answers)
	}
}

func TestAConsensusFileGivesWayOnlyToADecisionThatCounts(t *testing.T) {
	s := disputed(t, 1)
	must(Merge(s, packSettling(t, s, "ana", 1)))
	exclude(t, s, "ana", false)
	path := filepath.Join(t.TempDir(), "consensus.csv")
	ok(t, os.WriteFile(path, []byte("item,criterion,value,method,labels,reason,cause\nsecret-id-0,quality,3,settled,2,,\n"), 0o666))
	must(ingest.Import(t.Context(), s, dataset.Labels, &ingest.Source{Paths: []string{path}}))
	expect(t, s, map[string]int{"settled": 1, "settled 3": 1})
}
