package ingest

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
)

// LooseVerdicts is files of verdicts that join a report without entering any study.
type LooseVerdicts struct {
	columns []*looseColumn
	ids     map[string]record.ItemNo // numbered from 1 as they come
	notes   []string
}

// looseColumn is what one judge said on one criterion.
type looseColumn struct {
	judge, criterion, file string
	line                   int
	samples                []rawSample     // whose items are numbered by LooseVerdicts.ids
	doubtful               []dataset.Label // values such as 1,200
}

// ReadVerdicts reads the files whole. One that names no judge is taken for a judge of its own name.
func ReadVerdicts(paths []string, options dataset.Options) (*LooseVerdicts, error) {
	v, byName := &LooseVerdicts{ids: map[string]record.ItemNo{}}, map[[2]string]*looseColumn{}
	take := func(l *dataset.Label) error {
		c := byName[[2]string{l.Rater, l.Criterion}]
		if c == nil {
			c = &looseColumn{judge: strings.Clone(l.Rater), criterion: strings.Clone(l.Criterion), file: l.File, line: l.Line}
			v.columns, byName[[2]string{c.judge, c.criterion}] = append(v.columns, c), c
		}
		no, known := v.ids[l.Item]
		if !known {
			no = record.ItemNo(len(v.ids) + 1)
			v.ids[strings.Clone(l.Item)] = no
		}
		if c.samples = append(c.samples, rawOf(no, l, l.Sided)); l.Thousands != "" {
			c.doubtful = append(c.doubtful, dataset.Label{File: l.File, Line: l.Line, Value: strings.Clone(l.Value), Thousands: l.Thousands})
		}
		return nil
	}
	for _, path := range paths {
		options.Want, options.Name = dataset.Verdicts, dataset.Stem(path)
		f, err := dataset.Open(path, options)
		if err != nil {
			return nil, err
		}
		err = f.Labels(func(l *dataset.Label) error {
			if !l.Judge {
				return nil
			}
			return take(l)
		})
		v.notes = append(v.notes, f.Summary().Notes...)
		if f.Close(); err != nil {
			return nil, err
		}
	}
	if v.columns == nil {
		return nil, problem.New("holds no verdicts").At(paths[0], 0).Fix("a verdicts file has the columns item, judge, criterion, value")
	}
	return v, nil
}

// Values lists the different values given on a criterion. One without a name may be any.
func (v *LooseVerdicts) Values(criterion string) (values []string) {
	seen := map[string]bool{}
	for _, c := range v.columns {
		for i := 0; i < len(c.samples) && (c.criterion == "" || criterion == "" || strings.EqualFold(c.criterion, criterion)); i++ {
			if value := c.samples[i].value; !seen[value] {
				seen[value], values = true, append(values, value)
			}
		}
	}
	return values
}

// AddTo gives the data the verdicts on its items and criteria, in place of any by the same judges.
func (v *LooseVerdicts) AddTo(d *report.Data) error {
	numbers, matched := make([]record.ItemNo, len(v.ids)+1), 0
	for item := range int32(d.Items) {
		if loose, ok := v.ids[d.ID(item)]; ok {
			numbers[loose], matched = record.ItemNo(item+1), matched+1
		}
	}
	if matched == 0 {
		return problem.New("none of its %s is among the labeled ones", report.Count(len(v.ids), "item")).At(v.columns[0].file, 0).
			Fix("give both files the same item ids")
	}
	var batch verdicts.Batch
	var unknown []string
	for _, c := range v.columns {
		criterion := v.criterionOf(d, c)
		if criterion == nil {
			unknown = append(unknown, cmp.Or(c.criterion, "(unnamed)"))
		} else if err := c.addTo(&batch, d, criterion, numbers); err != nil {
			return err
		}
	}
	series, unknown := batch.Series(), slices.Compact(slices.Sorted(slices.Values(unknown)))
	if len(series) == 0 {
		return problem.New("its verdicts are on %s, which the labels are not", report.List(unknown, 8)).At(v.columns[0].file, 0).
			Fix("give both files a criterion column with the same names")
	}
	d.Verdicts = append(slices.DeleteFunc(d.Verdicts, func(old record.Series) bool {
		return slices.ContainsFunc(series, func(s record.Series) bool { return s.Key() == old.Key() })
	}), series...)
	if d.Assumptions = append(d.Assumptions, v.notes...); unknown != nil {
		d.Assumptions = append(d.Assumptions, "Left out, as no labels are on them: the verdicts on "+report.List(unknown, 8)+".")
	}
	if left := len(v.ids) - matched; left > 0 {
		d.Assumptions = append(d.Assumptions, "Left out, as only "+filepath.Base(v.columns[0].file)+" has them: "+report.Count(left, "judged item")+".")
	}
	return nil
}

// criterionOf goes by name or, if either side has none, takes the only one there is.
func (v *LooseVerdicts) criterionOf(d *report.Data, c *looseColumn) *rubrics.Criterion {
	current := slices.DeleteFunc(slices.Clone(d.Series), func(s *report.Series) bool { return s.Earlier })
	if at := slices.IndexFunc(current, func(s *report.Series) bool { return strings.EqualFold(s.Criterion.ID, c.criterion) }); at >= 0 {
		return current[at].Criterion
	}
	alone := !slices.ContainsFunc(v.columns, func(other *looseColumn) bool { return !strings.EqualFold(other.criterion, c.criterion) })
	if len(current) == 1 && (c.criterion == "" || alone && current[0].Criterion.ID == report.Unnamed) {
		return current[0].Criterion
	}
	return nil
}

func (c *looseColumn) addTo(batch *verdicts.Batch, d *report.Data, criterion *rubrics.Criterion, numbers []record.ItemNo) error {
	for i := range c.doubtful {
		if err := c.doubtful[i].Ambiguity(criterion); err != nil {
			return err
		}
	}
	balance, misfit, read := 0, "", map[rawSample]record.Sample{}
	for _, raw := range c.samples {
		no, length := numbers[raw.item], math.MaxInt
		if no == 0 {
			continue
		}
		if d.Heads != nil && len(d.Heads[no-1].Lengths) > 0 {
			length = d.Heads[no-1].Lengths[0]
		}
		// Most values come many times over. Spans do not, and depend on their item.
		raw.item = 0
		sample, known := read[raw]
		if !known {
			if sample = raw.sample(criterion, length); criterion.Type != rubrics.Spans && raw.rationale == "" {
				read[raw] = sample
			}
		}
		if batch.Add(c.judge, criterion, no, sample); sample.Failure == "" {
			balance++
		} else if sample.Failure == record.FailedOffScale {
			balance, misfit = balance-1, cmp.Or(misfit, raw.value)
		}
	}
	if balance < 0 && len(c.samples) > 1 {
		return problem.New("most verdicts of %s, such as %q, are not answers to %s, which takes %s", c.judge, misfit, criterion.ID, criterion.Accepts()).
			At(c.file, c.line).Fix("say what the values stand for with --values FROM=TO,..., or give the scale with --scale, --levels or --rubric")
	}
	return nil
}
