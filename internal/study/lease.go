package study

import (
	"slices"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Heartbeat is how often an open labeling screen should call Desk.Stay.
const Heartbeat = time.Minute

const (
	leaseTime  = 15 * time.Minute // from a rater's last key
	returnTime = 5 * time.Minute  // for a rater who was cut off, or left an item part answered
	onlineTime = 2*Heartbeat + 10*time.Second
)

// Lease keeps items for one rater until it runs out.
type Lease struct {
	Rater string          `json:"rater"`
	Round int             `json:"round"`
	Items []record.ItemNo `json:"items"`
	Until time.Time       `json:"until"`

	// A rater's place in the queue is a lease of one item. It outlives its time, so that they resume there.
	Swapped bool      `json:"swapped,omitempty"`
	Online  time.Time `json:"online,omitzero"` // until when they count as connected
	Desk    uint64    `json:"desk,omitempty"`  // of the session that took the place last, until it leaves
}

// Leases holds each rater's place under their RaterKey. Other leases have a "/" in their key.
var Leases = store.Table[Lease]{Name: "leases"}

// Stay keeps the rater shown as connected and, if they are at work, keeps their item for them.
func (d *Desk) Stay(active bool) error {
	return d.changePlace(func(_ *store.Tx, place *Lease, now time.Time) error {
		if place.Online = now.Add(onlineTime); active {
			place.Until = now.Add(leaseTime)
		}
		return nil
	})
}

// Leave returns the rater's item to the queue: at once, unless they were cut off or have part answered it.
// They resume on it unless someone else takes it.
func (d *Desk) Leave() error {
	return d.changePlace(func(tx *store.Tx, place *Lease, now time.Time) error {
		b, err := d.actor.Study.board(tx)
		if err != nil {
			return err
		}
		var s sheet
		for _, item := range place.Items {
			b.fill(&s, b.index.Name(place.Rater), visit{item: item})
		}
		until := now
		if d.actor.cutOff() || s.begun() {
			until = now.Add(returnTime)
		}
		if place.Online, place.Desk = now, 0; until.Before(place.Until) {
			place.Until = until
		}
		return nil
	})
}

// changePlace leaves alone a place that another session has taken over, as one does after a dropped link.
func (d *Desk) changePlace(change func(*store.Tx, *Lease, time.Time) error) error {
	return d.actor.Study.Store.Update(func(tx *store.Tx) error {
		key := record.RaterKey(d.actor.Name)
		place, _, err := Leases.Get(tx, key)
		if err != nil || place.Desk != d.id {
			return err
		}
		if err := change(tx, &place, d.actor.Study.Now()); err != nil {
			return err
		}
		return Leases.Put(tx, key, place)
	})
}

// claims tells which items have as many raters, finished or at work, as they need.
type claims struct {
	board   *board
	me      string
	holders map[record.ItemNo][]string
	err     error
}

func (b *board) claims(rater string, now time.Time) (*claims, error) {
	c := &claims{board: b, me: record.RaterKey(rater), holders: map[record.ItemNo][]string{}}
	among := LoanKey(rater, "")
	if b.limited() {
		among = ""
	}
	err := b.leases.Each(b.tx, Leases, among, func(lease *Lease) {
		if lease.Round != b.round.Number || !lease.Until.After(now) {
			return
		}
		holder := record.RaterKey(lease.Rater)
		if isPlace := !lease.Online.IsZero(); holder == c.me && isPlace || holder != c.me && b.out.raters[holder] {
			return
		}
		for _, item := range lease.Items {
			if !slices.Contains(c.holders[item], holder) {
				c.holders[item] = append(c.holders[item], holder)
			}
		}
	})
	return c, err
}

// free reports whether the rater may take an item that is open to them.
func (c *claims) free(item record.ItemNo) bool {
	holders := c.holders[item]
	if len(holders) == 0 {
		return true
	}
	if slices.Contains(holders, c.me) { // they have it elsewhere, in a pack
		return false
	}
	cover, err := c.board.coverage(item)
	if err != nil {
		c.err = err
		return false
	}
	atWork := 0
	for _, holder := range holders {
		if !slices.Contains(cover.finished, c.board.index.Name(holder)) {
			atWork++
		}
	}
	return len(cover.finished)+atWork < cover.needed
}
