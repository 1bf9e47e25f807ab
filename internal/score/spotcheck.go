package score

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/store"
)

// spotChecks holds, by the key of a batch, the study's numbers of the first items in its draw.
var spotChecks = store.Table[[]record.ItemNo]{Name: "spot-checks"}

// draw orders the items so that any first few are a random sample of each model's, with about as many of
// one as of another. It depends only on what the items are, so the draw cannot be rolled again until it pleases.
func (b *Batch) draw() (key string, order []int) {
	identities, all := make([]string, len(b.items)), make([]int, len(b.items))
	for i := range b.items {
		identities[i], all[i] = digestOf(b.items[i].Digest, b.items[i].Models), i
	}
	slices.SortStableFunc(all, func(x, y int) int { return cmp.Compare(identities[x], identities[y]) })
	slices.Sort(identities)
	key = digestOf(identities)
	rand.New(rand.NewChaCha8(sha256.Sum256([]byte(key)))).Shuffle(len(all), func(x, y int) { all[x], all[y] = all[y], all[x] })

	turns, turnOf := map[string]int{}, make([]int, len(all))
	for _, i := range all {
		name := group(&b.items[i].Head)
		turnOf[i], turns[name] = turns[name], turns[name]+1
	}
	slices.SortStableFunc(all, func(x, y int) int { return turnOf[x] - turnOf[y] })
	return key, all
}

func (b *Batch) checked(key string) (items []record.ItemNo, err error) {
	err = b.panel.Verdicts.View(func(tx *store.Tx) error {
		items, _, err = spotChecks.Get(tx, key)
		return err
	})
	return items, err
}

// SpotCheck brings the batch's spot check up to size items, and opens a round for those that nobody has been shown.
// It returns lines on what it did.
func (b *Batch) SpotCheck(files []string, size int) ([]string, error) {
	key, order := b.draw()
	checked, err := b.checked(key)
	if err != nil {
		return nil, err
	}
	if size = min(size, len(order)); size > len(checked) {
		more, err := b.adopt(files, order[len(checked):size], checked, key[:6])
		if err != nil {
			return nil, err
		}
		checked = append(checked, more...)
		if err := b.panel.Verdicts.Update(func(tx *store.Tx) error { return spotChecks.Put(tx, key, checked) }); err != nil {
			return nil, err
		}
	}
	waiting, inRound, err := b.waiting(checked)
	if err != nil || inRound {
		return []string{"The spot check was drawn before, and needs no new round."}, err
	}
	opened, err := rounds.New(b.panel.Actor, rounds.Plan{Size: len(waiting), Among: func(h *record.Head) bool { return waiting[h.No] }})
	return append(opened.Lines(), "Label them with jury label, then run this command again."), err
}

// waiting finds the items that are still to be shown, and whether the open round holds all of them.
func (b *Batch) waiting(checked []record.ItemNo) (waiting map[record.ItemNo]bool, inRound bool, err error) {
	err = b.panel.Actor.View(func(tx *store.Tx) error {
		histories, err := b.panel.Actor.Study.Histories(tx)
		if err != nil {
			return err
		}
		waiting = map[record.ItemNo]bool{}
		for _, no := range checked {
			if h := histories[no]; !h.Shown && !h.Excluded {
				waiting[no] = true
			}
		}
		outside := maps.Clone(waiting)
		round, err := tx.LatestRound()
		if err == nil && round.Open() && round.Size <= len(checked) {
			var slots []record.Slot
			slots, err = tx.Order(round)
			for _, slot := range slots {
				delete(outside, slot.Item)
			}
		}
		inRound = len(outside) == 0
		return err
	})
	return waiting, inRound, err
}

// adopt gives items of the batch a place in the study. One that is there already keeps its own, with its labels.
func (b *Batch) adopt(files []string, drawn []int, taken []record.ItemNo, suffix string) ([]record.ItemNo, error) {
	heads := b.panel.Ledger.Items
	ids, byText := make(map[string]bool, len(heads)), map[uint64][]*record.Head{}
	for i := range heads {
		ids[heads[i].ID], byText[heads[i].Digest] = true, append(byText[heads[i].Digest], &heads[i])
	}
	used := map[record.ItemNo]bool{}
	for _, no := range taken {
		used[no] = true
	}
	items := make([]record.Item, len(drawn))
	var fresh []*record.Item
	for i, at := range drawn {
		item := &items[i]
		*item = b.items[at]
		same := byText[item.Digest]
		if at := slices.IndexFunc(same, func(h *record.Head) bool { return !used[h.No] && slices.Equal(h.Models, item.Models) }); at >= 0 {
			item.No, used[same[at].No] = same[at].No, true
			continue
		}
		for ids[item.ID] { // files of different days often number their items alike
			item.ID += "@" + suffix
		}
		ids[item.ID], fresh = true, append(fresh, item)
	}
	if len(fresh) > 0 {
		if err := ingest.AddItems(b.panel.Actor.Study, files, fresh); err != nil {
			return nil, err
		}
	}
	numbers := make([]record.ItemNo, len(items))
	for i := range items {
		numbers[i] = items[i].No
	}
	return numbers, nil
}
