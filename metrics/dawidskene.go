package metrics

import (
	"encoding/binary"
	"math"
	"slices"
)

// DawidSkene is a consensus that trusts each rater as far as the others bear them out.
type DawidSkene struct {
	Answers    []Answer    // per item: its most probable level
	Posteriors [][]float64 // per item and level; nil for an item without labels
	Converged  bool
}

const (
	dawidSkeneSmoothing = 0.1
	dawidSkeneRounds    = 500
	dawidSkeneTolerance = 1e-8
)

// DawidSkene fits the model of Dawid and Skene (1979) by expectation-maximization. Starting
// from each item's shares of labels, it alternates between estimating the levels' prior and each
// rater's confusion matrix, both smoothed by 0.1, and the items' posteriors, until none moves by
// 1e-8 or 500 rounds have passed. On a continuous scale every answer is WrongScale.
func (t *Table) DawidSkene() DawidSkene {
	fit := DawidSkene{Answers: make([]Answer, t.Len()), Posteriors: make([][]float64, t.Len())}
	if t.Scale.Kind == Continuous {
		for i := range fit.Answers {
			fit.Answers[i].Reason = WrongScale
		}
		return fit
	}
	ballots := t.ballots(fit.Posteriors)
	model := newRaterModel(t.Raters, t.Scale.Len())
	for round := 0; round < dawidSkeneRounds && !fit.Converged; round++ {
		model.learn(ballots)
		fit.Converged = model.update(ballots) < dawidSkeneTolerance
	}
	for i, posterior := range fit.Posteriors {
		fit.Answers[i] = t.Scale.mostProbable(posterior)
	}
	return fit
}

// ballot stands for all items on which the same raters gave the same labels.
type ballot struct {
	labels    []Label
	items     float64
	posterior []float64
}

// ballots also points each item's posterior at its ballot's.
func (t *Table) ballots(posteriors [][]float64) []ballot {
	var ballots []ballot
	known := map[string]int{}
	var key []byte
	for i := range t.Len() {
		labels := t.Item(i)
		if len(labels) == 0 {
			continue
		}
		key = key[:0]
		for _, label := range labels {
			key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(label.Rater)), uint64(label.Level))
		}
		b, ok := known[string(key)]
		if !ok {
			b, known[string(key)] = len(ballots), len(ballots)
			shares := make([]float64, t.Scale.Len())
			for _, label := range labels {
				shares[label.Level] += 1 / float64(len(labels))
			}
			ballots = append(ballots, ballot{labels: labels, posterior: shares})
		}
		ballots[b].items++
		posteriors[i] = ballots[b].posterior
	}
	return ballots
}

// raterModel holds log probabilities: of each true level, and of each label given each true level.
type raterModel struct {
	q           int
	prior, says []float64
}

func newRaterModel(raters, q int) raterModel {
	return raterModel{q, make([]float64, q), make([]float64, raters*q*q)}
}

// given returns the label's entry for every true level.
func (m raterModel) given(label Label) []float64 {
	return m.says[(int(label.Rater)*m.q+int(label.Level))*m.q:][:m.q]
}

func (m raterModel) learn(ballots []ballot) {
	for _, counts := range [][]float64{m.prior, m.says} {
		for i := range counts {
			counts[i] = dawidSkeneSmoothing
		}
	}
	for _, b := range ballots {
		for k, p := range b.posterior {
			m.prior[k] += b.items * p
		}
		for _, label := range b.labels {
			counts := m.given(label)
			for k, p := range b.posterior {
				counts[k] += b.items * p
			}
		}
	}
	logShares(m.prior, 1)
	for rater := range slices.Chunk(m.says, m.q*m.q) {
		for k := range m.q {
			logShares(rater[k:], m.q)
		}
	}
}

// logShares turns every stride-th count into the log of its share among them.
func logShares(counts []float64, stride int) {
	total := 0.0
	for i := 0; i < len(counts); i += stride {
		total += counts[i]
	}
	for i := 0; i < len(counts); i += stride {
		counts[i] = math.Log(counts[i] / total)
	}
}

// update recomputes the posteriors and returns the largest move.
func (m raterModel) update(ballots []ballot) (moved float64) {
	next := make([]float64, m.q)
	for _, b := range ballots {
		copy(next, m.prior)
		for _, label := range b.labels {
			for k, logP := range m.given(label) {
				next[k] += logP
			}
		}
		top := slices.Max(next)
		for k := range next {
			next[k] = math.Exp(next[k] - top)
		}
		normalize(next)
		for k, p := range next {
			moved = max(moved, math.Abs(p-b.posterior[k]))
		}
		copy(b.posterior, next)
	}
	return moved
}

func (s Scale) mostProbable(posterior []float64) Answer {
	if posterior == nil {
		return Answer{Reason: NoOverlap}
	}
	top := slices.Max(posterior)
	leads := func(p float64) bool { return top-p <= tolerance }
	first := slices.IndexFunc(posterior, leads)
	if slices.ContainsFunc(posterior[first+1:], leads) {
		return Answer{Reason: Tie}
	}
	return Answer{Value: s.Values[first]}
}
