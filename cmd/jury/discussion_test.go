package main

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
)

// Whatever is pressed, at any size, a review and a pair session fill the terminal exactly.
func TestNoKeysBreakTheFrameOfADiscussion(t *testing.T) {
	t.Parallel()
	const rubric = `criteria:
  - {id: a, type: scale, levels: [1, 2, 3], require_note: 3}
  - {id: b, type: multi, levels: [x, y], when: {a: [1]}}
  - {id: c, type: span, levels: [wrong]}
  - {id: d, type: scale, range: 0..100}
`
	const labels = "1,ana,a,1,\n1,ben,a,2,चाय \x1b[2J\n1,ana,c,[],\n" + `1,ben,c,"[{""start"":0,""end"":33}]",` + "\n1,ana,d,5,\n1,ben,d,80,\n"
	var keys []tea.KeyPressMsg
	for _, r := range "1112223ssdxwacutmvnfSrz/>>>  " {
		keys = append(keys, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	for _, code := range []rune{tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyEscape, tea.KeyLeft, tea.KeyRight, tea.KeyDown, tea.KeyTab} {
		keys = append(keys, tea.KeyPressMsg{Code: code})
	}
	for name, open := range map[string]func(*study.Actor) screen.Screen{
		"review": app.Review,
		"pair": func(a *study.Actor) screen.Screen {
			seat, _ := pair.NewSeat(a, "ben")
			return app.PairAt(a, seat)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, err := study.Open(newWorkshop(t, rubric, 3, labels).dir)
			if err != nil {
				t.Fatal(err)
			}
			random, look := rand.New(rand.NewPCG(3, 1)), theme.New(theme.Dark, true, 0)
			env := &screen.Env{Terminal: &screen.Terminal{Theme: &look}, Context: t.Context()}
			shown := open(s.As("ana"))
			if load := shown.Init(env); name == "review" {
				shown.Update(load())
			}
			for range 600 {
				env.Width, env.Height = screen.MinWidth+random.IntN(110), screen.MinHeight+random.IntN(20)
				view := shown.View()
				lines := strings.Split(view, "\n")
				for _, line := range lines {
					if look.Width(line) > env.Width || len(lines) != env.Height || strings.Contains(line, "\x1b[2J") {
						t.Fatalf("at %dx%d:\n%s", env.Width, env.Height, view)
					}
				}
				time.Sleep(6 * time.Millisecond) // or the keys are taken for a paste
				shown.Update(keys[random.IntN(len(keys))])
			}
		})
	}
}
