package pair

import (
	"errors"
	"slices"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// room is a session and its sealed votes, during one transaction. Its methods are the session's rules.
type room struct {
	session
	sealed study.Envelope
	study  *study.Study
	tx     *store.Tx
	now    time.Time
}

func enter(s *study.Study, tx *store.Tx) (*room, error) {
	r := &room{study: s, tx: tx, now: s.Now()}
	var errs [2]error
	r.session, _, errs[0] = sessions.Get(tx, sessionKey)
	r.sealed, errs[1] = study.Sealed(tx)
	return r, errors.Join(errs[:]...)
}

func (r *room) save() error {
	r.sealed.Until = r.Until
	return errors.Join(sessions.Put(r.tx, sessionKey, r.session), r.sealed.Seal(r.tx))
}

func (r *room) moveTo(phase blind.Phase) {
	r.Phase, r.Step, r.Passed = phase, r.Step+1, nil
}

func (r *room) ranOut() bool { return r.running() && !r.openAt(r.now) }

// end saves any sealed votes as ordinary labels.
func (r *room) end() error {
	r.Expired = r.ranOut()
	r.moveTo(blind.Over)
	return r.sealed.Empty(r.tx)
}

// advance leaves the item, revealed or not, for the next one or the summary.
func (r *room) advance() error {
	if r.Phase != blind.Gathering {
		if r.At+1 == len(r.Items) {
			return r.end()
		}
		r.At++
	}
	if err := r.sealed.Empty(r.tx); err != nil {
		return err
	}
	r.Chat, r.item().Poll = nil, 1
	_, r.item().Version = r.study.Rubric()
	r.moveTo(blind.Voting)
	no := r.item().No
	if sheet, err := r.sheet(r.At); err != nil {
		return err
	} else if len(sheet.criteria) == 0 || sheet.history.Excluded() { // since the draw
		return r.advance()
	}
	return errors.Join(study.Glimpse(r.tx, no), discussed.Put(r.tx, store.NumberKey(int(no)), no))
}

func (r *room) done(name string) bool { return r.sealed.Find(name) != nil || among(r.Passed, name) }

func (r *room) enoughDone() bool { return len(r.sealed.Ballots)+len(r.Passed) >= 2 }

// revealIfAllIn waits for everyone who is present, and for nobody else.
func (r *room) revealIfAllIn() error {
	present := r.present(r.now)
	if r.Phase != blind.Voting || !r.enoughDone() || len(present) == 0 ||
		slices.ContainsFunc(present, func(name string) bool { return !r.done(name) }) {
		return nil
	}
	return r.reveal()
}

func (r *room) reveal() error {
	present := r.present(r.now)
	it := r.item()
	if it.Revealed = append(it.Revealed, r.sealed.Ballots...); it.Poll == 1 {
		it.Blind = len(it.Revealed)
	}
	if err := r.sealed.Empty(r.tx, present...); err != nil {
		return err
	}
	r.moveTo(blind.Talking)
	return r.expose(present...)
}

// expose must come before any of these raters is shown the current item's answers.
func (r *room) expose(names ...string) error {
	for _, name := range names {
		if it := r.item(); !among(it.Seen, name) {
			it.Seen = append(it.Seen, name)
			if err := study.Expose(r.tx, name, record.SawLabels, it.No); err != nil {
				return err
			}
		}
	}
	return nil
}

// rubricFor follows rewordings at once, but keeps the questions and levels that an item's first vote had.
func (r *room) rubricFor(it *item) (*rubrics.Rubric, int, error) {
	latest, version := r.study.Rubric()
	if version == it.Version {
		return latest, version, nil
	}
	versions, err := r.tx.Rubrics()
	if err != nil {
		return nil, 0, err
	}
	first, last := versions[it.Version-1], versions[len(versions)-1]
	alike := func(a, b rubrics.Criterion) bool { return a.ID == b.ID && a.Comparable(&b) }
	if slices.EqualFunc(first.Criteria, last.Criteria, alike) {
		return last, len(versions), nil
	}
	return first, it.Version, nil
}

// sheet is an item with its questions.
type sheet struct {
	*item
	view         *blind.View
	instructions string
	criteria     []*rubrics.Criterion
	version      int
	history      review.History
}

func (r *room) sheet(at int) (sheet, error) {
	if at < 0 || at >= len(r.Items) || r.Items[at].Poll == 0 {
		return sheet{}, errors.New("the session has not reached that item")
	}
	it := &r.Items[at]
	view, err := r.study.CommonView(r.tx, it.No)
	if err != nil {
		return sheet{}, err
	}
	rubric, version, err := r.rubricFor(it)
	if err != nil {
		return sheet{}, err
	}
	history, err := review.HistoryOf(r.tx, it.No)
	return sheet{it, view, rubric.Instructions, rubric.For(len(view.Card.Responses)), version, history}, err
}
