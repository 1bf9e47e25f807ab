package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
)

func init() {
	register(groupStudy, func() *cobra.Command {
		return parent("rubric", "Show, check, compare and revise rubrics",
			rubricList(), rubricShow(), rubricCheck(), rubricDiff(),
			rubricReword(), rubricExample(), rubricProposals(), rubricApply(), rubricDecline())
	})
}

const rubricNamesHelp = `A RUBRIC is a built-in name, a YAML file, a version of the study's rubric (3 or v3), or the one that a round
opened with (round:2).`

func rubricList() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the built-in rubrics, and the versions of the study's",
		Long:    "Lists the built-in rubrics and, in a study, each version of its rubric with what changed.",
		Example: "  jury rubric list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, b := range rubrics.Builtins {
				fmt.Fprintf(out, "%s\t%s\n", b.Name, b.Summary)
			}
			if study.Exists(".") {
				history, err := revise.ReadHistory(".")
				if err != nil {
					return err
				}
				fmt.Fprintln(out, "\nThis study's rubric:")
				for version := 1; version <= len(history.Versions); version++ {
					fmt.Fprintf(out, "v%d\t%s\n", version, visible.Line(history.Describe(version)))
				}
			}
			return out.Flush()
		},
	}
}

func rubricShow() *cobra.Command {
	return &cobra.Command{
		Use:     "show [RUBRIC]",
		Short:   "Print a rubric as YAML",
		Long:    "Prints the study's rubric.yaml, or another rubric, as YAML that can be saved and edited.\n\n" + rubricNamesHelp,
		Example: "  jury rubric show answer > my-rubric.yaml\n  jury rubric show round:1",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, source, err := revise.Find(".", strings.Join(args, ""))
			if err != nil {
				return err
			}
			text := string(source)
			if isTerminal(cmd.OutOrStdout()) {
				text = visible.Text(text)
			}
			_, err = io.WriteString(cmd.OutOrStdout(), text)
			return err
		},
	}
}

func rubricCheck() *cobra.Command {
	return &cobra.Command{
		Use:   "check [RUBRIC]",
		Short: "Check a rubric, and say what would make it clearer",
		Long: `Checks the study's rubric.yaml, or another rubric. A fault is an error, and so is a change of levels that
needs a new round. A missing question, definition or example is only advice.`,
		Example: "  jury rubric check\n  jury rubric check my-rubric.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			rubric, _, err := revise.Find(".", strings.Join(args, ""))
			if err != nil {
				return err
			}
			if study.Exists(".") && (len(args) == 0 || filepath.Clean(args[0]) == study.RubricFile) {
				s, err := study.Open(".")
				if err != nil {
					return err
				}
				if err := s.NeedsRound(); err != nil {
					return err
				}
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, c := range rubric.Criteria {
				levels := report.List(c.LevelValues(), 12)
				if c.Range != nil {
					levels = c.Accepts()
				}
				fmt.Fprintf(out, "%s\t%s\t%s\n", visible.Line(c.ID), c.Type, visible.Line(levels))
			}
			if err := out.Flush(); err != nil {
				return err
			}
			printLines(cmd, append([]string{"The rubric is valid."}, revise.Advice(rubric)...))
			return nil
		},
	}
}

func rubricDiff() *cobra.Command {
	return &cobra.Command{
		Use:   "diff [FROM [TO]]",
		Short: "Show what changed in the rubric",
		Long: `Shows what changed from one rubric to another. TO is the study's rubric.yaml unless given. FROM is the last
different rubric that a round opened with.

` + rubricNamesHelp,
		Example: "  jury rubric diff\n  jury rubric diff round:1 round:2\n  jury rubric diff quality my-rubric.yaml",
		Args:    cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			names := append(args, "", "")
			comparison, err := revise.Compare(".", names[0], names[1])
			if err != nil {
				return err
			}
			if len(comparison.Changes) == 0 {
				printLines(cmd, []string{"Nothing changed from " + comparison.From + " to " + comparison.To + "."})
				return nil
			}
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "From %s to %s:\n", visible.Line(comparison.From), visible.Line(comparison.To))
			for _, change := range comparison.Changes {
				heading := visible.Line(change.String())
				if change.Breaking {
					heading += " (labels from before and after are never pooled)"
				}
				fmt.Fprintf(out, "\n%s\n%s%s", heading, prefixed("  - ", change.Old), prefixed("  + ", change.New))
			}
			return nil
		},
	}
}

// prefixed puts a prefix before each line of someone's text.
func prefixed(prefix, text string) (lines string) {
	for line := range strings.Lines(visible.Text(text)) {
		lines += prefix + strings.TrimSuffix(line, "\n") + "\n"
	}
	return lines
}
