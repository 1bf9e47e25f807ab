package dataset

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// labelStudio reads a JSON export. A task's data is the user's own record, so it is read as a plain one.
func (f *File) labelStudio() (layout, error) {
	data := f.find("data")
	if f.anyRow(func(row *table.Row) bool { return isMediaTask(data.value(row)) }) {
		return layout{}, problem.New("this Label Studio project labels images, audio or video, and jury rates only text").
			At(f.Name(), 0).Fix("export a project whose tasks are prompts and responses")
	}
	tasks := &File{options: f.options}
	var inner func(*table.Row) (*table.Row, error)
	var err error
	if tasks.table, inner, err = f.table.Within(func(row *table.Row) string { return taskData(toolRow{Row: row, file: f}) }); err != nil {
		return layout{}, err
	}
	p := tasks.newPicker()
	items, err := tasks.pickItems(p, p.given("--id", f.options.Fields.ID...))
	if p.err != nil || err != nil && f.options.Want != Labels {
		return layout{}, cmp.Or(p.err, err)
	}
	if items != nil {
		items.keepRest(p)
	}
	f.summary.Mapped, f.summary.Metadata = tasks.summary.Mapped, tasks.summary.Metadata
	asked := studioSpanCriteria{}
	for _, row := range f.table.Sample {
		_ = asked.labels(toolRow{Row: row, file: f, out: &output{file: f}}, "") // with no sink, it only takes note
	}
	read := func(row *table.Row, out *output) error {
		r := toolRow{Row: row, file: f, out: out}
		if items == nil {
			return asked.labels(r, r.text("id"))
		}
		task, err := inner(row)
		if err != nil {
			return err
		}
		out.row = task
		return items.read(task, out, func(item *record.Item) error {
			if item.ID == "" && items.simpleIDs() {
				item.ID = r.text("id")
			}
			if err := out.item(item); err != nil || !items.simpleIDs() {
				return err
			}
			return asked.labels(r, item.ID)
		})
	}
	return layout{name: "Label Studio export", holds: Items | Labels | Verdicts, read: read, openEnded: true}, nil
}

func isMediaTask(data gjson.Result) bool {
	for key := range data.Keys() {
		if isOneOf(key.Str, "image images img imageurl audio video ocr") {
			return true
		}
	}
	return false
}

// taskData is a task's record, with the chat added if it was held in the labeling interface.
func taskData(r toolRow) string {
	data := r.get("data")
	if !data.IsObject() {
		return "{}"
	}
	chat := r.get(`annotations.0.result.#(type=="chatmessage")#.value.chatmessage`)
	if !isConversation(chat) {
		return data.Raw
	}
	var turns []string
	members := []string{""}
	for key, value := range data.All() {
		if isConversation(value) {
			turns = append(turns, value.Raw[1:len(value.Raw)-1])
		} else {
			members = append(members, key.Raw+":"+value.Raw)
		}
	}
	members[0] = `"messages":[` + strings.Join(append(turns, chat.Raw[1:len(chat.Raw)-1]), ",") + "]"
	return "{" + strings.Join(members, ",") + "}"
}

// studioSpanCriteria lists the span criteria met so far: by judge, and under "" for all raters.
// An annotation says nothing of one on which no span was marked.
type studioSpanCriteria map[string][]string

// labels passes on a task's annotations as labels, and its predictions as verdicts.
func (asked studioSpanCriteria) labels(r toolRow, item string) error {
	for annotation := range r.get("annotations").Values() {
		if annotation.Get("was_cancelled").Bool() {
			continue
		}
		by := annotation.Get("completed_by")
		name := table.Text(by)
		if by.IsObject() {
			name = cmp.Or(by.Get("email").Str, by.Get("id").String())
		}
		label := Label{Item: item, Rater: cmp.Or(clean(name), r.file.options.Name, "annotator")}
		label.Time, _ = time.Parse(time.RFC3339, annotation.Get("created_at").Str)
		if err := asked.results(r.out, "", label, annotation); err != nil {
			return err
		}
	}
	for prediction := range r.get("predictions").Values() {
		label := Label{Item: item, Judge: true, Rater: cmp.Or(clean(prediction.Get("model_version").Str), "prediction")}
		if err := asked.results(r.out, label.Rater, label, prediction); err != nil {
			return err
		}
	}
	return nil
}

func (asked studioSpanCriteria) results(out *output, of string, label Label, annotation gjson.Result) error {
	var criteria, notes []string
	answers, spans := map[string]string{}, map[string][]studioSpan{}
	for result := range annotation.Get("result").Values() {
		criterion, value := clean(result.Get("from_name").Str), result.Get("value")
		switch kind := result.Get("type").Str; kind {
		case "choices", "rating", "number":
			answers[criterion] = answerText(value.Get(kind))
		case "pairwise":
			answers[criterion] = map[string]string{"left": rubrics.A, "right": rubrics.B}[value.Get("selected").Str]
		case "labels":
			spans[criterion] = append(spans[criterion], studioSpan{value.Get("start").Int(), value.Get("end").Int(), value.Get("labels.0").Str})
			if !slices.Contains(asked[of], criterion) && len(asked[of]) < rubrics.MaxCriteria {
				asked[of] = append(asked[of], strings.Clone(criterion))
			}
		case "textarea":
			notes = append(notes, plainText(value.Get("text")))
			continue
		default:
			continue
		}
		if !slices.Contains(criteria, criterion) {
			criteria = append(criteria, criterion)
		}
	}
	for _, criterion := range asked[of] {
		if !slices.Contains(criteria, criterion) {
			criteria, answers[criterion] = append(criteria, criterion), emptyAnswer
		}
	}
	label.Note = paragraphs(notes...)
	for _, criterion := range criteria {
		if marked := spans[criterion]; marked != nil {
			text, _ := json.Marshal(marked) // numbers and strings cannot fail
			answers[criterion] = string(text)
		}
		label.Criterion = criterion
		label.Duration = time.Duration(max(annotation.Get("lead_time").Num, 0) * float64(time.Second) / float64(len(criteria)))
		out.label = label
		if err := out.emit(answers[criterion]); err != nil {
			return err
		}
	}
	return nil
}

type studioSpan struct {
	Start int64  `json:"start"`
	End   int64  `json:"end"`
	Label string `json:"label"`
}
