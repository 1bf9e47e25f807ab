package export

import (
	"slices"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
)

// Items writes every item with its model and metadata.
func (t Target) Items(heads []record.Head, each EachItem) (int, error) {
	columns := newColumns(slices.Concat([]string{"id", "prompt"}, responseColumns(heads), modelColumns(heads), []string{"context", "reference"})...)
	metaColumn := func(name string) string {
		if dataset.HasRole(name) { // or the next import would give it one
			name = "metadata." + name
		}
		return columns.of(name, "metadata.")
	}
	names := map[string]string{}
	for i := range heads {
		for _, field := range heads[i].Meta {
			if names[field.Name] == "" {
				names[field.Name] = metaColumn(field.Name)
			}
		}
	}
	return t.write(columns.names, func(cells row, add func() error) error {
		return each(func(item *record.Item) error {
			if int(item.No) > len(heads) { // imported since the export began
				return nil
			}
			cells["id"] = table.String(item.ID)
			cells.setText(&item.Text, "prompt")
			cells.setModels(item.Models)
			for _, field := range item.Meta {
				cells[names[field.Name]] = table.String(field.Value)
			}
			return add()
		})
	})
}
