package fields

import (
	"slices"

	"github.com/jury/jury/internal/dataset"
)

// A role is what a field is to an item. The zero role is none: the field is metadata.
type role int

const (
	metadata role = iota
	prompt
	response
	sideA
	sideB
	model
	id
	context
	reference
)

var roles = [...]struct {
	key, name string
	several   bool // fields may have it
}{
	metadata:  {"x", "clear", true},
	prompt:    {"p", "prompt", true},
	response:  {"r", "response", true},
	sideA:     {"a", "side a", false},
	sideB:     {"b", "side b", false},
	model:     {"m", "model", false},
	id:        {"i", "id", true},
	context:   {"c", "context", false},
	reference: {"f", "reference", false},
}

// choice is the role of each field, by its place in the list.
type choice struct {
	unclear *dataset.Unclear
	of      []role
}

func newChoice(unclear *dataset.Unclear) choice {
	c, g := choice{unclear, make([]role, len(unclear.Fields))}, unclear.Guess
	guessed := [...][]string{
		id: g.ID, prompt: g.Prompt, response: g.Response, sideA: {g.ResponseA}, sideB: {g.ResponseB},
		model: {g.Model}, context: {g.Context}, reference: {g.Reference},
	}
	for i, field := range unclear.Fields {
		c.of[i] = role(max(0, slices.IndexFunc(guessed[:], func(names []string) bool { return slices.Contains(names, field.Name) })))
	}
	return c
}

// toggle gives a field a role, or takes it away if it had it. An item is single or a pair, never both.
func (c choice) toggle(field int, to role) {
	if c.of[field] == to {
		c.of[field] = metadata
		return
	}
	isSide := func(r role) bool { return r == sideA || r == sideB }
	for i, has := range c.of {
		if has == to && !roles[to].several || has == response && isSide(to) || isSide(has) && to == response {
			c.of[i] = metadata
		}
	}
	c.of[field] = to
	if at := slices.Index(c.of, model); at >= 0 && !c.offers(model) {
		c.of[at] = metadata
	}
}

// offers leaves out the model where a row has several responses, which one field cannot name.
func (c choice) offers(r role) bool {
	return r != model || !c.has(sideA) && !c.has(sideB) && len(c.with(response)) < 2
}

func (c choice) with(r role) (names []string) {
	for i, has := range c.of {
		if has == r {
			names = append(names, c.unclear.Fields[i].Name)
		}
	}
	return names
}

func (c choice) has(r role) bool { return slices.Contains(c.of, r) }

func (c choice) ready() bool { return c.has(response) || c.has(sideA) && c.has(sideB) }

// fields spells the choice as flags would. What was guessed and then cleared must not be guessed again.
func (c choice) fields() dataset.Fields {
	f := c.unclear.Guess
	one := func(r role, guessed string) string {
		if c.has(r) {
			return c.with(r)[0]
		} else if c.listed(guessed) {
			return dataset.None
		}
		return guessed
	}
	f.Model, f.Context, f.Reference = one(model, f.Model), one(context, f.Context), one(reference, f.Reference)
	f.Response, f.ResponseA, f.ResponseB = c.with(response), one(sideA, ""), one(sideB, "")
	if f.Prompt = c.with(prompt); f.Prompt == nil {
		f.Prompt = []string{dataset.None}
	}
	// An id may be joined with a field that has another role, such as the model.
	kept := !slices.ContainsFunc(c.with(id), func(name string) bool { return !slices.Contains(f.ID, name) }) &&
		!slices.ContainsFunc(f.ID, func(name string) bool { return slices.Contains(c.with(metadata), name) })
	if !kept {
		if f.ID = c.with(id); f.ID == nil {
			f.ID = []string{dataset.None}
		}
	}
	return f
}

func (c choice) listed(name string) bool {
	return slices.ContainsFunc(c.unclear.Fields, func(p dataset.Preview) bool { return p.Name == name })
}
