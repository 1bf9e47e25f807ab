package study

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// attempt is a rater's latest go at practice.
type attempt struct {
	Items []record.ItemNo `json:"items"`
	Since record.Seq      `json:"since"`
	Done  int             `json:"done"`
	Right int             `json:"right"`
	Asked int             `json:"asked"`
	// Passed stays set, whatever comes of later attempts.
	Passed bool `json:"passed,omitempty"`
}

var attempts = store.Table[attempt]{Name: "practice"}

func (a attempt) underWay() bool { return a.Done < len(a.Items) }

// MustPractise reports whether the study keeps real work from a rater until they pass practice.
func (s *Study) MustPractise(tx *store.Tx, rater string) (bool, error) {
	if !s.Settings().Practice.Binds(rater) {
		return false, nil
	}
	a, _, err := attempts.Get(tx, record.RaterKey(rater))
	return !a.Passed, err
}

// The metadata that gives an item's intended answer. Each may be followed by _ and a criterion's id.
const (
	intendedField = "intended"
	whyField      = "intended_why"
)

// intended lists an item's intended answers by its own sides: from its file, or else as settled.
func (b *board) intended(head *record.Head) (lessons []blind.Lesson, err error) {
	then, err := b.tx.RubricAt(head.Import)
	if err != nil {
		return nil, err
	}
	criteria := b.rubric.For(len(head.Lengths))
	first := 0 // the criterion that a bare field was written for
	if was := then.For(len(head.Lengths)); len(was) > 0 {
		first = max(0, slices.Index(criteria, b.rubric.Criterion(was[0].ID)))
	}
	_, hasBare := head.Field(intendedField)
	for i, c := range criteria {
		field := func(name string, bare bool) string {
			text, found := head.Field(name + "_" + c.ID)
			if !found && bare {
				text, _ = head.Field(name)
			}
			return strings.TrimSpace(text)
		}
		lesson := blind.Lesson{Criterion: c, Why: field(whyField, hasBare && i == first || !hasBare && len(lessons) == 0)}
		if text := field(intendedField, i == first); text != "" && !meantForOtherLevels(text, c, then) {
			if lesson.Intended, err = c.Parse(text); err != nil {
				return nil, problem.New("an item's intended answer to %s is not one of its answers", c.ID).
					Fix("find the item with: jury export items, and take it out with: jury exclude item ID; %s takes %s", c.ID, c.Accepts())
			}
		} else if settled, stands, err := b.standard(head.No, b.position(c.ID)); !stands {
			if err != nil {
				return nil, err
			}
			continue
		} else {
			lesson.Intended, lesson.Why = settled.Value, settled.Note
		}
		if !slices.ContainsFunc(c.When, func(when rubrics.Condition) bool { return rulesOut(lessons, when) }) {
			lessons = append(lessons, lesson)
		}
	}
	return lessons, nil
}

// meantForOtherLevels keeps the best of three from being taught as the middle of five.
func meantForOtherLevels(text string, c *rubrics.Criterion, atImport *rubrics.Rubric) bool {
	was := atImport.Criterion(c.ID)
	if was == nil || was.Comparable(c) {
		return false
	}
	_, err := was.Parse(text)
	return err == nil
}

// rulesOut reports whether a rater who gives the intended answers fails a condition.
func rulesOut(lessons []blind.Lesson, when rubrics.Condition) bool {
	return slices.ContainsFunc(lessons, func(l blind.Lesson) bool { return l.Criterion.ID == when.Criterion && !when.Holds(l.Intended) })
}

func hasIntended(head *record.Head) bool {
	return slices.ContainsFunc(head.Meta, func(f record.Field) bool {
		return len(f.Name) >= len(intendedField) && strings.EqualFold(f.Name[:len(intendedField)], intendedField)
	})
}

