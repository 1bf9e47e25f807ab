package review

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/discuss"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// Options set a review up. All may be left out.
type Options struct {
	Title, Reviewer string
	Filter          Filter
	// Unblind, for a lead, makes the Source list the items that it holds back.
	Unblind func()
	// Proposals, for a lead, makes the screen that applies raters' changes to the rubric.
	Proposals func() screen.Screen
}

type view int

const (
	loading view = iota
	theQueue
	theFixes
	theCase
)

// Screen is the review screen.
type Screen struct {
	Options
	source Source
	env    *screen.Env
	view   view

	agenda blind.Agenda
	// queue holds places in the agenda. A case that gets decided stays in it until the filter is next applied.
	queue []int
	list  widget.List

	fixes   []blind.Fix
	fixList widget.List

	panel discuss.Panel
}

// New makes the screen.
func New(source Source, options Options) *Screen {
	s := &Screen{Options: options, source: source}
	s.panel.Talk.Line, s.panel.Talk.Pane = "Comment", "Comments"
	s.panel.Comment = func(text string) error { return s.take(source.Comment(s.key(), text)) }
	s.panel.Decide = func(d blind.Decision) error { return s.take(source.Decide(s.key(), d)) }
	s.panel.Relabel = func(v blind.Vote) error { return s.take(source.Relabel(s.key(), v)) }
	if reviser, ok := source.(Reviser); ok {
		s.panel.Suggest = func(suggestion blind.Suggestion) (bool, error) {
			applied, err := reviser.Suggest(s.key(), suggestion)
			if applied {
				_ = s.take(source.Case(s.key())) // only for the new wording: the change stands either way
			}
			return applied, err
		}
	}
	return s
}

type loaded struct {
	agenda blind.Agenda
	err    error
}

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.load()
}

// load is the one call that may be slow. No other is made until it is back.
func (s *Screen) load() tea.Cmd {
	s.view = loading
	return func() tea.Msg {
		agenda, err := s.source.Agenda()
		return loaded{agenda, err}
	}
}

func (s *Screen) key() blind.CaseKey { return s.panel.Case().CaseKey }

func (s *Screen) entry(place int) *blind.Entry { return &s.agenda.Entries[s.queue[place]] }

// take shows the case under the cursor as it now stands.
func (s *Screen) take(c blind.Case, err error) error {
	if err == nil {
		s.panel.Show(c)
		*s.entry(s.list.Cursor), s.view = c.Entry, theCase
	}
	return err
}

func (s *Screen) open(place int) {
	c, err := s.source.Case(s.entry(place).CaseKey)
	if s.panel.Notice.Set(err, "") {
		s.list.Cursor = place
		_ = s.take(c, nil)
	}
}

// openNext goes on to a case that still waits, or else back to the queue.
func (s *Screen) openNext() {
	for step := 1; step < len(s.queue); step++ {
		if place := (s.list.Cursor + step) % len(s.queue); s.entry(place).Standing.Waiting() {
			s.open(place)
			return
		}
	}
	s.toQueue()
}

func (s *Screen) caseKeys() widget.Keys {
	at := s.list.Cursor
	return widget.Keys{
		widget.Act("enter", "next", s.openNext),
		widget.Act("right", "the case after, before", func() { s.open(at + 1) }).As("→ ←").If(at+1 < len(s.queue)).Quiet(),
		widget.Act("left", "", func() { s.open(at - 1) }).If(at > 0),
		widget.Act("u", "reopen", func() { s.panel.Notice.Set(s.take(s.source.Reopen(s.key())), "Reopened.") }).If(len(s.panel.Case().Decisions) > 0).Quiet(),
	}
}

func (s *Screen) back() widget.Key { return widget.Act("q esc", "queue", s.toQueue) }

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	if got, ok := msg.(loaded); ok {
		if s.agenda, s.queue = got.agenda, nil; got.err != nil {
			return screen.Fail(got.err)
		}
		s.toQueue()
		return nil
	}
	if s.view == theCase {
		return s.panel.Update(msg, s.caseKeys(), s.back())
	}
	s.panel.Notice.Dismiss(msg)
	cmd, _ := s.keys().Press(msg)
	return cmd
}

// UsesMouse implements screen.MouseUser.
func (s *Screen) UsesMouse() bool { return s.panel.UsesMouse() }

// View implements screen.Screen.
func (s *Screen) View() string {
	th, page := s.env.Theme, screen.Page{}
	where := ""
	switch s.view {
	case theCase:
		page, where = s.panel.Page(s.env, s.caseKeys(), s.back()), fmt.Sprintf("#%d", s.key().Item)
		decided := len(slices.DeleteFunc(slices.Clone(s.queue), func(at int) bool { return s.agenda.Entries[at].Standing.Waiting() }))
		page.Corner = widget.Bar(th, float64(decided)/float64(len(s.queue)), s.env.Width/6) + fmt.Sprintf("  %d/%d", s.list.Cursor+1, len(s.queue))
	case loading:
		page = screen.Page{Body: widget.Center(th, []string{th.Faint.Render("Reading the labels…")}, s.env.Width, s.env.BodyHeight()), Keys: s.keys()}
	default:
		page = s.listPage()
	}
	page.Crumbs = []string{s.Title, "review", where, s.Reviewer}
	return page.Render(s.env)
}
