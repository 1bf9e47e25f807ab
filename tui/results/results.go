// Package results is the screen that shows a report: a tab for each of its sections.
// It reads and computes only in commands, so keys never wait for it.
package results

import (
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// tabRows is the height of the tab bar and its rule.
const tabRows = 2

// depth gives every row, and leaves all but the weakest pairs' heat maps to their links.
var depth = report.Depth{Rows: 1000, HeatMaps: 3, Brief: true}

// Screen shows the results of one study or file.
type Screen struct {
	source     report.Source
	mayUnblind bool
	env        *screen.Env

	loaded    // zero until the first report is there
	busy      bool
	confirms  bool           // that the viewer wants to unblind
	chosen    *report.Filter // in the picker, until it has closed
	tabs      []tab
	tab       int
	criterion int
	panes     map[[2]int]*pane // by tab and criterion
}

// loaded is a report and what it was built from.
type loaded struct {
	data      *report.Data
	options   report.Options
	unblinded bool
	report    *report.Report
	err       error
}

type tab struct {
	title  string
	whole  bool // about all criteria at once
	blocks func(*report.Criterion) []report.Block
}

// New makes the screen. It offers to unblind only if mayUnblind; the source has the last word.
func New(source report.Source, mayUnblind bool) *Screen {
	return &Screen{source: source, mayUnblind: mayUnblind}
}

// Init implements screen.Screen.
func (s *Screen) Init(env *screen.Env) tea.Cmd {
	s.env = env
	return s.read(false)
}

// read takes the labels afresh, and keeps the filter.
func (s *Screen) read(unblind bool) tea.Cmd {
	s.busy = true
	source, was := s.source, s.report
	return func() tea.Msg {
		next := loaded{unblinded: unblind}
		if next.data, next.options, next.err = source(unblind); next.err != nil {
			return next
		}
		if was != nil {
			next.options.Filter = was.Filter
		}
		return next.build()
	}
}

func (l loaded) build() loaded {
	l.report, l.err = report.Build(l.data, l.options)
	return l
}

func (s *Screen) narrow(filter report.Filter) tea.Cmd {
	s.busy = true
	next := s.loaded
	next.options.Filter = filter
	return func() tea.Msg { return next.build() }
}

// show takes in a new report, and stays on the same tab and criterion if it has them.
func (s *Screen) show(next loaded) {
	var title, id string
	if s.report != nil {
		title = s.tabs[s.tab].title
	}
	if c := s.current(); c != nil {
		id = c.ID
	}
	s.loaded, s.tabs, s.panes = next, tabsOf(next.report), map[[2]int]*pane{}
	s.tab = max(0, slices.IndexFunc(s.tabs, func(t tab) bool { return t.title == title }))
	s.criterion = max(0, slices.IndexFunc(s.report.Criteria, func(c *report.Criterion) bool { return c.ID == id }))
}

func tabsOf(r *report.Report) (tabs []tab) {
	if len(r.Criteria) != 1 {
		tabs = append(tabs, tab{"Overview", true, func(*report.Criterion) []report.Block { return r.Overview(depth) }})
	}
	for _, section := range report.Sections() {
		if section.In(r) && len(r.Criteria) > 0 {
			tabs = append(tabs, tab{title: section.Title, blocks: func(c *report.Criterion) []report.Block { return section.Blocks(c, depth) }})
		}
	}
	return tabs
}

func (s *Screen) current() *report.Criterion {
	if s.report == nil || len(s.report.Criteria) == 0 {
		return nil
	}
	return s.report.Criteria[s.criterion]
}

// firstSection is the tab that sums up a criterion.
func (s *Screen) firstSection() int {
	return slices.IndexFunc(s.tabs, func(t tab) bool { return !t.whole })
}

func (s *Screen) pane() *pane {
	t, key := s.tabs[s.tab], [2]int{s.tab, s.criterion}
	if t.whole {
		key[1] = 0
	}
	if s.panes[key] != nil {
		return s.panes[key]
	}
	blocks := t.blocks(s.current())
	if blocks == nil {
		blocks = []report.Block{report.Sentences{"Nothing to show for " + s.current().Heading() + " yet."}, report.Footnote(s.current().Verdict().String())}
	}
	if s.tab == 0 {
		for _, caveat := range append(s.report.Caveats(), s.report.Withheld()) {
			blocks = append(blocks, report.Footnote(caveat))
		}
	}
	// The first look at a criterion starts with no cursor, so that the arrows turn to the next one.
	s.panes[key] = newPane(s.env, blocks, tabRows, s.tab != s.firstSection(), s.open)
	return s.panes[key]
}

func (s *Screen) open(link *report.Link) tea.Cmd {
	if link.Criterion == nil {
		return screen.Push(&detail{crumbs: []string{s.current().Heading(), link.Title}, link: link})
	}
	s.criterion, s.tab = slices.Index(s.report.Criteria, link.Criterion), s.firstSection()
	return nil
}

// Update implements screen.Screen.
func (s *Screen) Update(msg tea.Msg) (cmd tea.Cmd) {
	switch msg := msg.(type) {
	case loaded:
		switch s.busy = false; {
		case msg.err != nil && s.report == nil:
			return screen.Fail(msg.err)
		case msg.err != nil:
			return screen.Push(screen.Trouble(msg.err))
		}
		s.show(msg)
	case fetched:
		msg.deliver()
	case filtersFound:
		s.busy = false
		return screen.Push(&filterPicker{filters: msg, current: s.report.Filter, choose: func(f report.Filter) { s.chosen = &f }})
	case screen.Resumed:
		if chosen := s.chosen; chosen != nil {
			s.chosen, cmd = nil, s.narrow(*chosen)
		}
	case tea.KeyPressMsg:
		keys := s.keys()
		s.confirms = false
		cmd, _ = keys.Press(msg)
	}
	if s.report == nil {
		return cmd
	}
	return tea.Batch(cmd, s.pane().sync())
}

func (s *Screen) keys() widget.Keys {
	if s.report == nil {
		return screen.WithHelp(nil, s.env.Closing())
	}
	if s.confirms {
		return widget.Keys{widget.Bind("y", "unblind", func() tea.Cmd { return s.read(true) }), {Label: "any other key", Help: "stay blind"}}
	}
	r, c, whole := s.report, s.current(), s.tabs[s.tab].whole
	turn := func(at *int, by, of int) func() { return func() { *at = (*at + by + of) % of } }
	many, next, previous, arrows := len(r.Criteria) > 1 && !whole, "] right l", "[ left h", "←→"
	if s.pane().inHeatMap() {
		next, previous, arrows = "]", "[", "[ ]"
	}
	unblind := widget.Act("U", "unblind", func() { s.confirms = true }).If(s.mayUnblind && r.ModelsHidden && !s.busy)
	if list := s.pane().list; s.tabs[s.tab].title != "Models" && (list == nil || list.Len > 0 || list.Held == 0) {
		unblind = unblind.Quiet()
	}
	moving, opening := s.pane().keys()
	keys := slices.Concat(widget.Keys{
		widget.Act("tab", "next", turn(&s.tab, 1, len(s.tabs))).If(len(s.tabs) > 1),
		widget.Act("shift+tab", "previous tab", turn(&s.tab, -1, len(s.tabs))).Quiet(),
		unblind,
	}, opening, widget.Keys{
		widget.Bind("m", "more", s.moreFigures).If(s.tab == s.firstSection() && c.Agreement.Items > 0),
		widget.Act(next, "criterion", turn(&s.criterion, 1, len(r.Criteria))).As(arrows).If(many),
		widget.Act(previous, "", turn(&s.criterion, -1, len(r.Criteria))).If(many),
		widget.Bind("f", "filter", s.findFilters).If(!s.busy),
	}, moving, widget.Keys{
		widget.Bind("r", "refresh", func() tea.Cmd { return s.read(s.unblinded) }).If(!s.busy),
		{Label: "1-" + strconv.Itoa(len(s.tabs)), Help: "go to a tab", Minor: true},
	})
	for i := range s.tabs {
		keys = append(keys, widget.Act(strconv.Itoa(i+1), "", func() { s.tab = i }))
	}
	return screen.WithHelp(keys, s.env.Closing())
}

func (s *Screen) moreFigures() tea.Cmd {
	c, section := s.current(), report.MoreFigures()
	return s.open(&report.Link{Title: section.Title, Blocks: func() []report.Block {
		return append([]report.Block{report.Footnote(c.Describe())}, section.Blocks(c, depth)...)
	}})
}

func (s *Screen) findFilters() tea.Cmd {
	s.busy = true
	r := s.report
	return func() tea.Msg { return filtersFound(r.Filters()) }
}

// View implements screen.Screen.
func (s *Screen) View() string {
	th, page := s.env.Theme, screen.Page{Keys: s.keys()}
	if s.report == nil {
		page.Body = working(s.env)
		return page.Render(s.env)
	}
	page.Crumbs, page.Corner = []string{s.report.Name, s.report.Filter.String(), s.about()}, s.criterionSwitch()
	page.Body, page.Status = append(s.tabBar(), s.pane().view()...), s.pane().note()
	switch {
	case s.confirms:
		page.Body = append(s.tabBar(), unblindWarning(s.env, s.report)...)
	case s.busy:
		page.Status = th.Faint.Render("working…")
	}
	return page.Render(s.env)
}

func working(env *screen.Env) []string {
	return widget.Center(env.Theme, []string{env.Theme.Faint.Render("Adding up the labels…")}, env.Width, env.BodyHeight())
}

func unblindWarning(env *screen.Env, r *report.Report) []string {
	blocks := []report.Block{report.Heading("Unblind " + r.Viewer + "?"), report.Sentences{
		"You will see model names, item ids and the items that you have yet to label.",
		"The study records that you did.",
		"An item whose labels you look at is no longer blind for you, so your label on it will not count toward agreement.",
	}}
	p := newPane(env, blocks, tabRows, false, nil)
	p.sync()
	return p.view()
}

func (s *Screen) criterionSwitch() string {
	th, c, count := s.env.Theme, s.current(), len(s.report.Criteria)
	if s.tabs[s.tab].whole {
		return th.Faint.Render(strconv.Itoa(count) + " criteria")
	}
	name := theme.Bold.Render(th.Cut(visible.Line(c.Heading()), s.env.Width/2))
	if count == 1 {
		return name
	}
	return name + th.Faint.Render(" ◂ "+strconv.Itoa(s.criterion+1)+"/"+strconv.Itoa(count)+" ▸")
}

// tabBar underlines the open tab.
func (s *Screen) tabBar() []string {
	th, room := s.env.Theme, s.env.Width-2
	titles := make([]string, len(s.tabs))
	for i, t := range s.tabs {
		titles[i] = th.Faint.Render(t.title)
	}
	title := s.tabs[s.tab].title
	titles[s.tab] = (th.Accent + theme.Bold).Render(title)
	gap, first := "   ", 0
	if th.Width(strings.Join(titles, gap)) > room {
		gap = "  "
	}
	for first < s.tab && th.Width(strings.Join(titles[first:min(s.tab+2, len(titles))], gap)) > room {
		first++
	}
	before := th.Width(strings.Join(titles[first:s.tab+1], gap)) - len(title)
	rule := th.Border.Render(strings.Repeat("─", before)) + th.Accent.Render(strings.Repeat("━", len(title))) +
		th.Border.Render(strings.Repeat("─", max(room-before-len(title), 0)))
	return []string{" " + th.Cut(strings.Join(titles[first:], gap), room), " " + rule}
}

// about says how much the figures rest on, and first what they lack.
func (s *Screen) about() string {
	r := s.report
	items, raters := r.Items, len(r.Raters)
	if c := s.current(); !s.tabs[s.tab].whole {
		items, raters = c.Items, len(c.Raters)
	}
	about := report.Count(items, "item")
	if r.Held > 0 {
		about += " (" + report.Thousands(r.Held) + " held back)"
	}
	if len(r.Exclusions) > 0 {
		about += ", " + report.Count(len(r.Exclusions), "exclusion")
	}
	return about + ", " + report.Count(raters, "rater")
}
