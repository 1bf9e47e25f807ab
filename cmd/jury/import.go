package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
)

func init() {
	register(groupStudy, func() *cobra.Command {
		return parent("import", "Add items, labels or verdicts to the study",
			importCommand(dataset.Items, &cobra.Command{
				Short: "Add responses to label",
				Long: `Adds items: id, prompt, response and model, or response_a, response_b, model_a and model_b.
Other fields become metadata, which raters do not see.`,
				Example: `  jury import items more.jsonl
  jury import items sheet.xlsx --prompt Question --response GPT,Llama`,
			}),
			importCommand(dataset.Labels, &cobra.Command{
				Short: "Add labels that people gave elsewhere",
				Long: `Adds labels: item, rater, criterion and value; or a column per rater or per criterion. They count as blind,
unless a column "blind" says false. A changed value supersedes the earlier one.`,
				Example: `  jury import labels labels.csv
  jury import labels ana.xlsx --name ana --criterion quality
  jury import labels votes.json --id idx --raters first,second --values 1=a,2=b,0=tie`,
			}),
			importCommand(dataset.Verdicts, &cobra.Command{
				Short: "Add verdicts that a judge gave elsewhere",
				Long: `Adds verdicts: item, judge, criterion and value, and a rationale if there is one. Repeated rows are samples.
A value that is empty or off the scale is a failure. A score may lie between two levels.`,
				Example: `  jury import verdicts judge.csv
  jury import verdicts run.eval --rename match=quality --values pass=good,fail=bad`,
			}))
	})
}

func importCommand(kind dataset.Kind, cmd *cobra.Command) *cobra.Command {
	var src ingest.Source
	cmd.Use, cmd.Args = kind.String()+" FILE...", cobra.MinimumNArgs(1)
	cmd.Long += "\nAn import is all or nothing, and repeating it adds nothing.\n\n" + fieldsHelp
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := openStudy(cmd, ".")
		if err != nil {
			return err
		}
		src.Paths = args
		return runImport(cmd, &src, func(ctx context.Context) (*ingest.Result, error) { return ingest.Import(ctx, s, kind, &src) })
	}
	if kind == dataset.Labels {
		cmd.Flags().IntVar(&src.Round, "round", 0, "put the labels in round `N` (default: the file's, else the item's)")
	}
	addSourceFlags(cmd, &src, kind)
	return cmd
}
