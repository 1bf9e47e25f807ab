package pair

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// ErrReplaced tells someone who was away that their session is gone.
var ErrReplaced = errors.New("this pair session has ended, and another has started")

// Seat is one keyboard at a session. It joins the open session, or else the next one to open. Calls come
// one at a time. Each is on disk when it returns nil, and gives the meeting as it then stands.
type Seat struct {
	actor *study.Actor
	names []string // of all who take turns here, the actor first

	session string // the one joined
	left    bool
}

// NewSeat seats the actor and any others who take turns at the same keyboard, which must be a local one.
func NewSeat(actor *study.Actor, others ...string) (*Seat, error) {
	if actor.Name == "" {
		return nil, problem.New("a pair session needs to know who you are").Fix("add --as NAME, or --raters A,B to take turns at this keyboard")
	}
	seat := &Seat{actor: actor}
	for _, name := range append([]string{actor.Name}, others...) {
		if err := seat.add(name); err != nil {
			return nil, err
		}
	}
	return seat, nil
}

func (s *Seat) add(name string) error {
	if err := study.CheckName(name); err != nil || among(s.names, name) {
		return err
	}
	if s.actor.Remote() && len(s.names) > 0 {
		return errors.New("over SSH, each rater signs in under their own name")
	}
	s.names = append(s.names, strings.TrimSpace(name))
	return nil
}

// Add seats one more rater at this keyboard.
func (s *Seat) Add(name string) (blind.Meeting, error) {
	if err := s.add(name); err != nil {
		return blind.Meeting{}, err
	}
	return s.Stay()
}

// Changes signals whenever there may be something new to look at.
func (s *Seat) Changes(ctx context.Context) <-chan struct{} { return s.actor.Study.Store.Watch(ctx) }

// Look writes only to join, to record an exposure, or to close a session that has run out.
func (s *Seat) Look() (m blind.Meeting, err error) {
	_ = s.actor.Study.Reload() // a lead's half-made edit must not stop a session
	mustWrite := false
	err = s.actor.View(func(tx *store.Tx) error {
		r, err := enter(s.actor.Study, tx)
		if err != nil {
			return err
		}
		unexposed := func(name string) bool { return !among(r.item().Seen, name) }
		joining := s.session == "" && r.openAt(r.now)
		if mustWrite = joining || s.session == r.ID && (r.ranOut() || r.showsAnswers() && slices.ContainsFunc(s.names, unexposed)); mustWrite {
			return nil
		}
		m, err = s.meeting(r, s.session)
		return err
	})
	if mustWrite {
		return s.update(nil)
	}
	return m, err
}

// Stay keeps the seat's raters present and the session alive, and stops waiting for those who have gone.
func (s *Seat) Stay() (blind.Meeting, error) { return s.do(nil) }

// Leave lets the others go on without the seat's raters. Their sealed votes still count.
func (s *Seat) Leave() error {
	if s.left {
		return nil
	}
	s.left = true
	return s.actor.Update(func(tx *store.Tx) error {
		r, err := enter(s.actor.Study, tx)
		if err != nil || r.ID != s.session || !r.openAt(r.now) {
			return err
		}
		for _, name := range s.names {
			r.setPresent(name, r.now)
		}
		return errors.Join(r.revealIfAllIn(), r.save())
	})
}

// Start opens a session of the usual kind, unless there is one, and joins it.
func (s *Seat) Start() (blind.Meeting, error) {
	if err := Start(s.actor, Plan{}); err != nil && !errors.Is(err, ErrOpen) {
		return blind.Meeting{}, err
	}
	return s.Look()
}

func (s *Seat) do(act func(*room) error) (blind.Meeting, error) {
	_ = s.actor.Study.Reload()
	return s.update(act)
}

func (s *Seat) update(act func(*room) error) (m blind.Meeting, err error) {
	if s.left {
		return m, errors.New("you have left this session")
	}
	var joined string
	err = s.actor.Update(func(tx *store.Tx) error {
		r, err := enter(s.actor.Study, tx)
		if err != nil {
			return err
		}
		if joined = s.session; joined == "" && r.openAt(r.now) {
			joined = r.ID
		}
		switch {
		case joined == "" || joined != r.ID || !r.running():
			if act != nil {
				return errors.New("the session is over, so that was not saved")
			}
		case r.ranOut() && act == nil:
			err = errors.Join(r.end(), r.save())
		case r.ranOut():
			err = errors.New("the session ran out while nobody was in it, so that was not saved")
		default:
			err = s.take(r, act)
		}
		if err == nil {
			m, err = s.meeting(r, joined)
		}
		return err
	})
	if err == nil {
		s.session = joined
	}
	return m, err
}

func (s *Seat) take(r *room, act func(*room) error) error {
	r.Until = r.now.Add(lifetime)
	for _, name := range s.names {
		r.setPresent(name, r.now.Add(presentFor))
	}
	if r.showsAnswers() {
		if err := r.expose(s.names...); err != nil {
			return err
		}
	}
	if act != nil {
		if err := act(r); err != nil {
			return err
		}
	}
	return errors.Join(r.revealIfAllIn(), r.save())
}
