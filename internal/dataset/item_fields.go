package dataset

import (
	"maps"
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
)

// itemFields is where the parts of an item are in a plain record.
type itemFields struct {
	file                              *File
	ids, prompts, models              []field
	responses                         []field // none: the conversation ends with the response
	system, context, reference, tools field
	// perModel names the model of each response field, where each makes an item of its own.
	perModel []string
	// lone and loneModel are set where rows of single responses lie among pairs.
	lone, loneModel []field
	taken           map[string]bool
}

// pickItems returns nil and the reason if the records are not items.
func (f *File) pickItems(p *picker, ids []field) (*itemFields, error) {
	given := f.options.Fields
	it := &itemFields{file: f, ids: ids}
	it.pickPrompt(p)
	it.pickResponses(p)
	chats := func(fields []field) bool {
		return len(fields) > 0 && f.anyRow(func(row *table.Row) bool {
			_, _, answered := splitResponse(conversation(fields[len(fields)-1].value(row)))
			return answered
		})
	}
	if it.responses == nil && !chats(it.prompts) {
		p := &picker{file: f, folded: p.folded, taken: maps.Clone(p.taken)} // the records may yet be labels
		it.models = some(p.one("--model", given.Model, modelNames))
		it.context, it.reference = p.one("--context", given.Context, contextNames), p.one("--reference", given.Reference, referenceNames)
		return nil, f.errUnclear("response", it.guess())
	}
	it.system = p.usualIf(systemNames, func(system field) bool { // "system" is also a word for the model
		return fold(system.name) != "system" || f.anyRow(func(row *table.Row) bool {
			return strings.Count(strings.TrimSpace(system.text(row)), " ") > 1 || chats(it.prompts) && system.text(row) != ""
		})
	})
	if it.isPair() {
		it.models = []field{p.one("--model-a", given.ModelA, modelANames), p.one("--model-b", given.ModelB, modelBNames)}
		if it.lone = some(p.usualIf("response", func(field) bool { return given.ResponseA == "" })); it.lone != nil {
			it.loneModel = some(p.usual("model"))
		}
	} else if it.perModel == nil {
		it.models = []field{p.one("--model", given.Model, modelNames+" system")}
	}
	it.context = p.one("--context", given.Context, contextNames)
	it.reference = p.one("--reference", given.Reference, referenceNames)
	if chats(it.prompts) {
		it.tools = p.usual(toolNames)
	}
	if it.prompts == nil && given.Prompt == nil && !chats(it.responses) && !it.context.exists() && f.hasProse(p.free()) &&
		(f.options.Want == 0 || f.options.Want&Items != 0) {
		return nil, f.errUnclear("prompt", it.guess())
	}
	it.describe()
	return it, nil
}

// guess is the flags that were given, with what the usual names found for the rest.
func (it *itemFields) guess() Fields {
	guess := it.file.options.Fields
	if guess.ID == nil {
		guess.ID = namesOf(it.ids)
	}
	guess.Prompt, guess.Context, guess.Reference = namesOf(it.prompts), it.context.name, it.reference.name
	if it.isPair() {
		guess.ResponseA, guess.ResponseB = it.responses[0].name, it.responses[1].name
		return guess
	}
	if guess.Response = namesOf(it.responses); guess.Model == "" && len(it.models) == 1 {
		guess.Model = it.models[0].name
	}
	return guess
}

func (it *itemFields) isPair() bool { return len(it.responses) == 2 && it.perModel == nil }

// simpleIDs reports whether a row is one item, with the row's id.
func (it *itemFields) simpleIDs() bool { return it.perModel == nil }

func (it *itemFields) pickPrompt(p *picker) {
	if given := it.file.options.Fields.Prompt; given != nil {
		it.prompts = p.given("--prompt", given...)
		return
	}
	it.prompts = some(p.usualIf(chatNames, func(chat field) bool {
		return it.file.anyRow(func(row *table.Row) bool { return conversation(chat.value(row)) != nil })
	}))
	if it.prompts == nil {
		it.prompts = some(p.usualIf(promptNames+" "+chatNames, func(prompt field) bool {
			return !isOneOf(prompt.name, "user source") || it.file.hasProse([]field{prompt})
		}))
	}
	if it.prompts != nil && fold(it.prompts[0].name) == "instruction" {
		it.prompts = append(it.prompts, some(p.usual("input"))...)
	}
}

