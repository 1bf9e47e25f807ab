package app

import (
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/verdicts"
)

// addVerdicts gives a report the values for its totals. A verdict that it lists goes through Show, as an exposure.
func addVerdicts(data *report.Data, db *verdicts.DB, sight record.Sight) (err error) {
	data.Show = func(v record.JudgeVersion, items ...record.ItemNo) (record.Series, error) {
		return db.Show(sight, v, items...)
	}
	data.Verdicts, err = db.Current(verdicts.ValuesOnly)
	return err
}
