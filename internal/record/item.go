// Package record holds the plain records of a study, and what its log adds up to.
package record

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"
)

// ItemNo numbers the items of a study from 1, in the order of their import. 0 is no item.
type ItemNo uint32

// Item is one thing to rate. It never changes once imported.
type Item struct {
	Head
	Text
}

// Head is what is known about an item apart from its text. Raters see none of it.
type Head struct {
	ID     string
	Models []string // one per response; empty where unknown
	Meta   []Field

	// The store fills in the rest.
	No      ItemNo
	Import  int
	Prompt  uint64 // shared by the items that answer one prompt
	Digest  uint64 // of the whole text
	Lengths []int  // of each response, in code points
	Masks   []int  // how often each response gives its model away
}

// Field is one piece of metadata.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Text is what raters read.
type Text struct {
	Messages  []Message // a plain prompt is one message from the user
	Context   string
	Reference string
	Responses []string // one, or two for a preference
}

// Message is one turn of a conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// User is the role of a plain prompt.
const User = "user"

// Field returns the value of a metadata field, named in any letter case.
// "model" is the model, or both models of a preference.
func (h *Head) Field(name string) (string, bool) {
	if strings.EqualFold(name, "model") && len(h.Models) > 0 {
		return strings.Join(h.Models, " vs "), true
	}
	for _, f := range h.Meta {
		if strings.EqualFold(f.Name, name) {
			return f.Value, true
		}
	}
	return "", false
}

// Matches reports whether the item has every one of these field values, ignoring letter case.
func (h *Head) Matches(where []Field) bool {
	for _, want := range where {
		if value, _ := h.Field(want.Name); !strings.EqualFold(value, want.Value) {
			return false
		}
	}
	return true
}

// PromptText is the prompt as one string: as it is if plain, else a turn to a paragraph.
func (t *Text) PromptText() string {
	if len(t.Messages) == 1 && t.Messages[0].Role == User {
		return t.Messages[0].Content
	}
	turns := make([]string, len(t.Messages))
	for i, m := range t.Messages {
		turns[i] = m.Role + ": " + m.Content
	}
	return strings.Join(turns, "\n\n")
}

// Hashes identifies the prompt (conversation and context) and the whole text.
// An item with no prompt at all is its own prompt.
func (t *Text) Hashes() (prompt, whole uint64) {
	hash := sha256.New()
	var scratch [sha256.Size]byte
	write := func(s string) {
		hash.Write(binary.BigEndian.AppendUint64(scratch[:0], uint64(len(s))))
		hash.Write([]byte(s))
	}
	asked := t.Context != ""
	for _, m := range t.Messages {
		write(m.Role)
		write(m.Content)
		asked = asked || m.Content != ""
	}
	write(t.Context)
	prompt = binary.BigEndian.Uint64(hash.Sum(scratch[:0]))
	write(t.Reference)
	for _, r := range t.Responses {
		write(r)
	}
	whole = binary.BigEndian.Uint64(hash.Sum(scratch[:0]))
	if !asked {
		prompt = whole
	}
	return prompt, whole
}

// Rewrite passes every part of the text through change.
func (t *Text) Rewrite(change func(string) string) {
	for i := range t.Messages {
		t.Messages[i].Content = change(t.Messages[i].Content)
	}
	for i := range t.Responses {
		t.Responses[i] = change(t.Responses[i])
	}
	t.Context, t.Reference = change(t.Context), change(t.Reference)
}
