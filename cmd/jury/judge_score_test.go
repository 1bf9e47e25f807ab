package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/rubrics"
)

const weightedRubric = `criteria:
  - {id: facts, type: scale, weight: 3, levels: [1, 2, 3, 4, 5]}
  - {id: tone, type: scale, weight: 1, levels: [1, 2, 3, 4, 5]}
`

// labelRound answers every card of the open round on fivePointRubric, as a rater who sees only cards.
func (s judged) labelRound(rater string, answer func(blind.Card) rubrics.Value) (answers int) {
	s.Helper()
	desk, err := s.open().As(rater).Desk()
	if err != nil {
		s.Fatal(err)
	}
	turn, err := desk.Turn()
	for ; err == nil && len(turn.Card.Responses) > 0; answers++ {
		turn, err = desk.Answer(blind.Answer{Criterion: "quality", Value: answer(turn.Card)})
	}
	if err != nil {
		s.Fatal(err)
	}
	return answers
}

func trueLabel(card blind.Card) rubrics.Value {
	return rubrics.Number(float64(trueScore(itemNumber(llmtest.Call{User: card.Responses[0]}))))
}

func TestScoreCorrectsClampsAndCombines(t *testing.T) {
	t.Parallel()
	s := newJudged(t, weightedRubric, numberedItems(0, 40))
	server := llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		if strings.Contains(c.User, "Zephyr") {
			t.Error("the judge is told the new model's name")
		}
		facts := strings.Contains(c.User, "Criterion: Facts")
		switch n := itemNumber(c); {
		case n == 900 && facts:
			return llmtest.Answer{Text: "Score: 5"}
		case n == 901 && facts:
			return llmtest.Answer{End: llmtest.Refusal, Text: "No."}
		}
		return squeezed(c)
	})
	s.judge("openai", server.URL, "structured: false")
	s.write("new.jsonl", `{"id":"i0","prompt":"?","response":"Answer number 900, by Zephyr-7b.","model":"Zephyr-7b"}
{"id":"=1+1","prompt":"?","response":"Answer number 901.","model":"Zephyr-7b"}
{"id":"twin","prompt":"?","response":"Answer number 901.","model":"other"}
`)
	s.expect(1, "judge score new.jsonl", "no judge is calibrated")
	s.label(0, 40, "facts", "tone")
	s.expect(0, "judge calibrate")
	s.expect(0, "judge score new.jsonl --dry-run", "Would make 4 calls")
	s.expect(0, "judge score new.jsonl -o scores.jsonl", "4 calls, 1 failed", "Wrote 7 rows", "no interval")
	var got []string
	for line := range strings.Lines(s.read("scores.jsonl")) {
		got = append(got, gjson.Get(line, "[item,criterion,score,corrected,failure]").Raw)
	}
	want := []string{
		`["i0","facts",5,5]`, `["i0","tone",2,1]`, `["i0","composite",4.25,4]`,
		`["=1+1","facts","refused"]`, `["=1+1","tone",2.5,2]`, `["twin","facts","refused"]`, `["twin","tone",2.5,2]`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	calls := len(server.Calls())
	if out := jury(t, s.dir, "judge", "score", "new.jsonl"); !strings.HasPrefix(out, "item,model,judge,criterion,value,score,corrected") || strings.Count(out, "\n") != 8 {
		t.Errorf("standard output is not just the rows:\n%s", out)
	}
	term := termtest.Start(t, s.command("judge", "score", "new.jsonl"), 100, 50)
	if screen := term.Wait("no interval"); strings.Contains(screen, "twin") {
		t.Errorf("items' scores were shown unasked:\n%s", screen)
	}
	if heads, _ := s.open().Heads(); len(heads) != 40 || len(s.verdicts()[0].Verdicts) != 40 || len(server.Calls()) != calls {
		t.Error("scoring changed the study, or made a call again")
	}
	s.expect(2, "judge score new.jsonl -o new.jsonl", "overwrite")
	s.expect(2, "judge score new.jsonl --pass 7", "lies on no scale")
	s.expect(1, "judge score new.jsonl --max-items 1", "--max-items 2")
}

