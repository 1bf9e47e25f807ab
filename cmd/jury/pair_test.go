package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/termtest"
)

// beginPairing starts a session once all are in its lobby.
func beginPairing(raters ...*termtest.Terminal) {
	raters[0].Until("everyone", func(screen string) bool { return strings.Count(screen, "●") == len(raters) })
	raters[0].Press(">")
	allSee(raters, "Reply", "S pass")
}

func allSee(raters []*termtest.Terminal, texts ...string) {
	for _, term := range raters {
		term.Wait(texts...)
	}
}

func TestNoByteOfAnAnswerLeavesBeforeTheReveal(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "criteria: [{id: q, type: scale, range: 0..100}]", 3, "")
	ana := w.terminal("pair", "--as", "ana", "--items", "HIDDEN-1,HIDDEN-2")
	ana.Wait("Waiting for a second rater")
	ben := w.visit(w.serve(), "ben", "p")
	both := []*termtest.Terminal{ana, ben}
	beginPairing(ana, ben)

	ana.Press("n")
	enterLine(ana, "ZEBRA")
	ana.Press("7", "3", ".", "2", "5", "enter")
	ana.Wait("Waiting for ben")
	ben.Wait("ana ✓", "ben …")
	w.never(ben, "73.25", "ZEBRA")
	if outside := w.run("export", "labels") + w.run("report", "--format", "json", "--as", "lee"); strings.Contains(outside, "73.25") {
		t.Errorf("a sealed answer can be read:\n%s", outside)
	}

	ben.Press("2", "0", "enter")
	allSee(both, "revealed", "73.25", "ZEBRA", "ben  20")
	ben.Press("c")
	enterLine(ben, "you are right")
	ana.Wait("ben you are right")
	ana.Press("v")
	allSee(both, "Vote again")
	ben.Press("7", "3", ".", "2", "5", "enter")
	ana.Wait("ben ✓")
	w.never(ana, "20 → 73.25")
	ana.Press("enter")
	allSee(both, "20 → 73.25", "now agree")

	ben.Press(">")
	allSee(both, "Reply 2.", "2/2")
	ana.Press("1", "enter")
	ben.Press("9", "enter")
	allSee(both, "revealed")
	ben.Press("s", "5", "enter", "1")
	ana.Wait("ben settled on 5")
	ana.Press(">")
	allSee(both, "Summary", "agreed on 0 of 2", "1 agreed on a later vote, 1 settled", "rubric unclear")
	w.expect(w.exported("labels", "item", "rater", "value", "blind"),
		"1 ana 73.25 true", "1 ben 20 true", "1 ben 73.25 false", "2 ana 1 true", "2 ben 9 true")
	w.expect(w.exported("consensus", "item", "value"), "1 73.25", "2 5")
	w.never(ben, "HIDDEN")
}

func TestRatersTakeTurnsAtOneKeyboardOnEveryType(t *testing.T) {
	t.Parallel()
	for _, c := range everyType {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := newWorkshop(t, "criteria: [{id: q, "+c.criterion+"}]", 1, "")
			term := w.terminal("pair", "--raters", "ana,ben")
			term.Wait("Press >")
			term.Press(">")
			term.Wait("Pass the keyboard to ana")
			term.Press("space")
			clean := term.Wait("Reply 1.", "n note · ", "? help · q leave") // the last line is drawn last
			c.first.give(term)
			term.Wait("Pass the keyboard to ben")
			term.Press("enter", "1", "space") // keys that ana's hand is still on
			body := func(screen string) string {
				_, rest, _ := strings.Cut(screen, "\n")
				return strings.Join(strings.Fields(rest), " ")
			}
			term.Until("the sheet as ana found it", func(screen string) bool { return body(screen) == body(clean) })
			c.second.give(term)
			term.Wait("revealed", c.first.shown, c.second.shown)
			w.expect(w.exported("labels", "rater", "value", "blind"), "ana "+c.first.stored+" true", "ben "+c.second.stored+" true")
		})
	}
}

func TestAPairSeesThePreferenceTheSameWayRound(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "criteria: [{id: q, type: preference}]", 1, "")
	ana := w.terminal("pair", "--as", "ana")
	ben := w.terminal("pair", "--as", "ben")
	beginPairing(ana, ben)
	left := "a"
	if shown := ana.Wait("Apple", "Berry"); strings.Index(shown, "Berry") < strings.Index(shown, "Apple") {
		left = "b"
	}
	ana.Press("1")
	ben.Press("1")
	ben.Wait("all agree", "ana  A")
	w.expect(w.exported("labels", "value"), left, left)
}

