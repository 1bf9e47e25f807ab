package answer

import (
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

const (
	longestNumber = 12
	arrowSteps    = 20 // from one end of a range to the other
)

// numberPicker takes a number in a range, typed or stepped to.
type numberPicker struct {
	question
	typed string
	fresh bool // the next digit replaces what is there
}

func (p *numberPicker) keys() widget.Keys {
	value, err := p.Parse(p.typed)
	keys := widget.Keys{
		{Label: rubrics.Number(p.Range.Min).String() + "-" + rubrics.Number(p.Range.Max).String(), Help: "type a number"},
		widget.Bind("enter", "answer", func() tea.Cmd { return p.submit(value) }).If(err == nil),
		widget.Act("up", "step", func() { p.step(1) }).As("↑↓").Quiet(), widget.Act("down", "", func() { p.step(-1) }),
		widget.Act("backspace", "", func() { p.typed, p.fresh = p.typed[:len(p.typed)-1], false }).If(p.typed != ""),
	}
	for character := range strings.SplitSeq("0123456789.,-", "") {
		keys = append(keys, widget.Act(character, "", func() {
			if p.fresh {
				p.typed, p.fresh = "", false
			}
			p.typed = (p.typed + character)[:min(len(p.typed)+1, longestNumber)]
		}))
	}
	return keys
}

func (p *numberPicker) number() (float64, bool) {
	value, _ := p.Parse(p.typed)
	return value.Number()
}

func (p *numberPicker) step(by float64) {
	size := (p.Range.Max - p.Range.Min) / arrowSteps
	steps := arrowSteps / 2.0
	if x, ok := p.number(); ok {
		steps = math.Round((x-p.Range.Min)/size) + by
	}
	x := math.Round((p.Range.Min+steps*size)*1e6) / 1e6
	p.typed, p.fresh = rubrics.Number(max(p.Range.Min, min(x, p.Range.Max))).String(), true
}

func (p *numberPicker) rows(*theme.Theme) (rows []row) {
	for _, level := range slices.Backward(p.Levels) {
		rows = append(rows, row{key: level.Value, name: level.Name, definition: level.Definition})
	}
	return rows
}

func (p *numberPicker) summary(th *theme.Theme, width int) []string {
	x, ok := p.number()
	entry := theme.Bold.Render(p.typed) + theme.Reverse.Render(" ")
	if !ok {
		style := th.Faint
		if strings.Trim(p.typed, "-.,") != "" {
			style = th.Warn
		}
		return []string{entry + " " + style.Render(p.Accepts())}
	}
	return []string{th.Fit(entry, 7) + widget.Bar(th, (x-p.Range.Min)/(p.Range.Max-p.Range.Min), min(width-7, 30))}
}

func (p *numberPicker) update(tea.Msg)         {}
func (p *numberPicker) input() *widget.Input   { return nil }
func (p *numberPicker) highlight(*theme.Theme) {}
