package store

import (
	"errors"
)

// sweep deletes, a batch at a time, what an unpublished import wrote. The caller holds the import lock.
// The marks of its events stay, as gaps that nothing reads.
func (s *Store) sweep() error {
	var state importState
	err := s.View(func(tx *Tx) (err error) {
		state, err = tx.importState()
		return err
	})
	for err == nil && state.Unfinished != nil {
		err = s.Update(func(tx *Tx) (err error) {
			if state, err = tx.importState(); err != nil {
				return err
			}
			if err := sweepBatch(tx, &state); err != nil {
				return err
			}
			return importStates.Put(tx, importStateKey, state)
		})
	}
	return err
}

func sweepBatch(tx *Tx, state *importState) error {
	if last := headsBucket.last(tx); last > state.Items {
		for no := last; no > max(state.Items, last-batchRecords); no-- {
			if err := errors.Join(headsBucket.delete(tx, numberKey(no)), textsBucket.delete(tx, numberKey(no))); err != nil {
				return err
			}
		}
		return nil
	}
	index, err := tx.Index()
	if err != nil {
		return err
	}
	end := min(index.Len(), *state.Unfinished+batchRecords)
	for seq := *state.Unfinished + 1; seq <= end; seq++ {
		if !tx.index.isPublished(tx.index.marks[seq-1]) {
			if err := logBucket.delete(tx, numberKey(seq)); err != nil {
				return err
			}
		}
	}
	if state.Unfinished = new(end); end == index.Len() {
		state.Unfinished = nil
	}
	return nil
}
