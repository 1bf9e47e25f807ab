// Package discuss is what a review and a pair session share: a card beside everyone's answers to it,
// and the keys that settle it or sharpen the rubric from it.
package discuss

import (
	"reflect"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// Acts save what the viewer does with the case that is shown. Suggest and Relabel may be nil.
type Acts struct {
	Comment func(text string) error
	Decide  func(blind.Decision) error
	Suggest func(blind.Suggestion) (applied bool, err error)
	Relabel func(blind.Vote) error
}

// Panel is one case on screen.
type Panel struct {
	Acts
	// Talk is what one remark is called, and what all are.
	Talk struct{ Line, Pane string }
	// Overview, if it has more than one entry, shows how each criterion of the card stands.
	Overview []blind.Entry
	Notice   Notice

	shown   blind.Case
	panes   *card.Panes
	answers widget.Scroll
	overlay overlay
	task    *task // nil unless the viewer is in the middle of something
}

// Show puts a case on screen. The reader keeps their place if the card is the same.
func (p *Panel) Show(c blind.Case) {
	sameCard := p.panes != nil && reflect.DeepEqual(c.Card, p.shown.Card)
	if !sameCard {
		p.panes = card.New(c.Card)
	}
	if !sameCard || c.CaseKey != p.shown.CaseKey || !slices.Equal(c.Opinions, p.shown.Opinions) {
		p.answers.Top, p.overlay = 0, newOverlay(c)
	}
	p.shown = c
}

// Case is the one shown.
func (p *Panel) Case() *blind.Case { return &p.shown }

// Busy reports whether the viewer is typing or choosing, so that the case must not be taken away.
func (p *Panel) Busy() bool { return p.task != nil || p.panes != nil && p.panes.Input() != nil }

// UsesMouse reports whether spans are being marked.
func (p *Panel) UsesMouse() bool {
	return p.task != nil && p.task.form != nil && MarksSpans(p.task.form)
}

// keys puts the screen's own first. They are left out while the viewer is busy.
func (p *Panel) keys(own widget.Keys, leave widget.Key) widget.Keys {
	switch {
	case p.task != nil && p.task.form != nil:
		return p.task.form.Keys(p.ownKeys())
	case p.task != nil:
		return p.ownKeys()
	case p.panes.Input() != nil:
		return p.panes.Keys()
	case p.panes.Veiled():
		return WithHelp(slices.Concat(p.panes.Keys(), own), leave)
	}
	c := &p.shown
	return WithHelp(slices.Concat(widget.Keys{widget.Act("s", "settle", p.settle).Means("settle on the answer that counts, and name the cause")}, own, widget.Keys{
		widget.Act("c", strings.ToLower(p.Talk.Line), p.comment),
		widget.Act("x", "example", p.makeExample).Means("make this item a worked example in the rubric").If(p.Suggest != nil),
		widget.Act("w", "reword", p.reword).Means("reword a level of the rubric, or its question").If(p.Suggest != nil),
		widget.Act("d", "agree to differ", p.differ),
		widget.Act("a", "change my answer", p.relabel).If(p.Relabel != nil && c.Mine != nil),
		widget.Bind("e", "rubric in full", func() tea.Cmd { return screen.Push(answer.Examples(c.Instructions, c.Criterion())) }),
		widget.Bind("l", "answers and remarks in full", func() tea.Cmd { return screen.Push(inFull(*c)) }).Quiet(),
		widget.Act("down", "scroll the answers", func() { p.answers.By(1) }).As("↑↓").Quiet(),
		widget.Act("up", "", func() { p.answers.By(-1) }),
	}, p.overlay.keys(p.panes), p.panes.Keys()), leave)
}

// WithHelp is screen.WithHelp for a screen whose way out is its own.
func WithHelp(keys widget.Keys, leave widget.Key) widget.Keys {
	keys = append(slices.Clip(keys), widget.Key{}, leave)
	keys[len(keys)-2] = screen.HelpKey(keys)
	return keys
}

// Update handles any message.
func (p *Panel) Update(msg tea.Msg, own widget.Keys, leave widget.Key) tea.Cmd {
	p.Notice.Dismiss(msg)
	if p.task != nil && p.task.form != nil {
		return p.task.form.Update(msg, p.ownKeys())
	}
	cmd, handled := p.keys(own, leave).Press(msg)
	switch {
	case handled:
	case p.task == nil:
		p.panes.Update(msg)
	case p.task.input != nil:
		p.task.input.Update(msg)
	}
	return cmd
}

// Page draws the panel. The screen adds where it is.
func (p *Panel) Page(env *screen.Env, own widget.Keys, leave widget.Key) screen.Page {
	th, page := env.Theme, screen.Page{Input: p.panes.Input()}
	below := p.Notice.Lines(th, env.Width)
	if p.task != nil {
		below, page.Input = append(p.task.banner(th, env.Width, env.BodyHeight()/3), below...), p.task.input
	}
	page.Body = Above(func(height int) []string {
		if p.task != nil && p.task.form != nil {
			page.Input = p.task.form.Input()
			return p.task.form.View(th, env.Width, height)
		}
		p.panes.Marks = p.overlay.marks(th)
		return p.panes.With(side{p}, th, env.Width, height)
	}, below, env.BodyHeight())
	page.Keys = p.keys(own, leave)
	return page
}

// leastBody is the height below which a card and its side cannot be drawn.
const leastBody = 7

// Above draws a body in the room that some lines below it leave of a height.
func Above(body func(height int) []string, below []string, height int) []string {
	lines := make([]string, max(height-len(below), 0))
	copy(lines, body(max(len(lines), leastBody)))
	return append(lines, below...)
}
