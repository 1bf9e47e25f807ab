// Package termtest drives programs through a terminal emulator, as a user would.
package termtest

import (
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"charm.land/cvt"
)

// patience is long because it only matters when a test is about to fail.
const patience = 30 * time.Second

// Terminal is an emulator joined to a program.
type Terminal struct {
	t      testing.TB
	input  io.Writer
	resize func(width, height int)

	mu       sync.Mutex
	emulator *cvt.Emulator
	raw      []byte
	drawn    chan struct{} // closed and replaced at each output
	ended    bool

	lastKey     string
	lastPressed time.Time

	wait func() error
	kill func()
}

// Attach joins an emulator to the two ends of a connection, such as an SSH session.
func Attach(t testing.TB, input io.Writer, output io.Reader, width, height int) *Terminal {
	term := &Terminal{t: t, input: input, emulator: cvt.NewEmulator(width, height), drawn: make(chan struct{})}
	replies := make(chan []byte, 64) // the emulator's answers to queries must never block it
	go func() {
		defer close(replies)
		for {
			reply := make([]byte, 256)
			n, err := term.emulator.Read(reply)
			if err != nil {
				return
			}
			replies <- reply[:n]
		}
	}()
	go func() {
		for reply := range replies {
			_, _ = input.Write(reply)
		}
	}()
	go term.follow(output)
	return term
}

func (term *Terminal) follow(output io.Reader) {
	buffer := make([]byte, 64<<10)
	for !term.ended {
		n, err := output.Read(buffer)
		term.mu.Lock()
		_, _ = term.emulator.Write(buffer[:n])
		term.raw, term.ended = append(term.raw, buffer[:n]...), err != nil
		close(term.drawn)
		term.drawn = make(chan struct{})
		term.mu.Unlock()
	}
	_ = term.emulator.InputPipe().(io.Closer).Close()
}

// Text is what the screen shows, without styles.
func (term *Terminal) Text() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.String()
}

// Styled is what the screen shows, with styles.
func (term *Terminal) Styled() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.emulator.Render()
}

// Raw is every byte that the program has written.
func (term *Terminal) Raw() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.raw)
}

// Wait returns the screen once it shows all of these texts.
func (term *Terminal) Wait(texts ...string) string {
	term.t.Helper()
	return term.Until(strings.Join(texts, ", "), func(screen string) bool {
		for _, text := range texts {
			if !strings.Contains(screen, text) {
				return false
			}
		}
		return true
	})
}

// WaitGone returns the screen once it no longer shows a text.
func (term *Terminal) WaitGone(text string) string {
	term.t.Helper()
	return term.Until("the end of "+text, func(screen string) bool { return !strings.Contains(screen, text) })
}

// Until returns the screen once it meets a condition.
func (term *Terminal) Until(what string, met func(screen string) bool) string {
	term.t.Helper()
	screen, ok := term.await(what, met)
	if !ok {
		term.t.Fatalf("the program ended before showing %s:\n%s", what, screen)
	}
	return screen
}

// UntilOrEnd waits for a condition, and reports whether it was met before the program ended.
func (term *Terminal) UntilOrEnd(met func() bool) bool {
	term.t.Helper()
	_, ok := term.await("the program end", func(string) bool { return met() })
	return ok
}

func (term *Terminal) await(what string, met func(screen string) bool) (screen string, ok bool) {
	term.t.Helper()
	timeout := time.NewTimer(patience)
	defer timeout.Stop()
	for {
		term.mu.Lock()
		screen, drawn, ended := term.emulator.String(), term.drawn, term.ended
		term.mu.Unlock()
		if met(screen) {
			term.lastPressed = time.Now() // a busy program may have taken the last key only just now
			return screen, true
		}
		if ended {
			return screen, false
		}
		select {
		case <-drawn:
		case <-timeout.C:
			term.t.Fatalf("never saw %s:\n%s", what, screen)
		}
	}
}

// Resize changes the size of a terminal that Start or Show made.
func (term *Terminal) Resize(width, height int) {
	term.mu.Lock()
	term.emulator.Resize(width, height)
	term.mu.Unlock()
	term.resize(width, height)
}

// Exit waits for a program that Start or Show began to end, and returns its error.
func (term *Terminal) Exit() error {
	term.t.Helper()
	ended := make(chan error, 1)
	go func() { ended <- term.wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(patience):
		term.t.Fatalf("the program did not end:\n%s", term.Text())
		return nil
	}
}

// Kill ends such a program without warning.
func (term *Terminal) Kill() {
	term.kill()
	_ = term.wait()
}
