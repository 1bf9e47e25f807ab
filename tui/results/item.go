package results

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Two responses stand side by side from this width.
const sideBySideFrom = 100

// itemScreen shows one case of a list in full: every label and note, and all of the text.
type itemScreen struct {
	list   report.CaseList
	cursor *int // the list's own, so that it follows
	env    *screen.Env

	drawn
	drawing bool
	consent int // 1 + the position of the item that the viewer chose to see
	scroll  widget.Scroll
}

// drawn is a case laid out for one terminal.
type drawn struct {
	look
	name   string
	veiled bool
	lines  []string
	err    error
}

type look struct {
	at, width int
	consents  bool // to see an item that has a content warning
	theme     theme.Theme
}

func (s *itemScreen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.draw()
}

func (s *itemScreen) draw() tea.Cmd {
	want := look{*s.cursor, s.env.Width, s.consent == *s.cursor+1, *s.env.Theme}
	if s.drawing || want == s.look {
		return nil
	}
	s.drawing = true
	return func() tea.Msg {
		cases, err := s.list.Read(s.list.Range(want.at, want.at+1))
		if err != nil {
			return drawn{err: err}
		}
		c := &cases[0]
		veiled := c.Warning != "" && !want.consents
		return drawn{look: want, name: c.Name, veiled: veiled, lines: caseLines(&want.theme, s.list.Criterion, c, veiled, want.width)}
	}
}

func (s *itemScreen) keys() widget.Keys {
	return screen.WithHelp(append(s.scroll.Keys(),
		widget.Act("v", "show the text", func() { s.consent = s.at + 1 }).If(s.veiled),
		widget.Act("right l n", "next", func() { *s.cursor++ }).As("→").If(*s.cursor+1 < s.list.Len),
		widget.Act("left h p", "previous", func() { *s.cursor-- }).As("←").If(*s.cursor > 0),
	), "back")
}

func (s *itemScreen) Update(msg tea.Msg) tea.Cmd {
	if next, ok := msg.(drawn); ok {
		if next.err != nil {
			return screen.Fail(next.err)
		}
		if next.at != s.at {
			s.scroll.Top = 0
		}
		s.drawn, s.drawing = next, false
	}
	cmd, _ := s.keys().Press(msg)
	return tea.Batch(cmd, s.draw())
}

func (s *itemScreen) View() string {
	th, body := s.env.Theme, s.scroll.View(s.lines, s.env.BodyHeight())
	return screen.Page{
		Crumbs: []string{s.list.Criterion.Heading(), s.name}, Corner: th.Faint.Render(report.Thousands(s.at+1) + " of " + report.Thousands(s.list.Len)),
		Body: body, Keys: s.keys(), Status: s.scroll.Note(th),
	}.Render(s.env)
}

func boxed(th *theme.Theme, title string, content []string, width int) []string {
	return widget.Box{Title: visible.Line(title)}.Render(th, content, width, len(content)+widget.BoxRows)
}

