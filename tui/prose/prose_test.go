package prose_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
)

func look(measure ansi.Method) *theme.Theme {
	th := theme.New(theme.Dark, true, measure)
	return &th
}

func awkwardText() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"word", " ", " ", "\n", "\r\n", "\t", "**", "*", "_", "`", "```", "# ", "- ", "12. ", "|", "> ", "\\", "<think>",
		"List<String>", "2*3*4", "[a](http://b)", "नमस्ते", "क्षि", "한국어", "\u1112\u1161\u11ab", "日本語。", "مرحبا", "👩‍👩‍👧", "🇳🇴", "e\u0301",
		"\x1b[31m", "\x1b]0;x\a", "\u202e", "\u009b", "\r", "\x00", strings.Repeat("x", 90),
	})
	return rapid.Map(rapid.SliceOfN(pieces, 0, 60), func(parts []string) string { return strings.Join(parts, "") })
}

// ink drops what layout may add: spaces, the gutter of code, and the dashes that stretch a table's rule.
func ink(text string) string {
	return norm.NFC.String(strings.NewReplacer(" ", "", "\n", "", "\t", "", "▏", "", "-", "").Replace(text))
}

func TestEveryCharacterShowsAndEveryLineFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := awkwardText().Draw(t, "text"), rapid.IntRange(16, 100).Draw(t, "width")
		th := look(rapid.SampledFrom([]ansi.Method{ansi.WcWidth, ansi.GraphemeWidth}).Draw(t, "measure"))
		lines := prose.Markdown(th, text, width)
		for _, line := range lines {
			if th.Width(line) > width {
				t.Fatalf("%q is %d wide", line, th.Width(line))
			}
		}
		if got, want := ink(ansi.Strip(strings.Join(lines, ""))), ink(visible.Text(text)); got != want {
			t.Fatalf("shown %q\nsource %q", got, want)
		}
	})
}

func TestLayout(t *testing.T) {
	for source, want := range map[string]string{
		"1. warm the slider in your hand":  "1. warm the slider \n   in your hand",
		"|a|long|\n|-|-|\n|wider|b|":       "|a    |long|\n|-----|----|\n|wider|b   |",
		"```go\nx := 2*3*4\n```":           "```go\n▏ x := 2*3*4\n```",
		"あいうえおかきくけこ。さ":                     "あいうえおかきくけ\nこ。さ",
		"exactly twenty cells and further": "exactly twenty cells\nand further",
	} {
		if got := ansi.Strip(strings.Join(prose.Markdown(look(ansi.WcWidth), source, 20), "\n")); got != want {
			t.Errorf("%q:\n%s\nwant:\n%s", source, got, want)
		}
	}
}

func TestArithmeticIsNotEmphasis(t *testing.T) {
	th := look(ansi.WcWidth)
	if line := prose.Markdown(th, "2*3*4 and snake_case_name", 40)[0]; strings.Contains(line, "\x1b") {
		t.Errorf("styled: %q", line)
	}
	if line := prose.Markdown(th, "so **very** cold", 40)[0]; !strings.Contains(line, theme.Bold.Render("very")) {
		t.Errorf("not bold: %q", line)
	}
}

func BenchmarkLayOutAMegabyte(b *testing.B) {
	for name, unit := range map[string]string{"english": "Ice in the **coil** is the usual cause. ", "hindi": "ठंड में ज़िप अटक जाती है। ", "word": "x"} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(unit, 1<<20/len(unit))
			for b.Loop() {
				prose.New(look(ansi.WcWidth), 80, prose.Section{Text: text}).Render(0, 40)
			}
		})
	}
}

func TestHindiBreaksBetweenWords(t *testing.T) {
	th := theme.New(theme.Dark, false, ansi.WcWidth)
	const text = "वाशिंगटन में जेलों की निगरानी करने के लिए कोई राज्यव्यापी कार्यालय नहीं है।"
	for width := 14; width < 50; width++ {
		if got := strings.Fields(strings.Join(prose.Wrap(&th, text, width), " ")); len(got) != len(strings.Fields(text)) {
			t.Errorf("at width %d: %q", width, got)
		}
	}
}
