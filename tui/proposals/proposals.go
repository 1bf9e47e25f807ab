// Package proposals is the screen on which a lead applies or declines raters' changes to the rubric.
package proposals

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/answer"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Source is the proposals of one study, by their numbers.
type Source struct {
	List           func() (blind.Proposals, error)
	Apply, Decline func(number int) error
}

// Screen shows one proposal at a time.
type Screen struct {
	source Source
	env    *screen.Env
	list   blind.Proposals
	at     int
	scroll widget.Scroll
	notice discuss.Notice
	// resting is set after a decision, so that a key pressed twice does not decide the next one unread.
	resting bool
}

// New makes the screen.
func New(source Source) *Screen { return &Screen{source: source} }

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.load()
}

func (s *Screen) load() tea.Cmd {
	list, err := s.source.List()
	if err != nil {
		return screen.Fail(err)
	}
	s.list, s.at, s.scroll.Top, s.resting = list, max(0, min(s.at, len(list.Waiting)-1)), 0, false
	return nil
}

func (s *Screen) keys() widget.Keys {
	if s.resting {
		return screen.WithHelp(widget.Keys{widget.Bind("enter right", "next", s.load)}, "back")
	}
	decide := func(key, help, done string, do func(int) error) widget.Key {
		return widget.Act(key, help, func() { s.resting = s.notice.Set(do(s.list.Waiting[s.at].Number), done) }).If(len(s.list.Waiting) > 0)
	}
	turn := func(by int) func() {
		return func() { s.at, s.scroll.Top = (s.at+by+len(s.list.Waiting))%len(s.list.Waiting), 0 }
	}
	several := len(s.list.Waiting) > 1
	return screen.WithHelp(append(widget.Keys{
		decide("a", "apply", "Written to the rubric.", s.source.Apply), decide("d", "decline", "Declined.", s.source.Decline),
		widget.Act("right", "another", turn(1)).As("←→").If(several), widget.Act("left", "", turn(-1)).If(several),
	}, s.scroll.Keys()...), "back")
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	s.notice.Dismiss(msg)
	cmd, _ := s.keys().Press(msg)
	return cmd
}

// View implements screen.Screen.
func (s *Screen) View() string {
	th, width := s.env.Theme, min(s.env.Width-widget.BoxColumns, 100)
	page, box := screen.Page{Crumbs: []string{"proposals"}}, widget.Box{}
	lines := prose.Wrap(th, "No proposal is waiting. Raters make them with x and w, in a review or a pair session.", width)
	if len(s.list.Waiting) > 0 {
		p := &s.list.Waiting[s.at]
		box.Title, lines = visible.Line(p.Rater+" proposes "+p.What()), draw(th, p, width)
		page.Corner = fmt.Sprintf("%d/%d", s.at+1, len(s.list.Waiting))
	}
	if s.list.Held > 0 {
		held := fmt.Sprintf("Examples held back until you have labeled their items: %d.", s.list.Held)
		lines = append(append(lines, ""), widget.Styled(th.Faint, prose.Wrap(th, held, width))...)
	}
	below := s.notice.Lines(th, s.env.Width)
	height := s.env.BodyHeight() - len(below)
	lines = s.scroll.View(lines, height-widget.BoxRows)
	box.Note = s.scroll.Note(th)
	page.Body, page.Keys = append(box.Render(th, lines, s.env.Width, height), below...), s.keys()
	return page.Render(s.env)
}

func draw(th *theme.Theme, p *blind.Proposal, width int) []string {
	if p.Example != nil {
		return answer.DrawExample(th, *p.Example, width)
	}
	lines := discuss.Reworded(th, p.Was, p.Wording, width)
	if p.Stale {
		lines = slices.Concat(lines, []string{""}, widget.Styled(th.Warn, prose.Wrap(th, "The wording has changed since this was proposed.", width)))
	}
	return lines
}
