package app

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"

	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/status"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
	"github.com/jury/jury/tui/home"
	"github.com/jury/jury/tui/screen"
)

// Home is the first screen of someone who is known to be the actor. Its doors are a convenience:
// the study itself refuses what they may not do.
func Home(a *study.Actor) screen.Screen { return newOverview(a, true).home() }

// GuessedHome is Home for whoever labeled here last, if anyone has. It makes sure of the name before any work goes under it.
func GuessedHome(a *study.Actor) screen.Screen { return newOverview(a, false).home() }

// Status is where the study stands, as the actor may see it. It shows no item, so it exposes nobody.
func Status(a *study.Actor) (*status.Status, error) { return newOverview(a, true).Status() }

// overview is the study behind one home screen.
type overview struct{ atomic.Pointer[visitor] }

type visitor struct {
	*study.Actor
	lookout *study.Lookout
	certain bool // of the name
}

func newOverview(a *study.Actor, certain bool) *overview {
	var o overview
	o.Store(&visitor{a, a.Lookout(), certain})
	return &o
}

type opener = func(*study.Actor) (screen.Screen, error)

func always(open func(*study.Actor) screen.Screen) opener {
	return func(a *study.Actor) (screen.Screen, error) { return open(a), nil }
}

func (o *overview) home() screen.Screen {
	doors := []home.Door{
		{Key: "l", Place: status.Label, Open: o.named(func(a *study.Actor) (screen.Screen, error) { return Label(a, false) })},
		{Key: "r", Place: status.Results, Open: o.plain(always(func(a *study.Actor) screen.Screen { return Results(a, false) }))},
		{Key: "v", Place: status.Review, Open: o.named(always(Review))},
		{Key: "p", Place: status.Pair, Open: o.named(always(Pair))},
	}
	if o.Load().Lead() {
		doors = append(doors,
			home.Door{Key: "o", Place: status.Rounds, Open: o.plain(always(Rounds))},
			home.Door{Key: "c", Place: status.Proposals, Open: o.plain(always(Proposals))},
			home.Door{Key: "g", Place: status.Judges, Open: o.plain(always(Judges))},
		)
	}
	return home.New(o, doors)
}

func (o *overview) plain(open opener) func() (screen.Screen, error) {
	return func() (screen.Screen, error) { return open(o.Load().Actor) }
}

// named is for a screen that saves work under the visitor's name.
func (o *overview) named(open opener) func() (screen.Screen, error) {
	return func() (screen.Screen, error) {
		switch v := o.Load(); {
		case v.Remote():
			return open(v.Actor)
		case v.certain:
			return AsRater(v.Study, v.Name, open)
		default:
			return AsRater(v.Study, "", func(a *study.Actor) (screen.Screen, error) {
				o.Store(&visitor{a, a.Lookout(), true})
				return open(a)
			})
		}
	}
}

func (o *overview) Changes(ctx context.Context) <-chan struct{} {
	return o.Load().Study.Store.Watch(ctx)
}

func (o *overview) Status() (*status.Status, error) {
	v := o.Load()
	s := v.Study
	fault := cmp.Or(s.Reload(), s.NeedsRound())
	share, err := v.lookout.Share()
	now := &status.Status{Title: s.Settings().Title, Rater: v.Name, Remote: v.Remote(), Now: s.Now(), Share: share}
	err = cmp.Or(err, v.View(func(tx *store.Tx) error {
		session, err := pair.Current(tx, now.Now)
		if session.Open {
			now.PairHost = session.Host
		}
		if err == nil && v.Lead() {
			now.Proposals, err = revise.Waiting(tx)
		}
		return err
	}))
	if err != nil || !v.Lead() {
		return now, err
	}
	if v.Name == "" || share.Left == 0 { // a folder may be named after a model
		now.Title = cmp.Or(now.Title, s.Name())
	}
	team, surveying := v.lookout.Survey()
	judging, faultWithJudges := calibrate.StandingOf(v.Actor) // which must not hide how the raters are doing
	if faultWithJudges == nil && judging.Judges > 0 {
		now.Phase, now.PhaseNext, now.Alerts = string(judging.Phase), judging.Next, judging.Alerts
	}
	now.Team, now.Assignment, now.Fault = &team, status.Assignment(s.Settings()), cmp.Or(fault, faultWithJudges)
	now.Pulse, err = Pulse(v.Actor)
	return now, errors.Join(surveying, err)
}
