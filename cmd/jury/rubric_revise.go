package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/revise"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
)

func printRevised(cmd *cobra.Command, lead *study.Actor) {
	if waiting := lead.Study.NeedsRound(); waiting != nil {
		printProblem(cmd.ErrOrStderr(), "Written, but not yet in force: ", waiting, problem.Remedy(waiting))
		return
	}
	_, version := lead.Study.Rubric()
	printLines(cmd, []string{fmt.Sprintf("The rubric is now at version %d.", version)})
}

func rubricReword() *cobra.Command {
	var level string
	cmd := &cobra.Command{
		Use:     "reword CRITERION TEXT",
		Short:   "Reword a question, or the definition of a level",
		Long:    "Rewords a criterion's question or, with --level, a definition. rubric.yaml keeps its comments and order, and raters see the change at once.",
		Example: `  jury rubric reword quality --level okay "Correct, but they must look something up."`,
		Args:    cobra.ExactArgs(2),
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, args []string) error {
			_, err := revise.Suggest(lead, 0, nil, blind.Suggestion{Criterion: args[0], Level: level, Text: args[1]})
			if err == nil {
				printRevised(cmd, lead)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&level, "level", "", "the `LEVEL` to define")
	return cmd
}

func rubricExample() *cobra.Command {
	var s blind.Suggestion
	cmd := &cobra.Command{
		Use:   "example CRITERION ITEM --level LEVEL --why TEXT",
		Short: "Make an item a worked example of a level",
		Long: `Copies an item into rubric.yaml as a worked example, masked and without its id. No label or verdict given on it
from then on counts as blind. A preference's level is by the item's own sides.`,
		Example: `  jury rubric example quality q17 --level okay --why "Right, but leaves out the flag."`,
		Args:    cobra.ExactArgs(2),
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, args []string) error {
			s.Criterion = args[0]
			err := revise.MakeExample(lead, args[1], s)
			if err == nil {
				printRevised(cmd, lead)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&s.Level, "level", "", "the `LEVEL` that the item is an example of")
	cmd.Flags().StringVar(&s.Text, "why", "", "`TEXT` that says why")
	_, _ = cmd.MarkFlagRequired("level"), cmd.MarkFlagRequired("why")
	return cmd
}

func rubricProposals() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "proposals",
		Short:   "List the changes that raters have proposed",
		Long:    "Lists the examples and rewordings that raters have proposed in review and in pair sessions. An example of an item that you have yet to label is only counted.",
		Example: "  jury rubric proposals\n  jury rubric apply 1 3",
		Args:    cobra.NoArgs,
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
			list, err := revise.List(lead)
			if err != nil {
				return err
			}
			for _, p := range list.Waiting {
				text := prefixed("  - ", p.Was) + prefixed("  + ", p.Wording)
				if e := p.Example; e != nil {
					text = prefixed("  ", e.YAML(0))
				} else if p.Stale {
					text += "  The wording has changed since this was proposed.\n"
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%d. %s\n%s\n", p.Number, visible.Line(p.Rater+" proposes "+p.What()), text)
			}
			switch {
			case list.Held > 0:
				printLines(cmd, []string{"Held back until you have labeled their items: " + report.Count(list.Held, "example") + "."})
			case len(list.Waiting) == 0:
				printLines(cmd, []string{"No proposal is waiting."})
			}
			return nil
		}),
	}
	addAsFlag(cmd, new(string))
	return cmd
}

func rubricApply() *cobra.Command {
	return proposalCommand(&cobra.Command{
		Use: "apply N...", Short: "Write proposals into the rubric", Example: "  jury rubric apply 1 3",
		Long: "Writes proposals into rubric.yaml, by the numbers that jury rubric proposals gives them.",
	}, revise.Apply, printRevised)
}

func rubricDecline() *cobra.Command {
	return proposalCommand(&cobra.Command{
		Use: "decline N...", Short: "Drop proposals", Example: "  jury rubric decline 2",
		Long: "Drops proposals, by the numbers that jury rubric proposals gives them.",
	}, revise.Decline, func(cmd *cobra.Command, _ *study.Actor) { printLines(cmd, []string{"Declined."}) })
}

func proposalCommand(cmd *cobra.Command, do func(*study.Actor, int) error, done func(*cobra.Command, *study.Actor)) *cobra.Command {
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.RunE = asLead(func(cmd *cobra.Command, lead *study.Actor, args []string) (err error) {
		numbers := make([]int, len(args))
		for i, arg := range args {
			if numbers[i], err = strconv.Atoi(arg); err != nil {
				return usageError("%q is not the number of a proposal", arg)
			}
		}
		for _, number := range numbers {
			if err := do(lead, number); err != nil {
				return err
			}
			done(cmd, lead)
		}
		return nil
	})
	return cmd
}
