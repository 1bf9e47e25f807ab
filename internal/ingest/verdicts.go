package ingest

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
)

// verdictSet gathers each judge's values as the files spell them, since only all of them
// together tell a few failures from another scale.
type verdictSet struct {
	run     *run
	columns []*column
	byName  map[columnName]*column
	db      *verdicts.DB
	batch   verdicts.Batch
}

type columnName struct {
	judge, criterion string
	responses        uint8
}

// A column is what one judge said under one of a file's criteria.
type column struct {
	columnName
	file    *dataset.File
	line    int
	samples []rawSample
	// doubtful is the value, such as 1,200, that is likeliest to be on the scale without its separator too.
	doubtful dataset.Label
}

type rawSample struct {
	item                             record.ItemNo
	order                            record.Order
	value, rationale, failure, reply string
}

func newVerdictSet(r *run) *verdictSet {
	return &verdictSet{run: r, byName: map[columnName]*column{}, db: verdicts.For(r.study.As(""))}
}

func (set *verdictSet) take(f *dataset.File, l *dataset.Label) error {
	no, err := set.run.items.find(l)
	if err != nil {
		return err
	}
	name := columnName{l.Rater, l.Criterion, set.run.items.known[no-1].responses}
	c := set.byName[name]
	if c == nil {
		name.judge, name.criterion = strings.Clone(name.judge), strings.Clone(name.criterion)
		c = &column{columnName: name, file: f, line: l.Line}
		set.columns, set.byName[name] = append(set.columns, c), c
	}
	if l.Thousands != "" && (c.doubtful.Value == "" || cmp.Or(len(l.Thousands)-len(c.doubtful.Thousands), strings.Compare(l.Thousands, c.doubtful.Thousands)) < 0) {
		c.doubtful = dataset.Label{File: l.File, Line: l.Line, Value: strings.Clone(l.Value), Thousands: l.Thousands}
	}
	c.samples = append(c.samples, rawOf(no, l, l.Sided && name.responses == 2))
	return nil
}

func rawOf(no record.ItemNo, l *dataset.Label, sided bool) rawSample {
	sample := rawSample{item: no, value: strings.Clone(l.Value), rationale: strings.Clone(l.Note), failure: strings.Clone(l.Failure), reply: strings.Clone(l.Raw)}
	if sided {
		if sample.order = record.AFirst; l.Swapped {
			sample.order = record.BFirst
		}
	}
	return sample
}

// prepare does all that can fail for a reason in the files, before anything is published.
func (set *verdictSet) prepare() error {
	if len(set.columns) == 0 {
		return nil
	}
	taken := map[[2]string]bool{}
	var leftOut *problem.Error
	for _, c := range set.columns {
		criterion, err := set.criterionOf(c)
		if err != nil && c.file.BringsCriteria() {
			set.run.result.note("Left out, as %v. To keep them, %s.", err.Cause, err.Remedy)
			leftOut = cmp.Or(leftOut, err)
			continue
		} else if err != nil {
			return err.At(c.file.Name(), c.line)
		} else if criterion == nil {
			continue
		}
		if err := c.doubtful.Ambiguity(criterion); err != nil {
			return err
		}
		judge := c.judge
		if key := [2]string{record.RaterKey(judge), criterion.ID}; !taken[key] {
			taken[key] = true
		} else if c.file.BringsCriteria() { // a tool's two metrics are two judges, not two samples
			judge += "-" + c.criterion
		}
		set.add(judge, criterion, c)
	}
	if len(taken) == 0 && leftOut != nil && set.run.want == dataset.Verdicts {
		return leftOut.At(set.columns[0].file.Name(), 0)
	}
	_, err := set.db.InUse()
	return err
}

func (set *verdictSet) add(judge string, criterion *rubrics.Criterion, c *column) {
	offScale := 0
	for _, raw := range c.samples {
		sample := set.sample(criterion, raw)
		if sample.Failure == record.FailedOffScale {
			offScale++
		}
		set.batch.Add(judge, criterion, raw.item, sample)
	}
	set.run.result.OffScale += offScale
	if c.criterion != "" && !strings.EqualFold(c.criterion, criterion.ID) {
		set.run.result.note("The scores for %s are now the verdicts of the judge %s on %s.", c.criterion, judge, criterion.ID)
	}
}

