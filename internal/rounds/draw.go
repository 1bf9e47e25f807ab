package rounds

import (
	"maps"
	"slices"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Pool is the items of a study, and what has happened to each.
type Pool struct {
	heads        []record.Head
	histories    []study.History // by ItemNo
	rubric       *rubrics.Rubric
	shownPrompts map[uint64]bool
	// stratified counts the rounds that have used up more of some kinds of item than of others. After one,
	// neither the unseen prompts nor the items that its seed would have taken next are a fair sample.
	stratified uint64
}

// ReadPool takes the heads from Study.Heads, which are too many to read inside a transaction.
func ReadPool(s *study.Study, tx *store.Tx, heads []record.Head, rubric *rubrics.Rubric) (*Pool, error) {
	histories, err := s.Histories(tx)
	if err != nil {
		return nil, err
	}
	rounds, err := tx.Rounds()
	if err != nil {
		return nil, err
	}
	p := &Pool{slices.Clip(heads), histories, rubric, map[uint64]bool{}, 0}
	for _, round := range rounds {
		if round.Strata != nil {
			p.stratified++
		}
	}
	for no := len(heads) + 1; no < len(histories); no++ { // imported since
		head, err := tx.Head(record.ItemNo(no))
		if err != nil {
			return nil, err
		}
		p.heads = append(p.heads, head)
	}
	for i := range p.heads {
		if histories[i+1].Shown {
			p.shownPrompts[p.heads[i].Prompt] = true
		}
	}
	return p, nil
}

// Shown reports whether anyone has been shown an item.
func (p *Pool) Shown(item record.ItemNo) bool { return p.histories[item].Shown }

// Matching lists the items that may be drawn and that keep accepts. Worked examples are never drawn.
func (p *Pool) Matching(keep func(*record.Head) bool) []record.Slot {
	asked := map[int]bool{}
	for i := range p.rubric.Criteria {
		asked[p.rubric.Criteria[i].Responses()] = true
	}
	var slots []record.Slot
	for i := range p.heads {
		head := &p.heads[i]
		if h := p.histories[head.No]; !h.Excluded && !h.Example && asked[len(head.Lengths)] && keep(head) {
			slots = append(slots, head.Slot())
		}
	}
	return slots
}

// Sample draws at random, from prompts that nobody has been shown for as long as they last, if that is fair.
func (p *Pool) Sample(slots []record.Slot, size int, seed uint64) []record.Slot {
	var unseen, seen []record.Slot
	for _, slot := range slots {
		if p.onShownPrompt(slot) && p.stratified == 0 {
			seen = append(seen, slot)
		} else {
			unseen = append(unseen, slot)
		}
	}
	drawn := queue.Sample(unseen, size, seed+p.stratified<<32)
	if len(drawn) < size {
		drawn = append(drawn, queue.Sample(seen, size-len(drawn), seed)...)
	}
	return drawn
}

func (p *Pool) onShownPrompt(slot record.Slot) bool {
	return p.shownPrompts[p.heads[slot.Item-1].Prompt]
}

// Pick finds items by their ids, in the order given and each once.
func (p *Pool) Pick(ids []string) ([]record.Slot, error) {
	byID := make(map[string]*record.Head, len(p.heads))
	for i := range p.heads {
		byID[p.heads[i].ID] = &p.heads[i]
	}
	var slots []record.Slot
	picked := map[record.ItemNo]bool{}
	for _, id := range ids {
		head := byID[id]
		if head == nil {
			head = byID[strings.TrimSpace(id)]
		}
		switch {
		case head == nil:
			return nil, problem.New("no item has the id %q", id).Fix("jury export items lists the ids")
		case p.histories[head.No].Excluded:
			return nil, problem.New("item %s is excluded", head.ID).Fix("leave it out, or run: jury exclude item %s --undo", head.ID)
		case len(p.rubric.For(len(head.Lengths))) == 0:
			return nil, problem.New("the rubric asks nothing of item %s", head.ID).
				Fix("a pair of responses needs a preference criterion, and a single one any other type")
		case !picked[head.No]:
			picked[head.No], slots = true, append(slots, head.Slot())
		}
	}
	return slots, nil
}

// draw chooses the round's items, and records what they were chosen from.
func (p *Pool) draw(plan Plan, round *record.Round) ([]record.Slot, error) {
	if plan.Strategy == record.DrawPicked {
		return p.drawPicked(plan)
	}
	slots, err := p.candidates(plan)
	if err != nil {
		return nil, err
	}
	round.Population = len(slots)
	switch plan.Strategy {
	case record.DrawRandom:
		return p.Sample(slots, plan.Size, plan.Seed), nil
	case record.DrawStratified:
		unlimited := plan
		unlimited.Strata = nil
		all, _ := p.candidates(unlimited) // they include the slots
		round.Frame = record.Frame{Items: len(p.heads), Unjudged: len(all) - len(slots)}
		return p.drawStratified(plan, slots, round)
	}
	return slots, nil
}

func (p *Pool) drawPicked(plan Plan) ([]record.Slot, error) {
	slots, err := p.Pick(plan.Items)
	for _, slot := range slots {
		if p.Shown(slot.Item) && !plan.Repeat {
			return nil, problem.New("item %s has been shown before", p.heads[slot.Item-1].ID).
				Fix("leave it out, or add --repeat to label it again")
		}
	}
	return slots, err
}

func (p *Pool) candidates(plan Plan) ([]record.Slot, error) {
	for _, want := range plan.Where {
		if err := p.checkField(want.Name); err != nil {
			return nil, err
		}
	}
	slots := p.Matching(func(h *record.Head) bool {
		_, placed := plan.Strata[h.No]
		return h.Matches(plan.Where) && (plan.Among == nil || plan.Among(h)) && (plan.Strata == nil || placed)
	})
	matching := len(slots)
	slots = slices.DeleteFunc(slots, func(s record.Slot) bool { return p.Shown(s.Item) != plan.Repeat })
	switch {
	case len(slots) > 0:
		return slots, nil
	case matching == 0 && len(plan.Where) > 0:
		return nil, problem.New("no item has %s", whereText(plan.Where)).Fix("check the value; jury export items shows each item's fields")
	case matching == 0:
		return nil, problem.New("there is no item to draw").Fix("add some with: jury import items FILE")
	case plan.Repeat:
		return nil, problem.New("no item has been shown yet, so there is none to repeat").Fix("leave out --repeat")
	}
	return nil, problem.New("every item that could be drawn has been shown before").
		Fix("add fresh ones with jury import items FILE, or label them again with --repeat")
}

func (p *Pool) checkField(name string) error {
	names := map[string]bool{}
	for i := range p.heads {
		if _, has := p.heads[i].Field(name); has {
			return nil
		}
		if len(p.heads[i].Models) > 0 {
			names["model"] = true
		}
		for _, f := range p.heads[i].Meta {
			names[f.Name] = true
		}
	}
	missing := problem.New("no item has the field %q", name)
	if len(names) == 0 {
		return missing.Fix("these items have no metadata")
	}
	return missing.Fix("the fields are %s", strings.Join(slices.Sorted(maps.Keys(names)), ", "))
}

func whereText(where []record.Field) string {
	parts := make([]string, len(where))
	for i, f := range where {
		parts[i] = f.Name + "=" + f.Value
	}
	return strings.Join(parts, " and ")
}
