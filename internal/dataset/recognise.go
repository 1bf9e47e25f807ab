package dataset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// PackSheet is the hidden sheet by which a pack's workbook is known.
const PackSheet = "jury_lists"

// recognise finds the file's layout: a tool's, or else plain records.
func (f *File) recognise() (layout, error) {
	if f.options.Sheet == "" && slices.Contains(f.table.Sheets, PackSheet) {
		return layout{}, problem.New("this is a rater's workbook from jury pack").At(f.Name(), 0).
			Fix("fill it in with a spreadsheet program, then bring it into its study with: jury merge FILE")
	}
	found, err := f.toolLayout()
	if err == nil && found.name == "" && f.options.Name == "" && f.has("item", "criterion", "value", "method", "cause") {
		found = f.decisions()
	} else if err == nil && found.name == "" {
		found, err = f.plainLayout()
	}
	if want := f.options.Want; err == nil && found.read != nil && want != 0 && found.holds&want == 0 {
		return found, problem.New("the file holds %s, not %s", found.holds, want).At(f.Name(), 0).
			Fix("read it as %s, or name its fields with flags (see --help)", found.holds)
	}
	return found, err
}

func (k Kind) String() string {
	var names []string
	for i, name := range []string{"items", "labels", "verdicts"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// plainLayout reads records that hold an item, labels, or both.
func (f *File) plainLayout() (layout, error) {
	p := f.newPicker()
	ids := f.pickID(p)
	items, itemsErr := f.pickItems(p, ids)
	labels, labelsErr := f.pickLabels(p, ids, items)
	wantsLabels := f.options.Want != 0 && f.options.Want&Items == 0
	switch {
	case p.err != nil:
		return layout{}, p.err
	case labels == nil && wantsLabels:
		return layout{}, cmp.Or(labelsErr, f.errNoLabels())
	case labels == nil && items == nil:
		return layout{}, cmp.Or(labelsErr, itemsErr)
	case items == nil:
		labels.other = p.free()
		return layout{holds: labels.kind(), read: labels.readAlone, growing: labels.known > 0}, nil
	}
	items.keepRest(p)
	if labels == nil {
		return layout{holds: Items, read: func(row *table.Row, out *output) error {
			return items.read(row, out, out.item)
		}}, nil
	}
	labels.other = append(p.free(), items.models...)
	return layout{holds: Items | labels.kind(), read: func(row *table.Row, out *output) error {
		if out.sink.Item == nil && len(ids) > 0 && items.simpleIDs() {
			if id, _ := out.id(ids); id != "" {
				return labels.readAlone(row, out)
			}
		}
		return items.read(row, out, func(item *record.Item) error {
			if item.ID == "" && labels.rater.column > 0 { // each rater's row repeats the item
				item.ID = hashID(contentHash(item))
			}
			if err := out.item(item); err != nil {
				return err
			}
			return labels.read(item.ID, row, out)
		})
	}}, nil
}

// decisions reads what was settled in review from jury's own consensus export. The rest follows from the labels.
func (f *File) decisions() layout {
	item, criterion, value, method, cause := f.find("item"), f.find("criterion"), f.find("value"), f.find("method"), f.find("cause")
	f.note("Only what was settled in review is taken; to take every row as one rater's labels, add --name NAME.")
	return layout{name: "jury's consensus", holds: Labels, read: func(row *table.Row, out *output) error {
		if clean(method.text(row)) != "settled" {
			return nil
		}
		id, err := out.id([]field{item})
		if err != nil {
			return err
		}
		out.label = Label{Item: id, Rater: "review", Criterion: clean(criterion.text(row)), Settled: true, Note: clean(cause.text(row))}
		return out.emit(value.text(row))
	}}
}

func (f *File) pickID(p *picker) []field {
	ids := p.given("--id", f.options.Fields.ID...)
	if len(f.options.Fields.ID) == 0 {
		ids = some(p.usual("item itemid " + idNames))
	}
	// These name a prompt, which several models may have answered.
	if ids == nil && len(f.options.Fields.ID) == 0 {
		if ids = some(p.usual(questionIDs)); ids != nil {
			for at, name := range p.folded {
				if isOneOf(name, modelNames, modelANames, modelBNames, "turn") {
					ids = append(ids, f.column(at))
				}
			}
		}
	}
	f.mapped("id", ids...)
	return ids
}
