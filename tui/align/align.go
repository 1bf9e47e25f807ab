// Package align is the screen for tuning one judge: its versions, their misses, and its prompt.
package align

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/tui/judges"
	"github.com/jury/jury/tui/results"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// place heads every screen of the tuning.
const place = "align"

// Source is what the screen tunes. Calls come one at a time.
type Source interface {
	State() (*tuning.State, error)
	Plan(v *tuning.Version, heldOut bool) (*judge.Plan, error)
	Consult(*tuning.Version) ([]report.Block, error)
	// Case records the viewer's exposure before it returns.
	Case(item record.ItemNo, evenUnlabeled bool, versions ...*tuning.Version) (*tuning.Case, error)
	// Prompt is the text that an edit of v starts from. It is quick.
	Prompt(v *tuning.Version) string
	SetPrompt(v *tuning.Version, prompt string) (int, error)
	AddExample(v *tuning.Version, c *tuning.Case, why string) (int, error)
	Adopt(*tuning.Version) error
}

// Screen lists the versions.
type Screen struct {
	source Source
	env    *screen.Env

	state *tuning.State
	busy  bool
	list  widget.List
	base  int // the version that all are compared with; 0 for each one's parent
	// wanted is the version to go to when the screen above closes. Only Update touches it.
	wanted int
	prompt widget.Scroll
}

type loaded struct {
	state *tuning.State
	err   error
}

// New makes the screen.
func New(source Source) *Screen { return &Screen{source: source} }

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.load()
}

func (s *Screen) load() tea.Cmd {
	s.busy = true
	return func() tea.Msg {
		state, err := s.source.State()
		return loaded{state, err}
	}
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case screen.Resumed:
		return s.load()
	case loaded:
		if msg.err != nil {
			return screen.Fail(msg.err)
		}
		if s.state == nil {
			s.wanted = len(msg.state.Versions)
		}
		if s.wanted > 0 {
			s.list.Cursor = s.wanted - 1
		}
		s.state, s.busy, s.wanted = msg.state, false, 0
		s.list.Cursor = min(s.list.Cursor, len(s.state.Versions)-1)
	}
	cmd, _ := s.keys().Press(msg)
	return cmd
}

func (s *Screen) current() *tuning.Version { return s.state.Versions[s.list.Cursor] }

// against is the version that v is compared with, or nil unless both have run.
func (s *Screen) against(v *tuning.Version) *tuning.Version {
	number := v.From
	if s.base > 0 {
		number = s.base
	}
	if number == 0 || number == v.Number || number > len(s.state.Versions) || !v.Ran() || !s.state.Versions[number-1].Ran() {
		return nil
	}
	return s.state.Versions[number-1]
}

func (s *Screen) keys() widget.Keys {
	if s.busy {
		return widget.Keys{widget.Bind("q esc", s.env.Closing(), screen.Back)}
	}
	v := s.current()
	open := func(keys, help string, build func() (screen.Screen, error)) widget.Key {
		return widget.Bind(keys, help, func() tea.Cmd { s.busy = true; return judges.Open(build) })
	}
	browse := func(keys, what string, items []record.ItemNo, versions ...*tuning.Version) widget.Key {
		return widget.Bind(keys, what, func() tea.Cmd {
			return screen.Push(&cases{owner: s, title: what, items: items, versions: versions})
		}).If(len(items) > 0)
	}
	var fixed, broke []record.ItemNo
	other := s.against(v)
	if other != nil {
		fixed, broke = v.Changes(other)
	}
	compare := widget.Act("c", "compare all with this one", func() { s.base = v.Number })
	if s.base == v.Number {
		compare = widget.Act("c", "compare each with its parent", func() { s.base = 0 })
	}
	return screen.WithHelp(slices.Concat(widget.Keys{
		browse("enter m", "misses", v.Misses, v).Means("read the items that it gets wrong"),
		open("r enter", "run", func() (screen.Screen, error) { return s.run(v) }).Means("run it on the tuning half").If(v.Missing > 0),
		browse("f", "fixed", fixed, v, other).Means("read the items that it fixed").Quiet(),
		browse("b", "broke", broke, v, other).Means("read the items that it broke").Quiet(),
		widget.Bind("e", "edit", func() tea.Cmd { return screen.Push(&editor{owner: s, version: v}) }).Means("edit the prompt, as a new version"),
		open("h", "held out", func() (screen.Screen, error) { return s.consult(v), nil }).Means("get its figure on the held-out half"),
		open("w", "use it", func() (screen.Screen, error) { return s.adopt(v), nil }).Means("write it into study.yaml").If(!v.InUse),
		compare.If(len(s.state.Versions) > 2).Quiet(),
		widget.Act("space pgdown", "more of the prompt", func() { s.prompt.By(s.prompt.Page()) }).Quiet(),
		widget.Act("pgup", "", func() { s.prompt.By(-s.prompt.Page()) }),
	}, s.list.Keys(len(s.state.Versions))[:2]), s.env.Closing())
}

func (s *Screen) run(v *tuning.Version) (screen.Screen, error) {
	plan, err := s.source.Plan(v, false)
	return &judges.Run{Place: place, Title: name(v.Number) + " on the tuning half", Plan: plan, Then: func() (screen.Screen, error) { return nil, nil }}, err
}

func (s *Screen) consult(v *tuning.Version) screen.Screen {
	title := name(v.Number) + " on the held-out half"
	return &judges.Confirm{
		Place:    place,
		Question: "Consult the held-out labels on " + name(v.Number) + "?",
		Detail: fmt.Sprintf("They give the figure to report, and have been consulted %s. Every look is counted, so keep them for a version that you mean to use.",
			report.Count(s.state.Consulted, "time")),
		Do: func() (screen.Screen, error) {
			plan, err := s.source.Plan(v, true)
			return &judges.Run{Place: place, Title: title, Plan: plan, Then: func() (screen.Screen, error) {
				blocks, err := s.source.Consult(v)
				return results.Page(place, title, blocks), err
			}}, err
		},
	}
}

func (s *Screen) adopt(v *tuning.Version) screen.Screen {
	return &judges.Confirm{
		Place:    place,
		Question: "Write " + name(v.Number) + " into study.yaml?",
		Detail: fmt.Sprintf("It replaces the prompt of %s, on every criterion that this judge is asked, and its examples for %s. Run jury judge calibrate afterwards.",
			s.state.Judge, s.state.Criterion.ID),
		Do: func() (screen.Screen, error) { return nil, s.source.Adopt(v) },
	}
}

func name(version int) string { return fmt.Sprint("v", version) }