func TestAPairSessionOutlivesALateJoinerALeaverAndARestart(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, "")
	server := startServer(t, w.dir)
	w.run("pair", "--detach", "--items", "HIDDEN-1,HIDDEN-2,HIDDEN-3")
	ana, ben := w.visit(&server.Server, "ana", "p"), w.visit(&server.Server, "ben", "p")
	beginPairing(ana, ben)
	ana.Press("2")
	ben.Wait("ana ✓")

	_ = server.stop(os.Kill)
	server = startServer(t, w.dir)
	ana, ben = w.visit(&server.Server, "ana", "p"), w.visit(&server.Server, "ben", "p")
	ana.Wait("Sealed", "Waiting for ben")
	cy := w.terminal("pair", "--as", "cy")
	cy.Wait("Reply 1.", "ana ✓")
	ben.Wait("cy …")
	ben.Press("4")
	ana.Wait("Waiting for cy")
	cy.Press("q")
	if err := cy.Exit(); err != nil {
		t.Fatal(err)
	}
	allSee([]*termtest.Terminal{ana, ben}, "revealed", "2 levels apart")

	dee := w.terminal("pair", "--as", "dee")
	dee.Wait("revealed", "ana  2", "ben  4")
	dee.Press("v", "3")
	ana.Wait("dee ✓")
	ana.Press("3")
	ana.Wait("ana ✓")
	ana.Press("r") // without waiting for ben
	ben.Wait("the vote closed before your answer was in", "2 → 3", "3 (not blind)")
	w.run("pair", "--end")
	ben.Wait("Summary")
	w.expect(w.exported("labels", "rater", "value", "blind"), "ana 2 true", "ana 3 false", "ben 4 true", "dee 3 false")
}

func TestTypingIsNeverTakenForAVoteOnTheNextItem(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 2, "")
	ana := w.terminal("pair", "--as", "ana", "--items", "HIDDEN-1,HIDDEN-2")
	ana.Wait("Waiting for a second rater")
	ben := w.terminal("pair", "--as", "ben")
	beginPairing(ana, ben)
	ana.Press("1")
	ana.Wait("Sealed")
	ana.Press("u", "2")
	ana.Wait("Sealed")
	ana.Press("/", "x") // a search that is still open at the reveal
	ana.Wait("Search x")
	ben.Press("5")
	allSee([]*termtest.Terminal{ana, ben}, "ana  2")
	ben.Press("c", "I")
	ben.Wait("Chat I")
	ana.Press(">")
	ben.Wait("the others have moved on", "Reply 1.")
	ben.Type(" meant 4")
	ben.Press("enter")
	ben.Wait("Reply 2.", "ben …")
	w.expect(w.exported("labels", "item", "rater", "value"), "1 ana 2", "1 ben 5")

	review := w.terminal("review", "--as", "ana")
	review.Wait("1 open")
	review.Press("enter")
	review.Wait("ben I meant 4")
}

func TestARewordingInAPairSessionReachesEveryone(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 2, "")
	ana := w.terminal("pair", "--as", "ana")
	ben := w.visit(w.serve(), "ben", "p")
	beginPairing(ana, ben)
	w.run("rubric", "reword", "intent", "--level", "1", "Elsewhere.")
	ben.Wait("Elsewhere.")
	ana.Press("3")
	ben.Press("4")
	ben.Wait("revealed")
	ben.Press("w", "3")
	enterLine(ben, "Half of it.")
	ana.Wait("proposals (1)")
	ana.Press("p")
	ana.Wait("+ Half of it.")
	ana.Press("a")
	ben.Wait("3 Half of it.")
}

func TestALateJoinerGetsTheContentWarningFirst(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, "content_warning: Strong language.\n"+workshopRubric, 1, "")
	host := w.terminal("pair", "--as", "ana")
	host.Wait("Strong language.")
	host.Press("a")
	enterLine(host, "ben")
	host.Wait("Press >")
	host.Press(">")
	host.Wait("Pass the keyboard to ana")
	late := w.terminal("pair", "--as", "cy")
	late.Wait("Strong language.")
	w.never(late, "Reply")
	late.Press("space")
	late.Wait("Reply 1.")
}

// BenchmarkReveal times the last vote's key until every terminal shows the answers. One rater is
// in a local process, and the others are on a server in another, through OpenSSH.
func BenchmarkReveal(b *testing.B) {
	for _, raters := range []int{2, 8} {
		b.Run(fmt.Sprintf("raters=%d", raters), func(b *testing.B) {
			w := newWorkshop(b, workshopRubric, 10_000, "")
			server := startServer(b, w.dir)
			all := []*termtest.Terminal{w.terminal("pair", "--as", "lead")}
			for i := 1; i < raters; i++ {
				all = append(all, w.visit(&server.Server, fmt.Sprint("r", i), "p"))
			}
			beginPairing(all...)
			var times []time.Duration
			for b.Loop() {
				b.StopTimer()
				for _, term := range all[1:] {
					term.Type(fmt.Sprint(1 + len(times)%2))
					term.WaitGone("1-5 answer")
				}
				time.Sleep(time.Duration(len(times)*7%25) * time.Millisecond) // at every point of the other process's poll
				b.StartTimer()
				start := time.Now()
				all[0].Type(fmt.Sprint(3 + len(times)%2)) // the same digit again would wait, in case it is held
				allSee(all, "revealed")
				times = append(times, time.Since(start))
				b.StopTimer()
				all[0].Press("v")
				allSee(all, "1-5 answer")
				b.StartTimer()
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
		})
	}
}

func TestEndingAPairSessionTakesTwoPresses(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, workshopRubric, 3, "")
	ana := w.terminal("pair", "--as", "ana")
	ana.Wait("Waiting for a second rater")
	ben := w.terminal("pair", "--as", "ben")
	beginPairing(ana, ben)
	ana.Press("ctrl+e")
	ana.Wait("ctrl+e again")
	ana.Press("1")
	ana.Wait("Waiting for ben")
	ana.Press("ctrl+e")
	ana.Wait("ctrl+e again", "Waiting for ben")
	ana.Press("ctrl+e")
	ben.Wait("Summary")
}
