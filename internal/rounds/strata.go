package rounds

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
)

// A field of numbers with more values than this is a measure, not a set of levels.
const maxNumberedStrata = 11

// drawStratified takes as many from each stratum as from any other, where it can.
func (p *Pool) drawStratified(plan Plan, slots []record.Slot, round *record.Round) ([]record.Slot, error) {
	names := plan.Strata
	if names == nil {
		if err := p.checkField(plan.By); err != nil {
			return nil, err
		}
		names = p.fieldStrata(plan.By, slots)
	}
	members, sizes := map[string][]record.Slot{}, map[string]int{}
	for _, slot := range slots {
		name := names[slot.Item]
		members[name] = append(members[name], slot)
		sizes[name]++
	}
	if len(sizes) == 1 && sizes[unscored] > 0 {
		return nil, problem.New("none of the items that could be drawn has a score yet").
			Fix("run a judge on them first, or add --repeat to draw from the items that raters have scored")
	}
	if len(sizes) > plan.Size {
		return nil, problem.New("%s has %d values, so a round of %d would leave some out", plan.By, len(sizes), plan.Size).
			Fix("give a --size of %d or more, or choose a coarser field", len(sizes))
	}
	var drawn []record.Slot
	shares := queue.Shares(sizes, plan.Size)
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		stratum := record.Stratum{Name: name, Population: sizes[name]}
		for _, slot := range p.Sample(members[name], shares[name], plan.Seed) {
			stratum.Items, drawn = append(stratum.Items, slot.Item), append(drawn, slot)
		}
		round.Strata = append(round.Strata, stratum)
	}
	return drawn, nil
}

// fieldStrata groups by a field's values in any letter case, or by thirds if they are many numbers.
// The items that lack the field are a stratum too.
func (p *Pool) fieldStrata(field string, slots []record.Slot) map[record.ItemNo]string {
	names, numbers := make(map[record.ItemNo]string, len(slots)), map[record.ItemNo]float64{}
	spellings, numeric := map[string]string{}, true
	for _, slot := range slots {
		value, _ := p.heads[slot.Item-1].Field(field)
		value = strings.TrimSpace(value)
		key := strings.ToLower(value)
		if _, known := spellings[key]; !known {
			spellings[key] = value
		}
		names[slot.Item] = spellings[key]
		if x, err := strconv.ParseFloat(value, 64); err == nil && !math.IsNaN(x) {
			numbers[slot.Item] = x
		} else if value != "" {
			numeric = false
		}
	}
	if numeric && len(spellings) > maxNumberedStrata {
		sorted := slices.Sorted(maps.Values(numbers))
		for item, x := range numbers {
			names[item] = band(x, sorted[len(sorted)/3], sorted[(2*len(sorted)-1)/3])
		}
	}
	return names
}

// The strata of a measure or a score.
const (
	Low    = "low"
	Middle = "middle"
	High   = "high"
)

func band(x, middleFrom, middleTo float64) string {
	switch {
	case x < middleFrom:
		return Low
	case x > middleTo:
		return High
	}
	return Middle
}
