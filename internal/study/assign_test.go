package study_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

func TestRatersWhoAskAtOnceNeverShareAnItem(t *testing.T) {
	m := newTeam(t, 60, "raters_per_item: 1")
	got := make([][]int, 6)
	var all sync.WaitGroup
	for rater := range got {
		through := m.Study
		if rater%2 == 0 { // as if from a process of their own
			var err error
			through, err = study.Open(m.Dir)
			m.ok(err)
			through.Now = m.Now
		}
		all.Go(func() {
			for d := m.seat(through.As(fmt.Sprint("r", rater))); d.item() != 0; {
				got[rater] = append(got[rater], d.finish(1))
			}
		})
	}
	all.Wait()
	times := map[int]int{}
	for _, items := range got {
		for _, item := range items {
			times[item]++
		}
	}
	for item := 1; item <= m.items; item++ {
		if times[item] != 1 {
			t.Errorf("item %d was handed out %d times", item, times[item])
		}
	}
}

func TestHowLongAnItemIsKept(t *testing.T) {
	for _, c := range []struct {
		name string
		goes func(ana *seated, cut context.CancelFunc) error
		kept time.Duration
	}{
		{"she quits", func(ana *seated, _ context.CancelFunc) error { return ana.Leave() }, 0},
		{"she quits half way", func(ana *seated, _ context.CancelFunc) error { ana.answer(1); return ana.Leave() }, 5 * time.Minute},
		{"her link drops", func(ana *seated, cut context.CancelFunc) error { cut(); return ana.Leave() }, 5 * time.Minute},
		{"she vanishes", func(*seated, context.CancelFunc) error { return nil }, 15 * time.Minute},
		{"she walks away", func(ana *seated, _ context.CancelFunc) error { return ana.Stay(false) }, 15 * time.Minute},
		{"she is revoked", func(ana *seated, _ context.CancelFunc) error { return ana.team.Revoke("ana") }, 0},
		{"her old session ends after she is back", func(ana *seated, _ context.CancelFunc) error {
			ana.team.seat(ana.team.As("ana"))
			return ana.Leave()
		}, 15 * time.Minute},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newTeam(t, 1, "raters_per_item: 1")
			link, cut := context.WithCancel(t.Context())
			defer cut()
			m.ok(c.goes(m.seat(m.invited("ana", false).During(link)), cut))
			if c.kept > 0 {
				m.now = m.now.Add(c.kept - time.Second)
				if ben := m.seat(m.As("ben")); ben.turn.Stage != blind.Waiting {
					t.Errorf("ben got it early, at stage %d", ben.turn.Stage)
				}
				m.now = m.now.Add(time.Second)
			}
			if m.seat(m.As("ben")).item() != 1 {
				t.Error("it did not return to the queue")
			}
		})
	}
}

func TestAnAnswerAfterTheLeaseRanOutIsStillSaved(t *testing.T) {
	m := newTeam(t, 1, "raters_per_item: 1")
	ana := m.seat(m.As("ana"))
	m.now = m.now.Add(6 * time.Hour)
	m.seat(m.As("ben")).finish(1)
	if ana.finish(2); m.survey().Done != 2 {
		t.Errorf("the survey is %+v", m.survey())
	}
}

func TestATieIsBrokenBySomeoneWhoHasNotSeenTheLabels(t *testing.T) {
	m := newTeam(t, 1, "raters_per_item: 2\ntiebreak: true")
	m.seat(m.As("ana")).finish(1)
	m.seat(m.As("ben")).finish(2)
	m.ok(m.As("cho").Expose(record.SawLabels, 1))
	if m.seat(m.As("cho")).item() != 0 || m.seat(m.As("dee")).item() != 1 {
		t.Error("the item should go to dee, and not to cho")
	}
}

func TestAnExcludedRatersItemsAreHandedOutAgain(t *testing.T) {
	m := newTeam(t, 1, "raters_per_item: 1")
	m.seat(m.As("ana")).finish(1)
	ben := m.seat(m.As("ben"))
	if ben.turn.Stage != blind.Finished {
		t.Fatalf("ben is at stage %d", ben.turn.Stage)
	}
	_, _, err := m.As("").Exclude(record.ExcludeRater, "ana", "", false)
	m.ok(err)
	if ben.take(ben.Turn()); ben.item() != 1 || m.survey().Done != 0 {
		t.Errorf("ben has item %d, and the survey is %+v", ben.item(), m.survey())
	}
}

