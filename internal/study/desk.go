package study

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"sync"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Desk is one rater's labeling session. Each call is one transaction, on disk when it returns nil;
// after an error nothing has changed, and the call may be made again.
type Desk struct {
	actor *Actor
	id    uint64 // tells it from the same rater's other sessions

	mu   sync.Mutex
	list worklist
	seat seat
}

// seat is what the rater has in front of them. A label is saved against it, whatever has changed since.
type seat struct {
	stage    blind.Stage
	at       visit
	prompt   uint32
	swapped  bool
	view     *blind.View
	round    int
	version  int
	criteria []*rubrics.Criterion
	serial   int

	browsing    bool // an item of the trail, not their place in the queue
	onlySkipped bool
}

// Desk opens the actor's queue.
func (a *Actor) Desk() (*Desk, error) {
	err := CheckName(a.Name)
	if a.Lead() { // a rater cannot open the round that an edit waits for, and carries on under the rubric in force
		err = errors.Join(err, a.Study.NeedsRound())
	}
	if err != nil {
		return nil, err
	}
	return &Desk{actor: a, id: 1 + rand.Uint64N(1<<52), list: worklist{rater: a.Name}}, nil
}

func (d *Desk) do(act func(*step) error) (blind.Turn, error) {
	_ = d.actor.Study.Reload() // a lead's half-made edit must not stop raters
	heads, err := d.actor.Study.headsFor(d.actor.Name)
	if err != nil {
		return blind.Turn{}, d.actor.Study.withoutFolder(err)
	}
	return d.doWith(heads, act)
}

func (d *Desk) doWith(heads []record.Head, act func(*step) error) (blind.Turn, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	study := d.actor.Study
	var s step
	var deal func() blind.Turn
	err := d.actor.Update(func(tx *store.Tx) (err error) {
		if s.desk != nil { // a second run, after the first was taken back
			d.list.basis = basis{}
		}
		s = step{seat: d.seat, desk: d, heads: heads, now: study.Now()}
		if s.board, err = study.board(tx); err != nil {
			return err
		}
		if err := d.list.catchUp(s.board, heads); err != nil {
			return err
		}
		if err := act(&s); err != nil {
			return err
		}
		deal, err = s.turn()
		return cmp.Or(err, s.failed)
	})
	if err != nil {
		d.list.basis = basis{}
		return blind.Turn{}, study.withoutFolder(err)
	}
	turn := deal()
	d.seat = s.seat
	return turn, nil
}

// Turn is the card in front of the rater. If there is none, it takes their place in the queue.
func (d *Desk) Turn() (blind.Turn, error) {
	return d.do(func(s *step) error {
		if s.at.item != 0 || s.stage == blind.Practice {
			return nil
		}
		return s.toQueue()
	})
}

// Answer saves one answer. After the last criterion of a card that has all its answers, it moves on.
func (d *Desk) Answer(a blind.Answer) (blind.Turn, error) {
	return d.do(func(s *step) error { return s.answer(a) })
}

// Skip passes over the card. Answers already given on it stand.
func (d *Desk) Skip() (blind.Turn, error) {
	return d.do(func(s *step) error {
		if s.at.purpose == record.Practice {
			return errors.New("a practice item cannot be skipped")
		}
		if sheet := s.sheet(); !s.complete(sheet) && sheet.skip == 0 {
			note, err := s.note(sheet)
			if err != nil {
				return err
			}
			if err := s.append(record.Event{Kind: record.KindSkip, Note: note}); err != nil {
				return err
			}
		}
		return s.moveOn()
	})
}

// Flag marks the card for review, or withdraws the mark.
func (d *Desk) Flag(on bool) (blind.Turn, error) {
	return d.do(func(s *step) error {
		sheet := s.sheet()
		note, err := s.note(sheet)
		if err != nil {
			return err
		}
		return s.append(record.Event{Kind: record.KindFlag, Undo: !on, Note: note, Supersedes: sheet.flag})
	})
}

// Note sets the rater's note on the card.
func (d *Desk) Note(text string) (blind.Turn, error) {
	return d.do(func(s *step) error { return s.append(record.Event{Kind: record.KindNote, Note: text}) })
}

// Move steps through the items that the rater has seen.
func (d *Desk) Move(m blind.Move) (blind.Turn, error) {
	if m == blind.ToPractice {
		heads, err := d.actor.Study.Heads()
		if err != nil {
			return blind.Turn{}, d.actor.Study.withoutFolder(err)
		}
		return d.doWith(heads, (*step).startPractice)
	}
	return d.do(func(s *step) error {
		if s.at.purpose == record.Practice {
			return s.toPractice()
		}
		switch m {
		case blind.Back:
			if at := s.trailPosition(); at > 0 {
				s.onlySkipped = false
				s.browse(d.list.trail[at-1])
			}
			return nil
		case blind.Forward:
			return s.moveOn()
		case blind.ToSkipped:
			s.onlySkipped = true
			return s.browseFrom(0)
		}
		return s.toQueue()
	})
}
