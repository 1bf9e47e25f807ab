package discuss

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/card"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// overlay lays every rater's spans over one text. It is empty for any other type of criterion.
type overlay struct {
	opinions []blind.Opinion
	spans    []ratersSpan // in the order of the text
	alone    int          // the one rater whose spans show, from 1; 0 for all
	visited  int          // the span last gone to, from 1
}

type ratersSpan struct {
	start, end int // bytes
	rater      int
	label      string
}

func newOverlay(c blind.Case) overlay {
	o := overlay{opinions: c.Opinions}
	for rater, opinion := range c.Opinions {
		for _, span := range opinion.Now.Spans() {
			mark := card.SpanMark(c.Card.Responses[0], span, "")
			o.spans = append(o.spans, ratersSpan{mark.Start, mark.End, rater, span.Label})
		}
	}
	slices.SortStableFunc(o.spans, func(a, b ratersSpan) int { return a.start - b.start })
	return o
}

func (o *overlay) shows(rater int) bool { return o.alone == 0 || o.alone == rater+1 }

func (o *overlay) keys(panes *card.Panes) widget.Keys {
	if len(o.spans) == 0 {
		return nil
	}
	return widget.Keys{
		widget.Act("t", "one rater's spans, or all", func() { o.alone, o.visited = (o.alone+1)%(len(o.opinions)+1), 0 }).Quiet(),
		widget.Act("m", "go to the next span", func() {
			for range o.spans {
				if o.visited = o.visited%len(o.spans) + 1; o.shows(o.spans[o.visited-1].rater) {
					panes.Reveal(o.spans[o.visited-1].start)
					return
				}
			}
			o.visited = 0
		}).Quiet(),
	}
}

// start is what a settlement begins from: the spans on show if they are one rater's.
func (o *overlay) start(otherwise rubrics.Value) rubrics.Value {
	if o.alone == 0 {
		return otherwise
	}
	return o.opinions[o.alone-1].Now
}

// shared is the look of text that several raters marked: the stronger, the more of them did.
func (o *overlay) shared(th *theme.Theme, raters int) theme.Style {
	return th.Heat(float64(raters)/float64(len(o.opinions))) + theme.Underline
}

// marks gives each run of text the tint of the one rater who marked it, or else the shared look.
func (o *overlay) marks(th *theme.Theme) (marks []prose.Mark) {
	type edge struct{ at, rater, by int }
	var edges []edge
	for _, span := range o.spans {
		if o.shows(span.rater) {
			edges = append(edges, edge{span.start, span.rater, 1}, edge{span.end, span.rater, -1})
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return a.at - b.at })
	depths := map[int]int{} // of the raters who have a span open
	for i, e := range edges {
		if depths[e.rater] += e.by; depths[e.rater] == 0 {
			delete(depths, e.rater)
		}
		if len(depths) == 0 || edges[i+1].at == e.at {
			continue
		}
		style := o.shared(th, len(depths))
		if len(depths) == 1 {
			style = th.Tint(slices.Collect(maps.Keys(depths))[0])
		}
		marks = append(marks, prose.Mark{Start: e.at, End: edges[i+1].at, Style: style})
	}
	if o.visited > 0 {
		span := o.spans[o.visited-1]
		marks = append(marks, prose.Mark{Start: span.start, End: span.end, Style: theme.Reverse})
	}
	return marks
}

// legend explains the marks, or names the span last gone to.
func (o *overlay) legend(th *theme.Theme, width int) []string {
	if len(o.spans) == 0 {
		return nil
	}
	var text string
	switch all := len(o.opinions); {
	case o.visited > 0:
		span := o.spans[o.visited-1]
		text = theme.Reverse.Render(name(o.opinions[span.rater].Rater + ": " + span.label))
	case o.alone > 0:
		text = fmt.Sprintf("rater %d of %d", o.alone, all)
	case all == 2:
		text = o.shared(th, all).Render("both")
	case all > 2:
		text = o.shared(th, 2).Render(" 2 ") + " to " + o.shared(th, all).Render("all")
	}
	hint := th.Accent.Render("t") + th.Faint.Render(" whose ") + th.Accent.Render("m") + th.Faint.Render(" next")
	return []string{th.Spread(text, hint, width)}
}

// quotes lists one rater's spans.
func (o *overlay) quotes(th *theme.Theme, text string, rater, width int, whole bool) (lines []string) {
	for i, span := range o.spans {
		if span.rater != rater {
			continue
		}
		quote := span.label + " “" + text[span.start:span.end] + "”"
		switch block := prose.Wrap(th, quote, width); {
		case whole:
			lines = append(lines, block...)
		case i+1 == o.visited:
			lines = append(lines, widget.Styled(theme.Bold, clip(th, block, width, 2))...)
		default:
			lines = append(lines, clip(th, block, width, 2)...)
		}
	}
	return lines
}
