package main

import (
	"encoding/xml"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
)

var recordTo = flag.String("record", "", "write the README's recording to this file")

// TestRecording films the demo. With -record it leaves each screen time to settle, and writes the film.
func TestRecording(t *testing.T) {
	t.Parallel()
	var film termtest.Film
	term := atTerminal(t, t.TempDir(), "demo")
	shoot := func(hold time.Duration, shows ...string) {
		if term.Wait(shows...); *recordTo != "" {
			time.Sleep(hold)
		}
		film.Shoot(term, hold)
	}
	term.Wait("Welcome")
	term.Press("enter")
	for done := range 5 {
		answers := demoAnswers(term.Wait(fmt.Sprintf(" %d/20", done), "▸ Correctness"))
		for i, question := range []string{"▸ Correctness", "▸ Helpfulness", "▸ Clarity"} {
			if hold := []time.Duration{3 * time.Second, time.Second, time.Second}[i]; done < 2 {
				shoot(hold, question)
			}
			term.Press(answers[i : i+1])
		}
	}
	term.Wait("enough for a first look")
	term.Press("enter")
	shoot(4*time.Second, "95% interval")
	for range 6 {
		before := term.Styled()
		term.Press("tab")
		term.Until("the next tab", func(string) bool { return term.Styled() != before })
		shoot(3 * time.Second)
	}
	svg := film.SVG()
	studytest.Must(t, xml.Unmarshal([]byte(svg), new(struct{})))
	if *recordTo != "" {
		writeFile(t, *recordTo, svg)
	}
}

// demoAnswers are low for the demo's plainly wrong responses, and high for the rest.
func demoAnswers(screen string) string {
	for _, wrong := range []string{"--hard", "$96", "Einstein won", "About a week", "list(set", "Zips can jam", "[model]", "closer"} {
		if strings.Contains(screen, wrong) {
			return "214"
		}
	}
	return "545"
}
