package rounds

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Request asks for a round. With no Size, By or Items, it takes every item that may be drawn.
type Request struct {
	Size          int
	By            string
	Raters, Items []string
	Where         []record.Field
	Seed          uint64
	Repeat        bool
}

const (
	size = iota
	by
	raters
	where
	items
	seed
	repeat // a switch; the others are typed
)

var fields = [...]struct{ label, empty, help string }{
	size:   {"Size", "all", "How many items to draw. Leave it empty for all of them."},
	by:     {"Stratify", "no", "Draw as many from each value of a field as from any other: model, score, or any metadata."},
	raters: {"Raters", "anyone", "Who labels this round, with commas between names."},
	where:  {"Where", "any item", "Only items with this metadata, as FIELD=VALUE. Put ; between several."},
	items:  {"Items", "drawn", "Exactly these ids, with commas between them, in place of a draw."},
	seed:   {"Seed", "a new one", "The same seed gives the same draw and order."},
	repeat: {"Repeats", "", "Draw from items that were shown before, instead of fresh ones. The round is marked so."},
}

const (
	labelWidth = 9
	usualSize  = 20
)

// form plans a round.
type form struct {
	inputs [repeat]*widget.Input
	repeat bool
	at     int
}

func newForm() *form {
	f := &form{}
	for i := range f.inputs {
		f.inputs[i] = widget.NewInput(fmt.Sprintf("%-*s", labelWidth, fields[i].label), map[int]string{size: strconv.Itoa(usualSize)}[i])
	}
	return f
}

func (f *form) keys() widget.Keys {
	move := func(by int) func() { return func() { f.at = (f.at + by + len(fields)) % len(fields) } }
	return widget.Keys{
		widget.Act("down tab", "field", move(1)).As("↑↓"), widget.Act("up shift+tab", "", move(-1)),
		widget.Act("space left right", "switch", func() { f.repeat = !f.repeat }).If(f.at == repeat),
	}
}

func (f *form) update(msg tea.Msg) {
	if f.at != repeat {
		f.inputs[f.at].Update(msg)
	}
}

func (f *form) text(field int) string { return strings.TrimSpace(f.inputs[field].Value()) }

func (f *form) list(field int, separator string) (parts []string) {
	for part := range strings.SplitSeq(f.text(field), separator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func (f *form) number(field, bits int) (uint64, error) {
	n, err := strconv.ParseUint(f.text(field), 10, bits)
	if f.text(field) != "" && (err != nil || n == 0) {
		return 0, fmt.Errorf("%s takes a whole number of 1 or more, not %q", fields[field].label, f.text(field))
	}
	return n, nil
}

func (f *form) request() (r Request, err error) {
	r = Request{By: f.text(by), Raters: f.list(raters, ","), Items: f.list(items, ","), Repeat: f.repeat}
	for _, pair := range f.list(where, ";") {
		field, err := record.ParseField(pair)
		if err != nil {
			return r, err
		}
		r.Where = append(r.Where, field)
	}
	if r.Seed, err = f.number(seed, 64); err != nil || len(r.Items) > 0 {
		return r, err
	}
	count, err := f.number(size, 31)
	r.Size = int(count)
	return r, err
}

func (f *form) view(th *theme.Theme, width int, last Round) (lines []string) {
	for i, field := range fields {
		label := th.Fit(field.label, labelWidth+1)
		switch {
		case i == repeat:
			lines = append(lines, widget.Row(th, label+map[bool]string{false: "[ ]", true: "[x]"}[f.repeat], labelWidth+7, i == f.at))
		case i == f.at:
			lines = append(lines, th.Accent.Render("▸ ")+f.inputs[i].View(th, width-2))
		case i == size && f.text(items) != "":
			lines = append(lines, "  "+label+th.Faint.Render("as picked"))
		case f.text(i) == "":
			lines = append(lines, "  "+label+th.Faint.Render(field.empty))
		default:
			lines = append(lines, "  "+label+visible.Line(f.text(i)))
		}
	}
	lines = append(append(lines, ""), prose.Wrap(th, fields[f.at].help, width)...)
	if last.Open {
		closes := fmt.Sprintf("This closes round %d. Its labels stay, and its unseen items can be drawn again.", last.Number)
		lines = append(append(lines, ""), widget.Styled(th.Warn, prose.Wrap(th, closes, width))...)
	}
	return lines
}
