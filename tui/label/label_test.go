package label_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
	"github.com/jury/jury/tui/label"
)

func open(t *testing.T, s *study.Study, environ ...string) *termtest.Terminal {
	t.Helper()
	labeling, err := app.Label(s.As("ana"), false)
	studytest.Must(t, err)
	term := termtest.Show(t, labeling, 80, 24, environ...)
	term.Wait("ana", "quit")
	return term
}

// values lists the study's current labels, in the order given.
func values(t *testing.T, s *study.Study) string {
	t.Helper()
	var all []string
	for _, l := range studytest.Ledger(t, s).Labels {
		all = append(all, strings.TrimSpace(l.Value.String()+" "+l.Note))
	}
	return strings.Join(all, "; ")
}

func itemWith(t *testing.T, response string) string {
	line, err := json.Marshal(map[string]string{"prompt": "Why?", "response": response})
	studytest.Must(t, err)
	return string(line) + "\n"
}

func TestNoteSkipFlagAndGoingBack(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, studytest.Score, "", studytest.Items(3, ""))
	term := open(t, s)
	term.Press("n")
	term.Paste("q is only a letter here")
	term.Press("enter", "f", "2")
	term.Wait("1/3", "saved ✓")
	term.Press("s")
	term.Wait("2/3")
	term.Press("u")
	term.Wait("1 back", "skipped")
	term.Press("left")
	term.Wait("2 back", "flagged", "only a letter")
	term.Press("4")
	term.Wait("1 back")
	term.Press("c")
	term.WaitGone("1 back")
	term.Press("down", "enter")
	term.Wait("All done", "labeled 2 items and skipped 1")
	term.Press("s")
	term.Wait("Rubric")
	term.Press("1")
	term.Wait("labeled 3 items")
	if got := values(t, s); got != "4 q is only a letter here; 5; 1" {
		t.Fatal(got)
	}
	if ledger := studytest.Ledger(t, s); len(ledger.Flags) != 1 || len(ledger.Skips) != 0 {
		t.Fatalf("%d flags, %d skips", len(ledger.Flags), len(ledger.Skips))
	}
}

func TestAPasteOrABurstOfKeysDoesNotRunThroughTheQueue(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, studytest.Score, "", studytest.Items(50, ""))
	term := open(t, s)
	term.Paste("1234512345")
	term.Type(strings.Repeat("12345", 8))
	term.WaitGone(" 0/50")
	for range 40 { // a terminal that says which presses are repeats
		term.Type("\x1b[51;1:2u")
		time.Sleep(10 * time.Millisecond)
	}
	term.Press("q")
	studytest.Must(t, term.Exit())
	// A machine that stalls in mid-burst can let one more key by. The guard's own tests set the clock.
	if got := strings.Split(values(t, s), "; "); got[0] != "1" || len(got) > 2 {
		t.Fatal(got)
	}
}

func TestAFailedSaveIsShownAndKept(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, studytest.Score, "", studytest.Items(3, ""))
	term, path := open(t, s), s.Store.Path()
	term.Wait("Rubric")
	studytest.Must(t, os.Rename(path, path+".away"))
	term.Press("3")
	if shown := term.Wait("Not saved", "try again"); strings.Contains(shown, "saved ✓") {
		t.Fatal(shown)
	}
	studytest.Must(t, os.Rename(path+".away", path))
	term.Press("enter")
	term.Wait("1/3", "saved ✓")

	studytest.Must(t, os.Rename(path, path+".away"))
	term.Press("4")
	term.Wait("Not saved")
	term.Press("q")
	if err := term.Exit(); err == nil || !strings.Contains(err.Error(), "could not be saved") {
		t.Fatalf("quitting with an unsaved answer gave %v", err)
	}
	if studytest.Must(t, os.Rename(path+".away", path)); values(t, s) != "3" {
		t.Fatal(values(t, s))
	}
}

func TestWarningsComeBeforeTheText(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, studytest.Score, "content_warning: Some are grim.", studytest.Items(2, `, "content_warning": "spiders"`))
	term := open(t, s)
	term.Wait("Some are grim.")
	term.Press("1", "enter")
	term.Wait("spiders")
	term.Press("2", "s")
	if term.Wait("1/2", "spiders"); strings.Contains(term.Raw(), "Response") {
		t.Fatal("a response was shown unasked")
	}
	term.Press("v", "3")
	if term.Wait("All done"); values(t, s) != "3" {
		t.Fatal(values(t, s))
	}
}

