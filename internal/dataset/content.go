package dataset

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/jury/jury/internal/dataset/table"
)

const toolResultMark = "[tool result]"

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string { return strings.Join(list(texts...), "\n\n") }

// plainText makes any value legible. Of a message or an API's reply it keeps only
// what was said, since the rest names the model.
func plainText(v gjson.Result) string {
	switch {
	case v.Type != gjson.JSON:
		return table.Text(v)
	case v.IsArray():
		if first := v.Get("0"); first.Type != gjson.String && first.Type != gjson.JSON {
			return v.Raw
		}
		var texts []string
		for part := range v.Values() {
			texts = append(texts, plainText(part))
		}
		return paragraphs(texts...)
	}
	if v.Get("role").Exists() {
		return messageText(v)
	}
	if text, ok := partText(v); ok {
		return text
	}
	for _, path := range []string{
		"choices.0.message", "choices.0.text", "body.choices.0.message", "candidates.0.content", "message", "page_content",
	} {
		if inner := v.Get(path); inner.Exists() && (path != "message" || inner.Get("role").Exists()) {
			return plainText(inner)
		}
	}
	if v.Get("object").Str == "response" {
		return plainText(v.Get("output"))
	}
	return objectText(v)
}

// objectText shows an object of no known shape: its one text, or else all of it but the model's name.
func objectText(v gjson.Result) string {
	var members []string
	var last gjson.Result
	for key, inner := range v.All() {
		if !isOneOf(key.Str, modelNames) {
			members = append(members, key.Raw+":"+inner.Raw)
			if last = (gjson.Result{}); isOneOf(key.Str, responseNames, promptNames, "text content") {
				last = inner
			}
		}
	}
	if len(members) == 1 && last.Type == gjson.String {
		return last.Str
	}
	return indent("{" + strings.Join(members, ",") + "}")
}

func indent(json string) string { return strings.TrimSpace(string(pretty.Pretty([]byte(json)))) }

// messageText is what one message says, tool calls included.
func messageText(m gjson.Result) string {
	texts := []string{thinking(m.Get("reasoning_content").Str)}
	for _, key := range []string{"content", "value", "parts", "text", "refusal"} {
		texts = append(texts, plainText(m.Get(key)))
	}
	for _, call := range append(m.Get("tool_calls").Array(), m.Get("function_call").Array()...) {
		texts = append(texts, callText(call))
	}
	return paragraphs(append(texts, m.Get("error.message").Str)...)
}

// partText reads one part of a message's content.
func partText(part gjson.Result) (string, bool) {
	switch kind := part.Get("type").Str; kind {
	case "text", "input_text", "output_text", "summary_text":
		return part.Get("text").Str, part.Get("text").Exists()
	case "refusal":
		return part.Get("refusal").Str, true
	case "thinking", "reasoning":
		return thinking(cmp.Or(part.Get(kind).Str, plainText(part.Get("summary")))), true
	case "redacted_thinking":
		return "[redacted thinking]", true
	case "tool_use", "server_tool_use", "function_call":
		return callText(part), true
	case "tool_result", "function_call_output":
		mark := toolResultMark
		if part.Get("is_error").Bool() {
			mark += " error"
		}
		return mark + "\n" + plainText(part.Get("content")) + plainText(part.Get("output")), true
	case "image", "image_url", "input_image":
		return "[image]", true
	case "audio", "input_audio", "video", "file", "input_file":
		return "[" + strings.TrimPrefix(kind, "input_") + "]", true
	case "document":
		if part.Get("source.type").Str == "text" {
			return part.Get("source.data").Str, true
		}
		return "[document]", part.Get("source.type").Exists()
	}
	return "", false
}

func thinking(text string) string {
	if text == "" {
		return ""
	}
	return "[thinking]\n" + text + "\n[end of thinking]"
}

// callText shows a tool call alike for every provider, and without its id, which would betray one.
func callText(call gjson.Result) string {
	name := call.Get("function").Str
	if function := call.Get("function"); function.IsObject() {
		call = function
	}
	arguments := call.Get("arguments")
	if !arguments.Exists() {
		arguments = call.Get("input")
	}
	text := table.Text(arguments)
	if arguments = table.Nested(arguments); arguments.Type == gjson.JSON {
		text = indent(arguments.Raw)
	}
	return "[tool call] " + cmp.Or(name, call.Get("name").Str) + "\n```json\n" + text + "\n```"
}

// toolsText lists the tools that the model was offered.
func toolsText(tools gjson.Result) string {
	if !tools.IsArray() || !tools.Get("0").Exists() {
		return ""
	}
	lines := []string{"Tools on offer:"}
	for tool := range tools.Values() {
		if function := tool.Get("function"); function.IsObject() {
			tool = function
		}
		line := "- " + cmp.Or(tool.Get("name").Str, tool.Get("type").Str, tool.Str)
		if description := tool.Get("description").Str; description != "" {
			line += ": " + description
		}
		lines = append(lines, line)
		for _, schema := range []string{"parameters.properties", "input_schema.properties"} {
			for name, parameter := range tool.Get(schema).All() {
				about := list(parameter.Get("type").String(), parameter.Get("description").Str, parameter.Get("enum").Raw)
				lines = append(lines, "  - "+name.Str+": "+strings.Join(about, ", "))
			}
		}
	}
	return strings.Join(lines, "\n")
}
