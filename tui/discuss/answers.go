package discuss

import (
	"math"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

func name(rater string) string { return visible.Line(rater) }

// said is a rater's blind answer and, if it differs, their last one.
func said(c *rubrics.Criterion, o blind.Opinion) string {
	switch {
	case o.Blind == o.Now:
		return answer.Words(c, o.Now)
	case o.Blind.IsZero():
		return answer.Words(c, o.Now) + " (not blind)"
	case o.Now.IsZero():
		return answer.Words(c, o.Blind) + " → not asked"
	}
	return answer.Words(c, o.Blind) + " → " + answer.Words(c, o.Now)
}

// rounded keeps a mean short.
func rounded(v rubrics.Value) rubrics.Value {
	if x, ok := v.Number(); ok {
		return rubrics.Number(math.Round(x*100) / 100)
	}
	return v
}

// Votes is everyone's answer on one line.
func Votes(th *theme.Theme, c *rubrics.Criterion, opinions []blind.Opinion) string {
	votes := make([]string, len(opinions))
	for i, o := range opinions {
		votes[i] = name(o.Rater) + " " + theme.Bold.Render(said(c, o))
	}
	return strings.Join(votes, th.Border.Render(" · "))
}

// Standing says in a word or two how far a case has come.
func Standing(th *theme.Theme, e blind.Entry) string {
	switch {
	case e.Standing == blind.Conflict:
		return th.Bad.Render("✗ conflict")
	case e.Standing == blind.Settled:
		return th.Good.Render("✓ settled")
	case e.Standing == blind.Differ:
		return th.Good.Render("≠ differ")
	case e.Standing == blind.Reconciled:
		return th.Good.Render("✓ now agree")
	case e.Flagged:
		return th.Warn.Render("⚑ flagged")
	case e.Width > 0:
		return th.Warn.Render("● open")
	case e.Lone:
		return th.Faint.Render("–")
	}
	return th.Good.Render("✓ agree")
}

// outcome is how the case stands, and who decided or flagged it.
func outcome(th *theme.Theme, c *blind.Case, width int) []string {
	lines := []string{th.Spread(c.Gap, Standing(th, c.Entry), width)}
	for _, d := range c.Decisions {
		text := "agreed to differ"
		if !d.Value.IsZero() {
			text = "settled on " + answer.Words(c.Criterion(), d.Value)
		}
		if d.Cause != "" {
			text += " (" + d.Cause + ")"
		}
		if d.Note != "" {
			text += ": " + d.Note
		}
		lines = append(lines, led(th, th.Good+theme.Bold, name(d.Rater), th.Good, text, width)...)
	}
	for _, flag := range c.Flags {
		lines = append(lines, led(th, th.Warn, "⚑ "+name(flag.Rater), "", flag.Text, width)...)
	}
	return lines
}

func opinions(th *theme.Theme, c *blind.Case, spans *overlay, width int, whole bool) (lines []string) {
	names := 0
	for _, o := range c.Opinions {
		names = min(max(names, th.Width(name(o.Rater))), width/2)
	}
	for i, o := range c.Opinions {
		if !spans.shows(i) {
			continue
		}
		who := th.Cut(name(o.Rater), names)
		if len(spans.spans) > 0 {
			who = th.Tint(i).Render(who)
		}
		for _, line := range prose.Wrap(th, said(c.Criterion(), o), width-names-2) {
			lines, who = append(lines, th.Fit(who, names+2)+(th.Accent+theme.Bold).Render(line)), ""
		}
		if o.Mirrored {
			o.Note += " (written with A and B the other way round)"
		}
		below := append(spans.quotes(th, c.Card.Responses[0], i, width-2, whole), widget.Styled(theme.Italic, prose.Wrap(th, o.Note, width-2))...)
		lines = append(lines, widget.Indent("  ", below)...)
	}
	if !c.Consensus.IsZero() && len(c.Decisions) == 0 && len(c.Opinions) > 1 {
		lines = append(lines, widget.Styled(th.Faint, prose.Wrap(th, "consensus "+answer.Words(c.Criterion(), rounded(c.Consensus)), width))...)
	}
	return lines
}

// inFull is a screen with every answer, note and remark of a case, with nothing cut.
func inFull(c blind.Case) screen.Screen {
	spans := newOverlay(c)
	return &screen.Sheet{Title: visible.Line(c.Title), Toggle: "l", Draw: func(th *theme.Theme, width int) []string {
		return slices.Concat(outcome(th, &c, width), []string{""}, opinions(th, &c, &spans, width, true), []string{""}, Remarks(th, c.Comments, width))
	}}
}
