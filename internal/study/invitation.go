package study

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Invitation lets one rater sign in over SSH, with a key or a password.
type Invitation struct {
	Name string `json:"name"`
	Lead bool   `json:"lead,omitempty"`
	// Serial tells this invitation from an earlier one to the same rater.
	Serial       string    `json:"serial"`
	Keys         [][]byte  `json:"keys,omitempty"` // in SSH wire format
	PasswordHash []byte    `json:"password_hash,omitempty"`
	Created      time.Time `json:"created"`
	Revoked      bool      `json:"revoked,omitempty"`
}

// Invitations is keyed by RaterKey.
var Invitations = store.Table[Invitation]{Name: "invitations"}

// ErrRevoked ends what a rater was doing when their invitation was revoked or replaced.
var ErrRevoked = errors.New("your invitation has ended; ask the study's lead for a new one")

// Invite stores an invitation, in place of any that the rater had.
func (s *Study) Invite(in Invitation) error {
	if err := CheckName(in.Name); err != nil {
		return err
	}
	in.Name, in.Serial, in.Created = strings.TrimSpace(in.Name), rand.Text(), s.Now()
	return s.Store.Update(func(tx *store.Tx) error {
		others, err := Invitations.All(tx)
		if err != nil {
			return err
		}
		for _, other := range others {
			shared := slices.ContainsFunc(in.Keys, other.HasKey)
			if shared && record.RaterKey(other.Name) != record.RaterKey(in.Name) {
				return problem.New("that key already signs in %s", other.Name).
					Fix("each rater needs a key of their own, or leave out --key for a password")
			}
		}
		return Invitations.Put(tx, record.RaterKey(in.Name), in)
	})
}

// HasKey reports whether a public key, in wire format, signs this rater in.
func (in *Invitation) HasKey(key []byte) bool {
	return slices.ContainsFunc(in.Keys, func(known []byte) bool { return slices.Equal(known, key) })
}

// Revoke ends a rater's access, and returns the items that they held. Their labels stay.
func (s *Study) Revoke(name string) error {
	key := record.RaterKey(name)
	return s.Store.Update(func(tx *store.Tx) error {
		in, invited, err := Invitations.Get(tx, key)
		if err != nil {
			return err
		}
		held, err := Leases.Keys(tx, key+"/")
		if err != nil {
			return err
		}
		if !invited && len(held) == 0 {
			return problem.New("nobody named %q has been invited", name).Fix("jury status lists the raters")
		}
		for _, name := range append(held, key) {
			lease, _, err := Leases.Get(tx, name)
			if err := errors.Join(err, Glimpse(tx, lease.Items...), Leases.Delete(tx, name)); err != nil {
				return err
			}
		}
		if !invited {
			in.Name = name
		}
		return Invitations.Put(tx, key, Invitation{Name: in.Name, Created: in.Created, Revoked: true})
	})
}

// Invitation finds the invitation that stands for a name, if there is one.
func (s *Study) Invitation(name string) (in Invitation, found bool, err error) {
	err = s.Store.View(func(tx *store.Tx) (err error) {
		in, found, err = Invitations.Get(tx, record.RaterKey(name))
		return err
	})
	return in, found && !in.Revoked, err
}

// Lapsed picks the actors whose invitations have been revoked or replaced since they signed in.
func (s *Study) Lapsed(actors []*Actor) ([]*Actor, error) {
	standing := map[string]bool{} // by Serial
	err := s.Store.View(func(tx *store.Tx) error {
		return s.shared.invitations.Each(tx, Invitations, "", func(in *Invitation) { standing[in.Serial] = !in.Revoked })
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(actors), func(a *Actor) bool { return standing[a.invitation.Serial] }), nil
}

// Admit acts for someone who has proved that they hold an invitation.
func (s *Study) Admit(in Invitation) *Actor { return &Actor{Study: s, Name: in.Name, invitation: &in} }

// During is the actor in one session over SSH. If link ends before they leave, they have been cut off.
func (a *Actor) During(link context.Context) *Actor {
	during := *a
	during.link = link
	return &during
}

func (a *Actor) cutOff() bool { return a.link != nil && a.link.Err() != nil }

func (a *Actor) admitted(fn func(*store.Tx) error) func(*store.Tx) error {
	if !a.Remote() {
		return fn
	}
	return func(tx *store.Tx) error {
		if err := a.checkInvitation(tx); err != nil {
			return err
		}
		return fn(tx)
	}
}

func (a *Actor) checkInvitation(tx *store.Tx) error {
	now, found, err := Invitations.Get(tx, record.RaterKey(a.Name))
	if err == nil && (!found || now.Revoked || now.Serial != a.invitation.Serial) {
		return ErrRevoked
	}
	return err
}
