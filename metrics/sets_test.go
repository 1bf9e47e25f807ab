package metrics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jury/jury/metrics"
)

// The sizes lie on both sides of a word of the bit masks that Alpha works on.
func TestJaccardAlphaIsItsDefinitionForAnyNumberOfOptions(t *testing.T) {
	const items = 40
	for _, options := range []int{2, 63, 64, 65, 130} {
		random := rand.New(rand.NewPCG(1, uint64(options)))
		table := metrics.SetTable{Table: &metrics.Table{Raters: 2}, Options: options}
		for label := range int32(2 * items) {
			var set metrics.Set
			for option := range int32(options) {
				if random.IntN(3) == 0 {
					set = append(set, option)
				}
			}
			table.Sets, table.Labels = append(table.Sets, set), append(table.Labels, metrics.Label{Rater: label % 2, Level: label})
			if label%2 == 1 {
				table.Ends = append(table.Ends, label+1)
			}
		}
		var observed, expected float64
		for i, a := range table.Sets {
			observed += (1 - metrics.Jaccard(a, table.Sets[i^1])) / (2 * items)
			for _, b := range table.Sets {
				expected += (1 - metrics.Jaccard(a, b)) / (2 * items * (2*items - 1))
			}
		}
		if got, want := table.Alpha().Value, 1-observed/expected; math.Abs(got-want) > 1e-9 {
			t.Errorf("with %d options alpha is %v, want %v", options, got, want)
		}
	}
}
