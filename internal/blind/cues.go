package blind

import "strings"

// A cueSet finds all of its cues, of three bytes or more, in one pass. A search for each in turn took most of the time of an import.
type cueSet struct {
	byStart map[uint32][]string  // by their first three bytes
	sieve   [1 << 16 / 64]uint64 // a hash of those bytes, as bits
}

const threeBytes = 1<<24 - 1

func sieveBit(start uint32) uint32 { return start * 0x9e3779b1 >> 16 }

func newCueSet(cues ...string) *cueSet {
	set := &cueSet{byStart: map[uint32][]string{}}
	for _, cue := range cues {
		start := uint32(cue[0])<<16 | uint32(cue[1])<<8 | uint32(cue[2])
		set.byStart[start] = append(set.byStart[start], cue)
		set.sieve[sieveBit(start)/64] |= 1 << (sieveBit(start) % 64)
	}
	return set
}

// each visits the places where a cue starts a word of text.
func (set *cueSet) each(text string, visit func(cue string, at int)) {
	var start uint32
	for last := range len(text) {
		start = (start<<8 | uint32(text[last])) & threeBytes
		if bit := sieveBit(start); set.sieve[bit/64]&(1<<(bit%64)) == 0 || last < 2 || isWordByte(text, last-3) {
			continue
		}
		for _, cue := range set.byStart[start] {
			if strings.HasPrefix(text[last-2:], cue) {
				visit(cue, last-2)
			}
		}
	}
}
