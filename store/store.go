// Package store keeps a study in a bbolt file: items, rounds and the append-only log of human work.
//
// Any number of processes may use one file. Each transaction opens it behind a lock on a side file,
// and every value carries a checksum.
package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/jury/jury/internal/problem"
)

// Format is the version of the layout that this release writes.
const Format = 1

// Store is one database file. It is safe for concurrent use, and holds nothing open between calls.
type Store struct {
	path string

	// turn lets one transaction of this process run at a time, and guards the caches below.
	turn  sync.Mutex
	index index

	writes  writeQueue
	watcher watcher
}

type identity struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
}

var identities = Table[identity]{"meta"}

const identityKey = "jury"

// Create makes a new, empty database. The file appears whole or not at all.
func Create(path string) (*Store, error) {
	if _, err := os.Stat(path); err == nil {
		return nil, problem.New("%w", os.ErrExist).At(path, 0)
	}
	draft := path + "." + rand.Text()
	defer os.Remove(draft)
	err := transact(draft, creating, func(tx *Tx) error {
		return identities.Put(tx, identityKey, identity{Format, rand.Text()})
	})
	if err != nil {
		return nil, err
	}
	s := &Store{path: path}
	unlock, err := s.lock(writing)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if _, err := os.Stat(path); err == nil {
		return nil, problem.New("%w", os.ErrExist).At(path, 0)
	}
	return s, os.Rename(draft, path)
}

// Open checks that path is a whole database in a format that this release reads.
func Open(path string) (*Store, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	s := &Store{path: path}
	return s, s.View(func(tx *Tx) error {
		id, found, err := identities.Get(tx, identityKey)
		switch {
		case err != nil:
			return err
		case !found:
			return problem.New("not a jury database").At(path, 0).Fix("if it replaced the study's file, restore a backup with: jury restore FILE DIR")
		case id.Format > Format:
			return problem.New("written by a newer jury (format %d; this one reads up to %d)", id.Format, Format).
				At(path, 0).Fix("upgrade jury")
		}
		return nil
	})
}

// Path is the database's file.
func (s *Store) Path() string { return s.path }

// ID is random, and tells this database from every other but its copies.
func (tx *Tx) ID() (string, error) {
	id, _, err := identities.Get(tx, identityKey)
	return id.ID, err
}

// ErrDamaged is wrapped by every error that reports a damaged file.
var ErrDamaged = errors.New("the database is damaged")

func damaged(path, format string, args ...any) error {
	return problem.New("%w: %s", ErrDamaged, fmt.Sprintf(format, args...)).At(path, 0).
		Fix("keep this file, and run: jury check")
}

func indexDamaged(path string) error {
	return problem.New("%w", ErrIndex).At(path, 0).Fix("rebuild it with: jury check --repair")
}
