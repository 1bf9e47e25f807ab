// Package status words where a study stands and what to do next, for the home screen and jury status alike.
//
// A Status holds users' text as it is: whatever draws it must escape it.
package status

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/settings"
)

// Status is a study at one moment, as one person may see it.
type Status struct {
	Title    string
	Rater    string // empty for a lead who has not said who they are
	Remote   bool
	Now      time.Time
	Share    record.Share
	PairHost string // of the pair session, if one is open

	// The rest is for leads. Team is nil for anyone else.
	Team       *record.Survey
	Assignment string
	Pulse      report.Pulse
	Proposals  int      // of changes to the rubric, waiting
	Phase      string   // of the work on judges; empty if there are none
	PhaseNext  string   // what that work needs next
	Alerts     []string // about judges
	Fault      error    // in the study's files, which keeps a change from taking effect
}

// Assignment words who rates what.
func Assignment(s *settings.Settings) string {
	if s.RatersPerItem == settings.All {
		return "everyone rates everything"
	}
	text := report.Count(int(s.RatersPerItem), "rater") + " each"
	if s.SpotCheck > 0 {
		text += ", a second on " + report.Percent.Number(s.SpotCheck)
	}
	if s.Tiebreak {
		text += ", one more on a split"
	}
	return text
}

// Fact is one line of a status.
type Fact struct {
	Name, Text string
	Tone       report.Tone
}

// Done is the share of the work that is done, from 0 to 1: the team's for a lead, else the rater's own.
func (s *Status) Done() float64 {
	done, left := s.Share.Labeled+s.Share.Skipped, s.Share.Left
	if s.Team != nil {
		done, left = s.Team.Done, s.Team.Left
	}
	return float64(done) / float64(max(1, done+left))
}

// Facts are where the study stands, most useful first.
func (s *Status) Facts() (facts []Fact) {
	add := func(name, format string, args ...any) {
		facts = append(facts, Fact{Name: name, Text: fmt.Sprintf(format, args...)})
	}
	t := s.Team
	if t == nil {
		if !s.Share.Open {
			return nil
		}
		if add("Labeled", "%s", report.Count(s.Share.Labeled, "item")); s.Share.Skipped > 0 {
			add("Skipped", "%s", report.Count(s.Share.Skipped, "item"))
		}
		add("Left", "%s", report.Count(s.Share.Left, "item"))
		return facts
	}
	if t.Round == 0 {
		add("Items", "%s", report.Thousands(t.Items))
		return facts
	}
	items := report.Thousands(t.RoundItems)
	if t.RoundItems < t.Items {
		items += " of the study's " + report.Thousands(t.Items)
	}
	add("Progress", "%s of %s (%s)", report.Thousands(t.Done), report.Count(t.Done+t.Left, "rating"), report.Share(t.Done, t.Done+t.Left))
	if add("Items", "%s; %s", items, s.Assignment); t.Open && t.Left > 0 && t.PerHour > 0 {
		add("Pace", "%s an hour; %s to finish", report.Thousands(rounded(t.PerHour)), span(float64(t.Left)/t.PerHour*60*60))
	}
	if add("Agreement", "%s", s.Pulse); s.Pulse.Items > 0 {
		facts[len(facts)-1] = Fact{"Agreement", report.MarkOf(s.Pulse.Outcome) + " " + s.Pulse.Criterion + ": " + s.Pulse.String(), report.ToneOf(s.Pulse.Outcome)}
	}
	if s.Phase != "" {
		add("Judges", "%s phase. %s", report.Capital(s.Phase), s.PhaseNext)
	}
	if t.Serving != "" {
		add("Server", "%s", t.Serving)
	}
	return facts
}

// rounded keeps two figures, which is all that a pace deserves.
func rounded(x float64) int {
	step := math.Pow10(max(0, int(math.Log10(x))-1))
	return int(math.Round(x/step) * step)
}

func span(seconds float64) string {
	switch minutes := seconds / 60; {
	case minutes < 1:
		return "under a minute"
	case minutes < 100:
		return "about " + report.Count(rounded(minutes), "minute")
	default:
		return "about " + report.Count(rounded(minutes/60), "hour")
	}
}

// Heading names the round.
func (s *Status) Heading() string {
	switch {
	case s.Share.Round == 0:
		return "No round yet"
	case s.Team != nil && !s.Team.Open:
		return fmt.Sprintf("Round %d, closed", s.Share.Round)
	}
	return fmt.Sprintf("Round %d", s.Share.Round)
}

// Connected counts the raters who are connected.
func (s *Status) Connected() (count int) {
	for _, m := range s.Team.Raters {
		if m.Connected {
			count++
		}
	}
	return count
}

// Row is one rater in the table of a lead's status.
type Row struct {
	Name, Done, Pace, State string
	Connected               bool
}

// Rows lists the raters, those who are connected first.
func (s *Status) Rows() (rows []Row) {
	var away []Row
	for _, m := range s.Team.Raters {
		row := Row{Name: m.Name, Done: report.Thousands(m.Labeled), State: s.state(m), Connected: m.Connected}
		if m.Left > 0 {
			row.Done += "/" + report.Thousands(m.Labeled+m.Left)
		}
		if m.Seconds > 0 {
			row.Pace = fmt.Sprintf("%.0f s each", max(1, m.Seconds))
		}
		if m.Connected {
			rows = append(rows, row)
		} else {
			away = append(away, row)
		}
	}
	return append(rows, away...)
}

func (s *Status) state(m record.Member) string {
	var words []string
	switch {
	case m.Connected:
		words = append(words, "connected")
	case m.Revoked:
		words = append(words, "revoked")
	case !m.Last.IsZero():
		words = append(words, ago(s.Now.Sub(m.Last)))
	case m.Invited:
		words = append(words, "invited")
	case m.Labeled > 0:
		words = append(words, "imported")
	}
	if m.Excluded {
		words = append(words, "excluded")
	}
	if m.Lead {
		words = append(words, "lead")
	}
	if m.Skipped > 0 {
		words = append(words, report.Thousands(m.Skipped)+" skipped")
	}
	return strings.Join(append(words, m.Groups...), ", ")
}

func ago(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h ago", int(d.Hours()))
	}
	return fmt.Sprintf("%d days ago", int(d.Hours()/24))
}
