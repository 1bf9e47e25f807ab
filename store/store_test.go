package store_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

func TestEventsComeBackAsTheyWent(t *testing.T) {
	db, random := filled(t, 1), rand.New(rand.NewPCG(1, 1))
	text := func() string {
		return []string{"", "plain", "नमस्ते\x00\x1b[2J", "\xff\xfe"}[random.IntN(4)]
	}
	values := []rubrics.Value{
		{}, rubrics.Number(0), rubrics.Number(-2.5), rubrics.Option("no"), rubrics.Set(), rubrics.Set("a", "b"),
		rubrics.Marked(), rubrics.Marked(rubrics.Span{Start: 1, End: 4, Label: "x"}),
	}
	events := make([]record.Event, 500)
	must(t, db.Update(func(tx *store.Tx) error {
		for i := range events {
			events[i] = record.Event{
				Kind: record.Kind(1 + random.IntN(9)), Source: record.Source(random.IntN(5)), Purpose: record.Purpose(random.IntN(4)),
				Item: 1, Supersedes: record.Seq(random.Uint32()), Swapped: random.IntN(2) == 0, Undo: random.IntN(2) == 0,
				Round: random.IntN(300), Version: random.IntN(300), Time: time.UnixMilli(random.Int64N(1 << 42)).UTC(),
				Duration: time.Duration(random.IntN(1e6)) * time.Millisecond, Value: values[random.IntN(len(values))],
				Rater: text(), Criterion: text(), Note: text(), Topic: text(), Target: text(),
			}
			must(t, tx.Append(&events[i]))
		}
		return nil
	}))
	if got := snapshot(t, reopen(t, db)).Events[1:]; !reflect.DeepEqual(got, events) {
		t.Fatal("the events changed on their way through the file")
	}
	_, err := db.Check()
	must(t, err)
}

func TestManyHandlesWriteAtOnce(t *testing.T) {
	db := filled(t, 10)
	const handles, raters, each = 3, 4, 15
	var group sync.WaitGroup
	for h := range handles {
		handle := reopen(t, db)
		for r := range raters {
			group.Go(func() {
				for i := range each {
					if err := add(handle, label(fmt.Sprint("rater", h, r), record.ItemNo(1+i%10))); err != nil {
						t.Error(err)
					}
				}
			})
		}
	}
	group.Wait()
	contents, err := db.Check()
	if must(t, err); contents.Events != 10+handles*raters*each {
		t.Fatalf("the log holds %d events", contents.Events)
	}
}

func TestAFailedUpdateLeavesNothingAndHarmsNoOther(t *testing.T) {
	db, refusal := filled(t, 1), errors.New("no")
	var group sync.WaitGroup
	for i := range 40 {
		group.Go(func() {
			err := db.Update(func(tx *store.Tx) error {
				e := label(fmt.Sprint("rater", i), 1)
				if err := tx.Append(&e); err != nil || i%2 == 0 {
					return err
				}
				return refusal
			})
			if errors.Is(err, refusal) != (i%2 == 1) {
				t.Errorf("update %d gave %v", i, err)
			}
		})
	}
	group.Wait()
	contents, err := db.Check()
	if must(t, err); contents.Events != 1+20 {
		t.Fatalf("the log holds %d events", contents.Events)
	}
}

func TestAnImportIsUnseenUntilPublishedAndGoneIfItIsNot(t *testing.T) {
	db := filled(t, 3)
	batch := importing(t, db, 5000) // several batches reach the disk
	must(t, add(reopen(t, db), label("ana", 1)))
	if s := snapshot(t, db); len(s.Items) != 3 || len(s.Events) != 4 {
		t.Fatalf("during the import: %d items, %d events", len(s.Items), len(s.Events))
	}
	must(t, batch.Close())

	batch = importing(t, db, 2)
	_, err := batch.Publish(nil)
	must(t, errors.Join(err, batch.Close()))
	for _, step := range []func() error{func() error { return nil }, db.Reindex} {
		must(t, step())
		if contents, err := db.Check(); err != nil || contents != (store.Contents{Items: 5, Events: 6}) {
			t.Fatalf("afterwards: %+v, %v", contents, err)
		}
	}
}

func TestWatchHearsOfAnotherHandle(t *testing.T) {
	db := filled(t, 1)
	changes := db.Watch(t.Context())
	must(t, add(reopen(t, db), label("ana", 1)))
	select {
	case <-changes:
	case <-time.After(30 * time.Second):
		t.Fatal("no signal")
	}
}
