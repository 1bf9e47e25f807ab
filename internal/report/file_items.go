package report

import (
	"hash/maphash"
	"strings"
	"unicode/utf8"

	"github.com/jury/jury/internal/record"
)

const (
	batchSize = 4096
	// chunkSize bounds the pieces that rows grow in, so that a million are never copied to make room.
	chunkSize = 1 << 15
)

// fileItems numbers a file's items and keeps its rows. It works beside the goroutine that parses
// the file, which hands it batches; its results may be read once close has returned.
type fileItems struct {
	ids     *idTable
	heads   []record.Head // by item, as far as any has one
	texts   []record.Text // likewise
	unknown int           // items that were first met in a label

	_          cacheLine
	batch      []sighting
	full, free chan []sighting
	done       chan struct{}
}

// cacheLine keeps what the two goroutines write apart, so that their cores do not fight over it.
type cacheLine [128]byte

// sighting is an item, or a label on one.
type sighting struct {
	id           string
	item         *record.Item // for a label, whatever its row says of the item; may be nil
	series       *fileSeries  // nil unless it is a label
	rater, value int32
}

func newFileItems() *fileItems {
	const batches = 4
	f := &fileItems{ids: newIDTable(), full: make(chan []sighting, batches), free: make(chan []sighting, batches), done: make(chan struct{})}
	for range batches - 1 {
		f.free <- nil
	}
	go func() {
		defer close(f.done)
		for batch := range f.full {
			for i := range batch {
				f.take(&batch[i])
			}
			f.free <- batch[:0]
		}
	}()
	return f
}

func (f *fileItems) add(s sighting) {
	if f.batch = append(f.batch, s); len(f.batch) == batchSize {
		f.full <- f.batch
		f.batch = <-f.free
	}
}

func (f *fileItems) close() {
	f.full <- f.batch
	close(f.full)
	<-f.done
	f.ids.slots = nil
}

func (f *fileItems) take(s *sighting) {
	number, isNew := f.ids.number(s.id)
	if isNew && s.item != nil {
		f.heads = append(padded(f.heads, int(number)), s.item.Head)
	}
	if s.series == nil {
		if isNew {
			f.texts = append(padded(f.texts, int(number)), s.item.Text)
		}
		return
	}
	if isNew {
		f.unknown++
	}
	s.series.rows.add(Row{number, s.rater, s.value})
}

// rowChunks is a list of rows that grows without moving.
type rowChunks struct {
	_    cacheLine
	full [][]Row
	last []Row
	_    cacheLine
}

func (c *rowChunks) add(row Row) {
	if len(c.last) == chunkSize {
		c.full, c.last = append(c.full, c.last), make([]Row, 0, chunkSize)
	}
	c.last = append(c.last, row)
}

// joined gives the rows in one piece, and empties the list.
func (c *rowChunks) joined() []Row {
	rows := make([]Row, 0, len(c.full)*chunkSize+len(c.last))
	for _, chunk := range append(c.full, c.last) {
		rows = append(rows, chunk...)
	}
	*c = rowChunks{}
	return rows
}

func (f *fileItems) addItem(item *record.Item, _ int) error {
	item.Prompt, _ = item.Hashes()
	for _, response := range item.Responses {
		item.Lengths = append(item.Lengths, utf8.RuneCountInString(response))
	}
	f.add(sighting{id: item.ID, item: item})
	return nil
}

// itemOf makes what it can of a label's other columns, if it has any.
func (f *fileItems) itemOf(fields []record.Field) *record.Item {
	if fields == nil {
		return nil
	}
	var model, a, b string
	item := new(record.Item)
	for _, field := range fields {
		switch strings.ToLower(strings.ReplaceAll(field.Name, " ", "_")) {
		case "model":
			model = field.Value
		case "model_a":
			a = field.Value
		case "model_b":
			b = field.Value
		case "prompt", "prompt_id", "question", "question_id":
			item.Prompt = maphash.String(f.ids.seed, field.Value)
		default:
			item.Meta = append(item.Meta, field)
		}
	}
	if a != "" && b != "" {
		item.Models = []string{a, b}
	} else if model != "" {
		item.Models = []string{model}
	}
	return item
}

// fill gives the data its items.
func (f *fileItems) fill(d *Data) {
	ids := f.ids
	d.Items, d.ID = len(ids.ends), func(item int32) string { return string(ids.bytes(item)) }
	if f.heads != nil {
		d.Heads = padded(f.heads, d.Items)
	}
	if f.texts == nil {
		return
	}
	texts := padded(f.texts, d.Items)
	d.Text = func(numbers ...record.ItemNo) ([]record.Item, error) {
		items := make([]record.Item, len(numbers))
		for i, no := range numbers {
			items[i].Text = texts[no-1]
		}
		return items, nil
	}
}

// padded lengthens a list with zeros.
func padded[T any](list []T, length int) []T { return append(list, make([]T, length-len(list))...) }
