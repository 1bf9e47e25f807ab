package study

import "github.com/jury/jury/store"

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
