package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/problem"
)

func init() { register(groupTeam, mergeCommand) }

func mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge FILE...",
		Short: "Bring back the work in packs and their workbooks",
		Long: `Brings in the labels, notes, flags, comments and decisions from files that jury pack wrote. Merge them half done,
in any order and as often as you like: nothing is doubled. Decisions that conflict go back to review.
A file that is refused adds nothing, and does not stop the others. From a workbook, every cell that can be used is.`,
		Example: "  jury merge ana.pack ben.pack lee.xlsx",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			s, err := openStudy(cmd, ".")
			if err != nil {
				return err
			}
			var last error
			for _, path := range paths {
				if last != nil {
					printProblem(cmd.ErrOrStderr(), "jury: ", last, problem.Remedy(last))
				}
				merged, fault := pack.Merge(s, path)
				if fault == nil {
					printLines(cmd, mergeLines(path, &merged))
				}
				if len(merged.Unusable) > 0 && fault == nil {
					fault = problem.New("%s could not be used; the rest is merged", dataset.Count(len(merged.Unusable), "cell")).At(path, 0).
						Fix("mend them in the workbook, and merge it again")
				}
				if last = fault; fault != nil {
					err = cmp.Or(err, fmt.Errorf("not all of the %d files were merged in full", len(paths)))
				}
			}
			return cmp.Or(last, err)
		},
	}
}

func mergeLines(path string, m *pack.Merged) []string {
	var added []string
	for i, n := range []int{m.Labels, m.Notes, m.Skips, m.Flags, m.Comments, m.Decisions} {
		if n > 0 {
			added = append(added, dataset.Count(n, []string{"label", "note", "skip", "flag", "comment", "decision"}[i]))
		}
	}
	first := fmt.Sprintf("%s: %s from %s.", path, cmp.Or(strings.Join(added, ", "), "nothing new"), m.Rater)
	if m.Items > 0 {
		first += fmt.Sprintf(" Done so far: %d of %s.", m.Done, dataset.Count(m.Items, "item"))
	}
	lines := []string{first}
	say := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, "  "+fmt.Sprintf(format, args...))
		}
	}
	say(m.Conflicts > 0, "Someone else decided otherwise on %s. See: jury review", dataset.Count(m.Conflicts, "case"))
	say(m.Outdated > 0, "Left out %s that %s has since given otherwise.", dataset.Count(m.Outdated, "answer"), m.Rater)
	say(m.Labels > 0 && m.Items > 0 && m.RoundClosed, "The pack's items count in round %d, which has closed meanwhile.", m.Round)
	say(m.Labels > 0 && m.OldLevels != nil, "The levels of %s have changed meanwhile, so these labels are not pooled with newer ones.", strings.Join(m.OldLevels, ", "))
	for _, cell := range m.Unusable {
		say(true, "%v", cell)
	}
	return lines
}
