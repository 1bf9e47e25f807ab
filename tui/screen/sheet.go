package screen

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const readingWidth = 100

// Sheet is a screen of text to scroll through and close.
type Sheet struct {
	Title string
	// Draw is called again only when the width or the theme changes.
	Draw func(th *theme.Theme, width int) []string
	// Toggle is the key that opened the sheet, and so also closes it.
	Toggle string

	env    *Env
	scroll widget.Scroll
	lines  []string
	width  int
	theme  theme.Theme
}

// Init implements Screen.
func (s *Sheet) Init(env *Env) tea.Cmd { s.env = env; return nil }

func (s *Sheet) keys() widget.Keys {
	return append(s.scroll.Keys(), widget.Bind("esc q enter "+s.Toggle, "back", Back))
}

// Update implements Screen.
func (s *Sheet) Update(msg tea.Msg) tea.Cmd {
	cmd, _ := s.keys().Press(msg)
	return cmd
}

// View implements Screen.
func (s *Sheet) View() string {
	th := s.env.Theme
	if width := min(s.env.Width-widget.BoxColumns, readingWidth); width != s.width || *th != s.theme {
		s.lines, s.width, s.theme = s.Draw(th, width), width, *th
	}
	shown := s.scroll.View(s.lines, s.env.BodyHeight()-widget.BoxRows)
	box := widget.Box{Title: s.Title, Note: s.scroll.Note(th)}
	return Page{Body: box.Render(th, shown, s.env.Width, s.env.BodyHeight()), Keys: s.keys()}.Render(s.env)
}

// WithHelp ends a screen's keys with the two that every screen has: ? for all of them, and q to close it.
func WithHelp(keys widget.Keys, leave string) widget.Keys {
	all := append(slices.Clip(keys), widget.Key{}, widget.Bind("q esc", leave, Back))
	all[len(keys)] = HelpKey(all)
	return all
}

// HelpKey opens the reference of the keys that work now.
func HelpKey(keys widget.Keys) widget.Key {
	draw := func(th *theme.Theme, _ int) []string {
		var rows [][]string
		for _, k := range keys {
			if !k.Off && k.Help != "" {
				rows = append(rows, []string{th.Accent.Render(k.Name()), cmp.Or(k.About, k.Help)})
			}
		}
		return widget.Columns(th, "r", rows...)
	}
	return widget.Bind("?", "help", func() tea.Cmd { return Push(&Sheet{Title: "Keys", Draw: draw, Toggle: "?"}) })
}

// Problem words an error and its remedy.
func Problem(th *theme.Theme, err error, width int) []string {
	lines := widget.Styled(th.Bad, prose.Wrap(th, "✗ "+err.Error(), width))
	if remedy := problem.Remedy(err); remedy != "" {
		lines = append(lines, widget.Indent("  ", prose.Wrap(th, remedy, width-2))...)
	}
	return lines
}

// Trouble is a screen that shows an error.
func Trouble(err error) Screen {
	return &Sheet{Title: "That did not work", Draw: func(th *theme.Theme, width int) []string { return Problem(th, err, width) }}
}
