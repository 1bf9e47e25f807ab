package report

import (
	"hash/maphash"
	"slices"
)

// idTable numbers the item ids of a file. It holds no pointers, and so takes a third of the
// memory and time of a map: ids are most of the cost of reading a million labels.
type idTable struct {
	seed  maphash.Seed
	text  []byte   // every id, end to end
	ends  []uint32 // by number
	slots []slot   // open addressing; the length is a power of two
	last  int32
}

type slot struct {
	hash   uint32
	number int32 // plus 1
}

func newIDTable() *idTable { return &idTable{seed: maphash.MakeSeed(), slots: make([]slot, 1024)} }

func (t *idTable) bytes(number int32) []byte {
	if number == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[number-1]:t.ends[number]]
}

// number returns an id's number, and whether it is new.
func (t *idTable) number(id string) (number int32, isNew bool) {
	// Files run by item or by rater, so the id is usually the last one or the one after it.
	for guess := t.last; guess <= t.last+1 && int(guess) < len(t.ends); guess++ {
		if string(t.bytes(guess)) == id {
			t.last = guess
			return guess, false
		}
	}
	hash, mask := uint32(maphash.String(t.seed, id)), uint32(len(t.slots)-1)
	at := hash & mask
	for ; t.slots[at].number != 0; at = (at + 1) & mask {
		if s := t.slots[at]; s.hash == hash && string(t.bytes(s.number-1)) == id {
			t.last = s.number - 1
			return t.last, false
		}
	}
	t.last, t.text = int32(len(t.ends)), append(t.text, id...)
	t.ends, t.slots[at] = append(t.ends, uint32(len(t.text))), slot{hash, t.last + 1}
	if 4*len(t.ends) > 3*len(t.slots) {
		t.grow()
	}
	return t.last, true
}

func (t *idTable) grow() {
	t.text, t.ends = slices.Grow(t.text, len(t.text)+len(t.text)/8), slices.Grow(t.ends, len(t.ends))
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s.number != 0 {
			at := s.hash & mask
			for t.slots[at].number != 0 {
				at = (at + 1) & mask
			}
			t.slots[at] = s
		}
	}
}
