package store

import (
	"crypto/rand"
	"time"

	"github.com/jury/jury/internal/record"
)

// Append adds an event to the log. It sets Seq, and ID and Time where they are zero.
func (tx *Tx) Append(e *record.Event) error {
	if e.ID == ([16]byte{}) {
		_, _ = rand.Read(e.ID[:])
	}
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	if err := tx.addMark(e); err != nil {
		return err
	}
	return logBucket.put(tx, numberKey(e.Seq), encodeEvent(e))
}

// Event reads one event of the log.
func (tx *Tx) Event(seq record.Seq) (record.Event, error) {
	var e record.Event
	content, err := logBucket.need(tx, numberKey(seq))
	if err == nil {
		decodeEvent(&e, seq, decoder(content))
	}
	return e, err
}

// Position is the Seq of the newest event, or 0.
func (tx *Tx) Position() record.Seq { return record.Seq(logBucket.last(tx)) }
