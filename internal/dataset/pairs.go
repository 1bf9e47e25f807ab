package dataset

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// Pairer turns several models' responses to the same prompts into preference items.
// The texts wait in a temporary file, so memory does not grow with them.
type Pairer struct {
	spool   *os.File
	buffer  *bufio.Writer
	size    int64
	prompts []uint64
	answers map[uint64][]spooled
	models  []string
	// Repeats counts responses left out because their model had answered the prompt before.
	// Alone counts those that had nothing to be paired with.
	Repeats, Alone int
}

type spooled struct {
	model        int
	offset, size int64
}

// NewPairer starts an empty Pairer. Close it when done.
func NewPairer() (*Pairer, error) {
	spool, err := os.CreateTemp("", "jury-pairs-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name()) // at once where the system allows, else in Close
	return &Pairer{spool: spool, buffer: bufio.NewWriter(spool), answers: map[uint64][]spooled{}}, nil
}

// Close removes the temporary file.
func (p *Pairer) Close() {
	p.spool.Close()
	os.Remove(p.spool.Name())
}

// Add takes an item with one response, from the named model.
func (p *Pairer) Add(item *record.Item, model string) error {
	prompt, _ := item.Hashes()
	number := slices.Index(p.models, model)
	if number < 0 {
		number, p.models = len(p.models), append(p.models, strings.Clone(model))
	}
	if slices.ContainsFunc(p.answers[prompt], func(s spooled) bool { return s.model == number }) {
		p.Repeats++
		return nil
	}
	text, err := json.Marshal(item)
	if err != nil {
		return err
	}
	if p.answers[prompt] == nil {
		p.prompts = append(p.prompts, prompt)
	}
	p.answers[prompt] = append(p.answers[prompt], spooled{number, p.size, int64(len(text))})
	p.size += int64(len(text))
	_, err = p.buffer.Write(text)
	return err
}

// Each yields every pair of models for each prompt or, given a baseline, each other model against it.
// Within a pair of models, each is response a on every other prompt.
func (p *Pairer) Each(baseline string, yield func(*record.Item) error) error {
	base := slices.IndexFunc(p.models, func(model string) bool { return strings.EqualFold(model, baseline) })
	if baseline != "" && base < 0 {
		return problem.New("no response is from the baseline %q", baseline).Fix("give --baseline one of: %s", SomeOf(p.models))
	}
	if err := p.buffer.Flush(); err != nil {
		return err
	}
	made := map[[2]int]int{}
	for _, prompt := range p.prompts {
		answers := p.answers[prompt]
		slices.SortFunc(answers, func(a, b spooled) int { return strings.Compare(p.models[a.model], p.models[b.model]) })
		items, err := p.load(answers)
		if err != nil {
			return err
		}
		if len(answers) == 1 || base >= 0 && !slices.ContainsFunc(answers, func(s spooled) bool { return s.model == base }) {
			p.Alone += len(answers)
		}
		for i, a := range answers {
			for j := i + 1; j < len(answers); j++ {
				models := [2]int{a.model, answers[j].model}
				if base >= 0 && !slices.Contains(models[:], base) {
					continue
				}
				pair := pairOf(prompt, items[i], items[j])
				if made[models]++; made[models]%2 == 0 {
					SwapSides(pair)
				}
				if err := yield(pair); err != nil {
					return err
				}
			}
		}
	}
	if len(made) == 0 {
		return problem.New("no prompt was answered by two models, so there is nothing to pair (models found: %s)", SomeOf(p.models)).
			Fix("add the other models' files, or name the model's field with --model; prompts must match exactly")
	}
	return nil
}

func (p *Pairer) load(answers []spooled) ([]*record.Item, error) {
	items := make([]*record.Item, len(answers))
	for i, answer := range answers {
		text := make([]byte, answer.size)
		if _, err := p.spool.ReadAt(text, answer.offset); err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &items[i]); err != nil {
			return nil, err
		}
		items[i].Models = []string{p.models[answer.model]}
	}
	return items, nil
}

// pairOf keeps the metadata on which both items agree.
func pairOf(prompt uint64, a, b *record.Item) *record.Item {
	pair := &record.Item{Text: a.Text}
	pair.ID = fmt.Sprintf("%s-%s-vs-%s", hashID(prompt), a.Models[0], b.Models[0])
	pair.Responses, pair.Models = []string{a.Responses[0], b.Responses[0]}, []string{a.Models[0], b.Models[0]}
	pair.Meta = slices.DeleteFunc(slices.Clone(a.Meta), func(f record.Field) bool { return !slices.Contains(b.Meta, f) })
	return pair
}

// SwapSides exchanges the two responses of a pair, with their models.
func SwapSides(pair *record.Item) {
	slices.Reverse(pair.Responses)
	slices.Reverse(pair.Models)
}
