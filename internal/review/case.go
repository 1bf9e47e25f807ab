package review

import (
	"errors"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Opened is a case, and what is needed to save a decision on it. Only the Case may leave the study.
type Opened struct {
	Case    blind.Case
	Item    record.ItemNo
	View    blind.View
	Version int        // of the rubric
	Knew    record.Seq // how far the log had come
	MyRound int        // that of Case.Mine
}

// Open records the reviewer's exposure to an item, and then reads its case.
func (r *Review) Open(key blind.CaseKey) (Opened, error) {
	opened, err := r.OpenAll(key)
	if err != nil {
		return Opened{}, err
	}
	return opened[0], nil
}

// OpenAll is Open for many cases. If any is held back, none is opened.
func (r *Review) OpenAll(keys ...blind.CaseKey) ([]Opened, error) {
	_ = r.actor.Study.Reload() // a lead's half-made edit must not stop a review
	sight, err := r.lookout.Sight()
	if err != nil {
		return nil, err
	}
	items := make([]record.ItemNo, len(keys))
	for i, key := range keys {
		if items[i] = record.ItemNo(key.Item); sight.Holds(items[i]) && !r.unblind {
			return nil, study.ErrHeldBack
		}
	}
	err = r.actor.View(func(tx *store.Tx) error {
		count, err := tx.ItemCount()
		if err == nil && slices.ContainsFunc(keys, func(key blind.CaseKey) bool { return key.Item < 1 || key.Item > count }) {
			err = errors.New("there is no such item")
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := r.actor.Expose(record.SawLabels, items...); err != nil {
		return nil, err
	}
	all := make([]Opened, len(keys))
	for i, key := range keys {
		if _, err := r.show(key); err != nil {
			return nil, err
		}
		all[i] = *r.last
	}
	return all, nil
}

// only is the number of the one item in an extract.
const only record.ItemNo = 1

// extract is a snapshot of one item, so that a case is as quick to read in a large study as in a small one.
type extract struct {
	record.Snapshot
	view   *blind.View
	masker *blind.Masker
	knew   record.Seq
}

func (r *Review) extract(item record.ItemNo) (x extract, err error) {
	err = r.actor.View(func(tx *store.Tx) error {
		var errs [3]error
		var dealer blind.Dealer
		x.Snapshot, errs[0] = snapshotOf(tx, item)
		x.view, errs[1] = r.actor.Study.CommonView(tx, item)
		dealer, errs[2] = r.actor.Study.Dealer(tx)
		x.masker, x.knew = dealer.Masker, tx.Position()
		return errors.Join(errs[:]...)
	})
	return x, err
}

func snapshotOf(tx *store.Tx, item record.ItemNo) (record.Snapshot, error) {
	head, errHead := tx.Head(item)
	versions, errVersions := tx.Rubrics()
	events, errEvents := eventsOn(tx, item)
	head.No = only
	return record.Snapshot{Items: []record.Head{head}, Rubrics: versions, Events: events}, errors.Join(errHead, errVersions, errEvents)
}

// eventsOn reads an item's events, and the exclusions of raters and imports, in log order.
func eventsOn(tx *store.Tx, item record.ItemNo) (events []record.Event, err error) {
	index, err := tx.Index()
	if err != nil {
		return nil, err
	}
	for _, on := range []record.ItemNo{0, item} {
		for seq, m := range index.OnItem(on) {
			if on == 0 && m.Kind != record.KindExclusion {
				continue
			}
			e, err := tx.Event(seq)
			if err != nil {
				return nil, err
			}
			e.Item = min(on, only)
			events = append(events, e)
		}
	}
	slices.SortFunc(events, func(a, b record.Event) int { return int(a.Seq) - int(b.Seq) })
	return events, nil
}

// show reads a case to which the reviewer's exposure is on record, and makes it the one in front of them.
func (r *Review) show(key blind.CaseKey) (blind.Case, error) {
	item := record.ItemNo(key.Item)
	x, err := r.extract(item)
	if err != nil {
		return blind.Case{}, err
	}
	l := record.NewLedger(x.Snapshot)
	criteria := l.Rubric().For(len(x.view.Card.Responses))
	at := slices.IndexFunc(criteria, func(c *rubrics.Criterion) bool { return strings.EqualFold(c.ID, key.Criterion) })
	if at < 0 {
		return blind.Case{}, problem.New("the rubric no longer asks %q of this item", key.Criterion)
	}
	var filter Filter
	if slices.ContainsFunc(l.Labels, func(label record.Label) bool { return label.Round == r.filter.Round && label.Purpose == record.Work }) {
		filter.Round = r.filter.Round
	}
	d, err := r.newDocket(l, record.Sight{}, filter)
	if err != nil {
		return blind.Case{}, err
	}
	c := criteria[at]
	labels := d.labels(only, c)
	o := &Opened{Item: item, View: *x.view, Version: len(l.Rubrics), Knew: x.knew, Case: blind.Case{
		Entry: d.entry(only, c, opinions(labels)), Card: x.view.Card, Instructions: l.Rubric().Instructions, Criteria: criteria, At: at,
	}}
	decided := d.decisions[o.Case.CaseKey]
	o.Case.CaseKey = key
	for _, g := range opinions(labels) {
		o.Case.Opinions = append(o.Case.Opinions, blind.Opinion{
			Rater: g.Rater, Blind: x.view.Shown(c, g.Blind), Now: x.view.Shown(c, g.Now),
			Note: x.masker.Mask(g.Note), Mirrored: g.Note != "" && x.mirrored(l, g.Rater, g.Note),
		})
	}
	o.Case.Consensus = x.view.Shown(c, labels.Consensus)
	if r.whole != nil && decided == nil { // the one method that needs every item
		if figures := r.whole.Criterion(c.ID); figures != nil && figures.Consensus.Method == "dawid-skene" {
			o.Case.Consensus = x.view.Shown(c, caseIn(figures, item).Consensus)
		}
	}
	o.Case.Decisions = Shown(decided, c, x.view, x.masker)
	o.Case.Flags = x.remarks(l.Flags)
	o.Case.Comments = x.remarks(slices.DeleteFunc(l.Comments, func(e *record.Event) bool { return e.Criterion != "" && e.Criterion != c.ID }))
	o.findMine(l, r.actor.Name, filter.Round)
	r.last = o
	return o.Case, nil
}

func (x *extract) mirrored(l *record.Ledger, rater, note string) bool {
	at := slices.IndexFunc(l.Labels, func(label record.Label) bool { return label.Rater == rater && label.Note == note })
	return at >= 0 && l.Labels[at].Source != record.FromImport && l.Labels[at].Swapped != x.view.Swapped
}

func (x *extract) remarks(events []*record.Event) (remarks []blind.Remark) {
	for _, e := range events {
		remarks = append(remarks, blind.Remark{Rater: e.Rater, Text: x.masker.Mask(e.Note), Time: e.Time})
	}
	return remarks
}

// findMine takes the reviewer's last answers in the last round in which they labeled the item, or in one round.
func (o *Opened) findMine(l *record.Ledger, rater string, round int) {
	mine := slices.DeleteFunc(slices.Clone(l.Labels), func(label record.Label) bool {
		return !label.Current || label.Purpose != record.Work || record.RaterKey(label.Rater) != record.RaterKey(rater) || round != 0 && label.Round != round
	})
	if len(mine) == 0 {
		return
	}
	o.MyRound = slices.MaxFunc(mine, func(a, b record.Label) int { return a.Round - b.Round }).Round
	answers := make([]rubrics.Value, len(o.Case.Criteria))
	for i, c := range o.Case.Criteria {
		for _, label := range mine {
			if label.Round == o.MyRound && strings.EqualFold(label.Criterion, c.ID) && !l.Outdated(label.Event) {
				answers[i] = o.View.Shown(c, label.Value)
			}
		}
	}
	if !answers[o.Case.At].IsZero() {
		o.Case.Mine = answers
	}
}
