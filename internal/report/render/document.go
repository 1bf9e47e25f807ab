package render

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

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
		{"text", []string{".txt"}, 10, writeText},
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

// withCaseTables reads the first few of each list of cases into a table.
func withCaseTables(parts []part, most int) error {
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
			blocks = append(blocks, caseTable(list.Criterion, cases), unlisted(list, len(cases)))
		}
		parts[i].blocks = blocks
	}
	return nil
}

// gistWidth is enough of a prompt to know an item by.
const gistWidth = 60

func caseTable(criterion *report.Criterion, cases []report.Case) *report.Table {
	t := &report.Table{Columns: []report.Column{{Title: "item"}, {Title: "labels"}, {Title: "consensus", Spare: 1}, {Title: "notes", Spare: 2}, {Title: "prompt", Spare: 3}}}
	for _, c := range cases {
		notes := quotes(criterion.Overlay(&c), c.Warning)
		if c.Verdict != nil && c.Verdict.Rationale != "" {
			notes = append(notes, c.Verdict.Judge+": "+strings.Join(strings.Fields(c.Verdict.Rationale), " "))
		}
		for _, g := range c.Labels {
			if g.Note != "" {
				notes = append(notes, g.Rater+": "+strings.Join(strings.Fields(g.Note), " "))
			}
		}
		t.Add(nil, report.Cell{Text: c.Name}, report.Cell{Text: c.Votes()}, report.Cell{Text: c.Outcome()},
			report.Cell{Text: strings.Join(notes, "; "), Tone: report.Faint}, report.Cell{Text: ansi.TruncateWc(c.Gist(), gistWidth, "…"), Tone: report.Faint})
	}
	return t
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
