package render

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
)

// Format is a way to write a report to a file.
type Format struct {
	Name       string
	Extensions []string
	// Disagreements is how many it lists for each criterion, unless asked for another number.
	Disagreements int
	Write         func(w io.Writer, r *report.Report, disagreements int) error
}

// Formats lists the formats, the default first.
func Formats() []Format {
	return []Format{
		{"text", []string{".txt"}, 10, UsualColumns.Write},
		{"json", []string{".json"}, math.MaxInt, func(w io.Writer, r *report.Report, n int) error { return r.WriteJSON(w, n) }},
		{"markdown", []string{".md"}, 10, writeMarkdown},
		{"html", []string{".htm"}, 1000, writeHTML},
	}
}

// part is a titled piece of a document. Level 1 is a criterion or its like, and 2 is a section.
type part struct {
	level    int
	title    string
	subtitle string
	aside    bool // detail that a format may fold away
	blocks   []report.Block
}

// outline is the order of reading, which all formats but JSON share.
func outline(r *report.Report, depth report.Depth) []part {
	caveats := r.Caveats()
	if withheld := r.Withheld(); withheld != "" {
		caveats = append(caveats, withheld)
	}
	parts := []part{{title: r.Name, subtitle: r.Describe(), blocks: []report.Block{report.Sentences(caveats)}}}
	if len(r.Criteria) != 1 {
		parts[0].blocks = append(parts[0].blocks, r.Overview(depth)...)
	} else if ms := r.Criteria[0].Models; ms != nil && len(ms.Differences) > 0 {
		parts[0].blocks = append(parts[0].blocks, ms.Verdict())
	}
	if r.By != "" {
		parts = append(parts, part{level: 1, title: "By " + r.By, blocks: r.BySlice()})
	}
	for _, c := range r.Criteria {
		parts = append(parts, part{level: 1, title: c.Heading(), subtitle: c.Describe()})
		for i, section := range slices.Insert(report.Sections(), 1, report.MoreFigures()) {
			if !section.In(r) {
				continue
			}
			if blocks := section.Blocks(c, depth); i == 0 {
				parts[len(parts)-1].blocks = blocks
			} else if blocks != nil {
				parts = append(parts, part{level: 2, title: section.Title, aside: i == 1, blocks: blocks})
			}
		}
	}
	if a := r.Appendix; a != nil {
		parts = append(parts, part{level: 1, title: a.Title, blocks: a.Blocks})
	}
	return parts
}

func methods(r *report.Report) part {
	return part{level: 1, title: "Methods", blocks: []report.Block{report.Sentences{r.Methods()}}}
}

// mostMisses bounds the cases of each judge, of which a report may have dozens.
const mostMisses = 25

func listed(list report.CaseList, most int) []record.ItemNo {
	if list.OfJudge() {
		most = min(most, mostMisses)
	}
	return list.First(most)
}

// withCases reads the first few of each list of cases into blocks.
func withCases(parts []part, most int) error {
	for i := range parts {
		var blocks []report.Block
		for _, block := range parts[i].blocks {
			list, ok := block.(report.CaseList)
			if !ok {
				blocks = append(blocks, block)
				continue
			}
			cases, err := list.Read(listed(list, most))
			if err != nil {
				return err
			}
			blocks = append(append(blocks, caseBlocks(list.Criterion, cases)...), unlisted(list, len(cases)))
		}
		parts[i].blocks = blocks
	}
	return nil
}

// caseBlocks is a table of the cases or, if there is more to them than labels, a paragraph on each.
func caseBlocks(criterion *report.Criterion, cases []report.Case) (blocks []report.Block) {
	t := &report.Table{Columns: []report.Column{{Title: "item"}, {Title: "labels"}, {Title: "consensus", Spare: 1}}}
	bare := true
	for _, c := range cases {
		said := caseSentences(criterion, &c)
		bare = bare && said == nil
		t.Add(nil, report.Cell{Text: c.Name}, report.Cell{Text: c.Votes()}, report.Cell{Text: c.Outcome()})
		blocks = append(blocks, report.Heading(c.Name+": "+c.Votes()), append(said, c.Afterword()...))
	}
	if bare {
		return []report.Block{t}
	}
	return blocks
}

// excerptBytes is enough of a response to know it by. The screen, HTML and JSON have all of it.
const excerptBytes = 260

func caseSentences(criterion *report.Criterion, c *report.Case) (out report.Sentences) {
	if gist := c.Gist(); c.Warning != "" {
		out = append(out, gist)
	} else {
		if gist != "" {
			out = append(out, "Prompt: "+gist)
		}
		for _, response := range c.Responses() {
			out = append(out, response.Title+": "+cmp.Or(report.Excerpt(response.Text, excerptBytes), "(empty)"))
		}
	}
	out = append(out, quotes(criterion.Overlay(c), c.Warning)...)
	if c.Verdict != nil && c.Verdict.Rationale != "" {
		out = append(out, c.Verdict.Judge+": "+report.Excerpt(c.Verdict.Rationale, excerptBytes))
	}
	for _, g := range c.Labels {
		if g.Note != "" {
			out = append(out, g.Rater+": "+strings.Join(strings.Fields(g.Said()), " "))
		}
	}
	return out
}

// unlisted accounts for the cases that a reader does not get.
func unlisted(list report.CaseList, shown int) report.Footnote {
	var notes []string
	if shown < list.Len && list.OfJudge() {
		notes = append(notes, report.Thousands(list.Len-shown)+" more: see them with jury results.")
	} else if shown < list.Len {
		notes = append(notes, fmt.Sprintf("%s more: see them with jury results, or --disagreements N.", report.Thousands(list.Len-shown)))
	}
	if list.Held > 0 {
		notes = append(notes, fmt.Sprintf("%s held back until labeled.", report.Thousands(list.Held)))
	}
	return report.Footnote(strings.Join(notes, " "))
}
