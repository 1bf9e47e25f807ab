package main

import "github.com/spf13/cobra"

func judgeRunCommand() *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Ask the judges of study.yaml for their verdicts",
		Long: `Asks each judge in study.yaml about each item and criterion, with the rubric and the masked text that raters see.
Every call is saved as it finishes, so running again asks only what is missing. A change to the prompt, rubric, model
or temperature starts a new version; the old verdicts are kept and not reused. No verdict is shown, so you stay blind.`,
		Example: `  jury judge run --dry-run
  jury judge run
  jury judge run --judge local -k 5 --max-items 200`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			panel, err := f.open(cmd)
			if err != nil {
				return err
			}
			plan, err := panel.Plan(f.Options)
			if err != nil {
				return err
			}
			return f.carryOut(cmd, plan)
		},
	}
	f.add(cmd)
	f.addDryRun(cmd)
	f.addSize(cmd)
	cmd.Flags().BoolVar(&f.Fresh, "fresh", false, "ask everything again; if that is interrupted, go on without this flag")
	return cmd
}
