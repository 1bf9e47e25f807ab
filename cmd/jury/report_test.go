package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/testenv"
)

func jsonReport(t *testing.T, args ...string) gjson.Result {
	t.Helper()
	text := jury(t, ".", append([]string{"report", "--format", "json"}, args...)...)
	if !gjson.Valid(text) {
		t.Fatalf("the report is not JSON:\n%s", text)
	}
	return gjson.Parse(text)
}

func expectFigure(t *testing.T, in gjson.Result, path string, want, slack float64) {
	t.Helper()
	if got := in.Get(path); got.Type != gjson.Number || math.Abs(got.Num-want) > slack {
		t.Errorf("%s is %q, want %v", path, got.Raw, want)
	}
}

// The figures of the public sets are known to four places.
const fourPlaces = 0.00005 + 1e-9

func criterionIn(report gjson.Result, id string) gjson.Result {
	return report.Get(`criteria.#(id=="` + id + `")`)
}

func TestReportOnPandaLM(t *testing.T) {
	t.Parallel()
	items, labels := testenv.Shared(t, "data", "pandalm", "items.jsonl"), testenv.Shared(t, "data", "pandalm", "labels.csv")
	dir := filepath.Join(t.TempDir(), "study")
	jury(t, ".", "init", dir, items, labels, "--rubric", "preference")
	fromFile, fromStudy := jsonReport(t, labels).Get("criteria.0"), jsonReport(t, dir).Get("criteria.0")
	for _, c := range []gjson.Result{fromFile, fromStudy} {
		for path, want := range map[string]float64{
			"pairs.0.kappa.value": 0.8520, "pairs.1.kappa.value": 0.8789, "pairs.2.kappa.value": 0.8617,
			"agreement.alpha_nominal.value": 0.8642, "agreement.fleiss_kappa.value": 0.8642, "agreement.exact.value": 0.9199,
			"consensus.counts.0": 422, "consensus.counts.1": 472, "consensus.counts.2": 105, "disagreements.#": 999 - 879,
		} {
			expectFigure(t, c, path, want, fourPlaces)
		}
	}
	// AC1 depends on the number of levels, and the study's rubric has both-bad as a fourth.
	expectFigure(t, fromFile, "agreement.gwet_ac1.value", 0.8864, fourPlaces)

	width := func(c gjson.Result) float64 {
		return c.Get("agreement.fleiss_kappa.high").Num - c.Get("agreement.fleiss_kappa.low").Num
	}
	if width(fromStudy) < 1.3*width(fromFile) {
		t.Errorf("999 items on 170 prompts have an interval %.3f wide, and %.3f if prompts are unknown", width(fromStudy), width(fromFile))
	}
}

func TestReportOnSQuALITY(t *testing.T) {
	t.Parallel()
	report := jsonReport(t, testenv.Shared(t, "data", "squality", "labels.csv"), "--items", testenv.Shared(t, "data", "squality", "items.jsonl"))
	for id, want := range map[string][4]float64{
		"correctness": {0.4587, 94.11, 45.40, 34.84}, "selection": {0.7813, 88.77, 24.26, 15.62}, "overall": {0.7983, 91.26, 27.91, 18.14},
	} {
		c := criterionIn(report, id)
		expectFigure(t, c, "agreement.alpha_interval.value", want[0], fourPlaces)
		for i, model := range []string{"human", "bart-dpr", "bart"} {
			expectFigure(t, c, `models.ranking.#(name=="`+model+`").score.value`, want[1+i], 100*fourPlaces)
		}
	}
}

func TestReportOnHanna(t *testing.T) {
	t.Parallel()
	report := jsonReport(t, testenv.Shared(t, "data", "hanna", "labels.csv"))
	for id, want := range map[string][3]float64{
		"relevance": {0.0590, 0.1651, 0.1375}, "coherence": {-0.0403, -0.0539, -0.0547}, "empathy": {0.0424, 0.1171, 0.1159},
		"surprise": {-0.0342, 0.0149, 0.0512}, "engagement": {0.0467, 0.1666, 0.1801}, "complexity": {0.0995, 0.2658, 0.2779},
	} {
		for i, level := range []string{"nominal", "ordinal", "interval"} {
			expectFigure(t, criterionIn(report, id), "agreement.alpha_"+level+".value", want[i], fourPlaces)
		}
	}
	report = jsonReport(t, testenv.Shared(t, "data", "hanna", "user-study", "labels.csv"))
	for id, want := range map[string][3]float64{
		"guidelines": {0.9023, 0.2317, 0.2342}, "syntax": {0.9655, -0.0169, -0.0136}, "superfluous": {0.6627, 0.0823, 0.0854},
		"unsubstantiated": {0.6019, 0.2505, 0.2530}, "incoherence": {0.8111, -0.0473, -0.0438},
	} {
		for i, name := range []string{"gwet_ac1", "fleiss_kappa", "alpha_nominal"} {
			expectFigure(t, criterionIn(report, id), "agreement."+name+".value", want[i], fourPlaces)
		}
	}
	if kappa := criterionIn(report, "incorrectness").Get("agreement.fleiss_kappa"); kappa.Get("value").Raw != "null" || kappa.Get("reason").Str != "no_variation" {
		t.Errorf("a box that nobody ticked has kappa %s", kappa.Raw)
	}
}

// The package metrics has every reference case; here, those of two raters pass through a file.
func TestReportGivesTheReferenceKappas(t *testing.T) {
	t.Parallel()
	golden, err := os.ReadFile(testenv.Shared(t, "golden", "statistics.json"))
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for _, c := range gjson.GetBytes(golden, `#(input.kind=="cohen")#`).Array() {
		rows, levels := "item,a,b\n", []string{}
		for i, a := range c.Get("input.a").Array() {
			rows += fmt.Sprintf("%d,%s,%s\n", i, a, c.Get("input.b").Array()[i])
		}
		for _, level := range c.Get("input.scale").Array() {
			levels = append(levels, level.String())
		}
		path := filepath.Join(t.TempDir(), c.Get("name").Str+".csv")
		writeFile(t, path, rows)
		pair := jsonReport(t, path, "--raters", "a,b", "--levels", strings.Join(levels, ",")).Get("criteria.0.pairs.0")
		for name, key := range map[string]string{"unweighted": "kappa", "linear": "kappa_linear", "quadratic": "kappa_quadratic"} {
			if want := c.Get("expected." + name); want.Type == gjson.Number {
				expectFigure(t, pair, key+".value", want.Num, 1e-9)
				checked++
			}
		}
	}
	if checked < 15 {
		t.Errorf("only %d figures were checked", checked)
	}
}
