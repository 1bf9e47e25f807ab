package report

import (
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Bias is what sways raters apart from quality. A figure that does not apply is WrongScale.
type Bias struct {
	Left   metrics.Estimate `json:"left_wins"`       // share of blind choices that went to the response on the left
	Longer metrics.Estimate `json:"longer_wins"`     // share of items, with a winner and unequal lengths, that the longer won
	Length metrics.Estimate `json:"length_spearman"` // between a response's length and its consensus
}

func noBias() Bias {
	none := metrics.Undefined(metrics.WrongScale, 0)
	return Bias{none, none, none}
}

func scoreBias(c *Criterion) Bias {
	bias := noBias()
	if c.report.data.Heads == nil {
		bias.Length = metrics.Undefined(metrics.NoOverlap, 0)
		return bias
	}
	lengths, scores := make([]float64, 0, c.Items), make([]float64, 0, c.Items)
	for i, item := range c.current.items {
		if known := c.report.data.head(item).Lengths; len(known) == 1 && c.answers[i].Reason == 0 {
			lengths, scores = append(lengths, float64(known[0])), append(scores, c.answers[i].Value)
		}
	}
	bias.Length = metrics.Spearman(lengths, scores)
	return bias
}

func preferenceBias(c *Criterion) Bias {
	var left, longer metrics.Average
	c.eachSideTaken(func(_ int32, chose float64, prompt int32) { left.Add(chose, prompt) })
	for i, item := range c.current.items {
		lengths, answer := c.report.data.head(item).Lengths, c.answers[i]
		if len(lengths) == 2 && lengths[0] != lengths[1] && answer.Reason == 0 && answer.Value <= prefersB {
			longer.Add(oneIf((answer.Value == prefersA) == (lengths[0] > lengths[1])), c.current.Prompt(i))
		}
	}
	bias := noBias()
	bias.Left, bias.Longer = left.Estimate(0, 1), longer.Estimate(0, 1)
	return bias
}

// eachSideTaken yields each blind preference whose sides are known: 1 if it went to the left, else 0.
func (c *Criterion) eachSideTaken(yield func(rater int32, left float64, prompt int32)) {
	if c.Type != rubrics.Preference {
		return
	}
	for i, item := range c.blind.items {
		// Choices on one item are not independent, even where it is its own prompt.
		prompt := c.blind.Prompt(i)
		if prompt < 0 {
			prompt = item
		}
		for j, label := range c.blind.Item(i) {
			if d := c.blind.detail(c.series, c.blind.start(i)+j); d.Sided && label.Level <= prefersB {
				yield(label.Rater, oneIf((label.Level == prefersB) == d.Swapped), prompt)
			}
		}
	}
}

func oneIf(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
