package dataset

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// MT-Bench and Arena-Hard keep question.jsonl beside model_answer/MODEL.jsonl and reference_answer/.

var errNoQuestions = errors.New("these answers need their questions, and no question.jsonl lies beside them or one folder up")

type benchQuestion struct {
	turns, references []string
	meta              []record.Field
}

func (f *File) isBenchQuestions() bool {
	return f.has("question_id", "turns") ||
		f.has("uid", "prompt", "category") && !slices.ContainsFunc(f.table.Columns, func(name string) bool {
			return !isOneOf(name, "uid prompt category subcategory cluster language")
		})
}

func (f *File) benchQuestions() layout {
	answers := filesIn(filepath.Join(filepath.Dir(f.Name()), "model_answer"), "", ".jsonl")
	return layout{name: "MT-Bench or Arena-Hard questions", companions: answers}
}

func (f *File) benchAnswers() (layout, error) {
	questions, err := f.loadQuestions()
	if err != nil {
		return layout{}, err
	}
	if f.has("choices.0.turns.1") && f.options.Turn == 0 {
		f.note("Each item is a whole conversation, rated on its last turn; --turn 1 takes the first.")
	}
	read, err := f.toolReader(func(r toolRow) error {
		id, model := benchID(r), cmp.Or(r.text("model_id"), r.text("model"))
		question, joined := questions[id]
		item := &record.Item{}
		item.Models, item.Meta = []string{model}, question.meta
		messages := conversation(r.get("messages"))
		if messages == nil && !joined {
			return r.out.fault("question %s is not among the questions", id).Fix("name the right file with --questions")
		}
		turn := 0
		for _, answer := range turnsOf(r.get("choices.0.turns")) {
			if turn < len(question.turns) && (f.options.Turn == 0 || turn < f.options.Turn) {
				messages = append(messages, record.Message{Role: record.User, Content: question.turns[turn]},
					record.Message{Role: assistantRole, Content: answer})
				turn++
			}
		}
		prompt, response, answered := splitResponse(messages)
		if !answered {
			r.out.unanswered++
			return nil
		}
		item.Messages, item.Responses = prompt, []string{response}
		if turn > 0 && turn <= len(question.references) {
			item.Reference = question.references[turn-1]
		}
		return r.emit(item, id, turnName(turn), model)
	})
	return layout{name: "MT-Bench or Arena-Hard answers", holds: Items, read: read}, err
}

func benchID(r toolRow) string { return cmp.Or(r.text("question_id"), r.text("uid")) }

func turnName(turn int) string {
	if turn < 2 {
		return ""
	}
	return "turn" + strconv.Itoa(turn)
}

func turnsOf(turns gjson.Result) []string {
	var texts []string
	for _, turn := range turns.Array() {
		if content := turn.Get("content"); turn.IsObject() && content.Exists() {
			turn = content
		}
		texts = append(texts, plainText(turn))
	}
	return texts
}

func (f *File) loadQuestions() (map[string]benchQuestion, error) {
	folder := filepath.Dir(f.Name())
	found := slices.Concat(list(f.options.Questions),
		filesIn(folder, "question.jsonl", ".jsonl"), filesIn(filepath.Join(folder, ".."), "question.jsonl", ".jsonl"))
	if found == nil {
		if f.has("messages") {
			return nil, nil
		}
		return nil, problem.New("%w", errNoQuestions).At(f.Name(), 0).Fix("name their file with --questions FILE")
	}
	f.note("Joined with %s.", found[0])
	questions := map[string]benchQuestion{}
	err := eachToolRow(found[0], func(r toolRow) {
		questions[benchID(r)] = benchQuestion{
			turns: append(turnsOf(r.get("turns")), turnsOf(r.get("prompt"))...), references: turnsOf(r.get("reference")),
			meta: metaOf("question_id", benchID(r), "category", r.text("category"), "subcategory", r.text("subcategory"), "cluster", r.text("cluster")),
		}
	})
	references := filesIn(filepath.Join(filepath.Dir(found[0]), "reference_answer"), "", ".jsonl")
	if err != nil || references == nil || filepath.Base(folder) == "reference_answer" {
		return questions, err
	}
	f.note("References are from %s.", references[0])
	return questions, eachToolRow(references[0], func(r toolRow) {
		if question, ok := questions[benchID(r)]; ok {
			question.references = turnsOf(r.get("choices.0.turns"))
			questions[benchID(r)] = question
		}
	})
}

func eachToolRow(path string, each func(toolRow)) error {
	t, err := table.Open(path, table.Options{})
	if err != nil {
		return err
	}
	defer t.Close()
	f := &File{table: t}
	return t.Each(func(row *table.Row) error {
		each(toolRow{Row: row, file: f})
		return nil
	})
}

func benchJudge(r toolRow) string { return cmp.Or(r.text("judge_model"), r.text("judge.0"), "judge") }

// benchPairs reads pairwise judgments that carry their texts. Each pair was judged in both orders.
func (f *File) benchPairs() (layout, error) {
	read, err := f.toolReader(func(r toolRow) error {
		item := &record.Item{}
		item.Messages, item.Responses = promptOf(r.get("question")), []string{r.text("answer_1"), r.text("answer_2")}
		item.Models, item.Meta = []string{r.text("model_1"), r.text("model_2")}, metaOf("question_id", benchID(r))
		if err := r.emit(item, benchID(r), item.Models[0], item.Models[1]); err != nil {
			return err
		}
		winners := map[string]string{"model_1": rubrics.A, "model_2": rubrics.B, "tie": rubrics.Tie}
		for _, game := range []string{"g1", "g2"} {
			r.out.label = Label{
				Item: item.ID, Judge: true, Rater: clean(benchJudge(r)), Criterion: "preference",
				Note: r.text(game + "_judgment"), Sided: true, Swapped: game == "g2",
			}
			if err := r.out.emit(winners[r.text(game+"_winner")]); err != nil {
				return err
			}
		}
		return nil
	})
	return layout{name: "MT-Bench pairwise judgments", holds: Items | Verdicts, read: read, openEnded: true}, err
}

// benchScores reads single-answer judgments, for the turn that the answers are read at. A score of -1 is a failure.
func (f *File) benchScores() layout {
	turn := f.options.Turn
	if turn == 0 {
		_ = eachToolRow(f.Name(), func(r toolRow) { turn = max(turn, int(r.get("turn").Int())) }) // reading the rows reports any fault
	}
	return layout{name: "MT-Bench judgments", holds: Verdicts, openEnded: true, read: func(row *table.Row, out *output) error {
		r := toolRow{Row: row, file: f, out: out}
		if at := r.get("turn"); at.Exists() && int(at.Int()) != max(turn, 1) {
			return nil
		}
		item, score := &record.Item{}, r.text("score")
		if item.ID = joinID(benchID(r), turnName(turn), r.text("model")); r.get("score").Num < 0 {
			score = ""
		}
		return out.verdict(item, benchJudge(r), "score", score, r.text("judgment"))
	}}
}
