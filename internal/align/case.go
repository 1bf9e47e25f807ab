package align

import (
	"cmp"
	"errors"
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

// ErrUnlabeled is returned for an item that the viewer has yet to label, until they ask for it all the same.
var ErrUnlabeled = study.ErrHeldBack

// Case is an item of the tuning part, with what people and the judge said of it. It names no model.
type Case struct {
	Card  blind.Card
	Human report.Case
	Said  []Said // by each version that was asked for and has a verdict
}

// Said is one version's verdict.
type Said struct {
	Version int
	report.Ruling
	Miss    bool
	Words   string // its rationale or, if it failed, its raw reply
	Failure record.Failure
	BFirst  bool // the words call response b "A"
}

// Case records the viewer's exposure before it returns.
func (s *Session) Case(item record.ItemNo, evenUnlabeled bool, versions ...*Version) (*Case, error) {
	if _, tuning := slices.BinarySearch(s.tuning, item); !tuning {
		return nil, errors.New("that item is held out")
	}
	if evenUnlabeled && s.sight.Holds(item) {
		s.sight.Held[item] = false
	}
	if err := cmp.Or(s.panel.Verdicts.Reveal(s.sight, item), s.beginTuning()); err != nil {
		return nil, err
	}
	items, err := s.panel.Items([]record.ItemNo{item})
	if err != nil {
		return nil, err
	}
	human, err := s.figures.ReadCases([]record.ItemNo{item})
	if err != nil {
		return nil, err
	}
	c := &Case{Card: s.panel.Dealer.Card(&items[0], false), Human: human[0]}
	for _, v := range versions {
		series, err := s.panel.Verdicts.Show(s.sight, v.question.Version, item)
		if err != nil {
			return nil, err
		}
		if verdict := series.Find(item); verdict != nil {
			said := Said{Version: v.Number, Ruling: report.Rule(s.figures.Criterion, verdict), Miss: v.missed[item]}
			sample := verdict.Speaker(said.Value)
			if said.Words, said.Failure, said.BFirst = sample.Rationale, sample.Failure, sample.Order == record.BFirst; said.Failure != "" {
				said.Words = cmp.Or(sample.Raw, sample.Detail)
			}
			c.Said = append(c.Said, said)
		}
	}
	return c, nil
}

// Settled gives the answer that a review agreed on or that every rater gave, and a reason if anyone wrote one.
func (c *Case) Settled() (answer rubrics.Value, why string, err error) {
	if settled := c.Human.Settled; settled != nil {
		return c.Human.Consensus, settled.Note, nil
	}
	for _, g := range c.Human.Labels {
		if cmp.Or(g.Later, g.Blind) != c.Human.Consensus {
			return answer, "", problem.New("raters differ on this item, so it is no example yet").Fix("settle it in jury review")
		}
		if !g.Swapped {
			why = cmp.Or(why, g.Note)
		}
	}
	return c.Human.Consensus, why, nil
}

// AddExample makes a version that shows the judge a settled item, and returns its number.
// That item then counts in none of the version's figures.
func (s *Session) AddExample(v *Version, c *Case, why string) (int, error) {
	answer, _, err := c.Settled()
	if err != nil {
		return 0, err
	}
	example := settings.Example{Item: s.panel.Ledger.Item(c.Human.No).ID, Criterion: s.key.Criterion, Value: answer.String(), Why: why}
	return s.revise(v, func(d *Draft) {
		d.Examples = append(slices.DeleteFunc(d.Examples, func(e settings.Example) bool { return e.Item == example.Item }), example)
	})
}
