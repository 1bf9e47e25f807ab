package pack

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"math"
	mathrand "math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/wholefile"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Order says what goes into a pack.
type Order struct {
	Rater    string
	Size     int // the most items to label; 0 for the whole queue
	Lease    time.Duration
	NoReview bool // leave out the disagreements
	Workbook bool // an xlsx file, which never holds them
}

// Contents is what went into a pack.
type Contents struct {
	Items, Cases int
	Until        time.Time // when the items return to the queue
}

// draft is a pack on its way to a file.
type draft struct {
	actor    *study.Actor
	head     Head
	manifest manifest
	cards    []blind.Card
	cases    []blind.Case
}

// idLength is that of a pack's id and of a handle: 40 random bits.
const idLength = 8

func newID() string { return rand.Text()[:idLength] }

// Write makes a pack at path, and leases its items to the rater. It never replaces a file, which may hold labels.
func Write(s *study.Study, path string, order Order) (Contents, error) {
	if err := errors.Join(study.CheckName(order.Rater), s.NeedsRound()); err != nil {
		return Contents{}, err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return Contents{}, problem.New("%w", os.ErrExist).At(path, 0).Fix("choose another name, since that file may hold work that is not merged yet")
	}
	d := &draft{actor: s.As(order.Rater)}
	d.manifest = manifest{ID: newID(), Rater: d.actor.Name, Written: s.Now().UTC()}
	until := d.manifest.Written.Add(order.Lease)
	if err := s.Store.View(func(tx *store.Tx) error { return refuseRevoked(tx, "", order.Rater) }); err != nil {
		return Contents{}, err
	}
	err := wholefile.Write(path, func(out io.Writer) error {
		if err := d.gather(order, until); err != nil {
			return err
		}
		encode := d.writePack
		if order.Workbook {
			encode = d.writeWorkbook
		}
		if err := encode(out); err != nil {
			return err
		}
		return d.actor.Update(func(tx *store.Tx) error { return manifests.Put(tx, d.manifest.ID, d.manifest) })
	})
	if err != nil {
		_ = d.actor.Update(func(tx *store.Tx) error { return study.Leases.Delete(tx, study.LoanKey(order.Rater, d.manifest.ID)) })
	}
	return Contents{len(d.cards), len(d.cases), until}, err
}

func (d *draft) gather(order Order, until time.Time) error {
	m := &d.manifest
	loan, err := d.actor.Lend(m.ID, cmp.Or(order.Size, math.MaxInt), until)
	if err != nil {
		return err
	}
	if order.Workbook && len(loan.Items) > MaxRows {
		return problem.New("the queue has %d items, and a workbook holds at most %d", len(loan.Items), MaxRows).Fix("give --size N")
	}
	m.Round, m.Version = loan.Round, loan.Version
	settings := d.actor.Study.Settings()
	d.head = Head{
		ID: m.ID, Rater: m.Rater, Written: m.Written, Round: m.Round, Rubric: loan.Rubric, Title: settings.Title,
		ContentWarning: strings.TrimSpace(settings.ContentWarning + "\n\n" + loan.Rubric.ContentWarning),
		DailyCap:       settings.DailyCap, BreakMinutes: settings.BreakMinutes,
	}
	if err := d.deal(loan); err != nil {
		return err
	}
	if !order.NoReview && !order.Workbook {
		if err := d.addCases(); err != nil {
			return err
		}
	}
	if len(d.cards)+len(d.cases) == 0 {
		return errNothing(m.Rater, loan.Stage)
	}
	return nil
}

func errNothing(rater string, stage blind.Stage) error {
	switch stage {
	case blind.NoRound:
		return problem.New("no round is open for %s", rater).Fix("start one with: jury round new")
	case blind.Waiting:
		return problem.New("all that is left for %s is out in packs or with other raters", rater).
			Fix("merge those packs; if one is lost, run jury pack --recall --for NAME")
	}
	return problem.New("%s has nothing left to label", rater).Fix("add items with jury import items, or start a round with jury round new")
}