func TestTheSurveyGivesPaceAndWhoIsAwaited(t *testing.T) {
	m := newTeam(t, 30, "")
	m.invited("ben", false)
	m.invited("cho", true)
	ana := m.seat(m.As("ana"))
	for range 10 {
		m.now = m.now.Add(30 * time.Second)
		ana.finish(1)
	}
	got := m.survey()
	if got.Done != 10 || got.Left != 50 || got.PerHour < 119.9 || got.PerHour > 120.1 {
		t.Errorf("the survey is %+v", got)
	}
	if a, b, c := got.Raters[0], got.Raters[1], got.Raters[2]; a.Seconds != 30 || !a.Connected || a.Left != 20 || b.Left != 30 || b.Connected || c.Expected {
		t.Errorf("the raters are %+v", got.Raters)
	}
	m.now = m.now.Add(time.Hour)
	if got := m.survey(); got.PerHour != 0 || got.Raters[0].Connected {
		t.Errorf("an hour later, the survey is %+v", got)
	}
}

func TestTheStudyRefusesARaterWhatIsForLeads(t *testing.T) {
	m := newTeam(t, 2, "")
	ana := m.invited("ana", false)
	for name, call := range leadsCalls(ana) {
		if err := call(); !errors.Is(err, study.ErrLeadsOnly) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if _, err := ana.Results(false); !errors.Is(err, study.ErrResultsClosed) {
		t.Errorf("with items to go, results gave %v", err)
	}
	m.seat(ana).finish(1)
	_, err := rounds.OpenResults(m.As(""), true)
	m.ok(err)
	results, err := ana.Results(false)
	m.ok(err)
	held := 0
	for _, head := range results.Ledger.Items {
		if _, err := results.Items(head.No); errors.Is(err, study.ErrHeldBack) {
			held++
		}
		if head.Meta != nil || head.ID[0] != '#' {
			t.Errorf("she is given %+v", head)
		}
	}
	if held != 1 {
		t.Errorf("%d items are held back, not the one that she has yet to label", held)
	}
}

func leadsCalls(a *study.Actor) map[string]func() error {
	return map[string]func() error{
		"unblinding":      func() error { _, err := a.Results(true); return err },
		"the survey":      func() error { _, err := a.Lookout().Survey(); return err },
		"agreement":       func() error { _, _, err := a.RecentlyShared(1, 1); return err },
		"excluding":       func() error { _, _, err := a.Exclude(record.ExcludeItem, "i1", "", false); return err },
		"a new round":     func() error { _, err := rounds.New(a, rounds.Plan{}); return err },
		"closing a round": func() error { _, err := rounds.Close(a); return err },
		"opening results": func() error { _, err := rounds.OpenResults(a, true); return err },
		"listing rounds":  func() error { _, err := rounds.List(a); return err },
	}
}

func TestAnEndedInvitationFailsEveryCall(t *testing.T) {
	for how, end := range map[string]func(*team){
		"revoked":  func(m *team) { m.ok(m.Revoke("CHO")) },
		"replaced": func(m *team) { m.invited("cho", false) },
	} {
		m := newTeam(t, 2, "")
		cho := m.invited("cho", true)
		desk := m.seat(cho)
		results, err := cho.Results(true)
		m.ok(err)
		end(m)
		calls := leadsCalls(cho)
		calls["answering"] = func() error {
			_, err := desk.Answer(blind.Answer{Criterion: "first", Value: rubrics.Number(1)})
			return err
		}
		calls["skipping"] = func() error { _, err := desk.Skip(); return err }
		calls["results"] = func() error { _, err := cho.Results(false); return err }
		calls["an item of open results"] = func() error { _, err := results.Items(1); return err }
		for name, call := range calls {
			if err := call(); !errors.Is(err, study.ErrRevoked) {
				t.Errorf("once %s, %s gave %v", how, name, err)
			}
		}
	}
}

func TestARaterCarriesOnWhileARubricEditWaitsForARound(t *testing.T) {
	m := newTeam(t, 2, "")
	ana := m.invited("ana", false)
	m.seat(ana).finish(1)
	edited := strings.Replace(twoQuestions, "{value: 2}", "{value: 2}, {value: 3}", 1)
	m.ok(os.WriteFile(filepath.Join(m.Dir, study.RubricFile), []byte(edited), 0o600))
	m.ok(m.Reload())
	if levels := len(m.seat(ana).turn.Criteria[0].Levels); levels != 2 || m.NeedsRound() == nil {
		t.Errorf("she is offered %d levels, and the edit waits for: %v", levels, m.NeedsRound())
	}
}
