package llm

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/record"
)

// format is one way to ask for a reply and to read it.
type format interface {
	// path adds the route to the path of a base address, which people often write with part of the route.
	path(base string) string
	sign(h http.Header, key string)
	encode(Request) ([]byte, error)
	// decode is not ok if the body is no reply in this format.
	decode(body gjson.Result) (reply Reply, ok bool)
}

type bearer struct{}

func (bearer) sign(h http.Header, key string) {
	if key != "" {
		h.Set("Authorization", "Bearer "+key)
	}
}

func (r Request) turns() []record.Message {
	return []record.Message{{Role: "system", Content: r.System}, {Role: record.User, Content: r.User}}
}

func usage(input, output gjson.Result) Usage {
	if !input.Exists() && !output.Exists() {
		return Usage{Unknown: 1}
	}
	return Usage{Input: int(input.Int()), Output: int(output.Int())}
}

// textOf reads content that is a string or a list of blocks, of which reasoning is left out.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, block := range content.Array() {
		if block.Get("type").Str == "text" {
			text.WriteString(block.Get("text").Str)
		}
	}
	return text.String()
}

// ended turns the reason that a reply stopped into a failure, unless it is a normal end.
func (r Reply) ended(reason string) Reply {
	switch reason, _, _ = strings.Cut(strings.ToLower(reason), ":"); reason {
	case "length", "max_tokens", "model_length", "model_context_window_exceeded", "abort", "unfinished":
		r.Failure, r.Detail = record.FailedCut, reason
	case "content_filter", "refusal", "safety":
		r.Failure, r.Detail = record.FailedRefused, reason
	}
	return r
}

// chat is OpenAI's chat completions, which most servers speak.
type chat struct {
	bearer
	completionTokens bool // the limit is named max_completion_tokens
	router           bool // OpenRouter, which by default may shorten a prompt or ignore a schema
}

func (chat) path(base string) string {
	if base == "" {
		base = "/v1"
	}
	return strings.TrimSuffix(base, "/chat/completions") + "/chat/completions"
}

func (c chat) encode(r Request) ([]byte, error) {
	type namedSchema struct {
		Name   string          `json:"name"`
		Strict bool            `json:"strict"`
		Schema json.RawMessage `json:"schema"`
	}
	type responseFormat struct {
		Type   string      `json:"type"`
		Schema namedSchema `json:"json_schema"`
	}
	body := struct {
		Model            string           `json:"model"`
		Messages         []record.Message `json:"messages"`
		Temperature      *float64         `json:"temperature,omitempty"`
		MaxTokens        int              `json:"max_tokens,omitempty"`
		CompletionTokens int              `json:"max_completion_tokens,omitempty"`
		Format           *responseFormat  `json:"response_format,omitempty"`
		Plugins          json.RawMessage  `json:"plugins,omitempty"`
		Provider         json.RawMessage  `json:"provider,omitempty"`
	}{Model: r.Model, Messages: r.turns(), Temperature: r.Temperature, MaxTokens: r.MaxTokens}
	if c.completionTokens {
		body.MaxTokens, body.CompletionTokens = 0, r.MaxTokens
	}
	if r.Schema != nil {
		body.Format = &responseFormat{"json_schema", namedSchema{"verdict", true, r.Schema}}
	}
	if c.router {
		body.Plugins = json.RawMessage(`[{"id":"context-compression","enabled":false}]`)
		body.Provider = json.RawMessage(`{"require_parameters":true}`)
	}
	return json.Marshal(body)
}

func (chat) decode(body gjson.Result) (Reply, bool) {
	choice, used := body.Get("choices.0"), body.Get("usage")
	reply := Reply{
		Text: textOf(choice.Get("message.content")), Served: body.Get("model").Str,
		Usage: usage(used.Get("prompt_tokens"), used.Get("completion_tokens")),
	}
	reply.Usage.Cost = used.Get("cost").Float()
	if refusal := choice.Get("message.refusal").Str; refusal != "" {
		reply.Text = refusal
		return reply.ended("refusal"), true
	}
	return reply.ended(choice.Get("finish_reason").Str), choice.Exists()
}

// messages is Anthropic's format.
type messages struct{}

func (messages) path(base string) string {
	return strings.TrimSuffix(strings.TrimSuffix(base, "/messages"), "/v1") + "/v1/messages"
}

func (messages) sign(h http.Header, key string) {
	if h.Set("anthropic-version", "2023-06-01"); key != "" {
		h.Set("x-api-key", key)
	}
}

func (messages) encode(r Request) ([]byte, error) {
	type outputFormat struct {
		Type   string          `json:"type"`
		Schema json.RawMessage `json:"schema"`
	}
	type outputConfig struct {
		Format outputFormat `json:"format"`
	}
	body := struct {
		Model       string           `json:"model"`
		System      string           `json:"system"`
		Messages    []record.Message `json:"messages"`
		MaxTokens   int              `json:"max_tokens"`
		Temperature *float64         `json:"temperature,omitempty"`
		Output      *outputConfig    `json:"output_config,omitempty"`
	}{Model: r.Model, System: r.System, Messages: r.turns()[1:], MaxTokens: r.MaxTokens, Temperature: r.Temperature}
	if r.Schema != nil {
		body.Output = &outputConfig{outputFormat{"json_schema", r.Schema}}
	}
	return json.Marshal(body)
}

func (messages) decode(body gjson.Result) (Reply, bool) {
	content, used := body.Get("content"), body.Get("usage")
	reply := Reply{Text: textOf(content), Served: body.Get("model").Str, Usage: usage(used.Get("input_tokens"), used.Get("output_tokens"))}
	reply.Usage.Input += int(used.Get("cache_creation_input_tokens").Int() + used.Get("cache_read_input_tokens").Int())
	return reply.ended(body.Get("stop_reason").Str), content.Exists()
}

// ollama is Ollama's own format. Its OpenAI-style one cannot set the context, or forbid cutting the prompt to fit.
type ollama struct{ bearer }

func (ollama) path(base string) string {
	for _, part := range []string{"/chat", "/api", "/v1"} {
		base = strings.TrimSuffix(base, part)
	}
	return base + "/api/chat"
}

func (ollama) encode(r Request) ([]byte, error) {
	type options struct {
		Temperature *float64 `json:"temperature,omitempty"`
		MaxTokens   int      `json:"num_predict"`
		Context     int      `json:"num_ctx"`
	}
	return json.Marshal(struct {
		Model    string           `json:"model"`
		Messages []record.Message `json:"messages"`
		Format   json.RawMessage  `json:"format,omitempty"`
		Options  options          `json:"options"`
		Stream   bool             `json:"stream"`
		Truncate bool             `json:"truncate"`
		Shift    bool             `json:"shift"`
	}{Model: r.Model, Messages: r.turns(), Format: r.Schema, Options: options{r.Temperature, r.MaxTokens, r.Context}})
}

func (ollama) decode(body gjson.Result) (Reply, bool) {
	message, reason := body.Get("message"), body.Get("done_reason").Str
	reply := Reply{
		Text: message.Get("content").Str, Served: body.Get("model").Str,
		Usage: usage(body.Get("prompt_eval_count"), body.Get("eval_count")),
	}
	if body.Get("done").Type == gjson.False {
		reason = "unfinished"
	}
	return reply.ended(reason), message.Exists()
}