func TestARaterIsToldToSlowDownToRestAndToStop(t *testing.T) {
	t.Parallel()
	var items string
	for n := range 3 {
		items += itemWith(t, strings.Repeat("A long answer. ", 1000+n))
	}
	s := studytest.New(t, studytest.Score, "daily_cap: 2", items)
	term := open(t, s)
	term.Press("1")
	term.Wait("too quick")
	term.Press("2")
	term.Wait("all for today")

	desk, err := s.As("ben").Desk()
	studytest.Must(t, err)
	term = termtest.Show(t, label.New(desk, label.Options{Break: time.Nanosecond}), 80, 24)
	term.Wait("Rubric")
	term.Press("1")
	term.Wait("Time for a break")
}

func TestPracticeShowsTheIntendedAnswerOnlyAfterwards(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, studytest.Score, "practice: {required: true, items: 1}", studytest.Items(2, `, "intended": 5, "intended_why": "Flawless."`))
	term := open(t, s)
	term.Wait("Practice comes first")
	term.Press("enter")
	if term.Wait("Rubric"); strings.Contains(term.Raw(), "Flawless") {
		t.Fatal("the reason came before the answer")
	}
	term.Press("4")
	term.Wait("You said 4; intended: 5.", "Flawless.")
	term.Press("enter")
	term.Wait("You passed")
	term.Press("enter")
	term.Wait("round 1", "0/1")
}

func TestEveryLevelOfEveryTypeCanBeReached(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, `criteria:
  - {id: many, type: choice, levels: [a, b, c, d, e, f, g, h, i, j, quince, l]}
  - {id: zero, type: scale, levels: [0, 1]}
  - {id: share, type: scale, range: 0..100}
  - {id: faults, type: multi, levels: [wrong, rude, other], require_note: other}`, "", studytest.Items(2, ""))
	term := open(t, s)
	term.Press("1", "2", "0", "7", "5", "enter", "enter")
	term.Wait("1/2")
	term.Press("o", "q", "enter", "1", "up", "enter", "1", "3", "enter")
	term.Wait("needs a note")
	term.Press("x", "enter")
	term.Wait("All done")
	if got := values(t, s); got != "l; 0; 75; ; quince x; 1 x; 50 x; other|wrong x" {
		t.Fatal(got)
	}
}

func frameIsWhole(screen string, width int) bool {
	lines := strings.Split(strings.TrimRight(screen, "\n"), "\n")
	for _, line := range lines[1 : len(lines)-1] {
		if ansi.WcWidth.StringWidth(line) != width || !strings.ContainsAny(string([]rune(line)[len([]rune(line))-1]), "│╮╯") {
			return false
		}
	}
	return len(lines) > 10
}

func TestAwkwardTextIsShownWithTheFrameWhole(t *testing.T) {
	t.Parallel()
	for response, shows := range map[string]string{
		"":                                       "(empty)",
		"a\x1b]0;title\x07b\x1b[2Jc\u009b31m\rd": "␛]0;title␇b␛[2Jc",
		strings.Repeat("x", 90_000) + " END":     "more",
		"<b>kept</b>\t[link](http://a.test/x)":   "[link](http://a.test/x)",
		strings.Repeat("안녕하세요 日本語です ", 30): "안녕하세요",
	} {
		term := open(t, studytest.New(t, studytest.Score, "", itemWith(t, response)), "NO_COLOR=1")
		term.Wait(shows)
		for _, width := range []int{80, 141, 50} {
			term.Resize(width, 24)
			term.Until(fmt.Sprint("a whole frame at width ", width), func(screen string) bool { return frameIsWhole(screen, width) })
		}
		if term.Press("G"); strings.HasSuffix(response, "END") {
			term.Wait("END")
		}
		if sent := regexp.MustCompile(`\x1b]0;title|\x{9b}|\x1b\[[0-9;]*[34]8[;:]`).FindString(term.Raw()); sent != "" {
			t.Errorf("the terminal was sent %q", sent)
		}
	}
}

func TestSearchScrollsToItsMatch(t *testing.T) {
	t.Parallel()
	term := open(t, studytest.New(t, studytest.Score, "", itemWith(t, strings.Repeat("hay\n", 20_000)+"a Needle here\n"+strings.Repeat("hay\n", 200))))
	term.Press("/")
	term.Paste("needle")
	term.Press("enter")
	term.Wait("a Needle here")
}

func TestPublicKoreanResponsesKeepTheFrameWhole(t *testing.T) {
	t.Parallel()
	items, err := os.ReadFile(testenv.Shared(t, "data", "tools", "korean", "items.jsonl"))
	studytest.Must(t, err)
	term := open(t, studytest.New(t, "criteria: [{id: better, type: preference}]", "", string(items)))
	for i := range strings.Count(string(items), "\n") {
		term.Until(fmt.Sprint("a whole frame after ", i), func(screen string) bool {
			return frameIsWhole(screen, 80) && strings.Contains(screen, fmt.Sprintf("  %d/30\n", i))
		})
		term.Press(fmt.Sprint(1 + i%4))
	}
}
