package report

import (
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// FromLedger takes a study's work into columns. Practice, checks and repeats are kept apart, as probes.
func FromLedger(name string, l *record.Ledger) *Data {
	r := ledgerReader{
		data: &Data{
			Name: name, Items: len(l.Items), Heads: l.Items, Rounds: l.Rounds, Draws: l.Rounds,
			ID:      func(item int32) string { return l.Items[item].ID },
			Rubrics: l.Rubrics, Flags: l.Flags, Comments: l.Comments, Exclusions: l.Exclusions,
			Examples: l.Examples, Excluded: l.Excluded,
		},
		raters: map[string]int32{},
		asked:  make([]map[string]*ledgerSeries, len(l.Rubrics)),
	}
	r.findSeries(l)
	importsSided, probed := false, false
	for _, label := range l.Labels {
		if s := r.seriesOf(label.Event); s != nil {
			s.count++
		}
		if probed = probed || label.Purpose != record.Work; label.Source == record.FromImport {
			r.data.Imported, importsSided = true, importsSided || label.Swapped
		} else {
			r.data.Collected = true
		}
	}
	outdated := overtaken(l)
	for _, s := range r.series {
		s.Rows, s.Details = make([]Row, 0, s.count), make([]Detail, 0, s.count)
	}
	for _, label := range l.Labels {
		if s := r.seriesOf(label.Event); s != nil && label.Purpose == record.Work {
			s.Rows = append(s.Rows, Row{int32(label.Item) - 1, r.rater(label.Rater), s.code(label.Value)})
			s.Details = append(s.Details, Detail{
				When: whenOf(label.Event), Informed: !label.Blind, Replaced: !label.Current, Overtaken: outdated[label.Event],
				Duration: label.Duration, Note: label.Note,
				Sided: label.Source != record.FromImport || importsSided, Swapped: label.Swapped,
			})
		}
	}
	for _, e := range l.Skips {
		for _, s := range r.under(e.Version) {
			if s.Criterion.Responses() == len(l.Item(e.Item).Lengths) {
				s.Skips = append(s.Skips, Skip{int32(e.Item) - 1, r.rater(e.Rater), whenOf(e)})
			}
		}
	}
	for _, e := range l.Settlements {
		if s := r.seriesOf(e); s != nil {
			if s.Reviews = append(s.Reviews, Review{int32(e.Item) - 1, e.Topic}); !e.Value.IsZero() {
				s.Settled[int32(e.Item)-1] = Settlement{s.code(e.Value), e.Rater, e.Note}
			}
		}
	}
	for _, e := range l.Exposures {
		if e.Item == 0 {
			r.data.Unblinded = append(r.data.Unblinded, Unblinding{e.Rater, e.Round})
		}
	}
	if probed {
		r.addProbes(l)
	}
	for _, s := range r.series {
		askable := slices.ContainsFunc(l.Items, func(h record.Head) bool { return len(h.Lengths) == s.Criterion.Responses() })
		if len(s.Rows) > 0 || !s.Earlier && (askable || len(l.Items) == 0) {
			s.setLevels(s.values)
			r.data.Series = append(r.data.Series, &s.Series)
		}
	}
	r.data.sortRaters()
	return r.data
}

func whenOf(e *record.Event) When { return When{int32(e.Round), int32(e.Version)} }

type ledgerReader struct {
	data   *Data
	raters map[string]int32
	series []*ledgerSeries
	asked  []map[string]*ledgerSeries // by version − 1, then criterion

	last       *record.Event // that seriesOf was asked about
	lastSeries *ledgerSeries
}

// seriesOf is the series of a label or settlement, or nil.
func (r *ledgerReader) seriesOf(e *record.Event) *ledgerSeries {
	if r.last == nil || e.Version != r.last.Version || e.Criterion != r.last.Criterion {
		r.last, r.lastSeries = e, r.under(e.Version)[e.Criterion]
	}
	return r.lastSeries
}

// findSeries goes back through the versions, so that each series has its newest wording.
func (r *ledgerReader) findSeries(l *record.Ledger) {
	for v, rubric := range slices.Backward(l.Rubrics) {
		r.asked[v] = map[string]*ledgerSeries{}
		for i := range rubric.Criteria {
			c := &rubric.Criteria[i]
			at := slices.IndexFunc(r.series, func(s *ledgerSeries) bool {
				return rubric.Criterion(s.Criterion.ID) == c && c.Comparable(s.Criterion)
			})
			if at < 0 {
				at = len(r.series)
				r.series = append(r.series, &ledgerSeries{
					Criterion: c, Earlier: v < len(l.Rubrics)-1, Settled: map[int32]Settlement{},
					codes: map[rubrics.Value]int32{},
				})
			}
			r.asked[v][c.ID] = r.series[at]
		}
	}
}

// under gives the series of a rubric version; 0 is the newest.
func (r *ledgerReader) under(version int) map[string]*ledgerSeries {
	if version == 0 {
		version = len(r.asked)
	}
	return r.asked[version-1]
}

func (r *ledgerReader) rater(name string) int32 {
	number, ok := r.raters[name]
	if !ok {
		number = int32(len(r.data.Raters))
		r.raters[name], r.data.Raters = number, append(r.data.Raters, name)
	}
	return number
}

// ledgerSeries holds codes in place of levels until its scale is known.
type ledgerSeries struct {
	Series
	count  int
	codes  map[rubrics.Value]int32
	values []rubrics.Value
}

func (s *ledgerSeries) code(v rubrics.Value) int32 {
	code, ok := s.codes[v]
	if !ok {
		code = int32(len(s.values))
		s.codes[v], s.values = code, append(s.values, v)
	}
	return code
}
