package label

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

const backKeys = "u left backspace"

// closing names q. It cannot be "back", which here is a step through the items.
func (s *Screen) closing() string {
	if s.env.Nested {
		return "leave"
	}
	return "quit"
}

// cardKeys come after the form's own, which move between the questions of one card.
func (s *Screen) cardKeys() widget.Keys {
	t := s.turn
	flag := widget.Bind("f", "flag", func() tea.Cmd {
		on := !s.turn.Flagged
		s.turn.Flagged = on
		return s.save(func() (blind.Turn, error) { return s.desk.Flag(on) })
	}).Means("flag this item for review")
	if t.Flagged {
		flag.Help, flag.About = "unflag", "take the flag off"
	}
	own := widget.Keys{
		widget.Bind("s", "skip", s.leave(s.save, s.desk.Skip)).Means("skip this item; you can revisit it at the end").If(!t.Practising && t.Behind == 0),
		widget.Bind("right s", "next item", s.leave(s.ask, s.move(blind.Forward))).As("→").If(t.Behind > 0),
		widget.Bind(backKeys, "back", s.leave(s.ask, s.move(blind.Back))).Means("back to the last item, to change an answer").Kept().If(t.CanGoBack),
		widget.Bind("c", "continue the queue", s.leave(s.ask, s.move(blind.ToQueue))).If(t.Behind > 0),
		flag,
		s.resultsKey("r").If(s.options.Checkpoint > 0 && t.Progress.Done >= s.options.Checkpoint),
	}
	// Escape cancels a selection or a line being typed, so one press too many must not quit.
	quit := widget.Bind("q", s.closing(), screen.Back).Means("stop here; your answers are saved as you give them")
	return append(own, screen.HelpKey(s.form.Keys(append(slices.Clip(own), quit))), quit)
}

func (s *Screen) resultsKey(keys string) widget.Key {
	return widget.Bind(keys, "results", func() tea.Cmd { return screen.Push(s.options.Results()) }).If(s.options.Results != nil)
}

// keys are those of every page but a card.
func (s *Screen) keys() widget.Keys {
	t := s.turn
	move := func(keys, help string, m blind.Move) widget.Key {
		return widget.Bind(keys, help, func() tea.Cmd { return s.ask(s.move(m)) })
	}
	var keys widget.Keys
	switch {
	case s.saver.failure != nil:
		return widget.Keys{
			widget.Bind("enter", "try again", s.saver.retry), widget.Act("x", "give it up", s.giveUp), widget.Bind("q", s.closing(), screen.Back),
		}
	case !s.started:
	case s.pause != nil:
		keys = widget.Keys{widget.Act("enter", s.pause.goOn, func() { s.pause = s.pauseBefore(t, t); s.load() })}
		if s.pause.offersResults {
			keys = widget.Keys{s.resultsKey("enter r"), keys[0]}
			keys[1].Keys = []string{"c"}
		}
	case s.lesson != nil && s.lesson.panes.Input() != nil:
		return s.lesson.panes.Keys()
	case s.lesson != nil:
		keys = slices.Concat(widget.Keys{move("enter", "next", blind.Forward)}, s.lesson.keys(), s.lesson.panes.Keys())
	case t.Stage == blind.Practice && t.Trial.Barred:
		keys = widget.Keys{move("enter", "practise", blind.ToPractice)}
	case t.Stage == blind.Practice:
		keys = widget.Keys{move("enter", "start labeling", blind.ToQueue), move("p", "practise again", blind.ToPractice)}
	default:
		keys = widget.Keys{
			s.resultsKey("r enter").If(t.Round > 0),
			move("s", "revisit skipped", blind.ToSkipped).If(t.Progress.Skipped > 0),
			move(backKeys, "back", blind.Back).If(t.CanGoBack),
		}
	}
	return screen.WithHelp(keys, s.closing())
}

// carried is the key that left a card. While it is still held, it must not also dismiss the page that follows.
type carried struct {
	key     string
	pressed time.Time
}

const longestRepeatDelay = 700 * time.Millisecond

func (c *carried) swallows(msg tea.KeyPressMsg, onCard bool) bool {
	held := !onCard && msg.String() == c.key && time.Since(c.pressed) < longestRepeatDelay
	if *c = (carried{}); onCard || held {
		*c = carried{msg.String(), time.Now()}
	}
	return held
}
