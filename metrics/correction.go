package metrics

import "math"

// Correction maps a judge's score to the human one: slope·score + intercept.
type Correction struct {
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
}

// Apply corrects a score and clamps it to the scale's ends, unrounded.
func (c Correction) Apply(score float64, s Scale) float64 {
	return clamp(c.Slope*score+c.Intercept, s.Min(), s.Max())
}

func (m comoments) line() Correction {
	slope := m.xy / m.xx
	return Correction{slope, m.y - slope*m.x}
}

// Correction fits human = slope·judge + intercept by least squares, or says why it cannot.
func (s Scored) Correction() (Correction, Reason) {
	if why := needItems(len(s.Judge), 3); why != 0 {
		return Correction{}, why
	}
	if constant(s.Judge) {
		return Correction{}, NoVariation
	}
	return s.comoments(s.Judge, s.Human).line(), 0
}

// CorrectedMAE is the MAE of corrected scores, each prompt's by a line fitted to all the others.
// Where the judge is constant on those, the prediction is their human mean. It carries no interval.
func (s Scored) CorrectedMAE() Estimate {
	n := len(s.Judge)
	if _, why := s.Correction(); why != 0 {
		return Undefined(why, n)
	}
	g := s.clusters(n, one)
	if g.groups < 2 {
		return Undefined(TooFewPrompts, n)
	}
	own := make([]comoments, g.groups)
	for i, group := range g.of {
		own[group].add(s.Judge[i], s.Human[i], s.weight(i))
	}
	// A fold joins the prompts before it with those after. Unlike subtracting from the whole,
	// that leaves a constant judge with a sum of squares of exactly 0.
	after := make([]comoments, g.groups+1)
	for k := g.groups - 1; k >= 0; k-- {
		after[k] = after[k+1].join(own[k])
	}
	lines, before := make([]Correction, g.groups), comoments{}
	for k := range lines {
		fold := before.join(after[k+1])
		if lines[k] = (Correction{Intercept: fold.y}); fold.xx > 0 {
			lines[k] = fold.line()
		}
		before = before.join(own[k])
	}
	sum := 0.0
	for i, group := range g.of {
		sum += s.weight(i) * math.Abs(lines[group].Apply(s.Judge[i], s.Scale)-s.Human[i])
	}
	return Estimate{Value: sum / before.weight, N: n}
}

// join pools two sets of sums (Chan, Golub and LeVeque 1979).
func (m comoments) join(o comoments) comoments {
	if m.weight == 0 {
		return o
	}
	weight, dx, dy := m.weight+o.weight, o.x-m.x, o.y-m.y
	share := o.weight / weight
	cross := m.weight * share
	return comoments{
		weight, m.x + dx*share, m.y + dy*share,
		m.xx + o.xx + cross*dx*dx, m.xy + o.xy + cross*dx*dy, m.yy + o.yy + cross*dy*dy,
	}
}
