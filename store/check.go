package store

import (
	"errors"
	"fmt"
	"io"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/jury/jury/internal/record"
)

// ErrIndex is wrapped by an error about damage that Reindex can mend.
var ErrIndex = errors.New("its index is damaged, but no label is")

// Contents counts what a sound database holds.
type Contents struct{ Items, Events int }

// Check reads every record, and holds the records against each other.
func (s *Store) Check() (c Contents, err error) {
	err = s.View(func(tx *Tx) error {
		tx.index = &index{} // of the file as it is now
		if err := tx.checkRecords(); err != nil {
			return err
		}
		// bbolt checks in a goroutine of its own, so only after every page has proved readable.
		var fault error
		for err := range tx.bolt.Check() {
			fault = damaged(tx.path, "%v", err)
		}
		if fault != nil {
			return fault
		}
		if c.Items, err = tx.checkItems(); err != nil {
			return err
		}
		c.Events, err = tx.checkLog(c.Items)
		return err
	})
	return c, err
}

func isIndex(b bucket) bool { return b == marksBucket || b == namesBucket }

func (tx *Tx) checkRecords() error {
	return tx.bolt.ForEach(func(name []byte, in *bolt.Bucket) error {
		return in.ForEach(func(key, value []byte) error {
			if _, err := bucket(name).verify(tx, key, value); !isIndex(bucket(name)) {
				return err
			}
			return nil
		})
	})
}

func (tx *Tx) checkItems() (count int, err error) {
	if count, err = tx.ItemCount(); err != nil {
		return 0, err
	}
	for _, b := range []bucket{headsBucket, textsBucket} {
		found := 0
		err := b.scan(tx, nil, func(key, _ []byte) (bool, error) {
			if keyNumber(key) == found+1 {
				found++
			}
			return found < count, nil
		})
		if err != nil || found < count {
			return 0, damaged(tx.path, "item %d is missing", found+1)
		}
	}
	rounds, err := tx.Rounds()
	for _, round := range rounds {
		order, err := tx.Order(round)
		if err != nil {
			return 0, err
		}
		for _, slot := range order {
			if slot.Item == 0 || int(slot.Item) > count {
				return 0, damaged(tx.path, "round %d holds an item that is not there", round.Number)
			}
		}
	}
	return count, err
}

func (tx *Tx) checkLog(items int) (events int, err error) {
	state, err := tx.importState()
	if err != nil {
		return 0, err
	}
	published := state.published()
	index, indexFault := tx.Index()
	var e record.Event
	err = logBucket.scan(tx, nil, func(key, content []byte) (bool, error) {
		if decodeEvent(&e, record.Seq(keyNumber(key)), decoder(content)); e.Import >= len(published) || !published[e.Import] {
			return true, nil
		}
		if events++; int(e.Item) > items {
			return false, damaged(tx.path, "event %d is about an item that is not there", e.Seq)
		}
		if indexFault == nil {
			mark := tx.index.marks[e.Seq-1]
			if mark.previous = 0; mark != markOf(&e, index.Name(e.Rater), index.Name(e.Criterion)) {
				indexFault = ErrIndex
			}
		}
		return true, nil
	})
	if err != nil {
		return 0, err
	}
	if indexFault != nil {
		return 0, indexDamaged(tx.path)
	}
	marked := 0
	for range index.After(0) {
		marked++
	}
	if marked > events {
		return 0, damaged(tx.path, "%d of its events are missing", marked-events)
	}
	return events, nil
}

// Reindex builds the index anew from the log.
func (s *Store) Reindex() error {
	defer func() {
		s.turn.Lock()
		defer s.turn.Unlock()
		s.index = index{}
	}()
	return s.run(writing, func(tx *Tx) error {
		tx.index, tx.caughtUp, tx.changed = &index{}, true, true
		// Names keep their numbers if they can, for the sake of processes that hold them.
		stale := []bucket{marksBucket}
		if tx.readNames() != nil {
			tx.index, stale = &index{}, append(stale, namesBucket)
		}
		for _, b := range stale {
			if tx.bolt.Bucket([]byte(b)) != nil {
				if err := tx.bolt.DeleteBucket([]byte(b)); err != nil {
					return err
				}
			}
		}
		state, err := tx.importState()
		if err != nil {
			return err
		}
		swept := slices.Index(state.published(), false) // only such an import leaves gaps in the log
		return logBucket.scan(tx, nil, func(key, content []byte) (bool, error) {
			for len(tx.index.marks)+1 < keyNumber(key) {
				if swept < 0 {
					return false, damaged(tx.path, "event %d is missing", len(tx.index.marks)+1)
				}
				if err := tx.addMark(&record.Event{Import: swept}); err != nil {
					return false, err
				}
			}
			var e record.Event
			decodeEvent(&e, 0, decoder(content))
			return true, tx.addMark(&e)
		})
	})
}

// WriteTo copies the database as of one moment. Saves wait until it is done, so w should be a local file.
func (s *Store) WriteTo(w io.Writer) (written int64, err error) {
	err = s.View(func(tx *Tx) error {
		if written, err = tx.bolt.WriteTo(w); err != nil {
			return fmt.Errorf("copying %s: %w", s.path, err)
		}
		return nil
	})
	return written, err
}
