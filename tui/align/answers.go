package align

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// answers is the pane beside a card: what the raters said, and what the judge did.
type answers struct {
	*tuning.Case
	criterion *rubrics.Criterion
	scroll    widget.Scroll
}

const fewRaters = 4

// Column implements card.Side.
func (a *answers) Column(th *theme.Theme, width, height int) []string {
	inner := width - widget.BoxColumns
	// A crowd's labels go last, or they would push the judge out of sight.
	above, below := a.labels(th, inner), []string(nil)
	if len(a.Human.Labels) > fewRaters {
		above, below = nil, append([]string{"", theme.Bold.Render("Each rater")}, above...)
	}
	return a.frame(th, slices.Concat(a.consensus(th, inner), above, []string{""}, a.judge(th, inner), below), width, height)
}

// Strip implements card.Side.
func (a *answers) Strip(th *theme.Theme, width, most int) []string {
	half := (width - widget.BoxColumns) * 2 / 5
	left, right := append(a.consensus(th, half-2), a.labels(th, half-2)...), a.judge(th, width-widget.BoxColumns-half)
	lines := widget.Beside(widget.Pad(th, left, half, max(len(left), len(right))), right)
	return a.frame(th, lines, width, min(most, len(lines)+widget.BoxRows))
}

func (a *answers) frame(th *theme.Theme, lines []string, width, height int) []string {
	lines = a.scroll.View(lines, height-widget.BoxRows)
	return widget.Box{Title: "Answers", Note: a.scroll.Note(th)}.Render(th, lines, width, height)
}

func (a *answers) consensus(th *theme.Theme, width int) []string {
	heading := "Raters: " + a.words(a.Human.Consensus)
	if a.Human.Settled != nil {
		heading += " (settled)"
	}
	lines := append(widget.Styled(theme.Bold, prose.Wrap(th, heading, width)), a.quotes(th, a.Human.Consensus, th.Tint(humanTint), width)...)
	if settled := a.Human.Settled; settled != nil {
		lines = append(lines, prose.Wrap(th, settled.Note, width)...)
	}
	return lines
}

func (a *answers) labels(th *theme.Theme, width int) (lines []string) {
	for _, g := range a.Human.Labels {
		lines = append(lines, prose.Wrap(th, strings.TrimSpace(g.Rater+": "+a.words(cmp.Or(g.Later, g.Blind))+" "+g.Said()), width)...)
	}
	return lines
}

func (a *answers) judge(th *theme.Theme, width int) (lines []string) {
	for i, said := range a.Said {
		style, heading := th.Good, "✓ "
		if said.Miss {
			style, heading = th.Bad, "✗ "
		}
		heading += "Judge " + name(said.Version) + ": " + cmp.Or(string(said.Failure), a.words(said.Value))
		tint := th.Tint(judgeTint)
		if i > 0 {
			lines, tint = append(lines, ""), ""
		}
		lines = slices.Concat(lines, widget.Styled(style+theme.Bold, prose.Wrap(th, heading, width)),
			widget.Styled(th.Faint, prose.Wrap(th, a.votes(said.Ruling), width)), a.quotes(th, said.Value, tint, width))
		if said.BFirst && said.Words != "" {
			lines = append(lines, widget.Styled(th.Faint, prose.Wrap(th, "Said with A and B the other way round:", width))...)
		}
		lines = append(lines, prose.Wrap(th, said.Words, width)...)
	}
	return lines
}

func (a *answers) votes(r report.Ruling) string {
	switch {
	case r.Valid < 2:
		return ""
	case r.Split && a.criterion.Responses() == 2:
		return fmt.Sprintf("%d votes, evenly split", r.Valid)
	case a.criterion.Compound():
		return fmt.Sprintf("from %d samples, %s alike", r.Valid, report.Percent.Number(r.Share))
	case a.criterion.Numeric():
		return fmt.Sprintf("%s of %d votes, mean %s", report.Percent.Number(r.Share), r.Valid, a.words(rubrics.Number(r.Score)))
	}
	return fmt.Sprintf("%s of %d votes", report.Percent.Number(r.Share), r.Valid)
}

func (a *answers) words(v rubrics.Value) string {
	if x, isNumber := v.Number(); isNumber {
		return strings.TrimSuffix(strings.TrimRight(report.Plain.Number(x), "0"), ".")
	}
	return answer.Words(a.criterion, v)
}

// The tints of the consensus's spans and of the judge's.
const humanTint, judgeTint = 2, 0

func (a *answers) marksOf(v rubrics.Value, style theme.Style) (marks []prose.Mark, labels []string) {
	for _, span := range a.Card.Hidden.ToShown(v).Spans() {
		marks, labels = append(marks, card.SpanMark(a.Card.Responses[0], span, style)), append(labels, span.Label)
	}
	return marks, labels
}

// marks lays the judge's spans over the raters', and underlines these so that they show through.
func (a *answers) marks(th *theme.Theme) []prose.Mark {
	marks, _ := a.marksOf(a.Human.Consensus, th.Tint(humanTint)+theme.Underline)
	if len(a.Said) > 0 {
		judged, _ := a.marksOf(a.Said[0].Value, th.Tint(judgeTint))
		marks = append(marks, judged...)
	}
	return marks
}

func (a *answers) quotes(th *theme.Theme, v rubrics.Value, tint theme.Style, width int) (lines []string) {
	marks, labels := a.marksOf(v, tint)
	for i, mark := range marks {
		lines = append(lines, th.Cut(tint.Render(visible.Line(labels[i]))+" “"+visible.Line(a.Card.Responses[0][mark.Start:mark.End])+"”", width))
	}
	return lines
}
