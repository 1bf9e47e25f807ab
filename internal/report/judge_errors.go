package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Sway is what moves a judge apart from quality. What does not apply, or is unknown, is nil or zero.
type Sway struct {
	Position *metrics.PositionBias `json:"position,omitempty"`
	Longer   *metrics.Leaning      `json:"longer_wins,omitempty"`
	OwnWins  *metrics.Leaning      `json:"own_model_wins,omitempty"`
	// Length is Spearman's correlation of a response's length with judge − human.
	Length metrics.Estimate `json:"length_spearman,omitzero"`
	// Own is judge − human on the responses of the judge's own model, minus that on the others.
	Own       metrics.Estimate `json:"own_model,omitzero"`
	OwnModels []string         `json:"own_models,omitempty"`
}

func scoreSway(j *Judge, _ []*record.Verdict) (sway Sway) {
	c, s := j.criterion, j.Scored()
	var lengths, gaps []float64
	for i, p := range j.compared {
		if known := c.report.data.head(p.item).Lengths; len(known) == 1 {
			lengths, gaps = append(lengths, float64(known[0])), append(gaps, s.Judge[i]-s.Human[i])
		}
	}
	if lengths != nil {
		sway.Length = metrics.Spearman(lengths, gaps)
	}
	sway.OwnModels = j.ownModels()
	own := func(i int) bool { return j.isOwn(&sway, j.compared[i].item, 0) }
	if sway.OwnModels != nil {
		sway.Own = metrics.Difference(j.within(own).bias(), j.within(func(i int) bool { return !own(i) }).bias())
	}
	return sway
}

func winnerOf(v rubrics.Value) metrics.Winner {
	return map[string]metrics.Winner{rubrics.A: metrics.AWins, rubrics.B: metrics.BWins}[v.String()]
}

func preferenceSway(j *Judge, verdicts []*record.Verdict) (sway Sway) {
	c := j.criterion
	sway.Position, sway.OwnModels = c.report.positionBias(verdicts), j.ownModels()
	var judge, human, longer, own []metrics.Winner
	for _, p := range j.compared {
		judge, human = append(judge, winnerOf(p.Value)), append(human, winnerOf(c.consensusAt(p.at)))
		lengths := padded(slices.Clone(c.report.data.head(p.item).Lengths), 2)
		longer = append(longer, metrics.Winner(cmp.Compare(lengths[0], lengths[1])))
		own = append(own, metrics.Winner(oneIf(j.isOwn(&sway, p.item, 0))-oneIf(j.isOwn(&sway, p.item, 1))))
	}
	toward := func(favoured []metrics.Winner) *metrics.Leaning {
		if l := j.design.Leaning(favoured, judge, human); l.Difference.Defined() {
			return &l
		}
		return nil
	}
	sway.Longer, sway.OwnWins = toward(longer), toward(own)
	return sway
}

// positionBias needs no labels, so it takes every verdict that was given in both orders.
func (r *Report) positionBias(verdicts []*record.Verdict) *metrics.PositionBias {
	var aFirst, bFirst []metrics.Winner
	var design metrics.Design
	for _, v := range verdicts {
		vote := func(order record.Order) record.Vote {
			part := record.Verdict{Samples: slices.DeleteFunc(slices.Clone(v.Samples), func(s record.Sample) bool { return s.Order != order })}
			return part.Vote()
		}
		if a, b := vote(record.AFirst), vote(record.BFirst); a.Valid > 0 && b.Valid > 0 {
			aFirst, bFirst = append(aFirst, winnerOf(a.Value)), append(bFirst, winnerOf(b.Value))
			design.Prompts = append(design.Prompts, r.prompt(v.Item))
		}
	}
	if aFirst == nil {
		return nil
	}
	return new(design.PositionBias(aFirst, bFirst))
}

// ownModels lists the compared items' models that are the judge's, or of its family.
func (j *Judge) ownModels() (own []string) {
	r, seen := j.criterion.report, map[string]bool{}
	for i := 0; i < len(j.compared) && !r.ModelsHidden; i++ {
		for _, model := range r.data.head(j.compared[i].item).Models {
			if !seen[model] && sameFamily(model, cmp.Or(j.Model, j.Name)) {
				own = append(own, model)
			}
			seen[model] = true
		}
	}
	slices.Sort(own)
	return own
}

func (j *Judge) isOwn(sway *Sway, item int32, response int) bool {
	models := j.criterion.report.data.head(item).Models
	return response < len(models) && slices.Contains(sway.OwnModels, models[response])
}