func TestScoreRefusesACorrectionMadeForSomethingElse(t *testing.T) {
	t.Parallel()
	var replaced atomic.Bool
	s := newJudged(t, fivePointRubric, numberedItems(0, 20))
	server := llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		answer := rightVerdict(c)
		if replaced.Load() {
			answer.Served = "tiny-v2"
		}
		return answer
	})
	const prompt = "prompt: Rate {text}" // which leaves out the rubric
	s.judge("openai", server.URL, prompt)
	s.label(0, 20, "quality")
	s.expect(0, "judge calibrate")
	s.write("new.jsonl", numberedItems(100, 130))
	calibrated := s.read("study.yaml")
	for _, c := range []struct{ old, new, says string }{
		{"model: tiny", "model: huge", "another model (tiny)"}, {"Rate", "Grade", "another prompt"}, {prompt, prompt + "\n    temperature: 1", "temperature"},
	} {
		s.write("study.yaml", strings.Replace(calibrated, c.old, c.new, 1))
		s.expect(1, "judge score new.jsonl", c.says, "jury judge calibrate")
	}
	s.write("study.yaml", calibrated)
	s.write("rubric.yaml", strings.Replace(fivePointRubric, "Useless", "Worthless", 1))
	s.expect(1, "judge score new.jsonl", "another rubric")
	s.write("rubric.yaml", fivePointRubric)
	replaced.Store(true)
	if s.expect(1, "judge score new.jsonl", "now answers as tiny-v2"); len(server.Calls()) != 21 {
		t.Errorf("%d calls, want the calibration's 20 and one more", len(server.Calls()))
	}
}

func TestSpotCheckMendsAJudgeThatIsWrongOnNewItems(t *testing.T) {
	t.Parallel()
	s := newJudged(t, fivePointRubric, numberedItems(0, 20))
	s.judge("openai", llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		if n := itemNumber(c); n >= 1000 && n%2 == 1 { // it flatters maker-1
			return llmtest.Verdict(strconv.Itoa(min(trueScore(n)+2, 5)))
		}
		return rightVerdict(c)
	}).URL)
	s.label(0, 20, "quality")
	s.expect(0, "judge calibrate")
	items := strings.ReplaceAll(numberedItems(1000, 1400), `"id":"i10`, `"id":"i`) // some ids are the study's too
	s.write("new.jsonl", items)
	s.expect(0, "judge score new.jsonl -o s.csv --spot-check 40", "Opened round 2: 40 items (random)", "Intervals appear once")
	s.expect(0, "judge score new.jsonl -o s.csv --spot-check 40", "needs no new round")
	s.labelRound("cy", trueLabel)
	s.expect(0, "judge score new.jsonl -o s.csv --spot-check 120", "Opened round 3: 80 items")
	if labeled := s.labelRound("cy", trueLabel); labeled != 80 {
		t.Fatalf("labeled %d", labeled)
	}
	lines := slices.Collect(strings.Lines(items))
	slices.Reverse(lines)
	s.write("same.jsonl", strings.Join(lines, ""))
	s.expect(0, "judge score same.jsonl -o s.csv --pass 4 --summary sum.json", "0 calls", "120 items in the spot check")
	summary := s.read("sum.json")
	for figure, want := range []struct{ truth, flattered float64 }{{3, 4.4}, {0.4, 0.8}} {
		for model, raw := range []float64{want.truth, want.flattered} {
			m := gjson.Get(summary, fmt.Sprintf("figures.%d.models.%d", figure, model))
			low, high := m.Get("estimate.low").Num, m.Get("estimate.high").Num
			if !near(m.Get("raw").Num, raw) || m.Get("estimate.n").Int() != 60 || low > want.truth || high < want.truth || high >= want.flattered {
				t.Errorf("want %v within the interval: %s", want.truth, m.Raw)
			}
			if model == 0 && high-low >= m.Get("human.high").Num-m.Get("human.low").Num {
				t.Errorf("a faultless judge does not narrow the interval: %s", m.Raw)
			}
		}
	}
}

