package study

import (
	"errors"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// step is one call's work on a copy of the seat.
type step struct {
	*board
	seat
	desk  *Desk
	heads []record.Head
	now   time.Time
	stage blind.Stage
}

func (s *step) sheet() *sheet {
	var sheet sheet
	s.fill(&sheet, s.index.Name(s.desk.actor.Name), s.item.Item)
	return &sheet
}

func (s *step) labelOf(sheet *sheet, c *rubrics.Criterion) record.Seq {
	if at := slices.Index(s.rubric.IDs(), c.ID); at >= 0 {
		return sheet.labels[at]
	}
	return 0
}

func (s *step) note(sheet *sheet) (string, error) {
	if sheet.note == 0 {
		return "", nil
	}
	e, err := s.tx.Event(sheet.note)
	return e.Note, err
}

func (s *step) append(e record.Event) error {
	if s.item.Item == 0 {
		return errors.New("there is no item to answer")
	}
	e.Item, e.Swapped, e.Round, e.Version, e.Time = s.item.Item, s.swapped, s.seat.round, s.seat.version, s.now
	if err := s.desk.actor.Append(s.tx, &e); err != nil {
		return err
	}
	s.nameCriteria()
	return s.desk.list.catchUp(s.board, s.heads)
}

// turn reads what the card needs, and leaves the masking until the transaction is over.
func (s *step) turn() (func() blind.Turn, error) {
	list := &s.desk.list
	t := blind.Turn{
		Stage: s.stage, Round: s.board.round.Number, Progress: list.progress(),
		Instructions: s.rubric.Instructions, CanGoBack: s.trailPosition() > 0,
	}
	if s.item.Item != s.desk.seat.item.Item || s.seat.round != s.desk.seat.round {
		s.serial++
	}
	t.Serial, s.criteria = s.serial, nil
	if s.item.Item == 0 {
		return func() blind.Turn { return t }, nil
	}
	if s.browsing {
		t.Behind = s.trailEnd() - s.trailPosition()
	}
	item, err := s.tx.Item(s.item.Item)
	if err != nil {
		return nil, err
	}
	s.item, s.swapped = item.Slot(), s.swapped && len(item.Responses) > 1
	s.criteria, s.seat.version = s.rubric.For(len(item.Responses)), s.config.version
	if len(s.criteria) == 0 {
		return nil, errNoCriteria(len(item.Responses))
	}
	sheet := s.sheet()
	t.Criteria, t.Answers = s.criteria, make([]rubrics.Value, len(s.criteria))
	for i, c := range s.criteria {
		if seq := s.labelOf(sheet, c); seq != 0 {
			label, err := s.tx.Event(seq)
			if err != nil {
				return nil, err
			}
			t.Answers[i] = blind.Stored(c, label.Value, s.swapped)
		}
	}
	t.Flagged, t.Skipped = sheet.flag != 0, list.standing(item.No) == skipped
	if t.Note, err = s.note(sheet); err != nil {
		return nil, err
	}
	dealer, err := s.desk.actor.Study.Dealer(s.tx)
	return func() blind.Turn {
		t.Card = dealer.Card(&item, s.swapped)
		return t
	}, err
}

func (s *step) path() queue.Path { return queue.NewPath(s.board.round.Seed, s.desk.actor.Name) }

func errNoCriteria(responses int) error {
	return problem.New("the rubric asks nothing of an item with %d response(s)", responses).
		Fix("in %s, a pair of responses needs a preference criterion, and a single one any other type", RubricFile)
}
