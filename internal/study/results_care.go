package study

import (
	"github.com/jury/jury/internal/blind"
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

// Hidden says where masks stand in each item's response, so that spans can be laid over the masked text.
func (r *Results) Hidden(items ...record.ItemNo) ([]blind.Hidden, error) {
	hidden := make([]blind.Hidden, len(items))
	if !r.Sight.HideModels {
		return hidden, nil
	}
	return hidden, r.actor.View(func(tx *store.Tx) error {
		dealer, err := r.actor.Study.Dealer(tx)
		for i := 0; err == nil && i < len(items); i++ {
			var item record.Item
			item, err = tx.Item(items[i])
			hidden[i] = dealer.Card(&item, false).Hidden
		}
		return err
	})
}
