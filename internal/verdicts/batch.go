package verdicts

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Score reads a number as a judge's answer to a numbered scale. Unlike a label it may lie between
// two levels, since judges' scores are often averages. It is not ok if c or text is no number.
func Score(c *rubrics.Criterion, text string) (sample record.Sample, ok bool) {
	x, isNumber := rubrics.Restore(rubrics.KindNumber, strings.TrimSpace(text)).Number()
	if !isNumber || !c.Numeric() {
		return sample, false
	}
	if low, high := Ends(c); x < low || x > high {
		return record.Sample{Failure: record.FailedOffScale, Words: &record.Words{Raw: text}}, true
	}
	return record.Sample{Value: rubrics.Number(x)}, true
}

// Ends returns the lowest and highest answers to a numbered scale or a range.
func Ends(c *rubrics.Criterion) (low, high float64) {
	if c.Range != nil {
		return c.Range.Min, c.Range.Max
	}
	low, _ = c.LevelValue(0).Number()
	high, _ = c.LevelValue(len(c.Levels) - 1).Number()
	return low, high
}

// Sample reads one value of a verdicts file. What is empty or no answer to c is a failure, never an error.
func Sample(c *rubrics.Criterion, text, rationale string) record.Sample {
	sample, isScore := Score(c, text)
	if !isScore {
		var err error
		if strings.TrimSpace(text) == "" {
			sample.Failure = record.FailedEmpty
		} else if sample.Value, err = c.Parse(text); err != nil {
			sample = record.Sample{Failure: record.FailedOffScale, Words: &record.Words{Raw: text}}
		}
	}
	if rationale != "" {
		sample.Words = cmp.Or(sample.Words, &record.Words{})
		sample.Rationale = rationale
	}
	return sample
}

// Batch gathers the verdicts of judges that were run elsewhere. The zero Batch is empty.
type Batch struct {
	series []record.Series
	places []map[record.ItemNo]int // of each item in its series
	byName map[[2]string]int
}

// Add adds one sample. Repeats of a judge, criterion and item are further samples of one verdict.
func (b *Batch) Add(judge string, c *rubrics.Criterion, item record.ItemNo, sample record.Sample) {
	name := [2]string{record.RaterKey(judge), c.ID}
	n, known := b.byName[name]
	if !known {
		if n = len(b.series); n == 0 {
			b.byName = map[[2]string]int{}
		}
		b.byName[name] = n
		version := record.JudgeVersion{Judge: strings.Clone(strings.TrimSpace(judge)), Criterion: c.ID, Version: record.Imported}
		b.series, b.places = append(b.series, record.Series{JudgeVersion: version}), append(b.places, map[record.ItemNo]int{})
	}
	series := &b.series[n]
	at, known := b.places[n][item]
	if !known {
		at = len(series.Verdicts)
		b.places[n][item], series.Verdicts = at, append(series.Verdicts, record.Verdict{Item: item})
	}
	verdict := &series.Verdicts[at]
	sample.Slot = len(verdict.Samples)
	verdict.Samples = append(verdict.Samples, sample)
}

// Series is the batch as DB.Current would give it, for a report with no study behind it.
func (b *Batch) Series() []record.Series {
	all := slices.Clone(b.series)
	for i := range all {
		all[i].Verdicts = slices.SortedFunc(slices.Values(all[i].Verdicts), func(x, y record.Verdict) int { return cmp.Compare(x.Item, y.Item) })
	}
	slices.SortFunc(all, func(x, y record.Series) int {
		return strings.Compare(x.Key(), y.Key())
	})
	return all
}

// Outcome counts what an import did with each verdict.
type Outcome struct{ Added, Changed, Unchanged int }

// Import saves a batch, whole or not at all. A verdict that is there already adds nothing,
// and one with other samples supersedes it.
func (db *DB) Import(b *Batch) (outcome Outcome, err error) {
	all := b.Series()
	used, err := db.InUse()
	if err != nil || len(all) == 0 {
		return outcome, err
	}
	_, rubricVersion := db.actor.Study.Rubric()
	err = db.Update(func(tx *store.Tx) error {
		outcome = Outcome{}
		for _, series := range all {
			series.Rubric = rubricVersion
			for _, v := range used { // a rewording of the rubric does not start a new series
				if v.Version == record.Imported && v.Key() == series.Key() {
					series.Rubric = v.Rubric
				}
			}
			if err := importSeries(tx, series, &outcome); err != nil {
				return err
			}
		}
		return nil
	})
	return outcome, err
}

func importSeries(tx *store.Tx, series record.Series, outcome *Outcome) error {
	if err := Register(tx, &series.JudgeVersion); err != nil {
		return err
	}
	passes, err := tx.Verdicts(series.Number, 1, math.MaxUint32, math.MaxInt, false)
	if err != nil {
		return err
	}
	stored, now := record.Series{Verdicts: Newest(passes)}, time.Now()
	for _, verdict := range series.Verdicts {
		at := store.Place{Series: series.Number, Item: verdict.Item}
		switch old := stored.Find(verdict.Item); {
		case old == nil:
			outcome.Added++
		case slices.EqualFunc(old.Samples, verdict.Samples, sameOutcome):
			outcome.Unchanged++
			continue
		default:
			outcome.Changed++
			at.Pass = old.Pass + 1
		}
		for _, sample := range verdict.Samples {
			sample.Time = cmp.Or(sample.Time, now)
			if err := tx.PutSample(at, &sample); err != nil {
				return err
			}
		}
	}
	return Use(tx, &series.JudgeVersion)
}

func sameOutcome(a, b record.Sample) bool {
	return a.Value == b.Value && a.Failure == b.Failure && a.Order == b.Order
}
