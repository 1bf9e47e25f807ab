package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/jury/jury/internal/status"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/home"
	"github.com/jury/jury/tui/screen"
)

// Home is the first screen, at the command line and over SSH. Its doors are a convenience: the
// study itself refuses what the actor may not do.
func Home(a *study.Actor) screen.Screen {
	doors := []home.Door{
		{Key: "r", Place: status.Results, Open: func() screen.Screen { return Results(a, false) }},
	}
	return home.New(&overview{a, a.Lookout()}, doors)
}

// Status is where the study stands, as the actor may see it. It shows no item, so it exposes nobody.
func Status(a *study.Actor) (*status.Status, error) { return (&overview{a, a.Lookout()}).Status() }

type overview struct {
	actor   *study.Actor
	lookout *study.Lookout
}

func (o *overview) Changes(ctx context.Context) <-chan struct{} {
	return o.actor.Study.Store.Watch(ctx)
}

func (o *overview) Status() (*status.Status, error) {
	a, s := o.actor, o.actor.Study
	fault := cmp.Or(s.Reload(), s.NeedsRound())
	share, err := o.lookout.Share()
	now := &status.Status{Title: s.Settings().Title, Rater: a.Name, Remote: a.Remote(), Now: s.Now(), Share: share}
	if err != nil || !a.Lead() {
		return now, err
	}
	if a.Name == "" || share.Left == 0 { // a folder may be named after a model
		now.Title = cmp.Or(now.Title, s.Name())
	}
	team, surveying := o.lookout.Survey()
	now.Team, now.Assignment, now.Fault = &team, status.Assignment(s.Settings()), fault
	now.Pulse, err = Pulse(a)
	return now, errors.Join(surveying, err)
}
