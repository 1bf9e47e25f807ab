package table

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jury/jury/internal/problem"
)

const chunkSize = 64 << 10

// window is the unread part of a text. Parsers hand out substrings of it,
// so a row costs no allocation.
type window struct {
	text   string
	line   int // of text[0]
	ended  bool
	source io.Reader
	buffer []byte
	split  []byte // the start of a character that the last read cut in two
	left   int64  // bytes that may still be unpacked
	onRead func()
}

func (f *File) openText(packed bool) error {
	open := func() (*window, error) { return f.newWindow(packed) }
	w, err := open()
	if err != nil {
		return err
	}
	if err := w.skipFiller(); err != nil {
		return err
	}
	switch {
	case w.text == "":
		return errNoRows()
	case strings.Count(w.text[:min(len(w.text), 8)], "\x00") > 1:
		return problem.New("this is not UTF-8 text: it may be UTF-16 without a byte-order mark, or not text at all").
			Fix("for UTF-16, add --encoding utf-16le or utf-16be; " + formatsRemedy)
	case looksLikeJSON(w.text):
		err = f.openJSON(open)
	default:
		err = f.openCSV(open)
	}
	if packed {
		f.Format = "gzipped " + f.Format
	}
	return err
}

func (f *File) newWindow(packed bool) (*window, error) {
	var decoder transform.Transformer = transform.Nop
	if name := f.options.Encoding; name != "" {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, problem.New("jury does not know the encoding %q", name).Fix(encodingRemedy)
		}
		decoder = encoding.NewDecoder()
	}
	section := io.NewSectionReader(f.data, 0, f.size)
	var source io.Reader = bufio.NewReaderSize(section, chunkSize)
	if packed {
		var err error
		if source, err = gzip.NewReader(source); err != nil {
			return nil, err
		}
	}
	w := &window{line: 1, left: f.unpackLimit(), source: transform.NewReader(source, unicode.BOMOverride(decoder))}
	w.onRead = func() {
		at, _ := section.Seek(0, io.SeekCurrent)
		f.progress(at, f.size)
	}
	return w, w.more()
}

const encodingRemedy = "save it as UTF-8, or name its encoding with --encoding " +
	"(such as windows-1252, windows-1251, shift_jis, gbk, euc-kr or utf-16le)"

// more extends the text, at least doubling it so that a long record is scanned few times.
func (w *window) more() error {
	if len(w.text) > MaxRecord {
		return errRecordSize(w.line)
	}
	size := max(chunkSize, min(len(w.text), MaxRecord+1-len(w.text)))
	w.buffer = append(slices.Grow(w.buffer[:0], len(w.split)+size), w.split...)
	fresh := w.buffer[:len(w.split)+size]
	n := len(w.split)
	for n < len(fresh) && !w.ended {
		read, err := w.source.Read(fresh[n:])
		if w.ended = errors.Is(err, io.EOF); err != nil && !w.ended {
			return err
		}
		n += read
	}
	if w.left -= int64(n); w.left < 0 {
		return errUnpacked()
	}
	whole := n
	for back := 1; !w.ended && back < utf8.UTFMax; back++ {
		if utf8.RuneStart(fresh[n-back]) && !utf8.FullRune(fresh[n-back:n]) {
			whole = n - back
		}
	}
	if !utf8.Valid(fresh[:whole]) {
		return w.errEncoding(fresh[:whole])
	}
	var text strings.Builder // one allocation, where += takes two
	text.Grow(len(w.text) + whole)
	text.WriteString(w.text)
	text.Write(fresh[:whole])
	w.text = text.String()
	w.split = append(w.split[:0], fresh[whole:n]...)
	w.onRead()
	return nil
}

func (w *window) errEncoding(fresh []byte) error {
	at := 0
	for {
		r, size := utf8.DecodeRune(fresh[at:])
		if r == utf8.RuneError && size <= 1 {
			break
		}
		at += size
	}
	line := w.line + strings.Count(w.text, "\n") + bytes.Count(fresh[:at], []byte{'\n'})
	return problem.New("the text's encoding is not UTF-8 (byte 0x%02X)", fresh[at]).At("", line).Fix(encodingRemedy)
}

// take consumes n bytes.
func (w *window) take(n int) string {
	taken := w.text[:n]
	w.text = w.text[n:]
	w.line += strings.Count(taken, "\n")
	return taken
}

// skipFiller passes over white space, comment lines and the code fence around pasted text.
// After it the text is empty only at the end of the file.
func (w *window) skipFiller() error {
	for {
		w.take(len(w.text) - len(strings.TrimLeft(w.text, " \t\r\n\ufeff")))
		comment := strings.HasPrefix(w.text, "//") || strings.HasPrefix(w.text, "```")
		end := -1
		if comment {
			end = strings.IndexAny(w.text, "\r\n")
		}
		switch {
		case end >= 0:
			w.take(end)
		case !w.ended && (comment || len(w.text) < len("```")):
			if err := w.more(); err != nil {
				return err
			}
		case comment:
			w.text = ""
		default:
			return nil
		}
	}
}
