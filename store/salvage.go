package store

import (
	"errors"
	"fmt"

	"github.com/jury/jury/internal/record"
)

// Salvage reads what it can of a damaged database, a record at a time, and counts the events that it cannot.
func Salvage(path string) (snapshot record.Snapshot, lost int, err error) {
	err = (&Store{path: path}).run(salvaging, func(tx *Tx) error {
		var state importState
		var errs [3]error
		state, errs[0] = tx.importState()
		snapshot.Rubrics, errs[1] = tx.Rubrics()
		snapshot.Rounds, errs[2] = tx.Rounds()
		if err := errors.Join(errs[:]...); err != nil {
			return err
		}
		for no := record.ItemNo(1); int(no) <= state.Items; no++ {
			head := record.Head{No: no, ID: fmt.Sprintf("unreadable-item-%d", no)}
			if content := headsBucket.salvage(tx, numberKey(no)); content != nil {
				head = decodeHead(no, decoder(content))
			}
			snapshot.Items = append(snapshot.Items, head)
		}
		// Only the index knows where a swept import left gaps, or where the log ends if its last page is lost.
		var end record.Seq
		survive(func() { end = tx.Position() })
		survive(func() { _, _ = tx.Index() })
		marks, published := tx.index.marks, state.published()
		isPublished := func(number int) bool { return number < len(published) && published[number] }
		for seq := record.Seq(1); seq <= max(end, record.Seq(len(marks))); seq++ {
			var e record.Event
			if content := logBucket.salvage(tx, numberKey(seq)); content == nil {
				if int(seq) > len(marks) || isPublished(marks[seq-1].Import()) {
					lost++
				}
			} else if decodeEvent(&e, seq, decoder(content)); isPublished(e.Import) {
				snapshot.Events = append(snapshot.Events, e)
			}
		}
		return nil
	})
	return snapshot, lost, err
}

// salvage is nil for a record that cannot be reached, or fails its checksum.
func (b bucket) salvage(tx *Tx, key []byte) (content []byte) {
	survive(func() { content, _ = b.get(tx, key) })
	return content
}

// survive ignores the panic with which bbolt answers a damaged page.
func survive(read func()) {
	defer func() { _ = recover() }()
	read()
}