// sameFamily reports whether one name starts the other, as "gpt-4o" does "openai/GPT-4o-mini".
func sameFamily(a, b string) bool {
	bare := func(name string) string {
		words := strings.FieldsFunc(name[strings.LastIndex(name, "/")+1:], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return strings.ToLower(strings.Join(words, ""))
	}
	a, b = bare(a), bare(b)
	return a == b && a != "" || min(len(a), len(b)) >= 4 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

// The most values that a field may have to break errors down by, and the most such fields.
const maxParts, maxBreakdowns = 12, 6

// Breakdown is a judge's error on each value of a field.
type Breakdown struct {
	Field string `json:"field"` // "consensus", "length" or metadata
	Parts []Part `json:"parts"`
}

// Part is a judge's error on some of the items.
type Part struct {
	Value string `json:"value"`
	// Error is the MAE on a numbered scale, 1 − Jaccard on a multi, 1 − F1 on spans, else the share wrong.
	Error metrics.Estimate `json:"error"`
	Bias  metrics.Estimate `json:"bias,omitzero"`
	Worse bool             `json:"worse"` // clearly, than on the other items

	has func(i int) bool // by place in Judge.compared
}

// subset is some of a judge's compared items.
type subset struct {
	*Judge
	pairings []*pairing
	design   metrics.Design
}

func (j *Judge) within(has func(i int) bool) subset {
	s := subset{Judge: j, pairings: make([]*pairing, 0, j.Items), design: metrics.Design{Prompts: make([]int32, 0, j.Items)}}
	for i := range j.compared {
		if has(i) {
			s.pairings, s.design.Prompts = append(s.pairings, &j.compared[i]), append(s.design.Prompts, j.design.Prompts[i])
			if j.Weighted {
				s.design.Weights = append(s.design.Weights, j.design.Weights[i])
			}
		}
	}
	return s
}

func (s subset) mean(lo, hi float64, of func(*pairing) float64) metrics.Estimate {
	values := make([]float64, len(s.pairings))
	for i, p := range s.pairings {
		values[i] = of(p)
	}
	return s.design.Mean(values, lo, hi)
}

// widestGap is the most that a judge can be off by.
func (j *Judge) widestGap() float64 {
	if s := j.criterion.Scale; s.HasNumbers() {
		return s.Max() - s.Min()
	}
	return 1
}

func (s subset) gap() metrics.Estimate {
	return s.mean(0, s.widestGap(), func(p *pairing) float64 { return p.gap })
}

func (s subset) bias() metrics.Estimate {
	c := s.criterion
	width := c.Scale.Max() - c.Scale.Min()
	return s.mean(-width, width, func(p *pairing) float64 { return p.Score - c.answers[p.at].Value })
}

func (j *Judge) breakdowns() []Breakdown {
	c, all := j.criterion, []Breakdown{}
	add := func(field string, names []string, of []int) {
		b := Breakdown{Field: field}
		for number, name := range names {
			if part := j.part(name, func(i int) bool { return of[i] == number }); part.Error.Defined() {
				b.Parts = append(b.Parts, part)
			}
		}
		if len(b.Parts) > 1 && len(b.Parts) <= maxParts && len(all) < maxBreakdowns {
			all = append(all, b)
		}
	}
	if !c.Compound() && len(c.Bands) <= maxParts {
		bands := make([]int, j.Items)
		for i, p := range j.compared {
			bands[i] = int(c.bandAt(c.answers[p.at].Value))
		}
		add("consensus", c.Bands, bands)
	}
	names, of := j.byLength()
	add("length", names, of)
	for _, field := range c.report.fieldNames() {
		names, of := j.byField(field)
		add(field, names, of)
	}
	return all
}

func (j *Judge) part(name string, has func(i int) bool) Part {
	own := j.within(has)
	part := Part{Value: name, Error: own.gap(), has: has}
	if j.criterion.Scale.HasNumbers() {
		part.Bias = own.bias()
	}
	excess := metrics.Difference(part.Error, j.within(func(i int) bool { return !has(i) }).gap())
	part.Worse = part.Error.N >= fewItems && excess.HasInterval && excess.Low > 0
	return part
}

// byLength splits the items into thirds by the characters in their responses.
func (j *Judge) byLength() (names []string, of []int) {
	lengths := make([]int, j.Items)
	for i, p := range j.compared {
		known := j.criterion.report.data.head(p.item).Lengths
		if len(known) == 0 {
			return nil, nil
		}
		for _, length := range known {
			lengths[i] += length
		}
	}
	if j.Items < 3 {
		return nil, nil
	}
	sorted := slices.Sorted(slices.Values(lengths))
	ends := slices.Compact([]int{sorted[j.Items/3-1], sorted[2*j.Items/3-1], sorted[j.Items-1]})
	from := sorted[0]
	for _, end := range ends {
		names, from = append(names, Thousands(from)+"–"+Thousands(end)+" characters"), end+1
	}
	for i, length := range lengths {
		lengths[i], _ = slices.BinarySearch(ends, length)
	}
	return names, lengths
}

// byField gives nothing for a field with too many values.
func (j *Judge) byField(field string) (names []string, of []int) {
	place := func(p pairing) (string, int) {
		value, _ := j.criterion.report.data.head(p.item).Field(field)
		value = Slice{Value: value}.Name()
		return value, slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, value) })
	}
	for _, p := range j.compared {
		if value, at := place(p); at < 0 {
			if names = append(names, value); len(names) > maxParts {
				return nil, nil
			}
		}
	}
	slices.SortFunc(names, compareValues)
	of = make([]int, j.Items)
	for i, p := range j.compared {
		_, of[i] = place(p)
	}
	return names, of
}
