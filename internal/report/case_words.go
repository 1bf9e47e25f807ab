package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Passage is a titled part of an item's text.
type Passage struct{ Title, Text string }

// Prompt is what the responses answer. A plain prompt has no title.
func (c *Case) Prompt() (passages []Passage) {
	if c.Text == nil {
		return nil
	}
	card := blind.Dealer{Masker: blind.NewMasker(nil)}.Card(&record.Item{Text: *c.Text}, false)
	for _, p := range card.Prompt {
		passages = append(passages, Passage(p))
	}
	return passages
}

// Responses are by the item's own sides, and name their models unless those are hidden.
func (c *Case) Responses() (passages []Passage) {
	if c.Text == nil {
		return nil
	}
	for i, text := range c.Text.Responses {
		title := "Response"
		if len(c.Text.Responses) > 1 {
			title += " " + string(rune('A'+i))
		}
		if i < len(c.Models) && c.Models[i] != "" {
			title += " · " + c.Models[i]
		}
		passages = append(passages, Passage{title, text})
	}
	return passages
}

// Gist is the start of what the case's item asks, on one line, or else its content warning.
func (c *Case) Gist() string {
	const most = 200
	if c.Warning != "" {
		return "Content warning: " + c.Warning
	}
	if c.Text == nil || len(c.Text.Messages) == 0 {
		return ""
	}
	return Excerpt(c.Text.Messages[len(c.Text.Messages)-1].Content, most)
}

// Excerpt is the start of a text, on one line.
func Excerpt(text string, bytes int) string {
	if len(text) > bytes {
		text = strings.ToValidUTF8(text[:bytes], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// About lists the case's metadata, and its models where no response names them.
func (c *Case) About() string {
	var parts []string
	if c.Text == nil && c.Models != nil {
		parts = append(parts, strings.Join(c.Models, " vs "))
	}
	for _, f := range c.Meta {
		parts = append(parts, f.Name+": "+f.Value)
	}
	return strings.Join(parts, " · ")
}

// Afterword is what followed the labels: flags, comments, and the consensus or settlement.
func (c *Case) Afterword() (out []string) {
	for _, r := range c.Remarks {
		if r.Flag {
			out = append(out, strings.TrimSuffix("Flagged by "+r.By+": "+r.Text, ": "))
		} else {
			out = append(out, r.By+" comments: "+r.Text)
		}
	}
	if s := c.Settled; s != nil {
		return append(out, strings.TrimSuffix("Settled as "+spell(c.Consensus)+" by "+cmp.Or(s.By, "a lead")+": "+s.Note, ": "))
	}
	return append(out, "Consensus: "+c.Outcome())
}

// Said is the rater's note in quotation marks, or is empty.
func (g Given) Said() string {
	switch {
	case g.Note == "":
		return ""
	case g.Swapped:
		return "“" + g.Note + "” (with b on the left)"
	}
	return "“" + g.Note + "”"
}

// Meaning is what the rubric says of a rater's first answer. A preference's definitions speak of
// left and right, which differ from rater to rater, so it has none.
func (c *Criterion) Meaning(g Given) string {
	if c.Type == rubrics.Spans {
		return strings.Join(cmp.Or(g.Blind, g.Later).Levels(), ", ")
	}
	at := c.Position(cmp.Or(g.Blind, g.Later))
	if at < 0 || c.Type == rubrics.Preference {
		return ""
	}
	return strings.Join(strings.Fields(cmp.Or(c.Levels[at].Definition, c.Levels[at].Name)), " ")
}

// String writes a rater's answer, as in "2" or "2 → 4" for one changed after discussion.
func (g Given) String() string {
	switch {
	case g.Withdrawn:
		return spell(g.Blind) + " (withdrawn)"
	case g.Later.IsZero():
		return spell(g.Blind)
	case g.Blind.IsZero():
		return spell(g.Later) + " (not blind)"
	}
	return spell(g.Blind) + " → " + spell(g.Later)
}

// Votes writes a case's labels on one line: by rater if they are few, else counted.
func (c *Case) Votes() string {
	if c.Verdict != nil {
		return c.Verdict.Judge + " " + c.Verdict.String() + " · " + c.ratersVotes()
	}
	return c.ratersVotes()
}

func (c *Case) ratersVotes() string {
	var parts []string
	if len(c.Labels) <= 5 {
		for _, g := range c.Labels {
			parts = append(parts, g.Rater+" "+g.String())
		}
		return strings.Join(parts, ", ")
	}
	if cmp.Or(c.Labels[0].Blind, c.Labels[0].Later).Kind() == rubrics.KindSpans {
		return spanVotes(c.Labels)
	}
	counts := map[string]int{}
	for _, g := range c.Labels {
		if counts[g.String()]++; counts[g.String()] == 1 {
			parts = append(parts, g.String())
		}
	}
	slices.SortFunc(parts, compareValues)
	for i, value := range parts {
		parts[i] += " ×" + strconv.Itoa(counts[value])
	}
	return List(parts, 8)
}

// Outcome writes a case's consensus.
func (c *Case) Outcome() string {
	text := spell(c.Consensus)
	if x, ok := c.Consensus.Number(); ok && len(text) > len(Plain.Number(x)) {
		text = Plain.Number(x)
	}
	switch {
	case c.Consensus.IsZero():
		return "none"
	case c.Settled != nil:
		return text + " (settled)"
	}
	return text
}
