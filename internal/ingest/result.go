package ingest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/verdicts"
)

// Result is what an import read and added.
type Result struct {
	Files  []dataset.Summary
	Import record.Import // zero if nothing was new
	// Round is the latest round, and Enrolled how many of the new items joined it.
	Round    record.Round
	Enrolled int

	KnownItems, KnownLabels int // were in the study already
	Changed                 int // labels that supersede one with another value
	Decisions               int // added
	Missing                 int // labels with no value
	OffScale                int // samples that are kept as failures
	Verdicts                verdicts.Outcome
	Notes                   []string
}

func (r *Result) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// Lines words the result for the user. They hold the files' own text, unescaped.
func (r *Result) Lines() []string {
	var lines []string
	for _, f := range r.Files {
		lines = append(lines, f.Lines()...)
	}
	lines = append(lines, r.Notes...)
	if r.Missing > 0 {
		lines = append(lines, "Left out for want of a value: "+dataset.Count(r.Missing, "label")+".")
	}
	if r.OffScale > 0 {
		lines = append(lines, "Off the scale, and so kept as failures: "+dataset.Count(r.OffScale, "verdict")+".")
	}
	if known := dataset.Counts(r.KnownItems, r.KnownLabels, r.Verdicts.Unchanged); known != "" {
		lines = append(lines, "Already in the study: "+known+".")
	}
	added := dataset.Counts(r.Import.Items, r.Import.Labels, r.Verdicts.Added+r.Verdicts.Changed)
	if r.Decisions > 0 {
		added = strings.TrimPrefix(added+", "+dataset.Count(r.Decisions, "decision"), ", ")
	}
	switch {
	case added == "":
		lines = append(lines, "Added nothing.")
	case r.Import.Number == 0:
		lines = append(lines, "Added "+added+".")
	default:
		lines = append(lines, fmt.Sprintf("Added %s as import %d.", added, r.Import.Number))
	}
	if changed := dataset.Counts(0, r.Changed, r.Verdicts.Changed); changed != "" {
		lines = append(lines, "Superseded by another value: "+changed+".")
	}
	if waiting := r.Import.Items - r.Enrolled; waiting > 0 && r.Enrolled > 0 {
		lines = append(lines, fmt.Sprintf("Round %d is a pilot of %s. Draw the next with: jury round new", r.Round.Number, dataset.Count(r.Enrolled, "item")))
	} else if waiting > 0 {
		lines = append(lines, "The new items are in no round yet. Draw one with: jury round new")
	}
	return lines
}
