package store

import (
	"iter"
	"slices"

	"github.com/jury/jury/internal/record"
)

// index is this process's copy of the marks, chained by item. Each transaction reads only what is new.
type index struct {
	marks     []Mark       // by Seq - 1
	newest    []record.Seq // by ItemNo
	spellings []string     // by Name - 1
	names     map[string]Name
	published []bool // by import number; 0, which is no import, always is
	eventful  []bool // by import number: whether it has any event
	order     cachedOrder

	// What was on disk before this transaction wrote.
	safeMarks, safeNames int
	orderGrew            bool
}

// Index outlines the published events of the log. It is valid only during its transaction.
type Index struct{ x *index }

// Index brings the outline up to date with the file.
func (tx *Tx) Index() (Index, error) {
	x := tx.index
	if tx.caughtUp {
		return Index{x}, nil
	}
	defer func() { x.safeMarks, x.safeNames = len(x.marks), len(x.spellings) }()
	err := tx.readNames()
	if err != nil {
		return Index{}, err
	}
	x.marks = slices.Grow(x.marks, max(0, (marksBucket.last(tx)+2)*marksPerChunk-len(x.marks)))
	err = marksBucket.scan(tx, numberKey(len(x.marks)/marksPerChunk), func(key, content []byte) (bool, error) {
		known := (len(x.marks) - keyNumber(key)*marksPerChunk) * markSize
		if known < 0 || known > len(content) {
			return false, damaged(tx.path, "its index does not follow on from what was read before")
		}
		for content = content[known:]; len(content) >= markSize; content = content[markSize:] {
			x.push(decodeMark(content))
		}
		return true, nil
	})
	if err != nil {
		return Index{}, err
	}
	if int(tx.Position()) > len(x.marks) {
		return Index{}, damaged(tx.path, "its index is shorter than its log")
	}
	state, err := tx.importState()
	x.published, tx.caughtUp = state.published(), err == nil
	return Index{x}, err
}

func (tx *Tx) readNames() error {
	return namesBucket.scan(tx, numberKey(len(tx.index.spellings)+1), func(_, content []byte) (bool, error) {
		tx.index.pushName(string(content))
		return true, nil
	})
}

func (x *index) push(m Mark) {
	if missing := int(m.Item) + 1 - len(x.newest); missing > 0 {
		x.newest = append(x.newest, make([]record.Seq, missing)...)
	}
	if missing := int(m.imported) + 1 - len(x.eventful); missing > 0 {
		x.eventful = append(x.eventful, make([]bool, missing)...)
	}
	x.eventful[m.imported], m.previous = true, x.newest[m.Item]
	x.marks = append(x.marks, m)
	x.newest[m.Item] = record.Seq(len(x.marks))
}

func (x *index) pushName(text string) Name {
	if x.names == nil {
		x.names = map[string]Name{}
	}
	x.spellings = append(x.spellings, text)
	x.names[record.RaterKey(text)] = Name(len(x.spellings))
	return Name(len(x.spellings))
}

func (x *index) name(text string) Name { return x.names[record.RaterKey(text)] }

func (x *index) checkpoint() {
	x.safeMarks, x.safeNames, x.orderGrew = len(x.marks), len(x.spellings), false
}

func (x *index) rollback() {
	for _, m := range slices.Backward(x.marks[x.safeMarks:]) {
		x.newest[m.Item] = m.previous
	}
	for _, text := range x.spellings[x.safeNames:] {
		delete(x.names, record.RaterKey(text))
	}
	x.marks, x.spellings = x.marks[:x.safeMarks], x.spellings[:x.safeNames]
	if x.orderGrew {
		x.order, x.orderGrew = cachedOrder{}, false
	}
}

func (x *index) isPublished(m Mark) bool {
	return int(m.imported) < len(x.published) && x.published[m.imported]
}

// Name finds a rater or criterion, in any letter case.
func (i Index) Name(text string) Name { return i.x.name(text) }

// Spelling is a name as it first entered the log.
func (i Index) Spelling(name Name) string { return i.x.spellings[name-1] }

// Spellings lists every name, by Name - 1, in a copy that outlives the transaction.
func (i Index) Spellings() []string { return slices.Clone(i.x.spellings) }

// Len is the Seq of the newest mark.
func (i Index) Len() record.Seq { return record.Seq(len(i.x.marks)) }

// Durable is the Seq of the newest mark that no failure of this transaction can take back.
func (i Index) Durable() record.Seq { return record.Seq(i.x.safeMarks) }

// Newest is the Seq of the last event on an item, published or not. It is 0 if there is none.
func (i Index) Newest(item record.ItemNo) record.Seq {
	if int(item) >= len(i.x.newest) {
		return 0
	}
	return i.x.newest[item]
}

// OnItem lists the events on an item, newest first.
func (i Index) OnItem(item record.ItemNo) iter.Seq2[record.Seq, Mark] {
	return func(yield func(record.Seq, Mark) bool) {
		if int(item) >= len(i.x.newest) {
			return
		}
		for seq := i.x.newest[item]; seq > 0; seq = i.x.marks[seq-1].previous {
			if m := i.x.marks[seq-1]; i.x.isPublished(m) && !yield(seq, m) {
				return
			}
		}
	}
}

// After lists the events that follow a position, oldest first.
func (i Index) After(position record.Seq) iter.Seq2[record.Seq, Mark] {
	return func(yield func(record.Seq, Mark) bool) {
		for at := int(position); at < len(i.x.marks); at++ {
			if m := i.x.marks[at]; i.x.isPublished(m) && !yield(record.Seq(at+1), m) {
				return
			}
		}
	}
}

// Imports counts the published imports that have events. When it grows, events appear at earlier positions.
func (i Index) Imports() (count int) {
	for number, eventful := range i.x.eventful {
		if eventful && number > 0 && i.x.isPublished(Mark{imported: uint32(number)}) {
			count++
		}
	}
	return count
}

// Backward lists all events, newest first.
func (i Index) Backward() iter.Seq2[record.Seq, Mark] {
	return func(yield func(record.Seq, Mark) bool) {
		for at, m := range slices.Backward(i.x.marks) {
			if i.x.isPublished(m) && !yield(record.Seq(at+1), m) {
				return
			}
		}
	}
}