func (it *itemFields) pickResponses(p *picker) {
	given := it.file.options.Fields
	if given.Response != nil {
		if it.responses = p.given("--response", given.Response...); len(it.responses) > 1 {
			it.perModel = namesOf(it.responses)
		}
		return
	}
	a, b := p.one("--response-a", given.ResponseA, sideANames), p.one("--response-b", given.ResponseB, sideBNames)
	if a.exists() && b.exists() {
		it.responses = []field{a, b}
		return
	} else if given.ResponseA != "" || given.ResponseB != "" {
		return
	}
	delete(p.taken, a.name)
	delete(p.taken, b.name)
	if it.responses = some(p.usual(responseNames)); it.responses == nil {
		it.pickModelColumns(p)
	} else if isOneOf(it.responses[0].name, "responses outputs") {
		it.pickModelKeys(it.responses[0])
	}
}

// pickModelColumns finds columns such as response_llama and gpt4_output.
func (it *itemFields) pickModelColumns(p *picker) {
	var columns []field
	var models []string
	for _, column := range p.free() {
		words := strings.FieldsFunc(column.name, func(r rune) bool { return strings.ContainsRune("_ .:()", r) })
		const kinds = "response output answer completion"
		if last := len(words) - 1; last > 0 && !isUsual(column.name) && it.file.hasProse([]field{column}) {
			if isOneOf(words[0], kinds) {
				columns, models = append(columns, column), append(models, strings.Trim(column.name[len(words[0]):], "_ .:()"))
			} else if isOneOf(words[last], kinds) {
				columns, models = append(columns, column), append(models, strings.Trim(column.name[:strings.LastIndex(column.name, words[last])], "_ .:()"))
			}
		}
	}
	if len(columns) > 1 {
		it.responses, it.perModel = columns, models
		for _, column := range columns {
			p.taken[column.name] = true
		}
	}
}

// pickModelKeys finds the models in a field such as {"llama": "...", "gpt4": "..."}.
func (it *itemFields) pickModelKeys(responses field) {
	var fields []field
	var models []string
	for _, row := range it.file.table.Sample {
		byModel := responses.value(row)
		if !byModel.IsObject() {
			return
		}
		for key := range byModel.Keys() {
			if isUsual(key.Str) || isOneOf(key.Str, "text content") {
				return
			} else if !slices.Contains(models, key.Str) {
				models = append(models, key.Str)
				fields = append(fields, field{name: responses.name + "." + key.Str, column: responses.column, path: []string{key.Str}})
			}
		}
	}
	if len(fields) > 1 {
		it.responses, it.perModel = fields, models
	}
}

// hasProse reports whether any of the fields holds sentences, not names or numbers.
func (f *File) hasProse(fields []field) bool {
	return f.anyRow(func(row *table.Row) bool {
		return slices.ContainsFunc(fields, func(p field) bool {
			text := strings.TrimSpace(p.text(row))
			return strings.Count(text, " ") >= 2 || len(text) > 64 || len(text) > 12+len([]rune(text))
		})
	})
}

func (it *itemFields) describe() {
	f := it.file
	f.mapped("system", it.system)
	f.mapped("prompt", it.prompts...)
	switch {
	case it.responses == nil:
		f.summary.Mapped = append(f.summary.Mapped, Mapping{"response", "the assistant's last turn"})
	case it.isPair():
		for side, suffix := range []string{"_a", "_b"} {
			f.mapped("response"+suffix, it.responses[side])
			f.mapped("model"+suffix, it.models[side])
		}
		f.mapped("response", it.lone...)
		f.mapped("model", it.loneModel...)
	case it.perModel != nil:
		f.mapped("a response per model", it.responses...)
	default:
		f.mapped("response", it.responses...)
	}
	if !it.isPair() {
		f.mapped("model", it.models...)
	}
	f.mapped("context", it.context, it.tools)
	f.mapped("reference", it.reference)
}

// keepRest makes metadata of every field that has no role by now.
func (it *itemFields) keepRest(p *picker) {
	it.taken = p.taken
	for _, column := range p.free() {
		if it.file.table.Columns[column.column-1] != "" {
			it.file.summary.Metadata = append(it.file.summary.Metadata, column.name)
		}
	}
}
