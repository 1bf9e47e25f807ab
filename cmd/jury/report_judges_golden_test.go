package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/testenv"
)

// referenceCase is one of the reference cases, as the files that a user would have.
type referenceCase struct {
	*testing.T
	in, want                gjson.Result
	items, labels, verdicts [][]string
	criterion               string // as YAML, after its id
}

// spelled writes a reference value as files do.
func spelled(v gjson.Result, spans bool) string {
	var parts []string
	for _, part := range v.Array() {
		if parts = append(parts, part.String()); spans {
			parts[len(parts)-1] = fmt.Sprintf(`{"label":%s,"start":%s,"end":%s}`, part.Get("0").Raw, part.Get("1").Raw, part.Get("2").Raw)
		}
	}
	switch {
	case spans || v.IsArray() && parts == nil:
		return "[" + strings.Join(parts, ",") + "]"
	case v.Str == "T":
		return "tie"
	}
	return strings.Join(parts, "|")
}

func (c *referenceCase) levels(kind string) {
	c.criterion = "type: " + kind + ", levels: " + c.in.Get("scale").Raw
}

// pairUp makes an item of each place in the lists of the judge's and the human's answers.
func (c *referenceCase) pairUp() {
	spans := strings.Contains(c.criterion, "span")
	for i, human := range c.in.Get("human").Array() {
		at := strconv.Itoa(i)
		prompt, length := at, 60
		if p := c.in.Get("prompts." + at); p.Exists() {
			prompt = p.String()
		}
		if l := c.in.Get("length." + at); l.Exists() {
			length = int(l.Int())
		}
		if c.items = append(c.items, []string{at, prompt, strings.Repeat("é", length)}); human.Type != gjson.Null {
			c.labels = append(c.labels, []string{at, "r", spelled(human, spans)})
		}
		samples := c.in.Get("samples." + at).Array()
		if judge := c.in.Get("judge." + at); judge.Exists() {
			samples = []gjson.Result{judge}
		}
		for _, sample := range samples {
			c.verdicts = append(c.verdicts, []string{at, "j", spelled(sample, spans)})
		}
	}
}

// judge writes the files, and returns the judge's part of the report on them.
func (c *referenceCase) judge() gjson.Result {
	dir := c.TempDir()
	write := func(name string, heads []string, rows [][]string) string {
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(slices.Insert(rows, 0, heads[:len(rows[0])])); err != nil {
			c.Fatal(err)
		}
		writeFile(c, filepath.Join(dir, name), text.String())
		return filepath.Join(dir, name)
	}
	heads := []string{"id", "prompt", "response"}
	if len(c.items[0]) == 4 {
		heads = []string{"id", "prompt", "response_a", "response_b"}
	}
	writeFile(c, filepath.Join(dir, "r.yaml"), "criteria:\n  - {id: q, "+c.criterion+"}\n")
	return jsonReport(c.T, write("labels.csv", []string{"item", "rater", "value"}, c.labels), "--rubric", filepath.Join(dir, "r.yaml"),
		"--items", write("items.csv", heads, c.items),
		"--verdicts", write("judge.csv", []string{"item", "judge", "value", "left"}, c.verdicts)).Get("criteria.0.judges.0")
}

// expect compares paths of the report with those of the reference, where it has them.
func (c *referenceCase) expect(got gjson.Result, paths map[string]string) {
	c.Helper()
	for path, reference := range paths {
		want, figure := c.want.Get(reference), got.Get(path)
		if interval := want.Get("interval"); interval.Exists() {
			expectFigure(c.T, figure, "low", interval.Get("0").Num, 1e-9)
			expectFigure(c.T, figure, "high", interval.Get("1").Num, 1e-9)
			want = want.Get("value")
		}
		switch {
		case !want.Exists():
		case want.IsObject() && (figure.Get("value").Type != gjson.Null || figure.Exists() && figure.Get("reason").Str != want.Get("reason").Str):
			c.Errorf("%s is %s, want %s", path, figure.Raw, want.Raw)
		case want.IsObject():
		case figure.IsObject():
			expectFigure(c.T, got, path+".value", want.Num, 1e-9)
		default:
			expectFigure(c.T, got, path, want.Num, 1e-9)
		}
	}
}

func (c *referenceCase) expectClasses(got gjson.Result) {
	for _, figure := range []string{"precision", "recall", "f1"} {
		c.expect(got, map[string]string{"micro." + figure: "micro." + figure, "macro." + figure: "macro." + figure})
		for _, level := range c.in.Get("scale").Array() {
			c.expect(got, map[string]string{`classes.#(level=="` + level.Str + `").` + figure: "per_label." + level.Str + "." + figure})
		}
	}
}

func (c *referenceCase) scores() {
	c.levels("scale")
	c.pairUp()
	c.expect(c.judge(), map[string]string{
		"items": "n", "pearson": "pearson", "pearson_p": "pearson_p", "spearman": "spearman", "kendall_tau_b": "tau_b", "mae": "mae", "bias": "bias",
		"correction.slope": "slope", "correction.intercept": "intercept", "corrected_mae": "loo_mae",
	})
}

func (c *referenceCase) preferences(judge string) {
	c.criterion = "type: preference"
	for i, verdict := range c.in.Get(judge).Array() {
		at := strconv.Itoa(i)
		c.items = append(c.items, []string{at, at, strings.Repeat("a", int(c.in.Get("length_a."+at).Int())+1), strings.Repeat("b", int(c.in.Get("length_b."+at).Int())+1)})
		if human := c.in.Get("human." + at); human.Exists() {
			c.labels, c.verdicts = append(c.labels, []string{at, "r", spelled(human, false)}), append(c.verdicts, []string{at, "j", spelled(verdict, false)})
		} else {
			c.labels = append(c.labels, []string{at, "r", "a"})
			c.verdicts = append(c.verdicts, []string{at, "j", spelled(verdict, false), "a"}, []string{at, "j", spelled(c.in.Get("b_shown_first."+at), false), "b"})
		}
	}
}

