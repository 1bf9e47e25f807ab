package study

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// ErrResultsClosed keeps results from a rater over SSH who still has items to label.
var ErrResultsClosed = errors.New("results open when your queue is done, or when a lead opens them")

// ErrHeldBack keeps an item from someone who has yet to label it.
var ErrHeldBack = errors.New("this item is held back until you have labeled it")

// Results is a study's results as one actor may see them.
type Results struct {
	Ledger *record.Ledger
	Sight  record.Sight
	actor  *Actor
}

// Results reads the log for this actor. Totals are the same for everyone, but the items that the actor
// has yet to label are held back, and so are models while there are any. A lead may unblind, which lifts
// both and is recorded. For a rater over SSH, the ledger itself holds no model, id or metadata.
func (a *Actor) Results(unblind bool) (*Results, error) { return a.Lookout().Results(unblind) }

// Results is Actor.Results for someone who goes on to ask for their Sight.
func (l *Lookout) Results(unblind bool) (*Results, error) {
	a := l.actor
	if unblind && !a.Lead() {
		return nil, ErrLeadsOnly
	}
	var ahead sync.WaitGroup
	defer ahead.Wait()
	read := sync.OnceValues(a.Study.Ledger)
	if !unblind { // an unblinding must be in the ledger
		ahead.Go(func() { _, _ = read() })
	}
	sight, err := l.Sight()
	if err != nil {
		return nil, err
	}
	if unblind && sight.HideModels {
		sight = record.Sight{Viewer: a.Name}
		if err := a.Expose(record.SawModels, 0); err != nil {
			return nil, err
		}
	}
	ledger, err := read()
	if err != nil {
		return nil, err
	}
	if !a.Lead() {
		for i := range ledger.Items {
			anonymise(&ledger.Items[i])
		}
		for i := range ledger.Imports {
			ledger.Imports[i].Files = nil
		}
		for i := range ledger.Rounds {
			round := &ledger.Rounds[i]
			round.Where, round.By, round.Strata = nil, "", slices.Clone(round.Strata)
			for j := range round.Strata {
				round.Strata[j].Name = fmt.Sprintf("#%d", j+1)
			}
		}
		for _, x := range ledger.Exclusions {
			if x.Topic == record.ExcludeItem {
				x.Target = ledger.Item(x.Item).ID
			}
		}
	}
	return &Results{ledger, sight, a}, nil
}

func anonymise(h *record.Head) {
	h.ID, h.Models, h.Masks, h.Meta = fmt.Sprintf("#%d", h.No), nil, nil, nil
}

// Sight is what the actor may see just now, short of unblinding.
func (a *Actor) Sight() (record.Sight, error) { return a.Lookout().Sight() }

// Sight is Actor.Sight for someone who asks again and again.
func (l *Lookout) Sight() (record.Sight, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a, list := l.actor, &l.list
	sight := record.Sight{Viewer: a.Name, HideModels: !a.Lead()}
	if a.Name == "" {
		return sight, nil
	}
	round, err := a.follow(list)
	if err != nil || list.left() == 0 {
		return sight, err
	}
	if !a.seesResults(list, round) {
		return sight, ErrResultsClosed
	}
	sight.HideModels, sight.Held = true, make([]bool, len(list.of))
	for item, standing := range list.of {
		sight.Held[item] = standing.open()
	}
	return sight, nil
}

func (a *Actor) seesResults(list *worklist, round record.Round) bool {
	return a.Lead() || round.ResultsOpen || list.left() == 0
}

// follow brings the actor's worklist up to date.
func (a *Actor) follow(list *worklist) (round record.Round, err error) {
	heads, err := a.Study.headsFor(a.Name)
	if err != nil {
		return round, err
	}
	err = a.View(func(tx *store.Tx) error {
		b, err := a.Study.board(tx)
		if err != nil {
			return err
		}
		round = b.round
		return list.catchUp(b, heads)
	})
	return round, err
}

const itemsPerTransaction = 1000

// Reveal records that the viewer is about to see others' labels on these items. Call it before showing them.
func (r *Results) Reveal(items ...record.ItemNo) error {
	if slices.ContainsFunc(items, r.Sight.Holds) {
		return ErrHeldBack
	}
	return r.actor.Expose(record.SawLabels, items...)
}

// Items reveals items and reads them. While models are hidden, the text is masked and the heads are bare.
func (r *Results) Items(numbers ...record.ItemNo) ([]record.Item, error) {
	if err := r.Reveal(numbers...); err != nil {
		return nil, err
	}
	items := make([]record.Item, 0, len(numbers))
	for chunk := range slices.Chunk(numbers, itemsPerTransaction) {
		var mask func(string) string
		err := r.actor.View(func(tx *store.Tx) error {
			dealer, err := r.actor.Study.Dealer(tx)
			mask = dealer.Masker.Mask
			for i := 0; err == nil && i < len(chunk); i++ {
				items = append(items, record.Item{})
				items[len(items)-1], err = tx.Item(chunk[i])
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		for i := len(items) - len(chunk); r.Sight.HideModels && i < len(items); i++ {
			anonymise(&items[i].Head)
			items[i].Rewrite(mask)
		}
	}
	return items, nil
}

// Expose records that the actor is being shown something about these items, after which their labels
// on them are no longer blind. Only a first exposure matters, so later ones are not recorded.
func (a *Actor) Expose(topic string, items ...record.ItemNo) error {
	if a.Name == "" {
		return a.Study.exposeUnnamed(topic, items)
	}
	for chunk := range slices.Chunk(items, itemsPerTransaction) {
		if err := a.Update(func(tx *store.Tx) error { return Expose(tx, a.Name, topic, chunk...) }); err != nil {
			return err
		}
	}
	return nil
}

// Expose is Actor.Expose for any rater, inside a transaction.
func Expose(tx *store.Tx, rater, topic string, items ...record.ItemNo) error {
	index, err := tx.Index()
	if err != nil {
		return err
	}
	round, err := tx.LatestRound()
	if err != nil {
		return err
	}
	for _, item := range items {
		seen, name := false, index.Name(rater)
		for _, m := range index.OnItem(item) {
			// An unblinding, which is on no item, is recorded once in each round.
			seen = seen || m.Kind == record.KindExposure && m.Rater == name && (item != 0 || int(m.Round) == round.Number)
		}
		if !seen {
			if err := tx.Append(&record.Event{Kind: record.KindExposure, Rater: rater, Topic: topic, Item: item, Round: round.Number}); err != nil {
				return err
			}
		}
	}
	return nil
}
