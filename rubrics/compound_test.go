package rubrics_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jury/jury/rubrics"
)

func TestSetsAndSpansHaveOneSpelling(t *testing.T) {
	const refused = "refused"
	multi, span := parse(t, "type: multi, levels: [slow, rude, 0]"), parse(t, "type: span, levels: [Wrong, Odd]")
	for _, tc := range []struct {
		c          *rubrics.Criterion
		text, want string
	}{
		{multi, "SLOW | rude|slow", "rude|slow"},
		{multi, "", ""},
		{multi, "0", "0"},
		{multi, "slow|late", refused},
		{span, "[]", "[]"},
		{span, `[{"start":4,"end":9,"label":"odd","text":"x"},{"start":0,"end":5,"label":"Wrong"}]`,
			`[{"start":0,"end":5,"label":"Wrong"},{"start":4,"end":9,"label":"Odd"}]`},
		{span, `[{"start":4,"end":4,"label":"Odd"}]`, refused},
		{span, `[{"end":4,"label":"Odd"}]`, refused},
		{span, `[{"start":0,"end":4,"label":"Other"}]`, refused},
		{span, "null", refused},
		{span, "", refused},
	} {
		value, err := tc.c.Parse(tc.text)
		if got := value.String(); err != nil != (tc.want == refused) || err == nil && (got != tc.want || value.IsZero()) {
			t.Errorf("%q: got %q, %v; want %q", tc.text, got, err, tc.want)
		}
	}
}

const conditional = `criteria:
  - {id: quality, type: scale, levels: [bad, okay, good], require_note: BAD}
  - {id: faults, type: multi, levels: [wrong, rude], when: {Quality: [bad, okay]}}
  - {id: where, type: span, levels: [wrong], when: {faults: wrong}}
`

func TestAQuestionIsAskedOnlyWhenItsWholeChainHolds(t *testing.T) {
	r, err := rubrics.Parse("r.yaml", []byte(conditional))
	if err != nil {
		t.Fatal(err)
	}
	for quality, want := range map[rubrics.Value][]bool{
		{}: {true, false, false}, rubrics.Option("okay"): {true, true, true}, rubrics.Option("good"): {true, false, false},
	} {
		if got := rubrics.Asked(r.For(1), []rubrics.Value{quality, rubrics.Set("rude", "wrong"), {}}); !slices.Equal(got, want) {
			t.Errorf("quality %q: asked %v, want %v", quality, got, want)
		}
	}
	if c := &r.Criteria[0]; !c.NeedsNote(rubrics.Option("bad")) || c.NeedsNote(rubrics.Option("good")) {
		t.Error("only bad needs a note")
	}
}

func TestBadRulesNameTheirLine(t *testing.T) {
	for change, want := range map[[2]string]string{
		{"{faults: wrong}", "{where: wrong}"}: "r.yaml:4: where depends on \"where\"",
		{"[bad, okay]}", "[poor]}"}:           "r.yaml:3: \"poor\" is not a level of quality",
		{"BAD", "awful"}:                      "r.yaml:2: \"awful\" is not a level",
		{"[wrong, rude]", "[wrong, a|b]"}:     "r.yaml:3: faults: level \"a|b\"",
	} {
		_, err := rubrics.Parse("r.yaml", []byte(strings.Replace(conditional, change[0], change[1], 1)))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", change, err, want)
		}
	}
}
