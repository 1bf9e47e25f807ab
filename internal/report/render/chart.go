package render

import (
	"math"
	"slices"
	"strings"

	"github.com/jury/jury/internal/report"
)

// A chart's plot, in cells. Both divide by four, so that the levels of a 5-point scale fall on cells.
const chartColumns, chartRows = 32, 12

func tickLabel(x float64) string {
	return strings.TrimSuffix(strings.TrimRight(report.Plain.Number(x), "0"), ".")
}

// along is where x lies on a chart's axes, from 0 to 1 if it is within them.
func along(c *report.Chart, x float64) float64 { return (x - c.Min) / (c.Max - c.Min) }

// trace is a chart's own line, from one end of the x axis to the other or through its points, on axes from 0 to 1.
func trace(c *report.Chart) (path [][2]float64) {
	if c.Fit != nil {
		for _, x := range []float64{c.Min, c.Max} {
			path = append(path, [2]float64{along(c, x), along(c, c.Fit.Slope*x+c.Fit.Intercept)})
		}
	}
	for i := 0; c.Joined && i < len(c.Points); i++ {
		path = append(path, [2]float64{along(c, c.Points[i].X), along(c, c.Points[i].Y)})
	}
	return path
}

func chartKey(c *report.Chart) string {
	return c.Y + " ↑ " + c.X + " →"
}

// canvas draws lines in Braille, at 2 by 4 dots to a cell.
type canvas [chartRows + 1][chartColumns + 1]rune

func (v *canvas) line(from, to [2]float64, steps int) {
	for i := range steps + 1 {
		part := float64(i) / float64(steps)
		x, y := from[0]+part*(to[0]-from[0]), from[1]+part*(to[1]-from[1])
		if y >= 0 && y <= 1 {
			column, row := int(2*(x*chartColumns+0.5)), int(4*((1-y)*chartRows+0.5))
			v[row/4][column/2] |= []rune("⠁⠈⠂⠐⠄⠠⡀⢀")[2*(row%4)+column%2]
		}
	}
}

func chartLines(c *report.Chart) []Line {
	var diagonal, own canvas
	diagonal.line([2]float64{0, 0}, [2]float64{1, 1}, chartColumns/2)
	path := trace(c)
	for i := 1; i < len(path); i++ {
		own.line(path[i-1], path[i], 4*chartColumns)
	}
	var counts [chartRows + 1][chartColumns + 1]int
	most := 1
	for _, p := range c.Points {
		cell := &counts[int(math.Round((1-along(c, p.Y))*chartRows))][int(math.Round(along(c, p.X)*chartColumns))]
		*cell += p.Count
		most = max(most, *cell)
	}
	ticks := []string{tickLabel(c.Max), tickLabel((c.Min + c.Max) / 2), tickLabel(c.Min)}
	side := len(slices.MaxFunc(ticks, func(a, b string) int { return len(a) - len(b) }))
	lines := []Line{{span(c.Title, report.Faint)}}
	for row := range chartRows + 1 {
		line := Line{span(spaces(side).Text+" │", report.Faint)}
		if row%(chartRows/2) == 0 {
			line[0].Text = fit(ticks[row/(chartRows/2)], side, true) + " ┤"
		}
		for column, n := range counts[row] {
			switch {
			case n > 0 && (c.Joined || 3*n > most):
				line = append(line, span("●", report.Strong))
			case own[row][column] != 0:
				line = append(line, span(string(own[row][column]), report.Accent))
			case n > 0 && 10*n > most:
				line = append(line, span("•", report.Normal))
			case n > 0:
				line = append(line, span("∘", report.Normal))
			case diagonal[row][column] != 0:
				line = append(line, span(string(diagonal[row][column]), report.Faint))
			default:
				line = append(line, spaces(1))
			}
		}
		lines = append(lines, line)
	}
	half := strings.Repeat("─", chartColumns/2-1)
	return append(lines,
		Line{spaces(side + 1), span("└┬"+half+"┬"+half+"┬", report.Faint)},
		Line{spaces(side + 2), span(fit(ticks[2], chartColumns/2-len(ticks[1])/2, false)+ticks[1]+fit(ticks[0], chartColumns/2+1-(len(ticks[1])+1)/2, true), report.Faint)},
		Line{spaces(side + 2), span(chartKey(c), report.Faint)})
}

func (m markdown) chart(c *report.Chart) {
	fenced := "```text\n"
	for _, line := range chartLines(c) {
		fenced += line.String() + "\n"
	}
	m.paragraph(fenced + "```")
}

// An SVG chart's plot, and the room for its axes, in pixels.
const plotSize, plotLeft, plotTop, plotBelow = 280.0, 50.0, 14.0, 44.0

func (p *page) chart(c *report.Chart) {
	x := func(share float64) float64 { return plotLeft + share*plotSize }
	y := func(share float64) float64 { return plotTop + (1-share)*plotSize }
	p.put(`<figure class="chart"><figcaption>%s</figcaption><svg viewBox="0 0 %.0f %.0f" role="img" aria-label="%[1]s">`, c.Title, x(1)+plotTop, y(0)+plotBelow)
	for quarter := range 5 {
		share := float64(quarter) / 4
		label := tickLabel(c.Min + share*(c.Max-c.Min))
		p.put(`<path class="grid" d="M%.0f %.0fV%.0fM%.0f %.0fH%.0f"/>`, x(share), y(0), y(1), x(0), y(share), x(1))
		p.put(`<text x="%.0f" y="%.0f">%s</text><text x="%.0f" y="%.0f">%[3]s</text>`, x(share), y(0)+22, label, x(0)-22, y(share)+4)
	}
	p.put(`<text x="%.0f" y="%.0f">%s</text><text transform="translate(10 %.0f) rotate(-90)">%s</text>`, x(0.5), y(0)+40, c.X, y(0.5), c.Y)
	p.put("<path class=\"ideal\" d=\"M%.0f %.0fL%.0f %.0f\"/>\n", x(0), y(0), x(1), y(1))
	most := 1
	for _, point := range c.Points {
		most = max(most, point.Count)
	}
	for _, point := range c.Points {
		p.put(`<circle cx="%.0f" cy="%.0f" r="%.1f"><title>%s %s, %s %s: %s</title></circle>`, x(along(c, point.X)), y(along(c, point.Y)),
			2+9*math.Sqrt(float64(point.Count)/float64(max(most, 12))), c.X, tickLabel(point.X), c.Y, tickLabel(point.Y), report.Thousands(point.Count))
	}
	// The inner picture cuts the line off at the plot's edges.
	p.put("\n<svg x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\"><polyline points=\"", plotLeft, plotTop, plotSize, plotSize)
	for _, at := range trace(c) {
		p.put("%.1f,%.1f ", at[0]*plotSize, (1-at[1])*plotSize)
	}
	p.put("\"/></svg></svg></figure>\n")
}
