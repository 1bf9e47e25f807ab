package study

import (
	"runtime/debug"
	"sync"
)

var collector sync.Mutex

// pauseCollector keeps the garbage collector from scanning a large ledger while it is being filled, which
// finds nothing to free and takes a third of the time. Only the first of several readers at once is spared,
// so that a busy server still collects.
func pauseCollector() (resume func()) {
	if !collector.TryLock() {
		return func() {}
	}
	percent := debug.SetGCPercent(-1)
	return func() {
		debug.SetGCPercent(percent)
		collector.Unlock()
	}
}
