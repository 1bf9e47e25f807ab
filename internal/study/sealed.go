package study

import (
	"slices"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Envelope holds the votes of a pair session that are saved but not yet revealed. They are not in the
// log, so no view of the study can show them. Once its time is up, they enter it as ordinary labels.
type Envelope struct {
	Until   time.Time `json:"until"`
	Ballots []Ballot  `json:"ballots"`
}

var envelopes = store.Table[Envelope]{Name: "sealed"}

const envelopeKey = "pair"

// Sealed reads the study's one envelope, which may be empty.
func Sealed(tx *store.Tx) (Envelope, error) {
	e, _, err := envelopes.Get(tx, envelopeKey)
	return e, err
}

// Seal writes the envelope.
func (e *Envelope) Seal(tx *store.Tx) error {
	if len(e.Ballots) == 0 {
		return envelopes.Delete(tx, envelopeKey)
	}
	return envelopes.Put(tx, envelopeKey, *e)
}

// Find returns a rater's ballot, or nil.
func (e *Envelope) Find(rater string) *Ballot {
	at := slices.IndexFunc(e.Ballots, func(b Ballot) bool { return record.RaterKey(b.Rater) == record.RaterKey(rater) })
	if at < 0 {
		return nil
	}
	return &e.Ballots[at]
}

// Empty casts every ballot in the envelope. Those named are about to see the answers. A rater who had labeled
// the item counts as exposed too, so that no session, however it ends, changes a blind label.
func (e *Envelope) Empty(tx *store.Tx, seeing ...string) error {
	for _, b := range e.Ballots {
		exposed := slices.ContainsFunc(seeing, func(name string) bool { return record.RaterKey(name) == record.RaterKey(b.Rater) })
		var err error
		if b.Retired, err = Retired(tx, b.Version); err != nil {
			return err
		}
		for _, a := range b.Answers {
			before, err := lastLabel(tx, &b, a.Criterion)
			if err != nil {
				return err
			}
			exposed = exposed || before.Seq != 0
		}
		if err := b.Cast(tx, exposed); err != nil {
			return err
		}
	}
	e.Ballots = nil
	return e.Seal(tx)
}

// releaseExpired saves to the log the votes of a pair session that ran out before their reveal.
func (s *Study) releaseExpired() error {
	var e Envelope
	var expired bool
	look := func(tx *store.Tx) (err error) {
		e, err = Sealed(tx)
		expired = len(e.Ballots) > 0 && !e.Until.After(s.Now())
		return err
	}
	if err := s.Store.View(look); err != nil || !expired {
		return err
	}
	return s.Store.Update(func(tx *store.Tx) error {
		if err := look(tx); err != nil || !expired {
			return err
		}
		return e.Empty(tx)
	})
}
