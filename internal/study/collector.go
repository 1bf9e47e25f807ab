package study

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

var collector sync.Mutex

// pauseCollector keeps the garbage collector from scanning a large ledger, which finds nothing to free and takes
// a third of the time. The pause lasts while the ledger is filled and as long again, for the figures to be worked
// out. Only the first of several readers at once is spared, so that a busy server still collects.
func pauseCollector() (filled func()) {
	if !collector.TryLock() {
		return func() {}
	}
	percent, began := debug.SetGCPercent(-1), time.Now()
	return func() {
		time.AfterFunc(time.Since(began), func() {
			runtime.GC() // while there is no goal: past one, a key's allocations would wait for the whole scan
			debug.SetGCPercent(percent)
			collector.Unlock()
		})
	}
}
