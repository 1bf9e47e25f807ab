package app

import (
	"strings"

	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	roundsscreen "github.com/jury/jury/tui/rounds"
	"github.com/jury/jury/tui/screen"
)

// Rounds is the screen on which a lead compares rounds, closes one and opens the next.
func Rounds(a *study.Actor) screen.Screen {
	return roundsscreen.New(studyRounds{a}, a.Study.Settings().Title)
}

type studyRounds struct{ actor *study.Actor }

func (s studyRounds) History() (h roundsscreen.History, err error) {
	_ = s.actor.Study.Reload() // its error belongs to New
	outcomes, err := rounds.List(s.actor)
	for _, o := range outcomes {
		r := roundsscreen.Round{Number: o.Number, Open: o.Open(), Extendable: o.Extendable(), ResultsOpen: o.ResultsOpen, State: o.State(), Setup: o.Setup(), Changes: o.Changes}
		for _, a := range o.Agreement {
			r.Agreement = append(r.Agreement, roundsscreen.Agreement{Criterion: a.Criterion, Figures: a.Words()})
		}
		h.Rounds = append(h.Rounds, r)
	}
	if len(outcomes) > 0 {
		h.Changes = rubrics.Diff(outcomes[len(outcomes)-1].Rubric, s.actor.Study.EditedRubric())
	}
	return h, err
}

func (s studyRounds) New(r roundsscreen.Request) (string, error) {
	opened, err := rounds.New(s.actor, rounds.Plan{Size: r.Size, By: r.By, Raters: r.Raters, Items: r.Items, Where: r.Where, Seed: r.Seed, Repeat: r.Repeat})
	return strings.Join(opened.Lines(), " "), err
}

func (s studyRounds) Extend(size int) (string, error) {
	extended, err := rounds.Extend(s.actor, size)
	return strings.Join(extended.Lines(), " "), err
}

func (s studyRounds) Close() error {
	_, err := rounds.Close(s.actor)
	return err
}

func (s studyRounds) OpenResults(open bool) error {
	_, err := rounds.OpenResults(s.actor, open)
	return err
}
