package store

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestAPanicReachesNoOtherWriter(t *testing.T) {
	s, err := Create(filepath.Join(t.TempDir(), "labels.db"))
	if err != nil {
		t.Fatal(err)
	}
	faulty := &write{fn: func(*Tx) error { panic("a bug") }}
	s.writes.waiting = []*write{faulty} // as if its caller were waiting for their turn
	numbers := Table[int]{"numbers"}
	if err := s.Update(func(tx *Tx) error { return numbers.Put(tx, "n", 1) }); err != nil {
		t.Fatal(err)
	}
	var n int
	err = s.View(func(tx *Tx) (err error) {
		n, _, err = numbers.Get(tx, "n")
		return err
	})
	if err != nil || n != 1 || !errors.Is(faulty.err, errPanicked) {
		t.Errorf("the sound write left %d (%v), and the faulty one got %v", n, err, faulty.err)
	}
}
