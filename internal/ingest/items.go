package ingest

import (
	"hash/maphash"
	"strings"
	"unicode/utf8"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// catalogue knows every item of the study and of this import, in a few bytes each.
type catalogue struct {
	writer *itemWriter
	rubric *rubrics.Rubric
	result *Result

	numbers  map[string]record.ItemNo // by id
	byDigest map[uint64]record.ItemNo // made when first needed; 0 where items share their text
	known    []outline                // by ItemNo - 1
	slots    []record.Slot            // of the new items
	before   record.ItemNo            // how many the study had

	seed maphash.Seed
}

// outline is what an import must remember of an item.
type outline struct {
	digest    uint64
	models    uint32 // a hash; 0 where they are unknown
	prompt    uint32
	length    int32 // of the first response, in code points
	responses uint8
}

func newCatalogue(s *study.Study, batch *store.Import, result *Result) (*catalogue, error) {
	heads, err := s.Store.Heads()
	c := &catalogue{
		writer: newItemWriter(batch), result: result, before: record.ItemNo(len(heads)), seed: maphash.MakeSeed(),
		numbers: make(map[string]record.ItemNo, len(heads)),
	}
	c.rubric, _ = s.Rubric()
	for i := range heads {
		c.remember(&heads[i], len(heads[i].Lengths), heads[i].Lengths[0])
	}
	return c, err
}

func (c *catalogue) remember(h *record.Head, responses, length int) {
	c.numbers[strings.Clone(h.ID)] = h.No
	c.known = append(c.known, outline{h.Digest, c.hashOf(h.Models), h.Slot().Prompt, int32(length), uint8(responses)})
}

func (c *catalogue) hashOf(models []string) uint32 {
	if len(models) == 0 {
		return 0
	}
	return uint32(maphash.String(c.seed, strings.Join(models, "\x00"))) | 1
}

// add takes an item unless the study has it already.
func (c *catalogue) add(item *record.Item, file string, line int) error {
	item.Prompt, item.Digest = item.Hashes()
	if no, ok := c.numbers[item.ID]; ok {
		had, models := c.known[no-1], c.hashOf(item.Models)
		if had.digest != item.Digest || had.models != models && had.models != 0 && models != 0 {
			return c.errClash(item, no).At(file, line)
		}
		if no <= c.before {
			c.result.KnownItems++
		}
		return nil
	}
	if len(c.rubric.For(len(item.Responses))) == 0 {
		return errNoCriterion(item).At(file, line)
	}
	item.No = record.ItemNo(len(c.known) + 1)
	c.remember(&item.Head, len(item.Responses), utf8.RuneCountInString(item.Responses[0]))
	c.slots = append(c.slots, item.Slot())
	return c.writer.add(item)
}

// recognise reports whether the study has the item: under its id, or else as the only one with its text.
func (c *catalogue) recognise(item *record.Item) bool {
	if _, ok := c.numbers[item.ID]; ok {
		return true
	}
	if c.byDigest == nil {
		c.byDigest = make(map[uint64]record.ItemNo, c.before)
		for i, had := range c.known[:c.before] {
			if _, shared := c.byDigest[had.digest]; shared {
				c.byDigest[had.digest] = 0
			} else {
				c.byDigest[had.digest] = record.ItemNo(i + 1)
			}
		}
	}
	_, digest := item.Hashes()
	no := c.byDigest[digest]
	if no != 0 {
		c.numbers[strings.Clone(item.ID)] = no
	}
	return no != 0
}

func (c *catalogue) errClash(item *record.Item, no record.ItemNo) *problem.Error {
	const distinct = "--id id,model (join fields), --id id,@file (add the file's name) or --id none (ids from the text)"
	if no > c.before {
		return problem.New("the id %q was given before to another text or model", item.ID).Fix("make the ids distinct with %s", distinct)
	}
	return problem.New("the study has an item %q with another text or model, and items never change", item.ID).
		Fix("read the file with the flags that it was first imported with, or make the ids distinct with %s", distinct)
}

func errNoCriterion(item *record.Item) *problem.Error {
	if len(item.Responses) == 2 {
		return problem.New("this item is a pair of responses, and the rubric has no preference question").
			Fix("use --rubric preference, or rate each response alone with --response FIELD_A,FIELD_B")
	}
	return problem.New("this item has one response, and the rubric only compares two").
		Fix("pair the models' responses to each prompt with --pairs, or use a rubric such as quality")
}
