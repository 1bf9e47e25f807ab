package report

import (
	"math"

	"github.com/jury/jury/metrics"
)

// Block is one piece of a page. Sections say what to show as blocks, once; the screen and each
// format know how to draw every kind of block, and nothing about the figures in it.
type Block interface{ block() }

// Heading names the blocks that follow.
type Heading string

// Sentences are findings, each on a line of its own.
type Sentences []string

// Footnote explains a figure.
type Footnote string

// Beside is groups of blocks that stand side by side where there is room.
type Beside [][]Block

// Table has a cell for each column in each row. A column whose cells are all empty is not drawn.
type Table struct {
	Columns []Column
	Rows    []TableRow
}

// Column describes one column of a Table.
type Column struct {
	Title string
	Right bool // aligned as numbers are
	Spare int  // where room is short, columns go in order of this, highest first; 0 stays
}

// TableRow is one row of a Table.
type TableRow struct {
	Cells []Cell
	Link  *Link
}

// Cell is text, or one of the small plots. Formats without plots leave those out.
type Cell struct {
	Text     string
	Tone     Tone
	Interval *Interval
	Bar      *float64 // a share from 0 to 1
	Counts   []int    // a histogram
}

// Interval plots an estimate on an axis, with a mark at a threshold or at "no effect".
type Interval struct {
	Estimate metrics.Estimate
	Min, Max float64
	Mark     *float64
}

// Tone is what a piece of text means to the eye.
type Tone uint8

// The tones.
const (
	Normal Tone = iota
	Faint
	Strong
	Accent
	Good
	Unsure
	Bad
)

// ToneOf is the tone of a gate's outcome.
func ToneOf(outcome metrics.Outcome) Tone {
	return map[metrics.Outcome]Tone{metrics.Met: Good, metrics.NotMet: Bad, metrics.Undecided: Unsure}[outcome]
}

// MarkOf is the symbol of a gate's outcome, which holds without colour.
func MarkOf(outcome metrics.Outcome) string {
	return map[metrics.Outcome]string{metrics.Met: "✓", metrics.NotMet: "✗", metrics.Undecided: "~"}[outcome]
}

// HeatMap is a confusion matrix.
type HeatMap struct {
	Row, Column string // whose answers run down, and whose across
	Levels      []string
	Counts      [][]int
	Link        func(row, column int) *Link // may be nil
}

// CaseList is items to go through. Whatever draws it takes as many as it can show.
type CaseList struct {
	Criterion *Criterion
	Listing
}

// Link is what stands behind a row or cell, for a screen to open.
type Link struct {
	Title string
	// One of these is set. Blocks may take a while; it may end in a CaseList.
	Blocks    func() []Block
	Criterion *Criterion
}

func (Verdict) block()   {}
func (Heading) block()   {}
func (Sentences) block() {}
func (Footnote) block()  {}
func (Beside) block()    {}
func (*Table) block()    {}
func (*HeatMap) block()  {}
func (CaseList) block()  {}

// Add appends a row.
func (t *Table) Add(link *Link, cells ...Cell) {
	t.Rows = append(t.Rows, TableRow{padded(cells, len(t.Columns)), link})
}

// IsPlot reports whether the cell is drawn, not written.
func (c Cell) IsPlot() bool { return c.Interval != nil || c.Bar != nil || c.Counts != nil }

// Filled lists the columns that have something to show; plots count only if withPlots.
func (t *Table) Filled(withPlots bool) (columns []int) {
	for i := range t.Columns {
		for _, row := range t.Rows {
			if cell := row.Cells[i]; cell.Text != "" || withPlots && cell.IsPlot() {
				columns = append(columns, i)
				break
			}
		}
	}
	return columns
}

// Titled reports whether any column has a title.
func (t *Table) Titled() bool {
	for _, column := range t.Columns {
		if column.Title != "" {
			return true
		}
	}
	return false
}

func text(s string) Cell  { return Cell{Text: s} }
func faint(s string) Cell { return Cell{Text: s, Tone: Faint} }
func whole(n int) Cell    { return Cell{Text: Thousands(n)} }

// wholeIfAny leaves the cell empty for 0, so that a column of zeros goes.
func wholeIfAny(n int) Cell {
	if n == 0 {
		return Cell{}
	}
	return whole(n)
}

// applies reports whether a figure makes sense for this kind of answer at all.
func applies(e metrics.Estimate) bool {
	return e.Reason != metrics.WrongScale && e != metrics.Estimate{}
}

func (f Format) valueCell(e metrics.Estimate) Cell {
	switch {
	case !applies(e):
		return Cell{}
	case !e.Defined():
		return faint(f.Value(e))
	}
	return text(f.Value(e))
}

func (f Format) intervalCell(e metrics.Estimate) Cell {
	if !applies(e) {
		return Cell{}
	}
	return faint(f.Interval(e))
}

func plot(e metrics.Estimate, lo, hi float64, mark *float64) Cell {
	if !e.Defined() || !applies(e) {
		return Cell{}
	}
	return Cell{Interval: &Interval{e, lo, hi, mark}}
}

func outcomeCell(outcome metrics.Outcome) Cell {
	return Cell{Text: MarkOf(outcome) + " " + string(outcome), Tone: ToneOf(outcome)}
}

// estimateColumns are the columns of estimateCells.
func estimateColumns(title string) []Column {
	return []Column{{Title: title, Right: true}, {Spare: 2}, {Title: "95% interval", Spare: 1}}
}

// estimateCells are a figure's value, plot and interval.
func (f Format) estimateCells(e metrics.Estimate, lo, hi float64, mark *float64) []Cell {
	value := f.valueCell(e)
	if e.Defined() {
		value.Tone = Strong
	}
	return []Cell{value, plot(e, lo, hi, mark), f.intervalCell(e)}
}

// axisFrom is where an axis of coefficients starts: at 0, or at the tenth below the lowest of them.
func axisFrom(estimates ...metrics.Estimate) float64 {
	lo := 0.0
	for _, e := range estimates {
		if e.Defined() {
			lo = min(lo, e.Value, e.Low)
		}
	}
	return math.Floor(10*lo) / 10
}
