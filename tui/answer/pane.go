package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// rubricPane draws a form's questions. It gives up detail, the least useful first, until they fit.
type rubricPane struct{ *Form }

// detail is how much the pane shows.
type detail struct {
	instructions, spacing, others bool
	linesPerLevel                 int
}

var details = []detail{
	{true, true, true, 99}, {false, true, true, 99}, {false, false, true, 99}, {false, false, false, 99},
	{false, false, false, 3}, {false, false, false, 2}, {false, false, false, 1},
}

// Column implements card.Side.
func (p rubricPane) Column(th *theme.Theme, width, height int) []string {
	room := height - widget.BoxRows
	var lines []string
	var cursor int
	var used detail
	for _, used = range details {
		if lines, cursor = p.draw(th, width-widget.BoxColumns, used); len(lines) <= room {
			break
		}
	}
	box := widget.Box{Title: "Rubric"}
	if !used.others {
		box.Title += p.place()
	}
	return frame(th, box, lines, cursor, width, height)
}

// Strip implements card.Side.
func (p rubricPane) Strip(th *theme.Theme, width, most int) []string {
	inner := width - widget.BoxColumns
	lines := append(widget.Styled(theme.Bold, prose.Wrap(th, p.Criterion().Question, inner)), p.picker.summary(th, inner)...)
	levels, cursor := grid(th, p.picker.rows(th), inner)
	cursor += len(lines)
	lines = append(append(lines, levels...), p.noteLines(th, inner, 1)...)
	box := widget.Box{Title: visible.Line(p.Criterion().Title()) + p.place()}
	return frame(th, box, lines, cursor, width, min(most, len(lines)+widget.BoxRows))
}

func frame(th *theme.Theme, box widget.Box, lines []string, cursor, width, height int) []string {
	var scroll widget.Scroll
	scroll.Show(cursor, cursor+2, height-widget.BoxRows)
	lines = scroll.View(lines, height-widget.BoxRows)
	box.Note = scroll.Note(th)
	return box.Render(th, lines, width, height)
}

func (p rubricPane) place() string {
	if len(p.Sheet.Criteria) == 1 {
		return ""
	}
	return fmt.Sprintf(" · %d of %d", p.at+1, len(p.Sheet.Criteria))
}

func (p rubricPane) draw(th *theme.Theme, width int, d detail) (lines []string, cursor int) {
	add := func(block []string) {
		if len(block) > 0 && len(lines) > 0 && d.spacing {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	var after []string
	for i, asked := range p.Sheet.Asked() {
		switch {
		case i == p.at || asked && d.others && i < p.at:
			lines = append(lines, p.heading(th, i, width))
		case asked && d.others:
			after = append(after, p.heading(th, i, width))
		}
	}
	lines = append(lines, widget.Indent("  ", prose.Wrap(th, p.Criterion().Question, width-2))...)
	var levels []string
	rows, at := p.picker.rows(th), 0
	keys := keyWidth(rows)
	for _, r := range rows {
		if r.cursor {
			at = len(levels)
		}
		levels = append(levels, r.draw(th, keys, width, d.linesPerLevel)...)
	}
	if add(levels); slices.ContainsFunc(rows, func(r row) bool { return r.cursor }) {
		cursor = len(lines) - len(levels) + at
	}
	add(widget.Indent("  ", p.picker.summary(th, width-2)))
	add(after)
	add(p.noteLines(th, width, min(d.linesPerLevel, 4)))
	if d.instructions {
		add(widget.Styled(th.Faint, prose.Wrap(th, p.Instructions, width)))
	}
	return lines, cursor
}

func (p rubricPane) heading(th *theme.Theme, i, width int) string {
	c, value := p.Sheet.Criteria[i], p.Sheet.Answers[i]
	title := visible.Line(c.Title())
	switch {
	case i == p.at:
		title = (th.Accent + theme.Bold).Render("▸ " + title)
	case value.IsZero():
		title = th.Faint.Render("  " + title)
	default:
		title = th.Good.Render("✓ ") + title
	}
	return th.Spread(title, th.Good.Render(th.Cut(Words(c, value), width/2)), width)
}

func (p rubricPane) noteLines(th *theme.Theme, width, most int) []string {
	if p.Sheet.Note == "" {
		return nil
	}
	return clip(th, hanging(th, th.Faint.Render("Note "), prose.Wrap(th, p.Sheet.Note, width-5)), width, most)
}

func clip(th *theme.Theme, block []string, width, most int) []string {
	if len(block) > most {
		block = append(block[:most-1], th.Cut(strings.TrimRight(block[most-1], " ")+"…", width))
	}
	return block
}

func keyWidth(rows []row) (width int) {
	for _, r := range rows {
		width = max(width, len(r.key))
	}
	return width
}

func (r row) draw(th *theme.Theme, keyWidth, width, most int) []string {
	pointer := "  "
	switch {
	case r.chosen:
		pointer = th.Good.Render("✓ ")
	case r.cursor:
		pointer = "▸ "
	}
	leadIn := pointer + (th.Accent + theme.Bold).Render(fmt.Sprintf("%*s", keyWidth, r.key)) + " "
	if r.mark != "" {
		leadIn += r.mark + " "
	}
	name, text := visible.Line(r.name), r.definition
	if name != "" && text != "" {
		text = "  " + text
	}
	block := prose.Wrap(th, name+text, width-th.Width(leadIn))
	if len(block) > 0 {
		rest, whole := strings.CutPrefix(block[0], name)
		if block[0] = theme.Bold.Render(block[0]); whole {
			block[0] = theme.Bold.Render(name) + rest
		}
	}
	if r.cursor && most > 1 {
		most = max(most, 4)
	}
	block = clip(th, hanging(th, leadIn, block), width, most)
	if r.cursor {
		for i, line := range block {
			block[i] = th.Selected.Render(th.Fit(ansi.Strip(line), width))
		}
	}
	return block
}

// grid gives each level one line, in as many columns as leave most of the longest readable.
func grid(th *theme.Theme, rows []row, width int) (lines []string, cursor int) {
	keys, longest := keyWidth(rows), 0
	for _, r := range rows {
		longest = max(longest, keys+th.Width(r.mark)+th.Width(r.name)+min(th.Width(r.definition), 26)+4)
	}
	across := max(1, min(len(rows), width/max(longest, 1)))
	if len(rows) == 4 && across == 3 {
		across = 2
	}
	each := width / across
	for i, r := range rows {
		if i%across == 0 {
			lines = append(lines, "")
		}
		if lines[len(lines)-1] += th.Fit(r.draw(th, keys, each, 1)[0], each); r.cursor {
			cursor = len(lines) - 1
		}
	}
	return lines, cursor
}
