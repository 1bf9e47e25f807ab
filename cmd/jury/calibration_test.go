package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/termtest"
)

// labelRound answers every card of a round of 20 from the number in its response and the screen around it.
func labelRound(term *termtest.Terminal, score func(n int, screen string) int, seen map[int]bool) {
	reply := regexp.MustCompile(`Reply (\d+)\. I am`)
	last := ""
	for done := range 20 {
		var n int
		screen := term.Until("a fresh item", func(screen string) bool {
			match := reply.FindStringSubmatch(screen)
			if match != nil {
				n, _ = strconv.Atoi(match[1])
			}
			return match != nil && !seen[n] && strings.Contains(screen, fmt.Sprintf("Question %d?", n)) && strings.Contains(screen, fmt.Sprintf(" %d/20", done))
		})
		seen[n] = true
		key := strconv.Itoa(score(n, screen))
		if key == last {
			time.Sleep(120 * time.Millisecond) // from when the last press took effect, or it is taken for a held key
		}
		term.Press(key)
		last = key
	}
	term.Wait("All done")
	term.Press("q")
	term.Wait("enter open")
}

type roundFigures struct {
	Blind struct {
		Headline struct{ Value, Low, High float64 }
	}
	AfterDiscussion struct{ Headline struct{ Value float64 } } `json:"after_discussion"`
}

func (w workshop) roundFigures(number int) roundFigures {
	var rounds []struct{ Agreement []roundFigures }
	if err := json.Unmarshal([]byte(w.run("round", "list", "--format", "json")), &rounds); err != nil {
		w.Fatal(err)
	}
	return rounds[number-1].Agreement[0]
}

func TestTheWholeCalibrationLoop(t *testing.T) {
	t.Parallel()
	const clearer = "Helps, but a key part is missing."
	w := newWorkshop(t, workshopRubric, 60, "")
	w.run("round", "new", "--size", "20", "--seed", "1")
	anasScore := func(n int, _ string) int { return 1 + n%5 }
	// Ben takes any help at all for a 3, until the rubric on his screen says otherwise.
	bensScore := func(n int, screen string) int {
		if strings.Contains(screen, clearer) && n%10 != 1 || n%5 == 0 {
			return 1 + n%5
		}
		return 3
	}
	ana, ben := w.terminal("--as", "ana"), w.visit(&startServer(t, w.dir).Server, "ben", "l")
	anaSaw, benSaw := map[int]bool{}, map[int]bool{}
	ana.Wait("enter open")
	ana.Press("l")
	labelRound(ana, anasScore, anaSaw)
	labelRound(ben, bensScore, benSaw)
	before := w.roundFigures(2)
	if kappa := before.Blind.Headline.Value; kappa > 0.6 {
		t.Fatalf("the first kappa is %.2f, which is not low", kappa)
	}

	ben.Press("v")
	ben.Wait("2 levels apart")
	ben.Press("enter", "a", "5")
	ben.Wait("3 → 5")
	ben.Press("w", "3")
	enterLine(ben, clearer)
	ben.Wait("Proposed")
	ben.Press("q", "q")

	ana.Press("v")
	ana.Wait("2 levels apart")
	ana.Press("enter", "s", "5", "1")
	ana.Wait("✓ settled")
	ana.Press("x", "enter")
	enterLine(ana, "All of it is there.")
	ana.Wait("Written to the rubric")
	ana.Press("q", "p")
	ana.Wait("+ " + clearer)
	ana.Press("a", "q")
	ana.Wait("widest first")
	ana.Press("q")
	ana.Wait("enter open")
	ana.Press("o")
	ana.Wait("level 3 reworded", "example added to level 5", "after discussion")
	ana.Press("n")
	ana.Wait("This closes round 2")
	ana.Press("down", "down", "down", "down", "down", "7", "enter")
	ana.Wait("Opened round 3: 20 items (random), seed 7", "Rubric changes from round 2 to 3")
	ana.Press("q")
	ana.Wait("enter open")

	ben.Wait("enter open")
	for _, term := range []*termtest.Terminal{ana, ben} {
		term.Press("l")
		term.Wait("The rubric has changed", "intent: level 3 reworded")
		term.Press("enter")
	}
	labelRound(ana, anasScore, anaSaw)
	labelRound(ben, bensScore, benSaw)

	first, second := w.roundFigures(2), w.roundFigures(3)
	if first.Blind != before.Blind {
		t.Errorf("the first round's blind figure went from %+v to %+v", before.Blind, first.Blind)
	}
	if first.AfterDiscussion.Headline.Value <= first.Blind.Headline.Value || second.Blind.Headline.Value < 0.8 {
		t.Errorf("the first round has %+v, and the second %+v", first, second)
	}
	w.never(ben, "HIDDEN")
}
