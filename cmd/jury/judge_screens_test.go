package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
)

func (s judged) ledger() *record.Ledger {
	s.Helper()
	ledger, err := s.open().Ledger()
	if err != nil {
		s.Fatal(err)
	}
	return ledger
}

func (s judged) overSSH(name string, lead bool) *study.Actor {
	s.Helper()
	opened := s.open()
	err := opened.Invite(study.Invitation{Name: name, Lead: lead})
	invitation, _, reading := opened.Invitation(name)
	if err != nil || reading != nil {
		s.Fatal(err, reading)
	}
	return opened.Admit(invitation)
}

// step presses a key once the screen is ready for it, and waits for what it brings.
func step(term *termtest.Terminal, key string, brings ...string) string {
	term.WaitGone("working…")
	term.Press(key)
	return term.Wait(brings...)
}

func TestJudgesScreenFollowsThePhases(t *testing.T) {
	t.Parallel()
	var stalling atomic.Bool
	s := newJudged(t, fivePointRubric, numberedItems(0, 90))
	server := llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		if stalling.Load() && c.Number > 10 {
			return llmtest.Answer{End: llmtest.Stall}
		}
		return rightVerdict(c)
	})
	if err := termtest.Show(t, app.Judges(s.overSSH("ben", false)), 80, 24).Exit(); !errors.Is(err, study.ErrLeadsOnly) {
		t.Errorf("a rater opened the screen: %v", err)
	}
	term := termtest.Show(t, app.Judges(s.overSSH("ana", true)), 80, 24)
	term.Wait("● setup", "Name a judge in study.yaml")
	s.write("study.yaml", fmt.Sprintf("judges:\n  - {name: keyless, provider: openai, model: m, base_url: %[1]q, api_key: $NO_SUCH_KEY}\n"+
		"  - {name: j, provider: openai, model: m, base_url: %[1]q, concurrency: 1}\n", server.URL))
	settings := s.read("study.yaml")
	step(term, "enter", "[x] keyless", "NO_SUCH_KEY is not set")
	term.Press("home", "space", "down", "down", "right", "right", "down", "enter", "x", "enter")
	term.Wait("[ ] keyless", "whole number")
	term.Press("backspace", "6", "0", "enter")

	stalling.Store(true)
	step(term, "r", "up to 120 calls", "j on quality: 120 calls on 60 items, k = 2")
	step(term, "enter", "10/120 calls")
	step(term, "esc", "Stopped.")
	step(term, "enter", "● generating", "10 of 120 calls")
	stalling.Store(false)
	step(term, "r", "up to 110 calls")
	step(term, "enter", "Finished.")
	step(term, "enter", "● human calibration", "120 of 120 calls")

	term.Press("up", "right", "up", "left", "left") // from the step that comes next
	step(term, "s", "new round of 30 items", "evenly by verdict on quality", "Round 1 closes")
	step(term, "enter", "Label the sample: 0 of 30 items")
	round, series := s.ledger().Rounds[1], s.verdicts()[0]
	for _, stratum := range round.Strata {
		if len(round.Strata) != 3 || slices.ContainsFunc(stratum.Items, func(no record.ItemNo) bool { return series.Find(no) == nil }) {
			t.Fatalf("%+v", round)
		}
	}
	s.labelRound("cy", trueLabel)
	step(term, "R", "up to 120 calls")
	step(term, "esc", "● report")
	step(term, "c", "Pearson r 1.00 clears", "drawn in strata") // whether 30 items are enough to be sure depends on the draw
	step(term, "q", "● completed", "gate")
	step(term, "h", s.calibration().Next)
	if s.read("study.yaml") != settings || strings.Contains(term.Raw(), "127.0.0.1") {
		t.Error("the screen changed study.yaml, or showed the server's address")
	}
}

// tunable is a study whose judge gives 5 where 1 is right. Told to be strict it gets those right, and gives 1 where 4 is.
func tunable(t *testing.T) (judged, *llmtest.Server) {
	s := newJudged(t, fivePointRubric, numberedItems(0, 60))
	server := llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		truth := trueScore(itemNumber(c))
		if strict := strings.Contains(c.User, "Be strict"); !strict && truth == 1 {
			return llmtest.Verdict("5")
		} else if strict && truth == 4 {
			return llmtest.Verdict("1")
		}
		return llmtest.Verdict(strconv.Itoa(truth))
	})
	s.judge("openai", server.URL)
	s.label(0, 60, "quality")
	return s, server
}

