// Package table reads any supported file as a stream of rows under named columns.
// It knows formats, and nothing of items or labels.
package table

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/problem"
)

// Limits on input, all far above real use.
const (
	MaxRecord  = 64 << 20 // bytes in one row or JSON record
	MaxDepth   = 200      // nesting of JSON
	MaxColumns = 16384
	MaxRatio   = 500       // how many times its own size a packed file may unpack to...
	FreeUnpack = 256 << 20 // ...once it is past this many bytes
)

// PackStart is how a rater's pack begins, which is no table.
const PackStart = "jury pack "

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Options say how to open a file. The zero value suits most.
type Options struct {
	Encoding string // of text without a byte-order mark; UTF-8 if empty
	Sheet    string // of a workbook; the first visible one with data if empty
	Records  string // path to the list of records in a JSON document
	// Known reports whether a name is one that a header would hold.
	// It tells the header from a title above it.
	Known func(name string) bool
	Stdin io.Reader // os.Stdin if nil
}

// File is an open table. It can be read any number of times.
type File struct {
	Name   string
	Format string
	// Columns of JSON records grow as new keys are met; positions never change.
	Columns []string
	Sample  []*Row       // the first rows
	Head    gjson.Result // what a JSON document or log holds beside its records
	Notes   []string     // what was assumed about the layout
	Sheets  []string     // of a workbook
	Saved   time.Time    // of a workbook that says when
	// DecimalComma is set where 3,5 can only mean 3.5.
	DecimalComma bool
	// Progress, if set, is told the share of the file read so far.
	Progress func(share float64)

	options Options
	data    *os.File
	size    int64
	closers []func() error
	each    func(yield func(*Row) error) error
}

var errEnough = errors.New("enough rows")

// Open recognises a file by its content and reads its first rows.
func Open(path string, options Options) (*File, error) {
	f := &File{Name: path, options: options}
	if f.options.Known == nil {
		f.options.Known = func(string) bool { return false }
	}
	for _, step := range []func() error{f.openData, f.recognise, f.readSample} {
		if err := step(); err != nil {
			f.Close()
			return nil, f.locate(err)
		}
	}
	return f, nil
}

// Each passes every row that is not empty to yield. The Row is reused; its strings stay valid.
func (f *File) Each(yield func(*Row) error) error {
	var theirs error
	err := f.each(func(row *Row) error {
		theirs = yield(row)
		return theirs
	})
	if theirs != nil {
		return theirs
	}
	return f.locate(err)
}

// Close releases the file and any temporary copy.
func (f *File) Close() error {
	var errs []error
	for _, release := range slices.Backward(f.closers) {
		errs = append(errs, release())
	}
	f.closers = nil
	return errors.Join(errs...)
}

func (f *File) openData() error {
	if f.Name == Stdin {
		f.Name = "standard input"
		if f.options.Stdin != nil {
			return f.spool(f.options.Stdin)
		}
		return f.spool(os.Stdin)
	}
	data, err := os.Open(f.Name)
	if errors.Is(err, fs.ErrNotExist) {
		return problem.New("no such file").Fix("check the name and the folder")
	} else if err != nil {
		return errors.Unwrap(err)
	}
	f.closers = append(f.closers, data.Close)
	info, err := data.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return problem.New("this is a folder").Fix("name the files in it")
	case !info.Mode().IsRegular():
		return f.spool(data)
	}
	f.data, f.size = data, info.Size()
	return nil
}

// spool copies a pipe to a temporary file, so that it can be read twice.
func (f *File) spool(pipe io.Reader) (err error) {
	if f.data, err = f.scratch(); err == nil {
		f.size, err = io.Copy(f.data, pipe)
	}
	return err
}

// scratch makes a temporary file that lasts until Close.
func (f *File) scratch() (*os.File, error) {
	file, err := os.CreateTemp("", "jury-input-")
	if err != nil {
		return nil, err
	}
	// Unlinked at once where the system allows, so that even a kill leaves nothing.
	if name := file.Name(); os.Remove(name) != nil {
		f.closers = append(f.closers, func() error { return os.Remove(name) })
	}
	f.closers = append(f.closers, file.Close)
	return file, nil
}

func (f *File) recognise() error {
	magic := make([]byte, len(PackStart))
	n, _ := f.data.ReadAt(magic, 0)
	starts := func(prefix string) bool { return bytes.HasPrefix(magic[:n], []byte(prefix)) }
	switch {
	case starts("PK\x03\x04"):
		return f.openZip()
	case starts(PackStart):
		return problem.New("this is a rater's pack").Fix("bring its work into its study with: jury merge FILE")
	case starts("PAR1"):
		return f.openParquet()
	case starts("\xd0\xcf\x11\xe0"):
		return problem.New("this is an old .xls workbook, or one with a password").
			Fix("save it as .xlsx without a password, or as CSV")
	case starts("\x89PNG"), starts("\xff\xd8\xff"), starts("%PDF-"), starts("GIF8"):
		return problem.New("this is a picture or a PDF, not data").Fix(formatsRemedy)
	}
	return f.openText(starts("\x1f\x8b"))
}

const formatsRemedy = "jury reads JSONL, JSON, CSV, TSV, xlsx, Parquet and Inspect logs"

func (f *File) readSample() error {
	const sampleRows, sampleBytes = 100, 4 << 20
	size := 0
	err := f.each(func(row *Row) error {
		f.Sample = append(f.Sample, row.Clone())
		for _, cell := range row.cells {
			size += len(cell)
		}
		if len(f.Sample) == sampleRows || size > sampleBytes {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	if len(f.Sample) == 0 {
		return errNoRows()
	}
	return nil
}

func errNoRows() error {
	return problem.New("the file holds no rows of data").Fix("check that the export which wrote it finished")
}

// locate puts the file's name on a fault in it.
func (f *File) locate(err error) error {
	if err == nil {
		return nil
	}
	if p, ok := errors.AsType[*problem.Error](err); ok {
		return p.At(f.Name, p.Line)
	}
	return problem.New("%w", err).At(f.Name, 0).Fix("if the file is damaged or cut short, export or copy it again")
}

func (f *File) progress(done, total int64) {
	if f.Progress != nil && total > 0 {
		f.Progress(float64(done) / float64(total))
	}
}

// unpackLimit is the most that the file may unpack to.
func (f *File) unpackLimit() int64 { return max(FreeUnpack, f.size*MaxRatio) }

func errUnpacked() error {
	return problem.New("it unpacks to more than %d times its size, which is the limit", MaxRatio).
		Fix("if it really is data, unpack it first")
}

func errRecordSize(line int) error {
	return problem.New("a record is larger than %d MB, which is the limit", MaxRecord>>20).At("", line).
		Fix("look for a quote or bracket that is never closed, or shorten the record")
}

func errColumns(line int) error {
	return problem.New("there are more than %d fields, which is the limit", MaxColumns).At("", line).
		Fix("give each record a row of its own")
}
