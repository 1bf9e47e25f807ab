package store_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/store"
)

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func saved(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "labels.db")
	must(t, os.WriteFile(path, content, 0o666))
	return path
}

// tamper changes a database behind the store's back.
func tamper(t *testing.T, path string, change func(*bolt.Tx) error) {
	t.Helper()
	db, err := bolt.Open(path, 0o666, nil)
	must(t, err)
	must(t, errors.Join(db.Update(change), db.Close()))
}

func TestAFileThatCannotBeUsedIsNamedAndLeftAlone(t *testing.T) {
	whole := contentOf(t, filled(t, 500).Path())
	foreign := filepath.Join(t.TempDir(), "other.db")
	tamper(t, foreign, func(tx *bolt.Tx) error { _, err := tx.CreateBucket([]byte("other")); return err })
	newer := filled(t, 1)
	must(t, newer.Update(func(tx *store.Tx) error {
		return store.Table[map[string]int]{Name: "meta"}.Put(tx, "jury", map[string]int{"format": store.Format + 1})
	}))
	for name, c := range map[string]struct {
		content []byte
		says    string
	}{
		"empty":     {nil, "the file is empty"},
		"text":      {bytes.Repeat([]byte("item,rater\n"), 2000), "damaged"},
		"one page":  {whole[:4096], "damaged"},
		"truncated": {whole[:40_000], "cut short"},
		"foreign":   {contentOf(t, foreign), "not a jury database"},
		"newer":     {contentOf(t, newer.Path()), "a newer jury"},
	} {
		path := saved(t, c.content)
		_, err := store.Open(path)
		if err == nil || !strings.Contains(err.Error(), c.says) || !strings.Contains(err.Error(), path) || problem.Remedy(err) == "" {
			t.Errorf("%s: %v", name, err)
		}
		if !bytes.Equal(contentOf(t, path), c.content) {
			t.Errorf("%s: the file was changed", name)
		}
	}
}

func TestAChangedByteIsFoundOrHarmless(t *testing.T) {
	db := filled(t, 300)
	whole, want := contentOf(t, db.Path()), snapshot(t, db)
	random, found := rand.New(rand.NewPCG(2, 2)), 0
	const metaPages = 2 * 4096 // bbolt falls back on the other one, by design
	for range 300 {
		content, at := bytes.Clone(whole), 0
		for at < metaPages || content[at] == 0 && random.IntN(20) > 0 {
			at = random.IntN(len(content))
		}
		content[at] ^= 1 << random.IntN(8)
		path := saved(t, content)
		hurt, err := store.Open(path)
		if err == nil {
			_, err = hurt.Check()
		}
		if err != nil {
			found++
			_, _, _ = store.Salvage(path) // must not panic either
		} else if got := snapshot(t, hurt); !reflect.DeepEqual(got, want) {
			t.Fatalf("byte %d changed the study unnoticed", at)
		}
	}
	if found < 100 {
		t.Fatalf("only %d of 300 changes were found", found)
	}
}

func TestSalvageReadsAroundADamagedRecord(t *testing.T) {
	db := filled(t, 300)
	tamper(t, db.Path(), func(tx *bolt.Tx) error { return tx.Bucket([]byte("log")).Put([]byte{0, 0, 0, 7}, []byte("noise")) })
	if _, err := db.Check(); !errors.Is(err, store.ErrDamaged) {
		t.Fatal(err)
	}
	rest, lost, err := store.Salvage(db.Path())
	if must(t, err); lost != 1 || len(rest.Events) != 299 {
		t.Fatalf("%d events read, %d lost", len(rest.Events), lost)
	}
}

func TestAMissingEventIsNotTakenForADamagedIndex(t *testing.T) {
	db := filled(t, 20)
	tamper(t, db.Path(), func(tx *bolt.Tx) error { return tx.Bucket([]byte("log")).Delete([]byte{0, 0, 0, 7}) })
	if _, err := db.Check(); !errors.Is(err, store.ErrDamaged) {
		t.Fatal(err)
	}
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	for bucket, key := range map[string][]byte{"marks": {0, 0, 0, 0}, "names": {0, 0, 0, 1}} {
		db := filled(t, 300)
		tamper(t, db.Path(), func(tx *bolt.Tx) error { return tx.Bucket([]byte(bucket)).Put(key, []byte("noise")) })
		if _, err := db.Check(); !errors.Is(err, store.ErrIndex) {
			t.Fatalf("%s: %v", bucket, err)
		}
		must(t, errors.Join(db.Reindex(), add(db, label("ana", 1))))
		if contents, err := db.Check(); err != nil || contents.Events != 301 {
			t.Fatalf("%s, rebuilt: %+v, %v", bucket, contents, err)
		}
	}
}
