package study

import (
	"strconv"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// exclusions follows what is excluded, so that queues neither offer it nor count on it.
type exclusions struct {
	read   record.Seq
	events []record.Event

	raters  map[string]bool // by RaterKey
	imports map[int]bool
	items   map[record.ItemNo]bool
}

func (x *exclusions) catchUp(tx *store.Tx, index store.Index) error {
	known := len(x.events)
	for seq, m := range index.After(x.read) {
		if m.Kind == record.KindExclusion && seq <= index.Durable() {
			e, err := tx.Event(seq)
			if err != nil {
				x.events = x.events[:known]
				return err
			}
			x.events = append(x.events, e)
		}
	}
	x.read = index.Durable()
	if len(x.events) == known {
		return nil
	}
	x.raters, x.imports, x.items = map[string]bool{}, map[int]bool{}, map[record.ItemNo]bool{}
	for _, e := range record.ExclusionsInForce(x.events) {
		switch e.Topic {
		case record.ExcludeRater:
			x.raters[record.RaterKey(e.Target)] = true
		case record.ExcludeItem:
			x.items[e.Item] = true
		case record.ExcludeImport:
			number, _ := strconv.Atoi(e.Target)
			x.imports[number] = true
		}
	}
	imports, err := tx.Imports()
	var last record.ItemNo
	for _, im := range imports {
		for range im.Items {
			if last++; x.imports[im.Number] {
				x.items[last] = true
			}
		}
	}
	return err
}

// inExcludedImport is for code that has no board. It reads only the few events that are on no item.
func inExcludedImport(tx *store.Tx, index store.Index, m store.Mark) (bool, error) {
	if m.Import() == 0 {
		return false, nil
	}
	for seq, other := range index.OnItem(0) {
		if other.Kind != record.KindExclusion {
			continue
		}
		if e, err := tx.Event(seq); err != nil || e.Topic == record.ExcludeImport && e.Target == strconv.Itoa(m.Import()) {
			return !e.Undo, err
		}
	}
	return false, nil
}