func (set *verdictSet) sample(c *rubrics.Criterion, raw rawSample) record.Sample {
	return raw.sample(c, int(set.run.items.known[raw.item-1].length))
}

// sample reads the value, on a response of so many code points, or math.MaxInt if that is unknown.
func (raw rawSample) sample(c *rubrics.Criterion, length int) record.Sample {
	sample := verdicts.Sample(c, raw.value, raw.rationale)
	switch {
	case raw.value == "" && raw.failure != "":
		sample.Failure = record.Failure(raw.failure)
	case sample.Failure == record.FailedOffScale: // unless in another spelling that labels may have
		if value, err := (&dataset.Label{Value: raw.value}).Answer(c); err == nil && value.IsZero() {
			sample.Failure = record.FailedEmpty
		} else if err == nil {
			sample.Value, sample.Failure, sample.Raw = value, "", ""
		}
	case length < math.MaxInt && !sample.Value.Fits(length):
		sample.Value, sample.Failure = rubrics.Value{}, record.FailedQuotation
	}
	if sample.Order = raw.order; raw.reply != "" {
		sample.Words = &record.Words{Rationale: raw.rationale, Raw: raw.reply}
	}
	return sample
}

// fits reports whether at least half of the values are answers to a criterion, and names one that is not.
func (set *verdictSet) fits(criterion *rubrics.Criterion, c *column) (ok bool, misfit string) {
	balance := 0
	for _, raw := range c.samples {
		if failure := set.sample(criterion, raw).Failure; failure == "" {
			balance++
		} else if failure == record.FailedOffScale && raw.value != "" {
			balance--
			misfit = cmp.Or(misfit, raw.value)
		}
	}
	return balance >= 0, misfit
}

// criterionOf returns nil, with no error, for verdicts that are to be left out.
func (set *verdictSet) criterionOf(c *column) (*rubrics.Criterion, *problem.Error) {
	q := set.run.questions
	if c.file.BringsCriteria() && q.renamed(c.criterion) == c.criterion && q.rubric().Criterion(c.criterion) == nil {
		return set.guess(c)
	}
	found, err := q.find(c.file, c.criterion, int(c.responses))
	if err != nil || found.version != len(q.versions) {
		return nil, err
	}
	if ok, misfit := set.fits(found.Criterion, c); !ok && len(c.samples) > 1 {
		return nil, problem.New("most verdicts of %s, such as %q, are not answers to %s, which takes %s", c.judge, misfit, found.ID, found.Accepts()).
			Fix("say what the values stand for with --values FROM=TO,..., or give the rubric a criterion with the judge's scale")
	}
	return found.Criterion, nil
}

// guess finds the one criterion whose levels are the words of a tool's grader. Numbers are never guessed at: 1 is on many scales.
func (set *verdictSet) guess(c *column) (*rubrics.Criterion, *problem.Error) {
	fitting := slices.DeleteFunc(set.run.questions.rubric().For(int(c.responses)), func(criterion *rubrics.Criterion) bool {
		ok, _ := set.fits(criterion, c)
		return !ok || criterion.Numeric() || criterion.Compound()
	})
	if len(fitting) == 1 {
		return fitting[0], nil
	}
	return nil, problem.New("the rubric has no criterion for the scores of %s on %s, such as %q", c.judge, c.criterion, c.samples[0].value).
		Fix("run: jury import verdicts %s --rename %s=CRITERION, with --values FROM=TO,... if the levels differ", visible.ShellWord(c.file.Name()), visible.ShellWord(c.criterion))
}

// save follows the items, whose numbers the verdicts hold. Should it fail, the same import again adds just the verdicts.
func (set *verdictSet) save() (err error) {
	if len(set.columns) > 0 {
		set.run.result.Verdicts, err = set.db.Import(&set.batch)
	}
	return err
}
