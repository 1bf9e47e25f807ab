package dataset

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/testenv"
)

func TestRealFilesOpenWithTheRightCounts(t *testing.T) {
	const run = "_2025-09-09T13-31-53.431753"
	for _, c := range []struct {
		path          string
		items, labels int
		model         string
	}{
		{"tools/promptfoo/results-v2.json", 10, 0, "replicate:"},
		{"tools/promptfoo/results-v3.json", 8, 0, "openai:gpt-4o-mini"},
		{"tools/inspect/popularity.eval", 10, 10, "gpt-4o-mini-2024-07-18"},
		{"tools/inspect/popularity.json", 3, 3, "gpt-4o-mini-2024-07-18"},
		{"tools/inspect/log_formats.eval", 1, 1, "llama3.1"},
		{"tools/inspect/log_formats.json", 1, 1, "llama3.1"},
		{"tools/lm-eval/samples_gsm8k" + run + ".jsonl", 3, 3, "gemma3:12b-u1"},
		{"tools/lm-eval/results" + run + ".json", 3, 3, "gemma3:12b-u1"},
		{"tools/label-studio/chat-one-annotator.json", 3, 36, ""},
		{"tools/label-studio/chat-annotator-object.json", 1, 0, ""},
		{"tools/mt-bench/question.jsonl", 160, 0, "Llama"},
		{"tools/mt-bench/model_answer/Meta-Llama-3-8B-Instruct-Griffin.jsonl", 80, 0, "Griffin"},
		{"tools/mt-bench/reference_answer/gpt-4.jsonl", 30, 0, "gpt-4"},
		{"tools/arena-hard/question.jsonl", 60, 0, "gpt-"},
		{"tools/korean/question.jsonl", 60, 0, "-"},
		{"tools/japanese/pairwise-judgments.jsonl", 80, 160, "--"},
		{"tools/openai-messages/messages.jsonl", 96, 0, ""},
		{"pandalm/raw/testset-v1.json", 999, 0, ""},
		{"pandalm/items.jsonl", 999, 0, "-"},
		{"pandalm/labels.csv", 0, 2997, ""},
		{"pandalm/judge.csv", 0, 1998, ""},
		{"hanna/user-study/labels-multi.csv", 0, 300, ""},
		{"spans/d2t/labels.csv", 0, 341, ""},
	} {
		t.Run(c.path, func(t *testing.T) {
			got := read(t, Options{}, testenv.Shared(t, "data", c.path))
			if len(got.items) != c.items || len(got.labels) != c.labels {
				t.Errorf("%d items and %d labels, want %d and %d", len(got.items), len(got.labels), c.items, c.labels)
			}
			ids := map[string]bool{}
			for _, item := range got.items {
				if model, _ := item.Field("model"); ids[item.ID] || !strings.Contains(model, c.model) || item.PromptText() == "" {
					t.Fatalf("a repeated id, the wrong model or no prompt: %.300s", sketch(item))
				}
				ids[item.ID] = true
			}
		})
	}
}

// Each folder's items.jsonl was derived from the tool's own file by other means.
func TestToolFilesHoldTheTextsOfTheDerivedOnes(t *testing.T) {
	for folder, name := range map[string]string{
		"promptfoo": "results-v3.json", "inspect": "popularity.eval", "lm-eval": "samples_gsm8k_2025-09-09T13-31-53.431753.jsonl",
		"mt-bench": "question.jsonl", "arena-hard": "question.jsonl", "korean": "question.jsonl",
		"japanese": "pairwise-judgments.jsonl", "label-studio": "chat-one-annotator.json",
	} {
		got := read(t, Options{Turn: 1}, testenv.Shared(t, "data/tools", folder, name))
		for _, want := range read(t, Options{}, testenv.Shared(t, "data/tools", folder, "items.jsonl")).items {
			for _, response := range want.Responses {
				if !slices.ContainsFunc(got.items, func(item *record.Item) bool {
					return slices.Contains(item.Responses, response) && strings.Contains(item.PromptText(), want.PromptText())
				}) {
					t.Errorf("%s lacks item %s", folder, want.ID)
				}
			}
		}
	}
}

func TestLabelStudio(t *testing.T) {
	got := read(t, Options{}, testenv.Shared(t, "data/tools/label-studio/chat-one-annotator.json"))
	if want := read(t, Options{}, testenv.Shared(t, "data/tools/label-studio/labels.csv")); !slices.Equal(got.labels, want.labels) {
		t.Errorf("got %q, want %q", got.labels, want.labels)
	}
	_, err := Open(testenv.Shared(t, "data/tools/label-studio/boxes-two-annotators.json"), Options{})
	wantFault(t, err, "images")
}

