package discuss

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// side is the panes that go with the card: the answers, the remarks if there are any, and the rubric.
type side struct{ *Panel }

const (
	leastBox      = widget.BoxRows + 1
	leastBoxWidth = 38
)

// Column implements card.Side.
func (s side) Column(th *theme.Theme, width, height int) []string {
	inner := width - widget.BoxColumns
	answers, talk := s.answerLines(th, inner), Remarks(th, s.shown.Comments, inner)
	forTalk := 0
	if len(talk) > 0 {
		forTalk = min(len(talk)+widget.BoxRows, max(height/3, leastBox))
	}
	forAnswers := min(len(answers)+widget.BoxRows, max(height*3/5, leastBox), height-forTalk)
	forRubric := height - forAnswers - forTalk
	if forRubric <= leastBox {
		forAnswers, forRubric = forAnswers+forRubric, 0
	}
	return slices.Concat(s.answerBox(th, answers, width, forAnswers), s.rubricBox(th, width, forRubric), Tail(th, s.Talk.Pane, talk, width, forTalk))
}

// Strip implements card.Side.
func (s side) Strip(th *theme.Theme, width, most int) []string {
	talking := len(s.shown.Comments) > 0
	count := min(max(width/leastBoxWidth, 1), 2)
	if talking && width >= 3*leastBoxWidth {
		count = 3
	}
	each := width / count
	first := width - each*(count-1)
	answers := s.answerLines(th, first-widget.BoxColumns)
	boxes := [][]string{s.answerBox(th, answers, first, most)}
	if count == 3 || count == 2 && !talking {
		boxes = append(boxes, s.rubricBox(th, each, most))
	}
	if count > 1 && talking {
		boxes = append(boxes, Tail(th, s.Talk.Pane, Remarks(th, s.shown.Comments, each-widget.BoxColumns), each, most))
	}
	return widget.Beside(boxes...)
}

func (s side) answerBox(th *theme.Theme, lines []string, width, height int) []string {
	lines = s.answers.View(lines, height-widget.BoxRows)
	return widget.Box{Title: visible.Line(s.shown.Title), Note: s.answers.Note(th)}.Render(th, lines, width, height)
}

func (s side) answerLines(th *theme.Theme, width int) []string {
	c := &s.shown
	if s.panes.Veiled() { // notes and spans quote the text
		return []string{c.Gap}
	}
	lines := slices.Concat(outcome(th, c, width), s.overlay.legend(th, width), opinions(th, c, &s.overlay, width, false))
	if len(s.Overview) < 2 {
		return lines
	}
	if len(c.Decisions) == 0 { // else the decision needs the room
		lines = append(lines, "")
	}
	lines = append(lines, th.Accent.Render("←→")+th.Faint.Render(" criterion"))
	for _, e := range s.Overview {
		text := th.Spread(visible.Line(e.Title), Standing(th, e), width-2)
		if e.Criterion == c.CaseKey.Criterion {
			lines = append(lines, th.Accent.Render("▸ ")+text)
		} else {
			lines = append(lines, "  "+text)
		}
	}
	return lines
}

// Tail frames the last of some lines.
func Tail(th *theme.Theme, title string, lines []string, width, height int) []string {
	box := widget.Box{Title: title}
	if earlier := len(lines) - max(height-widget.BoxRows, 0); earlier > 0 {
		lines, box.Note = lines[earlier:], th.Faint.Render(fmt.Sprintf("↑ %d", earlier))
	}
	return box.Render(th, lines, width, height)
}

// rubricBox gives up detail until it fits, and last of all that of the levels which somebody chose.
func (s side) rubricBox(th *theme.Theme, width, height int) []string {
	const all = 99
	c, room := s.shown.Criterion(), height-widget.BoxRows
	var chosen []string
	for _, o := range s.shown.Opinions {
		chosen = slices.Concat(chosen, o.Blind.Levels(), o.Now.Levels())
	}
	var lines []string
	box := widget.Box{Title: "Rubric"}
	for _, most := range []struct{ question, chosen, other int }{{all, all, all}, {all, all, 1}, {2, 3, 1}, {2, 2, 1}, {2, 3, 0}, {1, 2, 0}, {1, 1, 0}} {
		inner := width - widget.BoxColumns
		lines = clip(th, prose.Wrap(th, c.Question, inner), inner, most.question)
		if c.Range != nil {
			lines = append(lines, th.Faint.Render(c.Accepts()))
		}
		for _, level := range topDown(c) {
			if slices.Contains(chosen, level.Value) {
				lines = append(lines, levelLines(th, c, level, th.Accent+theme.Bold, "", inner, most.chosen)...)
			} else {
				lines = append(lines, levelLines(th, c, level, th.Faint+theme.Bold, th.Faint, inner, most.other)...)
			}
		}
		if len(lines) <= room {
			break
		}
		box.Note = th.Accent.Render("e") + th.Faint.Render(" in full")
	}
	return box.Render(th, lines, width, height)
}

func topDown(c *rubrics.Criterion) []rubrics.Level {
	levels := slices.Clone(c.Levels)
	if c.Ordered() {
		slices.Reverse(levels)
	}
	return levels
}

func levelLines(th *theme.Theme, c *rubrics.Criterion, level rubrics.Level, head, body theme.Style, width, most int) []string {
	name := visible.Line(level.Value)
	if !c.Compound() {
		name = answer.Words(c, c.LevelValue(c.Position(rubrics.Option(level.Value))))
	}
	return clip(th, led(th, head, name, body, level.Definition, width), width, most)
}

// led wraps a text that starts with a word in a style of its own. The word must be safe to show.
func led(th *theme.Theme, head theme.Style, word string, body theme.Style, text string, width int) []string {
	block := prose.Wrap(th, strings.TrimSpace(word+" "+text), width-2)
	for i, line := range block {
		if rest, whole := strings.CutPrefix(line, word); i == 0 && whole {
			block[i] = head.Render(word) + body.Render(rest)
		} else if block[i] = body.Render(line); i > 0 {
			block[i] = "  " + block[i]
		}
	}
	return block
}

func clip(th *theme.Theme, block []string, width, most int) []string {
	switch {
	case len(block) <= most:
		return block
	case most == 0:
		return nil
	}
	return append(block[:most-1], th.Cut(block[most-1]+"…", width))
}

// Remarks draws comments or lines of chat.
func Remarks(th *theme.Theme, remarks []blind.Remark, width int) (lines []string) {
	for _, r := range remarks {
		lines = append(lines, led(th, theme.Bold, name(r.Rater), "", r.Text, width)...)
	}
	return lines
}
