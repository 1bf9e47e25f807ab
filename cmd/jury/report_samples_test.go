package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/rubrics"
)

// drawnByVerdict has a judge that fails a tenth of 1,000 items, and a round with equally many of its passes and fails.
// Three raters pass them all, but for those that fail says otherwise.
func drawnByVerdict(t *testing.T, size int, fail func(item int) bool) judged {
	s := newJudged(t, "criteria:\n  - {id: ok, type: scale, levels: [fail, pass]}\n", numberedItems(0, 1000))
	level := map[bool]string{true: "fail", false: "pass"}
	verdicts := "item,judge,criterion,value\n"
	for n := range 1000 {
		verdicts += fmt.Sprintf("i%d,j,ok,%s\n", n, level[n%10 == 0])
	}
	s.write("verdicts.csv", verdicts)
	s.write("early.csv", "item,rater,criterion,value\ni1,ana,ok,fail\n")
	s.expect(0, "import verdicts verdicts.csv")
	s.expect(0, "import labels early.csv")
	s.expect(0, fmt.Sprint("round new --by judge --seed 1 --size ", size))
	s.labelDrawn(func(item int) string { return level[fail(item)] })
	return s
}

func TestASampleStratifiedByVerdictIsWeighted(t *testing.T) {
	t.Parallel()
	s := drawnByVerdict(t, 60, func(int) bool { return false })
	c := jsonReport(t, s.dir).Get("criteria.0")
	expectFigures(t, c, map[string]float64{
		"judges.0.items": 60, "judges.0.left_out.outside_sample": 1, "judges.0.accuracy.value": 899.0 / 999, "judges.0.confusion.1.0": 30,
		"judges.0.estimates.0.combined.value": 1, "judges.0.estimates.0.judge.value": 0.9, `pairs.#(kind=="human-judge").exact.value`: 899.0 / 999,
		"judges.0.alt_test.advantage_probability": 899.0 / 999, "raters_and_judges.with_judges.fleiss_kappa.value": 1 - 1/(1-25.0/999),
	})
	s.expect(0, "report", "drawn in strata", "outside the sample")
}

// The judge is wrong on a quarter of all items, but on about a seventh of the sample.
func TestAStratifiedSampleDoesNotFlatterAJudgeInTheAltTest(t *testing.T) {
	t.Parallel()
	s := drawnByVerdict(t, 200, func(item int) bool { return item%10 == 0 || item%4 == 1 })
	if test := jsonReport(t, s.dir).Get("criteria.0.judges.0.alt_test"); test.Get("passed").Raw != "false" {
		t.Errorf("the alternative annotator test gave %s", test.Raw)
	}
}

// A fifth of maker-0's responses fail, and two thirds of those in the sample.
func TestModelScoresAllowForAStratifiedSample(t *testing.T) {
	t.Parallel()
	s := drawnByVerdict(t, 200, func(item int) bool { return item%10 == 0 })
	const path = `criteria.0.models.ranking.#(name=="maker-0").score`
	if score := jsonReport(t, s.dir).Get(path); score.Get("low").Float() > 0.8 || score.Get("high").Float() < 0.8 || score.Get("low").Float() < 0.65 {
		t.Errorf("from the sample, the score is %s", score.Raw)
	}
	s.expect(0, "report", "Scores are weighted")
	s.expect(0, "status", "Next")

	labels := "item,rater,criterion,value\n"
	for n := range 1000 {
		labels += fmt.Sprintf("i%d,dee,ok,%s\n", n, map[bool]string{true: "fail", false: "pass"}[n%10 == 0])
	}
	s.write("all.csv", labels)
	s.expect(0, "import labels all.csv")
	s.write("more.jsonl", numberedItems(1000, 2000)) // which are no part of what was sampled
	s.expect(0, "import items more.jsonl")
	expectFigures(t, jsonReport(t, s.dir), map[string]float64{path + ".value": 0.8})
}

// The raters fail half of what the judge fails, and a few of the rest.
func partlyAgrees(item int) bool { return item%20 == 0 || item%16 == 1 }

func weightedFigures(t *testing.T, report gjson.Result) (figures map[string]float64) {
	figures = map[string]float64{}
	for _, path := range []string{"consensus.mean", "models.ranking.0.score", "judges.0.kappa", "judges.0.accuracy"} {
		path = "criteria.0." + path + ".value"
		if figures[path] = report.Get(path).Float(); figures[path] == 0 {
			t.Fatalf("the report has no %s", path)
		}
	}
	return figures
}

