package widget

import (
	"fmt"
	"math"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/tui/theme"
)

// Scroll is a window on lines. It learns their number and its own height each time that it is drawn.
type Scroll struct {
	Top           int
	total, height int
}

// Window returns the range of lines that show.
func (s *Scroll) Window(total, height int) (from, to int) {
	s.total, s.height = total, max(height, 0)
	s.By(0)
	return s.Top, min(total, s.Top+s.height)
}

// View returns the part of a block that shows.
func (s *Scroll) View(block []string, height int) []string {
	from, to := s.Window(len(block), height)
	return block[from:to]
}

// By scrolls down, or up if lines is negative.
func (s *Scroll) By(lines int) { s.Top = max(0, min(s.Top+lines, s.total-s.height)) }

// Show scrolls as little as brings the lines from..to into a window of this height, or their start if they do not fit.
func (s *Scroll) Show(from, to, height int) { s.Top = min(from, max(s.Top, to-height)) }

// Page is the number of lines to move for a new screenful.
func (s *Scroll) Page() int { return max(1, s.height-1) }

// Below counts the lines past the window.
func (s *Scroll) Below() int { return max(0, s.total-s.height-s.Top) }

// Overflows reports whether any line is out of sight.
func (s *Scroll) Overflows() bool { return s.total > s.height }

// Note says how much is out of sight, for the edge of a Box or the status of a page.
func (s *Scroll) Note(th *theme.Theme) string {
	var parts []string
	if s.Top > 0 {
		parts = append(parts, th.Faint.Render(fmt.Sprintf("↑ %d", s.Top)))
	}
	if below := s.Below(); below > 0 {
		parts = append(parts, th.Warn.Render(fmt.Sprintf("↓ %d more", below)))
	}
	return strings.Join(parts, " ")
}

// Keys scroll by the line, by the page and to either end.
func (s *Scroll) Keys() Keys {
	keys := moveKeys("scroll", s.Page(), s.By)
	keys[0] = keys[0].If(s.Overflows())
	return keys
}

// Wheel is how many lines a message scrolls by: 0 unless it is from the mouse wheel.
func Wheel(msg tea.Msg) int {
	wheel, _ := msg.(tea.MouseWheelMsg)
	return map[tea.MouseButton]int{tea.MouseWheelDown: 3, tea.MouseWheelUp: -3}[wheel.Button]
}

func moveKeys(verb string, page int, by func(int)) Keys {
	move := func(keys, help string, lines int) Key { return Act(keys, help, func() { by(lines) }) }
	return Keys{
		move("down j", verb, 1).As("↑↓"), move("up k", "", -1),
		move("pgdown space", "a page down", page).As("space pgdn").Quiet(), move("pgup", "a page up", -page).Quiet(),
		move("home g", "to the top", -math.MaxInt32).As("g home").Quiet(), move("end G", "to the end", math.MaxInt32).As("G end").Quiet(),
	}
}

// List is a cursor over rows of one line each, which keeps itself in sight.
type List struct {
	Cursor int
	Scroll Scroll
}

// Keys move the cursor over so many rows.
func (l *List) Keys(rows int) Keys {
	keys := moveKeys("choose", l.Scroll.Page(), func(by int) { l.Cursor = max(0, min(l.Cursor+by, rows-1)) })
	keys[0] = keys[0].If(rows > 1)
	return keys
}

// View draws the rows that show, and only those. Each gets width less 2 cells, after the cursor's mark.
func (l *List) View(th *theme.Theme, rows, width, height int, row func(i int) string) []string {
	l.Cursor = max(0, min(l.Cursor, rows-1))
	l.Scroll.Show(l.Cursor, l.Cursor+1, height)
	from, to := l.Scroll.Window(rows, height)
	block := make([]string, 0, to-from)
	for i := from; i < to; i++ {
		block = append(block, Row(th, row(i), width, i == l.Cursor))
	}
	return block
}

// Row draws one row of a list, marked if the cursor is on it.
func Row(th *theme.Theme, text string, width int, selected bool) string {
	if !selected {
		return "  " + th.Cut(text, width-2)
	}
	return th.Selected.Render("▸ " + th.Fit(ansi.Strip(text), width-2))
}
