package store

import (
	"errors"
	"slices"
	"sync"
)

// writeQueue gathers the updates that arrive while one is being synced, to commit them together.
type writeQueue struct {
	mu      sync.Mutex
	waiting []*write
	leader  sync.Mutex
}

type write struct {
	fn   func(*Tx) error
	done bool
	err  error
}

// Update runs fn in a transaction, and returns nil once that is synced to disk. If fn fails, nothing
// that it wrote is kept. It may run more than once, so it must set, not add to, what is outside it.
func (s *Store) Update(fn func(*Tx) error) error {
	mine, q := &write{fn: fn}, &s.writes
	q.mu.Lock()
	q.waiting = append(q.waiting, mine)
	q.mu.Unlock()

	q.leader.Lock()
	defer q.leader.Unlock()
	for !mine.done {
		q.mu.Lock()
		batch := q.waiting
		q.waiting = nil
		q.mu.Unlock()
		s.commit(batch, mine)
	}
	return mine.err
}

var errPanicked = errors.New("the change was not saved, because of a fault in jury")

func (s *Store) commit(batch []*write, mine *write) {
	var running *write
	// A panic belongs to one write, and reaches no other's caller. The rest go back in the queue.
	defer func() {
		if running != nil {
			if running.done = true; running != mine {
				_ = recover()
				running.err = errPanicked
			}
		}
		s.writes.mu.Lock()
		defer s.writes.mu.Unlock()
		for _, w := range batch {
			if !w.done && (w != mine || running != nil) {
				s.writes.waiting = append(s.writes.waiting, w)
			}
		}
	}()
	for len(batch) > 0 {
		err := s.run(writing, func(tx *Tx) error {
			for _, running = range batch {
				if err := running.fn(tx); err != nil {
					return err
				}
			}
			running = nil
			return nil
		})
		ended := batch
		if running != nil {
			ended = []*write{running}
		}
		for _, w := range ended {
			w.done, w.err = true, err
		}
		running = nil
		batch = slices.DeleteFunc(batch, func(w *write) bool { return w.done })
	}
}
