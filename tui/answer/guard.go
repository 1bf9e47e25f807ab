package answer

import (
	"time"

	tea "charm.land/bubbletea/v2"
)

// Terminals do not say when a key is held, so the guard goes by the gaps between presses.
const (
	burstGap  = 5 * time.Millisecond   // closer than anyone types: a paste, or keys that a slow link held up
	repeatGap = 110 * time.Millisecond // a held key repeats faster than this, and a finger does not
	// A held key's first repeat comes between these.
	shortestDelay = 180 * time.Millisecond
	longestDelay  = 700 * time.Millisecond
)

const pasteOverrun = 2

// guard keeps a held key or a paste from running through the queue.
type guard struct {
	key     string
	pressed time.Time
	card    int

	held      bool // the last press repeats the one before
	mayBeHeld bool // it may be a held key's first repeat
	burstCard int  // the card on which its burst began
	// mayBeBurst is set if the last press came soon after one on the card before. Gaps are measured as keys
	// are handled, so a busy machine can open one in the middle of a burst.
	mayBeBurst bool
	// overrun counts the keys of this burst that came after its card had gone. Once it is plainly a paste, only a long pause ends it.
	overrun int

	deferred func() tea.Cmd
	presses  int
}

type deferralOver struct {
	of    *guard
	press int
}

// note takes in a press, and settles any action that was waiting to see what came next.
func (g *guard) note(msg tea.KeyPressMsg, now time.Time, cardGone bool) tea.Cmd {
	gap, same := now.Sub(g.pressed), msg.String() == g.key
	if g.overrun >= pasteOverrun && gap < longestDelay {
		gap = 0
	}
	if gap < burstGap && g.mayBeBurst { // it was one
		g.deferred, g.burstCard = nil, g.card-1
	}
	if g.mayBeBurst = gap >= burstGap && gap < repeatGap && g.burstCard != g.card; gap >= burstGap {
		g.held, g.burstCard, g.overrun = msg.IsRepeat || same && gap < repeatGap, g.card, 0
	} else if cardGone || g.burstCard != g.card {
		g.overrun++
	}
	g.mayBeHeld = same && gap >= shortestDelay && gap <= longestDelay
	g.key, g.pressed = msg.String(), now
	g.presses++
	if same && gap < repeatGap {
		g.deferred = nil
	}
	return g.settle()
}

func (g *guard) settle() tea.Cmd {
	act := g.deferred
	if g.deferred = nil; act == nil {
		return nil
	}
	return act()
}

// allow runs the action of the last press unless that was no choice of the rater's.
// An action that leaves the card waits a moment if a held key or a burst may be about to show itself.
func (g *guard) allow(leavesCard bool, act func() tea.Cmd) tea.Cmd {
	switch {
	case g.held || g.burstCard != g.card:
		return nil
	case (g.mayBeHeld || g.mayBeBurst) && leavesCard:
		g.deferred = act
		over := deferralOver{g, g.presses}
		return tea.Tick(repeatGap, func(time.Time) tea.Msg { return over })
	}
	return act()
}