var referenceKinds = map[string]func(c *referenceCase){
	"scores":          (*referenceCase).scores,
	"score_intervals": (*referenceCase).scores,
	"classes": func(c *referenceCase) {
		c.levels("choice")
		c.pairUp()
		got := c.judge()
		c.expect(got, map[string]string{"items": "n", "accuracy": "accuracy"})
		c.expectClasses(got)
	},
	"multi_select": func(c *referenceCase) {
		c.levels("multi")
		c.pairUp()
		got := c.judge()
		c.expect(got, map[string]string{"jaccard": "jaccard", "accuracy": "exact_match"})
		c.expectClasses(got)
	},
	"spans": func(c *referenceCase) {
		c.criterion = "type: span, levels: [x, y]"
		c.pairUp()
		c.expect(c.judge(), map[string]string{"micro.tp": "tp", "micro.fp": "fp", "micro.fn": "fn", "micro.precision": "precision", "micro.recall": "recall", "span_f1": "f1"})
	},
	"span_merge": func(c *referenceCase) { // a rater who marked the kept spans is matched exactly
		c.criterion, c.items = "type: span, levels: [x, y]", [][]string{{"0", "p", strings.Repeat("é", 60)}}
		c.labels = [][]string{{"0", "r", spelled(c.want.Get("kept.#.span"), true)}}
		for _, sample := range c.in.Get("samples").Array() {
			c.verdicts = append(c.verdicts, []string{"0", "j", spelled(sample, true)})
		}
		got := c.judge()
		expectFigure(c.T, got, "span_f1.value", 1, 0)
		expectFigure(c.T, got, "mean_iou.value", 1, 0)
		expectFigure(c.T, got, "reliability.7.confidence", c.want.Get("kept.0.support").Num, 0)
	},
	"confidence": func(c *referenceCase) {
		c.levels("scale")
		c.pairUp()
		got := c.judge()
		c.expect(got, map[string]string{"ece": "ece", "brier": "brier", "ece.n": "n"})
		for i, bin := range c.want.Get("nonempty_bins").Array() {
			for _, key := range []string{"count", "confidence", "credit"} {
				c.expect(got, map[string]string{"reliability." + bin.Get("bin").Raw + "." + key: "nonempty_bins." + strconv.Itoa(i) + "." + key})
			}
		}
	},
	"length_bias_scores": func(c *referenceCase) {
		c.criterion = "type: scale, levels: [1, 2, 3, 4, 5]"
		c.pairUp()
		c.expect(c.judge(), map[string]string{"biases.length_spearman": "spearman"})
	},
	"length_bias_pairs": func(c *referenceCase) {
		c.preferences("judge")
		c.expect(c.judge().Get("biases.longer_wins"), map[string]string{"judge": "judge_rate", "human": "human_rate", "difference": "difference"})
	},
	"position_bias": func(c *referenceCase) {
		c.preferences("a_shown_first")
		c.expect(c.judge().Get("biases.position"), map[string]string{"consistency": "consistency", "first_slot": "first_slot_rate"})
	},
	"ppi": func(c *referenceCase) {
		c.levels("scale")
		c.pairUp()
		for i, score := range c.in.Get("judge_only").Array() {
			at := "more" + strconv.Itoa(i)
			c.items, c.verdicts = append(c.items, []string{at, at, "text"}), append(c.verdicts, []string{at, "j", score.Raw})
		}
		c.expect(c.judge().Get("estimates.0"), map[string]string{"lambda": "lambda", "combined": "@this"})
	},
	"alt_test": func(c *referenceCase) {
		if c.in.Get("epsilon").Num != 0.2 {
			c.Skip("a labels file has the default epsilon")
		}
		c.criterion = "type: " + map[string]string{"neg_rmse": "scale", "accuracy": "choice"}[c.in.Get("scoring").Str] + ", levels: [1, 2, 3, 4, 5]"
		for i, row := range c.in.Get("rows").Array() {
			at := strconv.Itoa(i)
			c.items, c.verdicts = append(c.items, []string{at, at, "text"}), append(c.verdicts, []string{at, "j", c.in.Get("judge." + at).String()})
			for rater, label := range row.Array() {
				c.labels = append(c.labels, []string{at, "r" + strconv.Itoa(rater), label.String()})
			}
		}
		got := c.judge().Get("alt_test")
		c.expect(got, map[string]string{"winning_rate": "winning_rate", "advantage_probability": "advantage_probability"})
		if got.Get("passed").Bool() != c.want.Get("passed").Bool() || got.Get("reason").Str != c.want.Get("reason").Str {
			c.Errorf("got %s, want %s", got.Raw, c.want.Raw)
		}
	},
}

func TestReportGivesTheReferenceFiguresOfJudges(t *testing.T) {
	t.Parallel()
	golden, err := os.ReadFile(testenv.Shared(t, "golden", "statistics.json"))
	if err != nil {
		t.Fatal(err)
	}
	met := map[string]bool{}
	for _, one := range gjson.ParseBytes(golden).Array() {
		kind := one.Get("input.kind").Str
		if run := referenceKinds[kind]; run != nil {
			met[kind] = true
			t.Run(one.Get("name").Str, func(t *testing.T) { run(&referenceCase{T: t, in: one.Get("input"), want: one.Get("expected")}) })
		}
	}
	if len(met) != len(referenceKinds) {
		t.Errorf("the reference has only the kinds %v", met)
	}
}
