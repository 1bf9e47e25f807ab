package paint

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// cell is one column of a line.
type cell struct {
	char  rune
	style string // every sequence since the last reset
}

var blank = cell{char: ' '}

// line is cells for as long as their columns are beyond doubt, and from there on plain text, which is
// always sent whole. Without a rest, the cells fill the terminal's width.
type line struct {
	cells []cell
	rest  string
}

// oneColumn reports whether every terminal gives a character one column of its own.
func oneColumn(r rune) bool {
	return r >= ' ' && r < 0x7f || r > 0xa0 && r < 0x300 && r != 0xad || r >= 0x370 && r < 0x483 || // Latin, Greek, Cyrillic
		r >= 0x2010 && r < 0x2028 || r >= 0x2190 && r < 0x2300 || r >= 0x2500 && r < 0x25fd || // punctuation, arrows, boxes
		r == '✓' || r == '✗'
}

func (l *line) read(text string, width int) {
	l.cells, l.rest = l.cells[:0], ""
	style, lastCell := "", text
	for text != "" {
		if sequence := styleAt(text); sequence != "" {
			if style += sequence; sequence == ansi.ResetStyle || sequence == "\x1b[0m" {
				style = ""
			}
			text = text[len(sequence):]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if !oneColumn(r) {
			style = ""
			if last := len(l.cells) - 1; last >= 0 { // r may join the character before it
				style, l.cells = l.cells[last].style, l.cells[:last]
			}
			l.rest = style + ansi.TruncateWc(lastCell, width-len(l.cells), "")
			return
		}
		if len(l.cells) == width {
			return
		}
		l.cells, lastCell, text = append(l.cells, cell{r, style}), text, text[size:]
	}
	for len(l.cells) < width {
		l.cells = append(l.cells, blank)
	}
}

// styleAt is the style sequence that text starts with, if any.
func styleAt(text string) string {
	if !strings.HasPrefix(text, "\x1b[") {
		return ""
	}
	after := strings.TrimLeft(text[2:], "0123456789;:")
	if !strings.HasPrefix(after, "m") {
		return ""
	}
	return text[:len(text)-len(after)+1]
}

// canvas gathers what is to be sent, and knows the state that it leaves the terminal in.
type canvas struct {
	out      []byte
	style    string
	was, now line
}

func (c *canvas) write(text string) { c.out = append(c.out, text...) }

func (c *canvas) setStyle(style string) {
	if style != c.style && c.style != "" {
		c.write(ansi.ResetStyle)
	}
	if style != c.style {
		c.write(style)
	}
	c.style = style
}

// shortRun is how many cells are cheaper to write than to skip or erase.
const shortRun = 6

func (c *canvas) changeLine(row, width int, wasText, nowText string) {
	c.was.read(wasText, width)
	c.now.read(nowText, width)
	was, now := c.was.cells, c.now.cells
	cursor := -1
	moveTo := func(column int) {
		if cursor < 0 {
			c.write(ansi.CursorPosition(column+1, row+1))
		} else if cursor < column {
			c.write(ansi.CursorForward(column - cursor))
		}
		cursor = column
	}
	if known := min(len(was), len(now)); known < width {
		c.setStyle("")
		c.write(ansi.CursorPosition(known+1, row+1) + ansi.EraseLineRight)
		for was = was[:known]; len(was) < len(now); {
			was = append(was, blank)
		}
	}
	for column := 0; column < len(now); column++ {
		if was[column] == now[column] {
			continue
		}
		if cursor >= 0 && column-cursor < shortRun {
			column = cursor
		}
		moveTo(column)
		blanks := 0
		for column+blanks < len(now) && now[column+blanks] == blank {
			blanks++
		}
		if c.setStyle(now[column].style); blanks > 2*shortRun {
			c.write(ansi.EraseCharacter(blanks))
			column += blanks - 1
			continue
		}
		c.out, cursor = utf8.AppendRune(c.out, now[column].char), cursor+1
	}
	if c.now.rest != "" {
		moveTo(len(now))
		c.setStyle("")
		c.write(c.now.rest + ansi.ResetStyle)
	}
}
