package store

import (
	"context"
	"crypto/rand"
	"os"
	"sync"
	"time"
)

// Each commit writes a fresh token into the lock file, past the byte that Windows locks.
const (
	tokenOffset = 8
	pollEvery   = 25 * time.Millisecond
	// Once other processes have been quiet for a while, the poll slows down: it is all that an idle server does.
	quietAfter, quietPollEvery = 30 * time.Second, 250 * time.Millisecond
)

type token [8]byte

// watcher runs one poll for all the listeners of a process, and only while there are any.
type watcher struct {
	mu        sync.Mutex
	listeners map[chan struct{}]bool
	seen      token
	stop      context.CancelFunc
}

// Watch signals after commits by any process, merging those that come faster than they are read.
// The channel closes when ctx ends.
func (s *Store) Watch(ctx context.Context) <-chan struct{} {
	w, changed := &s.watcher, make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.listeners) == 0 {
		polling, stop := context.WithCancel(context.Background())
		w.listeners, w.stop, w.seen = map[chan struct{}]bool{}, stop, s.readToken()
		go s.poll(polling)
	}
	w.listeners[changed] = true
	context.AfterFunc(ctx, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.listeners, changed)
		close(changed)
		if len(w.listeners) == 0 {
			w.stop()
		}
	})
	return changed
}

func (s *Store) poll(ctx context.Context) {
	for heard := time.Now(); ; {
		rest := pollEvery
		if time.Since(heard) > quietAfter {
			rest = quietPollEvery
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
			if s.watcher.notify(s.readToken()) {
				heard = time.Now()
			}
		}
	}
}

func (s *Store) readToken() (t token) {
	if file, err := os.Open(s.lockPath()); err == nil {
		_, _ = file.ReadAt(t[:], tokenOffset)
		_ = file.Close()
	}
	return t
}

// announce ignores failure: the commit stands, and other processes only notice it later.
func (s *Store) announce() {
	var t token
	_, _ = rand.Read(t[:])
	if file, err := os.OpenFile(s.lockPath(), os.O_WRONLY, 0); err == nil {
		_, _ = file.WriteAt(t[:], tokenOffset)
		_ = file.Close()
	}
	s.watcher.notify(t)
}

func (w *watcher) notify(t token) (isNew bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if t == w.seen {
		return false
	}
	w.seen = t
	for listener := range w.listeners {
		select {
		case listener <- struct{}{}:
		default:
		}
	}
	return true
}
