package store

import (
	"encoding/binary"
	"slices"

	"github.com/jury/jury/internal/record"
)

// The marks and names buckets are an outline of the log, and can be rebuilt from it. Marks are of one
// size and packed, so that a process learns who has done what without decoding a million events.
const (
	markSize      = 20
	marksPerChunk = 200 // one page
)

// Name stands for a rater or a criterion in a Mark. 0 is a name that the log has never held.
type Name uint32

// Mark is the outline of one event.
type Mark struct {
	Item      record.ItemNo
	Rater     Name
	Criterion Name
	imported  uint32
	previous  record.Seq // on the same item; not stored
	Round     uint16
	Kind      record.Kind
	bits      uint8
}

const purposeShift = 2

// Swapped is the event's Swapped.
func (m Mark) Swapped() bool { return m.bits&swappedFlag != 0 }

// Undo is the event's Undo.
func (m Mark) Undo() bool { return m.bits&undoFlag != 0 }

// Purpose is the event's Purpose.
func (m Mark) Purpose() record.Purpose { return record.Purpose(m.bits >> purposeShift) }

// Import is the event's Import.
func (m Mark) Import() int { return int(m.imported) }

func (m Mark) appendTo(b []byte) []byte {
	for _, n := range [...]uint32{uint32(m.Item), uint32(m.Rater), uint32(m.Criterion), m.imported} {
		b = binary.LittleEndian.AppendUint32(b, n)
	}
	return append(binary.LittleEndian.AppendUint16(b, m.Round), byte(m.Kind), m.bits)
}

func decodeMark(b []byte) Mark {
	word := binary.LittleEndian.Uint32
	return Mark{
		Item: record.ItemNo(word(b)), Rater: Name(word(b[4:])), Criterion: Name(word(b[8:])), imported: word(b[12:]),
		Round: binary.LittleEndian.Uint16(b[16:]), Kind: record.Kind(b[18]), bits: b[19],
	}
}

func markOf(e *record.Event, rater, criterion Name) Mark {
	return Mark{
		Item: e.Item, Rater: rater, Criterion: criterion, imported: uint32(e.Import),
		Round: uint16(e.Round), Kind: e.Kind, bits: uint8(flags(e)) | uint8(e.Purpose)<<purposeShift,
	}
}

type markChunk struct {
	number  int
	content []byte
}

func (tx *Tx) addMark(e *record.Event) error {
	if _, err := tx.Index(); err != nil {
		return err
	}
	x := tx.index
	number := len(x.marks) / marksPerChunk
	if tx.tail == nil || tx.tail.number != number {
		if err := tx.flushMarks(); err != nil {
			return err
		}
		content, err := marksBucket.get(tx, numberKey(number))
		if err != nil {
			return err
		}
		tx.tail = &markChunk{number, slices.Clone(content)}
	}
	rater, err := tx.intern(e.Rater)
	if err != nil {
		return err
	}
	criterion, err := tx.intern(e.Criterion)
	if err != nil {
		return err
	}
	mark := markOf(e, rater, criterion)
	tx.tail.content = mark.appendTo(tx.tail.content)
	x.push(mark)
	e.Seq = record.Seq(len(x.marks))
	return nil
}

func (tx *Tx) flushMarks() error {
	if tx.tail == nil {
		return nil
	}
	tail := tx.tail
	tx.tail = nil
	return marksBucket.put(tx, numberKey(tail.number), tail.content)
}

func (tx *Tx) intern(text string) (Name, error) {
	if name := tx.index.name(text); name != 0 {
		return name, nil
	}
	name := tx.index.pushName(text)
	return name, namesBucket.put(tx, numberKey(name), []byte(text))
}