func TestGradersScoresAreVerdicts(t *testing.T) {
	var log bytes.Buffer
	archive := zip.NewWriter(&log)
	archive.RegisterCompressor(zstd.ZipMethodWinZip, zstd.ZipCompressor())
	hash := strings.Repeat("a", 32)
	for name, content := range map[string]string{
		"header.json": `{"eval":{"task":"t","model":"m"}}`,
		"samples/1_epoch_2.json": `{"id":1,"epoch":2,"scores":{"qa":{"value":"P"}},"attachments":{"` + hash + `":"long"},
			"messages":[{"role":"user","content":"p"},{"role":"assistant","content":"attachment://` + hash + `"}]}`,
	} {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zstd.ZipMethodWinZip})
		_, _ = entry.Write([]byte(content))
	}
	archive.Close()
	got := read(t, Options{}, save(t, "run.eval", log.String()))
	wantLabels(t, got, "!t-1-epoch2-m/inspect-qa/qa=partial")
	if got.items[0].Responses[0] != "long" {
		t.Errorf("the attachment was not put back: %s", sketch(got.items[0]))
	}

	wantLabels(t, read(t, Options{}, save(t, "out.json", `{"results":{"results":[{"id":"x","prompt":{"raw":"p"},"vars":{},"response":{"output":"r"},
		"gradingResult":{"pass":false,"reason":"Too long"},"namedScores":{"tone":0.5}},{"prompt":{"raw":"p"},"error":"timeout"}]}}`)),
		"!x/promptfoo/assertions=fail !x/promptfoo/tone=0.5")

	got = read(t, Options{}, save(t, "samples_arc_2025.jsonl", `{"doc_id":0,"doc":{},"resps":[[["-9.5","False"]],[["-2.5","False"]]],"acc":1.0,
		"arguments":{"gen_args_0":{"arg_0":"p","arg_1":" cat"},"gen_args_1":{"arg_0":"p","arg_1":" dog"}}}`))
	wantLabels(t, got, "!arc-0/lm-eval/acc=pass")
	if got.items[0].Responses[0] != "dog" {
		t.Errorf("the likeliest choice is dog: %s", sketch(got.items[0]))
	}

	wantLabels(t, read(t, Options{}, save(t, "gpt-4_single.jsonl", `{"question_id":81,"model":"m","judge":["gpt-4","v1"],"judgment":"j","score":9,"turn":1}
		{"question_id":81,"model":"m","judge":["gpt-4","v1"],"judgment":"j","score":-1,"turn":2}`)), "!81-turn2-m/gpt-4/score=")
}

func TestAnswersFindQuestionsNamedAfterThem(t *testing.T) {
	answers := save(t, "m.jsonl", `{"question_id":1,"model_id":"m","choices":[{"turns":["a1","a2"]}]}`)
	_, err := Open(answers, Options{})
	wantFault(t, err, "--questions")
	got := read(t, Options{}, answers, save(t, "q.jsonl", `{"question_id":1,"turns":["q1","q2"],"reference":["r1","r2"]}`))
	if want := `1-turn2-m "user: q1\n\nassistant: a1\n\nuser: q2" ["a2"] [m] [{question_id 1}] "" "r2"`; sketch(got.items[0]) != want {
		t.Errorf("got %s", sketch(got.items[0]))
	}
}

func TestALabelStudioAnnotationWithNoSpanSaysThatThereIsNone(t *testing.T) {
	const span = `{"from_name":"claims","type":"labels","value":{"start":0,"end":1,"labels":["false"]}}`
	path := save(t, "export.json", `[
{"id":1,"data":{"prompt":"p","response":"r"},"annotations":[{"completed_by":1,"result":[]},{"completed_by":2,"result":[],"was_cancelled":true}],
 "predictions":[{"model_version":"finder","result":[]},{"model_version":"other","result":[]}]},
{"id":2,"data":{"prompt":"p","response":"s"},"annotations":[{"completed_by":2,"result":[`+span+`]}],"predictions":[{"model_version":"finder","result":[`+span+`]}]}]`)
	if labels := read(t, Options{}, path).labels; len(labels) != 4 || labels[0] != "1/1/claims=[]" || labels[1] != "!1/finder/claims=[]" {
		t.Errorf("%q", labels)
	}
}
