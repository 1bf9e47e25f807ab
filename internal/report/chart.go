package report

import (
	"cmp"
	"slices"

	"github.com/jury/jury/metrics"
)

// Chart is a square plot whose axes share one range, so that its diagonal is a perfect judge.
// Its words are jury's own.
type Chart struct {
	Title, X, Y string
	Min, Max    float64
	Points      []Point
	Fit         *metrics.Correction // may be nil
	Joined      bool                // a line runs through the points
}

// Point stands for some items.
type Point struct {
	X, Y  float64
	Count int
}

func (*Chart) block() {}

// scatterBins bounds the points of a scatter plot: items closer than this part of the range are one.
const scatterBins = 40

func (j *Judge) scatter() *Chart {
	s := j.Scored()
	chart := &Chart{Title: "Scores, with the fitted line", X: "judge", Y: "consensus", Min: s.Scale.Min(), Max: s.Scale.Max(), Fit: j.Correction}
	bin := func(x float64) int { return int((x-chart.Min)/(chart.Max-chart.Min)*scatterBins + 0.5) }
	sums := make([]Point, (scatterBins+1)*(scatterBins+1))
	for i := range s.Judge {
		sum := &sums[bin(s.Judge[i])*(scatterBins+1)+bin(s.Human[i])]
		sum.X, sum.Y, sum.Count = sum.X+s.Judge[i], sum.Y+s.Human[i], sum.Count+1
	}
	for _, sum := range sums {
		if n := float64(sum.Count); n > 0 {
			chart.Points = append(chart.Points, Point{sum.X / n, sum.Y / n, sum.Count})
		}
	}
	slices.SortStableFunc(chart.Points, func(a, b Point) int { return cmp.Compare(b.Count, a.Count) }) // so that small ones are drawn on top
	return chart
}

func (j *Judge) reliabilityDiagram() *Chart {
	chart := &Chart{Title: "Reliability", X: "confidence", Y: "right", Max: 1, Joined: true}
	for _, bin := range j.Reliability {
		if bin.Count > 0 {
			chart.Points = append(chart.Points, Point{*bin.Confidence, *bin.Credit, bin.Count})
		}
	}
	return chart
}
