package report

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// The ways to a consensus, besides a rater's name.
const (
	mean       = "mean"
	median     = "median"
	majority   = "majority"
	dawidSkene = "dawid-skene"
	settled    = "settled"
)

// Consensus sums up the human answers of a criterion, from each rater's last label.
type Consensus struct {
	Method      string           `json:"method"`
	Note        string           `json:"note,omitempty"` // why Method is not what was asked for, or may mislead
	Items       int              `json:"items"`          // that have one
	Settled     int              `json:"settled"`        // of those, in review
	Unresolved  int              `json:"unresolved"`     // items without one, left out of later figures
	Mean        metrics.Estimate `json:"mean"`           // named levels count as 0, 1, 2…
	Counts      []int            `json:"counts"`         // items per band, each at the level nearest its consensus
	Composition *Composition     `json:"composition,omitempty"`
}

// Composition counts items by the part of the scale that their consensus lies in. A set for
// calibrating a judge usually aims at 30% good, 40% middling and 30% poor.
type Composition struct {
	Good     int `json:"good"`
	Middling int `json:"middling"`
	Poor     int `json:"poor"`
}

// The middling part of a scale from 0 to 1: on 1..5, from 2.5 to 3.5.
const middlingFrom, middlingTo = 0.375, 0.625

func (c *Criterion) findConsensus() {
	if c.kind.shape != nil {
		c.findCompoundConsensus()
		return
	}
	t, out, drawn := c.current, &c.Consensus, c.report.drawOf(c.series)
	answer := c.consensusMethod()
	c.answers, out.Counts = make([]metrics.Answer, t.Len()), make([]int, len(c.Bands))
	scores := metrics.Scores{Values: make([]float64, 0, t.Len()), Prompts: make([]int32, 0, t.Len())}
	var parts Composition
	lo, hi := c.Scale.Min(), c.Scale.Max()
	for i, item := range t.items {
		a := answer(i)
		if s, ok := c.series.Settled[item]; ok {
			a = metrics.Answer{Value: c.Scale.Values[s.Level]}
			out.Settled++
		}
		if c.answers[i] = a; a.Reason != 0 {
			out.Unresolved++
			continue
		}
		out.Items++
		out.Counts[c.nearestBand(a.Value)]++
		scores.Add(a.Value, t.Prompt(i), drawn.weight(item))
		switch height := (a.Value - lo) / (hi - lo); {
		case height < middlingFrom:
			parts.Poor++
		case height > middlingTo:
			parts.Good++
		default:
			parts.Middling++
		}
	}
	if out.Mean = scores.Mean(lo, hi); !c.Ordered() {
		out.Mean = metrics.Undefined(metrics.WrongScale, out.Items)
	} else if c.Scale.Len() > 2 && out.Items > 0 {
		out.Composition = &parts
	}
}

func (c *Criterion) nearestBand(x float64) int32 {
	values := c.Scale.Values
	k, _ := c.Scale.Level(x)
	if k == len(values) || k > 0 && x-values[k-1] < values[k]-x {
		k--
	}
	return c.bandOf[k]
}

// consensusMethod sets Method and Note, and returns how to answer for an item of the current table.
func (c *Criterion) consensusMethod() func(i int) metrics.Answer {
	t, out, asked := c.current, &c.Consensus, strings.TrimSpace(c.report.options.Settings.Consensus)
	usual := majority
	if c.Scale.HasNumbers() {
		usual = mean
	}
	out.Method = cmp.Or(strings.ToLower(asked), usual)
	if (out.Method == mean || out.Method == median) && !c.Scale.HasNumbers() ||
		out.Method == dawidSkene && (c.Scale.Kind == metrics.Continuous || c.Compound()) {
		out.Method, out.Note = usual, "The consensus is by "+usual+" here, since "+out.Method+" does not suit these answers."
	}
	each := func(f func([]metrics.Label) metrics.Answer) func(int) metrics.Answer {
		return func(i int) metrics.Answer { return f(t.Item(i)) }
	}
	switch out.Method {
	case mean:
		return each(c.Scale.Mean)
	case median:
		return each(c.Scale.Median)
	case majority:
		return each(c.Scale.Majority)
	case dawidSkene:
		fit := t.DawidSkene()
		if !fit.Converged {
			out.Note = "Dawid-Skene did not converge, so treat this consensus as approximate."
		}
		return func(i int) metrics.Answer { return fit.Answers[i] }
	}
	out.Method = "rater " + asked
	decider, known := c.report.data.rater(asked)
	if !known {
		out.Note = "The consensus is set to " + asked + ", who has no labels, so only unanimous items have one. " +
			"It takes mean, median, majority, dawid-skene or a rater's name."
	}
	return each(func(labels []metrics.Label) metrics.Answer {
		if level, ok := levelBy(labels, decider); ok && known {
			return metrics.Answer{Value: c.Scale.Values[level]}
		}
		return c.Scale.Unanimous(labels)
	})
}

