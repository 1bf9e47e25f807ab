package dataset

import (
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
)

// maxRepicked bounds how often the fields are picked again. Past it, new keys are metadata.
const maxRepicked = 256

// takeLateFields gives a role to the keys that a JSON record is the first to have, such as a note or a
// context. It fails if the rows before this one would then have been read otherwise.
func (f *File) takeLateFields(row *table.Row) error {
	late := f.table.Columns[f.known:]
	if f.known = len(f.table.Columns); f.layout.name != "" || f.layout.growing || f.known > maxRepicked {
		return nil
	}
	before, sample := f.summary, f.table.Sample
	f.summary.Mapped, f.summary.Metadata, f.table.Sample = nil, nil, append(slices.Clip(sample), row.Clone())
	again, err := f.plainLayout()
	if err != nil || again.holds != f.layout.holds || !keepsRoles(before.Mapped, f.summary.Mapped) {
		return problem.New("this record is the first with %s, which changes how the others would be read", SomeOf(late)).At(f.Name(), row.Line).
			Fix("name the fields with flags (see --help), or give every record the same ones")
	}
	if f.layout, f.summary.Notes = again, before.Notes; slices.Equal(before.Mapped, f.summary.Mapped) {
		f.table.Sample = sample
	}
	return nil
}

// keepsRoles allows a role to gain fields, as a column per criterion may.
func keepsRoles(before, after []Mapping) bool {
	return !slices.ContainsFunc(before, func(old Mapping) bool {
		return !slices.ContainsFunc(after, func(m Mapping) bool { return m.Role == old.Role && strings.HasPrefix(m.From+", ", old.From+", ") })
	})
}
