package store

import (
	"bytes"
	"encoding/binary"
	"encoding/json"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

var (
	rounds   = Table[record.Round]{"rounds"}
	versions = Table[rubricVersion]{"rubrics"}
)

type rubricVersion struct {
	Version int             `json:"version"`
	Rubric  *rubrics.Rubric `json:"rubric"`
}

// Rounds lists the rounds, oldest first.
func (tx *Tx) Rounds() ([]record.Round, error) { return rounds.All(tx) }

// LatestRound is the newest round, open or not. Its Number is 0 if there is none.
func (tx *Tx) LatestRound() (record.Round, error) {
	round, _, err := rounds.Last(tx)
	return round, err
}

// PutRound writes a round's record.
func (tx *Tx) PutRound(r record.Round) error { return rounds.Put(tx, NumberKey(r.Number), r) }

const (
	slotSize      = 8
	slotsPerChunk = 500
)

// ExtendRound appends to a round's order, and writes its record with the new size.
func (tx *Tx) ExtendRound(r *record.Round, slots []record.Slot) error {
	tx.index.orderGrew = true
	for len(slots) > 0 {
		key := numberKey(r.Number, r.Size/slotsPerChunk)
		old, err := orderBucket.get(tx, key)
		if err != nil {
			return err
		}
		room := min(len(slots), slotsPerChunk-r.Size%slotsPerChunk)
		content := append(make([]byte, 0, len(old)+room*slotSize+4), old...)
		for _, slot := range slots[:room] {
			content = binary.LittleEndian.AppendUint32(content, uint32(slot.Item))
			content = binary.LittleEndian.AppendUint32(content, slot.Prompt)
		}
		if err := orderBucket.put(tx, key, content); err != nil {
			return err
		}
		slots, r.Size = slots[room:], r.Size+room
	}
	return tx.PutRound(*r)
}

// Order is the items of a round, in its seeded order. The caller must not change it.
// It is kept between transactions, since an order only ever grows at its end.
func (tx *Tx) Order(r record.Round) ([]record.Slot, error) {
	cache := &tx.index.order
	if cache.round != r.Number {
		*cache = cachedOrder{r.Number, make([]record.Slot, 0, r.Size)}
	}
	for len(cache.slots) < r.Size {
		content, err := orderBucket.need(tx, numberKey(r.Number, len(cache.slots)/slotsPerChunk))
		if err != nil {
			return nil, err
		}
		known := len(cache.slots) % slotsPerChunk * slotSize
		if known >= len(content) {
			return nil, damaged(tx.path, "round %d has fewer items than it should", r.Number)
		}
		for content = content[known:]; len(content) >= slotSize; content = content[slotSize:] {
			word := binary.LittleEndian.Uint32
			cache.slots = append(cache.slots, record.Slot{Item: record.ItemNo(word(content)), Prompt: word(content[4:])})
		}
	}
	return cache.slots[:r.Size:r.Size], nil
}

type cachedOrder struct {
	round int
	slots []record.Slot
}

// Rubrics lists every version of the rubric; version n is at n-1.
func (tx *Tx) Rubrics() ([]*rubrics.Rubric, error) {
	stored, err := versions.All(tx)
	list := make([]*rubrics.Rubric, len(stored))
	for i, v := range stored {
		list[i] = v.Rubric
	}
	return list, err
}

// LatestRubric is the newest version of the rubric, or nil and 0.
func (tx *Tx) LatestRubric() (*rubrics.Rubric, int, error) {
	latest, _, err := versions.Last(tx)
	return latest.Rubric, latest.Version, err
}

// PutRubric stores a rubric as a new version unless it is the newest already, and returns its version.
func (tx *Tx) PutRubric(r *rubrics.Rubric) (int, error) {
	latest, version, err := tx.LatestRubric()
	if err != nil || SameRubric(latest, r) {
		return version, err
	}
	return version + 1, versions.Put(tx, NumberKey(version+1), rubricVersion{version + 1, r})
}

// SameRubric reports whether two rubrics would be stored alike.
func SameRubric(a, b *rubrics.Rubric) bool {
	left, _ := json.Marshal(a)
	right, _ := json.Marshal(b)
	return bytes.Equal(left, right)
}

// Rubric is one version of the rubric, or nil if there is no such version.
func (tx *Tx) Rubric(version int) (*rubrics.Rubric, error) {
	stored, _, err := versions.Get(tx, NumberKey(version))
	return stored.Rubric, err
}
