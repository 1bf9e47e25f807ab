package blind

import "strings"

// A cueSet finds all of its cues in one pass. A search for each in turn took most of the time of an import.
type cueSet struct {
	cues  []string
	pairs [1 << 16 / 64]uint64 // the first two bytes of each, as bits
}

func newCueSet(cues ...string) *cueSet {
	set := &cueSet{cues: cues}
	for _, cue := range set.cues {
		pair := uint16(cue[0])<<8 | uint16(cue[1])
		set.pairs[pair/64] |= 1 << (pair % 64)
	}
	return set
}

// each visits the places where a cue starts a word of text.
func (set *cueSet) each(text string, visit func(cue string, at int)) {
	var pair uint16
	for next := range len(text) {
		if pair = pair<<8 | uint16(text[next]); set.pairs[pair/64]&(1<<(pair%64)) == 0 || isWordByte(text, next-2) {
			continue
		}
		for _, cue := range set.cues {
			if cue[0] == text[next-1] && strings.HasPrefix(text[next-1:], cue) {
				visit(cue, next-1)
			}
		}
	}
}
