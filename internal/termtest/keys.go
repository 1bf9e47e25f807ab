package termtest

import (
	"cmp"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Pauses that keep presses from looking like a held key, a paste, or an escape sequence.
const (
	betweenRepeats = 170 * time.Millisecond
	betweenKeys    = 12 * time.Millisecond
)

var sequences = map[string]string{
	"enter": "\r", "space": " ", "tab": "\t", "shift+tab": "\x1b[Z", "backspace": "\x7f", "delete": "\x1b[3~",
	"esc": "\x1b[27u", // a lone escape byte would make an alt chord with whatever follows
	"up":  "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "home": "\x1b[H", "end": "\x1b[F",
	"pgup": "\x1b[5~", "pgdown": "\x1b[6~", "shift+right": "\x1b[1;2C", "shift+left": "\x1b[1;2D",
}

// Press presses keys, named as in "1", "enter" or "ctrl+c", as fast as a person could.
func (term *Terminal) Press(keys ...string) {
	for _, key := range keys {
		pause := betweenKeys
		if key == term.lastKey {
			pause = betweenRepeats
		}
		time.Sleep(time.Until(term.lastPressed.Add(pause)))
		term.Type(Sequence(key))
		term.lastKey, term.lastPressed = key, time.Now()
	}
}

// Sequence is what a terminal sends for a key.
func Sequence(key string) string {
	if letter, chord := strings.CutPrefix(key, "ctrl+"); chord {
		return string(rune(letter[0] & 0x1f))
	}
	return cmp.Or(sequences[key], key)
}

// Type sends text all at once.
func (term *Terminal) Type(text string) { _, _ = io.WriteString(term.input, text) }

// Paste sends text as a terminal pastes it.
func (term *Terminal) Paste(text string) {
	term.Type(ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd)
}

// Drag moves the mouse from one cell to another with its left button down.
func (term *Terminal) Drag(fromX, fromY, toX, toY int) {
	const moving = 32
	term.Type(ansi.MouseSgr(0, fromX, fromY, false) + ansi.MouseSgr(moving, toX, toY, false) + ansi.MouseSgr(0, toX, toY, true))
}
