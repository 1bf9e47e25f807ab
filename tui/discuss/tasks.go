package discuss

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// task is one step of something that takes several keys: a value to pick, a line to type, or only keys.
// If its save fails it stays, with what was entered.
type task struct {
	title string
	lines func(th *theme.Theme, width int) []string // with the title, in a banner; nil for no banner
	form  *answer.Form
	input *widget.Input
	keys  widget.Keys
}

func (t *task) banner(th *theme.Theme, width, most int) []string {
	if t.lines == nil {
		return nil
	}
	return Banner(th, t.title, t.lines(th, width-widget.BoxColumns), width, most)
}

// Banner frames a few lines to go under a card.
func Banner(th *theme.Theme, title string, lines []string, width, most int) []string {
	return widget.Box{Title: visible.Line(title), Focused: true}.Render(th, lines, width, min(len(lines)+widget.BoxRows, most))
}

// ownKeys are those that are not the form's.
func (p *Panel) ownKeys() widget.Keys {
	cancel := widget.Act("esc", "cancel", func() { p.task = nil })
	if form := p.task.form; form != nil {
		return append(slices.Clip(p.task.keys), screen.HelpKey(form.Keys(p.task.keys)), cancel)
	}
	return append(slices.Clip(p.task.keys), cancel)
}

func (p *Panel) finish(err error, done string) {
	if p.Notice.Set(err, done) {
		p.task = nil
	}
}

// MarksSpans reports whether a form is at a question that the mouse can answer.
func MarksSpans(form *answer.Form) bool { return form.Criterion().Type == rubrics.Spans }

// fill asks one question of a sheet, and any that its answer opens.
func (p *Panel) fill(title string, sheet blind.Sheet, at int, keys widget.Keys, then func(blind.Sheet)) {
	form := &answer.Form{Instructions: p.shown.Instructions}
	form.OnAnswer = func(blind.Answer, bool) tea.Cmd {
		if form.Sheet.Open() < 0 {
			form.Sync(form.Sheet) // so that a save that fails can be tried again
			then(form.Sheet)
		}
		return nil
	}
	form.Load(p.shown.Card, sheet)
	form.Panes = p.panes
	form.Goto(at)
	p.task = &task{title: title, form: form, keys: keys, lines: func(th *theme.Theme, _ int) []string {
		return []string{Votes(th, p.shown.Criterion(), p.shown.Opinions)}
	}}
}

// pick asks for one value of a criterion, whatever its conditions.
func (p *Panel) pick(title string, c rubrics.Criterion, start rubrics.Value, keys widget.Keys, then func(v rubrics.Value, note string)) {
	c.When, c.RequireNote = nil, nil
	if _, err := c.Parse(start.String()); err != nil { // a mean may lie between two levels
		start = rubrics.Value{}
	}
	sheet := blind.Sheet{Criteria: []*rubrics.Criterion{&c}, Answers: []rubrics.Value{start}}
	p.fill(title, sheet, 0, keys, func(s blind.Sheet) { then(s.Answers[0], s.Note) })
}

// write asks for a line. One with a title is also shown whole, since the line itself has little room.
func (p *Panel) write(title, label, start string, save func(text string)) {
	input := widget.NewInput(label, start)
	t := &task{title: title, input: input, keys: widget.Keys{widget.Act("enter", "save", func() { save(input.Value()) })}}
	if title != "" {
		t.lines = func(th *theme.Theme, width int) []string { return prose.Wrap(th, cmp.Or(input.Value(), " "), width) }
	}
	p.task = t
}

func (p *Panel) comment() {
	p.write("", p.Talk.Line, "", func(text string) { p.finish(p.Comment(text), "") })
}

// standingValue is the best answer so far, and the reason given for it.
func (p *Panel) standingValue() (rubrics.Value, string) {
	if len(p.shown.Decisions) == 1 {
		return p.shown.Decisions[0].Value, p.shown.Decisions[0].Note
	}
	return rounded(p.shown.Consensus), ""
}

func (p *Panel) settle() {
	start, _ := p.standingValue()
	differ := widget.Keys{widget.Act("d", "agree to differ", p.differ)}
	p.pick("Settle on which answer? Or press d to agree to differ.", *p.shown.Criterion(), p.overlay.start(start), differ, func(v rubrics.Value, note string) {
		p.askCause(blind.Decision{Value: v, Note: note})
	})
}

