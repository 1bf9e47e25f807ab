// Package pack takes a rater's queue and disagreements out of a study in one file, lets them work on
// that file anywhere, and merges what they did back in.
package pack

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/gofrs/flock"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
)

// A pack is lines of text. The first holds the format and a seal: the length of the file and the checksum
// of its last line. Each other line is a checksum, carried on from the line before, and a record in JSON:
// the head, then its cards, then its cases, then one entry for each thing that the rater does.
//
// An entry is synced before the seal that covers it. So a crash leaves at worst an unsealed tail, which was
// never called saved, while a file that is shorter than its seal has been cut on its way.
const (
	magic      = table.PackStart
	format     = 1
	sealAt     = len(magic + "1 ")
	sealLayout = "%012d %08x\n"
	sealSize   = 12 + 1 + 8 + 1
	sumLayout  = "%08x "
	sumSize    = 8 + 1

	// MaxSize is the most bytes in a pack.
	MaxSize = 1 << 30
)

type seal struct {
	length int64
	sum    uint32
}

func (s seal) bytes() []byte { return fmt.Appendf(nil, sealLayout, s.length, s.sum) }

// line encodes a record, and moves the seal past it.
func (s *seal) line(record any) ([]byte, error) {
	content, err := json.Marshal(record)
	s.sum = crc32.Update(s.sum, crc32.IEEETable, content)
	line := fmt.Appendf(nil, sumLayout+"%s\n", s.sum, content)
	if s.length += int64(len(line)); s.length > MaxSize {
		return nil, errTooLarge()
	}
	return line, err
}

func errTooLarge() *problem.Error {
	return problem.New("a pack holds at most %d MB", MaxSize>>20).Fix("make smaller ones, with jury pack --size N")
}

// Is reports whether the file at path is a pack, whole or not.
func Is(path string) bool { return startsWith(path, magic) }

func startsWith(path, prefix string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // to look at a pipe would use it up
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(prefix))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == prefix
}

func writeRecords(w io.Writer, records []any) error {
	s := seal{length: int64(sealAt + sealSize)}
	var body bytes.Buffer
	for _, record := range records {
		line, err := s.line(record)
		if err != nil {
			return err
		}
		body.Write(line)
	}
	if _, err := fmt.Fprintf(w, "%s%d %s", magic, format, s.bytes()); err != nil {
		return err
	}
	_, err := body.WriteTo(w)
	return err
}

func errDamaged(path string, line int, format string, args ...any) error {
	return problem.New("the pack is damaged: %s", fmt.Sprintf(format, args...)).At(path, line).
		Fix("keep this file, and get another copy of it; a ZIP archive keeps mail programs from changing it")
}

// readRecords checks every checksum, and gives the JSON of each record.
func readRecords(path string) (records [][]byte, s seal, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, s, problem.New("%w", errors.Unwrap(err)).At(path, 0).Fix("check the name and the folder")
	} else if info.Size() > MaxSize {
		return nil, s, errTooLarge().At(path, 0)
	}
	if !Is(path) {
		return nil, s, problem.New("this is not a pack").At(path, 0).
			Fix("name a file that jury pack wrote; for a file of labels, use: jury import labels FILE")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, s, err
	}
	first, _, _ := bytes.Cut(data, []byte("\n"))
	var version int
	_, _ = fmt.Sscanf(string(first), magic+"%d %d %x", &version, &s.length, &s.sum) // checked by writing it back
	switch start := int64(sealAt + sealSize); {
	case version > format:
		return nil, s, problem.New("written by a newer jury (pack format %d; this one reads up to %d)", version, format).At(path, 0).Fix("upgrade jury")
	case bytes.HasSuffix(first, []byte("\r")):
		return nil, s, errDamaged(path, 0, "its line endings were changed")
	case version != format || s.length <= start || !bytes.HasPrefix(data[sealAt:], s.bytes()):
		return nil, s, errDamaged(path, 1, "its first line cannot be read")
	case s.length > int64(len(data)):
		return nil, s, errDamaged(path, 0, "it is cut short, at %d of %d bytes", len(data), s.length)
	}
	var sum uint32
	for line := range bytes.Lines(data[sealAt+sealSize : s.length]) {
		if len(line) <= sumSize || line[len(line)-1] != '\n' {
			return nil, s, errDamaged(path, len(records)+2, "this line is incomplete")
		}
		content := line[sumSize : len(line)-1]
		sum = crc32.Update(sum, crc32.IEEETable, content)
		if !bytes.HasPrefix(line, fmt.Appendf(nil, sumLayout, sum)) {
			return nil, s, errDamaged(path, len(records)+2, "this line does not match its checksum")
		}
		records = append(records, content)
	}
	if sum != s.sum {
		return nil, s, errDamaged(path, 1, "its lines do not match their checksum")
	}
	return records, s, nil
}

// appendRecord returns the new seal once the record is on disk.
func appendRecord(path string, was seal, record any) (seal, error) {
	now := was
	line, err := now.line(record)
	if err != nil {
		return was, err
	}
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return was, errCannotSave(path, err)
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return was, errCannotSave(path, err)
	}
	defer file.Close()
	found := make([]byte, sealSize)
	if _, err := file.ReadAt(found, int64(sealAt)); err != nil || !bytes.Equal(found, was.bytes()) {
		return was, problem.New("the pack has changed since it was opened, perhaps in another window").At(path, 0).Fix("quit, and open it again")
	}
	write := func(content []byte, at int64) error {
		if _, err := file.WriteAt(content, at); err != nil {
			return err
		}
		return file.Sync()
	}
	if err := write(line, was.length); err != nil {
		return was, errCannotSave(path, err)
	}
	if err := write(now.bytes(), int64(sealAt)); err != nil {
		_ = write(was.bytes(), int64(sealAt)) // so that the save can be tried again
		return was, errCannotSave(path, err)
	}
	return now, nil
}

func errCannotSave(path string, err error) error {
	return problem.New("cannot save: %w", err).At(path, 0).Fix("check that the pack is in place, that you may write to it, and that the disk has room")
}
