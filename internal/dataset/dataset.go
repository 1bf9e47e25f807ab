// Package dataset reads items, labels and verdicts from the files that people have, and writes them.
//
// Open works out what a file holds and which field is which; Items, Labels and Read then stream it.
package dataset

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
)

// Kind is a set of the things that a file can hold.
type Kind uint8

// The kinds.
const (
	Items Kind = 1 << iota
	Labels
	Verdicts
)

// Options say how to read a file. The zero value suits most.
type Options struct {
	// Want is what the caller is after. It settles unclear files, and Open fails if the file
	// holds none of it. Zero takes whatever is there.
	Want   Kind
	Fields Fields
	// Criteria are the rubric's ids, if there is one: a column named after one holds its labels.
	Criteria []string
	// Criterion and Name stand in where the file names no criterion, or no rater or judge.
	Criterion, Name string
	// Values respells label values, as in 1=a.
	Values map[string]string
	// Questions is the file that MT-Bench and Arena-Hard answers are joined with, if not the one beside them.
	Questions string
	// Turn picks one turn of such answers, from 1. Zero is the last.
	Turn int

	Encoding, Sheet, Records string
	Stdin                    io.Reader
}

// File is an open file whose layout is known. It can be read any number of times.
type File struct {
	table   *table.File
	options Options
	layout  layout
	summary Summary
	known   int // how many columns the layout was picked from
}

// A layout turns the rows of one shape of file into items and labels.
type layout struct {
	name  string // of the tool that wrote it, if any
	holds Kind
	read  func(*table.Row, *output) error
	// companions is set on a file with no responses of its own, and names those that have them.
	companions []string
	// openEnded: the file brings its own questions, which a rubric may well lack.
	openEnded bool
	// growing: every key that records add is one more rater.
	growing bool
}

// Open opens a file, or standard input for "-". If its fields are unclear, the error wraps an *Unclear.
func Open(path string, options Options) (*File, error) {
	f, err := open(path, options)
	if err == nil && f.layout.read == nil {
		f.Close()
		return nil, f.errNoResponses()
	}
	return f, err
}

func open(path string, options Options) (*File, error) {
	t, err := table.Open(path, table.Options{
		Encoding: options.Encoding, Sheet: options.Sheet, Records: options.Records, Stdin: options.Stdin,
		Known: options.knows,
	})
	if err != nil {
		return nil, err
	}
	f := &File{table: t, options: options, known: len(t.Columns), summary: Summary{File: t.Name, Format: t.Format, Notes: t.Notes}}
	if f.layout, err = f.recognise(); err != nil {
		t.Close()
		return nil, err
	}
	if f.layout.name != "" {
		f.summary.Format = f.layout.name
	}
	return f, nil
}

// Close releases the file.
func (f *File) Close() error { return f.table.Close() }

// Name is the file's name for messages.
func (f *File) Name() string { return f.table.Name }

// Holds reports whether the file's layout has room for any of these kinds.
func (f *File) Holds(kind Kind) bool { return f.layout.holds&kind != 0 }

// BringsCriteria reports whether a tool wrote the file with questions of its own, such as a grader's.
func (f *File) BringsCriteria() bool { return f.layout.openEnded }

// OnProgress has the share of the file read so far reported during each reading.
func (f *File) OnProgress(report func(share float64)) { f.table.Progress = report }

// Sink takes what a file holds. Either function may be nil. An item comes before its labels.
type Sink struct {
	// Item is given a new Item each time. The same item may come more than once.
	Item func(item *record.Item, line int) error
	// Label is given labels and verdicts. The Label is reused. Its strings stay valid,
	// but each keeps some 64 KB of the file in memory: clone those that are kept.
	Label func(*Label) error
}

// Read streams the whole file, and stops at the first error.
func (f *File) Read(sink Sink) error { return f.ReadContext(context.Background(), sink) }

// ReadContext is Read that also stops when ctx ends.
func (f *File) ReadContext(ctx context.Context, sink Sink) error {
	out := &output{file: f, sink: sink, occurrences: map[uint64]uint32{}}
	err := f.table.Each(func(row *table.Row) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		if out.row = row; len(f.table.Columns) > f.known {
			if err := f.takeLateFields(row); err != nil {
				return err
			}
		}
		return f.layout.read(row, out)
	})
	if sink.Item != nil {
		f.summary.Items, f.summary.Empty, f.summary.Unanswered = out.items, out.empty, out.unanswered
	}
	if sink.Label != nil {
		f.summary.Labels, f.summary.Verdicts = out.labels, out.verdicts
	}
	return err
}

// Items streams the file's items.
func (f *File) Items(yield func(item *record.Item, line int) error) error {
	return f.Read(Sink{Item: yield})
}

// Labels streams the file's labels and verdicts, as Sink.Label describes.
// For a long CSV file it allocates nothing per row.
func (f *File) Labels(yield func(*Label) error) error { return f.Read(Sink{Label: yield}) }

// Summary says how the file is read, with the counts of the readings so far.
func (f *File) Summary() Summary { return f.summary }

// Stem is a file's name without its folder and extensions.
func Stem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}
