// Package export writes a study's records as files that jury, spreadsheets and training scripts read.
package export

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"slices"
	"strconv"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
)

// Target is where an export goes, in one of table.Formats.
type Target struct {
	Out    io.Writer
	Format string
	// Screen is set when Out is a terminal, which must not be sent the control characters in a text.
	Screen bool
}

// EachItem visits a study's items with their text, in order.
type EachItem func(visit func(*record.Item) error) error

// A row is cells by their column's name.
type row map[string]table.Cell

// write writes the rows that fill adds, and counts them. A row is emptied once added, to be filled again.
func (t Target) write(columns []string, fill func(cells row, add func() error) error) (rows int, err error) {
	header := slices.Clone(columns)
	for i := 0; t.Screen && i < len(header); i++ {
		header[i] = visible.Line(header[i])
	}
	w, err := table.NewWriter(t.Out, t.Format, header)
	if err != nil {
		return 0, err
	}
	named, cells := row{}, make([]table.Cell, len(columns))
	err = fill(named, func() error {
		for i, name := range columns {
			if cells[i] = named[name]; t.Screen {
				cells[i] = cells[i].Map(visible.Text)
			}
		}
		clear(named)
		rows++
		return w.Write(cells)
	})
	if err != nil {
		return 0, err
	}
	return rows, w.Close()
}

func number(n int) table.Cell { return table.JSON(strconv.Itoa(n)) }

func valueCell(v rubrics.Value) table.Cell {
	if v.Kind() == rubrics.KindOption || v.Kind() == rubrics.KindSet {
		return table.String(v.String())
	} else if v.IsZero() {
		return table.Null
	}
	return table.JSON(v.String())
}

// wideCell tells an empty answer from a cell that nobody filled.
func wideCell(v rubrics.Value) table.Cell {
	if v.String() == "" && !v.IsZero() {
		return table.JSON("[]")
	}
	return valueCell(v)
}

// jsonOf spells strings, numbers and messages, none of which can fail.
func jsonOf[T string | []string | []record.Message](v T) string {
	text, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true))
	return string(text)
}

func valueJSON(v rubrics.Value) string {
	switch v.Kind() {
	case rubrics.KindNone:
		return "null"
	case rubrics.KindNumber, rubrics.KindSpans:
		return v.String()
	}
	return jsonOf(v.String())
}

// columnSet gathers column names in order, keeping each apart from the others.
type columnSet struct {
	names []string
	given map[string]string
}

func newColumns(fixed ...string) *columnSet {
	return &columnSet{names: fixed, given: map[string]string{}}
}

// of returns the column for a name from the user's data, with a prefix if the plain name is taken.
func (c *columnSet) of(name, prefix string) string {
	column, ok := c.given[name]
	if !ok {
		for column = name; slices.Contains(c.names, column); {
			column = prefix + column
		}
		c.given[name], c.names = column, append(c.names, column)
	}
	return column
}

// modelColumns are those that the items need.
func modelColumns(heads []record.Head) []string {
	var columns []string
	if slices.ContainsFunc(heads, func(h record.Head) bool { return len(h.Models) == 1 }) {
		columns = append(columns, "model")
	}
	if slices.ContainsFunc(heads, func(h record.Head) bool { return len(h.Models) == 2 }) {
		columns = append(columns, "model_a", "model_b")
	}
	return columns
}

func (r row) setModels(models []string) {
	if len(models) == 1 {
		r["model"] = table.Optional(models[0])
	} else if len(models) == 2 {
		r["model_a"], r["model_b"] = table.Optional(models[0]), table.Optional(models[1])
	}
}

// promptCell is a plain prompt as text, and a conversation as its list of messages.
func promptCell(text *record.Text) table.Cell {
	if isPlain(text) {
		return table.String(text.PromptText())
	}
	return table.JSON(jsonOf(text.Messages))
}

func isPlain(text *record.Text) bool {
	return len(text.Messages) == 0 || len(text.Messages) == 1 && text.Messages[0].Role == record.User
}

func (r row) setText(text *record.Text, promptColumn string) {
	r[promptColumn], r["context"], r["reference"] = promptCell(text), table.Optional(text.Context), table.Optional(text.Reference)
	if len(text.Responses) == 1 {
		r["response"] = table.String(text.Responses[0])
	} else {
		r["response_a"], r["response_b"] = table.String(text.Responses[0]), table.String(text.Responses[1])
	}
}

// responseColumns are those that the items need.
func responseColumns(heads []record.Head) []string {
	var columns []string
	pairs := slices.ContainsFunc(heads, func(h record.Head) bool { return len(h.Lengths) == 2 })
	if !pairs || slices.ContainsFunc(heads, func(h record.Head) bool { return len(h.Lengths) == 1 }) {
		columns = append(columns, "response")
	}
	if pairs {
		columns = append(columns, "response_a", "response_b")
	}
	return columns
}
