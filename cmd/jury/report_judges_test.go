package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
)

func judgeIn(criterion gjson.Result, name string) gjson.Result {
	return criterion.Get(`judges.#(name=="` + name + `")`)
}

func expectFigures(t *testing.T, in gjson.Result, figures map[string]float64) {
	t.Helper()
	for path, want := range figures {
		expectFigure(t, in, path, want, fourPlaces)
	}
}

// fromFilesAndStudy reports on a public set twice: on its files, and on a study made from them.
func fromFilesAndStudy(t *testing.T, labels, rubric string, set ...string) []gjson.Result {
	path := func(name string) string {
		return testenv.Shared(t, slices.Concat([]string{"data"}, set, []string{name})...)
	}
	dir, files, flags := filepath.Join(t.TempDir(), "study"), []string{path("items.jsonl"), path(labels)}, []string{"--items", path("items.jsonl")}
	if judge := filepath.Join(filepath.Dir(files[0]), "judge.csv"); exists(judge) {
		files, flags = append(files, judge), append(flags, "--verdicts", judge)
	}
	jury(t, ".", slices.Concat([]string{"init", dir, "--rubric", rubric}, files)...)
	return []gjson.Result{jsonReport(t, append(flags, files[1])...), jsonReport(t, dir)}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestJudgesOnPandaLM(t *testing.T) {
	t.Parallel()
	for _, report := range fromFilesAndStudy(t, "labels.csv", "preference", "pandalm") {
		c := report.Get("criteria.0")
		expectFigures(t, judgeIn(c, "gpt-3.5-turbo"), map[string]float64{"items": 974, "failed": 25, "accuracy.value": 0.7156, "kappa.value": 0.4929})
		expectFigures(t, judgeIn(c, "pandalm-7b"), map[string]float64{"items": 999, "failed": 0, "accuracy.value": 0.6677, "kappa.value": 0.4354})
		expectFigures(t, c, map[string]float64{
			"agreement.fleiss_kappa.value": 0.8642, "raters_and_judges.without_judges.fleiss_kappa.value": 0.8642,
			`pairs.#(kind=="human-human")#|#`: 3, `pairs.#(kind=="human-judge")#|#`: 6, `pairs.#(kind=="judge-judge").items`: 974,
		})
		if with := c.Get("raters_and_judges.with_judges.fleiss_kappa.value").Num; with < 0.4 || with > 0.7 {
			t.Errorf("with two weak judges, Fleiss' kappa is %v", with)
		}
	}
}

func TestJudgesAreSetAgainstEachOtherBeforeThereAreLabels(t *testing.T) {
	t.Parallel()
	set, dir := testenv.Shared(t, "data", "tools", "japanese"), filepath.Join(t.TempDir(), "study")
	jury(t, ".", "init", dir, filepath.Join(set, "items.jsonl"), filepath.Join(set, "judge.csv"), "--rubric", "preference")
	expectFigures(t, jsonReport(t, dir).Get(`criteria.0.pairs.#(kind=="judge-judge")`), map[string]float64{"items": 80, "exact.value": 68.0 / 80})
}

func TestJudgesOnHanna(t *testing.T) {
	t.Parallel()
	labels, verdicts := testenv.Shared(t, "data", "hanna", "labels.csv"), testenv.Shared(t, "data", "hanna", "judge.csv")
	// The published figures count scores below the scale, so they need a scale that reaches that far.
	usual, wide := jsonReport(t, labels, "--verdicts", verdicts), jsonReport(t, labels, "--verdicts", verdicts, "--scale=-1..5")
	failed := int64(0)
	for id, want := range map[string][3]float64{
		"relevance": {0.4345, 0.3655, 0.2890}, "coherence": {0.5595, 0.4475, 0.3765}, "empathy": {0.4290, 0.3787, 0.3145},
		"surprise": {0.2981, 0.2364, 0.1949}, "engagement": {0.5037, 0.4090, 0.3397}, "complexity": {0.5084, 0.4653, 0.3789},
	} {
		expectFigures(t, judgeIn(criterionIn(wide, id), "ChatGPT"), map[string]float64{
			"items": 1056, "pearson.value": want[0], "spearman.value": want[1], "kendall_tau_b.value": want[2],
		})
		for _, count := range criterionIn(usual, id).Get("judges.#.failed").Array() {
			failed += count.Int()
		}
	}
	if failed != 346 {
		t.Errorf("%d verdicts failed, and 346 are off the scale", failed)
	}
}

// A judge passes 900 of 1,000 items, always rightly, and fails 100, of which raters pass every one.
// An even sample has it right half the time; on all items it is 90%.
// missedStudy has 40 items that two raters agree on. Its judge takes three samples, and is far off on i7 alone.
func missedStudy(t *testing.T) judged {
	s := newJudged(t, fivePointRubric, numberedItems(0, 40))
	labels, verdicts := "item,rater,criterion,value\n", "item,judge,criterion,value,rationale\n"
	for n := range 40 {
		labels += fmt.Sprintf("i%d,ana,quality,%d\ni%[1]d,ben,quality,%[2]d\n", n, trueScore(n))
		for sample := range 3 {
			score, why := trueScore(n), "Fair."
			if n == 7 {
				score, why = 5-sample/2, "<b>Dazzled</b> by maker-1\x1b[2J."
			}
			verdicts += fmt.Sprintf("i%d,j,quality,%d,%s\n", n, score, why)
		}
	}
	s.write("labels.csv", labels)
	s.write("verdicts.csv", verdicts)
	s.expect(0, "import labels labels.csv")
	s.expect(0, "import verdicts verdicts.csv")
	return s
}

func (s judged) exposures(rater string) (seen []string) {
	s.Helper()
	ledger := studytest.Ledger(s, s.open())
	for _, e := range ledger.Exposures {
		if e.Rater == rater && e.Item != 0 {
			seen = append(seen, ledger.Item(e.Item).ID+" "+e.Topic)
		}
	}
	return seen
}

func TestJudgesTabRecordsOnlyTheVerdictsThatItShows(t *testing.T) {
	t.Parallel()
	s := missedStudy(t)
	term := termtest.Start(t, s.command("results", "--as", "ana"), 80, 24)
	term.Wait("Judges")
	term.Press("shift+tab")
	term.Wait("j can stand in for the raters", "Pearson r", "Read where it misses: 1 item")
	term.Press("pgdown")
	term.Wait("Scores, with the fitted line", "consensus ↓ j →")
	if seen := s.exposures("ana"); seen != nil {
		t.Errorf("totals exposed %v", seen)
	}
	term.Press("home", "enter")
	term.Wait("i7", "j 4.67")
	term.Press("enter")
	term.Wait("67% of 3 samples said 5", "<b>Dazzled</b> by maker-1␛[2J.", "Answer number 7")
	if seen := s.exposures("ana"); !slices.Equal(seen, []string{"i7 " + record.SawVerdict}) {
		t.Errorf("exposures are %v", seen)
	}
}

func TestVerdictsAreHeldBackFromSomeoneWhoHasYetToLabel(t *testing.T) {
	t.Parallel()
	s := missedStudy(t)
	for _, format := range []string{"text", "json", "markdown", "html"} {
		out := s.expect(0, "report --as cy --format "+format, "j can stand in for the raters")
		if strings.Contains(out, "Dazzled") || strings.Contains(out, "maker-") || strings.Contains(out, "i7") {
			t.Errorf("the %s report shows cy a verdict, model or id:\n%s", format, out)
		}
	}
	if seen := s.exposures("cy"); seen != nil {
		t.Errorf("cy was exposed to %v", seen)
	}
	opened := s.open()
	studytest.Must(t, opened.Invite(study.Invitation{Name: "ana"}))
	invitation, _, err := opened.Invitation("ana")
	studytest.Must(t, err)
	data, _, err := app.StudyLabels(opened.Admit(invitation))(false)
	if studytest.Must(t, err); data.Verdicts != nil {
		t.Error("a rater over SSH reads verdicts")
	}
}

func TestJudgesInEveryFormat(t *testing.T) {
	t.Parallel()
	s := missedStudy(t)
	shared := []string{"j can stand in for the raters", "Scores, with the fitted line", "Reliability", "ECE is", "human-judge", "with judges", "macro average", "topic"}
	s.expect(0, "report --as ana", append(shared, "Dazzled")...)
	s.expect(0, "report --as ana --format markdown", append(shared, "```text", `\<b\>Dazzled`)...)
	page := s.expect(0, "report --as ana --format html", append(shared, "&lt;b&gt;Dazzled", "<circle", "<polyline")...)
	if strings.Contains(page, "%!") || strings.Contains(page, "NaN") || strings.Contains(page, "\x1b") {
		t.Error("the page has a broken number or a control character")
	}
	if seen := s.exposures("ana"); !slices.Equal(seen, []string{"i7 " + record.SawVerdict}) {
		t.Errorf("exposures are %v", seen)
	}
	s.expect(0, "report --as ana --gate")
	s.write("study.yaml", "gates: {judge_pearson: 0.999}\n")
	s.expect(3, "report --as ana --gate", "j on quality is")
}
