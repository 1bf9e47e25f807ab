package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
)

type scoredItem struct {
	item, pass int32
	score      float64
}

// Inference is what raters would say of a set of items on average, had they labeled them all.
type Inference struct {
	Judge    metrics.Estimate `json:"judge"`    // the judge's own mean, which carries its bias
	Human    metrics.Estimate `json:"human"`    // of the labeled items alone
	Combined metrics.Estimate `json:"combined"` // PPI++; undefined without labels
	Lambda   float64          `json:"lambda"`   // the weight that Combined gives the judge
	// Picked counts labeled items that were imported, or repeated by hand. Unless it is 0 or every item
	// is labeled, nothing shows that the labeled ones are the random sample that Combined needs.
	Picked int `json:"not_drawn"`
}

// infer estimates the human mean on the judged items that kept accepts.
func (j *Judge) infer(kept func(item int32) bool) (out Inference) {
	c, r, scale := j.criterion, j.criterion.report, j.criterion.Scale
	sample := j.within(func(i int) bool { return kept(j.compared[i].item) && !c.wasSelected(j.compared[i].at) })
	s, labeled := metrics.Scored{Scale: scale, Design: sample.design}, map[int32]bool{}
	for _, p := range sample.pairings {
		s.Judge, s.Human, labeled[p.item] = append(s.Judge, p.Score), append(s.Human, c.answers[p.at].Value), true
		out.Picked += int(oneIf(!c.wasDrawn(p.at)))
	}
	var others metrics.Scores
	for _, judged := range j.judged {
		if kept(judged.item) && !labeled[judged.item] {
			others.Values, others.Prompts = append(others.Values, judged.score), append(others.Prompts, r.prompt(record.ItemNo(judged.item+1)))
		}
	}
	out.Judge = metrics.Mean(slices.Concat(s.Judge, others.Values), slices.Concat(s.Prompts, others.Prompts), scale.Min(), scale.Max())
	out.Human = s.Mean(s.Human, scale.Min(), scale.Max())
	out.Combined, out.Lambda = s.PPI(others)
	return out
}

// wasSelected reports whether an item of the current table has labels only because it was picked or passed a filter.
func (c *Criterion) wasSelected(at int) bool {
	for label := c.current.start(at); label < int(c.current.Ends[at]); label++ {
		if !c.report.narrows(c.report.data.round(int(c.current.detail(c.series, label).Round))) {
			return false
		}
	}
	return true
}

// wasDrawn reports whether a rater was handed an item of the current table in a round's random order.
// A label that took no time was imported, and a round of everything says nothing of how its item was chosen.
func (c *Criterion) wasDrawn(at int) bool {
	rounds := c.report.data.Draws
	for label := c.current.start(at); label < int(c.current.Ends[at]); label++ {
		d := c.current.detail(c.series, label)
		if n := int(d.Round); n > 0 && n <= len(rounds) && rounds[n-1].Strategy != record.DrawPicked && (d.Duration > 0 || rounds[n-1].Strategy != record.DrawAll) {
			return true
		}
	}
	return false
}

// Extrapolation is an [Inference] on all judged items, or on one model's.
type Extrapolation struct {
	Model string `json:"model,omitempty"`
	Inference
}

// hasUnlabeled is for an ordered scale on which the judge has covered items that nobody labeled. It is not
// for a conditional one: raters may not have been asked of the same items as the judge.
func (j *Judge) hasUnlabeled() bool {
	return j.criterion.Ordered() && len(j.criterion.When) == 0 && j.Items >= 2 && len(j.judged) > len(j.ruled)
}

// mixesPasses is so after a recalibration. The judge's errors in one pass say nothing of its scores in another.
func (j *Judge) mixesPasses() bool {
	return slices.ContainsFunc(j.judged, func(s scoredItem) bool { return s.pass != j.judged[0].pass })
}

func (j *Judge) extrapolations() []Extrapolation {
	r := j.criterion.report
	if !j.hasUnlabeled() || j.mixesPasses() || j.drawn.lacksStrata() {
		return nil
	}
	all, models := []Extrapolation{{Inference: j.infer(func(int32) bool { return true })}}, map[string]bool{}
	if all[0].Human.N == 0 {
		return nil
	}
	for i := 0; i < len(j.judged) && !r.ModelsHidden && len(models) <= maxCompared; i++ {
		if named := r.data.head(j.judged[i].item).Models; len(named) == 1 && named[0] != "" {
			models[named[0]] = true
		}
	}
	if len(models) < 2 || len(models) > maxCompared {
		return all
	}
	for _, model := range slices.Sorted(maps.Keys(models)) {
		own := func(item int32) bool { return slices.Contains(r.data.head(item).Models, model) }
		all = append(all, Extrapolation{model, j.infer(own)})
	}
	return all
}

func (j *Judge) extrapolationBlocks() []Block {
	if j.hasUnlabeled() && j.mixesPasses() {
		return []Block{Footnote("There is no estimate for all items, since only some were judged afresh, and a model can change. For one, run: jury judge run --fresh")}
	} else if j.Estimates == nil {
		return nil
	}
	c := j.criterion
	t := &Table{Columns: slices.Concat([]Column{{Title: "mean on all judged"}}, estimateColumns("combined"), []Column{
		{Title: "raters", Right: true}, {Title: "labeled", Right: true, Spare: 3}, {Title: "judge", Right: true}, {Title: "judged", Right: true, Spare: 3},
	})}
	t.Columns[2].Spare = 4
	for _, e := range j.Estimates {
		t.Add(nil, slices.Concat([]Cell{text(cmp.Or(e.Model, "all"))}, Plain.estimateCells(e.Combined, c.Scale.Min(), c.Scale.Max(), nil),
			[]Cell{Plain.valueCell(e.Human), whole(e.Human.N), Plain.valueCell(e.Judge), whole(e.Judge.N)})...)
	}
	note := "“Combined” is the mean that raters would give if they labeled every judged item (PPI++). It holds however biased the judge is."
	if !c.Scale.HasNumbers() {
		note += fmt.Sprintf(" Scores run from 0 for %s to %d for %s.", c.Bands[0], len(c.Bands)-1, c.Bands[len(c.Bands)-1])
	}
	if picked := j.Estimates[0].Picked; picked > 0 {
		note += " It needs the labeled items to be a random sample, and jury did not draw " + Thousands(picked) + " of them."
	}
	if j.Estimates[0].Human.N < j.Items {
		note += " Items that were picked by hand or by a filter count as unlabeled."
	}
	if j.Failed > 0 {
		note += " It leaves out the " + Count(j.Failed, "item") + " on which the judge failed, which may be unlike the rest."
	}
	if j.LeftOut.NoConsensus > 0 {
		note += " Items without a consensus count as unlabeled."
	}
	return []Block{t, Footnote(note)}
}
