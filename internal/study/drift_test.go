package study_test

import (
	"testing"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/store"
)

func TestChecksAndRepeatsLookLikeAnyOtherItem(t *testing.T) {
	s := studytest.New(t, studytest.Score, "drift: {checks: 0.1, repeats: 0.1}", studytest.Items(60, ""))
	settleAs(t, s, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
	studytest.Must(t, s.Store.Update(func(tx *store.Tx) error {
		var slots []record.Slot
		for no := record.ItemNo(11); no <= 60; no++ {
			slots = append(slots, record.Slot{Item: no, Prompt: uint32(no)})
		}
		return tx.ExtendRound(&record.Round{Number: 2, Seed: study.NewSeed(), Version: 1}, slots)
	}))
	r := sitDown(t, s, "ana")
	total := r.turn.Progress.Total
	for done := 0; r.turn.Stage == blind.Working; done++ {
		if r.turn.Progress != (blind.Progress{Done: done, Total: total}) || !r.turn.Answers[0].IsZero() {
			t.Fatalf("after %d of %d: %+v", done, total, r.turn)
		}
		if before := r.item(); done%3 == 0 {
			if r = sitDown(t, s, "ana"); r.item() != before {
				t.Fatalf("left at item %d, came back to %d", before, r.item())
			}
		}
		r.say("score", "4")
	}
	counts := map[record.Purpose]int{}
	for _, l := range studytest.Ledger(t, s).Labels {
		if counts[l.Purpose]++; (l.Purpose == record.Check) != (l.Item <= 10) {
			t.Fatalf("item %d was given as %s", l.Item, l.Purpose)
		}
	}
	if counts[record.Work] != 50 || counts[record.Check] != 5 || counts[record.Repeat] != 4 || total != 59 {
		t.Fatalf("%v, of %d", counts, total)
	}
}
