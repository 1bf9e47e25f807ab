package metrics

import (
	"math"
	"slices"
)

// Bin is the forecasts whose confidence lies in one tenth, from (0, 0.1] to (0.9, 1].
type Bin struct {
	Count      int
	Confidence float64 // mean; valid if Count > 0
	Credit     float64 // mean: how often they were right
}

// Calibration says whether a judge's confidence, its vote share, can be taken at face value.
type Calibration struct {
	// ECE is the expected calibration error (Naeini, Cooper and Hauskrecht 2015):
	// Σ over bins of (count/n)·|credit − confidence|. It carries no interval.
	ECE Estimate
	// Brier (1950) is the mean of Σ over levels of (vote share − y)², with y = 1 at the reference.
	// It runs from 0 to 2.
	Brier Estimate
	Bins  [10]Bin
}

// forecast is one claim, backed by top of k votes.
type forecast struct {
	item, top, k  int
	credit, brier float64
}

// Calibration compares each item's samples with its reference level. An item with under two
// samples, or a negative reference, is left out. Confidence is the largest vote share; the credit
// is 1/t if the reference is among t leading levels, else 0.
func (d Design) Calibration(samples [][]int32, reference []int32) Calibration {
	var forecasts []forecast
	var votes []int32
	for i, drawn := range samples {
		if len(drawn) < 2 || reference[i] < 0 {
			continue
		}
		votes = append(votes[:0], drawn...)
		slices.Sort(votes)
		f := forecast{item: i, k: len(votes), brier: 1}
		leaders, right := 0, 0
		for start, end := 0, 0; start < len(votes); start = end {
			for end = start; end < len(votes) && votes[end] == votes[start]; {
				end++
			}
			count := end - start
			if f.brier += sq(float64(count) / float64(f.k)); votes[start] == reference[i] {
				right = count
			}
			if count > f.top {
				f.top, leaders = count, 0
			}
			if count == f.top {
				leaders++
			}
		}
		f.brier = max(0, f.brier-2*float64(right)/float64(f.k))
		f.credit = oneIf(right == f.top) / float64(leaders)
		forecasts = append(forecasts, f)
	}
	return d.calibration(len(samples), forecasts)
}

func (d Design) calibration(items int, forecasts []forecast) Calibration {
	var out Calibration
	var weights [len(out.Bins)]float64
	briers, counts := make([]float64, items), make([]float64, items)
	for _, f := range forecasts {
		b, w := (10*f.top-1)/f.k, d.weight(f.item)
		out.Bins[b].Count++
		out.Bins[b].Confidence += w * float64(f.top) / float64(f.k)
		out.Bins[b].Credit += w * f.credit
		weights[b] += w
		briers[f.item] += f.brier
		counts[f.item]++
	}
	out.Brier = d.ratio(items, 0, 2, func(i int) (float64, float64) { return briers[i], counts[i] })
	if out.ECE = (Estimate{N: len(forecasts), Reason: out.Brier.Reason}); !out.ECE.Defined() {
		return out
	}
	total := 0.0
	for b, w := range weights {
		if bin := &out.Bins[b]; w > 0 {
			out.ECE.Value += math.Abs(bin.Credit - bin.Confidence)
			bin.Confidence, bin.Credit, total = bin.Confidence/w, bin.Credit/w, total+w
		}
	}
	out.ECE.Value /= total
	return out
}
