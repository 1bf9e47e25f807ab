package store

import (
	"errors"
	"strings"

	"github.com/jury/jury/internal/record"
)

// A long read lets go of the file after each slice, and decodes while others use it.
const sliceBytes = 1 << 20

// readSliced visits the records of a numbered bucket from first to last.
func (s *Store) readSliced(b bucket, first, last int, visit func(number int, d decoder) error) error {
	type entry struct{ number, end int }
	var entries []entry
	for first <= last {
		var copied strings.Builder
		entries = entries[:0]
		err := s.View(func(tx *Tx) error {
			copied.Grow(min(sliceBytes+4096, 128*(last-first+1)))
			return b.scan(tx, numberKey(first), func(key, content []byte) (bool, error) {
				if keyNumber(key) > last {
					return false, nil
				}
				copied.Write(content)
				entries = append(entries, entry{keyNumber(key), copied.Len()})
				return copied.Len() < sliceBytes, nil
			})
		})
		if err != nil || len(entries) == 0 {
			return err
		}
		content, start := copied.String(), 0
		for _, e := range entries {
			if err := visit(e.number, decoder(content[start:e.end])); err != nil {
				return err
			}
			first, start = e.number+1, e.end
		}
	}
	return nil
}

// Heads reads all but the text of every published item.
func (s *Store) Heads() ([]record.Head, error) {
	var count int
	err := s.View(func(tx *Tx) (err error) {
		count, err = tx.ItemCount()
		return err
	})
	if err != nil {
		return nil, err
	}
	return s.heads(count)
}

func (s *Store) heads(count int) ([]record.Head, error) {
	heads := make([]record.Head, 0, count)
	err := s.readSliced(headsBucket, 1, count, func(no int, d decoder) error {
		heads = append(heads, decodeHead(record.ItemNo(no), d))
		return nil
	})
	if err == nil && len(heads) != count {
		err = damaged(s.path, "it holds %d of its %d items", len(heads), count)
	}
	return heads, err
}

// EachItem visits every published item in order, holding few in memory.
func (s *Store) EachItem(visit func(*record.Item) error) error {
	heads, err := s.Heads()
	if err != nil {
		return err
	}
	return s.readSliced(textsBucket, 1, len(heads), func(no int, d decoder) error {
		return visit(&record.Item{Head: heads[no-1], Text: decodeText(d)})
	})
}

// Snapshot reads every published record but the items' text, as of one moment.
func (s *Store) Snapshot() (record.Snapshot, error) {
	var snapshot record.Snapshot
	var state importState
	var end record.Seq
	err := s.View(func(tx *Tx) error {
		var errs [4]error
		state, errs[0] = tx.importState()
		snapshot.Rubrics, errs[1] = tx.Rubrics()
		snapshot.Rounds, errs[2] = tx.Rounds()
		snapshot.Imports, errs[3] = tx.Imports()
		end = tx.Position()
		return errors.Join(errs[:]...)
	})
	if err != nil {
		return snapshot, err
	}
	headsRead := make(chan error)
	go func() {
		var err error
		snapshot.Items, err = s.heads(state.Items)
		headsRead <- err
	}()
	published := state.published()
	events := make([]record.Event, 0, end)
	err = s.readSliced(logBucket, 1, int(end), func(seq int, d decoder) error {
		e := &events[:len(events)+1][len(events)]
		if decodeEvent(e, record.Seq(seq), d); e.Import < len(published) && published[e.Import] {
			events = events[:len(events)+1]
		}
		return nil
	})
	err = errors.Join(err, <-headsRead)
	snapshot.Events = events
	return snapshot, err
}
