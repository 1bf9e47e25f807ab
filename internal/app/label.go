package app

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
	"github.com/jury/jury/tui/label"
	"github.com/jury/jury/tui/screen"
)

// Label is the labeling screen on the actor's queue. With practise, it starts with practice.
func Label(a *study.Actor, practise bool) (screen.Screen, error) {
	desk, err := a.Desk()
	if err != nil {
		return nil, err
	}
	options := labelOptions(a)
	options.Practise = practise
	return label.New(desk, options), nil
}

func labelOptions(a *study.Actor) label.Options {
	config := a.Study.Settings()
	rubric, _ := a.Study.Rubric()
	return label.Options{
		Title: config.Title, Rater: a.Name,
		Warning:   strings.TrimSpace(config.ContentWarning + "\n\n" + rubric.ContentWarning),
		Break:     time.Duration(config.BreakMinutes) * time.Minute,
		Heartbeat: study.Heartbeat, Watch: a.Study.Store.Watch,
		Results:   func() screen.Screen { return Results(a, false) },
		Revisions: func(round int) []string { return revisions(a, round) },
	}
}

// revisions names the changes to the rubric since the round before opened. It gives none of their text.
func revisions(a *study.Actor, round int) (changes []string) {
	now, _ := a.Study.Rubric()
	_ = a.View(func(tx *store.Tx) error { // a store that cannot be read is reported by the desk
		all, err := tx.Rounds()
		if err != nil {
			return err
		}
		before, err := tx.Rubric(all[round-2].Version)
		if before == nil {
			return err
		}
		for _, change := range rubrics.Diff(before, now) {
			changes = append(changes, change.String())
		}
		return nil
	})
	return slices.Compact(changes)
}

// demoItems is how many items give a newcomer figures of their own.
const demoItems = 5

// Demo is the labeling screen on the demo's study. It leads soon to results with nothing held back.
func Demo(a *study.Actor) (screen.Screen, error) {
	desk, err := a.Desk()
	if err != nil {
		return nil, err
	}
	options := labelOptions(a)
	options.Checkpoint, options.Results = demoItems, func() screen.Screen { return Results(a, true) }
	options.Welcome = fmt.Sprintf("Rate %d short responses, three keys each, without knowing which model gave them. "+
		"Then see how well you agree with two other raters.\n\n"+
		"Those two are stand-ins: a language model wrote their labels, and the responses too. Nothing is kept when you quit.", demoItems)
	return label.New(desk, options), nil
}
