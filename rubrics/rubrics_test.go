package rubrics_test

import (
	"strings"
	"testing"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/rubrics"
)

func parse(t *testing.T, criterion string) *rubrics.Criterion {
	t.Helper()
	r, err := rubrics.Parse("r.yaml", []byte("criteria:\n  - {id: c, "+criterion+"}\n"))
	if err != nil {
		t.Fatal(err)
	}
	return &r.Criteria[0]
}

func TestBuiltinsDefineAndShowEveryLevel(t *testing.T) {
	for _, b := range rubrics.Builtins {
		r, _, err := rubrics.Load(b.Name)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range r.Criteria {
			for _, level := range c.Levels {
				if c.Question == "" || level.Definition == "" || len(level.Examples) == 0 || level.Examples[0].Why == "" {
					t.Errorf("%s: %s: level %s lacks a question, definition or worked example", b.Name, c.ID, level.Value)
				}
			}
		}
	}
}

func TestAnswersAsPeopleWriteThem(t *testing.T) {
	for _, tc := range []struct{ criterion, text, want string }{
		{"type: scale, range: 1..5", " 4.0 ", "4"},
		{"type: scale, range: 1..5", "4,0", "4"},
		{"type: scale, range: 1..5", "4.5", ""},
		{"type: scale, range: 0..100", "72,5", "72.5"},
		{"type: scale, range: 0..100", "101", ""},
		{"type: scale, range: 0..100", "NaN", ""},
		{"type: scale, range: 0.0..1.0", "0.25", "0.25"},
		{"type: scale, levels: [{value: 1, name: Poor}, 2]", "poor", "1"},
		{"type: scale, levels: [bad, okay, good]", "GOOD", "good"},
		{"type: choice, levels: [0, false, no, None]", "0", "0"},
		{"type: choice, levels: [0, false, no, None]", "FALSE", "false"},
		{"type: choice, levels: [0, false, no, None]", "no", "no"},
		{"type: choice, levels: [0, false, no, None]", "none", "None"},
		{"type: choice, levels: [correct, incorrect]", "corr", ""},
		{"type: preference", "Both bad", "both-bad"},
		{"type: preference", "model_B", "b"},
		{"type: preference, levels: [b, a]", "tie", ""},
	} {
		got, err := parse(t, tc.criterion).Parse(tc.text)
		if got.String() != tc.want || (err != nil) != (tc.want == "") {
			t.Errorf("%s: %q gave %q, %v; want %q", tc.criterion, tc.text, got, err, tc.want)
		}
	}
}

func TestErrorsNameTheLineAndARemedy(t *testing.T) {
	const top = "criteria:\n  - id: c\n"
	for text, want := range map[string]string{
		"":                          "r.yaml:1: a rubric has 1 to",
		top + "    type: slider\n":  `r.yaml:3: c has the unknown type "slider"`,
		top + "    tpye: scale\n":   `r.yaml:3: unknown field "tpye"`,
		top + "    weight: heavy\n": `r.yaml:3: "heavy" is the wrong kind`,
		top + "    type: scale\n    range: 5..1\n":                                      "r.yaml:4: c: \"5..1\" is not a range",
		top + "    type: scale\n    levels: [2, 1]\n":                                   "r.yaml:4: c: level 1 comes after 2",
		top + "    type: choice\n    levels:\n      - x\n      - X\n":                   `r.yaml:6: c has the level "X" twice`,
		top + "    type: choice\n    levels:\n      - value: x\n        defnition: y\n": `r.yaml:6: unknown field "defnition"`,
		top + "    type: preference\n    levels: [a, maybe]\n":                          "r.yaml:4: c: the levels of a preference",
		top + "    type: preference\n  - id: C\n    type: preference\n":                 `r.yaml:4: two criteria have the id "C"`,
		"criteria: " + strings.Repeat("[", 10000):                                       "r.yaml:1: nested over",
	} {
		_, err := rubrics.Parse("r.yaml", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), want) || problem.Remedy(err) == "" {
			t.Errorf("got %v (remedy %q), want %s", err, problem.Remedy(err), want)
		}
	}
}

func TestSavedOnWindowsWithSharedLevels(t *testing.T) {
	text := "\ufeffcriteria:\r\n  - id: x\r\n    type: Scale\r\n    levels: &five\r\n      - value: low\r\n      - high\r\n" +
		"  - id: y\r\n    type: scale\r\n    levels: *five\r\n"
	r, err := rubrics.Parse("r.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Criterion("Y").Accepts(); got != "low, high" {
		t.Errorf("levels are %q", got)
	}
}

func TestOnlyAChangeOfLevelsOrTypeIsBreaking(t *testing.T) {
	for _, tc := range []struct {
		before, after string
		breaking      bool
	}{
		{"type: scale, levels: [1, 2]", "type: scale, levels: [{value: 1, definition: Poor}, 2]", false},
		{"type: choice, question: x, levels: [p, q]", "type: choice, levels: [q, p]", false},
		{"type: scale, levels: [p, q]", "type: scale, levels: [q, p]", true},
		{"type: scale, levels: [p, q]", "type: choice, levels: [p, q]", true},
		{"type: scale, range: 0..100", "type: scale, range: 0..50", true},
	} {
		changes := rubrics.Diff(
			&rubrics.Rubric{Criteria: []rubrics.Criterion{*parse(t, tc.before)}},
			&rubrics.Rubric{Criteria: []rubrics.Criterion{*parse(t, tc.after)}})
		if len(changes) != 1 || changes[0].Breaking != tc.breaking {
			t.Errorf("%s to %s: %+v", tc.before, tc.after, changes)
		}
	}
}