func TestARepeatKeepsTheWeightsOfTheFirstDraw(t *testing.T) {
	t.Parallel()
	s := drawnByVerdict(t, 200, partlyAgrees)
	all, drawn := weightedFigures(t, jsonReport(t, s.dir)), weightedFigures(t, jsonReport(t, s.dir, "--round", "2"))
	s.expect(0, "round new --repeat --by model --size 100 --seed 1")
	expectFigures(t, jsonReport(t, s.dir), all)

	s.expect(0, "round new --repeat")
	s.expect(0, "import labels labels.csv --round 4")
	expectFigures(t, jsonReport(t, s.dir, "--round", "4"), drawn)
}

func TestExportsCarryHowASampleWasDrawn(t *testing.T) {
	t.Parallel()
	s := drawnByVerdict(t, 200, partlyAgrees)
	want := weightedFigures(t, jsonReport(t, s.dir))
	for _, format := range []string{"csv", "jsonl", "xlsx"} {
		var files []string
		for _, kind := range []string{"items", "labels", "verdicts"} {
			files = append(files, filepath.Join(t.TempDir(), kind+"."+format))
			jury(t, s.dir, "export", kind, "-o", files[len(files)-1])
		}
		copied := filepath.Join(t.TempDir(), "copy")
		jury(t, s.dir, append([]string{"init", copied, "--rubric", "rubric.yaml"}, files...)...)
		expectFigures(t, jsonReport(t, copied), want)
		expectFigures(t, jsonReport(t, files[1], "--items", files[0], "--verdicts", files[2], "--rubric", filepath.Join(s.dir, "rubric.yaml")), want)
	}
}

// labelDrawn has three raters give one answer to each item of the last, stratified round.
func (s judged) labelDrawn(answer func(item int) string) {
	ledger := studytest.Ledger(s, s.open())
	labels := "item,rater,value\n"
	for _, stratum := range ledger.Rounds[len(ledger.Rounds)-1].Strata {
		for _, no := range stratum.Items {
			for _, rater := range []string{"ana", "ben", "cy"} {
				labels += ledger.Item(no).ID + "," + rater + "," + answer(int(no)-1) + "\n"
			}
		}
	}
	s.write("labels.csv", labels)
	s.expect(0, "import labels labels.csv")
}

func TestAFilteredRoundDoesNotSpeakForAllItems(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 300))
	s.importTrueVerdicts(300)
	s.expect(0, "round new --by judge --where topic=t0 --size 40 --seed 1")
	s.labelDrawn(func(item int) string { return fmt.Sprint(trueScore(item)) })
	s.expect(0, "report", "picked by hand or by a filter")
	const estimate = "criteria.0.judges.0.estimates.0.combined.value"
	if all, own := jsonReport(t, s.dir).Get(estimate), jsonReport(t, s.dir, "--where", "topic=t0").Get(estimate); all.Exists() || own.Float() < 2.5 {
		t.Errorf("the estimate is %q for all items, and %q within the filter", all.Raw, own.Raw)
	}
}

func TestSharesOfAChoiceAllowForAStratifiedSample(t *testing.T) {
	t.Parallel()
	var items strings.Builder
	for n := range 200 {
		fmt.Fprintf(&items, `{"prompt":"p%d","response":"r","model":"maker-1","kind":"%t"}`+"\n", n, n%10 == 0)
	}
	s := newJudged(t, "criteria:\n  - {id: tone, type: choice, levels: [plain, odd]}\n", items.String())
	s.expect(0, "round new --by kind --size 20 --seed 1")
	s.labelDrawn(func(item int) string { return map[bool]string{true: "odd", false: "plain"}[item%10 == 0] })
	s.expect(0, "report", "plain 90%, odd 10%")
}

func TestALeadDoesNotRestOnTheFewPromptsThatASampleShares(t *testing.T) {
	t.Parallel()
	items, labels := "id,prompt,response,model\n", "item,rater,value\n"
	for n := range 100 {
		items += fmt.Sprintf("i%d,p%d,r%[1]d,maker-%[3]d\n", n, max(n/2, n-5), n%2) // five prompts are shared
		labels += fmt.Sprintf("i%d,ana,%d\n", n, 3+n%2)
	}
	s := newJudged(t, fivePointRubric, numberedItems(100, 101))
	s.write("items.csv", items)
	s.write("labels.csv", labels)
	s.expect(0, "import items items.csv")
	s.expect(0, "import labels labels.csv")
	s.expect(0, "report", "maker-1 is really ahead", "mostly different prompts")
}

func TestWeightsDoNotFadeForItemsThatCameLater(t *testing.T) {
	t.Parallel()
	s := drawnByVerdict(t, 200, partlyAgrees)
	const kappa = "criteria.0.judges.0.kappa.value"
	want := jsonReport(t, s.dir).Get(kappa).Float()
	s.write("more.jsonl", strings.ReplaceAll(numberedItems(1000, 2000), `"topic"`, `"batch"`))
	s.expect(0, "import items more.jsonl")
	s.expect(0, "round new --strategy all")
	labels := "item,rater,value\n"
	for n := 1000; n < 2000; n++ {
		labels += fmt.Sprintf("i%d,ana,pass\n", n)
	}
	s.write("more.csv", labels)
	s.expect(0, "import labels more.csv")
	expectFigures(t, jsonReport(t, s.dir), map[string]float64{kappa: want})
}

