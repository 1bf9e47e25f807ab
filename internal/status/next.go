package status

import (
	"fmt"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/metrics"
)

// Place is a screen that the home screen leads to.
type Place string

// The places.
const (
	Label     Place = "Label"
	Results   Place = "Results"
	Review    Place = "Review"
	Pair      Place = "Pair session"
	Rounds    Place = "Rounds"
	Proposals Place = "Proposals"
	Judges    Place = "Judges"
)

// InviteCommand is the one step that has no screen of its own.
const InviteCommand = "jury invite NAME"

// Step is what to do next.
type Step struct {
	Text    string `json:"text"`
	Command string `json:"command,omitempty"` // that does it, at the command line
	Urgent  bool   `json:"urgent,omitempty"`
	Place   Place  `json:"-"` // where it is done, if on a screen
}

// Next is the most useful thing that this person can do now.
func (s *Status) Next() Step {
	if s.PairHost != "" {
		return Step{Text: s.PairHost + " has opened a pair session. Join it to label together.", Command: "jury pair", Place: Pair}
	}
	if s.Team != nil {
		return s.leadsNext()
	}
	switch own := s.Share; {
	case !own.Open:
		return Step{Text: "No round is open for you just now. When one opens, it shows here.", Place: Results}
	case own.Left > 0:
		return s.label()
	case own.Labeled+own.Skipped == 0:
		return Step{Text: "There is nothing for you to label just now. New items show here as they come.", Place: Label}
	}
	return Step{Text: "Your queue is done. Thank you! See how your labels compare with the others'.", Place: Results}
}

func (s *Status) label() Step {
	verb := "Carry on"
	if s.Share.Labeled+s.Share.Skipped == 0 {
		verb = "Start"
	}
	shared := ""
	if s.Share.Pooled {
		shared = ", shared with the other raters"
	}
	return Step{Text: fmt.Sprintf("%s labeling: %s to go%s.", verb, report.Count(s.Share.Left, "item"), shared), Command: "jury label", Place: Label}
}

func (s *Status) leadsNext() Step {
	t := s.Team
	var expected, rated, awaited []string
	for _, m := range t.Raters {
		if m.Expected {
			expected = append(expected, m.Name)
		}
		if m.Labeled > 0 && !m.Excluded {
			rated = append(rated, m.Name)
		}
		if m.Expected && m.Left > 0 {
			awaited = append(awaited, m.Name)
		}
	}
	rates := s.Rater != "" && s.member().Expected || len(expected) == 0 && t.Left > 0
	switch {
	case t.Items == 0:
		return Step{Text: "Add the responses that are to be labeled.", Command: "jury import items FILE"}
	case s.Proposals > 0 && (!t.Open || t.Left == 0):
		return Step{Text: "Go through " + report.Count(s.Proposals, "proposed change") + " to the rubric.", Command: "jury rubric proposals", Place: Proposals}
	case !t.Open && s.Pulse.Items > 0 && s.Pulse.Outcome != metrics.Met:
		return Step{Text: "The round is closed. Settle its disagreements and sharpen the rubric, then open the next.", Command: "jury review", Place: Review}
	case !t.Open:
		return Step{Text: "No round is open, so raters have nothing to label. Open the next when you are ready.", Command: "jury round new", Place: Rounds}
	case s.Pulse.Calibrate && t.Left > 0:
		return Step{Text: s.Pulse.Advice(), Urgent: true, Place: Review}
	case rates && s.Share.Left > 0:
		return s.label()
	case t.Serving == "" && s.awaitsInvited():
		return Step{Text: "Invited raters cannot connect until the server runs.", Command: "jury serve"}
	case t.Short > 0 && (t.Left <= t.Stranded || len(expected) < 2):
		return Step{
			Text:    fmt.Sprintf("The team has no rater left for %s. Add one, or close the round.", report.Count(t.Short, "item")),
			Command: InviteCommand, Place: Rounds,
		}
	case t.Left > 0 && awaited != nil:
		return Step{Text: fmt.Sprintf("Waiting for %s.", report.List(awaited, 4)), Place: Results}
	case t.Left > 0:
		return Step{Text: fmt.Sprintf("Waiting for raters: %s to go.", report.Count(t.Left, "rating")), Place: Results}
	case s.Pulse.Items == 0 && len(rated) < 2:
		return Step{Text: "Every item is labeled. Add a second rater, to learn how far the labels can be trusted.", Command: InviteCommand, Place: Results}
	case s.Pulse.MoreItems > 0 && !s.Pulse.Partial && t.Extendable:
		// The number needed is a rough guess, so the advice is rounded, and at most triples the round.
		more := min((s.Pulse.MoreItems+9)/10*10, 2*t.RoundItems)
		return Step{
			Text:    "Agreement looks good, but on too few items to be sure. Add some to this round.",
			Command: fmt.Sprintf("jury round extend --size %d", more), Place: Rounds,
		}
	case s.Pulse.Items > 0 && s.Pulse.Outcome != metrics.Met && t.Revised:
		return Step{Text: "The rubric has been revised. Once the review is done, try it on fresh items.", Command: "jury round new --size 20", Place: Rounds}
	case s.Pulse.Items > 0 && s.Pulse.Outcome != metrics.Met:
		return Step{Text: "The round is done. Settle its disagreements, and sharpen the rubric before the next.", Command: "jury review", Place: Review}
	case s.Phase != "":
		return Step{Text: "The round is done. See how the judges compare with your raters.", Place: Judges}
	}
	return Step{Text: "The round is done. See the results.", Command: "jury results", Place: Results}
}

func (s *Status) member() record.Member {
	for _, m := range s.Team.Raters {
		if record.RaterKey(m.Name) == record.RaterKey(s.Rater) {
			return m
		}
	}
	return record.Member{}
}

func (s *Status) awaitsInvited() bool {
	for _, m := range s.Team.Raters {
		if m.Invited && m.Expected && s.Team.Left > 0 && (m.Left > 0 || m.Labeled == 0) {
			return true
		}
	}
	return false
}

// Closed reports whether a place cannot be opened yet. The study refuses it too.
func (s *Status) Closed(p Place) bool { return (p == Results || p == Review) && !s.Share.SeesResults }

// About is a few words on a place.
func (s *Status) About(p Place) string {
	switch {
	case s.Closed(p):
		return "once your queue is done"
	case p == Pair && s.PairHost != "":
		return "open now"
	case p == Proposals && s.Proposals > 0:
		return report.Thousands(s.Proposals) + " waiting"
	case p == Label && s.Rater != "" && s.Share.Left > 0:
		return report.Count(s.Share.Left, "item") + " to go"
	}
	return map[Place]string{
		Label: "rate responses, blind", Results: "how well raters agree", Review: "settle disagreements",
		Pair: "label together, live", Rounds: "open and close rounds", Proposals: "changes to the rubric",
		Judges: "compare them with people",
	}[p]
}
