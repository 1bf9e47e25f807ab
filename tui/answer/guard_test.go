package answer

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

func TestAStallInABurstDoesNotAnswerTheNextCard(t *testing.T) {
	for name, c := range map[string]struct {
		gaps    []time.Duration // before each press after the first
		answers int
	}{
		"a stall in a burst": {[]time.Duration{20 * time.Millisecond, 0, 0}, 1},
		"a quick finger":     {[]time.Duration{20 * time.Millisecond}, 2},
		"an ordinary pace":   {[]time.Duration{time.Second, time.Second}, 3},
	} {
		var g guard
		now := time.Now()
		for i, gap := range append([]time.Duration{0}, c.gaps...) {
			now = now.Add(gap)
			g.note(tea.KeyPressMsg{Code: rune('1' + i)}, now)
			g.allow(true, func() tea.Cmd { g.card++; return nil })
		}
		if g.settle(); g.card != c.answers {
			t.Errorf("%s answered %d cards, want %d", name, g.card, c.answers)
		}
	}
}
