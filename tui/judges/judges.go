// Package judges is the screen on which a lead picks judges, runs them, draws the human sample and calibrates.
// It has no field for a key or an address: those are set in study.yaml, on the study's own machine.
package judges

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/tui/results"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// Source is what the screen works on.
type Source interface {
	Overview() (*calibrate.Overview, error)
	Run(picks calibrate.Picks, judges []string, fresh bool) (*judge.Plan, error)
	Calibrate(picks calibrate.Picks, judges []string) (*judge.Plan, func() ([]report.Block, error), error)
	Draw(calibrate.Picks) error
	Align(judges []string) (screen.Screen, error)
	Results() (screen.Screen, error)
}

// Screen is the judges screen.
type Screen struct {
	source Source
	env    *screen.Env

	overview *calibrate.Overview
	picks    calibrate.Picks
	busy     bool // until the screen that a key opens has closed
	list     widget.List
	input    *widget.Input
	refusal  string // of what was typed
}

type loaded struct {
	overview *calibrate.Overview
	err      error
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
		overview, err := s.source.Overview()
		return loaded{overview, err}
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
		s.show(msg.overview)
	}
	cmd, handled := s.keys().Press(msg)
	if !handled && s.input != nil {
		s.input.Update(msg)
	}
	return cmd
}

// show puts the cursor on the next step whenever the phase changes.
func (s *Screen) show(o *calibrate.Overview) {
	before := s.overview
	if s.overview, s.busy = o, false; before == nil {
		s.picks = o.Picks
	}
	if before == nil || before.Phase != o.Phase {
		key := map[calibrate.Phase]string{calibrate.Setup: "r", calibrate.Generating: "r", calibrate.Labeling: "s", calibrate.Reporting: "c"}[o.Phase]
		if key == "s" && o.Round.Open() && o.Round.Strategy != record.DrawAll { // it has been drawn
			key = "c"
		}
		s.list.Cursor = max(0, slices.IndexFunc(s.rows(), func(r row) bool { return r.key == key }))
	}
}

func (s *Screen) keys() widget.Keys {
	switch {
	case s.busy:
		return widget.Keys{widget.Bind("q esc", "back", screen.Back)}
	case s.input != nil:
		return widget.Keys{widget.Act("enter", "set", s.setNumber), widget.Act("esc", "cancel", func() { s.input, s.refusal = nil, "" })}
	}
	rows := s.rows()
	if len(rows) == 0 {
		return screen.WithHelp(widget.Keys{widget.Bind("enter", "read study.yaml again", s.load)}, "back")
	}
	at := rows[max(0, min(s.list.Cursor, len(rows)-1))]
	keys := widget.Keys{
		widget.Bind("enter space", at.verb, at.do),
		widget.Act("right l +", "change", func() { at.step(1) }).As("←→").If(at.step != nil), widget.Act("left -", "", func() { at.step(-1) }).If(at.step != nil),
	}
	keys = append(keys, s.list.Keys(len(rows))...)
	for _, r := range rows {
		if r.key != "" {
			keys = append(keys, widget.Bind(r.key, strings.ToLower(r.name), r.do).Quiet())
		}
	}
	return screen.WithHelp(keys, "back")
}

func (s *Screen) setNumber() {
	n, text := s.rows()[s.list.Cursor].number, strings.TrimSpace(s.input.Value())
	value, err := strconv.Atoi(text)
	if text != "" && err != nil || value < n.least || value > n.most {
		s.refusal = fmt.Sprintf("It takes a whole number from 1 to %s.", report.Thousands(n.most))
		return
	}
	*n.value, s.input, s.refusal = value, nil, ""
}

// picked lists the judges that are on, with those run elsewhere or without.
func (s *Screen) picked(withImported bool) (names []string) {
	for _, j := range s.overview.List {
		if !slices.Contains(s.picks.Off, j.Name) && (withImported || !j.Imported) {
			names = append(names, j.Name)
		}
	}
	return names
}

// open runs build off the screen's own goroutine, while no key can change what it reads.
func (s *Screen) open(build func() (screen.Screen, error)) func() tea.Cmd {
	return func() tea.Cmd {
		s.busy = true
		return Open(build)
	}
}

func (s *Screen) run(title string, fresh bool) func() tea.Cmd {
	return s.open(func() (screen.Screen, error) {
		plan, err := s.source.Run(s.picks, s.picked(false), fresh)
		return &Run{Title: title, Plan: plan}, err
	})
}

func (s *Screen) calibrate() (screen.Screen, error) {
	plan, finish, err := s.source.Calibrate(s.picks, s.picked(true))
	return &Run{Title: "calibrate", Plan: plan, Then: func() (screen.Screen, error) {
		blocks, err := finish()
		return results.Page("judges", "calibration", blocks), err
	}}, err
}

func (s *Screen) draw() (screen.Screen, error) {
	detail := "It is drawn " + s.strategy() + ", from judged items that nobody has been shown. Raters label it blind."
	if round := s.overview.Round; round.Open() {
		detail += fmt.Sprintf(" Round %d closes, and its labels are kept.", round.Number)
	}
	return &Confirm{
		Question: "Open a new round of " + report.Count(s.picks.Size, "item") + "?", Detail: detail,
		Do: func() (screen.Screen, error) { return nil, s.source.Draw(s.picks) },
	}, nil
}

func (s *Screen) strategy() string {
	if s.picks.By == "" {
		return "at random"
	}
	return "evenly by verdict on " + s.picks.By
}
