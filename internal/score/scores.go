package score

import (
	"slices"

	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
)

// Scores is what the judges said of a batch.
type Scores struct {
	batch  *Batch
	report *report.Report // of the study, with the spot check's labels
	rows   []row          // by item
}

// row is one score. Raw is set on any that did not fail.
type row struct {
	export.Score
	at     int           // in the batch
	value  rubrics.Value // zero on a composite
	failed bool
}

// best is the corrected score, where there is one.
func (r *row) best() float64 {
	if r.Corrected != nil {
		return *r.Corrected
	}
	return r.Raw
}

// Scores reads the verdicts, and corrects them.
func (b *Batch) Scores() (*Scores, error) {
	ledger, err := b.panel.Actor.Study.Ledger()
	if err != nil {
		return nil, err
	}
	out := &Scores{batch: b, report: report.OfLedger(ledger, b.panel.Settings)}
	all := make([]record.Series, len(b.scorers))
	for i, s := range b.scorers {
		if all[i], err = b.panel.Verdicts.Read(s.Version, verdicts.WithWords); err != nil {
			return nil, err
		}
	}
	for at, no := range b.numbers {
		head, first := &b.items[at].Head, len(out.rows)
		for i, s := range b.scorers {
			verdict := all[i].Find(no)
			if verdict == nil || !s.Covers(head) {
				continue
			}
			ruling := report.Rule(s.Criterion, verdict)
			r := row{
				at: at, value: ruling.Value, failed: ruling.Valid == 0,
				Item: head, Judge: s.Judge.Name, Criterion: s.Criterion, Verdict: verdict, Varies: s.Version.ConfidenceMeaningful(), Raw: ruling.Score,
			}
			if c := out.report.Criterion(s.Criterion.ID); c != nil && s.entry.Correction != nil && !r.failed {
				r.Corrected = new(s.entry.Correction.Apply(ruling.Score, c.Scale))
			}
			out.rows = append(out.rows, r)
		}
		out.rows = append(out.rows, out.composites(out.rows[first:])...)
	}
	return out, nil
}

// combined names the composite of judges that share the criteria out between them.
const combined = "combined"

// composites gives one for each judge that is asked all of the weighted criteria about an item or,
// failing that, one for all of them together if each such criterion has one judge.
func (s *Scores) composites(rows []row) (out []row) {
	of := func(name string, rows []row) {
		corrected := false
		combine := func(score func(*row) float64) (float64, bool) {
			return s.report.Composite.Of(func(c *report.Criterion) (float64, bool) {
				asked := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Criterion.ID != c.ID })
				if len(asked) != 1 || asked[0].failed {
					return 0, false
				}
				corrected = corrected || asked[0].Corrected != nil
				return score(&asked[0]), true
			})
		}
		if raw, ok := combine(func(r *row) float64 { return r.Raw }); ok {
			r := row{at: rows[0].at, Item: rows[0].Item, Judge: name, Raw: raw}
			if best, _ := combine((*row).best); corrected {
				r.Corrected = &best
			}
			out = append(out, r)
		}
	}
	if s.report.Composite == nil {
		return nil
	}
	for from := 0; from < len(rows); {
		to := from + 1
		for to < len(rows) && rows[to].Judge == rows[from].Judge {
			to++
		}
		of(rows[from].Judge, rows[from:to])
		from = to
	}
	if out == nil {
		of(combined, rows)
	}
	return out
}

// Write writes a row for each item, judge and criterion, and for each composite.
func (s *Scores) Write(to export.Target) (int, error) {
	heads, scores := make([]record.Head, len(s.batch.items)), make([]export.Score, len(s.rows))
	for i := range heads {
		heads[i] = s.batch.items[i].Head
	}
	for i := range scores {
		scores[i] = s.rows[i].Score
	}
	return to.Scores(heads, scores)
}
