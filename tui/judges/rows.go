package judges

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/results"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// row is a judge, a setting or a step.
type row struct {
	name, value string // value is styled
	key         string // of a step
	verb        string // for what enter does
	do          func() tea.Cmd
	step        func(by int)
	number      *number
	trouble     error
	gap         bool // it starts a group
}

type number struct {
	value               *int
	least, most, stride int
}

const mostItems = 10_000_000

func (s *Screen) rows() (rows []row) {
	o, th := s.overview, s.env.Theme
	if o == nil || len(o.List) == 0 {
		return nil
	}
	rows = s.judgeRows()
	step := func(key, name, about string, do func() tea.Cmd) {
		rows = append(rows, row{key: key, name: name, value: th.Faint.Render(about), verb: "go", do: do})
	}
	if slices.ContainsFunc(o.List, func(j calibrate.Listed) bool { return !j.Imported }) {
		rows = append(rows, s.numberRow("Samples per verdict (k)", number{&s.picks.Samples, 0, settings.MaxSamples, 1}),
			s.numberRow("Items to judge", number{&s.picks.MaxItems, 0, mostItems, 50}))
		step("r", "Run", "ask what is missing", s.run("run", false))
		step("R", "Rerun", "ask everything afresh; old verdicts are kept", s.run("rerun", true))
	}
	rows = append(rows, s.numberRow("Human sample", number{&s.picks.Size, 1, mostItems, 10}), s.strategyRow())
	rows[len(rows)-2].gap = true
	step("s", "Draw the sample", "open it as a new round", s.open(s.draw))
	step("c", "Calibrate", "set verdicts against labels; fit the correction", s.open(s.calibrate))
	rows[len(rows)-1].gap = true
	if len(s.picked(false)) > 0 {
		step("a", "Align", "read a judge's misses, and tune its prompt", s.open(func() (screen.Screen, error) { return s.source.Align(s.picked(false)) }))
	}
	step("v", "Results", "every figure is on the Judges tab", s.open(s.source.Results))
	if o.History != nil {
		step("h", "History", "the trend of past calibrations", s.open(func() (screen.Screen, error) { return results.Page("judges", "history", o.History), nil }))
	}
	return rows
}

func (s *Screen) judgeRows() (rows []row) {
	th := s.env.Theme
	var cells [][]string
	for _, j := range s.overview.List {
		state := visible.Line(j.Calibration)
		if j.Trouble != nil {
			state = th.Bad.Render("✗ cannot run")
		}
		cells = append(cells, []string{j.Work, state, th.Faint.Render(visible.Line(j.Model))})
	}
	for i, value := range widget.Columns(th, "", cells...) {
		j := s.overview.List[i]
		r, off := row{name: "[x] " + j.Name, value: value, verb: "leave out", trouble: j.Trouble}, slices.Index(s.picks.Off, j.Name)
		if off >= 0 {
			r.name, r.verb = "[ ] "+j.Name, "pick"
		}
		r.do = func() tea.Cmd {
			if off >= 0 {
				s.picks.Off = slices.Delete(s.picks.Off, off, off+1)
			} else {
				s.picks.Off = append(s.picks.Off, j.Name)
			}
			return nil
		}
		rows = append(rows, r)
	}
	return rows
}

func (s *Screen) numberRow(name string, n number) row {
	r, typed := row{name: name, value: report.Thousands(*n.value), verb: "type a number", number: &n}, strconv.Itoa(*n.value)
	if *n.value == 0 {
		r.value, typed = "as in study.yaml", ""
	}
	r.step = func(by int) { *n.value = max(n.least, min(*n.value+by*n.stride, n.most)) }
	r.do = func() tea.Cmd {
		s.input = widget.NewInput(name, typed)
		return nil
	}
	return r
}

func (s *Screen) strategyRow() row {
	choices := append([]string{""}, s.overview.Judged...)
	step := func(by int) {
		s.picks.By = choices[(max(slices.Index(choices, s.picks.By), 0)+by+len(choices))%len(choices)]
	}
	return row{name: "Drawn", value: visible.Line(s.strategy()), verb: "next way", step: step, do: func() tea.Cmd { step(1); return nil }}
}
