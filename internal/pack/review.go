package pack

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/rubrics"
)

// Review is the rater's way through the disagreements in a pack. It is the review screen's Source.
type Review struct {
	file   *File
	cases  []blind.Case
	onItem map[int][]*blind.Case
}

// Review opens the pack's disagreements, with what the rater has done about them so far.
func (f *File) Review() (*Review, error) {
	r := &Review{file: f, cases: make([]blind.Case, len(f.cases)), onItem: map[int][]*blind.Case{}}
	for i, content := range f.cases {
		c := &r.cases[i]
		err := json.Unmarshal(content, c)
		c.Criteria, c.Instructions = f.Rubric.For(len(c.Card.Responses)), f.Rubric.Instructions
		if err != nil || c.At < 0 || c.At >= len(c.Criteria) || c.Mine != nil && len(c.Mine) != len(c.Criteria) {
			return nil, errDamaged(f.Path, firstCardLine+len(f.cards)+i, "this case cannot be used")
		}
		r.onItem[c.Item] = append(r.onItem[c.Item], c)
	}
	for i, e := range f.entries {
		if e.Handle != "" {
			continue
		}
		if err := r.check(&e); err != nil {
			return nil, f.errEntry(i, err)
		}
		r.apply(e)
	}
	return r, nil
}

func (r *Review) find(key blind.CaseKey) *blind.Case {
	for _, c := range r.onItem[key.Item] {
		if c.CaseKey == key {
			return c
		}
	}
	return nil
}

// check refuses an entry that the study would, and tidies it as the study would.
func (r *Review) check(e *entry) (err error) {
	c := r.find(e.Case)
	if c == nil {
		return errNotInPack
	}
	view := &blind.View{Card: c.Card}
	switch e.Act {
	case actComment:
		e.Text, err = blind.CheckRemark(e.Text)
	case actDecide:
		var settlement record.Event
		if e.Decision.Cause != "" && !slices.Contains(blind.Causes, e.Decision.Cause) {
			return errors.New("that is not one of the causes")
		}
		err = review.Fill(&settlement, view, c.Criterion(), e.Decision)
		e.Decision = blind.Decision{Value: settlement.Value, Cause: settlement.Topic, Note: settlement.Note}
	case actRelabel:
		if c.Mine == nil {
			return errors.New("you have no label on this item to change")
		}
		if e.Vote.Answers, err = view.StoredVote(c.Criteria, e.Vote); err == nil && e.Vote.Note != "" {
			e.Vote.Note, err = blind.CheckRemark(e.Vote.Note)
		}
	case actReopen:
	default:
		return errUnknownAct
	}
	return err
}

func (r *Review) apply(e entry) {
	c, rater := r.find(e.Case), r.file.Rater
	switch e.Act {
	case actComment:
		c.Comments = append(c.Comments, blind.Remark{Rater: rater, Text: e.Text, Time: e.Time.Local()})
	case actDecide:
		e.Decision.Rater = rater
		c.Decisions = []blind.Decision{e.Decision}
		restate(c)
	case actReopen:
		c.Decisions = nil
		restate(c)
	case actRelabel:
		for _, c := range r.onItem[e.Case.Item] {
			if len(e.Vote.Answers) == len(c.Criteria) {
				relabel(c, rater, e.Vote)
			}
		}
	}
}

func relabel(c *blind.Case, rater string, vote blind.Vote) {
	if c.Mine = vote.Answers; vote.Answers[c.At].IsZero() {
		c.Mine = nil
	}
	c.Opinions = slices.Clone(c.Opinions) // a screen may hold the old ones
	for i := range c.Opinions {
		if o := &c.Opinions[i]; record.RaterKey(o.Rater) == record.RaterKey(rater) {
			if o.Now = vote.Answers[c.At]; vote.Note != "" {
				o.Note, o.Mirrored = vote.Note, false
			}
		}
	}
	if c.Standing != blind.Conflict && len(c.Decisions) == 0 {
		restate(c)
	}
}

// restate works out where a case stands from its decision, or else from the raters' last answers.
func restate(c *blind.Case) {
	first, last := make([]rubrics.Value, len(c.Opinions)), make([]rubrics.Value, len(c.Opinions))
	for i, o := range c.Opinions {
		first[i], last[i] = o.Blind, o.Now
	}
	c.Standing, c.Cause, c.Between = blind.Open, "", ""
	if len(c.Decisions) == 0 {
		if !c.Flagged && !slices.Equal(first, last) && blind.SplitOf(c.Criterion(), last).Width == 0 {
			c.Standing = blind.Reconciled
		}
		return
	}
	if c.Standing, c.Cause = blind.Settled, c.Decisions[0].Cause; c.Decisions[0].Value.IsZero() {
		c.Standing = blind.Differ
	}
	if c.Cause != "" {
		c.Between = blind.SplitOf(c.Criterion(), first).Levels()
	}
}

// Agenda lists the cases, widest first.
func (r *Review) Agenda() (a blind.Agenda, err error) {
	for i := range r.cases {
		a.Entries = append(a.Entries, r.cases[i].Entry)
	}
	return a, nil
}

// Case gives one case. The rater's exposure to it went on record when the pack was written.
func (r *Review) Case(key blind.CaseKey) (blind.Case, error) {
	found := r.find(key)
	if found == nil {
		return blind.Case{}, errors.New("there is no such item")
	}
	c := *found
	if c.Standing == blind.Settled {
		c.Consensus = c.Decisions[0].Value
	}
	return c, nil
}

func (r *Review) do(e entry) (blind.Case, error) {
	r.file.mu.Lock()
	defer r.file.mu.Unlock()
	e = r.file.stamp(e)
	if err := r.check(&e); err != nil {
		return blind.Case{}, err
	}
	if err := r.file.save(e); err != nil {
		return blind.Case{}, err
	}
	r.apply(e)
	return r.Case(e.Case)
}

// Comment adds to the discussion of a case.
func (r *Review) Comment(key blind.CaseKey, text string) (blind.Case, error) {
	return r.do(entry{Act: actComment, Case: key, Text: text})
}

// Decide settles a case, or agrees to differ.
func (r *Review) Decide(key blind.CaseKey, d blind.Decision) (blind.Case, error) {
	return r.do(entry{Act: actDecide, Case: key, Decision: d})
}

// Reopen withdraws the decision on a case.
func (r *Review) Reopen(key blind.CaseKey) (blind.Case, error) {
	return r.do(entry{Act: actReopen, Case: key})
}

// Relabel changes the rater's own answers. Their blind ones stand.
func (r *Review) Relabel(key blind.CaseKey, vote blind.Vote) (blind.Case, error) {
	return r.do(entry{Act: actRelabel, Case: key, Vote: vote})
}
