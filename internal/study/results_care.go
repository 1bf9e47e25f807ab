package study

import (
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Mask returns what hides models' names in people's notes, or nil if the viewer may see them.
func (r *Results) Mask() (mask func(string) string, err error) {
	if !r.Sight.HideModels {
		return nil, nil
	}
	err = r.actor.View(func(tx *store.Tx) error {
		dealer, err := r.actor.Study.Dealer(tx)
		mask = dealer.Masker.Mask
		return err
	})
	return mask, err
}

// Warnings gives each item's own content warning, or "".
func (r *Results) Warnings(items ...record.ItemNo) ([]string, error) {
	warnings := make([]string, len(items))
	return warnings, r.actor.View(func(tx *store.Tx) error {
		dealer, err := r.actor.Study.Dealer(tx)
		for i := 0; err == nil && i < len(items); i++ {
			var item record.Item
			item.Head, err = tx.Head(items[i])
			warnings[i] = dealer.Card(&item, false).Warning
		}
		return err
	})
}
