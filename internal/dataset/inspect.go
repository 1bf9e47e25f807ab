package dataset

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/record"
)

func (f *File) inspect() (layout, error) {
	task, model := f.table.Head.Get("eval.task").Str, f.table.Head.Get("eval.model").Str
	read, err := f.toolReader(func(r toolRow) error {
		messages := conversation(r.get("messages"))
		for i := range messages {
			messages[i].Content = withAttachments(messages[i].Content, r.get("attachments"))
		}
		prompt, response, answered := splitResponse(messages)
		if last := r.get("output.choices.0.message"); !answered && last.Exists() {
			response, answered = withAttachments(messageText(last), r.get("attachments")), true
		}
		if !answered {
			r.out.unanswered++
			return nil
		}
		if len(prompt) == 0 {
			prompt = promptOf(r.get("input"))
		}
		item := &record.Item{}
		item.Messages, item.Responses, item.Reference = prompt, []string{response}, strings.TrimSpace(plainText(r.get("target")))
		item.Models = []string{cmp.Or(r.text("output.model"), model)}
		item.Meta = appendMeta(metaOf("task", task, "sample", r.text("id"), "epoch", r.text("epoch")), "metadata", r.get("metadata"), nil)
		epoch := ""
		if r.get("epoch").Int() > 1 {
			epoch = "epoch" + r.text("epoch")
		}
		if err := r.emit(item, task, r.text("id"), epoch, model); err != nil {
			return err
		}
		return inspectVerdicts(r, item)
	})
	return layout{name: "Inspect log", holds: Items | Verdicts, read: read, openEnded: true}, err
}

// withAttachments puts back the long texts that a log keeps apart.
func withAttachments(text string, attachments gjson.Result) string {
	const scheme, hashLength = "attachment://", 32
	pieces := strings.Split(text, scheme)
	for i, piece := range pieces[1:] {
		pieces[i+1] = scheme + piece
		if len(piece) >= hashLength {
			if attached := attachments.Get(gjson.Escape(piece[:hashLength])); attached.Exists() {
				pieces[i+1] = attached.Str + piece[hashLength:]
			}
		}
	}
	return strings.Join(pieces, "")
}

func inspectVerdicts(r toolRow, item *record.Item) error {
	for scorer, score := range r.get("scores").All() {
		emit := func(criterion string, value gjson.Result) error {
			return r.out.verdict(item, "inspect-"+scorer.Str, criterion, inspectGrade(value), score.Get("explanation").Str)
		}
		value := score.Get("value")
		if !value.IsObject() {
			if err := emit(scorer.Str, value); err != nil {
				return err
			}
			continue
		}
		for name, part := range value.All() {
			if err := emit(name.Str, part); err != nil {
				return err
			}
		}
	}
	return nil
}

// inspectGrade spells out Inspect's correct, partial, incorrect and no answer.
func inspectGrade(value gjson.Result) string {
	switch text := answerText(value); text {
	case "C", "true":
		return Pass
	case "P":
		return Partial
	case "I", "N", "false":
		return Fail
	default:
		return text
	}
}
