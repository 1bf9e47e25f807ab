package store

import (
	"encoding/binary"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Items and events are too many for JSON. They are runs of varints and counted strings, and a field
// past the end of a record reads as zero, so new fields go at the end.

type encoder []byte

func (e *encoder) number(n uint64) { *e = binary.AppendUvarint(*e, n) }
func (e *encoder) int(n int)       { e.number(uint64(n)) }

func (e *encoder) text(s string) {
	e.int(len(s))
	*e = append(*e, s...)
}

func (e *encoder) list[T any](list []T, each func(T)) {
	e.int(len(list))
	for _, v := range list {
		each(v)
	}
}

// decoder reads from a string, so that the text it returns shares that one allocation.
type decoder string

func (d *decoder) number() (n uint64) {
	for i := 0; i < len(*d); i++ {
		b := (*d)[i]
		n |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			*d = (*d)[i+1:]
			break
		}
	}
	return n
}

func (d *decoder) int() int { return int(d.number()) }

func (d *decoder) text() string {
	size := min(d.number(), uint64(len(*d)))
	s := string((*d)[:size])
	*d = (*d)[size:]
	return s
}

func (d *decoder) list[T any](each func() T) []T {
	size := min(d.number(), uint64(len(*d)))
	if size == 0 {
		return nil
	}
	list := make([]T, size)
	for i := range list {
		list[i] = each()
	}
	return list
}

func encodeHead(h *record.Head) []byte {
	e := make(encoder, 0, 96)
	e.text(h.ID)
	e.int(h.Import)
	e.number(h.Prompt)
	e.number(h.Digest)
	e.list(h.Models, e.text)
	e.list(h.Lengths, e.int)
	e.list(h.Masks, e.int)
	e.list(h.Meta, func(f record.Field) { e.text(f.Name); e.text(f.Value) })
	return e
}

func decodeHead(no record.ItemNo, d decoder) record.Head {
	return record.Head{
		No: no, ID: d.text(), Import: d.int(), Prompt: d.number(), Digest: d.number(),
		Models: d.list(d.text), Lengths: d.list(d.int), Masks: d.list(d.int),
		Meta: d.list(func() record.Field { return record.Field{Name: d.text(), Value: d.text()} }),
	}
}

func encodeText(t *record.Text) []byte {
	size := 32 + len(t.Context) + len(t.Reference)
	for _, m := range t.Messages {
		size += 16 + len(m.Content)
	}
	for _, r := range t.Responses {
		size += len(r)
	}
	e := make(encoder, 0, size)
	e.list(t.Messages, func(m record.Message) { e.text(m.Role); e.text(m.Content) })
	e.text(t.Context)
	e.text(t.Reference)
	e.list(t.Responses, e.text)
	return e
}

func decodeText(d decoder) record.Text {
	return record.Text{
		Messages: d.list(func() record.Message { return record.Message{Role: d.text(), Content: d.text()} }),
		Context:  d.text(), Reference: d.text(), Responses: d.list(d.text),
	}
}

const (
	swappedFlag = 1 << iota
	undoFlag
)

func flags(v *record.Event) (bits int) {
	if v.Swapped {
		bits |= swappedFlag
	}
	if v.Undo {
		bits |= undoFlag
	}
	return bits
}

func encodeEvent(v *record.Event) []byte {
	e := make(encoder, 0, 72+len(v.Note))
	e = append(e, v.ID[:]...)
	for _, n := range [...]int{
		int(v.Kind), flags(v), int(v.Source), int(v.Purpose), int(v.Supersedes), int(v.Item),
		v.Round, v.Version, v.Import, int(v.Value.Kind()),
	} {
		e.int(n)
	}
	e.number(uint64(v.Time.UnixMilli()))
	e.number(uint64(v.Duration.Milliseconds()))
	for _, s := range [...]string{v.Value.String(), v.Rater, v.Criterion, v.Note, v.Topic, v.Target} {
		e.text(s)
	}
	return e
}

func decodeEvent(v *record.Event, seq record.Seq, d decoder) {
	d = d[copy(v.ID[:], d):]
	v.Seq, v.Kind = seq, record.Kind(d.number())
	bits := d.int()
	v.Swapped, v.Undo = bits&swappedFlag != 0, bits&undoFlag != 0
	v.Source, v.Purpose = record.Source(d.number()), record.Purpose(d.number())
	v.Supersedes, v.Item = record.Seq(d.number()), record.ItemNo(d.number())
	v.Round, v.Version, v.Import = d.int(), d.int(), d.int()
	kind := rubrics.Kind(d.number())
	v.Time = time.UnixMilli(int64(d.number())).UTC()
	v.Duration = time.Duration(d.number()) * time.Millisecond
	v.Value = rubrics.Restore(kind, d.text())
	v.Rater, v.Criterion, v.Note, v.Topic, v.Target = d.text(), d.text(), d.text(), d.text(), d.text()
}
