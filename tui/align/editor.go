package align

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

const placeholderHelp = "{text} the item · {description} the instructions and question · {labels} the levels · {examples} · " +
	"{prompt} {context} {reference} {response} the item's parts"

// editor edits a prompt in the screen itself: an outside editor would run on the server.
type editor struct {
	owner   *Screen
	version *tuning.Version

	env        *screen.Env
	area       textarea.Model
	original   string
	busy       bool
	discarding bool
	err        error
}

// revised is the outcome of a change that makes a version.
type revised struct {
	number int
	err    error
}

func (e *editor) Init(env *screen.Env) tea.Cmd {
	e.env, e.area = env, textarea.New()
	e.area.Prompt, e.area.ShowLineNumbers, e.area.MaxHeight, e.area.MaxWidth = "", false, 0, 0
	// These reach for this computer's clipboard, which over SSH is the server's.
	e.area.KeyMap.Paste.SetEnabled(false)
	e.area.KeyMap.CopySelection.SetEnabled(false)
	e.area.SetStyles(textarea.Styles{Focused: textarea.StyleState{Selection: lipgloss.NewStyle().Reverse(true)}})
	e.area.SetValue(e.owner.source.Prompt(e.version))
	e.area.MoveToBegin()
	e.area.Focus()
	e.original = e.area.Value()
	return nil
}

func (e *editor) keys() widget.Keys {
	changed := e.area.Value() != e.original
	leave := widget.Bind("esc", "cancel", screen.Back)
	if changed && !e.discarding {
		leave = widget.Act("esc", "cancel", func() { e.discarding = true })
	}
	return widget.Keys{widget.Bind("ctrl+s", "keep as a new version", func() tea.Cmd {
		if !changed {
			return screen.Back()
		}
		text := e.area.Value()
		e.busy = true
		return func() tea.Msg {
			number, err := e.owner.source.SetPrompt(e.version, text)
			return revised{number, err}
		}
	}), leave}
}

func (e *editor) Update(msg tea.Msg) tea.Cmd {
	if done, ok := msg.(revised); ok {
		if e.busy, e.err = false, done.err; done.err == nil {
			e.owner.wanted = done.number
			return screen.Back()
		}
	}
	if e.busy {
		return nil
	}
	cmd, handled := e.keys().Press(msg)
	if !handled {
		e.area, _ = e.area.Update(msg)
		e.discarding = false
	}
	return cmd
}

func (e *editor) View() string {
	th, width := e.env.Theme, e.env.Width
	foot := widget.Styled(th.Faint, prose.Wrap(th, placeholderHelp, width-2))
	if e.err != nil {
		foot = screen.Problem(th, e.err, width-2)
	}
	foot = foot[:min(len(foot), e.env.BodyHeight()/3)]
	height := e.env.BodyHeight() - len(foot)
	e.area.SetWidth(width - widget.BoxColumns)
	e.area.SetHeight(height - widget.BoxRows)
	box := widget.Box{Title: "Prompt, from " + name(e.version.Number), Focused: true}
	page := screen.Page{Crumbs: e.owner.crumbs(), Keys: e.keys()}
	page.Body = slices.Concat(box.Render(th, strings.Split(e.area.View(), "\n"), width, height), widget.Indent(" ", foot))
	if e.discarding {
		page.Status = th.Warn.Render("esc again drops the changes")
	}
	return page.Render(e.env)
}
