package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// listing takes some of the compared items, by their place, with the judge's widest misses first.
func (j *Judge) listing(has func(i int) bool) Listing {
	var keys []uint64
	held := 0
	for i, p := range j.compared {
		switch {
		case !has(i):
		case j.criterion.report.holds(p.item):
			held++
		default:
			keys = append(keys, widestFirst(p.item, p.gap))
		}
	}
	l := newListing(keys, held)
	l.judge = j
	return l
}

// inCell lists the items behind a cell of Confusion.
func (j *Judge) inCell(row, column int) Listing {
	c := j.criterion
	return j.listing(func(i int) (met bool) {
		p := j.compared[i]
		if c.kind.shape == nil {
			return int(c.levelNear(c.answers[p.at].Value)) == row && int(c.levelOf(p.Value)) == column
		}
		c.kind.shape.meet(c.agreed[p.at], p.marks, c.none(), func(x, y int32) { met = met || int(x) == row && int(y) == column })
		return met
	})
}

// OfJudge reports whether the listing's cases come with a judge's verdict.
func (l Listing) OfJudge() bool { return l.judge != nil }

// Heard is a judge's verdict on a case.
type Heard struct {
	Judge string
	Ruling
	Rationale string // of a sample that gave the verdict
}

// String writes the verdict, with the mean and the vote share where several samples differ.
func (h *Heard) String() string {
	text := spell(h.Value)
	if x, isNumber := h.Value.Number(); isNumber && (x != h.Score || len(text) > len(Plain.Number(x))) {
		text = Plain.Number(h.Score)
	}
	return text
}

// Backing says how far the samples agree, or is empty for a single one.
func (h *Heard) Backing() string {
	switch kind := h.Value.Kind(); {
	case h.Valid < 2:
		return ""
	case kind == rubrics.KindSet || kind == rubrics.KindSpans:
		return Count(h.Valid, "sample") + ", " + Percent.Number(h.Share) + " alike"
	}
	return Percent.Number(h.Share) + " of " + Count(h.Valid, "sample") + " said " + spell(h.Value)
}

// Read is [Criterion.ReadCases], with the verdicts if the list is a judge's. Seeing those is an exposure too.
func (l CaseList) Read(items []record.ItemNo) ([]Case, error) {
	d, j := l.Criterion.report.data, l.judge
	if j == nil || len(items) == 0 {
		return l.Criterion.ReadCases(items)
	}
	worded := *j.series
	if d.Show != nil && j.series.Number != 0 { // else they come from a file, with their words
		var err error
		if worded, err = d.Show(j.series.JudgeVersion, items...); err != nil {
			return nil, err
		}
	}
	cases, err := l.Criterion.ReadCases(items)
	for i := range cases {
		heard := &Heard{Judge: j.Name, Ruling: Rule(l.Criterion.Criterion, j.series.Find(cases[i].No))}
		heard.Rationale, cases[i].Verdict = d.masked(rationaleOf(worded.Find(cases[i].No), heard.Value)), heard
	}
	return cases, err
}

// rationaleOf prefers that of a sample which gave the value.
func rationaleOf(v *record.Verdict, value rubrics.Value) string {
	if v == nil {
		return ""
	}
	spoken := slices.DeleteFunc(slices.Clone(v.Samples), func(s record.Sample) bool { return s.Failure != "" || s.Words == nil || s.Rationale == "" })
	if len(spoken) == 0 {
		return ""
	}
	order := func(s record.Sample) float64 { return 2*oneIf(s.Value != value) + oneIf(s.Order == record.BFirst) }
	best := slices.MinFunc(spoken, func(a, b record.Sample) int { return cmp.Compare(order(a), order(b)) })
	if best.Order == record.BFirst {
		return strings.TrimSpace(best.Rationale) + " (with b shown first)"
	}
	return strings.TrimSpace(best.Rationale)
}
