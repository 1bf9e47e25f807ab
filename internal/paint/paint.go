// Package paint draws full-screen frames on a remote terminal, sending only what has changed.
//
// Bubble Tea's renderer does this too, but keeps a megabyte of cells for each terminal and visits all
// of them for every frame. A server with hundreds of raters cannot afford that. This keeps the last
// frame as text, and looks only into the lines that differ.
package paint

import (
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Frame is all that a terminal shows. Each line of Content must end the styles that it starts.
type Frame struct {
	Content       string
	Width, Height int
	Mouse         bool
}

// With wrapping off, a line that a terminal counts wider than we do cannot spill into the next.
const (
	enter = ansi.SetModeAltScreenSaveCursor + ansi.ResetModeTextCursorEnable + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.RequestBackgroundColor
	leave = mouseOff + ansi.ResetModeBracketedPaste + ansi.SetModeAutoWrap + ansi.SetModeTextCursorEnable +
		ansi.ResetModeAltScreenSaveCursor
	mouseOn  = ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	mouseOff = ansi.ResetModeMouseButtonEvent + ansi.ResetModeMouseExtSgr
)

// Painter holds one terminal until it is closed.
type Painter struct {
	next chan Frame
	done chan struct{}
}

// Start takes over the terminal behind w, and asks it for its background colour.
// Errors in writing are ignored: a link that has failed ends its session by itself.
func Start(w io.Writer) *Painter {
	p := &Painter{next: make(chan Frame, 1), done: make(chan struct{})}
	go func() {
		defer close(p.done)
		_, _ = io.WriteString(w, enter)
		var shown Frame
		var c canvas
		for frame := range p.next {
			if frame != shown {
				_, _ = w.Write(c.change(shown, frame))
				shown = frame
			}
		}
		_, _ = io.WriteString(w, leave)
	}()
	return p
}

// Show never waits: a slow terminal misses frames, but gets the last. Call it from one goroutine.
func (p *Painter) Show(frame Frame) {
	select {
	case <-p.next:
	default:
	}
	p.next <- frame
}

// Close gives the terminal back as it was.
func (p *Painter) Close() {
	close(p.next)
	<-p.done
}

// change is what turns one frame into another. It is valid until the next call.
func (c *canvas) change(from, to Frame) []byte {
	c.out = append(c.out[:0], ansi.SetModeSynchronizedOutput...)
	if from.Width != to.Width || from.Height != to.Height {
		c.write(ansi.EraseEntireScreen)
		from.Content = ""
	}
	if to.Mouse && !from.Mouse {
		c.write(mouseOn)
	} else if from.Mouse && !to.Mouse {
		c.write(mouseOff)
	}
	for row := range to.Height {
		var was, now string
		was, from.Content, _ = strings.Cut(from.Content, "\n")
		now, to.Content, _ = strings.Cut(to.Content, "\n")
		if was != now {
			c.changeLine(row, to.Width, was, now)
		}
	}
	c.setStyle("")
	c.write(ansi.ResetModeSynchronizedOutput)
	return c.out
}
