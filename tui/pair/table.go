package pair

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// table shows one revealed item for discussion: the session's current one, or one from the summary.
type table struct {
	*Screen
	panel     discuss.Panel
	item      blind.Recap
	at        int  // the criterion
	recalling bool // the item was opened from the summary
}

func (t *table) init(s *Screen) {
	t.Screen, t.panel.Talk.Line, t.panel.Talk.Pane = s, "Chat", "Chat"
	t.panel.Comment = func(text string) error { return s.take(s.seat.Say(t.item.Position, text)) }
	t.panel.Decide = func(d blind.Decision) error {
		return s.take(s.seat.Decide(t.item.Position, t.panel.Case().Criterion().ID, d))
	}
	t.panel.Suggest = func(suggestion blind.Suggestion) (bool, error) { return s.seat.Suggest(t.item.Position, suggestion) }
}

// holds keeps an item in front of someone who is typing about it, even if the others have moved on.
func (t *table) holds() bool { return t.panel.Busy() || t.recalling }

func (t *table) catchUp() {
	m := &t.meeting
	at := slices.IndexFunc(m.Recaps, func(r blind.Recap) bool { return r.Position == t.item.Position })
	switch {
	case at >= 0:
		t.show(m.Recaps[at])
	case m.Topics != nil && (m.Position == t.item.Position || !t.holds()):
		t.show(blind.Recap{Position: m.Position, Card: m.Card, Criteria: m.Criteria, Topics: m.Topics})
	}
}

// show starts a new item at its widest disagreement.
func (t *table) show(item blind.Recap) {
	if item.Position != t.item.Position {
		t.at = widest(item.Topics)
	}
	t.item, t.at, t.panel.Overview = item, min(t.at, len(item.Topics)-1), nil
	for _, topic := range item.Topics {
		t.panel.Overview = append(t.panel.Overview, topic.Entry)
	}
	topic := item.Topics[t.at]
	c := blind.Case{
		Entry: topic.Entry, Card: item.Card, Instructions: t.meeting.Instructions, Criteria: item.Criteria, At: t.at,
		Opinions: topic.Opinions, Decisions: topic.Decisions,
	}
	if item.Position == t.meeting.Position {
		c.Comments = t.meeting.Chat
	}
	t.panel.Show(c)
}

func widest(topics []blind.Topic) (at int) {
	for i, topic := range topics {
		if topic.Width > topics[at].Width {
			at = i
		}
	}
	return at
}

func (t *table) keys() (own widget.Keys, leave widget.Key) {
	m, count := &t.meeting, len(t.item.Topics)
	turn := func(by int) func() { return func() { t.at = (t.at + by + count) % count } }
	criteria := widget.Keys{widget.Act("right", "criterion", turn(1)).As("←→").If(count > 1).Quiet(), widget.Act("left", "", turn(-1)), t.proposalsKey()}
	switch {
	case t.recalling:
		return criteria, widget.Act("q esc", "summary", func() { t.recalling = false })
	case m.Phase == blind.Voting:
		return slices.Concat(widget.Keys{t.revealKey()}, criteria, t.leadKeys()), t.leave()
	}
	again := t.move("v", "vote again", t.seat.Again)
	next := t.move(">", "next", t.seat.Next).Means("go on to the next item, for everyone")
	if m.Position == m.Total {
		next.Help, next.About = "summary", ""
	}
	if t.openElsewhere() { // or the group would go on, and leave it undiscussed
		criteria[0].Minor, criteria[0].Help = false, "more to settle"
		return slices.Concat(criteria, widget.Keys{next, again}, t.leadKeys()), t.leave()
	}
	return slices.Concat(widget.Keys{next, again}, criteria, t.leadKeys()), t.leave()
}

// openElsewhere reports whether the criterion shown is decided, and another still needs a decision.
func (t *table) openElsewhere() bool {
	open := func(topic blind.Topic) bool { return topic.Width > 0 && topic.Standing.Waiting() }
	return !open(t.item.Topics[t.at]) && slices.ContainsFunc(t.item.Topics, open)
}

func (t *table) update(msg tea.Msg) tea.Cmd {
	own, leave := t.keys()
	return t.panel.Update(msg, own, leave)
}

func (t *table) page() screen.Page {
	own, leave := t.keys()
	page := t.panel.Page(t.env, own, leave)
	switch m := &t.meeting; {
	case t.recalling:
		page.Crumbs = []string{fmt.Sprintf("item %d", t.item.Position)}
	case m.Position != t.item.Position:
		page.Crumbs = []string{"the others have moved on"}
	case m.Phase == blind.Voting:
		page.Crumbs = []string{fmt.Sprintf("vote %d is open", m.Poll)}
	default:
		page.Crumbs = []string{"revealed"}
	}
	return page
}
