package metrics

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Comparison is one preference between two different models, numbered from 0.
type Comparison struct {
	A, B   int32
	Score  float64 // 1 if A won, 0 if B won, 0.5 for a tie
	Prompt int32   // negative if it is its own
	Weight float64 // as in [Design], averaging about 1; 0 is taken for 1
}

func (c Comparison) weight() float64 { return cmp.Or(c.Weight, 1) }

// Record is a model's results over its comparisons.
type Record struct {
	Wins    int      `json:"wins"`
	Ties    int      `json:"ties"`
	Losses  int      `json:"losses"`
	WinRate Estimate `json:"win_rate"` // (wins + ties/2) / comparisons, each by its weight
}

// Records returns the record of each model.
func Records(models int, comparisons []Comparison) []Record {
	records, rates := make([]Record, models), make([]Scores, models)
	add := func(model int32, score float64, c Comparison) {
		rates[model].Add(score, c.Prompt, c.weight())
		switch r := &records[model]; score {
		case 1:
			r.Wins++
		case 0:
			r.Losses++
		default:
			r.Ties++
		}
	}
	for _, c := range comparisons {
		add(c.A, c.Score, c)
		add(c.B, 1-c.Score, c)
	}
	for model := range records {
		records[model].WinRate = rates[model].Mean(0, 1)
	}
	return records
}

func comparisonsByPrompt(comparisons []Comparison) func(yield func(int) bool) {
	prompts := make([]int32, len(comparisons))
	for i, c := range comparisons {
		prompts[i] = c.Prompt
	}
	return byPrompt(len(prompts), prompts)
}

// Ranking is a Bradley-Terry fit.
type Ranking struct {
	Strengths []Estimate // per model, in log-odds, centered on 0
	Ranks     []int      // 1 is best; equal strengths share a rank; 0 if the strength is undefined

	covariance  mat.Dense
	prompts, of int
}

// BradleyTerry fits the model of Bradley and Terry (1952) by maximum likelihood:
//
//	P(i beats j) = 1 / (1 + exp(b_j − b_i))
//
// A tie is half a win each. One tie is added to every pair that met, which keeps an unbeaten
// model finite. The covariance is the sandwich H⁺SH⁺, where H is the information matrix and S sums
// the outer products of each prompt's score vector. Time grows with the cube of the models.
func BradleyTerry(models int, comparisons []Comparison) *Ranking {
	r := &Ranking{Strengths: make([]Estimate, models), Ranks: make([]int, models), of: len(comparisons)}
	l := newLeague(models, comparisons)
	why := needItems(len(comparisons), 1)
	if why == 0 && !l.connected() {
		why = Disconnected
	}
	var inverse mat.Dense
	if why == 0 && l.fit(&inverse) != nil {
		why = EmptyDenominator
	}
	if why != 0 {
		for model := range r.Strengths {
			r.Strengths[model] = Undefined(why, l.played[model])
		}
		return r
	}
	var scores *mat.Dense
	scores, r.prompts = l.scoreProducts(comparisons)
	r.covariance.Product(&inverse, scores, &inverse)
	for model, b := range l.strength {
		r.Strengths[model] = r.estimate(b, r.covariance.At(model, model), l.played[model])
		r.Ranks[model] = 1
		for _, other := range l.strength {
			if other > b+tolerance {
				r.Ranks[model]++
			}
		}
	}
	return r
}

// Lead is model a's strength minus model b's. N counts all comparisons.
func (r *Ranking) Lead(a, b int) Estimate {
	if !r.Strengths[a].Defined() {
		return Undefined(r.Strengths[a].Reason, r.of)
	}
	variance := r.covariance.At(a, a) + r.covariance.At(b, b) - 2*r.covariance.At(a, b)
	return r.estimate(r.Strengths[a].Value-r.Strengths[b].Value, variance, r.of)
}

func (r *Ranking) estimate(value, variance float64, n int) Estimate {
	return Estimate{Value: value, N: n}.bounded(r.prompts, math.Inf(-1), math.Inf(1),
		func(side) (float64, float64) { return value, variance })
}

