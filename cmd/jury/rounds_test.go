package main

import (
	"slices"
	"testing"
)

func TestTheRoundsScreenOpensAndClosesRounds(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 6, disputed)
	term := w.terminal("--as", "ana")
	term.Wait("enter open")
	term.Press("o")
	term.Wait("Round 1 · open · 3 of 6 items labeled", "kappa")
	term.Press("n")
	enterLine(term, "many")
	term.Wait(`Size takes a whole number of 1 or more, not "many"`)
	term.Press("ctrl+u", "down", "down")
	term.Paste("ana, cy")
	term.Press("up", "up", "up", "space", "enter")
	term.Wait("Opened round 2: 3 items (all, repeats, for ana and cy)", "Round 1 · closed")
	term.Press("o")
	term.Wait("results open to all")
	term.Press("c", "esc", "c", "y")
	term.Wait("Round 2 · closed")
}

func TestTheSameSeedDrawsTheSameRound(t *testing.T) {
	t.Parallel()
	draw := func(seed string) []string {
		w := newWorkshop(t, workshopRubric, 500, "")
		w.run("round", "new", "--size", "2", "--seed", seed)
		term := w.terminal("label", "--as", "ana")
		term.Wait("0/2")
		term.Press("1")
		term.Wait("1/2")
		term.Press("2")
		term.Wait("All done")
		return w.exported("labels", "item", "value")
	}
	if a, b, other := draw("5"), draw("5"), draw("6"); !slices.Equal(a, b) || slices.Equal(a, other) {
		t.Errorf("seed 5 drew %v and %v, and seed 6 %v", a, b, other)
	}
}

func TestExtendingARoundGivesARaterWhoHadFinishedMoreWork(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 30, "")
	w.run("round", "new", "--size", "1")
	rater := w.terminal("label", "--as", "ben")
	rater.Wait("0/1")
	rater.Press("1")
	rater.Wait("All done")

	lead := w.terminal("--as", "ana")
	lead.Wait("enter open")
	lead.Press("o")
	lead.Wait("e extend")
	lead.Press("e", "y")
	lead.Wait("Added 20 items to round 2, which now has 21.")
	rater.Wait("1/21", "u back")
}
