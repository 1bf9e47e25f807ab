// Package verdicts keeps all judge output in verdicts.db. Only a lead can open it, and nothing
// that a labeling screen is built from imports this package.
package verdicts

import (
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// File is the database's name in a study's folder.
const File = "verdicts.db"

// DB is a study's verdicts, as one lead uses them. It is safe for concurrent use, and needs no closing.
// The file is made by the first write; until then every read finds nothing.
type DB struct {
	actor *study.Actor

	mu    sync.Mutex
	store *store.Store
}

// For gives an actor's access. Every call on it refuses someone who is not, or is no longer, a lead.
func For(actor *study.Actor) *DB { return &DB{actor: actor} }

// Path is the database's file, which may not exist yet.
func (db *DB) Path() string { return filepath.Join(db.actor.Study.Dir, File) }

var (
	versions = store.Table[record.JudgeVersion]{Name: "versions"} // by NumberKey
	currents = store.Table[int]{Name: "current"}                  // the version in use, by JudgeVersion.Key
	tunings  = store.Table[bool]{Name: "tunings"}                 // by JudgeVersion.Key
	owners   = store.Table[string]{Name: "study"}                 // the id of the labels.db whose item numbers these are
)

const ownerKey = "id"

// open returns nil if there is no file and none is to be made.
func (db *DB) open(create bool) (*store.Store, error) {
	if !db.actor.Lead() || db.actor.Remote() {
		if err := db.actor.RequireLead(); err != nil {
			return nil, err
		}
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.store != nil {
		return db.store, nil
	}
	s, err := store.Open(db.Path())
	if errors.Is(err, fs.ErrNotExist) {
		if !create {
			return nil, nil
		}
		if s, err = store.Create(db.Path()); errors.Is(err, fs.ErrExist) {
			s, err = store.Open(db.Path())
		}
	}
	if err == nil {
		err = db.checkOwner(s)
	}
	if err != nil {
		return nil, err
	}
	db.store = s
	return s, nil
}

// checkOwner keeps verdicts from being read against another study's items.
func (db *DB) checkOwner(s *store.Store) error {
	var id, owner string
	err := db.actor.View(func(tx *store.Tx) (err error) {
		id, err = tx.ID()
		return err
	})
	if err == nil {
		err = s.View(func(tx *store.Tx) (err error) {
			owner, _, err = owners.Get(tx, ownerKey)
			return err
		})
	}
	switch {
	case err != nil || owner == id:
		return err
	case owner == "":
		return s.Update(func(tx *store.Tx) error { return owners.Put(tx, ownerKey, id) })
	}
	return problem.New("holds the verdicts of another study's items").At(db.Path(), 0).
		Fix("move it away; to carry verdicts over, use jury export verdicts there and jury import verdicts here")
}

// View runs fn on the database, unless there is none yet.
func (db *DB) View(fn func(*store.Tx) error) error {
	s, err := db.open(false)
	if s == nil {
		return err
	}
	return s.View(fn)
}

// Update is store.Update on the database.
func (db *DB) Update(fn func(*store.Tx) error) error {
	s, err := db.open(true)
	if err != nil {
		return err
	}
	return s.Update(fn)
}

// Versions lists every version of every judge, oldest first.
func (db *DB) Versions() (all []record.JudgeVersion, err error) {
	err = db.View(func(tx *store.Tx) error {
		all, err = versions.All(tx)
		return err
	})
	return all, err
}

// Register fills in the Number of a version, storing it if it is new.
func Register(tx *store.Tx, v *record.JudgeVersion) error {
	all, err := versions.All(tx)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(all, func(old record.JudgeVersion) bool { return Same(&old, v) }); at >= 0 {
		*v = all[at]
		return nil
	}
	v.Number, v.Created = len(all)+1, time.Now().UTC()
	if v.Tuned, _, err = tunings.Get(tx, v.Key()); err != nil {
		return err
	}
	return versions.Put(tx, store.NumberKey(v.Number), *v)
}

// Same reports whether two versions are one.
func Same(a, b *record.JudgeVersion) bool {
	return a.Version == b.Version && a.Key() == b.Key() && (a.Version != record.Imported || a.Rubric == b.Rubric)
}

// Use makes a registered version the one that reports show for its judge and criterion.
func Use(tx *store.Tx, v *record.JudgeVersion) error {
	if number, _, err := currents.Get(tx, v.Key()); err != nil || number == v.Number {
		return err
	}
	return currents.Put(tx, v.Key(), v.Number)
}

// InUse lists, for each judge and criterion, the version that was last run or imported, by judge and then criterion.
// It leaves out criteria that the rubric has dropped, or whose type or levels have changed since.
func (db *DB) InUse() ([]record.JudgeVersion, error) {
	var used []record.JudgeVersion
	err := db.View(func(tx *store.Tx) error {
		numbers, err := currents.All(tx)
		for i := 0; err == nil && i < len(numbers); i++ {
			used = append(used, record.JudgeVersion{})
			used[i], _, err = versions.Get(tx, store.NumberKey(numbers[i]))
		}
		return err
	})
	if err != nil || len(used) == 0 {
		return nil, err
	}
	err = db.actor.View(func(tx *store.Tx) error {
		all, err := tx.Rubrics()
		used = slices.DeleteFunc(used, func(v record.JudgeVersion) bool {
			if v.Rubric < 1 || v.Rubric > len(all) {
				return true
			}
			now := all[len(all)-1].Criterion(v.Criterion)
			return now == nil || !now.Comparable(all[v.Rubric-1].Criterion(v.Criterion))
		})
		return err
	})
	return used, err
}

// Detail is how much of each sample a read returns.
type Detail bool

// The details.
const (
	ValuesOnly Detail = false
	WithWords  Detail = true
)

// Current reads the newest verdicts of every version in use. It records no exposure: use it for
// totals and for the lead's export, and Show for a verdict that someone is about to see.
func (db *DB) Current(detail Detail) ([]record.Series, error) {
	used, err := db.InUse()
	series := make([]record.Series, len(used))
	for i := 0; err == nil && i < len(used); i++ {
		series[i], err = db.Read(used[i], detail)
	}
	return series, err
}

// Read reads the newest verdict on each item under one version.
func (db *DB) Read(v record.JudgeVersion, detail Detail) (record.Series, error) {
	passes, err := db.Passes(v.Number, detail)
	return record.Series{JudgeVersion: v, Verdicts: Newest(passes)}, err
}

const verdictsPerTransaction = 5000

// Passes reads every verdict under one version, by item and then pass.
func (db *DB) Passes(version int, detail Detail) ([]record.Verdict, error) {
	var slabs [][]record.Verdict
	for first := record.ItemNo(1); ; {
		var slab []record.Verdict
		err := db.View(func(tx *store.Tx) (err error) {
			slab, err = tx.Verdicts(version, first, math.MaxUint32, verdictsPerTransaction, bool(detail))
			return err
		})
		if slabs = append(slabs, slab); err != nil || len(slab) < verdictsPerTransaction {
			return slices.Concat(slabs...), err
		}
		first = slab[len(slab)-1].Item + 1
	}
}

// Newest keeps each item's last pass, in place.
func Newest(passes []record.Verdict) []record.Verdict {
	kept := passes[:0]
	for i, v := range passes {
		if i+1 == len(passes) || passes[i+1].Item != v.Item {
			kept = append(kept, v)
		}
	}
	return kept
}

// Reveal records that the actor is about to see verdicts on these items, after which their labels
// on them are no longer blind. It refuses an item that sight holds back.
func (db *DB) Reveal(sight record.Sight, items ...record.ItemNo) error {
	if err := db.actor.RequireLead(); err != nil {
		return err
	}
	if slices.ContainsFunc(items, sight.Holds) {
		return study.ErrHeldBack
	}
	return db.actor.Expose(record.SawVerdict, items...)
}

// Show reveals items, and reads the newest verdict on each with its words. Items with none are left out.
func (db *DB) Show(sight record.Sight, v record.JudgeVersion, items ...record.ItemNo) (record.Series, error) {
	series := record.Series{JudgeVersion: v}
	if err := db.Reveal(sight, items...); err != nil {
		return series, err
	}
	err := db.View(func(tx *store.Tx) error {
		for _, item := range slices.Compact(slices.Sorted(slices.Values(items))) {
			passes, err := tx.Verdicts(v.Number, item, item, 1, true)
			if err != nil {
				return err
			}
			series.Verdicts = append(series.Verdicts, Newest(passes)...)
		}
		return nil
	})
	return series, err
}
