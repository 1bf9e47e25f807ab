package termtest

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

// The size of a cell, and the colours of the terminal that a film shows.
const (
	cellWidth, cellHeight = 9, 18
	margin                = 12
	ink, paper            = "#dddddd", "#16161e"
)

// Film is a recording of a terminal, as an animated SVG.
type Film struct {
	frames        []string
	lengths       []time.Duration
	width, height int
}

// Shoot adds what the terminal shows now, to be held for so long.
func (f *Film) Shoot(term *Terminal, hold time.Duration) {
	term.mu.Lock()
	defer term.mu.Unlock()
	f.width, f.height = term.emulator.Width(), term.emulator.Height()
	var frame strings.Builder
	for y := range f.height {
		for x := 0; x < f.width; {
			from, style, text := x, term.emulator.CellAt(x, y).Style, ""
			for ; x < f.width && term.emulator.CellAt(x, y).Style.Equal(&style); x++ {
				text += term.emulator.CellAt(x, y).Content
			}
			drawRun(&frame, from, x, y, text, style)
		}
	}
	f.frames, f.lengths = append(f.frames, frame.String()), append(f.lengths, hold)
}

func drawRun(svg *strings.Builder, from, to, y int, text string, style uv.Style) {
	left, top, width := margin+from*cellWidth, margin+y*cellHeight, (to-from)*cellWidth
	if style.Bg != nil {
		fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, width, cellHeight, hex(style.Bg))
	}
	if strings.TrimSpace(text) == "" {
		return
	}
	weight := ""
	if style.Attrs&uv.AttrBold != 0 {
		weight = ` font-weight="bold"`
	}
	// Each run is stretched to its cells, since the reader's font is unknown.
	fmt.Fprintf(svg, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n",
		left, top+cellHeight-5, width, cmp.Or(hex(style.Fg), ink), weight, html.EscapeString(text))
}

func hex(c color.Color) string {
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// SVG plays the frames in a loop. A viewer that does not animate shows the first.
func (f *Film) SVG() string {
	var total, elapsed time.Duration
	for _, length := range f.lengths {
		total += length
	}
	width, height := f.width*cellWidth+2*margin, f.height*cellHeight+2*margin
	var keyframes, frames strings.Builder
	for i, frame := range f.frames {
		fmt.Fprintf(&keyframes, "%.2f%%{transform:translateY(%dpx)}", 100*elapsed.Seconds()/total.Seconds(), -i*height)
		fmt.Fprintf(&frames, `<g transform="translate(0 %d)">%s</g>`, i*height, frame)
		elapsed += f.lengths[i]
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d">
<style>text{font-size:15px;font-family:"DejaVu Sans Mono",Menlo,Consolas,monospace;white-space:pre}
@keyframes play{%s}
@media (prefers-reduced-motion:no-preference){#film{animation:play %.1fs step-end infinite}}</style>
<rect width="%[1]d" height="%[2]d" rx="8" fill="%[5]s"/><g id="film">%s</g></svg>
`, width, height, keyframes.String(), total.Seconds(), paper, frames.String())
}
