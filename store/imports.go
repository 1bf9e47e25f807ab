package store

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// A batch is small enough that a rater's save never waits long behind it.
const (
	batchBytes   = 2 << 20
	batchRecords = 4000
)

var (
	imports      = Table[record.Import]{"imports"}
	importStates = Table[importState]{"import-state"}
)

const importStateKey = "state"

// importState says what is published. Items past Items, and events under a number that is not in
// Published, belong to an import that is running or was cut off.
type importState struct {
	Items     int   `json:"items"`
	Begun     int   `json:"begun"`
	Published []int `json:"published"`
	// Unfinished is where the log stood when an import that has not been published or swept began.
	Unfinished *record.Seq `json:"unfinished,omitempty"`
}

func (tx *Tx) importState() (importState, error) {
	state, _, err := importStates.Get(tx, importStateKey)
	return state, err
}

func (s importState) published() []bool {
	published := make([]bool, s.Begun+1)
	published[0] = true
	for _, number := range s.Published {
		published[number] = true
	}
	return published
}

// Imports lists the published imports, oldest first.
func (tx *Tx) Imports() ([]record.Import, error) { return imports.All(tx) }

// RubricAt is the rubric that was in force at a published import, or else the study's first.
func (tx *Tx) RubricAt(number int) (*rubrics.Rubric, error) {
	im, _, err := imports.Get(tx, NumberKey(number))
	if err != nil {
		return nil, err
	}
	return tx.Rubric(max(im.Version, 1))
}

// Import adds items and events in small batches that nobody sees until Publish.
// Only one runs on a study at a time.
type Import struct {
	store  *Store
	lock   *flock.Flock
	record record.Import
	items  int // published before, and added since
	models map[string]bool

	batch   batch
	writing chan error // the batch before, on its way to disk
}

type batch struct {
	first        record.ItemNo
	heads, texts [][]byte
	events       []record.Event
	bytes        int
}

// BeginImport waits for any other import to end. What is read after it returns cannot be outdated by
// another import. Always defer Close.
func (s *Store) BeginImport(files ...string) (*Import, error) {
	im := &Import{store: s, lock: flock.New(s.path+".import.lock", flock.SetPermissions(0o666)), models: map[string]bool{}}
	if err := im.lock.Lock(); err != nil {
		return nil, explain(s.path, err)
	}
	err := s.sweep()
	if err == nil {
		err = s.View(func(tx *Tx) error {
			state, err := tx.importState()
			im.record, im.items = record.Import{Number: state.Begun + 1, Files: files}, state.Items
			return err
		})
	}
	if err != nil {
		_ = im.lock.Close()
		return nil, err
	}
	return im, nil
}

// Number is the import's number.
func (im *Import) Number() int { return im.record.Number }

// AddItem fills in the item's No, Import, Prompt, Digest (unless set) and Lengths, and queues it.
// The caller sees to it that the id is new, and sets Masks.
func (im *Import) AddItem(item *record.Item) error {
	im.items++
	im.record.Items++
	item.No, item.Import = record.ItemNo(im.items), im.record.Number
	if item.Prompt == 0 || item.Digest == 0 {
		item.Prompt, item.Digest = item.Hashes()
	}
	item.Lengths = make([]int, len(item.Responses))
	for i, response := range item.Responses {
		item.Lengths[i] = utf8.RuneCountInString(response)
	}
	for _, model := range item.Models {
		if model != "" && !im.models[model] {
			im.models[strings.Clone(model)] = true
		}
	}
	b, head, text := &im.batch, encodeHead(&item.Head), encodeText(&item.Text)
	if len(b.heads) == 0 {
		b.first = item.No
	}
	b.heads, b.texts = append(b.heads, head), append(b.texts, text)
	return im.grew(len(head) + len(text))
}

// AddEvent queues an event, which may be on an item of this import. Its strings must not change afterwards.
func (im *Import) AddEvent(e record.Event) error {
	e.Import = im.record.Number
	if e.Kind == record.KindLabel && !e.Undo {
		im.record.Labels++
	}
	im.batch.events = append(im.batch.events, e)
	return im.grew(len(e.Note) + len(e.Value.String()))
}

func (im *Import) grew(bytes int) error {
	b := &im.batch
	if b.bytes += bytes; b.bytes < batchBytes && len(b.heads)+len(b.events) < batchRecords {
		return nil
	}
	if err := im.wait(); err != nil {
		return err
	}
	full, written := *b, make(chan error, 1)
	im.batch, im.writing = batch{}, written
	go func() { written <- im.store.Update(func(tx *Tx) error { return im.write(tx, full) }) }()
	return nil
}

func (im *Import) wait() error {
	if im.writing == nil {
		return nil
	}
	defer func() { im.writing = nil }()
	return <-im.writing
}

func (im *Import) write(tx *Tx, b batch) error {
	state, err := tx.importState()
	if err != nil {
		return err
	}
	if number := im.Number(); state.Begun < number {
		state.Begun, state.Unfinished = number, new(tx.Position())
		if err := importStates.Put(tx, importStateKey, state); err != nil {
			return err
		}
	}
	for i := range b.heads {
		key := numberKey(b.first + record.ItemNo(i))
		if err := errors.Join(headsBucket.put(tx, key, b.heads[i]), textsBucket.put(tx, key, b.texts[i])); err != nil {
			return err
		}
	}
	for i := range b.events {
		if err := tx.Append(&b.events[i]); err != nil {
			return err
		}
	}
	return nil
}

// Publish makes the whole import visible in one transaction, in which it also runs with, if not nil.
// An import that added nothing leaves no trace, and does not run with.
func (im *Import) Publish(with func(*Tx) error) (record.Import, error) {
	began := im.writing != nil || len(im.batch.heads)+len(im.batch.events) > 0
	if err := im.wait(); err != nil || !began {
		return record.Import{}, err
	}
	im.record.Time = time.Now()
	return im.record, im.store.Update(func(tx *Tx) error {
		if err := errors.Join(im.write(tx, im.batch), im.publish(tx)); err != nil || with == nil {
			return err
		}
		return with(tx)
	})
}

func (im *Import) publish(tx *Tx) error {
	state, err := tx.importState()
	if err != nil {
		return err
	}
	models, err := tx.Models()
	if err != nil {
		return err
	}
	if _, im.record.Version, err = tx.LatestRubric(); err != nil {
		return err
	}
	models = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(models, maps.Keys(im.models)))))
	state.Items, state.Published, state.Unfinished = im.items, append(state.Published, im.Number()), nil
	tx.index.published = state.published()
	return errors.Join(
		importStates.Put(tx, importStateKey, state),
		modelLists.Put(tx, modelsKey, models),
		imports.Put(tx, NumberKey(im.Number()), im.record))
}

// Close removes whatever was not published, and lets the next import begin.
func (im *Import) Close() error {
	defer im.lock.Close()
	_ = im.wait() // its batch is swept, or was reported by Publish
	return im.store.sweep()
}
