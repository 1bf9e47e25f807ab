package judge

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
)

// kind is all that differs between criterion types in this package.
type kind struct {
	task     string
	describe func(*rubrics.Criterion) string // the verdict, for the prompt
	schema   func(*rubrics.Criterion) string
	// read takes the verdict's JSON value. Free text is passed as a JSON string.
	read  func(q *Question, verdict gjson.Result, card blind.Card) reading
	spell func(rubrics.Value, blind.Card) string // as a judge would give it
}

func kindOf(c *rubrics.Criterion) kind {
	k := kind{
		describe: func(c *rubrics.Criterion) string { return "exactly one of " + levelList(c) },
		schema:   levelSchema, read: readLevel,
		spell: func(v rubrics.Value, _ blind.Card) string { return toJSON(v.String()) },
	}
	switch {
	case c.Range != nil:
		k.describe = (*rubrics.Criterion).Accepts
		k.schema = func(*rubrics.Criterion) string { return `{"type":"number"}` } // not every provider takes bounds
	case c.Type == rubrics.Preference:
		k.task, k.read = "Compare response A (the left one) with response B (the right one). Their order means nothing.", readPreference
	case c.Type == rubrics.Multi:
		k.task, k.read = "Give every label that applies. It may be that none does.", readSet
		k.describe = func(c *rubrics.Criterion) string { return "a list of any of " + levelList(c) + "; [] if none applies" }
		k.schema = func(c *rubrics.Criterion) string { return listSchema(levelSchema(c)) }
		k.spell = func(v rubrics.Value, _ blind.Card) string { return toJSON(v.Levels()) }
	case c.Type == rubrics.Spans:
		k.task, k.read, k.spell = "Mark stretches of the response by quoting them. It may be that there is nothing to mark.", readSpans, spellSpans
		k.describe = func(c *rubrics.Criterion) string {
			return `a list of objects, or [] if there is nothing to mark. In each, "quote" is a stretch of the response, copied exactly; ` +
				`"before" is the few words just before it if the response has that stretch more than once, else ""; and "label" is one of ` + levelList(c)
		}
		k.schema = func(c *rubrics.Criterion) string {
			return listSchema(objectSchema("quote", textSchema, "before", textSchema, "label", levelSchema(c)))
		}
	}
	return k
}

func toJSON[T any](v T) string {
	text, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true)) // strings and lists of them cannot fail
	return string(text)
}

func levelList(c *rubrics.Criterion) string {
	quoted := c.LevelValues()
	for i := range quoted {
		quoted[i] = toJSON(quoted[i])
	}
	return strings.Join(quoted, ", ")
}

// Schemas are written as text, since the order of properties is the order in which a model writes them.
const textSchema = `{"type":"string"}`

// levelSchema makes even numbered levels strings: some providers refuse an enum of numbers.
func levelSchema(c *rubrics.Criterion) string {
	return `{"type":"string","enum":[` + levelList(c) + `]}`
}

func listSchema(items string) string { return `{"type":"array","items":` + items + `}` }

// objectSchema takes names and their schemas in turn.
func objectSchema(pairs ...string) string {
	var names, properties []string
	for pair := range slices.Chunk(pairs, 2) {
		names, properties = append(names, pair[0]), append(properties, toJSON(pair[0])+":"+pair[1])
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s,"additionalProperties":false}`, strings.Join(properties, ","), toJSON(names))
}

func (q *Question) replySchema() jsontext.Value {
	pairs := []string{"verdict", q.kind.schema(q.Criterion)}
	if q.Judge.Explains() {
		pairs = append([]string{"rationale", textSchema}, pairs...)
	}
	return jsontext.Value(objectSchema(pairs...))
}

func offScale(verdict string) reading {
	return reading{failure: record.FailedOffScale, detail: clip(verdict)}
}

func readLevel(q *Question, verdict gjson.Result, _ blind.Card) reading {
	text := strings.TrimSpace(verdict.String())
	if text == "" {
		return reading{failure: record.FailedNoVerdict}
	}
	if value, err := q.Criterion.Parse(text); err == nil {
		return reading{value: value}
	}
	if score, best, isFraction := strings.Cut(strings.Replace(text, " out of ", "/", 1), "/"); isFraction && q.Criterion.Numeric() {
		if _, high := verdicts.Ends(q.Criterion); strings.TrimSpace(best) != rubrics.Number(high).String() {
			return offScale(text)
		}
		text = score
	}
	// Left to write freely, judges give half points. Held to a list of levels, they may not.
	if s, isScore := verdicts.Score(q.Criterion, text); isScore && s.Failure == "" && (q.schema == nil || q.Criterion.Position(s.Value) >= 0) {
		return reading{value: s.Value}
	}
	return offScale(text)
}

func readPreference(q *Question, verdict gjson.Result, card blind.Card) reading {
	text := strings.ToLower(strings.TrimSpace(verdict.String()))
	for _, noun := range sideNouns {
		text = strings.TrimPrefix(text, noun)
	}
	if text = strings.Trim(text, " ()_"); slices.Contains([]string{"c", "same", "equal", "draw"}, text) {
		text = rubrics.Tie
	}
	if read := readLevel(q, asText(text), card); read.failure == "" {
		return read
	}
	return readLevel(q, verdict, card)
}

// sideNouns are what judges call the responses of a pair.
var sideNouns = []string{"response", "output", "assistant", "model", "answer", "candidate"}

func readSet(q *Question, verdict gjson.Result, _ blind.Card) reading {
	var names []string
	if verdict.IsArray() {
		for _, one := range verdict.Array() {
			names = append(names, one.String())
		}
	} else if verdict.Type != gjson.String || strings.TrimSpace(verdict.Str) == "" {
		return reading{failure: record.FailedNoVerdict}
	} else if _, err := q.Criterion.Parse(verdict.Str); err == nil {
		names = []string{verdict.Str}
	} else if !slices.Contains([]string{"none", "none of these", "[]"}, strings.ToLower(verdict.Str)) {
		names = strings.FieldsFunc(verdict.Str, func(r rune) bool { return strings.ContainsRune(`,;[]"`, r) })
	}
	value, err := q.Criterion.Parse(strings.Join(names, rubrics.SetSeparator))
	if err != nil {
		return offScale(verdict.String())
	}
	return reading{value: value}
}

func asText(text string) gjson.Result { return gjson.Result{Type: gjson.String, Str: text} }

func clip(text string) string {
	if runes := []rune(text); len(runes) > 120 {
		return string(runes[:120]) + "…"
	}
	return text
}
