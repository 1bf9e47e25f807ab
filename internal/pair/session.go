// Package pair runs live calibration sessions. A session is a record in the study, so raters
// in any process can join it, and it outlives each of them.
package pair

import (
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

const (
	// presentFor is how long the others wait for a rater whose link has dropped.
	presentFor = 3 * blind.Heartbeat
	// lifetime is how long a session lasts with nobody in it.
	lifetime = 30 * time.Minute

	maxChat = 200 // lines that the session keeps of one item; the log keeps all
)

// A study has one session at a time.
var sessions = store.Table[session]{Name: "pair"}

const sessionKey = "current"

type session struct {
	ID      string         `json:"id"`
	Host    string         `json:"host"`
	Until   time.Time      `json:"until"`
	Expired bool           `json:"expired,omitempty"`
	Phase   blind.Phase    `json:"phase"`
	Step    int            `json:"step"`
	Members []member       `json:"members"`
	Items   []item         `json:"items"`
	At      int            `json:"at"`
	Passed  []string       `json:"passed,omitempty"` // in this vote
	Chat    []blind.Remark `json:"chat,omitempty"`   // on this item
}

type member struct {
	Name    string    `json:"name"`
	Present time.Time `json:"present"` // until when
}

type item struct {
	No      record.ItemNo `json:"no"`
	Version int           `json:"version,omitempty"` // of the rubric, when its first vote opened
	Poll    int           `json:"poll,omitempty"`
	// Revealed holds the ballots that all may see, in the order cast. The rest are in the study's envelope.
	Revealed []study.Ballot `json:"revealed,omitempty"`
	Blind    int            `json:"blind,omitempty"` // how many of those are from the first vote
	Seen     []string       `json:"seen,omitempty"`  // by whom; their exposure is on record
}

func (s *session) running() bool { return s.Phase != blind.NoSession && s.Phase != blind.Over }

func (s *session) openAt(now time.Time) bool { return s.running() && s.Until.After(now) }

func (s *session) item() *item { return &s.Items[s.At] }

// showsAnswers reports whether the current item has had its first reveal.
func (s *session) showsAnswers() bool {
	return s.Phase == blind.Talking || s.Phase == blind.Voting && s.item().Poll > 1
}

func (s *session) present(now time.Time) (names []string) {
	for _, m := range s.Members {
		if m.Present.After(now) {
			names = append(names, m.Name)
		}
	}
	return names
}

func (s *session) setPresent(name string, until time.Time) {
	at := slices.IndexFunc(s.Members, func(m member) bool { return sameRater(m.Name, name) })
	if at < 0 {
		at, s.Members = len(s.Members), append(s.Members, member{Name: name})
	}
	s.Members[at].Present = until
}

func sameRater(a, b string) bool { return record.RaterKey(a) == record.RaterKey(b) }

func among(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return sameRater(other, name) })
}

// Status is what anyone may know of a session.
type Status struct {
	Open            bool
	Host            string
	Present         []string
	Position, Total int // Position is 0 until it begins
}

// Current reads one small record.
func Current(tx *store.Tx, now time.Time) (Status, error) {
	s, _, err := sessions.Get(tx, sessionKey)
	if err != nil || !s.openAt(now) {
		return Status{}, err
	}
	status := Status{Open: true, Host: s.Host, Present: s.present(now), Total: len(s.Items)}
	if s.Phase != blind.Gathering {
		status.Position = s.At + 1
	}
	return status, nil
}
