package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Overlay is several sides' spans laid over one response: the raters', or the consensus and a judge's.
type Overlay struct {
	Labels []string
	Sides  int
	Runs   []Run   // in order, and apart; nil if the text is unknown
	Places []Place // in the order of the text
}

// Run is a stretch of the response, in bytes, that the same spans cover.
type Run struct {
	Start, End int
	Label      int    // the one that most gave it
	Sides      int    // that marked it, under any label
	Who        string // as in "wrong: ana, ben; vague: cy"
}

// Place is a span that one or more sides marked about alike.
type Place struct {
	Label int
	Quote string // or its offsets, if the text is unknown
	By    []string
}

// Overlay lays out the spans of a case that was read. It is nil on any other type of criterion.
func (c *Criterion) Overlay(of *Case) *Overlay {
	if c.Type != rubrics.Spans {
		return nil
	}
	var names []string
	var sides [][]metrics.Span
	add := func(name string, v rubrics.Value) {
		names, sides = append(names, name), append(sides, spansOf(c.Criterion, of.hidden.ToShown(v)))
	}
	if of.Verdict != nil {
		add("consensus", of.Consensus)
		add(of.Verdict.Judge, of.Verdict.Value)
	}
	for i := 0; of.Verdict == nil && i < len(of.Labels); i++ {
		add(of.Labels[i].Rater, cmp.Or(of.Labels[i].Blind, of.Labels[i].Later))
	}
	o := &Overlay{Labels: c.LevelValues(), Sides: len(sides)}
	quote := func(s metrics.Span) string { return fmt.Sprintf("characters %d to %d", s.Start, s.End) }
	if of.Text != nil && len(of.Text.Responses) == 1 {
		text := of.Text.Responses[0]
		offset := byteOffsets(text)
		o.findRuns(names, sides, offset)
		quote = func(s metrics.Span) string {
			return "“" + strings.Join(strings.Fields(text[offset(s.Start):offset(s.End)]), " ") + "”"
		}
	}
	clusters := metrics.ClusterSpans(sides)
	slices.SortStableFunc(clusters, func(a, b metrics.Cluster) int { return cmp.Compare(a.Start, b.Start) })
	for _, cluster := range clusters {
		place := Place{Label: int(cluster.Label), Quote: quote(cluster.Span)}
		for _, side := range cluster.Samples {
			place.By = append(place.By, names[side])
		}
		o.Places = append(o.Places, place)
	}
	return o
}

// byteOffsets finds a code point in a text, or its end.
func byteOffsets(text string) func(codePoint int32) int {
	var starts []int
	for at := range text {
		starts = append(starts, at)
	}
	starts = append(starts, len(text))
	return func(codePoint int32) int { return starts[min(int(codePoint), len(starts)-1)] }
}

func (o *Overlay) findRuns(names []string, sides [][]metrics.Span, offset func(int32) int) {
	var edges []int32
	for _, s := range slices.Concat(sides...) {
		edges = append(edges, s.Start, s.End)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i := 1; i < len(edges); i++ {
		run, by := Run{Start: offset(edges[i-1]), End: offset(edges[i])}, make([][]string, len(o.Labels))
		for side, spans := range sides {
			covers := false
			for _, s := range spans {
				if s.Start < edges[i] && s.End >= edges[i] && !slices.Contains(by[s.Label], names[side]) {
					covers, by[s.Label] = true, append(by[s.Label], names[side])
				}
			}
			run.Sides += int(oneIf(covers))
		}
		var who []string
		for label, given := range by {
			if len(given) > len(by[run.Label]) {
				run.Label = label
			}
			if given != nil {
				who = append(who, o.Labels[label]+": "+List(given, 5))
			}
		}
		if run.Who = strings.Join(who, "; "); run.Sides > 0 && run.Start < run.End {
			o.Runs = append(o.Runs, run)
		}
	}
}

// Shared reports whether most sides marked a run.
func (o *Overlay) Shared(r Run) bool { return 2*r.Sides > o.Sides }

// Who names those who marked a place or, if they are many, counts them.
func (o *Overlay) Who(p Place) string {
	if len(p.By) <= 3 {
		return strings.Join(p.By, ", ")
	}
	return fmt.Sprintf("%d of %d", len(p.By), o.Sides)
}