func (p *Panel) differ() { p.askCause(blind.Decision{}) }

func (p *Panel) askCause(d blind.Decision) {
	decide := func(cause string) func() {
		return func() { d.Cause = cause; p.finish(p.Decide(d), "Saved.") }
	}
	var keys widget.Keys
	for i, cause := range blind.Causes {
		keys = append(keys, widget.Act(strconv.Itoa(i+1), "", decide(cause)))
	}
	choices, cursor := append([]string{""}, blind.Causes...), 0
	move := func(by int) func() { return func() { cursor = (cursor + by + len(choices)) % len(choices) } }
	keys = append(keys,
		widget.Key{Label: "1-3", Help: "cause"}, widget.Act("right down", "", move(1)), widget.Act("left up", "", move(-1)),
		widget.Act("enter", "save", func() { decide(choices[cursor])() }),
		widget.Act("n", "note", func() {
			p.write("", "Note", d.Note, func(note string) { d.Note = note; p.askCause(d) })
		}))
	outcome := "Agree to differ"
	if !d.Value.IsZero() {
		outcome = "Settle on " + answer.Words(p.shown.Criterion(), d.Value)
	}
	p.task = &task{title: outcome + ". Why did the answers differ?", keys: keys, lines: func(th *theme.Theme, width int) []string {
		causes := make([]string, len(blind.Causes))
		for i, cause := range blind.Causes {
			if causes[i] = th.Accent.Render(strconv.Itoa(i+1)) + " " + cause; cause == choices[cursor] {
				causes[i] = th.Selected.Render(strconv.Itoa(i+1) + " " + cause)
			}
		}
		if line := strings.Join(causes, "    "); th.Width(line) <= width {
			causes = []string{line}
		}
		return append(causes, prose.Wrap(th, d.Note, width)...)
	}}
}

// pickLevel asks for a single level, even of a criterion whose answers name several.
func (p *Panel) pickLevel(title string, keys widget.Keys, then func(level rubrics.Value, note string)) {
	c := *p.shown.Criterion()
	start, _ := p.standingValue()
	if c.Compound() {
		c.Type, start = rubrics.Choice, rubrics.Value{}
	}
	p.pick(title, c, start, keys, then)
}

func (p *Panel) suggest(s blind.Suggestion) func(string) {
	return func(text string) {
		s.Criterion, s.Text = p.shown.Criterion().ID, text
		applied, err := p.Suggest(s)
		if applied {
			p.finish(err, "Written to the rubric.")
		} else {
			p.finish(err, "Proposed. A lead can apply it.")
		}
	}
}

func (p *Panel) makeExample() {
	p.pickLevel("Make this item a worked example of which level?", nil, func(level rubrics.Value, note string) {
		if settled, why := p.standingValue(); settled == level {
			note = cmp.Or(note, why)
		}
		p.write("Why is it an example of "+level.String()+"? Raters will read this.", "Why", note,
			p.suggest(blind.Suggestion{Level: level.String(), Example: true}))
	})
}

func (p *Panel) reword() {
	c := p.shown.Criterion()
	question := widget.Act("w", "the question", func() {
		p.write("The question", "Reword", c.Question, p.suggest(blind.Suggestion{}))
	})
	p.pickLevel("Reword which level? Or press w for the question.", widget.Keys{question}, func(level rubrics.Value, _ string) {
		definition := ""
		if at := c.Position(rubrics.Option(level.String())); at >= 0 {
			definition = c.Levels[at].Definition
		}
		p.write("The definition of "+level.String(), "Reword", definition, p.suggest(blind.Suggestion{Level: level.String()}))
	})
}

func (p *Panel) relabel() {
	sheet := blind.Sheet{Criteria: p.shown.Criteria, Answers: slices.Clone(p.shown.Mine)}
	p.fill("Change your answer. The blind one stands beside it.", sheet, p.shown.At, nil, func(s blind.Sheet) {
		p.finish(p.Relabel(blind.Vote{Answers: s.Answers, Note: s.Note}), "Saved.")
	})
}