func TestScoreGivesWinRatesWhicheverSideAModelIsOn(t *testing.T) {
	t.Parallel()
	var items, labels, news strings.Builder
	labels.WriteString("item,rater,criterion,value\n")
	for n := range 12 {
		sides := [2]string{"nicer", "worse"}
		fmt.Fprintf(&items, `{"id":"p%d","prompt":"Q%[1]d","response_a":%q,"response_b":%q}`+"\n", n, sides[n%2], sides[1-n%2])
		fmt.Fprintf(&labels, "p%d,ana,best,%c\n", n, "ab"[n%2])
		models := [][2]string{{"alpha", "beta"}, {"beta", "alpha"}}[n%2]
		texts := map[string]string{"alpha": sides[n/9], "beta": sides[1-n/9]}
		fmt.Fprintf(&news, `{"prompt":"N%d","model_a":%q,"model_b":%q,"response_a":%q,"response_b":%q}`+"\n", n, models[0], models[1], texts[models[0]], texts[models[1]])
	}
	s := newJudged(t, "criteria: [{id: best, type: preference}]", items.String())
	s.judge("openai", llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		return llmtest.Verdict(map[bool]string{true: "a", false: "b"}[strings.Contains(c.User, "<response_a>\nnicer")])
	}).URL)
	s.write("labels.csv", labels.String())
	s.write("new.jsonl", news.String())
	s.expect(0, "import labels labels.csv")
	s.expect(0, "judge calibrate", "It is not known whether the raters agree")
	s.expect(0, "judge score new.jsonl", "alpha vs beta", "75%")
	s.write("singles.jsonl", `{"prompt":"S","response":"worse","model":"alpha"}`+"\n"+`{"prompt":"S","response":"nicer","model":"beta"}`+"\n")
	s.expect(1, "judge score singles.jsonl", "--pairs")
	s.expect(0, "judge score singles.jsonl --pairs", "Made 1 pair", " 0%")
}

func TestSpansAndSetsAreClusteredCalibratedAndScored(t *testing.T) {
	t.Parallel()
	s := newJudged(t, "criteria: [{id: marks, type: span, levels: [wrong]}, {id: faults, type: multi, levels: [dull, rude]}]", numberedItems(10, 30))
	var turn atomic.Int32
	s.judge("openai", llmtest.New(t, "openai", func(c llmtest.Call) llmtest.Answer {
		// Of five samples: three about the same words, a stray one, and one that is not in the text.
		sample, verdict := turn.Add(1)%5, `[]`
		if strings.Contains(c.User, "Criterion: Marks") {
			verdict = fmt.Sprintf(`[{"quote":%q,"before":"","label":"wrong"}]`, []string{"number", "r number", "number", "Ans", "nonsense"}[sample])
		} else if sample < 3 && itemNumber(c)%4 == 0 {
			verdict = `["rude"]`
		}
		return llmtest.Answer{Text: `{"verdict":` + verdict + `}`}
	}).URL, "k_samples: 5", "concurrency: 1")
	rows := ""
	for n := 10; n < 30; n++ {
		rows += fmt.Sprintf(`{"item":"i%d","rater":"ana","criterion":"marks","value":[{"start":7,"end":13,"label":"wrong"}]}`+"\n", n)
		rows += fmt.Sprintf(`{"item":"i%d","rater":"ana","criterion":"faults","value":%s}`+"\n", n, map[bool]string{true: `["rude"]`, false: `[]`}[n%4 == 0])
	}
	s.write("labels.jsonl", rows)
	s.expect(0, "import labels labels.jsonl")
	s.expect(0, "judge calibrate", "20 quotation not in the text")
	if config := s.read("judge_config.yaml"); strings.Count(config, "agreement:\n        value: 1.0\n") != 2 {
		t.Errorf("the clustered verdicts are not the rater's:\n%s", config)
	}
	s.write("new.jsonl", numberedItems(100, 108))
	s.expect(0, "judge score new.jsonl --format jsonl --summary sum.json", `"value":[{"start":7,"end":13,"label":"wrong"}]`)
	if got := gjson.Get(s.read("sum.json"), "figures.#.[measure,models.0.raw]|@ugly").Raw; got != `[["rate of wrong",1],["rate of dull",0],["rate of rude",0.5]]` {
		t.Error(got)
	}
}
