package pack

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/rubrics"
)

// File is an open pack. It needs no study and no closing.
type File struct {
	Head
	Path string
	// Now is the clock that entries and the daily cap go by.
	Now func() time.Time

	mu      sync.Mutex
	seal    seal
	cards   [][]byte // decoded when shown, so that a large pack opens at once
	cases   [][]byte
	entries []entry
}

// Open reads a pack, and refuses it if any of it is damaged.
func Open(path string) (*File, error) {
	records, seal, err := readRecords(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Now: time.Now, seal: seal}
	if json.Unmarshal(records[0], &f.Head) != nil || !sound(f.Rubric) || f.Cases < 0 || f.Cases > len(records)-1-len(f.Slots) {
		return nil, errDamaged(path, 2, "its head cannot be used")
	}
	f.cards, records = records[1:1+len(f.Slots)], records[1+len(f.Slots):]
	f.cases, records = records[:f.Cases], records[f.Cases:]
	f.entries = make([]entry, len(records))
	for i, record := range records {
		if err := json.Unmarshal(record, &f.entries[i]); err != nil {
			return nil, f.errEntry(i, err)
		}
	}
	return f, nil
}

func sound(r *rubrics.Rubric) bool {
	return r != nil && !slices.ContainsFunc(r.Criteria, func(c rubrics.Criterion) bool {
		return !slices.Contains(rubrics.Types, c.Type) || len(c.Levels) == 0 && c.Range == nil
	})
}

// firstCardLine follows the lines of the seal and the head.
const firstCardLine = 3

func (f *File) errEntry(at int, cause error) error {
	return errDamaged(f.Path, firstCardLine+len(f.cards)+len(f.cases)+at, "%v", cause)
}

var errNotInPack = errors.New("it is about an item that is not in this pack")

func (f *File) card(at int) (card blind.Card, err error) {
	if json.Unmarshal(f.cards[at], &card) != nil || len(card.Responses) != f.Slots[at].Responses || len(f.Rubric.For(len(card.Responses))) == 0 {
		return card, errDamaged(f.Path, firstCardLine+at, "this card cannot be used")
	}
	return card, nil
}

// stamp gives an entry its id, and a time that follows all before it even if this computer's clock is behind.
func (f *File) stamp(e entry) entry {
	last := f.Written
	if len(f.entries) > 0 {
		last = f.entries[len(f.entries)-1].Time
	}
	e.ID, e.Time = rand.Text(), f.Now().UTC()
	if earliest := last.Add(time.Millisecond); e.Time.Before(earliest) {
		e.Time = earliest
	}
	return e
}

func (f *File) save(e entry) (err error) {
	if f.seal, err = appendRecord(f.Path, f.seal, e); err == nil {
		f.entries = append(f.entries, e)
	}
	return err
}
