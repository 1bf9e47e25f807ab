package label_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/uax29/v3/graphemes"
	"golang.org/x/text/unicode/norm"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/theme"
)

const spanRubric = "criteria: [{id: where, type: span, levels: [wrong, vague]}]"

// reversed is the text that lines draw in reverse video, without its white space.
func reversed(lines []string) string {
	var text strings.Builder
	on, state, parser := false, byte(0), ansi.NewParser()
	for rest := strings.Join(lines, "\n"); rest != ""; {
		piece, _, size, next := ansi.DecodeSequence(rest, state, parser)
		switch rest, state = rest[size:], next; {
		case piece == string(theme.Reverse):
			on = true
		case piece == ansi.ResetStyle || piece == "\x1b[0m":
			on = false
		case on && !ansi.HasCsiPrefix(piece):
			text.WriteString(piece)
		}
	}
	return squeeze(text.String())
}

func withinMask(before, after string) bool {
	return strings.HasPrefix(blind.Placeholder, before) && strings.HasSuffix(blind.Placeholder, after)
}

func squeeze(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), "")) }

// TestAnySelectionExportsWhatWasHighlighted takes the real form and desk, without a terminal's pauses between keys.
func TestAnySelectionExportsWhatWasHighlighted(t *testing.T) {
	t.Parallel()
	pieces := []string{
		"नमस्ते", "क्षत्रिय", "हिन्दी।", "안녕하세요", "\u1112\u1161\u11ab", "中文", "你好。", "👩‍👩‍👧", "🇮🇳", "👍🏽", "e\u0301",
		"**bold**", " acme-r7 ", " ", " ", ". ", "\n", "\r\n", "\t", "\x1b",
	}
	random, items := rand.New(rand.NewPCG(5, 5)), ""
	var texts []string
	for n := range 150 {
		text := fmt.Sprint("n", n, " ")
		for range 5 + random.IntN(40) {
			text += pieces[random.IntN(len(pieces))]
		}
		texts, items = append(texts, text), items+strings.Replace(itemWith(t, text), "{", `{"model": "acme-r7", `, 1)
	}
	s := studytest.New(t, spanRubric, "", items)
	desk, err := s.As("ana").Desk()
	studytest.Must(t, err)
	moves := []tea.KeyPressMsg{{Code: tea.KeyRight}, {Code: tea.KeyLeft}, {Code: tea.KeyDown}, {Code: tea.KeyUp}}
	for _, m := range moves {
		moves = append(moves, tea.KeyPressMsg{Code: m.Code, Mod: tea.ModShift})
	}
	for _, r := range "hlllHLLL[]]{}v" {
		moves = append(moves, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	th, highlighted := theme.New(theme.Dark, true, ansi.WcWidth), map[int]string{}
	turn, err := desk.Turn()
	for ; err == nil && turn.Stage == blind.Working; turn, err = desk.Turn() {
		var form answer.Form
		form.OnAnswer = func(a blind.Answer, _ bool) tea.Cmd {
			_, err := desk.Answer(a)
			studytest.Must(t, err)
			return nil
		}
		form.Load(turn.Card, turn.Sheet)
		width := 40 + random.IntN(60)
		form.View(&th, width, 80)
		for range random.IntN(15) {
			form.Update(moves[random.IntN(len(moves))], nil)
		}
		if random.IntN(4) == 0 {
			form.Update(tea.MouseClickMsg{X: 2 + random.IntN(20), Y: 5, Button: tea.MouseLeft}, nil)
			form.Update(tea.MouseMotionMsg{X: random.IntN(width), Y: 4 + random.IntN(5), Button: tea.MouseLeft}, nil)
		}
		var n int
		_, _ = fmt.Sscanf(turn.Card.Responses[0], "n%d", &n)
		highlighted[n] = reversed(form.View(&th, width, 80))
		time.Sleep(6 * time.Millisecond) // or it would be taken for part of a paste
		form.Update(tea.KeyPressMsg{Code: '1', Text: "1"}, nil)
		form.Update(tea.KeyPressMsg{Code: tea.KeyEnter}, nil)
		if !form.Locked() {
			t.Fatalf("no answer was taken on %q", texts[n])
		}
	}
	studytest.Must(t, err)

	exact := 0
	for _, l := range studytest.Ledger(t, s).Labels {
		text, want := []rune(texts[l.Item-1]), highlighted[int(l.Item)-1]
		boundaries := map[int]bool{0: true}
		for each, at := graphemes.FromString(string(text)), 0; each.Next(); {
			at += len([]rune(each.Value()))
			boundaries[at] = true
		}
		var got string
		for _, span := range l.Value.Spans() {
			if got = string(text[span.Start:span.End]); !boundaries[span.Start] || !boundaries[span.End] {
				t.Fatalf("%q splits a grapheme of %q", got, string(text))
			}
		}
		// A selection that touches a mask takes in all that it hides.
		got = squeeze(strings.NewReplacer("\x1b", "␛", "acme-r7", blind.Placeholder).Replace(got))
		if got == want {
			exact++
		} else if before, after, found := strings.Cut(got, want); !found || !withinMask(before, after) {
			t.Fatalf("in %q: highlighted %q, stored %q", string(text), want, got)
		}
	}
	if exact < 110 {
		t.Fatalf("only %d selections were clear of a mask", exact)
	}
}

func TestSpansByKeyboardSearchAndMouse(t *testing.T) {
	t.Parallel()
	s := studytest.New(t, spanRubric, "", itemWith(t, "One two three. Four five six."))
	term := open(t, s)
	term.Wait("One two")
	term.Press("shift+right", "1", "]", "2", "/")
	term.Paste("five")
	term.Press("enter", "1", "x")
	term.Drag(27, 5, 29, 5)
	term.Press("1", "enter")
	term.Wait("All done")
	want := `[{"start":0,"end":7,"label":"wrong"},{"start":0,"end":14,"label":"vague"},{"start":25,"end":28,"label":"wrong"}]`
	if got := values(t, s); got != want {
		t.Fatal(got)
	}
}