// Answer is the consensus on one item and criterion.
type Answer struct {
	No        record.ItemNo
	Item      string
	Criterion string
	Value     rubrics.Value  // zero if there is none
	Reason    metrics.Reason // why not
	Method    string         // "settled", "weighted" for the composite, or the criterion's
	Labels    int
}

// Answers yields the consensus of each labeled item that the viewer may see, in item order:
// first on each current criterion, then its composite score.
func (r *Report) Answers() iter.Seq[Answer] { return r.answers(false) }

// AllAnswers is Answers, with the values settled where no label counts. Those are in no figure.
func (r *Report) AllAnswers() iter.Seq[Answer] { return r.answers(true) }

func (r *Report) answers(unlabeledToo bool) iter.Seq[Answer] {
	return func(yield func(Answer) bool) {
		for item := range int32(r.data.Items) {
			if r.holds(item) {
				continue
			}
			base := Answer{No: record.ItemNo(item + 1), Item: r.itemName(item)}
			for _, c := range r.Criteria {
				if a := c.answer(base); !c.Earlier && (a.Labels > 0 || unlabeledToo && a.Method == settled) && !yield(a) {
					return
				}
			}
			if score, ok := r.Composite.score(r, item); ok {
				base.Criterion, base.Value, base.Method = "composite", rubrics.Number(score), "weighted"
				if !yield(base) {
					return
				}
			}
		}
	}
}

func (c *Criterion) answer(a Answer) Answer {
	item := int32(a.No) - 1
	a.Criterion, a.Method = c.ID, c.Consensus.Method
	if s, ok := c.series.Settled[item]; ok {
		a.Method, a.Value = settled, c.series.Values[s.Level]
	}
	if at, ok := c.report.find(c.current, item); ok {
		if a.Labels, a.Reason = len(c.current.Item(at)), c.answers[at].Reason; a.Reason == 0 {
			a.Value = c.consensusAt(at)
		}
	}
	return a
}

// Composite is the weighted mean of the scales' consensus, on the items that have all of them.
// It is in the scales' units if they have the same ends, and else runs from 0 to 1.
type Composite struct {
	Weights []Weight         `json:"weights"`
	Min     float64          `json:"min"`
	Max     float64          `json:"max"`
	Mean    metrics.Estimate `json:"mean"`
	Models  *Models          `json:"models,omitempty"`

	parts []*Criterion
}

// Weight is a criterion's share of the composite.
type Weight struct {
	Criterion string  `json:"criterion"`
	Share     float64 `json:"share"`
}

func (r *Report) composite() *Composite {
	parts := slices.DeleteFunc(slices.Clone(r.Criteria), func(c *Criterion) bool { return c.Earlier || c.Weight == 0 || !c.Ordered() })
	if len(parts) < 2 {
		return nil
	}
	out, total := &Composite{parts: parts, Min: parts[0].Scale.Min(), Max: parts[0].Scale.Max()}, 0.0
	for _, c := range parts {
		if total += c.Weight; c.Scale.Min() != parts[0].Scale.Min() || c.Scale.Max() != parts[0].Scale.Max() {
			out.Min, out.Max = 0, 1
		}
	}
	for _, c := range parts {
		out.Weights = append(out.Weights, Weight{c.ID, c.Weight / total})
	}
	t, drawn := parts[0].current, r.drawOf(parts[0].series)
	answers := make([]metrics.Answer, t.Len())
	var scores metrics.Scores
	for i, item := range t.items {
		answers[i].Reason = metrics.NoOverlap
		if score, ok := out.score(r, item); ok {
			answers[i] = metrics.Answer{Value: score}
			scores.Add(score, t.Prompt(i), drawn.weight(item))
		}
	}
	if out.Mean = scores.Mean(out.Min, out.Max); r.NamesModels() {
		out.Models = parts[0].rankByScore(answers, out.Min, out.Max)
	}
	return out
}

func (c *Composite) score(r *Report, item int32) (float64, bool) {
	return c.Of(func(part *Criterion) (float64, bool) {
		at, ok := r.find(part.current, item)
		if !ok || part.answers[at].Reason != 0 {
			return 0, false
		}
		return part.answers[at].Value, true
	})
}

// Of combines one score for each of its criteria. It is not ok if any is missing.
func (c *Composite) Of(scoreOn func(*Criterion) (float64, bool)) (float64, bool) {
	if c == nil {
		return 0, false
	}
	score := 0.0
	for i, part := range c.parts {
		value, ok := scoreOn(part)
		if !ok {
			return 0, false
		}
		lo, hi := part.Scale.Min(), part.Scale.Max()
		if lo != c.Min || hi != c.Max {
			value = (value - lo) / (hi - lo)
		}
		score += c.Weights[i].Share * value
	}
	return score, true
}
