package dataset

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
)

// Unclear is the error for a file of items whose prompt or response has no usual name.
// It holds what someone needs to pick them.
type Unclear struct {
	File    string
	Missing string    // "prompt" or "response"
	Fields  []Preview // nested ones by their paths
	Guess   Fields    // what the usual names and the flags did find
}

// Preview is a field with its values in the first records.
type Preview struct {
	Name   string
	Values []string
}

func (u *Unclear) Error() string {
	return fmt.Sprintf("jury cannot tell which field holds the %s", u.Missing)
}

func (f *File) errUnclear(missing string, guess Fields) error {
	const previewRows = 20
	u := &Unclear{File: f.Name(), Missing: missing, Guess: guess}
	names := f.fieldNames()
	for _, name := range names {
		preview, p := Preview{Name: name}, f.find(name)
		for _, row := range f.table.Sample[:min(previewRows, len(f.table.Sample))] {
			preview.Values = append(preview.Values, p.text(row))
		}
		u.Fields = append(u.Fields, preview)
	}
	how := "--prompt FIELD, or say --prompt none"
	if missing == "response" {
		how = "--response FIELD (several, for a column per model), or a pair with --response-a and --response-b"
	}
	return problem.New("%w", u).At(f.Name(), 0).Fix("name it with %s; the fields are: %s", how, SomeOf(names))
}

// fieldNames lists the columns, with the paths inside those that are nested.
func (f *File) fieldNames() []string {
	const most, deepest, longestList = 200, 5, 3
	var names []string
	var walk func(name string, v gjson.Result, depth int)
	walk = func(name string, v gjson.Result, depth int) {
		if len(names) >= most {
			return
		}
		if !v.IsObject() || depth == deepest {
			names = append(names, name)
		}
		if depth == deepest || isConversation(v) {
			return
		}
		if v.IsObject() {
			for key, inner := range v.All() {
				walk(name+"."+key.Str, inner, depth+1)
			}
		} else if v.IsArray() {
			for i, inner := range v.Array()[:min(longestList, len(v.Array()))] {
				walk(name+"."+strconv.Itoa(i), inner, depth+1)
			}
		}
	}
	for at := range f.table.Columns {
		first := max(0, slices.IndexFunc(f.table.Sample, func(row *table.Row) bool { return row.Text(at) != "" }))
		walk(f.column(at).name, f.table.Sample[first].Value(at), 0)
	}
	return names
}
