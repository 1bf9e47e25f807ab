// Package metrics computes inter-rater agreement, consensus and model comparisons,
// each with an honest 95% interval. It does no I/O and uses no randomness.
//
// Start from a [Table] of labels on a [Scale]:
//
//	table, err := metrics.FromRows(metrics.Numeric(1, 2, 3, 4, 5), rows, nil)
//	kappa := table.Pair(0, 1).Kappa(metrics.Linear)
//	alpha := table.Panel().Alpha(metrics.OrdinalLevel)
//
// Every figure is an [Estimate]. One that the data cannot give carries a [Reason]
// and is never NaN, 0 or 1.
//
// # Intervals
//
// All intervals come from one construction: pad toward the limit sought, then linearize.
// With n items in G prompts and s = n/G, for each limit:
//
//  1. Add pseudo-items that pull toward that limit. One with share w weighs w·s items.
//  2. Recompute the statistic T, and each item's influence g on it.
//  3. Var = Σ over prompts of (Σ g)² + Σ over pseudo-items of w·(s·g)².
//  4. The limit is T ∓ t(0.975, G−1)·√Var, clamped to the statistic's range.
//
// The point estimate is never padded. Summing within prompts keeps the interval honest when
// several items answer one prompt. Padding, in the spirit of Agresti and Coull (1998), keeps
// it honest in small samples, where ten agreements out of ten would else claim certainty.
//
// # Prompts
//
// Functions that take prompts want one number per item, equal for items that share a prompt.
// A negative number, or a nil slice, makes an item its own prompt. Ascending order is fastest.
package metrics
