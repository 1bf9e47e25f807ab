package app

import (
	"cmp"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/tui/results"
	"github.com/jury/jury/tui/screen"
)

// Results is the results screen of a study, as the actor may see it. With unblind, which only a
// lead may ask for and which is recorded, nothing is held back from the start.
func Results(a *study.Actor, unblind bool) screen.Screen {
	read := StudyLabels(a)
	return results.New(func(asked bool) (*report.Data, report.Options, error) { return read(asked || unblind) }, a.Lead())
}

// StudyLabels reads a study's labels as the actor may see them. A report built from them
// records an exposure for every item whose labels it hands out.
func StudyLabels(a *study.Actor) report.Source {
	return func(unblind bool) (*report.Data, report.Options, error) {
		seen, err := a.Results(unblind)
		if err != nil {
			return nil, report.Options{}, err
		}
		config := a.Study.Settings()
		name := cmp.Or(config.Title, "Results")
		if !seen.Sight.HideModels { // a folder may be named after a model
			name = cmp.Or(config.Title, a.Study.Name())
		}
		data := report.FromLedger(name, seen.Ledger)
		data.Reveal, data.Text, data.Warnings, data.Hidden = seen.Reveal, seen.Items, seen.Warnings, seen.Hidden
		if data.Mask, err = seen.Mask(); err == nil && a.Lead() {
			err = addVerdicts(data, verdicts.For(a), seen.Sight)
		}
		return data, report.Options{Settings: *config, Sight: seen.Sight}, err
	}
}

// pulseEvents bounds the work of Pulse to a few milliseconds.
const pulseEvents = 2500

// Pulse is the agreement so far in the latest round, for a lead. It is cheap enough to ask for at
// every change: in a large study, it takes only the items that were shared last.
func Pulse(a *study.Actor) (report.Pulse, error) {
	ledger, all, err := a.RecentlyShared(report.EarlyItems, pulseEvents)
	if err != nil {
		return report.Pulse{}, err
	}
	pulse := report.OfLedger(ledger, a.Study.Settings()).Pulse()
	pulse.Partial = !all
	return pulse, nil
}
