package store

import (
	"errors"
	"io/fs"
	"os"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
	bolt "go.etcd.io/bbolt"

	"github.com/jury/jury/internal/problem"
)

// Tx is one transaction. Keep it short: other processes wait for it.
type Tx struct {
	bolt  *bolt.Tx
	path  string
	index *index
	// tail is the last chunk of marks, held back until the commit once the transaction appends.
	tail     *markChunk
	caughtUp bool
	changed  bool
}

type access int

const (
	reading   access = iota
	salvaging        // reading, even if the file is cut short
	writing
	creating
)

// View runs fn on a consistent state of the database.
func (s *Store) View(fn func(*Tx) error) error { return s.run(reading, fn) }

func (s *Store) run(mode access, fn func(*Tx) error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	unlock, err := s.lock(mode)
	if err != nil {
		return err
	}
	defer unlock()

	defer s.index.rollback() // of whatever was not committed, after a panic too
	var changed bool
	err = transact(s.path, mode, func(tx *Tx) error {
		tx.index = &s.index
		defer func() { changed = tx.changed }()
		if err := fn(tx); err != nil {
			return err
		}
		return tx.flushMarks()
	})
	if changed && err == nil {
		s.index.checkpoint()
		s.announce()
	}
	return err
}

// read is View without the index, so that it need not wait for this process's other readers.
func (s *Store) read(fn func(*Tx) error) error {
	unlock, err := s.lock(reading)
	if err != nil {
		return err
	}
	defer unlock()
	return transact(s.path, reading, fn)
}

func (s *Store) lockPath() string { return s.path + ".lock" }

// lock queues in the kernel; bbolt's own lock polls, which lets busy writers starve each other.
func (s *Store) lock(mode access) (unlock func(), err error) {
	side := flock.New(s.lockPath(), flock.SetPermissions(0o666))
	if mode == writing {
		err = side.Lock()
	} else if err = side.RLock(); IsReadOnly(err) {
		return func() {}, nil // nobody writes to a folder that cannot hold the side file
	}
	return func() { _ = side.Close() }, explain(s.path, err)
}

func transact(path string, mode access, fn func(*Tx) error) (err error) {
	var file *os.File
	var size int64
	options := &bolt.Options{
		ReadOnly: mode <= salvaging, NoStatistics: true,
		OpenFile: func(name string, flags int, perm os.FileMode) (_ *os.File, err error) {
			if mode != creating {
				flags &^= os.O_CREATE
			}
			if file, err = os.OpenFile(name, flags, perm); err != nil {
				return nil, err
			}
			info, err := file.Stat()
			if err == nil && mode != creating {
				if size = info.Size(); size == 0 { // bbolt would take it for a new database
					err = damaged(path, "the file is empty")
				}
			}
			if err != nil {
				_ = file.Close()
				return nil, err
			}
			return file, nil
		},
	}

	// bbolt answers a damaged page with a panic or a memory fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if !panickedInBolt(cause) {
				panic(cause)
			}
			_ = file.Close()
			err = damaged(path, "%v", cause)
		}
	}()

	db, err := bolt.Open(path, 0o666, options)
	if err != nil {
		return explain(path, err)
	}
	defer db.Close()
	tx, err := db.Begin(!options.ReadOnly)
	if err != nil {
		return explain(path, err)
	}
	defer func() { _ = tx.Rollback() }()
	if mode != creating && mode != salvaging && tx.Size() > size {
		return damaged(path, "the file is cut short, at %d of %d bytes", size, tx.Size())
	}
	open := &Tx{bolt: tx, path: path}
	if err := fn(open); err != nil || !open.changed {
		return err
	}
	return explain(path, tx.Commit())
}

// panickedInBolt tells damage from a bug in the caller, which must not be blamed on the file.
func panickedInBolt(cause any) bool {
	if _, isFault := cause.(interface{ Addr() uintptr }); isFault {
		return true
	}
	return strings.Contains(string(debug.Stack()), "go.etcd.io/bbolt")
}

// IsReadOnly reports whether an error comes of a study that may not be written to.
func IsReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

func explain(path string, err error) error {
	var system syscall.Errno
	switch {
	case err == nil, errors.Is(err, ErrDamaged):
		return err
	case IsReadOnly(err):
		return problem.New("cannot be used: %w", err).At(path, 0).Fix("give yourself write access to the study's folder and files, or work on a copy")
	case errors.As(err, &system), strings.Contains(err.Error(), "file resize error"):
		if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == path {
			err = failed.Err
		}
		return problem.New("%w", err).At(path, 0).Fix("check that the file is in place and that the disk has room, then try again")
	}
	return damaged(path, "%v", err)
}
