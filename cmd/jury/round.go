package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/rounds"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
)

func init() {
	register(groupStudy, func() *cobra.Command {
		return parent("round", "Open, extend, list and close rounds of labeling", roundNew(), roundExtend(), roundList(), roundClose(), roundOpenResults())
	})
}

// asLead runs a command for whoever is at this command line. It does not warn of a rubric that waits for a round.
func asLead(do func(cmd *cobra.Command, lead *study.Actor, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := study.Open(".")
		if err != nil {
			return err
		}
		s.Watched = isTerminal(cmd.OutOrStdout())
		as, _ := cmd.Flags().GetString("as")
		lead, err := s.Local(as)
		if err != nil {
			return err
		}
		return do(cmd, lead, args)
	}
}

// whereFlag gathers each --where FIELD=VALUE.
type whereFlag struct{ fields *[]record.Field }

func (whereFlag) String() string { return "" }
func (whereFlag) Type() string   { return "FIELD=VALUE" }

func (w whereFlag) Set(pair string) error {
	field, err := record.ParseField(pair)
	*w.fields = append(*w.fields, field)
	return err
}

func roundNew() *cobra.Command {
	var plan rounds.Plan
	cmd := &cobra.Command{
		Use:   "new",
		Short: "Close the open round, and open the next",
		Long: `Opens a round of items that nobody has been shown, from unseen prompts where it can, under rubric.yaml
as it stands. The open round closes, and its unseen items can be drawn again. With no flags, it takes all of them.

A stratified round takes as many items from each value of a field as from any other. The field is metadata,
model, or score: the earlier consensus or, where there is none, the judges' verdict (score:CRITERION for any
criterion but the first). To check a judge, --by judge draws only judged items, evenly by their verdict.`,
		Example: `  jury round new --size 20
  jury round new --size 60 --by model --seed 7
  jury round new --where language=hi --raters ana,ben
  jury round new --repeat --by score --size 12`,
		Args: cobra.NoArgs,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("size") && plan.Size == 0 || cmd.Flags().Changed("seed") && plan.Seed == 0 {
				return usageError("--size and --seed take a number of 1 or more")
			}
			if err := plan.Check(); err != nil {
				return exit{exitUsage, err}
			}
			return nil
		},
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
			opened, err := rounds.New(lead, plan)
			if err == nil {
				printLines(cmd, opened.Lines())
			}
			return err
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&plan.Size, "size", 0, fmt.Sprintf("draw `N` items (default for a sample: %d)", rounds.DefaultSize))
	flags.StringVar(&plan.Strategy, "strategy", "", "`random|stratified|all` (default: stratified with --by, random with --size, else all)")
	flags.StringVar(&plan.By, "by", "", "stratify by this `FIELD`: metadata, model, score or judge")
	flags.Uint64Var(&plan.Seed, "seed", 0, "the `N` that decides the draw and the order (default: a new one)")
	flags.StringSliceVar(&plan.Raters, "raters", nil, "only for these raters, as `A,B`")
	flags.Var(whereFlag{&plan.Where}, "where", "only the items with this metadata")
	flags.StringSliceVar(&plan.Items, "items", nil, "exactly these items, as `ID,...`")
	flags.BoolVar(&plan.Repeat, "repeat", false, "draw from the items that were shown before; the round is marked so")
	return cmd
}

func roundExtend() *cobra.Command {
	var size int
	cmd := &cobra.Command{
		Use:   "extend",
		Short: "Add fresh items to the open round, to settle an undecided gate",
		Long: `Adds random items that nobody has been shown to the open round, which must be a random sample itself.
The gate tests the latest round alone: a new round starts the count again, and this adds to it.`,
		Example: "  jury round extend\n  jury round extend --size 40",
		Args:    cobra.NoArgs,
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
			if size < 1 {
				return usageError("--size takes a number of 1 or more")
			}
			extended, err := rounds.Extend(lead, size)
			if err == nil {
				printLines(cmd, extended.Lines())
			}
			return err
		}),
	}
	cmd.Flags().IntVar(&size, "size", rounds.DefaultSize, "add `N` items")
	return cmd
}

func roundList() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the rounds, with their agreement and rubric changes",
		Long:    "Lists each round's draw and progress, its blind agreement beside that after discussion, and what had changed in the rubric.",
		Example: "  jury round list\n  jury round list --format json",
		Args:    cobra.NoArgs,
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
			if format != "text" && format != "json" {
				return usageError("--format is text or json, not %q", format)
			}
			outcomes, err := rounds.List(lead)
			if err != nil {
				return err
			}
			if format == "json" {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(outcomes)
			}
			return writeRounds(cmd.OutOrStdout(), outcomes)
		}),
	}
	cmd.Flags().StringVar(&format, "format", "text", "`text|json`")
	return cmd
}

func writeRounds(w io.Writer, outcomes []rounds.Outcome) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, o := range outcomes {
		if i > 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintf(out, "Round %d · %s\n  %s\n", o.Number, o.State(), visible.Line(o.Setup()))
		for _, change := range o.Changes {
			fmt.Fprintf(out, "  changed: %s\n", visible.Line(change.String()))
		}
		for _, a := range o.Agreement {
			fmt.Fprintf(out, "  %s\t%s\n", visible.Line(a.Criterion), strings.Join(a.Words(), "\t"))
		}
	}
	return out.Flush()
}

func roundClose() *cobra.Command {
	return &cobra.Command{
		Use:     "close",
		Short:   "Close the open round",
		Long:    "Closes the open round, so that raters get no more items. Its labels stay, and its unseen items can be drawn again.",
		Example: "  jury round close",
		Args:    cobra.NoArgs,
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
			round, err := rounds.Close(lead)
			if err == nil {
				printLines(cmd, []string{fmt.Sprintf("Closed round %d, of %s. Next: jury review, or jury round new", round.Number, report.Count(round.Size, "item"))})
			}
			return err
		}),
	}
}

func roundOpenResults() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "open-results",
		Short: "Let raters over SSH see results before their queue is done",
		Long: `Opens results and review to raters over SSH for the rest of this round. The items that each has yet to
label stay held back from them, and they never see a model's name.`,
		Example: "  jury round open-results\n  jury round open-results --undo",
		Args:    cobra.NoArgs,
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
			round, err := rounds.OpenResults(lead, !undo)
			text := "Results are open to every rater in round %d."
			if undo {
				text = "In round %d, a rater over SSH gets results once their queue is done."
			}
			if err == nil {
				printLines(cmd, []string{fmt.Sprintf(text, round.Number)})
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "close them again")
	return cmd
}
