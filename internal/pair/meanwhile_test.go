package pair_test

import (
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/rubrics"
)

func TestOneBlindAnswerIsNoAgreement(t *testing.T) {
	r := newRoom(t, 1, "")
	ana, ben, _, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(1)))
	must(ben.Pass(step, "ben"))
	step = must(ana.Again(must(ana.Reveal(step)).Step)).Step
	must(ana.Vote(step, "ana", vote(1)))
	must(ben.Vote(step, "ben", vote(5)))
	if topic := must(ana.Reveal(step)).Topics[0]; topic.Width != 1 || topic.Standing != blind.Open {
		t.Errorf("1 against 5 reads %+v", topic.Entry)
	}
	if tally := must(ana.End()).Tally; tally.Questions != 0 || tally.Agreed != 0 {
		t.Errorf("%+v", tally)
	}
}

func TestASessionShowsWhatReviewHasDecided(t *testing.T) {
	r := newRoom(t, 1, "")
	ana, ben, _, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(1)))
	must(ben.Vote(step, "ben", vote(5)))
	must(ana.Reveal(step))
	must(must(review.For(r.As("dee"), review.Filter{}, true)).Decide(blind.CaseKey{Item: 1, Criterion: "q"}, blind.Decision{Value: rubrics.Number(3)}))
	if topic := must(ben.Look()).Topics[0]; topic.Standing != blind.Settled {
		t.Errorf("%+v", topic)
	}
}

func TestASessionPassesOverAnItemExcludedSinceItsDraw(t *testing.T) {
	r := newRoom(t, 3, "")
	ana, _, _, step := r.begin(pair.Plan{Items: []string{"1", "2", "3"}})
	for _, id := range []string{"1", "2", "3"} {
		_, _, err := r.As("ana").Exclude(record.ExcludeItem, id, "", false)
		check(err)
	}
	if m := must(ana.Next(step)); m.Phase != blind.Over {
		t.Errorf("the session goes on to item %d", m.Position)
	}
}
