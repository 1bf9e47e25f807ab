package pack

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/workbook"
	"github.com/jury/jury/rubrics"
)

// The fixed headings of a workbook. Each criterion adds one or more of its own.
const (
	headingItem     = "Item"
	headingWarning  = "Content warning"
	headingPrompt   = "Prompt"
	headingResponse = "Response"
	headingLeft     = "Response A"
	headingRight    = "Response B"
	headingNote     = "Note"
	headingFlag     = "Flag for review"
)

const (
	yes, no = "yes", "no"
	noSpans = "none"
)

// form is how one criterion is put and answered in a workbook. All that differs between types is here.
type form struct {
	*rubrics.Criterion
	headings []string
	width    int
	how      string   // to fill it in
	options  []string // of the drop-down, if it has one
	// read takes the criterion's cells, of which at least one is filled. It names the cell at fault.
	// The value is zero if they say that there is no answer, as n/a does.
	read func(cells []string, response string) (value rubrics.Value, at int, err error)
}

// sides spell a preference as the labeling screen does.
var sides = map[string]string{rubrics.A: "A", rubrics.B: "B", rubrics.BothBad: "both bad"}

func (f *form) word(level string) string {
	if f.Type == rubrics.Preference {
		return cmp.Or(sides[level], level)
	}
	return level
}

func (f *form) anyOf(levels []string) string {
	words := make([]string, len(levels))
	for i, level := range levels {
		words[i] = f.word(level)
	}
	return strings.Join(words, " or ")
}

// condition words when the question is asked, by the workbook's own headings and answers.
func (f *form) condition(r *rubrics.Rubric) string {
	parts := make([]string, len(f.When))
	for i, when := range f.When {
		parent := form{Criterion: r.Criterion(when.Criterion)}
		parts[i] = parent.Title() + " is " + parent.anyOf(when.Levels)
	}
	return strings.Join(parts, " and ")
}

// guide says how and when to answer.
func (f *form) guide(r *rubrics.Rubric) string {
	guide := f.how
	if len(f.When) > 0 {
		guide = "Answer only if " + f.condition(r) + ". " + guide
	}
	if len(f.RequireNote) > 0 {
		guide += " If it is " + f.anyOf(f.RequireNote) + ", say why under " + headingNote + "."
	}
	return guide
}

func formsOf(r *rubrics.Rubric) []form {
	taken := map[string]bool{}
	for _, heading := range []string{headingItem, headingWarning, headingPrompt, headingResponse, headingLeft, headingRight, headingNote, headingFlag} {
		taken[headingKey(heading)] = true
	}
	forms := make([]form, len(r.Criteria))
	for i := range forms {
		f := &forms[i]
		f.Criterion = &r.Criteria[i]
		f.headings, f.width, f.how, f.read = []string{f.Title()}, answerWidth, "Pick one from the list.", f.readLevel
		switch {
		case f.Type == rubrics.Multi:
			f.how, f.options, f.read = `It has a column for each of these. Put "yes" in all that apply or, if none does, "no" in any.`, []string{yes, no}, f.readSet
			f.headings = nil
			for _, level := range f.Levels {
				f.headings = append(f.headings, f.Title()+": "+level.Value)
			}
		case f.Type == rubrics.Spans:
			f.width, f.read, f.how = promptWidth, f.readSpans, fmt.Sprintf(`For each passage, write a line with its kind, a colon and its words from the response, as in "%s: the words". `+
				`If the words occur more than once, add #2 for the second. If there is nothing to mark, write "none".`, f.Levels[0].Value)
		case f.Range != nil:
			f.how = "Type " + f.Accepts() + "."
		default:
			for _, level := range f.Levels {
				f.options = append(f.options, f.word(level.Value))
			}
		}
		for at := range f.headings {
			for taken[headingKey(f.headings[at])] {
				f.headings[at] += " (" + f.ID + ")"
			}
			taken[headingKey(f.headings[at])] = true
		}
	}
	return forms
}

func headingKey(heading string) string {
	return strings.ToLower(strings.Join(strings.Fields(heading), " "))
}

// cells is the reverse of read, for an answer that the rater gave before the workbook was written.
// Spans are left out: an empty cell keeps them.
func (f *form) cells(v rubrics.Value) []string {
	cells := make([]string, len(f.headings))
	switch {
	case v.IsZero(), f.Type == rubrics.Spans:
	case f.Type == rubrics.Multi:
		for i, level := range f.Levels {
			if cells[i] = no; slices.Contains(v.Levels(), level.Value) {
				cells[i] = yes
			}
		}
	default:
		cells[0] = f.word(v.String())
	}
	return cells
}

