// Package judge puts a study's questions to language models: prompts, sampling, and reading the replies.
package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/llm"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/rubrics"
)

// Question is one criterion as one judge is asked it.
type Question struct {
	Judge     settings.Judge
	Criterion *rubrics.Criterion
	Version   record.JudgeVersion
	// Examples are the study's items that the prompt gives away, and that are never judged.
	Examples []record.ItemNo

	kind    kind
	system  string
	prompt  template
	schema  json.RawMessage
	pattern *regexp.Regexp
}

// worked is an item of the study as a worked example.
type worked struct {
	item  record.ItemNo
	card  blind.Card
	value rubrics.Value // as on the card
	why   string
}

func newQuestion(j settings.Judge, rubric *rubrics.Rubric, c *rubrics.Criterion, show []string, examples []worked) *Question {
	q := &Question{Judge: j, Criterion: c, kind: kindOf(c)}
	if j.Pattern != "" {
		q.pattern = regexp.MustCompile(j.Pattern) // settings has checked it
	}
	if j.SendsSchema() {
		q.schema = q.replySchema()
	}
	for _, e := range examples {
		q.Examples = append(q.Examples, e.item)
	}
	q.system, q.prompt = q.systemText(), q.template(rubric, examples)

	// The limits and k_samples are left out: they decide how many answers come, not what they are.
	identity, _ := json.Marshal([]any{j.Provider, j.Model, j.Temperature, q.system, q.prompt.parts, q.schema, j.Pattern, c.Type, c.Accepts(), append([]string{}, show...)})
	digest := sha256.Sum256(identity)
	q.Version = record.JudgeVersion{
		Judge: j.Name, Criterion: c.ID, Version: hex.EncodeToString(digest[:6]),
		Provider: j.Provider, Model: j.Model, Temperature: j.Temperature, Prompt: j.Prompt,
	}
	return q
}

// Slots is the number of calls in one verdict. A preference gets k in each order.
func (q *Question) Slots() int { return q.Judge.Samples * q.Criterion.Responses() }

func (q *Question) order(slot int) record.Order {
	if q.Criterion.Responses() == 1 {
		return record.OrderUnknown
	}
	return [...]record.Order{record.AFirst, record.BFirst}[slot%2]
}

// Covers reports whether the judge is asked this question about an item.
func (q *Question) Covers(h *record.Head) bool {
	return len(h.Lengths) == q.Criterion.Responses() && h.Matches(q.Judge.Where)
}

// Request is the call that asks about a card.
func (q *Question) Request(card blind.Card) llm.Request {
	j := &q.Judge
	return llm.Request{
		Model: j.Model, System: q.system, User: q.prompt.fill(card), Schema: q.schema,
		Temperature: j.Temperature, MaxTokens: j.MaxTokens, Context: j.ContextLength,
	}
}

// sample turns a reply about a card into a sample about its item.
func (q *Question) sample(reply llm.Reply, card blind.Card, slot int) record.Sample {
	s := record.Sample{
		Slot: slot, Order: q.order(slot), Served: reply.Served, Failure: reply.Failure,
		Words: &record.Words{Raw: reply.Text, Detail: reply.Detail},
	}
	if s.Failure == "" {
		read := q.read(reply.Text, card)
		s.Failure, s.Rationale, s.Detail = read.failure, read.rationale, read.detail
		s.Value = blind.Stored(q.Criterion, card.Hidden.ToOriginal(read.value), s.Order == record.BFirst)
	}
	return s
}
