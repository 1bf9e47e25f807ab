package render

import (
	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/report"
)

// quoteWidth is enough of a marked span to find it by.
const quoteWidth = 60

// tints is how many colours the style sheet has for the labels of spans.
const tints = 6

// marked writes a response under its spans: the more sides marked a stretch, the deeper its colour.
func (p *page) marked(title, text string, o *report.Overlay) {
	p.put(`<div class="passage"><h5>%s</h5><div class="text" dir="auto">`, title)
	at := 0
	for _, run := range o.Runs {
		p.put(`%s<mark class="tint%d" style="--share:%d%%" title="%s">%s</mark>`, text[at:run.Start], run.Label%tints, 8+52*run.Sides/o.Sides, run.Who, text[run.Start:run.End])
		at = run.End
	}
	p.put("%s</div></div>\n", text[at:])
}

// quotes words the first few places, for formats that cannot mark a text. An item with a content warning is not quoted.
func quotes(o *report.Overlay, warning string) (notes []string) {
	const most = 6
	if o == nil || warning != "" {
		return nil
	}
	for _, p := range o.Places[:min(len(o.Places), most)] {
		notes = append(notes, o.Labels[p.Label]+" "+ansi.TruncateWc(p.Quote, quoteWidth, "…”")+" ("+o.Who(p)+")")
	}
	if len(o.Places) > most {
		notes = append(notes, report.Thousands(len(o.Places)-most)+" more")
	}
	return notes
}

func (p *page) places(o *report.Overlay) {
	if o == nil || len(o.Places) == 0 {
		return
	}
	p.put(`<table class="labels places">`)
	for _, place := range o.Places {
		p.put("<tr><td><mark class=\"tint%d\">%s</mark><td class=\"faint\">%s<td dir=\"auto\">%s\n", place.Label%tints, o.Labels[place.Label], o.Who(place), place.Quote)
	}
	p.put("</table>\n")
}
