package prose

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/theme"
)

const tabStop = 4

// cell is one grapheme of the source, as it is drawn.
type cell struct {
	start, end    int
	shown         string
	column, width int
	standIn       bool
}

func (d *Doc) cellAt(at, limit, column int) cell {
	text := d.Text[at:limit]
	c := cell{start: at, end: at + 1, shown: text[:1], column: column, width: 1}
	if isSimple(text, 0) {
		return c
	}
	r, size := utf8.DecodeRuneInString(text)
	switch standIn := visible.Rune(r); {
	case r == '\t':
		c.width = tabStop - column%tabStop
		c.shown = theme.Spaces(c.width)
	case standIn != "":
		c.end, c.shown, c.width, c.standIn = at+size, standIn, utf8.RuneCountInString(standIn), true
	case r == utf8.RuneError:
		c.end, c.shown = at+size, string(r)
	default:
		c.shown, c.width = ansi.FirstGraphemeCluster(text, d.th.Measure)
		if c.width > d.width/2 || !utf8.ValidString(c.shown) { // a chain of joined emoji can be of any length
			c.shown = text[:size]
			c.width = d.th.Width(c.shown)
		}
		if c.end = at + len(c.shown); len(c.shown) > size && !norm.NFC.IsNormalString(c.shown) {
			c.shown = norm.NFC.String(c.shown)
			c.width = d.th.Width(c.shown)
		}
	}
	return c
}

// isSimple is true for printable ASCII that nothing combines with.
func isSimple(text string, at int) bool {
	return text[at]-' ' < 0x7f-' ' && (at+1 == len(text) || text[at+1] < utf8.RuneSelf)
}

func (d *Doc) cells(l *line) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		var pads []pad
		if l.pads != nil {
			pads = *l.pads
		}
		for at, column := int(l.start), int(l.indent); at < int(l.end); {
			if len(pads) > 0 && pads[0].before <= at {
				column, pads = column+pads[0].cells, pads[1:]
			}
			c := d.cellAt(at, int(l.end), column)
			if !yield(c) {
				return
			}
			at, column = c.end, column+c.width
		}
	}
}

// wrap adds the screen lines of one source line.
func (d *Doc) wrap(from, to int, kind block) {
	l := line{start: int32(from), from: int32(from), to: int32(to), block: kind, indent: kind.gutter()}
	hanging := l.indent + int16(min(hang(d.Text[from:to], kind), d.width/3))
	text, width := d.Text[:to], d.width
	column, breakAt, afterWide := int(l.indent), 0, false
	for at := from; at < to; {
		end, cells, wide := at+1, 1, false
		if !isSimple(text, at) {
			c := d.cellAt(at, to, column)
			end, cells, wide = c.end, c.width, c.width == 2 && breaksAnywhere(c.shown)
		}
		if (wide || afterWide) && text[at] != ' ' && !closes(text[at:]) {
			breakAt = at
		}
		// One space may hang past the edge, so that the next line starts with a word.
		if column+cells > width && at > int(l.start) && (text[at] != ' ' || column > width) {
			if breakAt > int(l.start) {
				at = breakAt
			}
			l.end = int32(at)
			d.lines = append(d.lines, l)
			l.start, l.indent = l.end, hanging
			column, afterWide = int(hanging), false
			continue
		}
		if text[at] == ' ' && column > int(hanging) {
			breakAt = end
		}
		at, column, afterWide = end, column+cells, wide
	}
	l.end = int32(to)
	d.lines = append(d.lines, l)
}

// breaksAnywhere is true of wide scripts that put no spaces between words.
func breaksAnywhere(grapheme string) bool {
	r, _ := utf8.DecodeRuneInString(grapheme)
	return !unicode.Is(unicode.Hangul, r) && ansi.WcWidth.StringWidth(string(r)) == 2 // an Indic syllable is wide only as a whole
}

// closes is true of punctuation that should not start a line.
func closes(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("。、，．！？：；」』）】ー.,!?:;)*", r)
}

// sourceLines visits each line between two offsets, without its line break.
func (d *Doc) sourceLines(from, to int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from <= to {
			text, _, broken := strings.Cut(d.Text[from:to], "\n")
			end := from + len(text)
			if broken && strings.HasSuffix(text, "\r") {
				end--
			}
			if !yield(from, end) {
				return
			}
			from += len(text) + 1
		}
	}
}

func (d *Doc) addPlain(from, to int, kind block) {
	for start, end := range d.sourceLines(from, to) {
		d.wrap(start, end, kind)
	}
}
