package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/termtest"
)

func rubricFile(t *testing.T, criterion string) string {
	path := filepath.Join(t.TempDir(), "rubric.yaml")
	writeFile(t, path, "criteria:\n  - "+criterion+"\n")
	return path
}

func TestMultiOnHannasUserStudy(t *testing.T) {
	t.Parallel()
	rubric := rubricFile(t, "{id: flags, type: multi, levels: [guidelines, syntax, superfluous, incorrectness, unsubstantiated, incoherence]}")
	for _, report := range fromFilesAndStudy(t, "labels-multi.csv", rubric, "hanna", "user-study") {
		c := report.Get("criteria.0")
		expectFigures(t, c, map[string]float64{"labels": 300, "skipped": 0, "agreement.alpha_nominal.value": 0.0390, "agreement.alpha_jaccard.value": 0.0889})
		for box, want := range map[string][4]float64{
			"guidelines": {282, 0.9023, 0.2317, 0.2342}, "syntax": {5, 0.9655, -0.0169, -0.0136}, "superfluous": {48, 0.6627, 0.0823, 0.0854},
			"unsubstantiated": {67, 0.6019, 0.2505, 0.2530}, "incoherence": {25, 0.8111, -0.0473, -0.0438},
		} {
			expectFigures(t, c.Get(`agreement.per_label.#(level=="`+box+`")`), map[string]float64{
				"used": want[0], "gwet_ac1.value": want[1], "fleiss_kappa.value": want[2], "alpha_nominal.value": want[3],
			})
		}
	}
}

func TestSpansOnThePublicSets(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]struct {
		levels                string
		labels, alpha, judges float64
	}{
		"d2t": {"Contradictory, Not checkable, Misleading, Incoherent, Repetitive, Other", 341, 0.4469, 6},
		"mt":  {"Major, Minor", 520, 0.0964, 2},
	} {
		reports := fromFilesAndStudy(t, "labels.csv", rubricFile(t, "{id: errors, type: span, levels: ["+want.levels+"]}"), "spans", set)
		for _, report := range reports {
			expectFigures(t, report.Get("criteria.0"), map[string]float64{
				"labels": want.labels, "agreement.alpha_code_points.value": want.alpha, "judges.#": want.judges,
				"agreement.span_f1.value": reports[0].Get("criteria.0.agreement.span_f1.value").Num,
				"judges.0.micro.f1.value": reports[0].Get("criteria.0.judges.0.span_f1.value").Num,
			})
		}
	}
}

// markedStudy has spans that follow a masked name and characters of several bytes. Ana has labeled only the first item.
func markedStudy(t *testing.T) judged {
	s := newJudged(t, "criteria:\n  - {id: claims, type: span, levels: [wrong, vague]}\n",
		`{"id":"x","prompt":"Where?","response":"I am zorblax-9000. 🦊 서울 is in <i>Peru</i>, or so.","model":"zorblax-9000"}`+"\n"+
			`{"id":"y","prompt":"When?","response":"Soon.","model":"other-7b"}`+"\n")
	s.write("labels.jsonl", `{"item":"x","rater":"ana","criterion":"claims","value":[{"start":30,"end":41,"label":"wrong"},{"start":43,"end":48,"label":"vague"}]}
{"item":"x","rater":"ben","criterion":"claims","value":[{"start":30,"end":41,"label":"wrong"}]}
`)
	s.expect(0, "import labels labels.jsonl")
	return s
}

func TestSpansLieOverTheRightWords(t *testing.T) {
	t.Parallel()
	s := markedStudy(t)
	for viewer, name := range map[string]string{"ana": "I am [model].", "ben --unblind": "I am zorblax-9000."} {
		s.expect(0, "report --format html --as "+viewer, name, `title="wrong: ana and ben">&lt;i&gt;Peru&lt;/i&gt;</mark>`, `title="vague: ana">or so</mark>`)
		s.expect(0, "report --format markdown --as "+viewer, "vague “or so” (ana)")
	}
	term := termtest.Start(t, s.command("results", "--as", "ana"), 80, 24)
	term.Wait("Disagreements")
	term.Press("3")
	term.Wait("ana 2 spans, ben 1 span")
	term.Press("enter")
	term.Wait("I am [model].", "wrong  ana, ben  “<i>Peru</i>”", "vague  ana       “or so”")
}

