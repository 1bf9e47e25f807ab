package store

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/jury/jury/internal/record"
)

// A long read lets go of the file after each slice, and decodes while others use it.
const sliceBytes = 1 << 20

// stretch is the records of a numbered bucket from first to last, and what to do with each.
type stretch struct {
	bucket      bucket
	first, last int
	visit       func(number int, d decoder) error
}

// readSliced reads stretches side by side. They keep in step, or one would always hold the file against a save.
func (s *Store) readSliced(stretches ...*stretch) error {
	for len(stretches) > 0 {
		var group sync.WaitGroup
		errs := make([]error, len(stretches))
		for i, each := range stretches[1:] {
			group.Go(func() { errs[i+1] = s.readSlice(each) })
		}
		errs[0] = s.readSlice(stretches[0])
		if group.Wait(); errors.Join(errs...) != nil {
			return errors.Join(errs...)
		}
		stretches = slices.DeleteFunc(stretches, func(each *stretch) bool { return each.first > each.last })
	}
	return nil
}

func (s *Store) readSlice(r *stretch) error {
	if r.first > r.last {
		return nil
	}
	type entry struct{ number, end int }
	var copied strings.Builder
	entries := make([]entry, 0, min(r.last-r.first+1, sliceBytes/48))
	copied.Grow(min(sliceBytes+4096, 128*(r.last-r.first+1)))
	err := s.read(func(tx *Tx) error {
		return r.bucket.scan(tx, numberKey(r.first), func(key, content []byte) (bool, error) {
			if keyNumber(key) > r.last {
				return false, nil
			}
			copied.Write(content)
			entries = append(entries, entry{keyNumber(key), copied.Len()})
			return copied.Len() < sliceBytes, nil
		})
	})
	if err != nil || len(entries) == 0 {
		r.first = r.last + 1
		return err
	}
	content, start := copied.String(), 0
	for _, e := range entries {
		if err := r.visit(e.number, decoder(content[start:e.end])); err != nil {
			return err
		}
		r.first, start = e.number+1, e.end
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

// heads reads any other stretches alongside.
func (s *Store) heads(count int, alongside ...*stretch) ([]record.Head, error) {
	heads := make([]record.Head, 0, count)
	err := s.readSliced(append(alongside, &stretch{headsBucket, 1, count, func(no int, d decoder) error {
		heads = append(heads, decodeHead(record.ItemNo(no), d))
		return nil
	}})...)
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
	return s.readSliced(&stretch{textsBucket, 1, len(heads), func(no int, d decoder) error {
		return visit(&record.Item{Head: heads[no-1], Text: decodeText(d)})
	}})
}

// Snapshot reads every published record but the items' text, as of one moment.
func (s *Store) Snapshot() (record.Snapshot, error) {
	var snapshot record.Snapshot
	var state importState
	var end int
	err := s.read(func(tx *Tx) error {
		var errs [4]error
		state, errs[0] = tx.importState()
		snapshot.Rubrics, errs[1] = tx.Rubrics()
		snapshot.Rounds, errs[2] = tx.Rounds()
		snapshot.Imports, errs[3] = tx.Imports()
		end = int(tx.Position())
		return errors.Join(errs[:]...)
	})
	if err != nil {
		return snapshot, err
	}
	events := make([]record.Event, end)
	decode := func(seq int, d decoder) error {
		decodeEvent(&events[seq-1], record.Seq(seq), d)
		return nil
	}
	snapshot.Items, err = s.heads(state.Items, &stretch{logBucket, 1, end / 2, decode}, &stretch{logBucket, end/2 + 1, end, decode})
	published, kept := state.published(), 0
	for i := range events {
		if e := &events[i]; e.Seq != 0 && e.Import < len(published) && published[e.Import] {
			if kept < i {
				events[kept] = *e
			}
			kept++
		}
	}
	snapshot.Events = events[:kept]
	return snapshot, err
}
