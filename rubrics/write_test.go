package rubrics_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/jury/jury/rubrics"
)

func readsBack(t *testing.T, r *rubrics.Rubric) {
	t.Helper()
	again, err := rubrics.Parse("written", r.YAML())
	if err != nil || !reflect.DeepEqual(again, r) {
		t.Fatalf("does not read back (%v):\n%s\nwant %+v\ngot  %+v", err, r.YAML(), r, again)
	}
}

func TestAWrittenRubricReadsBack(t *testing.T) {
	for _, b := range rubrics.Builtins {
		r, _, err := rubrics.Load(b.Name)
		if err != nil {
			t.Fatal(err)
		}
		readsBack(t, r)
	}
	r, err := rubrics.Parse("given", []byte(`criteria:
  - {id: share, type: scale, range: 0.0..1.0, weight: 0.25}
  - {id: ok, type: choice, levels: ["no", "null", "1.0"], require_note: "no"}
  - {id: why, type: multi, levels: [a, b], when: {ok: ["no", "null"]}}
`))
	if err != nil {
		t.Fatal(err)
	}
	readsBack(t, r)
}

func TestAnyTextReadsBackFromAnExample(t *testing.T) {
	pieces := []string{
		"word", " ", "  ", "\n", "\n\n", "\t", "\r\n", ": ", " #", "- ", "\"", "'", "\\", "{", "]", "*a", "&b", "!", "|", ">",
		"---", "...", "null", "1.0", "~", "%", "@", "`", "\x1b[2J", "\x00", "\u2028", "\u00a0", "हिन्दी", "👩‍👩‍👧", "?", ",",
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var out strings.Builder
		for range 1 + random.IntN(6) {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	r, _, err := rubrics.Load("pass-fail")
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		r.Criteria[0].Levels[0].Examples = []rubrics.Example{{Prompt: text(), Response: text(), Why: text()}}
		readsBack(t, r)
	}
}
