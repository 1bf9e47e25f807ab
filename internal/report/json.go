package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/rubrics"
)

// Schema changes only when a key of the JSON report is removed or changes its meaning.
const Schema = 1

// WriteJSON writes the whole report, with at most so many disagreements for each criterion.
// It streams, with a line for each field and each entry of a list.
func (r *Report) WriteJSON(w io.Writer, disagreements int) error {
	j := &jsonWriter{Writer: bufio.NewWriterSize(w, 64<<10), disagreements: disagreements}
	j.nest('{', '}', func() {
		j.field("schema", Schema)
		j.field("name", r.Name)
		j.field("assumptions", orEmpty(r.Assumptions))
		j.field("exclusions", orEmpty(r.Exclusions))
		j.field("unblinded", orEmpty(r.data.Unblinded))
		j.field("models_hidden", r.ModelsHidden)
		if r.Filter.String() != "" {
			j.field("filter", r.Filter)
		}
		j.report(r)
		if a := r.Appendix; a != nil {
			j.field(a.Key, a.JSON)
		}
		if r.By != "" {
			j.disagreements = 0 // the whole has listed them
			j.field("by", r.By)
			j.objects("slices", slices.Values(r.Slices), func(s Slice) {
				j.field("value", s.Value)
				j.report(s.Report)
			})
		}
	})
	j.WriteByte('\n')
	return cmp.Or(j.err, j.Flush())
}

func (j *jsonWriter) report(r *Report) {
	j.field("items", r.Items)
	j.field("labels", r.Labels)
	j.field("raters", orEmpty(r.Raters))
	j.field("held_back", r.Held)
	j.field("flagged", r.Flagged)
	j.field("passed", r.Passed() && r.FailingJudges() == nil)
	j.field("summary", r.Verdict().String())
	j.field("spread", r.Spread)
	j.objects("criteria", slices.Values(r.Criteria), j.criterion)
	if r.Composite != nil {
		j.field("composite", r.Composite)
	}
	j.field("methods", r.Methods())
}

func (j *jsonWriter) criterion(c *Criterion) {
	names := make([]string, len(c.Raters))
	for i := range c.Raters {
		names[i] = c.Raters[i].Name
	}
	j.field("id", c.ID)
	j.field("type", c.Type)
	j.field("levels", c.Bands)
	if c.When != nil {
		j.field("when", c.When)
	}
	j.field("current", !c.Earlier)
	j.field("rubric_versions", orEmpty(c.Versions))
	j.field("items", c.Items)
	j.field("labels", c.Labels)
	j.field("unpaired", c.Unpaired)
	j.field("skipped", c.Skipped)
	j.field("raters", names)
	j.field("summary", c.Verdict().String())
	j.fields("gate", c.Gate)
	j.fields("agreement", c.Agreement)
	j.field("after_discussion", c.AfterDiscussion)
	j.field("confusion", c.Confusion)
	j.entries("pairs", c.allPairs())
	j.entries("rounds", slices.Values(c.Rounds))
	j.field("consensus", c.Consensus)
	j.entries("by_rater", slices.Values(c.Raters))
	j.entries("groups", slices.Values(c.Groups))
	j.fields("drift", c.Drift)
	j.entries("practice", slices.Values(c.Practice))
	j.field("causes", c.Causes)
	j.fields("models", c.Models)
	j.field("bias", c.Bias)
	j.judges(c)
	j.field("disagreement_count", c.Disagreements.Len+c.Disagreements.Held)
	j.cases("disagreements", c)
}

