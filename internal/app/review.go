package app

import (
	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/proposals"
	reviewscreen "github.com/jury/jury/tui/review"
	"github.com/jury/jury/tui/screen"
)

// Review is the review screen of a study, with every case that the actor may see.
func Review(a *study.Actor) screen.Screen {
	source, err := review.For(a, review.Filter{}, false)
	if err != nil {
		return screen.Trouble(err)
	}
	return ReviewOf(a, source, reviewscreen.Options{})
}

// ReviewOf is Review for a part of the cases.
func ReviewOf(a *study.Actor, source *review.Review, options reviewscreen.Options) screen.Screen {
	options.Title, options.Reviewer, options.Proposals = a.Study.Settings().Title, a.Name, proposalsFor(a)
	if a.Lead() {
		options.Unblind = source.Unblind
	}
	return reviewscreen.New(source, options)
}

// Proposals is the screen on which a lead applies raters' changes to the rubric.
func Proposals(a *study.Actor) screen.Screen {
	return proposals.New(proposals.Source{
		List:    func() (blind.Proposals, error) { return revise.List(a) },
		Apply:   func(number int) error { return revise.Apply(a, number) },
		Decline: func(number int) error { return revise.Decline(a, number) },
	})
}

// proposalsFor is nil unless the actor is a lead.
func proposalsFor(a *study.Actor) func() screen.Screen {
	if !a.Lead() {
		return nil
	}
	return func() screen.Screen { return Proposals(a) }
}
