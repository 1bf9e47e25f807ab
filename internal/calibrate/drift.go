package calibrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/metrics"
)

// change is how a judge differs from its last calibration, in sentences.
type change struct{ alerts, notes []string }

// compare goes by the items that both calibrations judged, so that new labels of another mix raise no alarm.
func compare(figures *report.Criterion, j *report.Judge, series, old *record.Series, last *Record) (c change) {
	if !slices.Equal(slices.Sorted(slices.Values(last.Served)), slices.Sorted(slices.Values(j.Served))) {
		c.notes = append(c.notes, fmt.Sprintf("The server now answers as %s; on %s it was %s.", strings.Join(j.Served, ", "), last.Date, strings.Join(last.Served, ", ")))
	}
	shared := map[record.ItemNo]bool{}
	for _, one := range j.Compared() {
		if v := old.Find(one.No); v != nil && len(v.Values()) > 0 {
			shared[one.No] = true
		}
	}
	if len(shared) == 0 { // verdicts.db has been replaced
		if len(last.Distribution) == len(j.Uses) {
			c.noteShift(last.Distribution, j.Uses, last.Date)
		}
		return c
	}
	keep := func(no record.ItemNo) bool { return shared[no] }
	before, after := figures.Assess(old, keep), figures.Assess(series, keep)
	if c.noteShift(before.Uses, after.Uses, last.Date); figures.Compound() || before.Items != after.Items {
		return c
	}
	drift := after.Scored().Drift(before.Scored().Judge)
	c.notes = append(c.notes, fmt.Sprintf("Since %s, %s of its verdicts on the same %s have changed.", last.Date, report.Percent.Value(drift.Changed), report.Count(after.Items, "item")))
	if drift.Score.Excludes(0) {
		c.alerts = append(c.alerts, fmt.Sprintf("Its scores have moved by %s since %s.", report.Signed.Full(drift.Score), last.Date))
	}
	if sentence := fmt.Sprintf("Its error has changed by %s since %s.", report.Signed.Full(drift.Error), last.Date); drift.Error.Excludes(0) && drift.Error.Value > 0 {
		c.alerts = append(c.alerts, sentence)
	} else if drift.Error.Excludes(0) {
		c.notes = append(c.notes, sentence)
	}
	return c
}

func (c *change) noteShift(before, after []int, since string) {
	if shift := metrics.DistributionShift(before, after); shift.Flagged {
		c.alerts = append(c.alerts, fmt.Sprintf("The score distribution has shifted since %s: %s of its verdicts would have to move to match.", since, report.Percent.Value(shift.Distance)))
	}
}
