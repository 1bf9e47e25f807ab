package app

import (
	"cmp"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
)

// LabelSource reads labels afresh, with the options that their viewer's report must be built with.
type LabelSource func(unblind bool) (*report.Data, report.Options, error)

// StudyLabels reads a study's labels as the actor may see them. A report built from them
// records an exposure for every item whose labels it hands out.
func StudyLabels(a *study.Actor) LabelSource {
	return func(unblind bool) (*report.Data, report.Options, error) {
		results, err := a.Results(unblind)
		if err != nil {
			return nil, report.Options{}, err
		}
		config := a.Study.Settings()
		name := cmp.Or(config.Title, "Results")
		if !results.Sight.HideModels { // a folder may be named after a model
			name = cmp.Or(config.Title, a.Study.Name())
		}
		data := report.FromLedger(name, results.Ledger)
		data.Reveal, data.Text = results.Reveal, results.Items
		data.Mask, err = results.Mask()
		return data, report.Options{Settings: *config, Sight: results.Sight}, err
	}
}
