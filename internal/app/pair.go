package app

import (
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/study"
	pairscreen "github.com/jury/jury/tui/pair"
	"github.com/jury/jury/tui/screen"
)

// Pair joins the open pair session, or waits for one. A lead can start one from there.
func Pair(a *study.Actor) screen.Screen {
	seat, err := pair.NewSeat(a)
	if err != nil {
		return screen.Trouble(err)
	}
	return PairAt(a, seat)
}

// PairAt is Pair for a seat that several raters may share.
func PairAt(a *study.Actor, seat *pair.Seat) screen.Screen {
	return pairscreen.New(seat, pairscreen.Options{Title: a.Study.Settings().Title, Proposals: proposalsFor(a)})
}
