package ingest

import (
	"context"
	"fmt"
	"slices"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// Import adds what the files hold to a study. want settles unclear files; a tool's output brings
// its raters' labels along with its items. After an error, the study is as it was.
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

	result Result
	items  *catalogue
	labels *labelSet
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
	if r.labels, err = newLabelSet(r); err != nil {
		return nil, err
	}
	if err := r.readAll(files); err != nil {
		return nil, err
	}
	if len(r.items.known) == 0 {
		return nil, errNoItems(files)
	}
	if err := r.labels.write(batch); err != nil {
		return nil, err
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	r.result.Import, err = batch.Publish(r.enrol)
	return &r.result, err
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
		return r.readPairs(files)
	}
	// Labels need their items, in whatever order the files were named.
	for _, withItems := range []bool{true, false} {
		for _, f := range files {
			if f.Holds(dataset.Items) != withItems {
				continue
			}
			sink := dataset.Sink{Label: func(l *dataset.Label) error { return r.labels.take(f, l) }}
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

// Result is what an import read and added.
type Result struct {
	Files  []dataset.Summary
	Import record.Import // zero if nothing was new
	// Round is the latest round, and Enrolled how many of the new items joined it.
	Round    record.Round
	Enrolled int

	KnownItems, KnownLabels int // were in the study already
	Changed                 int // labels that supersede one with another value
	Missing                 int // labels with no value
	Notes                   []string
}

func (r *Result) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// Lines words the result for the user. They hold the files' own text, unescaped.
func (r *Result) Lines() []string {
	var lines []string
	for _, f := range r.Files {
		lines = append(lines, f.Lines()...)
	}
	lines = append(lines, r.Notes...)
	if r.Missing > 0 {
		lines = append(lines, "Left out for want of a value: "+dataset.Count(r.Missing, "label")+".")
	}
	if known := dataset.Counts(r.KnownItems, r.KnownLabels, 0); known != "" {
		lines = append(lines, "Already in the study: "+known+".")
	}
	if r.Import.Number == 0 {
		return append(lines, "Added nothing.")
	}
	lines = append(lines, fmt.Sprintf("Added %s as import %d.", dataset.Counts(r.Import.Items, r.Import.Labels, 0), r.Import.Number))
	if r.Changed > 0 {
		lines = append(lines, "Superseded by another value: "+dataset.Count(r.Changed, "earlier label")+".")
	}
	if waiting := r.Import.Items - r.Enrolled; waiting > 0 && r.Enrolled > 0 {
		lines = append(lines, fmt.Sprintf("Round %d is a pilot of %s. Draw the next with: jury round new", r.Round.Number, dataset.Count(r.Enrolled, "item")))
	} else if waiting > 0 {
		lines = append(lines, "The new items are in no round yet. Draw one with: jury round new")
	}
	return lines
}
