// Package revise sharpens a study's rubric from its items: raters propose, and a lead applies.
package revise

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Limits, set well above real use.
const (
	maxExample = 50_000 // characters
	maxWaiting = 100    // proposals of one rater
)

// proposal is one that waits for a lead.
type proposal struct {
	blind.Proposal
	Item    record.ItemNo `json:"item,omitempty"` // of an example
	Swapped bool          `json:"swapped,omitempty"`
}

var (
	waiting  = store.Table[proposal]{Name: "proposals"}
	counters = store.Table[int]{Name: "proposal-count"}
)

const lastNumber = "last"

// Suggest applies a lead's change at once, and keeps a rater's for a lead to apply.
// An example is of the item as the actor sees it; a rewording needs neither item nor view.
func Suggest(actor *study.Actor, item record.ItemNo, view *blind.View, s blind.Suggestion) (applied bool, err error) {
	if err := actor.Study.Reload(); err != nil && actor.Lead() {
		return false, err
	}
	p, err := draft(actor, s)
	if err == nil && s.Example {
		p.Item, p.Swapped, p.Wording = item, view.Swapped, ""
		p.Example, err = example(actor.Study.EditedRubric().Criterion(p.Criterion), view.Card, strings.TrimSpace(s.Text))
	}
	if err != nil {
		return false, err
	}
	if actor.Lead() {
		err = apply(actor, &p)
		return err == nil, err
	}
	return false, actor.Update(func(tx *store.Tx) error { return keep(tx, p) })
}

func draft(actor *study.Actor, s blind.Suggestion) (p proposal, err error) {
	rubric := actor.Study.EditedRubric()
	c := rubric.Criterion(s.Criterion)
	if c == nil {
		return p, errNoCriterion(rubric, s.Criterion)
	}
	p.Proposal = blind.Proposal{Rater: actor.Name, Time: actor.Study.Now(), Criterion: c.ID}
	if p.Wording, err = blind.CheckRemark(s.Text); err != nil {
		return p, err
	}
	if s.Level != "" || s.Example {
		level, err := levelOf(c, s.Level)
		if err != nil {
			return p, err
		}
		p.Level = level.String()
	}
	if p.Was = wording(c, p.Level); !s.Example && p.Wording == p.Was {
		return p, errors.New("that is the wording as it stands")
	}
	return p, nil
}

func errNoCriterion(r *rubrics.Rubric, id string) error {
	return problem.New("the rubric has no criterion %q", id).Fix("it has %s", strings.Join(r.IDs(), ", "))
}

// wording is a level's definition or, with no level, the question.
func wording(c *rubrics.Criterion, level string) string {
	if level == "" {
		return c.Question
	}
	if at := c.Position(rubrics.Option(level)); at >= 0 {
		return c.Levels[at].Definition
	}
	return ""
}

// example is made from the card alone, so it is masked and carries no id.
func example(c *rubrics.Criterion, card blind.Card, why string) (*rubrics.Example, error) {
	if c == nil || c.Responses() != len(card.Responses) {
		return nil, errors.New("that criterion is not asked of this item")
	}
	if card.Warning != "" {
		return nil, errors.New("this item has a content warning, and an example is shown to every rater without one")
	}
	var prompt, context []string
	for _, passage := range card.Prompt {
		switch passage.Title {
		case "":
			prompt = append(prompt, passage.Text)
		case "User", "Assistant", "System", "Tool":
			prompt = append(prompt, passage.Title+": "+passage.Text)
		case "Context":
			context = append(context, passage.Text)
		default:
			context = append(context, passage.Title+": "+passage.Text)
		}
	}
	e := rubrics.Example{Prompt: strings.Join(prompt, "\n\n"), Context: strings.Join(context, "\n\n"), Response: card.Responses[0], Why: why}
	if len(card.Responses) > 1 {
		e.Response, e.ResponseA, e.ResponseB = "", card.Responses[0], card.Responses[1]
	}
	if size := utf8.RuneCountInString(e.Prompt + e.Context + e.Response + e.ResponseA + e.ResponseB); size > maxExample {
		return nil, problem.New("this item has %d characters, and an example at most %d", size, maxExample).Fix("choose a shorter one")
	}
	for _, text := range []*string{&e.Prompt, &e.Context, &e.Response, &e.ResponseA, &e.ResponseB} {
		*text = strings.ToValidUTF8(strings.TrimRight(*text, "\r\n"), "\ufffd")
	}
	return &e, nil
}

