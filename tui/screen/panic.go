package screen

import (
	"fmt"
	"runtime"
	"runtime/debug"

	tea "charm.land/bubbletea/v2"
)

// Panic is a bug in a screen, which has ended its program. Left to Bubble Tea, it would be printed
// amid a server's log, with whatever text it was raised with.
type Panic struct {
	What  string // the runtime's own words, or else only the type of the value
	Stack string
}

func (p *Panic) Error() string { return "a fault in jury: " + p.What + "\n\n" + p.Stack }

func newPanic(cause any) *Panic {
	p := &Panic{fmt.Sprintf("panic of type %T", cause), string(debug.Stack())}
	if err, ok := cause.(runtime.Error); ok {
		p.What = err.Error()
	}
	return p
}

// guarded runs a command, and returns its panic as a message.
func guarded(cmd tea.Cmd) (msg tea.Msg) {
	defer func() {
		if cause := recover(); cause != nil {
			msg = newPanic(cause)
		}
	}()
	return cmd()
}

// rescue must be deferred. It ends the program on a panic.
func (h *Host) rescue() {
	if cause := recover(); cause != nil {
		h.crash(newPanic(cause))
	}
}

func (h *Host) crash(p *Panic) {
	if h.panic == nil {
		h.panic = p
		go h.quit()
	}
}
