package label

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/tui/prose"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// notice is a page with a few words and no card.
type notice struct {
	title         string
	paragraphs    []string
	warns         bool
	goOn          string // names the way on from a pause
	offersResults bool
}

const noticeWidth = 60

func (n notice) draw(th *theme.Theme, width int) []string {
	style := th.Accent
	if n.warns {
		style = th.Warn
	}
	lines := widget.Styled(style+theme.Bold, prose.Wrap(th, n.title, width))
	for _, paragraph := range n.paragraphs {
		if paragraph != "" {
			lines = append(append(lines, ""), prose.Wrap(th, paragraph, width)...)
		}
	}
	return lines
}

// pauseBefore is what the rater must read before a new card, if anything.
func (s *Screen) pauseBefore(was, turn blind.Turn) *notice {
	switch o := s.options; {
	case o.Welcome != "":
		s.options.Welcome = ""
		return &notice{title: "Welcome", goOn: "begin", paragraphs: []string{o.Welcome}}
	case o.Warning != "":
		s.options.Warning = ""
		return &notice{title: "Content warning", warns: true, goOn: "begin", paragraphs: []string{
			o.Warning, "You may skip any item with s, and stop at any time with q.",
		}}
	case o.Revisions != nil && turn.Round > max(s.briefed, 1) && turn.Progress.Done == 0 && !turn.Practising:
		s.briefed = turn.Round
		return revisionNotice(o.Revisions(turn.Round))
	case o.Break > 0 && s.care.worked >= o.Break:
		worked := s.care.worked.Round(time.Minute)
		s.care.worked = 0
		return &notice{title: "Time for a break", goOn: "go on", paragraphs: []string{
			fmt.Sprintf("You have been labeling for %s. Your work is saved, and your place is kept.", count(int(worked.Minutes()), "minute")),
		}}
	case o.Checkpoint > 0 && was.Progress.Done < o.Checkpoint && turn.Progress.Done >= o.Checkpoint:
		return &notice{title: "That is enough for a first look", goOn: "label more", offersResults: true, paragraphs: []string{
			"Press enter to see how well you agree with the other raters, and which items to discuss. Or press c to label more first: the figures get surer with each item.",
		}}
	}
	return nil
}

// revisionNotice keeps a rater from going on by the rubric that they remember.
func revisionNotice(changes []string) *notice {
	const most = 6
	if len(changes) == 0 {
		return nil
	}
	if len(changes) > most {
		changes = append(changes[:most-1:most-1], fmt.Sprintf("and %d more", len(changes)-most+1))
	}
	return &notice{title: "The rubric has changed since the last round", goOn: "begin", paragraphs: []string{
		strings.Join(changes, "\n"), "On any item, e shows the question in full, with its examples.",
	}}
}

// stageNotice says why there is no card.
func (s *Screen) stageNotice() notice {
	const stays = "Leave this open, and the next item appears by itself."
	p := s.turn.Progress
	tally := "You labeled " + count(p.Done-p.Skipped, "item")
	if p.Skipped > 0 {
		tally += fmt.Sprintf(" and skipped %d", p.Skipped)
	}
	switch s.turn.Stage {
	case blind.Waiting:
		return notice{title: "The rest is with others", paragraphs: []string{
			tally + ". What is left is with other raters or out in a pack, and comes back if it is not finished.", stays,
		}}
	case blind.Capped:
		return notice{title: "That is all for today", paragraphs: []string{"You have reached this study's daily cap. Your work is saved; come back tomorrow."}}
	case blind.NoRound:
		return notice{title: "No round is open for you", paragraphs: []string{"A lead opens the next one with: jury round new", stays}}
	case blind.Practice:
		return practiceNotice(s.turn.Trial)
	}
	if p.Done == 0 {
		return notice{title: "Nothing to label", paragraphs: []string{"No item of this round is left for you.", stays}}
	}
	next := "Thank you."
	if s.options.Results != nil {
		next = "Press r to see the results."
	}
	return notice{title: "✓ All done", paragraphs: []string{tally + ", and all of it is saved.", cmp.Or(s.options.Farewell, next)}}
}

func practiceNotice(t blind.Trial) notice {
	mark := fmt.Sprintf("%.0f%%", 100*t.Pass)
	if t.Asked == 0 {
		return notice{title: "Practice comes first", paragraphs: []string{
			"You label a few items, and after each one you see the intended answer and why.",
			"Once " + mark + " of your answers match, the real work opens. You may try as often as you like.",
		}}
	}
	score := fmt.Sprintf("%d of your %s matched. The pass mark is %s.", t.Right, count(t.Asked, "answer"), mark)
	if t.Passed() {
		return notice{title: "✓ You passed", paragraphs: []string{score}}
	}
	return notice{title: "Not there yet", warns: true, paragraphs: []string{score, "On any item, e shows the rubric's worked examples."}}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