func (f *form) readLevel(cells []string, _ string) (rubrics.Value, int, error) {
	label := dataset.Label{Value: cells[0], Thousands: dataset.Thousands(cells[0], ",")}
	value, err := label.Answer(f.Criterion)
	if err != nil && f.options != nil {
		err = fmt.Errorf("%q is not one of %s", cells[0], strings.Join(f.options, ", "))
	}
	return value, 0, err
}

func readYes(cell string) (bool, error) {
	switch strings.ToLower(cell) {
	case yes, "y", "x", "✓", "true", "1":
		return true, nil
	case no, "n", "false", "0", "":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither yes nor no", cell)
}

func (f *form) readSet(cells []string, _ string) (rubrics.Value, int, error) {
	var levels []string
	for at, cell := range cells {
		ticked, err := readYes(cell)
		if err != nil {
			return rubrics.Value{}, at, err
		} else if ticked {
			levels = append(levels, f.Levels[at].Value)
		}
	}
	return rubrics.Set(levels...), 0, nil
}

func (f *form) readSpans(cells []string, response string) (rubrics.Value, int, error) {
	var spans []rubrics.Span
	text := fold(response)
	for line := range strings.Lines(cells[0]) {
		if line = strings.TrimSpace(line); line == "" || strings.EqualFold(line, noSpans) {
			continue
		}
		span, err := f.readSpan(line, text)
		if err != nil {
			return rubrics.Value{}, 0, err
		}
		if !slices.Contains(spans, span) {
			spans = append(spans, span)
		}
	}
	return rubrics.Marked(spans...), 0, nil
}

func (f *form) readSpan(line string, response folded) (span rubrics.Span, err error) {
	quote := line
	for _, level := range f.Levels {
		for _, name := range []string{level.Value, cmp.Or(level.Name, level.Value)} {
			if start := name + ":"; len(line) >= len(start) && strings.EqualFold(line[:len(start)], start) && len(line)-len(start) < len(quote) {
				span.Label, quote = level.Value, line[len(start):]
			}
		}
	}
	if span.Label == "" && len(f.Levels) > 1 {
		return span, fmt.Errorf("%q does not start with one of %s, and a colon", line, strings.Join(f.LevelValues(), ", "))
	}
	span.Label = cmp.Or(span.Label, f.Levels[0].Value)
	span.Start, span.End, err = response.locate(strings.TrimSpace(quote))
	return span, err
}

// folded is a text without the differences that copying and typing bring: letter case, kinds of quote, runs of space.
type folded struct {
	text    string
	offsets []int // for each byte, the code point of the original that it comes from
}

func fold(original string) folded {
	var text strings.Builder
	var offsets []int
	var last rune
	for at, r := range []rune(workbook.Visible(original)) {
		switch {
		case unicode.IsSpace(r):
			r = ' '
		case strings.ContainsRune("‘’", r):
			r = '\''
		case strings.ContainsRune("“”„", r):
			r = '"'
		}
		if r != ' ' || last != ' ' {
			size, _ := text.WriteRune(unicode.ToLower(r))
			for range size {
				offsets = append(offsets, at)
			}
		}
		last = r
	}
	return folded{text.String(), offsets}
}

// find lists where words start in the text, in bytes.
func (f folded) find(words string) (starts []int) {
	for from := 0; words != ""; {
		at := strings.Index(f.text[from:], words)
		if at < 0 {
			break
		}
		starts, from = append(starts, from+at), from+at+len(words)
	}
	return starts
}

// locate finds a quote as it stands or, failing that, without a closing #N or the quotation marks around it.
func (f folded) locate(quote string) (start, end int, err error) {
	words, which := fold(quote).text, 0
	if words == "" {
		return 0, 0, errors.New("a line has a kind but no words")
	}
	if len(f.find(words)) == 0 {
		if parts := regexp.MustCompile(`^(.*?) ?#(\d+)$`).FindStringSubmatch(words); parts != nil {
			words = parts[1]
			which, _ = strconv.Atoi(parts[2])
		}
	}
	if len(f.find(words)) == 0 {
		words = strings.TrimSpace(strings.Trim(words, `"'`))
	}
	starts := f.find(words)
	switch {
	case len(starts) == 0:
		return 0, 0, fmt.Errorf("%q is not in the response", quote)
	case which > len(starts):
		return 0, 0, fmt.Errorf("%q occurs only %d time(s) in the response", words, len(starts))
	case which == 0 && len(starts) > 1:
		return 0, 0, fmt.Errorf("%q occurs %d times in the response; add more words, or #1 to #%[2]d", quote, len(starts))
	}
	at := starts[max(which, 1)-1]
	return f.offsets[at], f.offsets[at+len(words)-1] + 1, nil
}