func keep(tx *store.Tx, p proposal) error {
	all, err := waiting.All(tx)
	if err != nil {
		return err
	}
	theirs := slices.DeleteFunc(all, func(other proposal) bool { return record.RaterKey(other.Rater) != record.RaterKey(p.Rater) })
	if len(theirs) >= maxWaiting {
		return problem.New("%d proposals of yours are waiting already", maxWaiting).Fix("ask a lead to go through them")
	}
	last, _, err := counters.Get(tx, lastNumber)
	if err != nil {
		return err
	}
	p.Number = last + 1
	return errors.Join(counters.Put(tx, lastNumber, p.Number), waiting.Put(tx, store.NumberKey(p.Number), p))
}

// Waiting counts the proposals that wait for a lead. It reads only keys.
func Waiting(tx *store.Tx) (int, error) {
	keys, err := waiting.Keys(tx, "")
	return len(keys), err
}

// List shows a lead the proposals that wait, oldest first. An example tells what someone made of
// its item, so it is an exposure, and is only counted while the lead has yet to label that item.
func List(actor *study.Actor) (list blind.Proposals, err error) {
	if err := actor.RequireLead(); err != nil {
		return list, err
	}
	sight, err := actor.Sight()
	if err != nil {
		return list, err
	}
	var all []proposal
	if err := actor.View(func(tx *store.Tx) (err error) { all, err = waiting.All(tx); return err }); err != nil {
		return list, err
	}
	_ = actor.Study.Reload() // its error belongs to Apply
	var shown []record.ItemNo
	for _, p := range all {
		if p.Item != 0 && sight.Holds(p.Item) {
			list.Held++
			continue
		}
		if c := actor.Study.EditedRubric().Criterion(p.Criterion); c != nil {
			now := wording(c, p.Level)
			p.Stale, p.Was = now != p.Was, now
		}
		if list.Waiting = append(list.Waiting, p.Proposal); p.Item != 0 {
			shown = append(shown, p.Item)
		}
	}
	return list, actor.Expose(record.SawLabels, shown...)
}

// Apply writes a waiting proposal into rubric.yaml.
func Apply(actor *study.Actor, number int) error {
	p, err := find(actor, number)
	if err == nil {
		err = apply(actor, &p)
	}
	if err != nil {
		return err
	}
	return drop(actor, number)
}

// Decline drops a waiting proposal.
func Decline(actor *study.Actor, number int) error {
	if _, err := find(actor, number); err != nil {
		return err
	}
	return drop(actor, number)
}

func drop(actor *study.Actor, number int) error {
	return actor.Update(func(tx *store.Tx) error { return waiting.Delete(tx, store.NumberKey(number)) })
}

func find(actor *study.Actor, number int) (p proposal, err error) {
	if err := actor.RequireLead(); err != nil {
		return p, err
	}
	err = actor.View(func(tx *store.Tx) (err error) {
		var found bool
		if p, found, err = waiting.Get(tx, store.NumberKey(number)); err == nil && !found {
			err = problem.New("no proposal %d is waiting", number).Fix("jury rubric proposals lists those that are")
		}
		return err
	})
	return p, err
}

// MakeExample is Suggest for a lead who names the item by its id, and a preference by the item's own sides.
func MakeExample(actor *study.Actor, id string, s blind.Suggestion) error {
	if err := actor.RequireLead(); err != nil {
		return err
	}
	heads, err := actor.Study.Heads()
	if err != nil {
		return err
	}
	at := slices.IndexFunc(heads, func(h record.Head) bool { return h.ID == id })
	if at < 0 {
		return problem.New("no item has the id %q", id).Fix("jury export items lists the ids")
	}
	var view *blind.View
	if err := actor.View(func(tx *store.Tx) (err error) { view, err = actor.Study.CommonView(tx, heads[at].No); return err }); err != nil {
		return err
	}
	if view.Swapped {
		slices.Reverse(view.Card.Responses)
	}
	s.Example, view.Swapped = true, false
	_, err = Suggest(actor, heads[at].No, view, s)
	return err
}
