package study

import (
	"cmp"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Loan is the head of a rater's queue, kept for them while they work on it away from the study.
type Loan struct {
	Stage   blind.Stage // why there are no items, if there are none
	Round   int
	Rubric  *rubrics.Rubric
	Version int
	Items   []Lent
}

// Lent is one item of a loan, with what the rater has done on it so far.
type Lent struct {
	Item    record.ItemNo
	Swapped bool
	Answers map[string]rubrics.Value // by criterion, as labels hold them
	Note    string
	Flagged bool
}

// LoanKey is where Leases keeps a rater's loan. With no name, it is the prefix of all their loans.
func LoanKey(rater, name string) string { return record.RaterKey(rater) + "/" + name }

// Lend leases the actor's next items under a name, in the order and with the sides of their queue.
func (a *Actor) Lend(name string, size int, until time.Time) (loan Loan, err error) {
	heads, err := a.Study.headsFor(a.Name)
	if err != nil {
		return loan, err
	}
	err = a.Update(func(tx *store.Tx) error {
		if must, err := a.Study.MustPractise(tx, a.Name); must || err != nil {
			return cmp.Or(err, error(problem.New("%s has yet to pass the practice that this study requires", a.Name).
				Fix("have them practise with jury label, or name them under practice.exempt in %s", SettingsFile)))
		}
		b, err := a.Study.board(tx)
		if err != nil {
			return err
		}
		list := &worklist{rater: a.Name}
		if err := list.catchUp(b, heads); err != nil {
			return err
		}
		claims, err := b.claims(a.Name, a.Study.Now())
		if err != nil {
			return err
		}
		loan = Loan{Round: b.round.Number, Rubric: b.rubric, Version: b.version}
		lease := Lease{Rater: a.Name, Round: b.round.Number, Until: until}
		path := queue.NewPath(b.round.Seed, a.Name)
		if lease.Items = list.upcoming(path, claims, size); claims.err != nil {
			return claims.err
		}
		switch {
		case !b.round.Open() || !b.round.Includes(a.Name):
			loan.Stage = blind.NoRound
		case list.left() == 0:
			loan.Stage = blind.Finished
		case len(lease.Items) == 0:
			loan.Stage = blind.Waiting
		}
		for _, item := range lease.Items {
			lent, err := b.lent(a.Name, item, path.Swap(item, list.lean))
			if err != nil {
				return err
			}
			if list.lean--; lent.Swapped {
				list.lean += 2
			}
			loan.Items = append(loan.Items, lent)
		}
		return cmp.Or(b.failed, Leases.Put(tx, LoanKey(a.Name, name), lease))
	})
	return loan, err
}

// upcoming is what next would give, call after call, to a rater who finished each item.
func (w *worklist) upcoming(path queue.Path, claims *claims, size int) (items []record.ItemNo) {
	var previous record.Slot
	for _, wanted := range []standing{begun, fresh} {
		left := map[record.ItemNo]bool{}
		isLeft := func(slot record.Slot) bool { return left[slot.Item] }
		for from := 0; from < len(w.order) && len(items) < size; from += queue.BlockSize {
			window := w.order[from:min(from+2*queue.BlockSize, len(w.order))]
			for _, slot := range window {
				if _, known := left[slot.Item]; !known {
					left[slot.Item] = w.of[slot.Item] == wanted && claims.free(slot.Item)
				}
			}
			for len(items) < size && slices.ContainsFunc(window[:min(queue.BlockSize, len(window))], isLeft) {
				previous, _ = path.Next(window, previous, func(item record.ItemNo) bool { return left[item] })
				items, left[previous.Item] = append(items, previous.Item), false
			}
		}
	}
	return items
}

func (b *board) lent(rater string, item record.ItemNo, swapped bool) (Lent, error) {
	var s sheet
	b.fill(&s, b.index.Name(rater), visit{item: item})
	lent := Lent{Item: item, Swapped: swapped, Flagged: s.flag != 0}
	if s.sided {
		lent.Swapped = s.swapped
	}
	for _, seq := range append(s.labels, s.note) {
		if seq == 0 {
			continue
		}
		e, err := b.tx.Event(seq)
		if err != nil {
			return lent, err
		}
		if seq == s.note {
			lent.Note = e.Note
		}
		if at := slices.Index(s.labels, seq); at >= 0 {
			if lent.Answers == nil {
				lent.Answers = map[string]rubrics.Value{}
			}
			lent.Answers[b.rubric.Criteria[at].ID] = e.Value
		}
	}
	return lent, nil
}

// DropOutdated takes out, and counts, the answers that the rater has since given otherwise.
// Work done away from the study arrives in any order, so here the clock says which answer is the last.
func (b *Ballot) DropOutdated(tx *store.Tx) (dropped int, err error) {
	var kept []BallotAnswer
	for _, a := range b.Answers {
		last, err := lastLabel(tx, b, a.Criterion)
		switch {
		case err != nil:
			return 0, err
		case last.Time.UnixMilli() <= b.Time.UnixMilli():
			kept = append(kept, a)
		case last.Value != a.Value:
			dropped++
		}
	}
	b.Answers = kept
	return dropped, nil
}

// WithdrawUnasked withdraws the answers whose question does not apply, now that the ballot has met the
// rater's work elsewhere. The criteria are those of the ballot's item.
func (b *Ballot) WithdrawUnasked(tx *store.Tx, criteria []*rubrics.Criterion) error {
	if !slices.ContainsFunc(criteria, func(c *rubrics.Criterion) bool { return len(c.When) > 0 }) {
		return nil
	}
	answers, versions := make([]rubrics.Value, len(criteria)), make([]int, len(criteria))
	for i, c := range criteria {
		last, err := lastLabel(tx, b, c.ID)
		if err != nil {
			return err
		}
		answers[i], versions[i] = last.Value, last.Version
	}
	withdrawal := *b
	withdrawal.Answers = nil
	for i, asked := range rubrics.Asked(criteria, answers) {
		if !asked && versions[i] <= b.Version { // a later rubric may ask it
			withdrawal.Answers = append(withdrawal.Answers, BallotAnswer{Criterion: criteria[i].ID})
		}
	}
	return withdrawal.Cast(tx, false)
}

// Overtaken reports whether the rater has done something of a kind on the item, in this round, since the ballot's time.
func (b *Ballot) Overtaken(tx *store.Tx, kind record.Kind) (bool, error) {
	index, err := tx.Index()
	if err != nil {
		return false, err
	}
	rater := index.Name(b.Rater)
	for seq, m := range index.OnItem(b.Item) {
		if m.Kind == kind && m.Rater == rater && m.Purpose() == record.Work && int(m.Round) == b.Round {
			if e, err := tx.Event(seq); err != nil || e.Time.UnixMilli() > b.Time.UnixMilli() {
				return err == nil, err
			}
		}
	}
	return false, nil
}
