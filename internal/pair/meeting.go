package pair

import (
	"cmp"
	"slices"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/rubrics"
)

// meeting is the one way from a session to a screen. Of the sealed votes it reads only who has cast one.
func (s *Seat) meeting(r *room, joined string) (blind.Meeting, error) {
	rubric, _ := r.study.Rubric()
	m := blind.Meeting{Lead: s.actor.Lead(), Local: !s.actor.Remote(), Warning: cmp.Or(r.study.Settings().ContentWarning, rubric.ContentWarning)}
	switch {
	case joined == "":
		return m, nil
	case joined != r.ID:
		return m, ErrReplaced
	}
	dealer, err := r.study.Dealer(r.tx)
	if err != nil {
		return m, err
	}
	if m.Lead {
		if m.Proposals, err = revise.Waiting(r.tx); err != nil {
			return m, err
		}
	}
	m.Phase, m.Step, m.Total, m.Expired, m.Instructions = r.Phase, r.Step, len(r.Items), r.Expired, rubric.Instructions
	for _, member := range r.Members {
		m.People = append(m.People, blind.Person{
			Name: member.Name, Present: member.Present.After(r.now), Done: r.done(member.Name), Here: among(s.names, member.Name),
		})
	}
	for _, line := range r.Chat {
		m.Chat = append(m.Chat, blind.Remark{Rater: line.Rater, Text: dealer.Masker.Mask(line.Text), Time: line.Time})
	}
	switch r.Phase {
	case blind.Gathering:
		return m, nil
	case blind.Over:
		return m, s.summarise(r, &m, dealer.Masker)
	}
	sheet, err := r.sheet(r.At)
	if err != nil {
		return m, err
	}
	m.Position, m.Poll, m.Card, m.Instructions, m.Criteria = r.At+1, sheet.Poll, sheet.view.Card, sheet.instructions, sheet.criteria
	if s.hasSeen(sheet.item) {
		m.Topics = sheet.topics(dealer.Masker)
	}
	return m, nil
}

func (s *Seat) hasSeen(it *item) bool {
	return !slices.ContainsFunc(s.names, func(name string) bool { return !among(it.Seen, name) })
}

// summarise counts every item that was revealed, and lists those that this seat saw.
func (s *Seat) summarise(r *room, m *blind.Meeting, masker *blind.Masker) error {
	for at := range r.Items {
		if len(r.Items[at].Revealed) == 0 {
			continue
		}
		sheet, err := r.sheet(at)
		if err != nil {
			return err
		}
		topics := sheet.topics(masker)
		m.Tally.Items++
		for _, topic := range topics {
			count(&m.Tally, topic)
		}
		if s.hasSeen(sheet.item) {
			m.Recaps = append(m.Recaps, blind.Recap{Position: at + 1, Card: sheet.view.Card, Criteria: sheet.criteria, Topics: topics})
		}
	}
	return nil
}

func count(t *blind.Tally, topic blind.Topic) {
	if len(slices.DeleteFunc(slices.Clone(topic.Opinions), func(o blind.Opinion) bool { return o.Blind.IsZero() })) < 2 {
		return
	}
	switch t.Questions++; {
	case topic.Width == 0:
		t.Agreed++
	case topic.Standing == blind.Reconciled:
		t.Reconciled++
	case topic.Standing == blind.Settled:
		t.Settled++
	case topic.Standing == blind.Differ:
		t.Differ++
	default:
		t.Open++
	}
}

func (s sheet) topics(masker *blind.Masker) []blind.Topic {
	topics := make([]blind.Topic, len(s.criteria))
	for i, c := range s.criteria {
		t := &topics[i]
		t.Opinions = s.opinions(c, masker)
		t.Entry = blind.NewEntry(int(s.No), c, t.Opinions)
		t.Decisions = review.Shown(s.history.Decided(c.ID, s.version), c, s.view, masker)
		if len(t.Decisions) == 1 {
			t.Decide(c, t.Opinions, t.Decisions[0])
		} else if len(t.Decisions) > 1 {
			t.Standing = blind.Conflict
		}
	}
	return topics
}

// opinions gives each rater's first and last revealed answers.
func (s sheet) opinions(c *rubrics.Criterion, masker *blind.Masker) (opinions []blind.Opinion) {
	for i, b := range s.Revealed {
		at := slices.IndexFunc(opinions, func(o blind.Opinion) bool { return sameRater(o.Rater, b.Rater) })
		value := s.view.Shown(c, b.Answer(c.ID))
		if at < 0 {
			at, opinions = len(opinions), append(opinions, blind.Opinion{Rater: b.Rater})
			if i < s.Blind {
				opinions[at].Blind = value
			}
		}
		opinions[at].Now, opinions[at].Note = value, cmp.Or(masker.Mask(b.Note), opinions[at].Note)
	}
	return slices.DeleteFunc(opinions, func(o blind.Opinion) bool { return o.Blind.IsZero() && o.Now.IsZero() })
}
