package study

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Actor is someone using the study. What they write carries their name, and for someone
// signed in over SSH, every transaction first checks that their invitation still stands.
type Actor struct {
	Study *Study
	// Name is empty for a lead at the command line who has not said who they are.
	Name string

	invitation *Invitation     // as it was at sign-in; nil at the command line
	link       context.Context // of a session over SSH
}

// As acts for someone at the local command line, who is always a lead.
func (s *Study) As(rater string) *Actor { return &Actor{Study: s, Name: strings.TrimSpace(rater)} }

// Remote reports whether the actor came in over SSH.
func (a *Actor) Remote() bool { return a.invitation != nil }

// Lead reports whether the actor runs the study.
func (a *Actor) Lead() bool { return !a.Remote() || a.invitation.Lead }

// ErrLeadsOnly refuses a rater what only a lead may do.
var ErrLeadsOnly = errors.New("only a lead of this study can do that")

// RequireLead refuses anyone who is not, or is no longer, a lead.
func (a *Actor) RequireLead() error {
	if !a.Lead() {
		return ErrLeadsOnly
	}
	return a.View(func(*store.Tx) error { return nil })
}

// View is store.View for this actor.
func (a *Actor) View(fn func(*store.Tx) error) error { return a.Study.Store.View(a.admitted(fn)) }

// Update is store.Update for this actor.
func (a *Actor) Update(fn func(*store.Tx) error) error { return a.Study.Store.Update(a.admitted(fn)) }

// Append adds an event under the actor's name. Its Source, unless set, says how they are connected.
func (a *Actor) Append(tx *store.Tx, e *record.Event) error {
	if e.Rater = a.Name; e.Source == record.FromTerminal && a.Remote() {
		e.Source = record.FromSSH
	}
	return tx.Append(e)
}

const maxNameLength = 64

// CheckName refuses what cannot be a rater's name.
func CheckName(name string) error {
	name = strings.TrimSpace(name)
	odd := func(r rune) bool { return !unicode.IsGraphic(r) || r == '/' || r == ',' }
	if name == "" || utf8.RuneCountInString(name) > maxNameLength || strings.ContainsFunc(name, odd) {
		return problem.New("%q cannot be a rater's name", name).Fix("use 1 to %d characters, with no slash or comma", maxNameLength)
	}
	return nil
}
