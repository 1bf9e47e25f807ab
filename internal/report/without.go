package report

import (
	"slices"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// LeaveOut takes a rater's labels and settlements out of the data, as an exclusion that is not kept.
func (d *Data) LeaveOut(name string) error {
	rater, known := d.rater(name)
	if !known {
		return problem.New("no rater named %q has labels", name).Fix("%s", choices("raters", d.Raters))
	}
	out := record.Exclusion{Event: &record.Event{Topic: record.ExcludeRater, Target: d.Raters[rater]}}
	for _, s := range d.Series {
		kept := 0
		for i, row := range s.Rows {
			if row.Rater == rater {
				out.Labels++
				continue
			}
			if s.Rows[kept] = row; s.Details != nil {
				s.Details[kept] = s.Details[i]
			}
			kept++
		}
		if s.Rows = s.Rows[:kept]; s.Details != nil {
			s.Details = s.Details[:kept]
		}
		for item, settled := range s.Settled {
			if settled.By == d.Raters[rater] {
				delete(s.Settled, item)
				s.Reviews = slices.DeleteFunc(s.Reviews, func(review Review) bool { return review.Item == item })
			}
		}
		s.Skips = slices.DeleteFunc(s.Skips, func(skip Skip) bool { return skip.Rater == rater })
		s.Probes = slices.DeleteFunc(s.Probes, func(p Probe) bool { return p.Rater == rater })
	}
	d.Exclusions = append(d.Exclusions, out)
	return nil
}

// CheckConsensus refuses what is neither a method nor a rater.
func (d *Data) CheckConsensus(method string) error {
	methods := []string{mean, median, majority, dawidSkene}
	if _, isRater := d.rater(method); isRater || slices.Contains(methods, strings.ToLower(strings.TrimSpace(method))) {
		return nil
	}
	return problem.New("%q is neither a way to a consensus nor a rater", method).
		Fix("give %s, or a rater; %s", strings.Join(methods, ", "), choices("raters", d.Raters))
}
