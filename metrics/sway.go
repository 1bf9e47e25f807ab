package metrics

// Winner is the outcome of comparing two responses.
type Winner int8

// The outcomes.
const (
	BWins Winner = iota - 1
	Tied
	AWins
)

// PositionBias is how the order of two responses sways a judge.
type PositionBias struct {
	Consistency Estimate `json:"consistency"` // share of comparisons with one outcome in both orders, ties included
	FirstSlot   Estimate `json:"first_slot"`  // share of the verdicts with a winner that chose the response shown first
	Flagged     bool     `json:"flagged"`     // FirstSlot's interval excludes a half
}

// PositionBias takes each comparison's outcome with A shown first, and with B shown first.
func (d Design) PositionBias(aFirst, bFirst []Winner) PositionBias {
	n := len(aFirst)
	first := d.ratio(n, 0, 1, func(i int) (float64, float64) {
		return oneIf(aFirst[i] == AWins) + oneIf(bFirst[i] == BWins), oneIf(aFirst[i] != Tied) + oneIf(bFirst[i] != Tied)
	})
	if n > 0 && !first.Defined() {
		first.Reason = EmptyDenominator
	}
	return PositionBias{d.mean(n, 0, 1, func(i int) float64 { return oneIf(aFirst[i] == bFirst[i]) }), first, first.Excludes(0.5)}
}

// Leaning is how often a judge, and the humans, choose one kind of response over the other.
type Leaning struct {
	Judge      Estimate `json:"judge"`
	Human      Estimate `json:"human"`
	Difference Estimate `json:"difference"` // judge − human, paired
	Flagged    bool     `json:"flagged"`    // its interval excludes 0
}

// Leaning measures a bias toward the favoured response of each comparison: the longer one, say, or
// that of the judge's own model. It uses the comparisons where none of the three is Tied.
func (d Design) Leaning(favoured, judge, human []Winner) Leaning {
	rate := func(lo, ofJudge, ofHuman float64) Estimate {
		return d.ratio(len(favoured), lo, 1, func(i int) (float64, float64) {
			if favoured[i] == Tied || judge[i] == Tied || human[i] == Tied {
				return 0, 0
			}
			return ofJudge*oneIf(judge[i] == favoured[i]) + ofHuman*oneIf(human[i] == favoured[i]), 1
		})
	}
	difference := rate(-1, 1, -1)
	return Leaning{rate(0, 1, 0), rate(0, 0, 1), difference, difference.Excludes(0)}
}
