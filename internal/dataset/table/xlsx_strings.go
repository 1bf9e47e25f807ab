package table

import (
	"os"
	"strconv"
	"strings"
)

// stringTable holds the texts that a workbook's cells name by number: the first in memory, the rest on disk.
type stringTable struct {
	file   *File
	ends   []int64
	memory strings.Builder
	disk   *os.File
}

const stringsInMemory = 16 << 20

func (t *stringTable) start(at int) int64 {
	if at == 0 {
		return 0
	}
	return t.ends[at-1]
}

func (t *stringTable) add(text string) (err error) {
	start := t.start(len(t.ends))
	if t.ends = append(t.ends, start+int64(len(text))); start < stringsInMemory {
		t.memory.WriteString(text)
		return nil
	}
	if t.disk == nil {
		if t.disk, err = t.file.scratch(); err != nil {
			return err
		}
	}
	_, err = t.disk.WriteString(text)
	return err
}

func (t *stringTable) get(number string) (string, error) {
	at, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || at < 0 || at >= len(t.ends) {
		return "", errMarkup
	}
	start, end := t.start(at), t.ends[at]
	if start < stringsInMemory {
		return t.memory.String()[start:end], nil
	}
	text := make([]byte, end-start)
	_, err = t.disk.ReadAt(text, start-int64(t.memory.Len()))
	return string(text), err
}
