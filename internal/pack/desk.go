package pack

import (
	"errors"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/rubrics"
)

// Desk is the rater's labeling session on a pack. Each call is on disk when it returns nil;
// after an error nothing has changed, and the call may be made again.
type Desk struct {
	file  *File
	works []work // by slot
	done  []bool // likewise

	at          int // the slot in front of the rater; past the last if there is none
	onlySkipped bool
}

// Desk opens the pack's queue at the first card that is neither labeled nor skipped.
func (f *File) Desk() (*Desk, error) {
	d := &Desk{file: f, works: make([]work, len(f.Slots)), done: make([]bool, len(f.Slots))}
	slotOf := make(map[string]int, len(f.Slots))
	criteria := map[int][]*rubrics.Criterion{1: f.Rubric.For(1), 2: f.Rubric.For(2)}
	for at, slot := range f.Slots {
		slotOf[slot.Handle], d.works[at] = at, slot.start(criteria[slot.Responses])
	}
	var card blind.Card
	last := -1
	for i, e := range f.entries {
		if e.Handle == "" {
			continue
		}
		at, found := slotOf[e.Handle]
		if !found {
			return nil, f.errEntry(i, errNotInPack)
		}
		var err error
		if at != last {
			if card, err = f.card(at); err != nil {
				return nil, err
			}
		}
		if d.works[at], _, err = d.works[at].after(e, card); err != nil {
			return nil, f.errEntry(i, err)
		}
		d.done[at], last = d.works[at].done(), at
	}
	d.toQueue()
	return d, nil
}

// place is the rater's place in the queue.
func (d *Desk) place() int {
	if at := slices.Index(d.done, false); at >= 0 {
		return at
	}
	return len(d.done)
}

func (d *Desk) toQueue() {
	if d.at, d.onlySkipped = d.place(), false; d.at < len(d.works) && d.works[d.at].begun.IsZero() && d.capped() {
		d.at = len(d.works)
	}
}

func (d *Desk) capped() bool {
	if d.file.DailyCap == 0 {
		return false
	}
	now := d.file.Now()
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	today := 0
	for i := range d.works {
		if !d.works[i].begun.Before(midnight) {
			today++
		}
	}
	return today >= d.file.DailyCap
}

func (d *Desk) browseFrom(at int) {
	for place := d.place(); at < place; at++ {
		if !d.onlySkipped || d.works[at].skipped {
			d.at = at
			return
		}
	}
	d.toQueue()
}

func (d *Desk) turn() (t blind.Turn, err error) {
	place := d.place()
	t = blind.Turn{
		Serial: d.at + 1, Instructions: d.file.Rubric.Instructions, Round: d.file.Round,
		Progress: blind.Progress{Total: len(d.works)}, Behind: max(place-d.at, 0), CanGoBack: min(d.at, place) > 0,
	}
	for at, done := range d.done {
		if done {
			if t.Progress.Done++; d.works[at].skipped {
				t.Progress.Skipped++
			}
		}
	}
	switch {
	case d.at < len(d.works):
		w := &d.works[d.at]
		t.Sheet, t.Flagged, t.Skipped = w.Sheet, w.flagged, w.skipped
		t.Answers = slices.Clone(w.Answers)
		t.Card, err = d.file.card(d.at)
	case place < len(d.works):
		t.Stage = blind.Capped
	default:
		t.Stage = blind.Finished
	}
	return t, err
}

func (d *Desk) do(e entry) (blind.Turn, error) {
	d.file.mu.Lock()
	defer d.file.mu.Unlock()
	if d.at == len(d.works) {
		return blind.Turn{}, errors.New("there is no item to answer")
	}
	card, err := d.file.card(d.at)
	if err != nil {
		return blind.Turn{}, err
	}
	e = d.file.stamp(e)
	e.Handle = d.file.Slots[d.at].Handle
	w, finished, err := d.works[d.at].after(e, card)
	if err != nil {
		return blind.Turn{}, err
	}
	if err := d.file.save(e); err != nil {
		return blind.Turn{}, err
	}
	browsing := d.done[d.at]
	if d.works[d.at], d.done[d.at] = w, w.done(); finished && (browsing || d.onlySkipped) {
		d.browseFrom(d.at + 1)
	} else if finished {
		d.toQueue()
	}
	return d.turn()
}

// Turn is the card in front of the rater.
func (d *Desk) Turn() (blind.Turn, error) {
	d.file.mu.Lock()
	defer d.file.mu.Unlock()
	if d.at == len(d.works) {
		d.toQueue()
	}
	return d.turn()
}

// Answer saves one answer, and moves on once the card has them all.
func (d *Desk) Answer(a blind.Answer) (blind.Turn, error) {
	return d.do(entry{Act: actAnswer, Criterion: a.Criterion, Value: a.Value, Text: a.Note, Duration: a.Duration})
}

// Skip passes over the card. Answers already given on it stand.
func (d *Desk) Skip() (blind.Turn, error) { return d.do(entry{Act: actSkip}) }

// Flag marks the card for review, or withdraws the mark.
func (d *Desk) Flag(on bool) (blind.Turn, error) {
	if on {
		return d.do(entry{Act: actFlag})
	}
	return d.do(entry{Act: actUnflag})
}

// Note sets the rater's note on the card.
func (d *Desk) Note(text string) (blind.Turn, error) { return d.do(entry{Act: actNote, Text: text}) }

// Move steps through the cards that the rater has seen.
func (d *Desk) Move(m blind.Move) (blind.Turn, error) {
	d.file.mu.Lock()
	defer d.file.mu.Unlock()
	switch m {
	case blind.Back:
		if at := min(d.at, d.place()); at > 0 {
			d.at, d.onlySkipped = at-1, false
		}
	case blind.Forward:
		d.browseFrom(d.at + 1)
	case blind.ToSkipped:
		d.onlySkipped = true
		d.browseFrom(0)
	case blind.ToPractice:
		return blind.Turn{}, errors.New("a pack holds no practice items")
	default:
		d.toQueue()
	}
	return d.turn()
}

// Stay does nothing: the items of a pack are leased for days.
func (d *Desk) Stay(bool) error { return nil }

// Leave does nothing either.
func (d *Desk) Leave() error { return nil }
