package study_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

const twoQuestions = `criteria:
  - {id: first, type: scale, levels: [{value: 1}, {value: 2}]}
  - {id: second, type: scale, levels: [{value: 1}, {value: 2}]}
`

// team is a study with its own clock, in which item N responds "N", and is in Hindi if N is odd.
type team struct {
	*study.Study
	t     testing.TB
	now   time.Time
	items int
}

func newTeam(t testing.TB, items int, settings string) *team {
	t.Helper()
	dir := t.TempDir()
	m := &team{t: t, now: time.Date(2030, 5, 1, 9, 0, 0, 0, time.Local)}
	m.ok(os.WriteFile(filepath.Join(dir, study.SettingsFile), []byte(settings), 0o600))
	var err error
	m.Study, err = study.Create(dir, []byte(twoQuestions))
	m.ok(err)
	m.Now = func() time.Time { return m.now }
	m.ok(m.Store.Update(func(tx *store.Tx) error { // a fixed seed, so that a failure repeats
		return tx.PutRound(record.Round{Number: 1, Seed: 7, Version: 1, Strategy: record.DrawAll, Growing: true})
	}))
	m.add(items)
	return m
}

func (m *team) ok(err error) {
	if m.t.Helper(); err != nil {
		m.t.Fatal(err)
	}
}

func (m *team) add(items int) {
	rows := "id,prompt,response,language\n"
	for range items {
		m.items++
		rows += fmt.Sprintf("i%d,p%[1]d,%[1]d,%s\n", m.items, []string{"ko", "hi"}[m.items%2])
	}
	path := filepath.Join(m.t.TempDir(), "items.csv")
	m.ok(os.WriteFile(path, []byte(rows), 0o600))
	_, err := ingest.Import(m.t.Context(), m.Study, dataset.Items, &ingest.Source{Paths: []string{path}})
	m.ok(err)
}

// invited signs a rater in, as the SSH server would.
func (m *team) invited(name string, lead bool) *study.Actor {
	m.ok(m.Invite(study.Invitation{Name: name, Lead: lead}))
	in, _, err := m.Invitation(name)
	m.ok(err)
	return m.Admit(in)
}

func (m *team) survey() record.Survey {
	survey, err := m.As("").Lookout().Survey()
	m.ok(err)
	return survey
}

// seated is a rater at their desk.
type seated struct {
	*study.Desk
	team *team
	turn blind.Turn
}

func (m *team) seat(a *study.Actor) *seated {
	desk, err := a.Desk()
	m.ok(err)
	s := &seated{Desk: desk, team: m}
	s.take(desk.Turn())
	return s
}

func (s *seated) take(turn blind.Turn, err error) {
	s.team.t.Helper()
	s.team.ok(err)
	s.turn = turn
}

// item is the one in front of the rater, or 0.
func (s *seated) item() int {
	item, _ := strconv.Atoi(strings.Join(s.turn.Card.Responses, ""))
	return item
}

// answer answers the next open question.
func (s *seated) answer(value int) {
	s.take(s.Answer(blind.Answer{Criterion: s.turn.Criteria[s.turn.Open()].ID, Value: rubrics.Number(float64(value))}))
}

// finish gives every open question of the item this answer, and returns the item.
func (s *seated) finish(value int) int {
	item := s.item()
	for s.item() == item {
		s.answer(value)
	}
	return item
}
