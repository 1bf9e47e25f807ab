package results

import (
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// markedLines draws a response, or its opening, under its spans: tinted where most marked it, underlined where some did.
func markedLines(th *theme.Theme, text string, o *report.Overlay, width int) []string {
	if o == nil || len(o.Runs) == 0 {
		return responseLines(th, text, width)
	}
	var marks []prose.Mark
	for _, run := range o.Runs {
		style := theme.Underline
		if o.Shared(run) {
			style = th.Tint(run.Label) + theme.Bold
		}
		if run.Start < len(text) {
			marks = append(marks, prose.Mark{Start: run.Start, End: min(run.End, len(text)), Style: style})
		}
	}
	doc := prose.New(th, width, prose.Section{Text: text})
	return doc.Render(0, doc.Len(), marks...)
}

// placeLines say who marked what, which the text's colours cannot.
func placeLines(th *theme.Theme, o *report.Overlay, width int) []string {
	if o == nil || len(o.Places) == 0 {
		return nil
	}
	rows := make([][]string, len(o.Places))
	for i, p := range o.Places {
		rows[i] = []string{
			th.Tint(p.Label).Render(th.Cut(visible.Line(o.Labels[p.Label]), width/4)), th.Faint.Render(th.Cut(visible.Line(o.Who(p)), width/3)), visible.Line(p.Quote),
		}
	}
	key := "Spans: tinted where most marked, underlined where some did"
	if !th.Color {
		key = "Spans: bold where most marked, underlined where any did"
	}
	return boxed(th, key, widget.Columns(th, "", rows...), width)
}

// verdictLines give a judge's verdict and its reasons.
func verdictLines(th *theme.Theme, h *report.Heard, width int) []string {
	if h == nil {
		return nil
	}
	head := th.Cut(visible.Line(h.Judge), width/2) + "  " + (th.Warn + theme.Bold).Render(visible.Line(h.String())) + "  " + th.Faint.Render(visible.Line(h.Backing()))
	return append([]string{head}, widget.Indent("  ", widget.Styled(theme.Italic, prose.Wrap(th, h.Rationale, width-2)))...)
}