func TestAStratumWithNoLabelLeavesAJudgeUndecided(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 500))
	s.importTrueVerdicts(500)
	s.expect(0, "round new --by topic --size 150 --seed 1")
	s.labelDrawn(func(item int) string {
		if item%3 == 0 {
			return ""
		}
		return fmt.Sprint(trueScore(item))
	})
	s.expect(3, "report --gate", "too early to tell whether j", "strata that hold 33%", "too early to compare the models")
	s.expect(0, "export labels -o export.csv")
	s.expect(0, "report export.csv", "strata that hold 33%")
}

func (s judged) importTrueVerdicts(items int) {
	verdicts := "item,judge,value\n"
	for n := range items {
		verdicts += fmt.Sprintf("i%d,j,%d\n", n, trueScore(n))
	}
	s.write("verdicts.csv", verdicts)
	s.expect(0, "import verdicts verdicts.csv")
}

func TestAnAbandonedRoundWeighsNothing(t *testing.T) {
	t.Parallel()
	items, labels := "", "item,rater,value\n"
	for n := range 200 {
		items += fmt.Sprintf(`{"id":"i%d","prompt":"p%[1]d","response":"r","rare":%t}`+"\n", n, n%10 == 0)
		if n < 80 {
			labels += fmt.Sprintf("i%d,ana,%d\n", n, map[bool]int{true: 1, false: 5}[n%10 == 0])
		}
	}
	s := newJudged(t, fivePointRubric, items)
	s.expect(0, "round new --by rare --size 40 --seed 1")
	s.expect(0, "round new --strategy all")
	s.write("labels.csv", labels)
	s.expect(0, "import labels labels.csv")
	expectFigures(t, jsonReport(t, s.dir), map[string]float64{"criteria.0.consensus.mean.value": 4.6})
}

func TestLabelsOutsideAPilotStayOutOfItsGate(t *testing.T) {
	t.Parallel()
	s := judged{t, t.TempDir()}
	s.write("r.yaml", fivePointRubric)
	s.write("items.jsonl", numberedItems(0, 300))
	s.expect(0, "init . items.jsonl --rubric r.yaml --pilot 20")
	inPilot, labels := map[int]bool{}, "item,rater,value\n"
	s.labelRound("cy", func(card blind.Card) rubrics.Value {
		inPilot[itemNumber(llmtest.Call{User: card.Responses[0]})] = true
		return rubrics.Number(3)
	})
	for n := range 300 {
		second := trueScore(n)
		if inPilot[n] {
			second = 6 - second
		}
		labels += fmt.Sprintf("i%d,ana,%d\ni%[1]d,ben,%[3]d\n", n, trueScore(n), second)
	}
	s.write("labels.csv", labels)
	s.expect(0, "import labels labels.csv", "no round holds: 560 labels")
	s.expect(3, "report --gate", "in round 1")
	s.expect(0, "init other items.jsonl labels.csv --rubric r.yaml --pilot 10", "no round holds: 600 labels")
}

func TestASampleOfJudgedItemsDoesNotRankModelsOnAll(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 400))
	s.importTrueVerdicts(300)
	s.expect(0, "round new --by judge --size 90 --seed 1")
	s.labelDrawn(func(item int) string { return fmt.Sprint(trueScore(item)) })
	s.expect(0, "report", "cannot compare the models", "leaves out 25%", "j can stand in")
}

func TestAJudgesSampleCountsOnceItIsBegun(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 100))
	s.importTrueVerdicts(100)
	s.label(0, 30, "quality")
	s.expect(0, "round new --by judge --size 30")
	expectFigures(t, jsonReport(t, s.dir), map[string]float64{"criteria.0.judges.0.items": 30})
}

func TestARandomRoundAfterAStratifiedOneIsStillRandom(t *testing.T) {
	t.Parallel()
	items := ""
	for n := range 600 {
		items += fmt.Sprintf(`{"prompt":"p%d","response":"r%d","rare":%t}`+"\n", n/10, n, n < 100)
	}
	s := newJudged(t, fivePointRubric, items)
	s.expect(0, "round new --by rare --size 60 --seed 1")
	s.labelDrawn(func(int) string { return "3" })
	s.expect(0, "round new --size 120 --seed 1")
	rare := 0
	s.labelRound("dee", func(card blind.Card) rubrics.Value {
		if len(card.Responses[0]) < len("r100") {
			rare++
		}
		return rubrics.Number(3)
	})
	if rare < 8 { // of about 16
		t.Errorf("the round holds %d rare items", rare)
	}
}
