package study

import (
	"errors"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// CommonView is an item as everyone sees it in a review or a pair session. Its sides are shuffled,
// but alike for all, so that "the left one" means one thing.
func (s *Study) CommonView(tx *store.Tx, no record.ItemNo) (*blind.View, error) {
	item, err := tx.Item(no)
	if err != nil {
		return nil, err
	}
	rounds, err := tx.Rounds()
	if err != nil {
		return nil, err
	}
	dealer, err := s.Dealer(tx)
	if err != nil {
		return nil, err
	}
	swapped := len(item.Responses) > 1 && len(rounds) > 0 && queue.NewPath(rounds[0].Seed, "").Swap(no, 0)
	return &blind.View{Card: dealer.Card(&item, swapped), Swapped: swapped}, nil
}

// Ballot is one rater's answers to a whole item, given away from their queue.
type Ballot struct {
	Rater   string         `json:"rater"`
	Item    record.ItemNo  `json:"item"`
	Round   int            `json:"round"`
	Version int            `json:"version"`
	Swapped bool           `json:"swapped,omitempty"`
	Source  record.Source  `json:"source"`
	Time    time.Time      `json:"time"`
	Note    string         `json:"note,omitempty"`
	Answers []BallotAnswer `json:"answers"`
	// Retired is for a ballot that may have waited while the rubric changed.
	Retired Retirement `json:"-"`
}

// BallotAnswer is by the item's own sides and offsets. Its Value is zero if the question was not asked.
type BallotAnswer struct {
	Criterion string        `json:"criterion"`
	Value     rubrics.Value `json:"value"`
	Duration  time.Duration `json:"duration,omitempty"`
}

// Fill checks a vote and takes it in.
func (b *Ballot) Fill(view *blind.View, criteria []*rubrics.Criterion, vote blind.Vote) (err error) {
	values, err := view.StoredVote(criteria, vote)
	if err != nil {
		return err
	}
	if b.Swapped, b.Note, b.Answers = view.Swapped, "", nil; vote.Note != "" {
		if b.Note, err = blind.CheckRemark(vote.Note); err != nil {
			return err
		}
	}
	for i, c := range criteria {
		b.Answers = append(b.Answers, BallotAnswer{Criterion: c.ID, Value: values[i]})
		if i < len(vote.Durations) {
			b.Answers[i].Duration = vote.Durations[i]
		}
	}
	return nil
}

// Answer is the ballot's value for a criterion, or zero.
func (b *Ballot) Answer(criterion string) rubrics.Value {
	if at := slices.IndexFunc(b.Answers, func(a BallotAnswer) bool { return a.Criterion == criterion }); at >= 0 {
		return b.Answers[at].Value
	}
	return rubrics.Value{}
}

// Cast turns the ballot into labels. If the rater is seeing others' answers, their exposure goes
// into the log after their first answers and before any change of mind, so that the first stay the blind ones.
func (b *Ballot) Cast(tx *store.Tx, exposed bool) error {
	rubric, err := tx.Rubric(b.Version)
	if err != nil {
		return err
	}
	var first, changed []record.Event
	for _, a := range b.Answers {
		before, err := lastLabel(tx, b, a.Criterion)
		if err != nil {
			return err
		}
		e := record.Event{
			Kind: record.KindLabel, Rater: b.Rater, Item: b.Item, Round: b.Retired.roundOf(a.Criterion, b.Round), Version: b.Version, Swapped: b.Swapped,
			Source: b.Source, Time: b.Time, Note: b.Note, Criterion: a.Criterion, Value: a.Value, Duration: a.Duration,
			Supersedes: before.Seq, Undo: a.Value.IsZero(),
		}
		c := rubric.Criterion(a.Criterion)
		switch conditional := c != nil && len(c.When) > 0; {
		case before.Value == a.Value && (b.Note == "" || b.Note == before.Note || e.Undo):
		case before.Seq == 0 && (changed == nil || !conditional): // else it may be asked only since the rater changed their mind
			first = append(first, e)
		default:
			changed = append(changed, e)
		}
	}
	if err := appendAll(tx, first); err != nil {
		return err
	}
	if exposed {
		if err := Expose(tx, b.Rater, record.SawLabels, b.Item); err != nil {
			return err
		}
	}
	return appendAll(tx, changed)
}

func appendAll(tx *store.Tx, events []record.Event) error {
	for i := range events {
		if err := tx.Append(&events[i]); err != nil {
			return err
		}
	}
	return nil
}

// lastLabel is the one that an answer on the ballot would supersede. It is zero if there is none.
func lastLabel(tx *store.Tx, b *Ballot, criterion string) (record.Event, error) {
	index, err := tx.Index()
	if err != nil {
		return record.Event{}, err
	}
	rater, name, round := index.Name(b.Rater), index.Name(criterion), b.Retired.roundOf(criterion, b.Round)
	for seq, m := range index.OnItem(b.Item) {
		if !isWorkBy(m, rater) || m.Criterion != name || int(m.Round) != round {
			continue
		}
		if out, err := inExcludedImport(tx, index, m); err != nil {
			return record.Event{}, err
		} else if out {
			continue
		}
		label, err := tx.Event(seq)
		if err != nil || label.Version == b.Version {
			return label, err
		}
		then, errThen := tx.Rubric(label.Version)
		now, errNow := tx.Rubric(b.Version)
		if err := errors.Join(errThen, errNow); err != nil || !then.LevelsDiffer(now, criterion) {
			return label, err
		}
	}
	return record.Event{}, nil
}

func isWorkBy(m store.Mark, rater store.Name) bool {
	return m.Kind == record.KindLabel && m.Rater == rater && m.Purpose() == record.Work
}

// RoundFor is the round that a rater's ballot on an item belongs to: the open one if the item is theirs to
// label in it, else the last in which they labeled it, else 0. So no closed round gains a blind label.
func RoundFor(tx *store.Tx, rater string, item record.ItemNo) (int, error) {
	round, err := tx.LatestRound()
	if err != nil {
		return 0, err
	}
	if round.Open() && round.Includes(rater) {
		order, err := tx.Order(round)
		if err != nil || slices.ContainsFunc(order, func(slot record.Slot) bool { return slot.Item == item }) {
			return round.Number, err
		}
	}
	index, err := tx.Index()
	if err != nil {
		return 0, err
	}
	last := 0
	for _, m := range index.OnItem(item) {
		if isWorkBy(m, index.Name(rater)) {
			last = max(last, int(m.Round))
		}
	}
	return last, nil
}
