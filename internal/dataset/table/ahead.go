package table

import "sync"

// A batch ends at either bound, so that a file of huge rows is never far ahead of its reader.
const batchCells, batchBytes = 1 << 14, 1 << 20

// rowBatch is rows with their cells end to end.
type rowBatch struct {
	cells []string
	rows  []rowEnd
	bytes int
}

type rowEnd struct{ line, cell int }

func (b *rowBatch) add(line int, cells []string) (isFull bool) {
	b.cells = append(b.cells, cells...)
	b.rows = append(b.rows, rowEnd{line, len(b.cells)})
	for _, cell := range cells {
		b.bytes += len(cell)
	}
	return len(b.cells) >= batchCells || b.bytes >= batchBytes
}

// ahead splits rows on one core while the caller takes them in on another.
func (rows grid) ahead(yield func(line int, cells []string) error) error {
	batches, stop := make(chan rowBatch), make(chan struct{})
	var fault error
	var splitter sync.WaitGroup
	defer splitter.Wait()
	defer close(stop)
	splitter.Go(func() {
		defer close(batches)
		var filling, sent rowBatch
		send := func() error {
			select {
			case batches <- filling: // so the caller is done with the one before
				filling, sent = rowBatch{cells: sent.cells[:0], rows: sent.rows[:0]}, filling
				return nil
			case <-stop:
				return errEnough
			}
		}
		fault = rows(func(line int, cells []string) error {
			if filling.add(line, cells) {
				return send()
			}
			return nil
		})
		_ = send()
	})
	for batch := range batches {
		start := 0
		for _, row := range batch.rows {
			if err := yield(row.line, batch.cells[start:row.cell:row.cell]); err != nil {
				return err
			}
			start = row.cell
		}
	}
	return fault
}
