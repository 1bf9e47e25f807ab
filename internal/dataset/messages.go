package dataset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
)

const (
	systemRole    = "system"
	assistantRole = "assistant"
	toolRole      = "tool"
)

// isConversation reports whether v is a list of messages, in OpenAI's, Anthropic's, Gemini's or ShareGPT's shape.
func isConversation(v gjson.Result) bool {
	if !v.IsArray() {
		return false
	}
	first := v.Get("0")
	return first.Get("role").Exists() || first.Get("from").Exists() && first.Get("value").Exists()
}

// conversation reads a list of messages, also from inside a string. It returns nil for anything else.
func conversation(v gjson.Result) []record.Message {
	if v = table.Nested(v); v.IsObject() {
		v = v.Get("messages")
	}
	if !isConversation(v) {
		return nil
	}
	var messages []record.Message
	for m := range v.Values() {
		if message := (record.Message{Role: roleOf(m), Content: messageText(m)}); message != (record.Message{}) {
			messages = append(messages, message)
		}
	}
	return messages
}

func roleOf(m gjson.Result) string {
	role := strings.ToLower(strings.TrimSpace(cmp.Or(m.Get("role").Str, m.Get("from").Str)))
	switch role {
	case "human":
		return record.User
	case "gpt", "chatgpt", "bard", "bing", "claude", "ai", "bot", "model":
		return assistantRole
	case "developer":
		return systemRole
	case "function", "observation":
		return toolRole
	case record.User: // Anthropic sends tool results as the user
		parts := m.Get("content")
		if parts.IsArray() && parts.Get("0").Exists() &&
			!slices.ContainsFunc(parts.Array(), func(part gjson.Result) bool { return part.Get("type").Str != "tool_result" }) {
			return toolRole
		}
	}
	return role
}

// splitResponse parts a conversation into the assistant's last turn and what came before.
// The turn runs from the user's last message, with any tool calls and results on the way.
func splitResponse(messages []record.Message) (prompt []record.Message, response string, answered bool) {
	end := len(messages)
	for end > 0 && messages[end-1].Role != assistantRole {
		end--
	}
	if end == 0 || slices.ContainsFunc(messages[end:], func(m record.Message) bool { return m.Role == record.User }) {
		return messages, "", false
	}
	start := end
	for start > 0 && (messages[start-1].Role == assistantRole || messages[start-1].Role == toolRole) {
		start--
	}
	var steps []string
	for _, m := range messages[start:] {
		if m.Role == toolRole && !strings.HasPrefix(m.Content, toolResultMark) {
			m.Content = toolResultMark + "\n" + m.Content
		}
		steps = append(steps, m.Content)
	}
	return messages[:start], paragraphs(steps...), true
}

// responseOf reads a response, which may be text, an API's reply or a whole conversation.
func responseOf(v gjson.Result) (history []record.Message, response string) {
	if v.Type == gjson.JSON {
		if history, response, answered := splitResponse(conversation(v)); answered {
			return history, response
		}
	}
	return nil, plainText(v)
}

// takeHistories takes the prompt from responses that came as whole conversations.
// Turns in which two conversations differ become part of their responses.
func takeHistories(text *record.Text, histories [][]record.Message) {
	if len(histories) == 0 || len(histories[0]) == 0 {
		return
	}
	shared := histories[0]
	for _, history := range histories[1:] {
		n := 0
		for n < min(len(shared), len(history)) && shared[n] == history[n] {
			n++
		}
		shared = shared[:n]
	}
	text.Messages = shared
	for i, history := range histories {
		if rest := history[len(shared):]; len(rest) > 0 {
			own := record.Text{Messages: append(rest, record.Message{Role: assistantRole, Content: text.Responses[i]})}
			text.Responses[i] = own.PromptText()
		}
	}
}

// modelIn finds the model's name in an API's reply, or on the last message of a conversation.
func modelIn(v gjson.Result) string {
	if v.Type != gjson.JSON {
		return ""
	}
	if all := v.Array(); v.IsArray() && len(all) > 0 {
		v = all[len(all)-1]
	}
	return cmp.Or(v.Get("model").Str, v.Get("body.model").Str, v.Get("modelVersion").Str)
}
