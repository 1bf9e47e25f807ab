package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/visible"
)

// progressBar draws on one line of a terminal, and only once the work has gone on for a while.
type progressBar struct {
	out   io.Writer // nil where it is no terminal
	next  time.Time
	drawn bool
}

func newProgressBar(out io.Writer) *progressBar {
	if !isTerminal(out) {
		return &progressBar{}
	}
	return &progressBar{out: out, next: time.Now().Add(200 * time.Millisecond)}
}

func (b *progressBar) show(file string, share float64) {
	if b.out == nil || time.Now().Before(b.next) {
		return
	}
	const width = 24
	share = min(share, 1)
	full := int(share * width)
	name := ansi.Truncate(visible.Line(filepath.Base(file)), 28, "…")
	fmt.Fprintf(b.out, "\r%s%s %3.0f%%  %s%s", strings.Repeat("━", full), strings.Repeat("─", width-full), 100*share, name, ansi.EraseLineRight)
	b.next, b.drawn = time.Now().Add(80*time.Millisecond), true
}

func (b *progressBar) clear() {
	if b.drawn {
		fmt.Fprint(b.out, "\r"+ansi.EraseLineRight)
	}
}