func (d *draft) deal(loan study.Loan) error {
	const itemsPerTransaction = 500 // raters wait while one runs
	taken := map[string]bool{}
	for chunk := range slices.Chunk(loan.Items, itemsPerTransaction) {
		var dealer blind.Dealer
		items := make([]record.Item, len(chunk))
		err := d.actor.View(func(tx *store.Tx) (err error) {
			dealer, err = d.actor.Study.Dealer(tx)
			for i := 0; err == nil && i < len(chunk); i++ {
				items[i], err = tx.Item(chunk[i].Item)
			}
			return err
		})
		if err != nil {
			return err
		}
		for i, lent := range chunk {
			view := blind.View{Swapped: lent.Swapped && len(items[i].Responses) > 1}
			view.Card = dealer.Card(&items[i], view.Swapped)
			slot := Slot{Handle: newID(), Responses: len(view.Card.Responses), Note: dealer.Masker.Mask(lent.Note), Flagged: lent.Flagged}
			for taken[slot.Handle] {
				slot.Handle = newID()
			}
			criteria := loan.Rubric.For(slot.Responses)
			if len(criteria) == 0 {
				return problem.New("the rubric asks nothing of an item with %d response(s)", slot.Responses).Fix("add a criterion for it to %s", study.RubricFile)
			}
			if lent.Answers != nil {
				slot.Answers = make([]rubrics.Value, len(criteria))
				for at, c := range criteria {
					slot.Answers[at] = view.Shown(c, lent.Answers[c.ID])
				}
			}
			taken[slot.Handle], d.cards, d.head.Slots = true, append(d.cards, view.Card), append(d.head.Slots, slot)
			d.manifest.Cards = append(d.manifest.Cards, cardOrigin{origin: origin{lent.Item, view.Swapped, view.Card.Hidden}, Slot: slot})
		}
	}
	return nil
}

// addCases takes the undecided cases on items that the rater has labeled, which records their exposure to them.
func (d *draft) addCases() error {
	r, err := review.For(d.actor, review.Filter{}, false)
	if err != nil {
		return err
	}
	agenda, err := r.Agenda()
	if err != nil {
		return err
	}
	isRater := func(name string) bool { return record.RaterKey(name) == record.RaterKey(d.actor.Name) }
	var keys []blind.CaseKey
	for _, e := range agenda.Entries {
		if e.Standing.Waiting() && slices.ContainsFunc(e.Raters, isRater) {
			keys = append(keys, e.CaseKey)
		}
	}
	// An item's number in the study, and its order there, would tell which file and so which model it came from.
	mathrand.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	opened, err := r.OpenAll(keys...)
	if err != nil {
		return err
	}
	slices.SortStableFunc(opened, func(a, b review.Opened) int { return cmp.Compare(b.Case.Width, a.Case.Width) })
	numbers := map[record.ItemNo]int{}
	for _, o := range opened {
		if o.Version != d.manifest.Version {
			return problem.New("the rubric changed while the pack was being written").Fix("run the command again")
		}
		numbers[o.Item] = cmp.Or(numbers[o.Item], len(numbers)+1)
		o.Case.Item, o.Case.Criteria, o.Case.Instructions = numbers[o.Item], nil, "" // the head holds the rubric
		d.cases = append(d.cases, o.Case)
		d.manifest.Cases = append(d.manifest.Cases, caseOrigin{
			origin: origin{o.Item, o.View.Swapped, o.View.Card.Hidden},
			Key:    o.Case.CaseKey, Round: o.Case.Round, Knew: o.Knew, Mine: o.Case.Mine != nil, MyRound: o.MyRound,
		})
	}
	d.head.Cases = len(d.cases)
	return nil
}

func (d *draft) writePack(out io.Writer) error {
	records := []any{&d.head}
	for i := range d.cards {
		records = append(records, &d.cards[i])
	}
	for i := range d.cases {
		records = append(records, &d.cases[i])
	}
	return writeRecords(out, records)
}

// Recall returns to the queue, and counts, the items that are out in a rater's packs. The packs can still be merged.
func Recall(s *study.Study, rater string) (items int, err error) {
	err = s.Store.Update(func(tx *store.Tx) error {
		keys, err := study.Leases.Keys(tx, study.LoanKey(rater, ""))
		if err != nil {
			return err
		} else if len(keys) == 0 {
			return problem.New("no pack has been written for %q", rater).Fix("jury status lists the raters")
		}
		items = 0
		for _, key := range keys {
			lease, _, err := study.Leases.Get(tx, key)
			if err != nil {
				return err
			}
			if now := s.Now(); lease.Until.After(now) {
				items, lease.Until = items+len(lease.Items), now
			}
			if err := study.Leases.Put(tx, key, lease); err != nil {
				return err
			}
		}
		return nil
	})
	return items, err
}
