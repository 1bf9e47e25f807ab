package report

import (
	"slices"
	"strings"

	"github.com/jury/jury/rubrics"
)

// Round is the agreement of one round's blind labels.
type Round struct {
	Number   int   `json:"round"`
	Versions []int `json:"rubric_versions,omitempty"`
	Repeat   bool  `json:"repeat,omitempty"` // of items that were seen before
	Summary
	Reviewed        int              `json:"reviewed"` // of its disagreements
	AfterDiscussion *Summary         `json:"after_discussion,omitempty"`
	Changes         []rubrics.Change `json:"rubric_changes,omitempty"` // since the round before

	blind *table
}

func (c *Criterion) rounds() (rounds []Round) {
	numbers := c.series.numbers(ByRound, c.report.scope)
	if len(numbers) < 2 {
		return nil
	}
	for i, number := range numbers {
		in := c.report.scope
		in.Round = int32(number)
		blind, current := c.report.tables(c.series, in)
		round := Round{
			Number: number, Versions: c.series.numbers(ByVersion, in), blind: blind, Reviewed: c.reviewed(blind),
			Summary: c.summaryOf(blind), AfterDiscussion: c.afterDiscussion(blind, current),
		}
		if known := c.report.data.Rounds; number <= len(known) {
			round.Repeat = known[number-1].Repeat
		}
		if versions := c.report.data.Rubrics; i > 0 && versions != nil && round.Versions != nil && rounds[i-1].Versions != nil {
			changes := rubrics.Diff(versions[rounds[i-1].Versions[0]-1], versions[round.Versions[0]-1])
			round.Changes = slices.DeleteFunc(changes, func(change rubrics.Change) bool {
				return change.Criterion != "" && change.Criterion != c.ID
			})
			for j, change := range round.Changes {
				if strings.HasPrefix(change.What, "example") { // its text is an item's
					round.Changes[j].Old, round.Changes[j].New = "", ""
				}
			}
		}
		rounds = append(rounds, round)
	}
	return rounds
}

// latestRound is the criterion in the round that the gate tests, or nil if all labels are of one round.
// A repeat of items of which some were discussed is passed over: those left are the ones that raters agreed on.
func (c *Criterion) latestRound() *Criterion {
	for _, round := range slices.Backward(c.Rounds) {
		if round.blind.Len() > 0 && (!round.Repeat || round.AfterDiscussion == nil) {
			return c.inRound(round.Number)
		}
	}
	outside := c.Rounds == nil && c.report.scope.Round == 0 && slices.ContainsFunc(c.series.Details, func(d Detail) bool { return d.Round == 0 })
	if !outside {
		return nil
	} else if numbers := c.series.numbers(ByRound, c.report.scope); len(numbers) == 1 {
		return c.inRound(numbers[0])
	}
	return nil
}

func (c *Criterion) inRound(number int) *Criterion {
	r := *c.report
	r.scope.Round = int32(number)
	in := r.measure(c.series, c.kind)
	in.Gate.Round = number
	return in
}

// gated is the criterion over the labels that its gate tests.
func (c *Criterion) gated() *Criterion {
	if c.latest != nil {
		return c.latest
	}
	return c
}

// reviewed counts the items of t on which raters differ and a review has come to an end.
func (c *Criterion) reviewed(t *table) (items int) {
	for _, review := range c.series.Reviews {
		if at, ok := c.report.find(t, review.Item); ok && c.width(t.Item(at)) > 0 {
			items++
		}
	}
	return items
}
