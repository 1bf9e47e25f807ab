package study

import (
	"cmp"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
)

// trailEnd leaves out a last item that is only part answered: that is the rater's place, not their past.
func (s *step) trailEnd() int {
	list := &s.desk.list
	end := len(list.trail)
	if end > 0 && s.isPlace(list.trail[end-1]) {
		end--
	}
	return end
}

func (s *step) isPlace(v visit) bool {
	if v.purpose == record.Work {
		return s.desk.list.standing(v.item).open()
	}
	return s.unfinished(v)
}

func (s *step) trailPosition() int {
	if s.browsing {
		for at, v := range slices.Backward(s.desk.list.trail) {
			if v == s.at {
				return at
			}
		}
	}
	return s.trailEnd()
}

func (s *step) moveOn() error {
	if s.browsing {
		return s.browseFrom(s.trailPosition() + 1)
	}
	return s.toQueue()
}

func (s *step) browseFrom(at int) error {
	list := &s.desk.list
	for ; at < s.trailEnd(); at++ {
		if v := list.trail[at]; !s.onlySkipped || v.purpose == record.Work && list.standing(v.item) == skipped {
			s.browse(v)
			return nil
		}
	}
	return s.toQueue()
}

func (s *step) browse(v visit) {
	s.sit(v)
	s.browsing = true
}

// toQueue seats the rater at their place if it is still theirs, and otherwise at the next item for them.
func (s *step) toQueue() error {
	name := s.desk.actor.Name
	place, _, err := Leases.Get(s.tx, record.RaterKey(name))
	if err != nil {
		return err
	}
	if place.Round != s.board.round.Number {
		place = Lease{}
	}
	previous := record.Slot{Item: s.at.item, Prompt: s.prompt}
	s.clear()
	if err := s.assign(place, previous); err != nil {
		return err
	}
	next := Lease{Rater: name, Round: s.seat.round, Swapped: s.swapped, Until: s.now.Add(leaseTime), Online: s.now.Add(onlineTime), Desk: s.desk.id}
	if len(place.Items) == 1 && place.Items[0] != s.at.item && !s.sheetOf(visit{item: place.Items[0]}).sided {
		if err := Glimpse(s.tx, place.Items[0]); err != nil {
			return err
		}
	}
	if s.at.item != 0 && s.at.purpose == record.Work {
		next.Items = []record.ItemNo{s.at.item}
	} else if len(place.Items) == 0 && place.Online.After(s.now) {
		return nil // waiting screens look again on every change, so looking must not be one
	}
	return Leases.Put(s.tx, record.RaterKey(name), next)
}

func (s *step) assign(place Lease, previous record.Slot) error {
	list := &s.desk.list
	switch {
	case !s.board.round.Open() || !s.board.round.Includes(list.rater):
		s.stage = blind.NoRound
		return nil
	case list.left() == 0:
		s.stage = blind.Finished
		return nil
	}
	if must, err := s.desk.actor.Study.MustPractise(s.tx, list.rater); must || err != nil {
		return cmp.Or(err, s.toPractice())
	}
	claims, err := s.claims(list.rater, s.now)
	if err != nil {
		return err
	}
	if len(place.Items) == 1 && list.standing(place.Items[0]).open() && claims.free(place.Items[0]) {
		s.at, s.swapped = visit{item: place.Items[0]}, place.Swapped
		return nil
	}
	if capped, err := s.capped(); capped || err != nil {
		s.stage = blind.Capped
		return err
	}
	if s.dueExtra() {
		return nil
	}
	slot, found := list.next(s.path(), previous, claims)
	if !found {
		s.stage = blind.Waiting
		return claims.err
	}
	s.sit(visit{item: slot.Item})
	return claims.err
}

// capped reports whether the rater has labeled as many items since midnight as the study allows.
func (s *step) capped() (bool, error) {
	limit, list := s.settings.DailyCap, &s.desk.list
	if limit == 0 {
		return false, nil
	}
	year, month, day := s.now.Date()
	midnight := time.Date(year, month, day, 0, 0, 0, 0, s.now.Location())
	me := s.index.Name(list.rater)
	counted := map[record.ItemNo]bool{}
	for seq, m := range s.index.Backward() {
		if m.Rater != me || m.Kind != record.KindLabel || m.Import() != 0 || counted[m.Item] {
			continue
		}
		label, err := s.tx.Event(seq)
		if err != nil || label.Time.Before(midnight) {
			return false, err
		}
		if label.Supersedes == 0 {
			if counted[m.Item] = true; len(counted) >= limit {
				return true, nil
			}
		}
	}
	return false, nil
}
