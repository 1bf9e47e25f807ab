package dataset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
)

// read passes each item of a row to yield.
func (it *itemFields) read(row *table.Row, out *output, yield func(*record.Item) error) error {
	id, err := out.id(it.ids)
	if err != nil {
		return err
	}
	if it.perModel == nil {
		responses, models := it.responses, it.models
		if it.lone != nil && !slices.ContainsFunc(slices.Concat(responses, models), func(p field) bool { return p.text(row) != "" }) &&
			(!row.Typed() || !responses[0].value(row).Exists() || it.lone[0].text(row) != "") {
			responses, models = it.lone, it.loneModel
		}
		item, err := it.build(row, out, responses, models)
		if item == nil {
			return err
		}
		item.ID = id
		return yield(item)
	}
	for i, model := range it.perModel {
		if it.responses[i].value(row).Type == gjson.Null {
			out.unanswered++
			continue
		}
		item, err := it.build(row, out, it.responses[i:i+1], nil)
		if err != nil {
			return err
		}
		if item.Models = []string{model}; id != "" {
			item.ID = id + "-" + model
		}
		if err := yield(item); err != nil {
			return err
		}
	}
	return nil
}

// build returns nil for a conversation that has no response.
func (it *itemFields) build(row *table.Row, out *output, responses, models []field) (*record.Item, error) {
	item := &record.Item{}
	item.Messages = it.messages(row)
	item.Context = paragraphs(plainText(it.context.value(row)), toolsText(table.Nested(it.tools.value(row))))
	item.Reference = plainText(it.reference.value(row))
	if responses == nil {
		prompt, response, answered := splitResponse(item.Messages)
		if !answered {
			out.unanswered++
			return nil, nil
		}
		item.Messages, item.Responses, item.Models = prompt, []string{response}, []string{modelIn(it.prompts[0].value(row))}
	}
	var histories [][]record.Message
	for _, p := range responses {
		v := p.value(row)
		if row.Typed() && !v.Exists() {
			return nil, out.fault("this record has no %s", p.name).Fix(`add it ("" is an empty response), or remove the record`)
		}
		history, response := responseOf(v)
		histories = append(histories, history)
		item.Responses, item.Models = append(item.Responses, response), append(item.Models, modelIn(v))
	}
	takeHistories(&item.Text, histories)
	for i := range models {
		item.Models[i] = cmp.Or(clean(models[i].text(row)), item.Models[i])
	}
	for at, name := range it.file.table.Columns {
		if name != "" && row.Has(at) && !it.taken[name] {
			item.Meta = appendMeta(item.Meta, name, row.Value(at), it.taken)
		}
	}
	return item, nil
}

func (it *itemFields) messages(row *table.Row) []record.Message {
	var messages []record.Message
	if system := plainText(it.system.value(row)); system != "" {
		messages = append(messages, record.Message{Role: systemRole, Content: system})
	}
	prompt := ""
	for i := range it.prompts {
		v := it.prompts[i].value(row)
		if chat := conversation(v); chat != nil {
			messages = append(messages, chat...)
		} else {
			prompt = paragraphs(prompt, plainText(v))
		}
	}
	if prompt != "" {
		messages = append(messages, record.Message{Role: record.User, Content: prompt})
	}
	return messages
}

// appendMeta adds a value as metadata, and the keys of an object by their paths.
// The keys of a field called metadata need no path.
func appendMeta(meta []record.Field, name string, v gjson.Result, taken map[string]bool) []record.Field {
	if !v.IsObject() {
		if text := strings.TrimSpace(table.Text(v)); text != "" && !taken[name] {
			short := strings.TrimPrefix(strings.TrimPrefix(name, "metadata."), "meta.")
			meta = append(meta, record.Field{Name: short, Value: text})
		}
		return meta
	}
	if strings.Count(name, ".") >= 4 {
		return append(meta, record.Field{Name: name, Value: v.Raw})
	}
	for key, inner := range v.All() {
		if path := name + "." + key.Str; !taken[path] {
			meta = appendMeta(meta, path, inner, taken)
		}
	}
	return meta
}