func caseLines(th *theme.Theme, criterion *report.Criterion, c *report.Case, veiled bool, width int) []string {
	lines := boxed(th, "Labels", labelLines(th, criterion, c, width-widget.BoxColumns), width)
	overlay := criterion.Overlay(c)
	if overlay != nil && !veiled && len(c.Responses()) == 1 { // the marked text says more than the labels, so it comes first
		response := c.Responses()[0]
		return slices.Concat(boxed(th, response.Title, markedLines(th, response.Text, overlay, width-widget.BoxColumns), width),
			placeLines(th, overlay, width), lines, boxed(th, "Prompt", promptLines(th, c.Prompt(), width-widget.BoxColumns), width))
	}
	if veiled {
		return append(lines, boxed(th, "Hidden until you press v", widget.Styled(th.Warn, prose.Wrap(th, c.Gist(), width-widget.BoxColumns)), width)...)
	}
	if c.Text == nil {
		lines = append(lines, placeLines(th, overlay, width)...)
		return append(lines, widget.Indent("  ", widget.Styled(th.Faint, prose.Wrap(th, "This file holds no text. To read the responses here, add --items FILE.", width-2*margin)))...)
	}
	if prompt := promptLines(th, c.Prompt(), width-widget.BoxColumns); len(prompt) > 0 {
		lines = append(lines, boxed(th, "Prompt", prompt, width)...)
	}
	responses, each := c.Responses(), width
	if width >= sideBySideFrom {
		each = width / max(len(responses), 1)
	}
	blocks, tallest := make([][]string, len(responses)), 0
	for i, response := range responses {
		blocks[i] = responseLines(th, response.Text, each-widget.BoxColumns)
		tallest = max(tallest, len(blocks[i]))
	}
	for i, block := range blocks {
		if each < width {
			block = append(block, make([]string, tallest-len(block))...)
		}
		blocks[i] = boxed(th, responses[i].Title, block, each)
	}
	if each < width {
		return append(lines, widget.Beside(blocks...)...)
	}
	return append(lines, slices.Concat(blocks...)...)
}

func promptLines(th *theme.Theme, passages []report.Passage, width int) []string {
	sections := make([]prose.Section, len(passages))
	for i, p := range passages {
		sections[i] = prose.Section(p)
	}
	doc := prose.New(th, width, sections...)
	return doc.Render(0, doc.Len())
}

func responseLines(th *theme.Theme, text string, width int) []string {
	if strings.TrimSpace(text) == "" {
		return []string{th.Faint.Render("(empty)")}
	}
	return prose.Markdown(th, text, width)
}

// labelLines gives each label with what the rubric says it means, and then the notes and remarks.
func labelLines(th *theme.Theme, criterion *report.Criterion, c *report.Case, width int) (lines []string) {
	lines = verdictLines(th, c.Verdict, width)
	rows := make([][]string, len(c.Labels))
	for i, g := range c.Labels {
		rows[i] = []string{th.Cut(visible.Line(g.Rater), width/3), (th.Accent + theme.Bold).Render(visible.Line(g.String())), th.Faint.Render(visible.Line(criterion.Meaning(g)))}
	}
	for i, row := range widget.Columns(th, "", rows...) {
		lines = append(append(lines, row), widget.Indent("  ", widget.Styled(theme.Italic, prose.Wrap(th, c.Labels[i].Said(), width-2)))...)
	}
	for _, sentence := range c.Afterword() {
		lines = append(lines, prose.Wrap(th, sentence, width)...)
	}
	return append(lines, widget.Styled(th.Faint, prose.Wrap(th, c.About(), width))...)
}

// preview is as much of a case as fits under a list.
func preview(th *theme.Theme, criterion *report.Criterion, c *report.Case, width, height int) []string {
	box := func(title string, content []string, width int) []string {
		b := widget.Box{Title: visible.Line(title)}
		if len(content) > height-widget.BoxRows {
			b.Note = th.Faint.Render("enter for more")
		}
		return b.Render(th, content, width, height)
	}
	responses := c.Responses()
	if c.Warning != "" {
		responses = nil
	}
	each := width / (len(responses) + 1)
	if len(responses) == 1 {
		each = width * 11 / 20
	} else if len(responses) > 1 && width < sideBySideFrom { // the list's row has the labels
		each = width / len(responses)
	}
	var blocks [][]string
	for _, response := range responses {
		blocks = append(blocks, box(response.Title, markedLines(th, opening(response.Text, 4*each*height), criterion.Overlay(c), each-widget.BoxColumns), each))
	}
	if rest := width - each*len(responses); rest >= len(responses) {
		blocks = append(blocks, box("Labels", labelLines(th, criterion, c, rest-widget.BoxColumns), rest))
	}
	return widget.Beside(blocks...)
}

// opening is the start of a text that may be far too long to lay out between keys.
func opening(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "")
}
