package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
)

// Fields names the fields that the usual names do not find. Each is a column, a path such as
// output.choices.0.text, FileName or None.
type Fields struct {
	ID                   []string // joined with "-"
	Prompt               []string // joined as paragraphs
	Response             []string // several are a column per model
	ResponseA, ResponseB string
	Model                string
	ModelA, ModelB       string
	Context, Reference   string

	Rater, Criterion, Value string
	Raters                  []string // a column per rater
}

// Names that stand in place of a field.
const (
	FileName = "@file" // the file's name without its extension
	None     = "none"  // nothing, whatever the usual names would find
)

func (f Fields) all() []string {
	return slices.Concat(f.ID, f.Prompt, f.Response, f.Raters, list(f.ResponseA, f.ResponseB,
		f.Model, f.ModelA, f.ModelB, f.Context, f.Reference, f.Rater, f.Criterion, f.Value))
}

// list drops the empty names.
func list(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// A field is a place in each row. The zero field is nowhere.
type field struct {
	name   string
	column int // from 1; 0 for a constant
	path   []string
	fixed  string
}

func (p *field) exists() bool { return p.name != "" }

func (p *field) value(row *table.Row) gjson.Result {
	if p.column == 0 {
		if p.fixed == "" {
			return gjson.Result{}
		}
		return gjson.Result{Type: gjson.String, Str: p.fixed}
	}
	v := row.Value(p.column - 1)
	for _, key := range p.path {
		v = table.Nested(v)
		if fromEnd, err := strconv.Atoi(key); err == nil && fromEnd < 0 && v.IsArray() {
			key = strconv.Itoa(len(v.Array()) + fromEnd)
		}
		v = v.Get(gjson.Escape(key))
	}
	return v
}

func (p *field) text(row *table.Row) string {
	if p.column == 0 {
		return p.fixed
	} else if p.path == nil {
		return row.Text(p.column - 1)
	}
	return table.Text(p.value(row))
}

func namesOf(fields []field) []string {
	var names []string
	for _, p := range fields {
		if p.exists() {
			names = append(names, p.name)
		}
	}
	return names
}

// column returns the field at a position of the header.
func (f *File) column(at int) field {
	name := f.table.Columns[at]
	if name == "" {
		name = "column " + strconv.Itoa(at+1)
	}
	return field{name: name, column: at + 1}
}

// find resolves a column's name or a path. It returns the zero field if the first rows lack it.
func (f *File) find(name string) field {
	if name == FileName {
		return field{name: "the file's name", fixed: Stem(f.Name())}
	}
	if at := f.columnNamed(name); at >= 0 {
		return f.column(at)
	}
	keys := strings.Split(strings.NewReplacer("[", ".", "]", "").Replace(name), ".")
	if at := f.columnNamed(keys[0]); at >= 0 {
		p := field{name: name, column: at + 1, path: keys[1:]}
		if f.anyRow(func(row *table.Row) bool { return p.value(row).Exists() }) {
			return p
		}
	}
	return field{}
}

func (f *File) columnNamed(name string) int {
	if at := slices.Index(f.table.Columns, name); at >= 0 {
		return at
	}
	for at := range f.table.Columns {
		if strings.EqualFold(f.column(at).name, strings.TrimSpace(name)) {
			return at
		}
	}
	return -1
}

func (f *File) anyRow(test func(*table.Row) bool) bool {
	return slices.ContainsFunc(f.table.Sample, test)
}

// has reports whether the file has every one of these fields.
func (f *File) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return f.find(name).name == "" })
}

// A picker gives each field at most one role: first as the user said, then by the usual names.
type picker struct {
	file   *File
	folded []string
	taken  map[string]bool // by name
	err    error
}

func (f *File) newPicker() *picker {
	p := &picker{file: f, taken: map[string]bool{}}
	for _, name := range f.table.Columns {
		p.folded = append(p.folded, fold(name))
	}
	for _, name := range f.options.Fields.all() {
		p.taken[f.find(name).name] = true
	}
	return p
}

// given resolves the names that came with a flag.
func (p *picker) given(flag string, names ...string) []field {
	var fields []field
	for _, name := range names {
		if found := p.file.find(name); found.exists() {
			fields = append(fields, found)
		} else if name != None && p.err == nil {
			p.err = problem.New("there is no field %q", name).At(p.file.Name(), 0).
				Fix("give %s one of: %s", flag, SomeOf(p.file.fieldNames()))
		}
	}
	return fields
}

// usual takes the free column with the best of the names.
func (p *picker) usual(names string) field {
	return p.usualIf(names, func(field) bool { return true })
}

func (p *picker) usualIf(names string, fits func(field) bool) field {
	for name := range strings.FieldsSeq(names) {
		if at := slices.Index(p.folded, name); at >= 0 {
			if found := p.file.column(at); !p.taken[found.name] && fits(found) {
				p.taken[found.name] = true
				return found
			}
		}
	}
	return field{}
}

// one takes the field that the flag names, if it was given, or else a usual one.
func (p *picker) one(flag, name, names string) field {
	if name == "" {
		return p.usual(names)
	}
	return append(p.given(flag, name), field{})[0]
}

// free lists the columns that have no role.
func (p *picker) free() []field {
	var fields []field
	for at := range p.folded {
		if column := p.file.column(at); !p.taken[column.name] {
			fields = append(fields, column)
		}
	}
	return fields
}

func some(p field) []field {
	if p.exists() {
		return []field{p}
	}
	return nil
}
