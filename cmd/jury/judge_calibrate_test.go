package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/testenv"
)

// label has two raters give these numbered items their true scores.
func (s judged) label(from, to int, criteria ...string) {
	rows := "item,rater,criterion,value,note\n"
	for n := from; n < to; n++ {
		for _, criterion := range criteria {
			rows += fmt.Sprintf("i%d,ana,%s,%d,Note on %[1]d\ni%[1]d,ben,%[2]s,%[3]d,\n", n, criterion, trueScore(n))
		}
	}
	s.write("labels.csv", rows)
	s.expect(0, "import labels labels.csv")
}

func (s judged) read(name string) string {
	s.Helper()
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		s.Fatal(err)
	}
	return string(data)
}

func (s judged) calibration() calibrate.Entry {
	s.Helper()
	config, err := calibrate.Load(s.dir)
	if err != nil || len(config.Judges) == 0 {
		s.Fatal(config, err)
	}
	return config.Judges[0]
}

// squeezed is a judge whose scores the line 2x − 3 corrects exactly.
func squeezed(c llmtest.Call) llmtest.Answer {
	return llmtest.Answer{Text: fmt.Sprint("Score: ", float64(trueScore(itemNumber(c))+3)/2)}
}

func near(got, want float64) bool { return math.Abs(got-want) < 1e-9 }

func TestCalibrateFitsTheCorrectionAndWritesItsFiles(t *testing.T) {
	t.Parallel()
	s, server := newJudged(t, fivePointRubric, numberedItems(0, 200)), llmtest.New(t, "openai", squeezed)
	s.judge("openai", server.URL, "structured: false", "k_samples: 2", "api_key: ${JUDGE_KEY}")
	s.expect(1, "judge calibrate", "nobody has labeled")
	s.label(0, 100, "quality")
	s.expect(0, "judge run --max-items 30", "60 calls")
	s.expect(0, "judge calibrate --dry-run", "Would make 140 calls")
	s.expect(0, "judge calibrate --gate", "140 calls, 60 finished before", "j can stand in for the raters", "slope 2.00 and intercept -3.00", "jury judge score FILE")

	e, today := s.calibration(), s.verdicts()[0].Verdicts[0].Samples[0].Time
	if !near(e.Correction.Slope, 2) || !near(e.Correction.Intercept, -3) || e.Size != 100 || e.Samples != 2 || e.Metrics.Pearson.Value != 1 || e.Metrics.MAE.Value != 0.6 ||
		e.Model != llmtest.Tiny || e.Version != s.verdicts()[0].Version || e.Next != today.AddDate(0, 3, 0).Format(time.DateOnly) {
		t.Errorf("%s", s.read(calibrate.ConfigFile))
	}
	lines := strings.Split(strings.TrimSpace(s.read(calibrate.LabelsFile)), "\n")
	if got := gjson.Get(lines[1], "[item,judge,criterion,value,confidence,samples]").Raw; len(lines) != 100 || got != `["i1","j","quality",2.5,1,2]` {
		t.Errorf("%d lines, with %s", len(lines), got)
	}
	report := s.read(calibrate.JSONFile)
	if !gjson.Valid(report) || !near(gjson.Get(report, "criteria.0.judges.0.correction.slope").Num, 2) || gjson.Get(report, "calibration.0.next_recalibration").Str != e.Next {
		t.Errorf("report.json:\n%s", report)
	}
	if page := s.read(calibrate.HTMLFile); !strings.Contains(page, "can stand in for the raters") || !strings.Contains(page, e.Next) {
		t.Error("report.html lacks the verdict or the date")
	}
	for _, name := range []string{calibrate.ConfigFile, calibrate.LabelsFile, calibrate.JSONFile, calibrate.HTMLFile} {
		if text := s.read(name); strings.Contains(text, "sk-made-up") || strings.Contains(text, "127.0.0.1") {
			t.Errorf("%s holds the key or the address", name)
		}
	}
	s.write(calibrate.ConfigFile, strings.Replace(s.read(calibrate.ConfigFile), e.Next, "soon", 1))
	s.expect(1, "judge calibrate", "judge_config.yaml:3", "cannot be used")
}

