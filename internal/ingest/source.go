// Package ingest brings files into a study, all or nothing.
package ingest

import (
	"errors"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// Source is some files, and how to read them. Only Paths is needed.
type Source struct {
	Paths   []string
	Options dataset.Options

	// Pairs turns several models' responses to the same prompts into preference items:
	// every pair of models or, with a Baseline, each other model against that one.
	Pairs    bool
	Baseline string

	// Rename maps the files' criteria to the rubric's. Those mapped to dataset.None are left out.
	Rename map[string]string
	// Round is the round that labels belong to, whatever the files say.
	Round int

	// Pick, if set, is asked for the fields of a file in which they are unclear, once for each file.
	Pick func(*dataset.Unclear) (dataset.Fields, error)
	// Progress, if set, is told the share of a file read so far. It is called often.
	Progress func(file string, share float64)

	picked map[string]dataset.Fields
}

func (src *Source) pairing() bool { return src.Pairs || src.Baseline != "" }

func (src *Source) open(want dataset.Kind, criteria []string) ([]*dataset.File, error) {
	options := src.Options
	options.Want, options.Criteria = want, criteria
	if src.pairing() && options.Turn == 0 {
		options.Turn = 1 // from the second turn on, each model answers a conversation of its own
	}
	for name := range src.Rename {
		options.Criteria = append(options.Criteria, name)
	}
	if src.Pick == nil {
		return dataset.OpenAll(src.Paths, options, nil)
	}
	return dataset.OpenAll(src.Paths, options, func(unclear *dataset.Unclear) (dataset.Fields, error) {
		if fields, ok := src.picked[unclear.File]; ok {
			return fields, nil
		}
		fields, err := src.Pick(unclear)
		if err == nil {
			if src.picked == nil {
				src.picked = map[string]dataset.Fields{}
			}
			src.picked[unclear.File] = fields
		}
		return fields, err
	})
}

// Responses tells from the first item whether the files hold single responses (1) or pairs (2),
// so that a fitting rubric can be offered.
func (src *Source) Responses() (int, error) {
	files, err := src.open(0, nil)
	if err != nil {
		return 0, err
	}
	defer dataset.CloseAll(files)
	errFound := errors.New("found")
	for _, f := range files {
		responses := 2
		err := f.Items(func(item *record.Item, _ int) error {
			if !src.pairing() {
				responses = len(item.Responses)
			}
			return errFound
		})
		if errors.Is(err, errFound) {
			return responses, nil
		} else if err != nil {
			return 0, err
		}
	}
	return 0, errNoItems(files)
}

func errNoItems(files []*dataset.File) error {
	err := problem.New("there are no responses to label here").At(files[0].Name(), 0)
	if files[0].Holds(dataset.Labels) && !files[0].Holds(dataset.Items) {
		return err.Fix("it holds labels: name the file of responses too, or see how they agree with: jury report FILE")
	}
	return err.Fix("give a file with the fields id, prompt, response and model, or name its fields with flags (see --help)")
}
