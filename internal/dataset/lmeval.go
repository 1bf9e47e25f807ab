package dataset

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
)

// lmEval reads samples_TASK_TIME.jsonl. Only results_TIME.json, beside it, names the model.
func (f *File) lmEval() (layout, error) {
	task, model := Stem(f.Name()), ""
	if name, when, _ := strings.CutLast(task, "_"); strings.HasPrefix(name, "samples_") {
		model = lmEvalModel(filepath.Join(filepath.Dir(f.Name()), "results_"+when+".json"))
		task = strings.TrimPrefix(name, "samples_")
	}
	if model == "" {
		f.note("No results file lies beside it, so the model is unknown.")
	}
	read, err := f.toolReader(func(r toolRow) error {
		var requests []gjson.Result
		for request := range r.get("arguments").Values() {
			requests = append(requests, request)
		}
		if requests == nil {
			return r.out.fault("this sample has no arguments, so its prompt is unknown").Fix("run lm_eval again with --log_samples")
		}
		item := &record.Item{}
		item.Messages = promptOf(firstOf(argument(requests[0], "0")))
		item.Responses, item.Models = []string{lmEvalResponse(r.get("resps"), requests)}, []string{model}
		item.Reference, item.Meta = plainText(r.get("target")), metaOf("task", task, "doc_id", r.text("doc_id"))
		setShotsApart(&item.Text, r.get("doc"))
		if err := r.emit(item, task, r.text("doc_id"), model); err != nil {
			return err
		}
		return lmEvalVerdicts(r, item)
	})
	return layout{name: "lm-evaluation-harness samples", holds: Items | Verdicts, read: read, openEnded: true}, err
}

func lmEvalModel(resultsPath string) string {
	results, err := table.Open(resultsPath, table.Options{})
	if err != nil {
		return ""
	}
	defer results.Close()
	return results.Sample[0].Text(slices.Index(results.Columns, "model_name"))
}

func (f *File) lmEvalResults() layout {
	run := strings.TrimPrefix(Stem(f.Name()), "results")
	return layout{name: "lm-evaluation-harness totals", companions: filesIn(filepath.Dir(f.Name()), "samples_", run+".jsonl")}
}

// argument reads a request, which is an object in newer versions and a list in older ones.
func argument(request gjson.Result, position string) gjson.Result {
	if request.IsArray() {
		return request.Get(position)
	}
	return request.Get("arg_" + position)
}

func firstOf(v gjson.Result) gjson.Result {
	for v.IsArray() && !isConversation(v) {
		v = v.Get("0")
	}
	return v
}

// lmEvalResponse is the generated text or, for multiple choice, the continuation found likeliest.
func lmEvalResponse(responses gjson.Result, requests []gjson.Result) string {
	if !responses.Get("0.0").IsArray() {
		return table.Text(firstOf(responses))
	}
	best, likeliest := "", math.Inf(-1)
	for i, response := range responses.Array() {
		if likelihood := firstOf(response).Float(); likelihood > likeliest && i < len(requests) {
			best, likeliest = strings.TrimSpace(argument(requests[i], "1").Str), likelihood
		}
	}
	return best
}

// setShotsApart moves what precedes the document's own question, such as worked examples, to the context.
func setShotsApart(text *record.Text, doc gjson.Result) {
	if len(text.Messages) != 1 {
		return
	}
	prompt := &text.Messages[0].Content
	for name := range strings.FieldsSeq(promptNames) {
		question := strings.TrimSpace(doc.Get(name).Str)
		if at := strings.LastIndex(*prompt, question); question != "" && at > 0 {
			if gap := strings.LastIndex((*prompt)[:at], "\n\n"); gap > 0 {
				text.Context, *prompt = (*prompt)[:gap], (*prompt)[gap+2:]
			}
			return
		}
	}
}

// lmEvalVerdicts passes on each metric. A document comes once for each filter, which makes each a judge.
func lmEvalVerdicts(r toolRow, item *record.Item) error {
	judge := "lm-eval"
	if filter := cmp.Or(r.text("filter"), "none"); filter != "none" {
		judge += "-" + filter
	}
	rightOrWrong := []string{"exact_match", "acc", "acc_norm", "em", "math_verify", "prompt_level_strict_acc", "prompt_level_loose_acc"}
	metrics := rightOrWrong
	if named := r.get("metrics"); named.IsArray() {
		metrics = strings.Split(answerText(named), "|")
	}
	for _, metric := range metrics {
		score := r.get(metric)
		if score.Type != gjson.Number && !score.IsBool() {
			continue
		}
		value := score.Raw
		if score.IsBool() || slices.Contains(rightOrWrong, metric) && (score.Num == 0 || score.Num == 1) {
			value = passOrFail(score.Bool())
		}
		if err := r.out.verdict(item, judge, metric, value, ""); err != nil {
			return err
		}
	}
	return nil
}
