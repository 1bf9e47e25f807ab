package ingest

import (
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

const (
	chunkItems = 500
	chunkBytes = 1 << 20
)

// itemWriter counts masks and stores one chunk of items while the next is being read.
// Nothing else may use the import until finish returns.
type itemWriter struct {
	batch   *store.Import
	maskers map[string]*blind.Masker // by model
	chunk   []*record.Item
	bytes   int
	idle    chan error // holds the outcome of the last chunk while none is being written
}

func newItemWriter(batch *store.Import) *itemWriter {
	w := &itemWriter{batch: batch, maskers: map[string]*blind.Masker{}, idle: make(chan error, 1)}
	w.idle <- nil
	return w
}

func (w *itemWriter) add(item *record.Item) error {
	shallow := *item // the store fills in the head, which the reader may still look at
	w.chunk, w.bytes = append(w.chunk, &shallow), w.bytes+len(item.Context)+len(item.Reference)
	for _, response := range item.Responses {
		w.bytes += len(response)
	}
	for _, m := range item.Messages {
		w.bytes += len(m.Content)
	}
	if len(w.chunk) < chunkItems && w.bytes < chunkBytes {
		return nil
	}
	if err := <-w.idle; err != nil {
		w.idle <- err
		return err
	}
	full := w.chunk
	w.chunk, w.bytes = nil, 0
	go func() { w.idle <- w.write(full) }()
	return nil
}

func (w *itemWriter) finish() error {
	if err := <-w.idle; err != nil {
		return err
	}
	return w.write(w.chunk)
}

func (w *itemWriter) write(items []*record.Item) error {
	for _, item := range items {
		item.Masks = make([]int, len(item.Responses))
		for side, response := range item.Responses {
			item.Masks[side] = len(w.maskerOf(item, side).Find(response))
		}
		if err := w.batch.AddItem(item); err != nil {
			return err
		}
	}
	return nil
}

// maskerOf knows only the response's own model: naming a rival gives nothing away, and the count
// must not depend on which models happened to be imported first.
func (w *itemWriter) maskerOf(item *record.Item, side int) *blind.Masker {
	model := ""
	if side < len(item.Models) {
		model = item.Models[side]
	}
	masker := w.maskers[model]
	if masker == nil {
		if len(w.maskers) == 1000 { // a file may name a model to each item
			clear(w.maskers)
		}
		model = strings.Clone(model)
		masker = blind.NewMasker([]string{model})
		w.maskers[model] = masker
	}
	return masker
}
