package screen

import (
	"strings"

	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/theme"
	"github.com/jury/jury/tui/widget"
)

// Page is the layout of every screen: where you are on top, the keys below.
type Page struct {
	Crumbs []string // plain text, after the program's name; empty ones are left out
	Corner string   // styled, at the top right
	Body   []string // cut or filled to Terminal.BodyHeight
	Keys   widget.Keys
	Status string // styled, at the bottom right
	// Input, while there is one, takes the left of the help line.
	Input *widget.Input
}

// Render draws the page to fill the terminal.
func (p Page) Render(env *Env) string {
	th, width := env.Theme, env.Width-2
	var crumbs []string
	for _, crumb := range p.Crumbs {
		if crumb != "" {
			crumbs = append(crumbs, visible.Line(crumb))
		}
	}
	lines := make([]string, env.Height)
	lines[0] = " " + th.Spread((th.Accent+theme.Bold).Render("jury")+"  "+strings.Join(crumbs, th.Border.Render(" · ")), p.Corner, width)
	copy(lines[1:env.Height-1], p.Body) // the renderer cuts what is too wide
	left, right := p.Keys.Line(th, width-th.Width(p.Status)-1), p.Status
	if p.Input != nil {
		right = p.Keys.Line(th, width/2)
		left = p.Input.View(th, width-th.Width(right)-1)
	}
	lines[env.Height-1] = " " + th.Spread(left, right, width)
	return strings.Join(lines, "\n")
}
