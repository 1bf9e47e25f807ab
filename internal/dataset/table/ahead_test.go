package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

const manyRows = 3 * batchCells

func manyRowsThen(tail string) []byte {
	text := []byte("id,text\n")
	for i := range manyRows {
		text = fmt.Appendf(text, "%d,row %[1]d\n", i)
	}
	return append(text, tail...)
}

func TestRowsOfALongFileComeInOrderAndBeforeItsFault(t *testing.T) {
	rows, err := readAll(manyRowsThen("x,\"never closed\n"), Options{})
	if place := fmt.Sprintf(":%d:", manyRows+2); err == nil || !strings.Contains(err.Error(), place) || len(rows) != manyRows+1 {
		t.Fatalf("got %d rows and %v; want %d, and a fault at %s", len(rows)-1, err, manyRows, place)
	}
	for i, row := range rows[1:] {
		if got, want := fmt.Sprint(row), fmt.Sprintf("[%d row %[1]d]", i); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}

func TestAReaderThatStopsEndsTheSplitting(t *testing.T) {
	split, refusal := 0, errors.New("no more")
	err := grid(func(yield func(int, []string) error) error {
		for ; split < 10*manyRows; split++ {
			if err := yield(split, []string{"cell"}); err != nil {
				return err
			}
		}
		return nil
	}).ahead(func(int, []string) error { return refusal })
	if !errors.Is(err, refusal) || split > 2*batchCells {
		t.Errorf("got %v after %d rows were split", err, split)
	}
}
