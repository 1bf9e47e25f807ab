package queue

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jury/jury/internal/record"
)

// Sample draws size slots at random, each as likely as any other.
func Sample(slots []record.Slot, size int, seed uint64) []record.Slot {
	drawn := slices.Clone(slots)
	byHash(drawn, seed, sampleStream)
	return drawn[:min(size, len(drawn))]
}

// Shares splits size equally among strata of these sizes. What a small stratum cannot fill goes to the others.
func Shares(sizes map[string]int, size int) map[string]int {
	names := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a, b))
	})
	shares := map[string]int{}
	for i, name := range names {
		shares[name] = min(sizes[name], size/(len(names)-i))
		size -= shares[name]
	}
	return shares
}
