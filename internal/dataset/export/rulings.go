package export

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/rubrics"
)

var rulingColumns = []string{"value", "score", "confidence", "samples", "failure", "rationale"}

// Rulings writes a row for each judge, item and criterion, with what its samples come to.
func (t Target) Rulings(heads []record.Head, rubric *rubrics.Rubric, all []record.Series) (int, error) {
	columns := slices.Concat([]string{"item", "judge", "criterion"}, rulingColumns, []string{"judge_version", "judge_model"})
	return t.write(columns, func(cells row, add func() error) error {
		for _, series := range all {
			for i := range series.Verdicts {
				v := &series.Verdicts[i]
				cells["item"], cells["judge"], cells["criterion"] = table.String(heads[v.Item-1].ID), table.String(series.Judge), table.String(series.Criterion)
				cells["judge_version"], cells["judge_model"] = table.String(series.Version), table.Optional(cmp.Or(v.Samples[0].Served, series.Model))
				cells.setRuling(rubric.Criterion(series.Criterion), v, series.ConfidenceMeaningful())
				if err := add(); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// setRuling gives a confidence only where the samples could have differed.
func (cells row) setRuling(c *rubrics.Criterion, v *record.Verdict, varies bool) {
	ruling := report.Rule(c, v)
	cells["value"], cells["samples"] = wideCell(ruling.Value), number(ruling.Valid)
	if ruling.Valid == 0 {
		cells["failure"] = table.String(string(v.Samples[0].Failure))
		return
	}
	if c.Numeric() {
		cells["score"] = fraction(ruling.Score)
	}
	if varies && ruling.Valid > 1 {
		cells["confidence"] = fraction(ruling.Share)
	}
	if words := v.Speaker(ruling.Value).Words; words != nil {
		cells["rationale"] = table.Optional(words.Rationale)
	}
}

// fraction drops the noise in a number's last digits.
func fraction(x float64) table.Cell { return table.JSON(strconv.FormatFloat(x, 'g', 12, 64)) }

// Score is a judge's verdict on a new item or, with no Verdict, the composite of several.
type Score struct {
	Item      *record.Head
	Judge     string
	Criterion *rubrics.Criterion
	Verdict   *record.Verdict
	Varies    bool     // its samples could have differed
	Raw       float64  // of a composite
	Corrected *float64 // nil where there is no correction
}

// Scores writes a row for each score.
func (t Target) Scores(heads []record.Head, scores []Score) (int, error) {
	columns := slices.Concat([]string{"item"}, modelColumns(heads), []string{"judge", "criterion"}, slices.Insert(slices.Clone(rulingColumns), 2, "corrected"))
	return t.write(columns, func(cells row, add func() error) error {
		for _, s := range scores {
			cells["item"], cells["judge"] = table.String(s.Item.ID), table.String(s.Judge)
			if cells.setModels(s.Item.Models); s.Verdict == nil {
				cells["criterion"], cells["score"] = table.String("composite"), fraction(s.Raw)
			} else {
				cells["criterion"] = table.String(s.Criterion.ID)
				cells.setRuling(s.Criterion, s.Verdict, s.Varies)
			}
			if s.Corrected != nil {
				cells["corrected"] = fraction(*s.Corrected)
			}
			if err := add(); err != nil {
				return err
			}
		}
		return nil
	})
}
