package answer

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const singleKeys = 9

// menu reaches each level of a criterion by its digits, by the arrows, or by typing part of its text.
type menu struct {
	criterion *rubrics.Criterion
	codes     []string // what to type for each level
	shown     []int    // the levels that pass the filter, from the top down
	cursor    int      // a level, or -1
	typed     string   // the start of a code
	filter    *widget.Input
}

func newMenu(c *rubrics.Criterion, cursor int) *menu {
	m := &menu{criterion: c, cursor: cursor, codes: make([]string, len(c.Levels))}
	numeric := c.Numeric()
	for i, level := range c.Levels {
		if m.codes[i] = strconv.Itoa(i + 1); numeric {
			m.codes[i] = level.Value
		}
	}
	// Where 10 is the only long code, the key after 9 stands for it.
	if last := len(m.codes) - 1; m.codes[last] == "10" && m.codes[0] == "1" && c.Type != rubrics.Multi {
		m.codes[last] = "0"
	}
	m.show("")
	return m
}

func (m *menu) show(filter string) {
	m.shown = m.shown[:0]
	for i, level := range m.criterion.Levels {
		if strings.Contains(strings.ToLower(level.Value+" "+level.Name), strings.ToLower(filter)) {
			m.shown = append(m.shown, i)
		}
	}
	if m.criterion.Ordered() {
		slices.Reverse(m.shown)
	}
	if filter != "" && !slices.Contains(m.shown, m.cursor) {
		m.cursor = -1
		m.move(1)
	}
}

func (m *menu) move(by int) {
	m.typed = ""
	if at := slices.Index(m.shown, m.cursor); len(m.shown) > 0 {
		if at < 0 && by < 0 {
			at = 0
		}
		m.cursor = m.shown[(at+by+len(m.shown))%len(m.shown)]
	}
}

// take chooses the level under the cursor, and ends any filter.
func (m *menu) take(choose func(level int) tea.Cmd) tea.Cmd {
	m.typed, m.filter = "", nil
	m.show("")
	return choose(m.cursor)
}

// spell takes one character of a code, and chooses its level as soon as no other code can be meant.
func (m *menu) spell(character string, choose func(level int) tea.Cmd) tea.Cmd {
	starts := func(typed string) (count int) {
		for _, code := range m.codes {
			if strings.HasPrefix(code, typed) {
				count++
			}
		}
		return count
	}
	if m.typed += character; starts(m.typed) == 0 {
		m.typed = ""
		return nil
	}
	level := slices.Index(m.codes, m.typed)
	if level < 0 || starts(m.typed) > 1 {
		m.cursor = level
		return nil
	}
	m.typed = ""
	return choose(level)
}

func (m *menu) codeKeys(verb string, choose func(level int) tea.Cmd) widget.Keys {
	keys := widget.Keys{{Label: m.codes[0] + "-" + m.codes[len(m.codes)-1], Help: verb}}
	if len(m.codes) == 1 {
		keys[0].Label = m.codes[0]
	}
	for character := range strings.SplitSeq("0123456789.-", "") {
		keys = append(keys, widget.Bind(character, "", func() tea.Cmd { return m.spell(character, choose) }))
	}
	return append(keys, widget.Act("backspace esc", "", func() { m.typed, m.cursor = "", -1 }).If(m.typed != ""))
}

func (m *menu) arrowKeys() widget.Keys {
	return widget.Keys{widget.Act("down", "choose", func() { m.move(1) }).Means("choose from the list, then press enter").As("↑↓").Quiet(), widget.Act("up", "", func() { m.move(-1) })}
}

func (m *menu) openFilter() { m.filter = widget.NewInput("Option", "") }

func (m *menu) filterKeys(verb string, choose func(level int) tea.Cmd) widget.Keys {
	return append(m.arrowKeys(),
		widget.Bind("enter", verb, func() tea.Cmd { return m.take(choose) }).If(m.cursor >= 0),
		widget.Act("esc", "cancel", func() { m.filter = nil; m.show("") }),
	)
}

func (m *menu) keys(verb string, choose func(level int) tea.Cmd) widget.Keys {
	if m.filter != nil {
		return m.filterKeys(verb, choose)
	}
	return slices.Concat(m.codeKeys(verb, choose), m.arrowKeys(), widget.Keys{widget.Act("o", "find option", m.openFilter).If(len(m.codes) > singleKeys)})
}

func (m *menu) update(msg tea.Msg) {
	if m.filter != nil {
		m.filter.Update(msg)
		m.show(m.filter.Value())
	}
}

func (m *menu) input() *widget.Input { return m.filter }

func (m *menu) rows(finish func(level int, r *row)) []row {
	rows := make([]row, len(m.shown))
	numeric := m.criterion.Numeric()
	for i, at := range m.shown {
		level := m.criterion.Levels[at]
		rows[i] = row{key: m.codes[at], name: levelName(m.criterion, level), definition: level.Definition, cursor: at == m.cursor}
		if numeric && level.Value == m.codes[at] {
			rows[i].name = level.Name
		}
		finish(at, &rows[i])
	}
	return rows
}

func (m *menu) summary(th *theme.Theme, _ int) []string {
	switch {
	case len(m.shown) == 0:
		return []string{th.Faint.Render("No option matches.")}
	case m.typed != "":
		return []string{theme.Bold.Render(m.typed) + theme.Reverse.Render(" ") + th.Faint.Render(" go on, or enter")}
	}
	return nil
}

func (m *menu) highlight(*theme.Theme) {}
