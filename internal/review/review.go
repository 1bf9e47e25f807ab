// Package review finds what raters disagree on, shows it to a reviewer, and records what they decide.
package review

import (
	"errors"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// Filter narrows a review. The zero Filter takes everything.
type Filter = report.Filter

// Review is one reviewer's way through a study's disagreements. Its calls must come one at a time.
type Review struct {
	actor   *study.Actor
	lookout *study.Lookout
	filter  Filter
	unblind bool

	whole *report.Report // as of the last Agenda
	// last is the case in front of the reviewer. What they do is saved against it, whatever has changed since.
	last *Opened
}

// For begins a review. A lead may unblind, which is recorded, to see the items that they have yet to label.
func For(actor *study.Actor, filter Filter, unblind bool) (*Review, error) {
	if err := study.CheckName(actor.Name); err != nil {
		return nil, problem.New("a review needs to know who you are").Fix("add --as NAME")
	}
	if unblind && !actor.Lead() {
		return nil, study.ErrLeadsOnly
	}
	return &Review{actor: actor, lookout: actor.Lookout(), filter: filter, unblind: unblind}, nil
}

// Unblind is For's unblind, from the next Agenda on. For anyone but a lead it does nothing.
func (r *Review) Unblind() { r.unblind = r.actor.Lead() }

// Case implements the review screen's Source, as do the methods below.
func (r *Review) Case(key blind.CaseKey) (blind.Case, error) {
	opened, err := r.Open(key)
	return opened.Case, err
}

// inFront is the case as the reviewer last saw it.
func (r *Review) inFront(key blind.CaseKey) (*Opened, error) {
	if r.last == nil || r.last.Case.CaseKey != key {
		if _, err := r.Open(key); err != nil {
			return nil, err
		}
	}
	return r.last, nil
}

func (r *Review) change(key blind.CaseKey, write func(*store.Tx, *Opened) error) (blind.Case, error) {
	opened, err := r.inFront(key)
	if err != nil {
		return blind.Case{}, err
	}
	if err := r.actor.Update(func(tx *store.Tx) error { return write(tx, opened) }); err != nil {
		return blind.Case{}, err
	}
	return r.show(key)
}

func (r *Review) event(kind record.Kind, o *Opened) *record.Event {
	return &record.Event{
		Kind: kind, Item: o.Item, Criterion: o.Case.Criterion().ID, Round: o.Case.Round, Version: o.Version,
		Rater: r.actor.Name, Source: r.source(), Time: r.actor.Study.Now(),
	}
}

func (r *Review) source() record.Source {
	if r.actor.Remote() {
		return record.FromSSH
	}
	return record.FromTerminal
}

// Comment adds to the discussion of a case.
func (r *Review) Comment(key blind.CaseKey, text string) (blind.Case, error) {
	return r.change(key, func(tx *store.Tx, o *Opened) (err error) {
		e := r.event(record.KindComment, o)
		if e.Note, err = blind.CheckRemark(text); err != nil {
			return err
		}
		return tx.Append(e)
	})
}

// Decide settles a case, or agrees to differ.
func (r *Review) Decide(key blind.CaseKey, d blind.Decision) (blind.Case, error) {
	return r.change(key, func(tx *store.Tx, o *Opened) error {
		e := r.event(record.KindSettlement, o)
		if err := Fill(e, &o.View, o.Case.Criterion(), d); err != nil {
			return err
		}
		_, err := Record(tx, e, o.Knew)
		return err
	})
}

// Reopen withdraws the decision on a case.
func (r *Review) Reopen(key blind.CaseKey) (blind.Case, error) {
	return r.change(key, func(tx *store.Tx, o *Opened) error {
		e := r.event(record.KindSettlement, o)
		e.Undo = true
		_, err := Record(tx, e, o.Knew)
		return err
	})
}

// Relabel changes the reviewer's own answers. Their blind ones stand, and these count after discussion.
func (r *Review) Relabel(key blind.CaseKey, vote blind.Vote) (blind.Case, error) {
	return r.change(key, func(tx *store.Tx, o *Opened) error {
		if o.Case.Mine == nil {
			return errors.New("you have no label on this item to change")
		}
		b := study.Ballot{Rater: r.actor.Name, Item: o.Item, Round: o.MyRound, Version: o.Version, Source: r.source(), Time: r.actor.Study.Now()}
		if err := b.Fill(&o.View, o.Case.Criteria, vote); err != nil {
			return err
		}
		return b.Cast(tx, true)
	})
}

// Suggest changes the rubric, or proposes to.
func (r *Review) Suggest(key blind.CaseKey, s blind.Suggestion) (applied bool, err error) {
	opened, err := r.inFront(key)
	if err != nil {
		return false, err
	}
	return revise.Suggest(r.actor, opened.Item, &opened.View, s)
}
