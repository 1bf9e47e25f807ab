package revise_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/rubrics"
)

// awkwardText is what YAML would misread if it were written plainly.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"word", " ", ": ", " # not a comment", "\n", "\n\n", "\n  ", "\n- ", "\n---\n", "\n# hash", "\t", `"`, "'", `\`, "[", "}", "*a", "&a", "|", ">",
		"no", "null", "1e3", "चाय", "😀", "\x1b[2J", "\r\n", "\u2028", strings.Repeat("long ", 30),
	}
	text := strings.TrimSpace(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), ""))
	if text == "" {
		return "word"
	}
	return text
})

// handWritten is a rubric of two criteria, c0 and c1, in any of the styles that people use, with numbered comments.
var handWritten = rapid.Custom(func(t *rapid.T) string {
	comments := 0
	sometimes := func(format string) string {
		if rapid.IntRange(0, 2).Draw(t, "comment") > 0 {
			return ""
		}
		comments++
		return fmt.Sprintf(format, comments)
	}
	text := sometimes("# c%d\n") + "criteria:\n"
	in := strings.Repeat(" ", rapid.SampledFrom([]int{0, 2, 4}).Draw(t, "indent"))
	line := func(indent, content string) {
		text += sometimes("\n"+indent+"# c%d\n") + indent + content + sometimes(" # c%d") + "\n"
	}
	for c := range 2 {
		line(in, fmt.Sprint("- id: c", c))
		line(in+"  ", "type: "+rapid.SampledFrom([]string{"scale", "choice", "multi", "span"}).Draw(t, "type"))
		if rapid.Bool().Draw(t, "question") {
			line(in+"  ", "question: 'Is it good?'")
		}
		if rapid.Bool().Draw(t, "in brackets") {
			line(in+"  ", "levels: [low, mid, top]")
			continue
		}
		line(in+"  ", "levels:")
		for _, level := range []string{"low", "mid", "top"} {
			at := in + "  " + in
			switch rapid.IntRange(0, 4).Draw(t, "style") {
			case 0:
				line(at, "- "+level)
			case 1:
				line(at, "- {value: "+level+", definition: Old.}")
			case 2:
				line(at, "- value: "+level)
				text += at + "  definition: >\n" + at + "    Old,\n" + at + "    and folded.\n"
			case 3:
				line(at, "- definition: Old.")
				line(at+"  ", "value: "+level)
			default:
				line(at, "- value: "+level)
				line(at+"  ", "examples:")
				line(at+"  "+in, "- {prompt: p, response: r, why: w}")
			}
		}
	}
	text += sometimes("# c%d\n")
	if rapid.Bool().Draw(t, "windows") {
		return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
})

func TestEditsKeepCommentsAndOrderAndChangeNothingElse(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	comment := regexp.MustCompile(`# c\d+`)
	rapid.Check(t, func(t *rapid.T) {
		source := handWritten.Draw(t, "rubric")
		want, err := rubrics.Parse("r.yaml", []byte(source))
		if err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
		for range 3 {
			c, level := rapid.IntRange(0, 1).Draw(t, "criterion"), rapid.IntRange(-1, 2).Draw(t, "level")
			criterion := &want.Criteria[c]
			p := blind.Proposal{Criterion: criterion.ID, Wording: awkwardText.Draw(t, "wording")}
			switch {
			case level < 0:
				criterion.Question = p.Wording
			case rapid.Bool().Draw(t, "example"):
				p.Example = &rubrics.Example{Prompt: awkwardText.Draw(t, "prompt"), Response: awkwardText.Draw(t, "response"), Why: p.Wording}
				if examples := &criterion.Levels[level].Examples; !slices.Contains(*examples, *p.Example) {
					*examples = append(*examples, *p.Example)
				}
			default:
				criterion.Levels[level].Definition = p.Wording
			}
			if level >= 0 {
				p.Level = criterion.Levels[level].Value
			}
			bytes, err := revise.Edit("r.yaml", []byte(source), &p)
			if err != nil {
				t.Fatalf("%v\n%s", err, source)
			}
			edited := string(bytes)
			if got, err := rubrics.Parse("r.yaml", bytes); err != nil || string(got.YAML()) != string(want.YAML()) {
				t.Fatalf("it means something else (%v):\n%s", err, edited)
			}
			if !slices.Equal(comment.FindAllString(source, -1), comment.FindAllString(edited, -1)) {
				t.Fatalf("comments were lost or moved past each other:\n%s\nbecame\n%s", source, edited)
			}
			from, to := strings.Index(source, "- id: c1"), strings.Index(edited, "- id: c1")
			if c == 0 && source[from:] != edited[to:] || c == 1 && source[:from] != edited[:to] {
				t.Fatalf("the other criterion was touched:\n%s\nbecame\n%s", source, edited)
			}
			source = edited
		}
	})
}

func TestARewordingOfABuiltInRubricChangesOneLine(t *testing.T) {
	for _, builtin := range rubrics.Builtins {
		rubric, source, err := rubrics.Load(builtin.Name)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range rubric.Criteria {
			for _, level := range c.Levels {
				edited, err := revise.Edit("r.yaml", source, &blind.Proposal{Criterion: c.ID, Level: level.Value, Wording: "Reworded."})
				was, now := strings.Split(string(source), "\n"), strings.Split(string(edited), "\n")
				at := slices.IndexFunc(now, func(line string) bool { return strings.HasSuffix(line, " definition: Reworded.") })
				if err != nil || at < 0 || !slices.Equal(was[:at], now[:at]) || !slices.Equal(was[at+1:], now[at+1:]) {
					t.Errorf("%s, %s %s (%v):\n%s", builtin.Name, c.ID, level.Value, err, edited)
				}
			}
		}
	}
}

func TestLevelsThatCriteriaShareAreNotChangedForBoth(t *testing.T) {
	const source = `criteria:
  - id: first
    type: scale
    levels: &shared
      - {value: 1, definition: Poor.}
      - {value: 2, definition: Fine.}
  - id: second
    type: scale
    levels: *shared
`
	_, err := revise.Edit("r.yaml", []byte(source), &blind.Proposal{Criterion: "first", Level: "1", Wording: "Bad."})
	if err == nil || !strings.Contains(err.Error(), "without changing something else") {
		t.Errorf("got %v", err)
	}
}