func TestAConditionalMultiCountsOnlyThoseWhoWereAsked(t *testing.T) {
	t.Parallel()
	s := newJudged(t, `criteria:
  - {id: verdict, type: choice, levels: [bad, good]}
  - {id: faults, type: multi, when: {verdict: bad}, levels: [rude, wrong]}
`, numberedItems(0, 3))
	s.write("labels.csv", `item,rater,criterion,value
i0,ana,verdict,bad
i0,ana,faults,rude|wrong
i0,ben,verdict,bad
i0,ben,faults,wrong
i1,ana,verdict,bad
i1,ana,faults,
i1,ben,verdict,good
i2,ana,verdict,bad
i2,ana,faults,rude
i2,ben,verdict,bad
i2,ben,faults,rude
`)
	s.expect(0, "import labels labels.csv")
	expectFigures(t, criterionIn(jsonReport(t, s.dir), "faults"), map[string]float64{
		"items": 3, "unpaired": 1, "skipped": 0, "agreement.jaccard.value": 0.75, "agreement.exact.value": 0.5, "consensus.unresolved": 1,
		"confusion.0.2": 1, "pairs.0.classes.0.recall.value": 0.5,
	})
	s.expect(0, "report", "Asked only if verdict is bad", "ana rude+wrong, ben wrong")
	s.expect(0, "export consensus", "i2,faults,rude")
}

// Small studies reach the corners: one rater, no overlap, nothing marked, a judge that always fails.
func TestEveryTypeAndFormatOnRandomSmallFiles(t *testing.T) {
	t.Parallel()
	answers := map[string][]string{
		"scale, levels: [1, 2, 3]": {"1", "2", "3"}, "scale, range: 0..100": {"0", "37", "100"}, "scale, levels: [low, high]": {"low", "high"},
		"choice, levels: [x, y]": {"x", "y"}, "multi, levels: [x, y]": {"[]", "x", "x|y"},
		"span, levels: [x, y]": {"[]", `"[{""start"":0,""end"":4,""label"":""x""}]"`, `"[{""start"":1,""end"":4,""label"":""y""},{""start"":2,""end"":9,""label"":""y""}]"`},
	}
	for seed := range uint64(8) {
		dir, rubric := t.TempDir(), "criteria:\n"
		labels, verdicts := "item,rater,criterion,value\n", "item,judge,criterion,value\n"
		for kind, values := range answers {
			random, id := rand.New(rand.NewPCG(seed, uint64(len(kind)))), fmt.Sprint("c", len(kind), kind[:2])
			rubric, values = rubric+"  - {id: "+id+", type: "+kind+"}\n", values[:1+random.IntN(len(values))]
			for n := range 1 + int(seed) {
				for who := range 1 + random.IntN(3) {
					labels += fmt.Sprintf("i%d,r%d,%s,%s\n", n, who, id, values[random.IntN(len(values))])
					verdicts += fmt.Sprintf("i%d,j%d,%s,%s\ni%[1]d,mute,%[3]s,\n", n+random.IntN(2)*who, who%2, id, values[random.IntN(len(values))])
				}
			}
		}
		for name, content := range map[string]string{"r.yaml": rubric, "l.csv": labels, "v.csv": verdicts, "i.jsonl": numberedItems(0, 12)} {
			writeFile(t, filepath.Join(dir, name), content)
		}
		for _, format := range []string{"text", "json", "markdown", "html"} {
			args := []string{"report", "l.csv", "--rubric", "r.yaml", "--verdicts", "v.csv", "--format", format}
			if seed%2 == 0 {
				args = append(args, "--items", "i.jsonl", "--by", "topic")
			}
			out := jury(t, dir, args...)
			if format == "json" && !gjson.Valid(out) || !strings.Contains(out, "mute gave no usable verdict") ||
				strings.Contains(out, "NaN") || strings.Contains(out, "Inf") || strings.Contains(out, "%!") {
				t.Fatalf("seed %d, %s:\n%s", seed, format, out)
			}
		}
	}
}
