package study

import (
	"errors"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// step is one call's work on a copy of the seat.
type step struct {
	*board
	seat
	desk  *Desk
	heads []record.Head
	now   time.Time
}

var errNoCard = errors.New("there is no item to answer")

func (s *step) me() store.Name { return s.index.Name(s.desk.actor.Name) }

func (s *step) path() queue.Path { return queue.NewPath(s.board.round.Seed, s.desk.actor.Name) }

// clear empties the seat.
func (s *step) clear() { s.seat = seat{serial: s.serial, round: s.board.round.Number} }

// sit puts a visit on the seat, with the sides that the rater has seen it with, if any.
func (s *step) sit(v visit) {
	s.at, s.seat.round, s.stage = v, s.board.round.Number, blind.Working
	sheet := s.sheet()
	switch {
	case sheet.sided:
		s.swapped = sheet.swapped
	case v.purpose == record.Repeat: // the other way round, so that a habit of one side shows
		s.swapped = !s.sheetOf(visit{item: v.item}).swapped
	default:
		s.swapped = s.path().Swap(v.item, s.desk.list.lean)
	}
}

// replaced reports whether another round has opened since the rater was given their card.
func (s *step) replaced() bool {
	return s.at.item != 0 && s.at.purpose != record.Practice && s.seat.round != s.board.round.Number
}

// sheet is the rater's work on their card, in the round that they were given it in.
func (s *step) sheet() *sheet {
	if !s.replaced() {
		return s.sheetOf(s.at)
	}
	var sheet sheet
	then := *s.board
	then.round = record.Round{Number: s.seat.round}
	then.fill(&sheet, s.me(), s.at)
	return &sheet
}

func (s *step) sheetOf(v visit) *sheet {
	var sheet sheet
	s.fill(&sheet, s.me(), v)
	return &sheet
}

func (s *step) unfinished(v visit) bool {
	sheet := s.sheetOf(v)
	return sheet.skip == 0 && !s.complete(sheet)
}

// stored is the rater's answer to a criterion, as its label holds it.
func (s *step) stored(sheet *sheet, c *rubrics.Criterion) (rubrics.Value, error) {
	at := s.position(c.ID)
	if at < 0 || sheet.labels[at] == 0 {
		return rubrics.Value{}, nil
	}
	label, err := s.tx.Event(sheet.labels[at])
	return label.Value, err
}

// work is the rater's answers and note, as they are stored.
func (s *step) work(sheet *sheet) (work blind.Sheet, err error) {
	work = blind.Sheet{Criteria: s.criteria, Answers: make([]rubrics.Value, len(s.criteria))}
	for i, c := range s.criteria {
		if work.Answers[i], err = s.stored(sheet, c); err != nil {
			return work, err
		}
	}
	work.Note, err = s.note(sheet)
	return work, err
}

// show moves stored answers to the sides and offsets of the card.
func (s *seat) show(work blind.Sheet) blind.Sheet {
	for i, c := range work.Criteria {
		work.Answers[i] = s.view.Shown(c, work.Answers[i])
	}
	return work
}

func (s *step) note(sheet *sheet) (string, error) {
	if sheet.note == 0 {
		return "", nil
	}
	e, err := s.tx.Event(sheet.note)
	return e.Note, err
}

func (s *step) append(e record.Event) error {
	if s.at.item == 0 || s.stage != blind.Working {
		return errNoCard
	}
	e.Item, e.Purpose, e.Swapped, e.Round, e.Version, e.Time = s.at.item, s.at.purpose, s.swapped, s.seat.round, s.version, s.now
	if e.Kind == record.KindLabel && e.Version != s.config.version {
		retired, err := Retired(s.tx, e.Version)
		if err != nil {
			return err
		}
		e.Round = retired.roundOf(e.Criterion, e.Round)
	}
	if err := s.desk.actor.Append(s.tx, &e); err != nil {
		return err
	}
	s.nameCriteria()
	return s.desk.list.catchUp(s.board, s.heads)
}

// label saves the answer to one criterion. A zero value withdraws it.
func (s *step) label(before *sheet, c *rubrics.Criterion, shown rubrics.Value, note string, spent time.Duration) (err error) {
	e := record.Event{Kind: record.KindLabel, Criterion: c.ID, Note: note, Duration: spent, Undo: shown.IsZero()}
	if at := s.position(c.ID); at >= 0 {
		e.Supersedes = before.newest[at]
	}
	if !e.Undo {
		if e.Value, err = s.view.Stored(c, shown); err != nil {
			return err
		}
	}
	if s.at.purpose == record.Practice {
		if e.Target, err = s.intendedText(c.ID); err != nil {
			return err
		}
	}
	return s.append(e)
}

func (s *step) answer(a blind.Answer) error {
	if s.view == nil {
		return errNoCard
	}
	before := s.sheet()
	work, err := s.work(before)
	if err != nil {
		return err
	}
	outcome, err := s.show(work).With(a, s.view.Card)
	if err != nil {
		return err
	}
	at := outcome.Index(a.Criterion)
	if outcome.Note != work.Note { // earlier answers on the card carry it too
		err = s.append(record.Event{Kind: record.KindNote, Note: outcome.Note})
	}
	err = errors.Join(err, s.label(before, s.criteria[at], outcome.Answers[at], outcome.Note, a.Duration))
	for _, i := range outcome.Withdrawn {
		err = errors.Join(err, s.label(before, s.criteria[i], rubrics.Value{}, outcome.Note, 0))
	}
	switch {
	case err != nil:
		return err
	case s.at.purpose == record.Practice && outcome.Finished:
		return s.coach()
	case s.replaced():
		return s.toQueue()
	case s.at.purpose != record.Practice && outcome.Finished:
		return s.moveOn()
	}
	return nil
}
