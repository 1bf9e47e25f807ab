package dataset

import (
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
)

// maxRepicked bounds how often the fields are picked again. Past it, new keys are metadata.
const maxRepicked = 256

// takeLateFields gives a role to the keys that a JSON record is the first to have, such as a note or a
// context. The fields that have a role keep it, so the rows before this one would read as they did.
func (f *File) takeLateFields(row *table.Row) {
	if f.known = len(f.table.Columns); f.layout.name != "" || f.known > maxRepicked {
		return
	}
	before, sample := f.summary, f.table.Sample
	f.summary.Mapped, f.summary.Metadata, f.table.Sample = nil, nil, append(slices.Clip(sample), row.Clone())
	again, err := f.plainLayout()
	mapped, metadata := f.summary.Mapped, f.summary.Metadata
	if f.summary = before; err == nil && again.holds == f.layout.holds && keepsRoles(before.Mapped, mapped) {
		f.layout, f.summary.Mapped, f.summary.Metadata = again, mapped, metadata
	}
	if slices.Equal(before.Mapped, f.summary.Mapped) {
		f.table.Sample = sample
	}
}

// keepsRoles allows a role to gain fields, as a column per criterion may.
func keepsRoles(before, after []Mapping) bool {
	return !slices.ContainsFunc(before, func(old Mapping) bool {
		return !slices.ContainsFunc(after, func(m Mapping) bool { return m.Role == old.Role && strings.HasPrefix(m.From+", ", old.From+", ") })
	})
}
