package llmtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// wire is a provider's side of its format, written from its documentation and sharing nothing with the client.
type wire struct {
	base, route string
	read        func(http.Header, []byte) (Call, error)
	write       func(Answer) string
}

func wireOf(provider string) wire {
	switch provider {
	case "anthropic":
		return wire{"", "/v1/messages", readMessages, writeMessages}
	case "ollama":
		return wire{"", "/api/chat", readOllama, writeOllama}
	}
	return wire{"/v1", "/chat/completions", func(h http.Header, body []byte) (Call, error) { return readChat(provider, h, body) }, writeChat}
}

type turn struct{ Role, Content string }

func bearerCall(h http.Header, model string, turns []turn, temperature *float64) (Call, error) {
	call := Call{Model: model, Temperature: temperature, Key: strings.TrimPrefix(h.Get("Authorization"), "Bearer ")}
	if len(turns) != 2 || turns[0].Role != "system" || turns[1].Role != "user" {
		return call, errors.New("want a system message and a user's")
	}
	call.System, call.User = turns[0].Content, turns[1].Content
	return call, nil
}

func readChat(provider string, h http.Header, body []byte) (Call, error) {
	r, err := decodeStrictly[struct {
		Model            string
		Messages         []turn
		Temperature      *float64
		MaxTokens        int `json:"max_tokens"`
		CompletionTokens int `json:"max_completion_tokens"`
		Format           *struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
		Plugins  json.RawMessage
		Provider json.RawMessage
	}](body)
	extras := ""
	if provider == "openrouter" {
		extras = `[{"id":"context-compression","enabled":false}]{"require_parameters":true}`
	}
	switch modern := slices.Contains([]string{"openai", "vllm", "openrouter"}, provider); {
	case err != nil:
		return Call{}, err
	case (r.CompletionTokens > 0) != modern || (r.MaxTokens > 0) == modern:
		return Call{}, errors.New("the output limit has the wrong name")
	case string(r.Plugins)+string(r.Provider) != extras:
		return Call{}, errors.New("plugins and provider are wrong")
	case r.Format != nil && (r.Format.Type != "json_schema" || !r.Format.Schema.Strict || r.Format.Schema.Name == "" || r.Format.Schema.Schema == nil):
		return Call{}, errors.New("response_format is incomplete")
	}
	call, err := bearerCall(h, r.Model, r.Messages, r.Temperature)
	if r.Format != nil {
		call.Schema = string(r.Format.Schema.Schema)
	}
	return call, err
}

func quoted(text string) []byte {
	data, _ := json.Marshal(text)
	return data
}

// Each reply carries reasoning that names another score, which no client may read.
const reasoning = `"{\"verdict\": \"1\"} Score: 1"`

func writeChat(a Answer) string {
	content, refusal, end := quoted(a.Text), []byte("null"), "stop"
	switch a.End {
	case Length:
		end = "length"
	case Refusal:
		content, refusal = refusal, content
	}
	return fmt.Sprintf(`{"id":"chatcmpl-1","object":"chat.completion","model":%s,"choices":[{"index":0,"finish_reason":%q,`+
		`"message":{"role":"assistant","content":%s,"refusal":%s,"reasoning_content":%s}}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`,
		quoted(a.Served), end, content, refusal, reasoning)
}

func readMessages(h http.Header, body []byte) (Call, error) {
	r, err := decodeStrictly[struct {
		Model, System string
		Messages      []turn
		Temperature   *float64
		MaxTokens     int `json:"max_tokens"`
		Output        struct {
			Format struct {
				Type   string
				Schema json.RawMessage
			}
		} `json:"output_config"`
	}](body)
	switch format := r.Output.Format; {
	case err != nil:
		return Call{}, err
	case h.Get("anthropic-version") != "2023-06-01" || h.Get("Authorization") != "":
		return Call{}, errors.New("wrong headers")
	case r.MaxTokens < 1 || len(r.Messages) != 1 || r.Messages[0].Role != "user" || (format.Type == "json_schema") != (format.Schema != nil):
		return Call{}, errors.New("want max_tokens, one message from the user, and a typed schema if any")
	}
	return Call{Model: r.Model, Key: h.Get("x-api-key"), System: r.System, User: r.Messages[0].Content,
		Schema: string(r.Output.Format.Schema), Temperature: r.Temperature}, nil
}

func writeMessages(a Answer) string {
	end := map[Ending]string{Normal: "end_turn", Length: "max_tokens", Refusal: "refusal"}[a.End]
	return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":%s,"stop_reason":%q,`+
		`"content":[{"type":"thinking","thinking":%s},{"type":"text","text":%s}],`+
		`"usage":{"input_tokens":70,"cache_creation_input_tokens":20,"cache_read_input_tokens":10,"output_tokens":10}}`,
		quoted(a.Served), end, reasoning, quoted(a.Text))
}

func readOllama(h http.Header, body []byte) (Call, error) {
	r, err := decodeStrictly[struct {
		Model                   string
		Messages                []turn
		Format                  json.RawMessage
		Stream, Truncate, Shift *bool
		Options                 struct {
			Temperature *float64
			Predict     int `json:"num_predict"`
			Context     int `json:"num_ctx"`
		}
	}](body)
	if err != nil {
		return Call{}, err
	}
	if slices.ContainsFunc([]*bool{r.Stream, r.Truncate, r.Shift}, func(on *bool) bool { return on == nil || *on }) || r.Options.Predict < 1 || r.Options.Context < 1 {
		return Call{}, errors.New("stream, truncate and shift must be false, and num_predict and num_ctx set")
	}
	call, err := bearerCall(h, r.Model, r.Messages, r.Options.Temperature)
	call.Schema = string(r.Format)
	return call, err
}

func writeOllama(a Answer) string {
	end := "stop"
	if a.End == Length {
		end = "length"
	}
	return fmt.Sprintf(`{"model":%s,"message":{"role":"assistant","content":%s,"thinking":%s},"done":true,"done_reason":%q,"prompt_eval_count":100,"eval_count":10}`,
		quoted(a.Served), quoted(a.Text), reasoning, end)
}