// drawPractice takes items that the rater has never met before those that they have. It leaves out
// items with a warning, since practice cannot be skipped.
func (s *step) drawPractice() (items []record.ItemNo, err error) {
	dealer, err := s.desk.actor.Study.Dealer(s.tx)
	if err != nil {
		return nil, err
	}
	var pools [2][]record.Slot // unmet, met
	me := s.me()
	for i := range s.heads {
		head := &s.heads[i]
		met, settled := 0, false
		for _, m := range s.index.OnItem(head.No) {
			if settled = settled || m.Kind == record.KindSettlement; m.Rater == me {
				met = 1
			}
		}
		if !settled && !hasIntended(head) || s.out.items[head.No] || s.isExample(head.No) || !s.desk.list.matches(head.No) {
			continue
		}
		lessons, err := s.intended(head)
		if err != nil {
			return nil, err
		}
		if len(lessons) > 0 && dealer.Card(&record.Item{Head: *head}, false).Warning == "" {
			pools[met] = append(pools[met], head.Slot())
		}
	}
	// One seed for everyone, so that practice takes the same few items out of the shared work.
	for _, pool := range pools {
		for _, slot := range queue.Order(pool, s.board.round.Seed) {
			items = append(items, slot.Item)
		}
	}
	if len(items) == 0 {
		return nil, problem.New("there is nothing to practise on: no item has an intended answer under the present levels").
			Fix("a lead can import items with the fields %s and %s, settle some in jury review, or name this rater under practice.exempt in %s",
				intendedField, whyField, SettingsFile)
	}
	return items[:min(len(items), s.settings.Practice.Items)], nil
}

func (s *step) attempt() (attempt, error) {
	a, _, err := attempts.Get(s.tx, record.RaterKey(s.desk.actor.Name))
	return a, err
}

func (s *step) startPractice() error {
	a, err := s.attempt()
	if err == nil && !a.underWay() {
		a = attempt{Since: s.index.Len(), Passed: a.Passed}
		if a.Items, err = s.drawPractice(); err == nil {
			err = attempts.Put(s.tx, record.RaterKey(s.desk.actor.Name), a)
		}
	}
	if err != nil {
		return err
	}
	return s.toPractice()
}

// toPractice seats the rater at the next item of their attempt, or before its outcome.
func (s *step) toPractice() error {
	a, err := s.attempt()
	if s.clear(); !a.underWay() || err != nil {
		s.stage = blind.Practice
		return err
	}
	s.sit(visit{a.Items[a.Done], record.Practice, a.Since})
	return nil
}

// lessons sets the answers on the card beside the intended ones.
func (s *step) lessons() ([]blind.Lesson, error) {
	head, err := s.tx.Head(s.at.item)
	if err != nil {
		return nil, err
	}
	lessons, err := s.intended(&head)
	if err != nil {
		return nil, err
	}
	sheet := s.sheet()
	for i := range lessons {
		l := &lessons[i]
		if l.Given, err = s.stored(sheet, l.Criterion); err != nil {
			return nil, err
		}
		l.Right = !l.Given.IsZero() && matches(l.Criterion, l.Given, l.Intended)
	}
	return lessons, nil
}

// matches allows one level either way on a scale of five or more.
func matches(c *rubrics.Criterion, given, intended rubrics.Value) bool {
	if c.Ordered() && c.Range == nil && len(c.Levels) >= 5 {
		apart := c.Position(given) - c.Position(intended)
		return max(apart, -apart) <= 1
	}
	return !differ(c, given, intended)
}

// intendedText is what a practice label records that it should have been.
func (s *step) intendedText(criterion string) (string, error) {
	lessons, err := s.lessons()
	if at := slices.IndexFunc(lessons, func(l blind.Lesson) bool { return l.Criterion.ID == criterion }); at >= 0 {
		return lessons[at].Intended.String(), err
	}
	return "", err
}

// coach scores a finished practice card, and records that the rater is shown its answers.
func (s *step) coach() error {
	lessons, err := s.lessons()
	a, errAttempt := s.attempt()
	if err = cmp.Or(err, errAttempt); err != nil {
		return err
	}
	if s.stage = blind.Coaching; !a.underWay() || a.Items[a.Done] != s.at.item { // answered in another terminal
		return nil
	}
	for _, l := range lessons {
		if l.Right {
			a.Right++
		}
	}
	a.Asked, a.Done = a.Asked+len(lessons), a.Done+1
	a.Passed = a.Passed || s.trial(a).Passed()
	return cmp.Or(attempts.Put(s.tx, record.RaterKey(s.desk.actor.Name), a), Expose(s.tx, s.desk.actor.Name, record.SawLabels, s.at.item))
}

func (s *step) trial(a attempt) blind.Trial {
	t := blind.Trial{Pass: s.settings.Practice.Pass, Barred: !a.Passed && s.settings.Practice.Binds(s.desk.actor.Name)}
	if !a.underWay() {
		t.Right, t.Asked = a.Right, a.Asked
	}
	return t
}
