package widget

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/tui/theme"
)

// Key is one thing that keys can do. The help line and the key reference are drawn from it.
type Key struct {
	Keys  []string // as tea.KeyPressMsg spells them
	Label string   // how help shows them; the first key by default
	Help  string
	About string // for the key reference, where Help is too short to explain it
	Do    func() tea.Cmd
	Off   bool // does nothing just now, and is not shown
	Minor bool // in the key reference, but not on the help line
	Vital bool // the last to be dropped from a full help line
}

// Bind makes a Key from names with spaces between them, as in "q esc".
func Bind(keys, help string, do func() tea.Cmd) Key {
	return Key{Keys: strings.Fields(keys), Help: help, Do: do}
}

// Act is Bind for a key that starts no command.
func Act(keys, help string, do func()) Key {
	return Bind(keys, help, func() tea.Cmd { do(); return nil })
}

// If turns the key off unless on.
func (k Key) If(on bool) Key { k.Off = k.Off || !on; return k }

// As sets how help shows the key.
func (k Key) As(label string) Key { k.Label = label; return k }

// Quiet keeps the key off the help line.
func (k Key) Quiet() Key { k.Minor = true; return k }

// Means sets what the key reference says of the key.
func (k Key) Means(about string) Key { k.About = about; return k }

// Kept holds the key on the help line while others can make way.
func (k Key) Kept() Key { k.Vital = true; return k }

// Name is how help shows the key.
func (k Key) Name() string {
	if k.Label == "" && len(k.Keys) > 0 {
		return k.Keys[0]
	}
	return k.Label
}

// Keys is what can be pressed just now, most useful first. Where two claim a key, the first has it.
// A Key with no Help is shown nowhere, and one with no Do is only shown.
type Keys []Key

// Press does what a key stands for. Any other message does nothing.
func (keys Keys) Press(msg tea.Msg) (cmd tea.Cmd, handled bool) {
	press, ok := msg.(tea.KeyPressMsg)
	if !ok {
		return nil, false
	}
	name := press.String()
	for _, k := range keys {
		if !k.Off && k.Do != nil && slices.Contains(k.Keys, name) {
			return k.Do(), true
		}
	}
	return nil, false
}

// Line is the help line. It drops whole entries to fit, from the end, but keeps the last two: help and quit.
func (keys Keys) Line(th *theme.Theme, width int) string {
	var entries []string
	var vital []bool
	for _, k := range keys {
		if !k.Off && !k.Minor && k.Help != "" {
			entries, vital = append(entries, th.Accent.Render(k.Name())+" "+th.Faint.Render(k.Help)), append(vital, k.Vital)
		}
	}
	for {
		line := strings.Join(entries, th.Border.Render(" · "))
		if len(entries) < 2 || th.Width(line) <= width {
			return line
		}
		drop := max(0, len(entries)-3)
		if drop > 1 && vital[drop] {
			drop--
		}
		entries, vital = slices.Delete(entries, drop, drop+1), slices.Delete(vital, drop, drop+1)
	}
}
