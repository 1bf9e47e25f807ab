package status_test

import (
	"strings"
	"testing"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/status"
	"github.com/jury/jury/metrics"
)

// midway is a lead's status while two invited raters are half done.
func midway() *status.Status {
	rater := func(name string) record.Member {
		return record.Member{Name: name, Invited: true, Expected: true, Labeled: 50, Left: 50}
	}
	return &status.Status{
		Rater: "cho", Share: record.Share{Round: 1, Open: true, Left: 100, SeesResults: true},
		Team: &record.Survey{
			Items: 100, Round: 1, Open: true, RoundItems: 100, Done: 100, Left: 100, PerHour: 243,
			Serving: "127.0.0.1:23234", Raters: []record.Member{rater("ana"), rater("ben")},
		},
		Pulse: report.Pulse{Criterion: "Quality", Summary: report.Summary{Items: 50}, Outcome: metrics.Met},
	}
}

func TestTheNextStep(t *testing.T) {
	type s = *status.Status
	for want, change := range map[string]func(s){
		"Waiting for ana and ben": func(s) {},
		"Stop and calibrate":      func(s s) { s.Pulse.Calibrate = true },
		"until the server runs":   func(s s) { s.Team.Serving = "" },
		"Start labeling: 100":     func(s s) { s.Rater = "Ana" },
		"no rater left for 3":     func(s s) { s.Team.Left, s.Team.Stranded, s.Team.Short = 6, 6, 3 },
		"done. See the results":   func(s s) { s.Team.Left = 0 },
		"done. Settle":            func(s s) { s.Team.Left, s.Pulse.Outcome, s.Pulse.Calibrate = 0, metrics.NotMet, true },
		"Add some to this round": func(s s) {
			s.Team.Left, s.Team.Extendable, s.Pulse.Outcome, s.Pulse.MoreItems = 0, true, metrics.Undecided, 19
		},
		"try it on fresh items":    func(s s) { s.Team.Left, s.Team.Revised, s.Pulse.Outcome = 0, true, metrics.NotMet },
		"Add a second rater":       func(s s) { s.Team.Left, s.Team.Raters, s.Pulse = 0, s.Team.Raters[:1], report.Pulse{} },
		"No round is open, so":     func(s s) { s.Team.Open = false },
		"2 proposed changes":       func(s s) { s.Team.Open, s.Proposals = false, 2 },
		"ana has opened a pair":    func(s s) { s.Team, s.PairHost = nil, "ana" },
		"Your queue is done":       func(s s) { s.Team, s.Share.Left, s.Share.Labeled = nil, 0, 5 },
		"No round is open for you": func(s s) { s.Team, s.Share.Open = nil, false },
	} {
		now := midway()
		if change(now); !strings.Contains(now.Next().Text, want) {
			t.Errorf("got %q, want %q", now.Next().Text, want)
		}
	}
}

func TestPaceIsRounded(t *testing.T) {
	if got := midway().Facts()[2]; got.Text != "240 an hour; about 25 minutes to finish" {
		t.Errorf("got %+v", got)
	}
}