// league is the comparisons summed by pair of models, and the strengths that fit them.
type league struct {
	meetings []meeting
	played   []int
	strength []float64
}

type meeting struct {
	a, b         int
	score, games float64 // a's, with the added tie
}

func newLeague(models int, comparisons []Comparison) *league {
	l := &league{played: make([]int, models), strength: make([]float64, models)}
	index := map[[2]int32]int{}
	for _, c := range comparisons {
		l.played[c.A]++
		l.played[c.B]++
		if c.A > c.B {
			c.A, c.B, c.Score = c.B, c.A, 1-c.Score
		}
		i, ok := index[[2]int32{c.A, c.B}]
		if !ok {
			i, index[[2]int32{c.A, c.B}] = len(l.meetings), len(l.meetings)
			l.meetings = append(l.meetings, meeting{int(c.A), int(c.B), 0.5, 1})
		}
		l.meetings[i].score += c.weight() * c.Score
		l.meetings[i].games += c.weight()
	}
	return l
}

func (l *league) connected() bool {
	reached, count := make([]bool, len(l.played)), 1
	reached[0] = true
	for before := 0; count > before; {
		before = count
		for _, m := range l.meetings {
			if reached[m.a] != reached[m.b] {
				reached[m.a], reached[m.b] = true, true
				count++
			}
		}
	}
	return count == len(reached)
}

func (l *league) beats(a, b int) float64 { return 1 / (1 + math.Exp(l.strength[b]-l.strength[a])) }

// fit runs Newton's method and leaves in inverse that of H + 11ᵀ, which acts as H⁺ on vectors
// that sum to 0, as every score vector does.
func (l *league) fit(inverse *mat.Dense) error {
	const rounds, longestStep = 200, 2.0
	k := len(l.strength)
	information, gradient := mat.NewDense(k, k, nil), mat.NewVecDense(k, nil)
	var step mat.VecDense
	for range rounds {
		information.Apply(func(int, int, float64) float64 { return 1 }, information)
		gradient.Zero()
		for _, m := range l.meetings {
			p := l.beats(m.a, m.b)
			gradient.SetVec(m.a, gradient.AtVec(m.a)+m.score-m.games*p)
			gradient.SetVec(m.b, gradient.AtVec(m.b)-m.score+m.games*p)
			addContrast(information, m.a, m.b, m.games*p*(1-p))
		}
		if err := inverse.Inverse(information); err != nil {
			return err
		}
		step.MulVec(inverse, gradient)
		longest := mat.Norm(&step, math.Inf(1))
		for model := range l.strength {
			l.strength[model] += step.AtVec(model) * min(1, longestStep/longest)
		}
		if longest < 1e-12 {
			break
		}
	}
	return nil
}

// addContrast adds weight·xxᵀ, where x is +1 at a and −1 at b.
func addContrast(m *mat.Dense, a, b int, weight float64) {
	m.Set(a, a, m.At(a, a)+weight)
	m.Set(b, b, m.At(b, b)+weight)
	m.Set(a, b, m.At(a, b)-weight)
	m.Set(b, a, m.At(b, a)-weight)
}

// scoreProducts returns S and the number of prompts.
func (l *league) scoreProducts(comparisons []Comparison) (s *mat.Dense, prompts int) {
	k := len(l.strength)
	s = mat.NewDense(k, k, nil)
	for _, m := range l.meetings {
		p := l.beats(m.a, m.b)
		addContrast(s, m.a, m.b, ((1-p)*(1-p)+p*p)/2)
	}
	score := map[int]float64{}
	finish := func() {
		for a, x := range score {
			for b, y := range score {
				s.Set(a, b, s.At(a, b)+x*y)
			}
		}
		clear(score)
	}
	last := int32(-1)
	for i := range comparisonsByPrompt(comparisons) {
		c := comparisons[i]
		if c.Prompt < 0 || c.Prompt != last {
			finish()
			prompts, last = prompts+1, c.Prompt
		}
		surprise := c.weight() * (c.Score - l.beats(int(c.A), int(c.B)))
		score[int(c.A)] += surprise
		score[int(c.B)] -= surprise
	}
	finish()
	return s, prompts
}
