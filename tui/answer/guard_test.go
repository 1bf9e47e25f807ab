package answer

import (
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

func TestWhichPressesAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		keys string
		gaps []int // milliseconds before each key but the first; the last gap repeats
		want string
	}{
		"typing":                {"1234", []int{400}, "1234"},
		"one key, with thought": {"333", []int{900}, "333"},
		"one key, briskly":      {"333", []int{300}, "333"},
		"a held key":            {"33333333", []int{500, 33}, "3"},
		"a paste":               {"12345123", []int{0}, "1"},
		"a stall early in one":  {"12345123", []int{40, 0}, "1"},
		"a stall late in one":   {"12345", []int{0, 0, 0, 300}, "1"},
		"a key after a paste":   {"12345", []int{0, 0, 0, 900}, "15"},
	} {
		var g guard
		now, got := time.Now(), ""
		for i, key := range c.keys {
			if i > 0 {
				gap := time.Duration(c.gaps[min(i, len(c.gaps))-1]) * time.Millisecond
				if now = now.Add(gap); gap >= repeatGap {
					g.settle() // its timer has run out
				}
			}
			g.note(tea.KeyPressMsg{Code: key, Text: string(key)}, now, false)
			g.allow(true, func() tea.Cmd { got += string(key); g.card++; return nil })
		}
		if g.settle(); got != c.want {
			t.Errorf("%s: answered %q, want %q", name, got, c.want)
		}
	}
}
