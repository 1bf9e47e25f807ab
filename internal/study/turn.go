package study

import (
	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// turn reads what the screen needs, and leaves the masking until the transaction is over.
func (s *step) turn() (deal func() blind.Turn, err error) {
	was := &s.desk.seat
	if s.view = was.view; s.at != was.at || s.seat.round != was.round || s.stage != was.stage {
		s.serial, s.view = s.serial+1, nil
	}
	t := blind.Turn{Stage: s.stage, Serial: s.serial, Round: s.board.round.Number, Instructions: s.rubric.Instructions}
	if err := s.situate(&t); err != nil || s.at.item == 0 {
		s.criteria = nil
		return func() blind.Turn { return t }, err
	}
	item, err := s.tx.Item(s.at.item)
	if err != nil {
		return nil, err
	}
	s.prompt, s.swapped = item.Slot().Prompt, s.swapped && len(item.Responses) > 1
	if !s.replaced() { // a new round's levels are not for an old round's card
		s.criteria, s.version = s.rubric.For(len(item.Responses)), s.config.version
	}
	if len(s.criteria) == 0 {
		return nil, errNoCriteria(len(item.Responses))
	}
	sheet := s.sheet()
	t.Flagged, t.Skipped = sheet.flag != 0, sheet.skip != 0 && !s.complete(sheet)
	work, err := s.work(sheet)
	if err == nil && s.stage == blind.Coaching {
		t.Lessons, err = s.lessons()
	}
	if err != nil {
		return nil, err
	}
	dealer, err := s.desk.actor.Study.Dealer(s.tx)
	return func() blind.Turn {
		if s.view == nil { // a card stays as it is while it is shown, or spans would slip
			s.view = &blind.View{Card: dealer.Card(&item, s.swapped), Swapped: s.swapped}
		}
		t.Card, t.Sheet = s.view.Card, s.show(work)
		t.Card.Hidden = nil
		for i, l := range t.Lessons {
			l.Given, l.Intended, l.Why = s.view.Shown(l.Criterion, l.Given), s.view.Shown(l.Criterion, l.Intended), dealer.Masker.Mask(l.Why)
			t.Lessons[i] = l
		}
		return t
	}, err
}

// situate says how far the rater has come.
func (s *step) situate(t *blind.Turn) error {
	if t.Practising = s.at.purpose == record.Practice; t.Practising || s.stage == blind.Practice {
		a, err := s.attempt()
		t.Progress, t.Trial = blind.Progress{Done: a.Done, Total: len(a.Items)}, s.trial(a)
		return err
	}
	list, end := &s.desk.list, s.trailEnd()
	t.Progress = list.progress()
	t.Progress.Done += list.extras.count
	t.Progress.Total += list.extras.count + s.extrasAhead()
	if end < len(list.trail) && list.trail[end].purpose != record.Work {
		t.Progress.Done--
	}
	t.Behind, t.CanGoBack = end-s.trailPosition(), s.trailPosition() > 0
	return nil
}

func errNoCriteria(responses int) error {
	return problem.New("the rubric asks nothing of an item with %d response(s)", responses).
		Fix("in %s, a pair of responses needs a preference criterion, and a single one any other type", RubricFile)
}
