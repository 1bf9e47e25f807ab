package metrics_test

import (
	"encoding/json"
	"fmt"

	"github.com/jury/jury/metrics"
)

func Example() {
	rows := [][]float64{{4, 4}, {3, 3}, {5, 4}, {2, 2}, {1, 2}, {5, 5}, {3, metrics.Missing}, {1, 1}}
	table, err := metrics.FromRows(metrics.Numeric(1, 2, 3, 4, 5), rows, nil)
	if err != nil {
		panic(err)
	}
	kappa := table.Pair(0, 1).Kappa(metrics.Linear)
	fmt.Printf("kappa %.2f on %d items: %s\n", kappa.Value, kappa.N, metrics.AtLeast(kappa, 0.6).Outcome)
	// Output: kappa 0.83 on 7 items: undecided
}

func ExampleEstimate_undefined() {
	table, _ := metrics.FromRows(metrics.Nominal(2), [][]float64{{1, 1}, {1, 1}}, nil)
	out, _ := json.Marshal(table.Panel().Alpha(metrics.NominalLevel))
	fmt.Println(string(out))
	// Output: {"value":null,"reason":"no_variation"}
}

func ExamplePanel_PerLevel() {
	table, _ := metrics.FromRows(metrics.Nominal(2), [][]float64{{0, 0}, {0, 0}, {0, 0}, {0, 1}, {1, 1}}, nil)
	for level, e := range table.Panel().PerLevel() {
		fmt.Printf("level %d: %.2f of %d labels\n", level, e.Value, e.N)
	}
	// Output:
	// level 0: 0.86 of 7 labels
	// level 1: 0.67 of 3 labels
}

func ExampleDecision_And() {
	undecided := func(passes bool, more int) metrics.Decision {
		return metrics.Decision{Outcome: metrics.Undecided, PointRule: passes, MoreItems: more}
	}
	met := metrics.Decision{Outcome: metrics.Met, PointRule: true}
	for _, d := range []metrics.Decision{
		undecided(true, 10).And(undecided(true, 50)),
		undecided(false, 70).And(undecided(false, 20)),
		undecided(true, 90).And(undecided(false, 30)),
		met.And(undecided(true, 5)),
		met.And(metrics.Decision{Outcome: metrics.NotMet}),
	} {
		fmt.Println(d.Outcome, d.PointRule, d.MoreItems)
	}
	// Output:
	// undecided true 50
	// undecided false 20
	// undecided false 30
	// undecided true 5
	// not met false 0
}
