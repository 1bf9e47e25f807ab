package store_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// filled makes a database with a rubric and so many items, each with one imported label.
func filled(t testing.TB, items int) *store.Store {
	t.Helper()
	db, err := store.Create(filepath.Join(t.TempDir(), "labels.db"))
	must(t, err)
	rubric, _, err := rubrics.Load("quality")
	must(t, err)
	must(t, db.Update(func(tx *store.Tx) error { _, err := tx.PutRubric(rubric); return err }))
	batch := importing(t, db, items)
	defer batch.Close()
	_, err = batch.Publish(nil)
	must(t, err)
	return db
}

func importing(t testing.TB, db *store.Store, items int) *store.Import {
	t.Helper()
	batch, err := db.BeginImport("items.jsonl")
	must(t, err)
	for i := range items {
		item := record.Item{ID: fmt.Sprint("item-", batch.Number(), "-", i), Responses: []string{fmt.Sprint("response ", i)}}
		must(t, batch.AddItem(&item))
		must(t, batch.AddEvent(label("imported", item.No)))
	}
	return batch
}

func label(rater string, item record.ItemNo) record.Event {
	return record.Event{Kind: record.KindLabel, Rater: rater, Item: item, Criterion: "quality", Version: 1, Value: rubrics.Option("good")}
}

func add(db *store.Store, e record.Event) error {
	return db.Update(func(tx *store.Tx) error { return tx.Append(&e) })
}

func reopen(t testing.TB, db *store.Store) *store.Store {
	t.Helper()
	other, err := store.Open(db.Path())
	must(t, err)
	return other
}

func snapshot(t testing.TB, db *store.Store) record.Snapshot {
	t.Helper()
	s, err := db.Snapshot()
	must(t, err)
	return s
}
