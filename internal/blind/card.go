// Package blind turns an item into the card that a rater sees, and an answer back into a label.
// A labeling screen knows these types and no others, so it has nothing to leak.
package blind

import (
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Card is an item as one rater sees it: masked, and with its sides shuffled.
type Card struct {
	Prompt    []Passage `json:"prompt"`
	Responses []string  `json:"responses"` // from left to right
	Warning   string    `json:"warning,omitempty"`
	// Hidden relates offsets in a single response to the original's. It never leaves the study.
	Hidden Hidden `json:"-"`
}

// Passage is one part of what the responses answer. A plain prompt has no title.
type Passage struct {
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
}

// The titles of a conversation's two sides.
const (
	UserTitle      = "User"
	AssistantTitle = "Assistant"
)

// Dealer makes the cards of one study.
type Dealer struct {
	Masker       *Masker
	Show         []string // metadata that raters may see
	WarningField string
}

// Card makes the card of an item, with response b on the left if swapped.
func (d Dealer) Card(item *record.Item, swapped bool) Card {
	var card Card
	add := func(title, text string) { card.Prompt = append(card.Prompt, Passage{title, d.Masker.Mask(text)}) }
	plain := len(item.Messages) == 1 && item.Messages[0].Role == record.User
	for _, m := range item.Messages {
		if plain {
			add("", m.Content)
		} else {
			add(roleTitle(m.Role), m.Content)
		}
	}
	if item.Context != "" {
		add("Context", item.Context)
	}
	if item.Reference != "" {
		add("Reference", item.Reference)
	}
	for _, field := range d.Show {
		if value, _ := item.Field(field); value != "" {
			add(field, value)
		}
	}
	for _, response := range item.Responses {
		masks := d.Masker.Find(response)
		if card.Responses = append(card.Responses, replace(response, masks)); len(item.Responses) == 1 {
			card.Hidden = hidden(response, masks)
		}
	}
	if swapped {
		slices.Reverse(card.Responses)
	}
	card.Warning = d.warning(item)
	return card
}

func (d Dealer) warning(item *record.Item) string {
	text, _ := item.Field(d.WarningField)
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "false", "no", "none", "null", "0", "[]":
		return ""
	case "true", "yes", "1":
		return "This item may be upsetting."
	}
	return d.Masker.Mask(text)
}

// roleTitle knows the usual roles. Any other may be a model's name, as in some chat exports.
func roleTitle(role string) string {
	switch strings.ToLower(role) {
	case "user", "human":
		return UserTitle
	case "system", "developer":
		return "System"
	case "tool", "function", "ipython":
		return "Tool"
	}
	return AssistantTitle
}

// Stored is an answer as its label holds it, by the item's own sides. Since a swap undoes
// itself, it also gives a stored value as the rater saw it.
func Stored(c *rubrics.Criterion, shown rubrics.Value, swapped bool) rubrics.Value {
	if swapped {
		return c.Mirror(shown)
	}
	return shown
}
