package ingest

import (
	"cmp"
	"context"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
)

// Items reads the files' items into memory, for a use outside any study. It also returns lines on what was read.
func (src *Source) Items(ctx context.Context) (items []record.Item, lines []string, err error) {
	files, err := src.open(dataset.Items, nil)
	if err != nil {
		return nil, nil, err
	}
	defer dataset.CloseAll(files)
	keep := func(item *record.Item, _ int) error {
		item.Prompt, item.Digest = item.Hashes()
		items = append(items, *item)
		return nil
	}
	r := &run{ctx: ctx, source: src}
	if src.pairing() {
		err = r.readPairs(files, keep)
	}
	for i := 0; !src.pairing() && err == nil && i < len(files); i++ {
		err = r.read(files[i], dataset.Sink{Item: keep})
	}
	if err == nil && len(items) == 0 {
		err = errNoItems(files)
	}
	for _, f := range r.result.Files {
		lines = append(lines, f.Lines()...)
	}
	return items, append(lines, r.result.Notes...), err
}

// AddItems imports items that came from these files, and fills in their numbers. They join no round.
func AddItems(s *study.Study, files []string, items []*record.Item) error {
	batch, err := s.Store.BeginImport(files...)
	if err != nil {
		return err
	}
	defer batch.Close()
	known, err := newCatalogue(s, batch, &Result{})
	if err != nil {
		return err
	}
	for i := 0; err == nil && i < len(items); i++ {
		err = known.add(items[i], files[0], 0)
		items[i].No = known.numbers[items[i].ID]
	}
	if err := cmp.Or(err, known.writer.finish()); err != nil {
		return err
	}
	_, err = batch.Publish(nil)
	return err
}
