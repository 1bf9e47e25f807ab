// Package queue decides, from a seed alone, the order of a round, each rater's path through it,
// the sides of a preference, and which items a sample holds.
package queue

import (
	"cmp"
	"hash/fnv"
	"slices"

	"github.com/jury/jury/internal/record"
)

// BlockSize bounds how far two raters' orders differ, and so how few items they share when both stop early.
const BlockSize = 8

// mix is the SplitMix64 finaliser over its inputs. It is spelled out because a study's order
// must not change with a library's generator.
func mix(values ...uint64) (h uint64) {
	for _, v := range values {
		h += v + 0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		h ^= h >> 31
	}
	return h
}

// Each use of a seed has its own stream.
const (
	promptStream = iota
	itemStream
	blockStream
	sideStream
	chanceStream
	sampleStream
	extraStream
)

func unit(h uint64) float64 { return float64(h>>11) / (1 << 53) }

func byHash(slots []record.Slot, seed, stream uint64) {
	slices.SortFunc(slots, func(a, b record.Slot) int {
		return cmp.Compare(mix(seed, stream, uint64(a.Item)), mix(seed, stream, uint64(b.Item)))
	})
}

// Order shuffles slots so that the responses to each prompt are spread evenly over the whole.
func Order(slots []record.Slot, seed uint64) []record.Slot {
	type placed struct {
		record.Slot
		at float64
	}
	all := make([]placed, len(slots))
	for i, slot := range slots {
		all[i] = placed{slot, unit(mix(seed, itemStream, uint64(slot.Item)))}
	}
	slices.SortFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.Prompt, b.Prompt), cmp.Compare(a.at, b.at)) })
	for rest := all; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].Prompt == rest[0].Prompt {
			size++
		}
		offset := unit(mix(seed, promptStream, uint64(rest[0].Prompt)))
		for i := range size {
			rest[i].at = (offset + float64(i)) / float64(size)
		}
		rest = rest[size:]
	}
	slices.SortFunc(all, func(a, b placed) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.Item, b.Item)) })
	order := make([]record.Slot, len(all))
	for i, p := range all {
		order[i] = p.Slot
	}
	return order
}

// Path is one rater's way through a round.
type Path struct{ seed uint64 }

// NewPath starts the path of a rater, named in any letter case.
func NewPath(seed uint64, rater string) Path {
	name := fnv.New64a()
	name.Write([]byte(record.RaterKey(rater)))
	return Path{mix(seed, name.Sum64())}
}

// Next picks from the first block that has a wanted item, in the rater's own order of that block.
// It passes over responses to the previous prompt while this block or the next offers another.
func (p Path) Next(order []record.Slot, previous record.Slot, wanted func(record.ItemNo) bool) (record.Slot, bool) {
	var fallback record.Slot
	for block := range slices.Chunk(order, BlockSize) {
		var candidates []record.Slot
		for _, slot := range block {
			if wanted(slot.Item) {
				candidates = append(candidates, slot)
			}
		}
		if len(candidates) == 0 {
			continue
		}
		byHash(candidates, p.seed, blockStream)
		for _, slot := range candidates {
			if previous.Item == 0 || slot.Prompt != previous.Prompt {
				return slot, true
			}
		}
		if fallback.Item != 0 {
			break
		}
		fallback = candidates[0]
	}
	return fallback, fallback.Item != 0
}

// maxLean is how far the count of swapped items may stray from the count of unswapped ones.
const maxLean = 2

// Swap says whether to show response b on the left. It is a coin toss, but for a rater who has
// seen lean more swapped items than unswapped (or fewer, if negative) and is at the limit.
func (p Path) Swap(item record.ItemNo, lean int) bool {
	if lean >= maxLean || lean <= -maxLean {
		return lean < 0
	}
	return mix(p.seed, sideStream, uint64(item))&1 == 1
}

// Chance is true for about this share of items, the same ones for every rater.
func Chance(seed uint64, item record.ItemNo, share float64) bool {
	return unit(mix(seed, chanceStream, uint64(item))) < share
}