func TestAlignTunesOnOneHalfAndReportsFromTheOther(t *testing.T) {
	t.Parallel()
	s, server := tunable(t)
	heads, tuning, misses := s.ledger().Items, 0, map[int]int{}
	for n := range heads {
		if !heads[n].HeldOut() {
			tuning, misses[trueScore(n)] = tuning+1, misses[trueScore(n)]+1
		}
	}
	term := termtest.Start(t, s.command("judge", "align", "--as", "ana"), 80, 24)
	term.Wait(fmt.Sprintf("Tuning sees %d items. Held out: %d, consulted 0 times", tuning, 60-tuning))
	step(term, "r", "up to")
	step(term, "enter", fmt.Sprintf("v1 misses %d items", misses[1]))
	if exposures := s.ledger().Exposures; len(exposures) > 0 {
		t.Errorf("exposed before any verdict was shown: %+v", exposures[0])
	}
	step(term, "enter", "Raters: 1", "“Note on", "✗ Judge v1: 5", "It deserves 5.")
	step(term, "x", "Why (optional) Note on")
	step(term, "enter", "an example in v2")
	step(term, "e", "Prompt, from v1")
	term.Type("Be strict. ")
	step(term, "ctrl+s", "Raters: 1")
	step(term, "q", "Prompt of v2, with 1 example", "Be strict.")
	step(term, "r", fmt.Sprintf("up to %d calls", tuning-1))
	step(term, "enter", fmt.Sprintf("v2 fixed %d and broke %d", misses[1]-1, misses[4]))
	step(term, "b", "Raters: 4", "✗ Judge v2: 1", "✓ Judge v1: 4")
	step(term, "q", "Prompt of v2")
	for _, c := range server.Calls() {
		if heads[itemNumber(c)].HeldOut() {
			t.Fatalf("tuning asked about the held-out item %d", itemNumber(c))
		}
	}
	if len(s.verdicts()) > 0 {
		t.Error("a trial reached the reports")
	}

	step(term, "h", "Consult the held-out labels on v2?")
	step(term, "enter", "up to")
	step(term, "enter", fmt.Sprintf("on %d held-out items", 60-tuning))
	step(term, "q", "consulted 1 time.")
	step(term, "w", "Write v2 into study.yaml?")
	step(term, "enter", "v2 in use")
	exposures := s.ledger().Exposures
	if len(exposures) != 2 || exposures[0].Rater != "ana" || exposures[0].Topic != record.SawVerdict || strings.Contains(term.Raw(), "maker-") {
		t.Errorf("%d exposures for two items seen, or a model was shown", len(exposures))
	}
	if !strings.HasPrefix(s.read("study.yaml"), "# The team's study.\n") {
		t.Error("the comment is gone")
	}
	s.expect(0, "judge calibrate", "0 calls", "consulted 2 times", "tuned on")
	if size := s.calibration().Size; size != 60-tuning {
		t.Errorf("calibrated on %d items, not on the %d held out", size, 60-tuning)
	}
}

func TestAlignWarnsBeforeItEndsBlindness(t *testing.T) {
	t.Parallel()
	s, _ := tunable(t)
	s.expect(0, "judge run")
	term := termtest.Start(t, s.command("judge", "align"), 80, 24)
	term.Wait("name")
	term.Press("ctrl+u")
	term.Type("cy")
	step(term, "enter", "v1 misses")
	if screen := step(term, "enter", "You have yet to label this item"); strings.Contains(screen, "Answer number") || len(s.ledger().Exposures) > 0 {
		t.Fatal("the item was shown unasked")
	}
	step(term, "v", "✗ Judge v1: 5")
	s.labelRound("cy", trueLabel)
	ledger := s.ledger()
	informed := slices.DeleteFunc(ledger.Labels, func(l record.Label) bool { return l.Blind })
	if len(informed) != 1 || informed[0].Item != ledger.Exposures[0].Item || informed[0].Rater != "cy" {
		t.Errorf("%d labels are not blind, want the one on the item that was seen", len(informed))
	}
}
