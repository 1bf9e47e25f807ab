package ingest

import (
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// readPairs makes preference items of the files' responses. Labels beside them are of single responses, and stay out.
func (r *run) readPairs(files []*dataset.File, take func(item *record.Item, line int) error) error {
	pairer, err := dataset.NewPairer()
	if err != nil {
		return err
	}
	defer pairer.Close()
	for _, f := range files {
		if !f.Holds(dataset.Items) {
			return problem.New("it holds no responses to pair").At(f.Name(), 0).Fix("import it afterwards, without --pairs")
		}
		err := r.read(f, dataset.Sink{Item: func(item *record.Item, line int) error {
			if len(item.Responses) != 1 {
				return problem.New("this item is a pair already").At(f.Name(), line).Fix("import the file without --pairs and --baseline")
			}
			if len(item.Models) == 0 {
				r.result.note("%s names no model, so its responses go by the file's name.", f.Name())
				return pairer.Add(item, dataset.Stem(f.Name()))
			}
			return pairer.Add(item, item.Models[0])
		}})
		if err != nil {
			return err
		}
	}
	made := 0
	err = pairer.Each(r.source.Baseline, func(pair *record.Item) error {
		if made++; r.ctx.Err() != nil {
			return r.ctx.Err()
		}
		return take(pair, 0)
	})
	r.result.note("Made %s.", dataset.Count(made, "pair"))
	if pairer.Alone > 0 {
		r.result.note("Left out, with nothing to be paired with: %s.", dataset.Count(pairer.Alone, "response"))
	}
	if pairer.Repeats > 0 {
		r.result.note("Left out, since the model had answered that prompt before: %s.", dataset.Count(pairer.Repeats, "response"))
	}
	return err
}