// cases spells its entries by hand, since there may be hundreds of thousands.
func (j *jsonWriter) cases(key string, c *Criterion) {
	cases := func(yield func(*Case) bool) {
		for items := range slices.Chunk(c.Disagreements.First(j.disagreements), CasesPerRead) {
			read, err := c.ReadCases(items)
			j.err = cmp.Or(j.err, err)
			for i := range read {
				if !yield(&read[i]) {
					return
				}
			}
		}
	}
	var line []byte
	byRater := func(key string, labels []Given, value func(*Given) rubrics.Value) {
		opened := false
		for i := range labels {
			if v := value(&labels[i]); !v.IsZero() {
				if line = append(line, ','); !opened {
					line, opened = append(appendString(line, key), ":{"...), true
				}
				line = appendValue(append(appendString(line, labels[i].Rater), ':'), v)
			}
		}
		if opened {
			line = append(line, '}')
		}
	}
	j.key(key)
	j.nest('[', ']', func() {
		for item := range cases {
			line = appendString(append(line[:0], `{"item":`...), item.Name)
			byRater("labels", item.Labels, func(g *Given) rubrics.Value { return g.Blind })
			byRater("after_discussion", item.Labels, func(g *Given) rubrics.Value { return g.Later })
			byRater("notes", item.Labels, func(g *Given) (note rubrics.Value) {
				if g.Note != "" {
					note = rubrics.Option(g.Note)
				}
				return note
			})
			if line = appendValue(append(line, `,"consensus":`...), item.Consensus); item.Settled != nil {
				line = append(line, `,"settled":true`...)
			}
			if item.Text != nil {
				line = appendString(append(line, `,"prompt":`...), item.Text.PromptText())
				responses, _ := json.Marshal(orEmpty(item.Text.Responses)) // strings cannot fail
				line = append(append(line, `,"responses":`...), responses...)
			}
			j.next()
			j.Write(append(line, '}'))
		}
	})
}

func appendValue(b []byte, v rubrics.Value) []byte {
	switch v.Kind() {
	case rubrics.KindNone:
		return append(b, "null"...)
	case rubrics.KindNumber, rubrics.KindSpans:
		return append(b, v.String()...)
	}
	return appendString(b, v.String())
}

func appendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // it only complains of invalid UTF-8, which it replaces
	return b
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

// jsonWriter leaves write errors to Flush.
type jsonWriter struct {
	*bufio.Writer
	disagreements int
	depth         int
	started       bool // the innermost object or list has an entry
	err           error
}

func (j *jsonWriter) newLine() {
	j.WriteByte('\n')
	for range j.depth {
		j.WriteString("  ")
	}
}

func (j *jsonWriter) next() {
	if j.started {
		j.WriteByte(',')
	}
	j.started = true
	j.newLine()
}

func (j *jsonWriter) nest(open, end byte, content func()) {
	j.WriteByte(open)
	j.depth, j.started = j.depth+1, false
	content()
	if j.depth--; j.started {
		j.newLine()
	}
	j.started = true
	j.WriteByte(end)
}

func (j *jsonWriter) key(name string) {
	j.next()
	j.WriteString(`"` + name + `": `)
}

func (j *jsonWriter) value(v any) {
	text, err := json.Marshal(v)
	j.err = cmp.Or(j.err, err)
	j.Write(text)
}

func (j *jsonWriter) field(name string, v any) {
	j.key(name)
	j.value(v)
}

// fields writes a struct, or a pointer to one, with a line for each of its fields.
func (j *jsonWriter) fields(name string, v any) {
	if j.key(name); reflect.ValueOf(v).Kind() == reflect.Pointer && reflect.ValueOf(v).IsNil() {
		j.WriteString("null")
		return
	}
	j.nest('{', '}', func() { j.inline(v) })
}

// inline writes a struct's fields into the object that is open.
func (j *jsonWriter) inline(v any) {
	text, err := json.Marshal(v)
	j.err = cmp.Or(j.err, err)
	gjson.ParseBytes(text).ForEach(func(key, value gjson.Result) bool {
		j.key(key.Str)
		j.WriteString(value.Raw)
		return true
	})
}

func (j *jsonWriter) entries[T any](name string, list iter.Seq[T]) {
	j.key(name)
	j.nest('[', ']', func() {
		for entry := range list {
			j.next()
			j.value(entry)
		}
	})
}

func (j *jsonWriter) objects[T any](name string, list iter.Seq[T], content func(T)) {
	j.key(name)
	j.nest('[', ']', func() {
		for entry := range list {
			j.next()
			j.nest('{', '}', func() { content(entry) })
		}
	})
}
