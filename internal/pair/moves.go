package pair

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// ErrTooLate refuses a vote that was given for an earlier step.
var ErrTooLate = errors.New("the vote closed before your answer was in, so it was not saved")

// answering checks that a rater at this keyboard may answer, and takes back what they had answered.
func (s *Seat) answering(r *room, step int, rater string) error {
	if !among(s.names, rater) {
		return fmt.Errorf("%s is not at this keyboard", rater)
	}
	if r.Step != step || r.Phase != blind.Voting {
		return ErrTooLate
	}
	r.Passed = slices.DeleteFunc(r.Passed, func(name string) bool { return sameRater(name, rater) })
	r.sealed.Ballots = slices.DeleteFunc(r.sealed.Ballots, func(b study.Ballot) bool { return sameRater(b.Rater, rater) })
	return nil
}

// Vote seals a rater's answers, in place of any that they gave in this vote. The last one in reveals them all.
func (s *Seat) Vote(step int, rater string, vote blind.Vote) (blind.Meeting, error) {
	return s.do(func(r *room) error {
		if err := s.answering(r, step, rater); err != nil {
			return err
		}
		sheet, err := r.sheet(r.At)
		if err != nil {
			return err
		}
		b := study.Ballot{Rater: rater, Item: sheet.No, Version: sheet.version, Source: record.FromPair, Time: r.now}
		if b.Round, err = study.RoundFor(r.tx, rater, sheet.No); err != nil {
			return err
		}
		if err := b.Fill(sheet.view, sheet.criteria, vote); err != nil {
			return err
		}
		r.sealed.Ballots = append(r.sealed.Ballots, b)
		return nil
	})
}

// Pass gives no answer in this vote, so that the others need not wait. A sealed answer stands.
func (s *Seat) Pass(step int, rater string) (blind.Meeting, error) {
	return s.do(func(r *room) error {
		if r.done(rater) {
			return nil
		}
		if err := s.answering(r, step, rater); err != nil {
			return err
		}
		r.Passed = append(r.Passed, rater)
		return nil
	})
}

// at makes a move unless someone else has moved first, so that two people who press one key move one step.
func (s *Seat) at(step int, move func(*room) error) (blind.Meeting, error) {
	return s.do(func(r *room) error {
		if r.Step != step {
			return nil
		}
		return move(r)
	})
}

// Reveal stops waiting for the others. It takes two who have answered, and one of them at this keyboard.
func (s *Seat) Reveal(step int) (blind.Meeting, error) {
	return s.at(step, func(r *room) error {
		if r.Phase != blind.Voting || !r.enoughDone() || !slices.ContainsFunc(s.names, r.done) {
			return errors.New("a reveal needs your answer and one more")
		}
		return r.reveal()
	})
}

// Again opens another vote on the item.
func (s *Seat) Again(step int) (blind.Meeting, error) {
	return s.at(step, func(r *room) error {
		if r.Phase != blind.Talking {
			return errors.New("there is no reveal to vote again after")
		}
		r.item().Poll++
		r.moveTo(blind.Voting)
		return nil
	})
}

// Next begins the session, or goes on to the next item. Only a lead may leave an item before its first reveal.
func (s *Seat) Next(step int) (blind.Meeting, error) {
	return s.at(step, func(r *room) error {
		switch {
		case r.Phase == blind.Gathering && len(r.present(r.now)) < 2:
			return errors.New("a pair session needs two raters")
		case r.Phase == blind.Voting && !r.showsAnswers() && !s.actor.Lead():
			return study.ErrLeadsOnly
		}
		return r.advance()
	})
}

// End goes to the summary, for everyone. Only a lead may.
func (s *Seat) End() (blind.Meeting, error) {
	if !s.actor.Lead() {
		return blind.Meeting{}, study.ErrLeadsOnly
	}
	return s.do((*room).end)
}

// Say adds a line to the chat on the item at a position, where it stays as a comment, or at 0 to
// that of those who gather. A blind vote is silent.
func (s *Seat) Say(position int, text string) (blind.Meeting, error) {
	text, err := blind.CheckRemark(text)
	if err != nil {
		return blind.Meeting{}, err
	}
	return s.amend(func(r *room) error {
		gathering := position == 0 && r.Phase == blind.Gathering
		if gathering || r.showsAnswers() && position == r.At+1 {
			r.Chat = append(r.Chat[max(0, len(r.Chat)+1-maxChat):], blind.Remark{Rater: s.actor.Name, Text: text, Time: r.now})
		}
		if gathering {
			return nil
		}
		sheet, err := s.discussing(r, position)
		if err != nil {
			return err
		}
		e, err := s.event(r.tx, record.KindComment, sheet.No)
		if err != nil {
			return err
		}
		e.Note = text
		return r.tx.Append(e)
	})
}

// amend adds to the record of the session, even once it is over.
func (s *Seat) amend(change func(*room) error) (blind.Meeting, error) {
	err := s.actor.Update(func(tx *store.Tx) error {
		r, err := enter(s.actor.Study, tx)
		switch {
		case err != nil:
			return err
		case r.ID != s.session:
			return ErrReplaced
		}
		if err := change(r); err != nil {
			return err
		}
		return r.save()
	})
	if err != nil {
		return blind.Meeting{}, err
	}
	return s.Look()
}

func (s *Seat) event(tx *store.Tx, kind record.Kind, item record.ItemNo) (*record.Event, error) {
	round, err := study.RoundFor(tx, s.actor.Name, item)
	return &record.Event{Kind: kind, Item: item, Round: round, Rater: s.actor.Name, Source: record.FromPair, Time: s.actor.Study.Now()}, err
}

// discussing reads an item whose reveal this seat has seen. It need not be the current one: others may move on while someone types.
func (s *Seat) discussing(r *room, position int) (sheet, error) {
	sheet, err := r.sheet(position - 1)
	if err == nil && (r.ID != s.session || !among(sheet.Seen, s.actor.Name)) {
		err = errors.New("that must wait for the reveal")
	}
	return sheet, err
}

// Decide settles a criterion on the item at a position, or agrees to differ.
func (s *Seat) Decide(position int, criterion string, d blind.Decision) (blind.Meeting, error) {
	return s.amend(func(r *room) error { return s.decide(r, position, criterion, d) })
}

func (s *Seat) decide(r *room, position int, criterion string, d blind.Decision) error {
	sheet, err := s.discussing(r, position)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(sheet.criteria, func(c *rubrics.Criterion) bool { return c.ID == criterion })
	if at < 0 {
		return fmt.Errorf("%q is not asked of this item", criterion)
	}
	e, err := s.event(r.tx, record.KindSettlement, sheet.No)
	if err != nil {
		return err
	}
	e.Criterion, e.Version = criterion, sheet.version
	if err := review.Fill(e, sheet.view, sheet.criteria[at], d); err != nil {
		return err
	}
	_, err = review.Record(r.tx, e, r.tx.Position())
	return err
}

// Suggest changes the rubric from the item at a position, or proposes to.
func (s *Seat) Suggest(position int, suggestion blind.Suggestion) (applied bool, err error) {
	var from sheet
	err = s.actor.View(func(tx *store.Tx) error {
		r, err := enter(s.actor.Study, tx)
		if err == nil {
			from, err = s.discussing(r, position)
		}
		return err
	})
	if err != nil {
		return false, err
	}
	return revise.Suggest(s.actor, from.No, from.view, suggestion)
}
