package paint

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"charm.land/cvt"
	"github.com/charmbracelet/x/ansi"
)

func randomLine(random *rand.Rand) string {
	texts := []string{"a", "word", " ", "   ", strings.Repeat(" ", 15), "│", "──────", "✓", "é", "Ж"}
	if random.IntN(3) == 0 {
		texts = append(texts, "日本", "한", "😀", "é́")
	}
	styles := []string{"", "", "", "\x1b[1m", "\x1b[7m", "\x1b[38;5;33m\x1b[4m", "\x1b[48;5;24;38;5;231m"}
	var line strings.Builder
	for range random.IntN(12) {
		text := texts[random.IntN(len(texts))]
		if style := styles[random.IntN(len(styles))]; style != "" {
			text = style + text + ansi.ResetStyle
		}
		line.WriteString(text)
	}
	return line.String()
}

func TestChangesLeaveWhatAFreshDrawingWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	const height = 5
	terminal, lines := cvt.NewEmulator(40, height), make([]string, height+1)
	var shown Frame
	var c canvas
	for step := range 400 {
		at := random.IntN(len(lines))
		switch random.IntN(3) {
		case 0:
			lines[at] = randomLine(random)
		case 1:
			lines[at] = strings.Replace(lines[at], "word", "ward", 1) + randomLine(random)
		case 2:
			lines[at] = strings.Replace(lines[at], "   ", "x ─", 1)
		}
		frame := Frame{Content: strings.Join(lines, "\n"), Width: 40 + step/100%2*9, Height: height}
		terminal.Resize(frame.Width, height)
		_, _ = terminal.Write(c.change(shown, frame))

		fresh := cvt.NewEmulator(frame.Width, height)
		for row, line := range lines[:height] {
			fmt.Fprint(fresh, ansi.CursorPosition(1, row+1), ansi.TruncateWc(line, frame.Width, ""), ansi.ResetStyle)
		}
		if got, want := terminal.Render(), fresh.Render(); got != want {
			t.Fatalf("from %q\nto %q\ngot  %q\nwant %q", shown.Content, frame.Content, got, want)
		}
		shown = frame
	}
}

func TestOnlyTheChangeIsSent(t *testing.T) {
	frame := func(count string) Frame {
		return Frame{Content: "a heading that stays\n│ some text " + count + " and more text │", Width: 80, Height: 24}
	}
	sent := string(new(canvas).change(frame("11"), frame("12")))
	if text := ansi.Strip(sent); text != "2" {
		t.Errorf("sent %q", sent)
	}
}

func TestASlowTerminalMissesFramesButGetsTheLast(t *testing.T) {
	terminal, link := io.Pipe()
	painter := Start(link)
	for i := range 1000 { // nothing is reading yet
		painter.Show(Frame{Content: fmt.Sprint("frame-", i), Width: 20, Height: 2})
	}
	go func() {
		painter.Close()
		_ = link.Close()
	}()
	sent, _ := io.ReadAll(terminal)
	if text := ansi.Strip(string(sent)); text != "frame-999" || !strings.HasSuffix(string(sent), ansi.ResetModeAltScreenSaveCursor) {
		t.Errorf("sent %q", sent)
	}
}
