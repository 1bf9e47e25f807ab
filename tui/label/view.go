package label

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/widget"
)

// View implements screen.Screen.
func (s *Screen) View() string {
	th, width, height := s.env.Theme, s.env.Width, s.env.BodyHeight()
	page := screen.Page{Corner: s.corner(), Status: s.status()}
	page.Crumbs = s.crumbs(width - th.Width(page.Corner))
	centred := func(block []string) []string { return widget.Center(th, block, width, height) }
	room := min(noticeWidth, width-4)
	switch {
	case s.answering():
		page.Body, page.Input = s.form.View(th, width, height), s.form.Input()
		page.Keys = s.form.Keys(s.cardKeys())
		return page.Render(s.env)
	case s.saver.failure != nil:
		page.Body = centred(slices.Concat(s.failureNotice().draw(th, room), []string{""}, screen.Problem(th, s.saver.failure, room)))
	case !s.started:
		return ""
	case s.pause != nil:
		page.Body = centred(s.pause.draw(th, room))
	case s.lesson != nil:
		page.Body, page.Input = s.lesson.view(th, width, height), s.lesson.panes.Input()
	default:
		page.Body = centred(s.stageNotice().draw(th, room))
	}
	page.Keys = s.keys()
	return page.Render(s.env)
}

func (s *Screen) failureNotice() notice {
	if s.saver.unsaved() == 0 {
		return notice{title: "That did not work", warns: true}
	}
	return notice{title: "Not saved", warns: true, paragraphs: []string{"What you entered is kept here. Put the cause right, then try again."}}
}

// crumbs shorten the title, never the name that labels go under.
func (s *Screen) crumbs(width int) []string {
	round := ""
	switch t := s.turn; {
	case t.Practising || t.Stage == blind.Practice:
		round = "practice"
	case t.Round > 0:
		round = fmt.Sprintf("round %d", t.Round)
	}
	const frame = len(" jury  " + " · " + " · " + " ")
	th, title := s.env.Theme, ""
	if room := width - frame - th.Width(round+s.options.Rater); room >= 6 {
		title = th.Cut(visible.Line(s.options.Title), room)
	}
	return []string{title, round, s.options.Rater}
}

func (s *Screen) corner() string {
	th, t := s.env.Theme, s.turn
	var parts []string
	if t.Stage == blind.Working {
		if t.Behind > 0 {
			parts = append(parts, th.Warn.Render(fmt.Sprintf("%d back", t.Behind))+th.Faint.Render(", c returns"))
		}
		if t.Skipped {
			parts = append(parts, th.Faint.Render("skipped"))
		}
		if t.Flagged {
			parts = append(parts, th.Warn.Render("⚑ flagged"))
		}
	}
	if p := t.Progress; p.Total > 0 {
		if width := min(20, s.env.Width-60-th.Width(strings.Join(parts, "  "))); width >= 8 {
			parts = append(parts, widget.Bar(th, float64(p.Done)/float64(p.Total), width))
		}
		parts = append(parts, fmt.Sprintf("%d/%d", p.Done, p.Total))
	}
	return strings.Join(parts, "  ")
}

func (s *Screen) status() string {
	th, q := s.env.Theme, &s.saver
	switch {
	case q.failure != nil && q.unsaved() > 0:
		return th.Bad.Render("not saved ✗")
	case q.dropped != nil:
		return th.Bad.Render("✗ " + q.dropped.Error())
	case q.unsaved() > 0:
		return th.Faint.Render("saving…")
	case q.saved && s.care.rushed && s.answering():
		return th.Warn.Render("too quick to read? ") + th.Good.Render("saved ✓")
	case q.saved:
		return th.Good.Render("saved ✓")
	}
	return ""
}
