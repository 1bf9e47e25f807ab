package ingest

import (
	"cmp"
	"context"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// Import adds what the files hold to a study. want settles unclear files; a tool's output brings
// its raters' labels and its graders' verdicts along with its items. After an error, the study is as it was.
func Import(ctx context.Context, s *study.Study, want dataset.Kind, src *Source) (*Result, error) {
	rubric, _ := s.Rubric()
	files, err := src.open(want, rubric.IDs())
	if err != nil {
		return nil, err
	}
	defer dataset.CloseAll(files)
	return (&run{ctx: ctx, study: s, source: src, want: want}).do(files)
}

// A run is one import.
type run struct {
	ctx    context.Context
	study  *study.Study
	source *Source
	want   dataset.Kind
	pilot  int

	result    Result
	items     *catalogue
	questions *questions
	labels    *labelSet
	verdicts  *verdictSet
}

func (r *run) do(files []*dataset.File) (*Result, error) {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Name()
	}
	batch, err := r.study.Store.BeginImport(names...)
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	if r.items, err = newCatalogue(r.study, batch, &r.result); err != nil {
		return nil, err
	}
	if r.questions, err = newQuestions(r.study, r.source.Rename, &r.result); err != nil {
		return nil, err
	}
	r.labels, r.verdicts = newLabelSet(r), newVerdictSet(r)
	err = r.readAll(files)
	if err := cmp.Or(err, r.items.writer.finish()); err != nil {
		return nil, err
	}
	if len(r.items.known) == 0 {
		return nil, errNoItems(files)
	}
	if err := r.questions.reportLacking(r.want == dataset.Labels && len(r.labels.labels) == 0); err != nil {
		return nil, err
	}
	if err := r.labels.write(batch); err != nil {
		return nil, err
	}
	if err := r.verdicts.prepare(); err != nil {
		return nil, err
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	if r.result.Import, err = batch.Publish(r.enrol); err != nil {
		return nil, err
	}
	return &r.result, r.verdicts.save()
}

func (r *run) enrol(tx *store.Tx) error {
	before, err := tx.LatestRound()
	if err != nil {
		return err
	}
	if err := study.Enrol(tx, r.items.slots, r.pilot); err != nil {
		return err
	}
	if r.result.Round, err = tx.LatestRound(); err != nil {
		return err
	}
	r.result.Enrolled = r.result.Round.Size - before.Size
	return r.labels.rounds.restore(tx, r.items)
}

func (r *run) readAll(files []*dataset.File) error {
	if r.source.pairing() {
		return r.readPairs(files, func(pair *record.Item, _ int) error { return r.items.add(pair, "", 0) })
	}
	// Labels need their items, in whatever order the files were named.
	for _, withItems := range []bool{true, false} {
		for _, f := range files {
			if f.Holds(dataset.Items) != withItems {
				continue
			}
			sink := dataset.Sink{Label: func(l *dataset.Label) error {
				if l.Judge {
					return r.verdicts.take(f, l)
				}
				return r.labels.take(f, l)
			}}
			if withItems {
				sink.Item = func(item *record.Item, line int) error { return r.takeItem(f, item, line) }
			}
			if err := r.read(f, sink); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) takeItem(f *dataset.File, item *record.Item, line int) error {
	// Beside labels, the text is often a shortened copy, there for the rater's sake.
	if r.want != 0 && r.want&dataset.Items == 0 && r.items.recognise(item) {
		return nil
	}
	return r.items.add(item, f.Name(), line)
}

func (r *run) read(f *dataset.File, sink dataset.Sink) error {
	if report := r.source.Progress; report != nil {
		f.OnProgress(func(share float64) { report(f.Name(), share) })
	}
	err := f.ReadContext(r.ctx, sink)
	r.result.Files = append(r.result.Files, f.Summary())
	return err
}
