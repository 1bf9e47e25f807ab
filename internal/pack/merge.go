package pack

import (
	"errors"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Merged is what one file added to the study.
type Merged struct {
	Rater string
	Round int

	Labels, Notes, Skips, Flags, Comments, Decisions int

	Items, Done int // in the pack, and labeled or skipped so far
	Conflicts   int // cases that went back to review
	Outdated    int // answers left out, since the rater has given later ones elsewhere
	RoundClosed bool
	OldLevels   []string // criteria whose levels have changed since the pack was written
	// Unusable names the cells of a workbook that were left out.
	Unusable []error
}

// Merge brings in what is new in a pack or a workbook, in one transaction. Every copy of a pack adds its
// entries to one journal, and the labels follow from that, so neither order nor repeats change the result.
func Merge(s *study.Study, path string) (merged Merged, err error) {
	read := readPack
	if startsWith(path, "PK\x03\x04") {
		read = readWorkbook
	}
	id, entries, err := read(path)
	if err != nil {
		return merged, err
	}
	err = s.Store.Update(func(tx *store.Tx) error {
		m, err := newMerger(tx, path, id, s.Now())
		if err != nil {
			return err
		}
		given, err := entries(m)
		if err == nil {
			err = m.merge(given)
		}
		merged = m.Merged
		return err
	})
	return merged, err
}

// entrySource gives the entries of a file, once they are checked against the study's record of it.
type entrySource func(*merger) ([]entry, error)

func readPack(path string) (id string, entries entrySource, err error) {
	f, err := Open(path)
	if err != nil {
		return "", nil, err
	}
	return f.ID, func(m *merger) ([]entry, error) {
		if f.Rater != m.manifest.Rater {
			return nil, problem.New("this pack was written for %s, and cannot speak for %q", m.manifest.Rater, f.Rater).At(path, 0).
				Fix("write each rater a pack of their own")
		}
		m.errEntry = f.errEntry
		works := map[string]work{}
		for i, e := range f.entries {
			if e.Handle == "" {
				continue
			}
			card := m.cards[e.Handle]
			if card == nil {
				return nil, f.errEntry(i, errNotInPack)
			}
			view, err := m.view(&card.origin)
			if err != nil {
				return nil, err
			}
			w, begun := works[e.Handle]
			if !begun {
				w = m.start(card)
			}
			if works[e.Handle], _, err = w.after(e, view.Card); err != nil {
				return nil, f.errEntry(i, err)
			}
		}
		return f.entries, nil
	}, nil
}

// merger is one merge's transaction.
type merger struct {
	Merged
	tx       *store.Tx
	now      time.Time
	manifest manifest
	journal  []entry         // as it was, in time
	rubric   *rubrics.Rubric // as the pack holds it
	retired  study.Retirement
	cards    map[string]*cardOrigin
	cases    map[blind.CaseKey]*caseOrigin
	views    map[*origin]*blind.View
	errEntry func(at int, cause error) error
}

func newMerger(tx *store.Tx, path, id string, now time.Time) (m *merger, err error) {
	m = &merger{tx: tx, now: now, cards: map[string]*cardOrigin{}, cases: map[blind.CaseKey]*caseOrigin{}, views: map[*origin]*blind.View{}}
	if m.manifest, err = findManifest(tx, path, id); err != nil {
		return nil, err
	}
	if err := refuseRevoked(tx, path, m.manifest.Rater); err != nil {
		return nil, err
	}
	if m.journal, _, err = journals.Get(tx, id); err != nil {
		return nil, err
	}
	versions, err := tx.Rubrics()
	if err != nil {
		return nil, err
	}
	if m.retired, err = study.Retired(tx, m.manifest.Version); err != nil {
		return nil, err
	}
	round, err := tx.LatestRound()
	m.Rater, m.Round, m.Items = m.manifest.Rater, m.manifest.Round, len(m.manifest.Cards)
	m.rubric, m.RoundClosed = versions[m.manifest.Version-1], !round.Open() || round.Number != m.Round
	for i := range m.rubric.Criteria {
		if c := &m.rubric.Criteria[i]; !c.Comparable(versions[len(versions)-1].Criterion(c.ID)) {
			m.OldLevels = append(m.OldLevels, c.ID)
		}
	}
	for i := range m.manifest.Cards {
		m.cards[m.manifest.Cards[i].Handle] = &m.manifest.Cards[i]
	}
	for i := range m.manifest.Cases {
		m.cases[m.manifest.Cases[i].Key] = &m.manifest.Cases[i]
	}
	return m, err
}

func (m *merger) view(o *origin) (view *blind.View, err error) {
	if m.views[o] == nil {
		m.views[o], err = o.view(m.tx)
	}
	return m.views[o], err
}

func (m *merger) start(card *cardOrigin) work { return card.start(m.rubric.For(card.Responses)) }

func (m *merger) merge(given []entry) error {
	journal := m.journal
	isNew, before := map[string]bool{}, len(journal)
	for _, e := range journal {
		isNew[e.ID] = false
	}
	conflicts := map[blind.CaseKey]bool{}
	var onCases []int
	for i, e := range given {
		if _, known := isNew[e.ID]; !known {
			if isNew[e.ID], journal = true, append(journal, e); e.Handle == "" {
				onCases = append(onCases, i)
			}
		}
	}
	slices.SortFunc(journal, inTime)
	if err := m.mergeCards(journal, isNew); err != nil {
		return err
	}
	for _, i := range onCases {
		if err := m.mergeReview(given[i], conflicts); errors.As(err, new(refused)) {
			return m.errEntry(i, err)
		} else if err != nil {
			return err
		}
	}
	if m.Conflicts = len(conflicts); len(journal) == before {
		return nil
	}
	return journals.Put(m.tx, m.manifest.ID, journal)
}

// mergeCards logs what the new entries change, and ends the lease on the cards that are done.
func (m *merger) mergeCards(journal []entry, isNew map[string]bool) error {
	onCard := map[string][]entry{}
	for _, e := range journal {
		onCard[e.Handle] = append(onCard[e.Handle], e)
	}
	done := map[record.ItemNo]bool{}
	for i := range m.manifest.Cards {
		card := &m.manifest.Cards[i]
		if len(onCard[card.Handle]) == 0 {
			continue
		}
		w, err := m.mergeCard(card, onCard[card.Handle], isNew)
		if err != nil {
			return err
		}
		if w.done() {
			done[card.Item] = true
		}
	}
	m.Done = len(done)
	key := study.LoanKey(m.Rater, m.manifest.ID)
	lease, found, err := study.Leases.Get(m.tx, key)
	held := len(lease.Items)
	if lease.Items = slices.DeleteFunc(lease.Items, func(item record.ItemNo) bool { return done[item] }); !found || len(lease.Items) == held {
		return err
	}
	return study.Leases.Put(m.tx, key, lease)
}

// mergeCard takes the log from where the old entries left it to where all of them lead, a step for each
// entry from the last old one on. An entry that another copy's entries have made pointless changes nothing.
func (m *merger) mergeCard(card *cardOrigin, entries []entry, isNew map[string]bool) (work, error) {
	view, err := m.view(&card.origin)
	if err != nil {
		return work{}, err
	}
	logged, lastOld := m.start(card), -1
	for i, e := range entries {
		if !isNew[e.ID] {
			logged, _, _ = logged.after(e, view.Card)
			lastOld = i
		}
	}
	w := m.start(card)
	for i, e := range entries {
		if w, _, _ = w.after(e, view.Card); i < lastOld {
			continue
		}
		if err := m.log(card, view, logged, w, m.clock(e)); err != nil {
			return w, err
		}
		logged = w
	}
	return w, nil
}

// clock is an entry's time, held to when the pack was out, since the rater's computer may have any date.
func (m *merger) clock(e entry) time.Time {
	switch {
	case e.Time.After(m.now):
		return m.now
	case e.Time.Before(m.manifest.Written):
		return m.manifest.Written
	}
	return e.Time
}

func (m *merger) log(card *cardOrigin, view *blind.View, was, now work, at time.Time) error {
	b := study.Ballot{
		Rater: m.Rater, Item: card.Item, Round: m.Round, Version: m.manifest.Version,
		Swapped: card.Swapped, Source: record.FromPack, Time: at, Note: now.Note,
	}
	var errs []error
	add := func(kind, endedBy record.Kind, undo bool, count *int) {
		if late, err := b.Overtaken(m.tx, endedBy); late || err != nil {
			errs = append(errs, err)
			return
		}
		*count++
		errs = append(errs, m.tx.Append(&record.Event{
			Kind: kind, Undo: undo, Rater: b.Rater, Item: b.Item, Round: b.Round, Version: b.Version,
			Swapped: b.Swapped, Source: b.Source, Time: b.Time, Note: b.Note,
		}))
	}
	if now.Note != was.Note {
		add(record.KindNote, record.KindNote, false, &m.Notes)
	}
	for i, c := range now.Criteria {
		if now.Answers[i] != was.Answers[i] {
			value := blind.Stored(c, view.Card.Hidden.ToOriginal(now.Answers[i]), view.Swapped)
			b.Answers = append(b.Answers, study.BallotAnswer{Criterion: c.ID, Value: value, Duration: now.durations[i]})
		}
	}
	errs = append(errs, m.cast(&b, now.Criteria, false))
	if now.flagged != was.flagged {
		add(record.KindFlag, record.KindFlag, !now.flagged, &m.Flags)
	}
	if now.skipped && (!was.skipped || len(b.Answers) > 0) { // a label ends a skip in the log
		add(record.KindSkip, record.KindLabel, false, &m.Skips)
	}
	return errors.Join(errs...)
}

func (m *merger) cast(b *study.Ballot, criteria []*rubrics.Criterion, exposed bool) error {
	b.Retired = m.retired
	outdated, err := b.DropOutdated(m.tx)
	if err != nil {
		return err
	}
	before := m.tx.Position()
	err = b.Cast(m.tx, exposed)
	m.Labels, m.Outdated = m.Labels+int(m.tx.Position()-before), m.Outdated+outdated
	if err != nil || len(b.Answers) == 0 {
		return err
	}
	return b.WithdrawUnasked(m.tx, criteria)
}

// refused is a fault in an entry, and not in the study.
type refused struct{ error }

func (m *merger) mergeReview(e entry, conflicts map[blind.CaseKey]bool) error {
	from := m.cases[e.Case]
	if from == nil {
		return refused{errNotInPack}
	}
	view, err := m.view(&from.origin)
	if err != nil {
		return err
	}
	c := m.rubric.Criterion(from.Key.Criterion)
	event := &record.Event{
		ID: e.eventID(), Item: from.Item, Criterion: c.ID, Round: from.Round, Version: m.manifest.Version,
		Rater: m.Rater, Source: record.FromPack, Time: m.clock(e),
	}
	switch e.Act {
	case actComment:
		if event.Note, err = blind.CheckRemark(e.Text); err != nil {
			return refused{err}
		}
		event.Kind, m.Comments = record.KindComment, m.Comments+1
		return m.tx.Append(event)
	case actDecide, actReopen:
		if err := review.Fill(event, view, c, e.Decision); err != nil {
			return refused{err}
		}
		event.Undo, m.Decisions = e.Act == actReopen, m.Decisions+1
		if conflicts[e.Case], err = review.Record(m.tx, event, from.Knew); !conflicts[e.Case] {
			delete(conflicts, e.Case)
		}
		return err
	case actRelabel:
		if !from.Mine {
			return refused{errors.New("it changes a label that the rater never gave")}
		}
		b := study.Ballot{Rater: m.Rater, Item: from.Item, Round: from.MyRound, Version: event.Version, Source: event.Source, Time: event.Time}
		criteria := m.rubric.For(len(view.Card.Responses))
		if err := b.Fill(view, criteria, e.Vote); err != nil {
			return refused{err}
		}
		return m.cast(&b, criteria, true)
	}
	return refused{errUnknownAct}
}
