package dataset

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// The values of a grader that says right or wrong, whichever tool it belongs to.
const (
	Pass    = "pass"
	Partial = "partial"
	Fail    = "fail"
)

// toolLayout recognises the output of an evaluation tool. The layout has no name if it is none.
// Naming the response's field turns this off, except where a tool only wraps the user's own fields.
func (f *File) toolLayout() (layout, error) {
	if !f.table.Sample[0].Typed() {
		return layout{}, nil
	}
	if f.has("data", "annotations") || f.has("data", "predictions") {
		return f.labelStudio()
	}
	if given := f.options.Fields; given.Response != nil || given.ResponseA != "" {
		return layout{}, nil
	}
	switch {
	case f.table.Head.Get("eval.task").Exists():
		return f.inspect()
	case f.has("eval.task", "status"):
		return layout{}, problem.New("this Inspect log holds no samples").At(f.Name(), 0).
			Fix("run the evaluation again without --no-log-samples")
	case f.has("prompt.raw", "vars") || f.has("prompt.raw", "success"):
		return f.promptfoo()
	case f.has("doc_id", "doc", "resps"):
		return f.lmEval()
	case f.has("results", "configs", "n-shot"):
		return f.lmEvalResults(), nil
	case f.has("question_id", "choices.0.turns"), f.has("uid", "model", "messages", "ans_id"):
		return f.benchAnswers()
	case f.has("question_id", "answer_1", "answer_2", "g1_winner"):
		return f.benchPairs()
	case f.has("question_id", "model", "judgment", "score"):
		return f.benchScores(), nil
	case f.isBenchQuestions():
		return f.benchQuestions(), nil
	}
	return layout{}, nil
}

// A toolRow is a record whose fields are known by name.
type toolRow struct {
	*table.Row
	file *File
	out  *output
	ids  []field // from --id
}

// toolReader makes a layout's read function.
func (f *File) toolReader(read func(toolRow) error) (func(*table.Row, *output) error, error) {
	p := f.newPicker()
	ids := p.given("--id", f.options.Fields.ID...)
	return func(row *table.Row, out *output) error { return read(toolRow{row, f, out, ids}) }, p.err
}

// get returns the value at a path of keys.
func (r toolRow) get(path string) gjson.Result {
	name, rest, nested := strings.Cut(path, ".")
	v := r.Value(slices.Index(r.file.table.Columns, name))
	if nested {
		return v.Get(rest)
	}
	return v
}

func (r toolRow) text(path string) string { return table.Text(r.get(path)) }

// emit passes an item on, under the id that these parts make unless --id names others.
func (r toolRow) emit(item *record.Item, idParts ...string) (err error) {
	if item.ID = joinID(idParts...); r.ids != nil {
		if item.ID, err = r.out.id(r.ids); err != nil {
			return err
		}
	}
	return r.out.item(item)
}

// promptOf reads a prompt that may be text or a conversation.
func promptOf(v gjson.Result) []record.Message {
	if chat := conversation(v); chat != nil {
		return chat
	}
	return []record.Message{{Role: record.User, Content: plainText(v)}}
}

// metaOf makes metadata of names and values in turn, leaving out the empty ones.
func metaOf(pairs ...string) []record.Field {
	var meta []record.Field
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			meta = append(meta, record.Field{Name: pair[0], Value: pair[1]})
		}
	}
	return meta
}

func passOrFail(passed bool) string {
	if passed {
		return Pass
	}
	return Fail
}

func joinID(parts ...string) string { return clean(strings.Join(list(parts...), "-")) }
