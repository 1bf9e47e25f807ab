package main

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/studytest"
)

func TestASlightCorrectionDoesNotFailAWholeLevel(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 40))
	s.judge("openai", llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		if itemNumber(c) == 2 { // which pulls the line just below the diagonal
			return llmtest.Verdict("4")
		}
		return rightVerdict(c)
	}).URL)
	s.label(0, 40, "quality")
	s.expect(0, "judge calibrate")
	s.write("new.jsonl", numberedItems(1000, 1100))
	s.expect(0, "judge score new.jsonl -o s.csv --pass 4 --summary sum.json")
	if rate := gjson.Get(s.read("sum.json"), "figures.1.models.0"); !near(rate.Get("corrected").Num, 0.4) {
		t.Errorf("the pass rate is %s", rate.Raw)
	}
}

func TestNoEstimateMixesOldAndFreshVerdicts(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 60))
	s.judge("openai", llmtest.New(t, "openai", rightVerdict).URL)
	s.expect(0, "judge run")
	s.label(0, 20, "quality")
	estimated := func() bool { return jsonReport(t, s.dir).Get("criteria.0.judges.0.estimates.0").Exists() }
	if s.expect(0, "judge calibrate"); !estimated() {
		t.Error("there is no estimate from one pass")
	}
	s.expect(0, "judge calibrate")
	if s.expect(0, "report", "only some were judged afresh"); estimated() {
		t.Error("there is an estimate from two passes")
	}
	if s.expect(0, "judge run --fresh"); !estimated() {
		t.Error("there is no estimate after the advice was taken")
	}
}

// Raters are asked for the fault of the fifth of items that they give 1, and the judge for that of all.
func TestAConditionalRateCountsTheItemsThatRatersRuledOut(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric+"  - {id: fault, type: choice, levels: [other, wrong], when: {quality: 1}}\n", numberedItems(0, 40))
	s.judge("openai", llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		return llmtest.Verdict(map[bool]string{true: "wrong", false: "other"}[itemNumber(c)%10 == 0])
	}).URL, "criteria: [fault]")
	label := func(from int) {
		labels := "item,rater,criterion,value\n"
		for _, item := range studytest.Ledger(t, s.open()).Items[from:] {
			n, _ := strconv.Atoi(item.ID[strings.LastIndex(item.ID, "i")+1:])
			if labels += fmt.Sprintf("%s,ana,quality,%d\n", item.ID, trueScore(n)); trueScore(n) == 1 {
				labels += fmt.Sprintf("%s,ana,fault,%s\n", item.ID, map[bool]string{true: "wrong", false: "other"}[n%10 == 0])
			}
		}
		s.write("labels.csv", labels)
		s.expect(0, "import labels labels.csv")
	}
	label(0)
	s.expect(0, "judge calibrate")
	s.write("new.jsonl", numberedItems(1000, 1400))
	s.expect(0, "judge score new.jsonl -o s.csv --spot-check 100")
	label(40)
	s.expect(0, "judge score new.jsonl -o s.csv --summary sum.json")
	if m := gjson.Get(s.read("sum.json"), "figures.0.models.0"); m.Get("human.n").Int() != 50 || m.Get("estimate.low").Num > 0.2 || m.Get("estimate.high").Num < 0.2 {
		t.Errorf("the rate is %s", m.Raw)
	}
}

func TestAnEstimateTakesInTheItemsThatAJudgeFailedOn(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 20))
	s.judge("openai", llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		if n := itemNumber(c); n >= 1000 && trueScore(n) <= 2 {
			return llmtest.Answer{End: llmtest.Refusal, Text: "No."}
		}
		return rightVerdict(c)
	}).URL)
	s.label(0, 20, "quality")
	s.expect(0, "judge calibrate")
	s.write("new.jsonl", numberedItems(1000, 1200))
	s.expect(0, "judge score new.jsonl -o s.csv --spot-check 100")
	s.labelRound("cy", trueLabel)
	s.expect(0, "judge score new.jsonl -o s.csv --summary sum.json")
	if m := gjson.Get(s.read("sum.json"), "figures.0.models.0"); !near(m.Get("raw").Num, 4) || m.Get("estimate.low").Num > 3 || m.Get("estimate.high").Num < 3 {
		t.Errorf("the mean is %s", m.Raw)
	}
}
