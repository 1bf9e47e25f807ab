package export

import (
	"cmp"
	"slices"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Verdicts writes a row for each sample. An empty value is a failure, so an empty answer is [].
func (t Target) Verdicts(heads []record.Head, all []record.Series) (int, error) {
	columns := []string{"item", "judge", "criterion", "value", "failure", "rationale", "detail", "raw", "judge_version", "judge_model"}
	if slices.Contains(responseColumns(heads), "response_a") {
		columns = append(columns, "left")
	}
	left := map[record.Order]string{record.AFirst: rubrics.A, record.BFirst: rubrics.B}
	return t.write(columns, func(cells row, add func() error) error {
		for _, series := range all {
			for _, verdict := range series.Verdicts {
				for _, sample := range verdict.Samples {
					cells["item"], cells["judge"] = table.String(heads[verdict.Item-1].ID), table.String(series.Judge)
					cells["criterion"], cells["value"] = table.String(series.Criterion), wideCell(sample.Value)
					cells["failure"], cells["left"] = table.Optional(string(sample.Failure)), table.Optional(left[sample.Order])
					cells["judge_version"], cells["judge_model"] = table.String(series.Version), table.Optional(cmp.Or(sample.Served, series.Model))
					if sample.Words != nil {
						cells["rationale"] = table.Optional(sample.Rationale)
						cells["detail"], cells["raw"] = table.Optional(sample.Detail), table.Optional(sample.Raw)
					}
					if err := add(); err != nil {
						return err
					}
				}
			}
		}
		return nil
	})
}

// Votes lists each verdict's most frequent value. A verdict whose samples all failed has none.
func Votes(all []record.Series) []Answer {
	var answers []Answer
	for _, series := range all {
		for _, verdict := range series.Verdicts {
			if vote := verdict.Vote(); vote.Valid > 0 {
				answers = append(answers, Answer{verdict.Item, series.Criterion, series.Judge, vote.Value})
			}
		}
	}
	return answers
}
