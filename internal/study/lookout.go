package study

import (
	"slices"
	"sync"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/store"
)

// Lookout follows the latest round for one actor. After the first look, each reads only what is new.
type Lookout struct {
	actor *Actor

	mu    sync.Mutex
	list  worklist
	tally tally
}

// Lookout starts to follow the study.
func (a *Actor) Lookout() *Lookout { return &Lookout{actor: a, list: worklist{rater: a.Name}} }

// Share is the actor's own part in the round.
func (l *Lookout) Share() (record.Share, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	round, err := l.actor.follow(&l.list)
	return record.Share{
		Round: round.Number, Open: round.Open() && round.Includes(l.actor.Name),
		Labeled: l.list.counts[labeled], Skipped: l.list.counts[skipped], Left: l.list.left(),
		Pooled: l.actor.Study.Settings().RatersPerItem != settings.All, SeesResults: l.actor.seesResults(&l.list, round),
	}, err
}

// Survey is the whole team's progress. It is for leads.
func (l *Lookout) Survey() (record.Survey, error) {
	if !l.actor.Lead() {
		return record.Survey{}, ErrLeadsOnly
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.actor.Study
	var heads []record.Head
	var err error
	if slices.ContainsFunc(s.Settings().Groups, func(g settings.Group) bool { return len(g.Where) > 0 }) {
		heads, err = s.Heads()
	}
	var team *roster
	for team == nil && err == nil {
		err = l.actor.View(func(tx *store.Tx) error {
			b, err := s.board(tx)
			if err != nil {
				return err
			}
			if done, err := l.tally.catchUp(b); !done || err != nil {
				return err
			}
			team, err = readRoster(b, &l.tally, s.Now())
			return err
		})
	}
	if err != nil {
		l.tally = tally{}
		return record.Survey{}, err
	}
	return team.survey(&l.tally, heads), nil
}

// tally is every rater's standing on the items of the round that they have met.
type tally struct {
	basis basis
	read  record.Seq

	items    []tallied                   // by ItemNo
	finishes []record.Seq                // of each rating given here, as against imported
	latest   map[store.Name][]record.Seq // the last few of those; a rater who has only skipped has none
}

type tallied struct {
	needed int32 // raters, where not everyone rates everything; 0 if the item is not in the round
	met    []meeting
}

type meeting struct {
	rater    store.Name
	standing standing
}

const (
	// marksPerLook keeps the first look at a large study from holding up raters' saves.
	marksPerLook = 2000
	paceRatings  = 8
)

// catchUp reports whether it reached the end of the log.
func (t *tally) catchUp(b *board) (done bool, err error) {
	count, err := b.tx.ItemCount()
	if err != nil {
		return false, err
	}
	if now := b.basis(); now != t.basis || len(t.items) != count+1 {
		*t = tally{basis: now, items: make([]tallied, count+1), latest: map[store.Name][]record.Seq{}}
		if err := t.listItems(b); err != nil {
			return false, err
		}
	}
	var s sheet
	stop := t.read + marksPerLook
	for seq, m := range b.index.After(t.read) {
		if seq > stop {
			t.read = stop
			return false, b.failed
		}
		if !b.moves(m) || t.items[m.Item].needed == 0 {
			continue
		}
		b.fill(&s, m.Rater, visit{item: m.Item})
		if err := t.note(b, seq, m, b.ownStanding(&s)); err != nil {
			return false, err
		}
	}
	t.read = b.index.Len()
	return true, b.failed
}

func (t *tally) listItems(b *board) error {
	order, err := b.tx.Order(b.round)
	for _, slot := range order {
		if !b.out.items[slot.Item] {
			t.items[slot.Item].needed = int32(max(1, b.needed(slot.Item)))
		}
	}
	return err
}

func (t *tally) note(b *board, seq record.Seq, m store.Mark, now standing) error {
	item := &t.items[m.Item]
	at := slices.IndexFunc(item.met, func(x meeting) bool { return x.rater == m.Rater })
	if at < 0 {
		at, item.met = len(item.met), append(item.met, meeting{m.Rater, fresh})
	}
	if b.counts(m) && m.Kind != record.KindExposure && m.Import() == 0 {
		latest := t.latest[m.Rater]
		if now == labeled && item.met[at].standing != labeled {
			t.finishes, latest = append(t.finishes, seq), append(latest, seq)
		}
		t.latest[m.Rater] = latest[max(0, len(latest)-paceRatings):]
	}
	if item.met[at].standing = now; !b.limited() || !b.settings.Tiebreak {
		return nil
	}
	cover, err := b.coverage(m.Item)
	item.needed = int32(cover.needed)
	return err
}
