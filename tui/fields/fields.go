// Package fields is the screen that asks which fields of a file hold the prompt and the response.
package fields

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Picker lists a file's fields beside their values, for the user to give them roles.
type Picker struct {
	env     *screen.Env
	unclear *dataset.Unclear
	choice  choice
	list    widget.List
	record  int
	done    bool
}

// New starts from what the usual names found, with the cursor on the longest text that has no role.
func New(unclear *dataset.Unclear) *Picker {
	p := &Picker{unclear: unclear, choice: newChoice(unclear)}
	longest := -1
	for i, field := range unclear.Fields {
		if text := field.Values[0]; p.choice.of[i] == metadata && len(text) > longest && strings.IndexAny(text, "[{") != 0 {
			p.list.Cursor, longest = i, len(text)
		}
	}
	return p
}

// Picked returns the fields, unless the user left without confirming them.
func (p *Picker) Picked() (dataset.Fields, bool) { return p.choice.fields(), p.done }

// Init implements screen.Screen.
func (p *Picker) Init(env *screen.Env) tea.Cmd { p.env = env; return nil }

func (p *Picker) records() int { return len(p.unclear.Fields[0].Values) }

func (p *Picker) keys() widget.Keys {
	keys := widget.Keys{widget.Bind("enter", "read the file", func() tea.Cmd { p.done = true; return screen.Back() }).If(p.choice.ready())}
	for _, r := range []role{prompt, response, model, id, sideA, sideB, context, reference, metadata} {
		keys = append(keys, widget.Act(roles[r].key, roles[r].name, func() { p.choice.toggle(p.list.Cursor, r) }).If(p.choice.offers(r)).Quiet())
	}
	step := func(by int) func() { return func() { p.record = (p.record + by + p.records()) % p.records() } }
	return screen.WithHelp(slices.Concat(keys, p.list.Keys(len(p.unclear.Fields)), widget.Keys{
		widget.Act("right l", "record", step(1)).As("←→").If(p.records() > 1), widget.Act("left h", "", step(-1)),
	}), "cancel")
}

// Update implements screen.Screen.
func (p *Picker) Update(msg tea.Msg) tea.Cmd {
	cmd, _ := p.keys().Press(msg)
	return cmd
}

// View implements screen.Screen.
func (p *Picker) View() string {
	th, width := p.env.Theme, p.env.Width
	body := widget.Indent(" ", append([]string{th.Cut(p.advice(), width-2)}, p.legend(width-2)...))
	room := p.env.BodyHeight() - len(body)
	listHeight := min(len(p.unclear.Fields)+widget.BoxRows, max(room*3/5, widget.BoxRows+2))
	rows := p.list.View(th, len(p.unclear.Fields), width-widget.BoxColumns, listHeight-widget.BoxRows, p.row)
	body = append(body, widget.Box{Title: "Fields", Note: p.list.Scroll.Note(th), Focused: true}.Render(th, rows, width, listHeight)...)
	return screen.Page{
		Crumbs: []string{filepath.Base(p.unclear.File)},
		Corner: th.Faint.Render(fmt.Sprintf("record %d", p.record+1)),
		Body:   append(body, p.preview(width, room-listHeight)...), Keys: p.keys(),
	}.Render(p.env)
}

func (p *Picker) advice() string {
	th, c := p.env.Theme, p.choice
	switch models := len(c.with(response)); {
	case c.has(sideA) != c.has(sideB):
		return theme.Bold.Render("A pair needs both sides: press a on one response and b on the other.")
	case !c.ready():
		return theme.Bold.Render("Which field holds the response? Choose it and press r.")
	case !c.has(prompt):
		return theme.Bold.Render("Which field holds the prompt? Press p on it, or enter if there is none.")
	case models > 1:
		return th.Good.Render(fmt.Sprintf("✓ Ready: %d responses to each prompt, each from the model that its field names.", models))
	}
	return th.Good.Render("✓ Ready. The other fields become metadata, which raters do not see.")
}

func (p *Picker) legend(width int) []string {
	th, lines := p.env.Theme, []string{""}
	for _, r := range []role{prompt, response, sideA, model, id, context, reference} {
		key, name := roles[r].key, roles[r].name
		if r == sideA {
			key, name = "a b", "a pair"
		} else if !p.choice.offers(r) {
			continue
		}
		entry, last := th.Accent.Render(key)+" "+th.Faint.Render(name)+"  ", len(lines)-1
		if th.Width(lines[last]+entry)-2 > width {
			lines = append(lines, entry)
		} else {
			lines[last] += entry
		}
	}
	return lines
}

// value is as much of a field as a screen could show.
func (p *Picker) value(field, most int) (text string, cut bool) {
	text = p.unclear.Fields[field].Values[p.record]
	if len(text) <= most {
		return text, false
	}
	return strings.ToValidUTF8(text[:most], ""), true
}

func (p *Picker) row(i int) string {
	const roleWidth = 10
	th, nameWidth := p.env.Theme, 0
	for _, field := range p.unclear.Fields {
		nameWidth = max(nameWidth, th.Width(visible.Line(field.Name)))
	}
	tag := ""
	if r := p.choice.of[i]; r != metadata {
		tag = (th.Good + theme.Bold).Render(roles[r].name)
	}
	text, _ := p.value(i, 4*p.env.Width)
	return th.Fit(tag, roleWidth) + th.Fit(visible.Line(p.unclear.Fields[i].Name), min(nameWidth, p.env.Width/2)) + "  " +
		th.Faint.Render(visible.Line(strings.Join(strings.Fields(text), " ")))
}

func (p *Picker) preview(width, height int) []string {
	th := p.env.Theme
	text, cut := p.value(p.list.Cursor, 4*width*max(height, 1))
	box, lines := widget.Box{Title: visible.Line(p.unclear.Fields[p.list.Cursor].Name)}, prose.Wrap(th, text, width-widget.BoxColumns)
	if text == "" {
		lines = []string{th.Faint.Render("(empty in this record)")}
	} else if cut || len(lines) > height-widget.BoxRows {
		box.Note = th.Faint.Render("and more")
	}
	return box.Render(th, lines, width, height)
}