func TestCalibrateAgainAsksAfreshAndAlerts(t *testing.T) {
	t.Parallel()
	var changed, down atomic.Bool
	s := newJudged(t, fivePointRubric, numberedItems(0, 200))
	server := llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		if down.Load() && itemNumber(c) >= 50 {
			return llmtest.Answer{Status: 401, Body: `{"error":"no"}`}
		} else if !changed.Load() {
			return rightVerdict(c)
		}
		answer := llmtest.Verdict(strconv.Itoa(4 + itemNumber(c)%2))
		answer.Served = "tiny-v2"
		return answer
	})
	s.judge("openai", server.URL, "concurrency: 1")
	s.label(0, 80, "quality")
	s.expect(0, "judge calibrate --gate", "80 calls")

	// New labels of another mix are no shift in the judge.
	rows := "item,rater,criterion,value\n"
	for n := 84; n < 200; n += 5 {
		rows += fmt.Sprintf("i%d,ana,quality,5\ni%[1]d,ben,quality,5\n", n)
	}
	s.write("more.csv", rows)
	s.expect(0, "import labels more.csv")
	if s.expect(0, "judge calibrate --reuse --gate", "24 calls, 80 finished before"); len(s.calibration().History) != 0 || s.calibration().Size != 104 {
		t.Errorf("a new fit to the same verdicts: %+v", s.calibration())
	}
	down.Store(true)
	s.expect(1, "judge calibrate", "50 of 104 calls")
	down.Store(false)
	s.expect(0, "judge calibrate --gate", "54 calls, 50 finished before", "0% of its verdicts on the same 104 items have changed")

	changed.Store(true)
	s.expect(3, "judge calibrate --gate", "104 calls", "below 0.70", "distribution has shifted", "scores have moved", "now answers as tiny-v2", "gate is not met")
	if e := s.calibration(); len(e.History) != 2 || e.Served[0] != "tiny-v2" || e.History[1].Served[0] != llmtest.Tiny || e.Passed {
		t.Errorf("%+v", e)
	}
	s.expect(0, "judge calibrate --reuse", "distribution has shifted")
}

func TestCalibrateNeverRenewsTheDateOnOldVerdicts(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 80))
	s.judge("openai", llmtest.New(t, "openai", rightVerdict).URL)
	s.label(0, 70, "quality")
	past := s.open()
	past.Now = func() time.Time { return time.Date(2020, 1, 15, 12, 0, 0, 0, time.UTC) }
	panel, err := judge.Open(past.As(""))
	if err != nil {
		t.Fatal(err)
	}
	c, err := calibrate.Begin(panel, judge.Options{}, false)
	if err != nil || c.Plan.Run(t.Context()) != nil {
		t.Fatal(err)
	}
	if outcome, err := c.Finish(app.StudyLabels(panel.Actor)); err != nil || outcome.Objections() != nil {
		t.Fatal(outcome, err)
	}
	s.label(70, 80, "quality")
	s.expect(3, "judge calibrate --reuse --gate", "10 calls", "overdue: it was due on 2020-04-15")
	s.write("new.jsonl", numberedItems(500, 502))
	s.expect(0, "judge score new.jsonl", "warning: j on quality: Recalibration is overdue")
	s.expect(0, "judge calibrate --gate", "80 calls", "2020-01-15")
	if e := s.calibration(); e.Overdue(time.Now()) || e.History[0].Date != "2020-01-15" {
		t.Errorf("%+v", e)
	}
}

func TestCalibrateWithNothingToGoOnWritesNothing(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 5))
	s.judge("openai", llmtest.New(t, "openai", func(llmtest.Call) llmtest.Answer { return llmtest.Verdict("9") }).URL)
	s.label(0, 5, "quality")
	s.expect(1, "judge calibrate", "nothing was calibrated", "5 off the scale")
	if _, err := os.Stat(filepath.Join(s.dir, calibrate.ConfigFile)); err == nil {
		t.Error("a calibration was written")
	}
}

func TestCalibrateJudgesThatWereRunElsewhere(t *testing.T) {
	t.Parallel()
	data, s := testenv.Shared(t, "data", "pandalm"), judged{t, t.TempDir()}
	jury(t, s.dir, "init", ".", filepath.Join(data, "items.jsonl"), "--rubric", "preference")
	jury(t, s.dir, "import", "labels", filepath.Join(data, "labels.csv"))
	jury(t, s.dir, "import", "verdicts", filepath.Join(data, "judge.csv"))
	s.expect(3, "judge calibrate --gate", "cannot stand in for the raters", "Kappa is 0.49, below 0.60")
	if e := s.calibration(); e.Size != 974 || e.Metrics.Kappa.Value != 0.4929 || e.Metrics.Accuracy.Value != 0.7156 || e.Correction != nil {
		t.Errorf("%s", s.read(calibrate.ConfigFile))
	}
}

func TestCalibrateEndsWithEachCriterionsAnswer(t *testing.T) {
	t.Parallel()
	rubric := fivePointRubric + "  - {id: tone, type: scale, levels: [1, 2, 3, 4, 5]}\n"
	s := newJudged(t, rubric, numberedItems(0, 100))
	s.label(0, 100, "quality", "tone")
	rows := "item,judge,criterion,value\n"
	for n := range 100 {
		rows += fmt.Sprintf("i%d,j,quality,%d\ni%[1]d,j,tone,%[3]d\n", n, trueScore(n), 6-trueScore(n))
	}
	s.write("verdicts.csv", rows)
	s.expect(0, "import verdicts verdicts.csv")
	s.expect(0, "judge calibrate", "Quality    ✓ yes", "Tone       ✗ no", "jury judge align")
}
