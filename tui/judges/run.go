package judges

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Run is a screen that says what a plan will cost, carries it out once that is agreed to, and says how it went.
type Run struct {
	Place string // heads the screen; it is "judges" if empty
	Title string
	Plan  *judge.Plan
	// Then, if set, runs after a plan that reached its end. Its screen takes the place of this one; nil goes back.
	Then func() (screen.Screen, error)

	env    *screen.Env
	stop   context.CancelFunc
	ended  chan struct{} // nil until the run starts
	over   bool
	err    error
	scroll widget.Scroll
}

type (
	tick  struct{}
	ended struct{ err error }
)

// Init implements screen.Screen.
func (r *Run) Init(env *screen.Env) tea.Cmd {
	if r.env = env; r.Plan.Progress().Total == 0 {
		return r.start()
	}
	return nil
}

func (r *Run) start() tea.Cmd {
	ctx, stop := context.WithCancel(r.env.Context)
	r.stop, r.ended = stop, make(chan struct{})
	var err error
	go func() {
		defer close(r.ended)
		err = r.Plan.Run(ctx)
	}()
	return tea.Batch(nextTick(), func() tea.Msg { <-r.ended; return ended{err} })
}

func nextTick() tea.Cmd {
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return tick{} })
}

// Close waits until the calls that have finished are on disk.
func (r *Run) Close() error {
	if r.ended != nil {
		<-r.ended
	}
	return nil
}

func (r *Run) leave() tea.Cmd {
	if r.Then == nil || r.err != nil {
		return screen.Back()
	}
	r.over = false
	return handOver(r.Then)
}

func (r *Run) keys() widget.Keys {
	switch {
	case r.ended == nil:
		return screen.WithHelp(append(widget.Keys{widget.Bind("enter", "start", r.start)}, r.scroll.Keys()...), "cancel")
	case r.over:
		return screen.WithHelp(append(widget.Keys{widget.Bind("enter", "go on", r.leave)}, r.scroll.Keys()...), "back")
	}
	return append(r.scroll.Keys(), widget.Act("esc q", "stop; finished calls are kept", r.stop))
}

// Update implements screen.Screen.
func (r *Run) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tick:
		if !r.over {
			return nextTick()
		}
	case ended:
		if r.over, r.err = true, msg.err; r.err == nil && r.Then != nil && r.Plan.Progress().Failed == 0 {
			return r.leave()
		}
	}
	cmd, _ := r.keys().Press(msg)
	return cmd
}

// View implements screen.Screen.
func (r *Run) View() string {
	th, width := r.env.Theme, TextWidth(r.env)
	progress, lines := r.Plan.Progress(), []string{""}
	say := func(style theme.Style, text string) {
		lines = append(lines, widget.Styled(style, prose.Wrap(th, text, width))...)
	}
	switch {
	case r.ended == nil:
		say(theme.Bold, "This makes up to "+report.Count(progress.Total, "call")+".")
		lines = append(lines, "")
		for _, job := range r.Plan.Jobs {
			say("", fmt.Sprintf("%s on %s: %s on %s, k = %d", job.Judge.Name, job.Criterion.ID,
				report.Count(job.Calls(), "call"), report.Count(len(job.Items), "item"), job.Judge.Samples))
		}
		for _, warning := range r.Plan.Warnings {
			lines = append(lines, "")
			say(th.Warn, "! "+report.Capital(warning)+".")
		}
	case !r.over:
		lines = append(lines, widget.Bar(th, float64(progress.Done)/float64(max(progress.Total, 1)), width))
		say("", progress.String())
	case errors.Is(r.err, context.Canceled):
		say(th.Warn, "Stopped. Finished calls are kept, and running again goes on from here.")
	case r.err != nil:
		lines = append(lines, screen.Problem(th, r.err, width)...)
	default:
		say(th.Good, "✓ Finished.")
	}
	if r.ended != nil {
		lines = append(lines, "")
		for _, line := range progress.Lines() {
			say("", line)
		}
	}
	body := widget.Indent("  ", r.scroll.View(lines, r.env.BodyHeight()))
	return screen.Page{Crumbs: []string{cmp.Or(r.Place, "judges"), r.Title}, Body: body, Keys: r.keys(), Status: r.scroll.Note(th)}.Render(r.env)
}

// TextWidth is the width of a page's text, within its margins.
func TextWidth(env *screen.Env) int { return min(env.Width-4, 110) }
