package main

import (
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/tui/results"
)

func init() { register(groupResults, resultsCommand) }

func resultsCommand() *cobra.Command {
	var f resultsFlags
	cmd := &cobra.Command{
		Use:   "results [PATH]",
		Short: "Explore agreement, disagreements, raters and models",
		Long: `Opens the results screen: how well raters agree, which levels they confuse, and the items behind every figure.
` + labelsFileHelp + `
Items that you have yet to label are counted but not listed, and models are hidden until you are done.`,
		Example: `  jury results
  jury results --round 2
  jury results labels.csv --items responses.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := f.open(cmd, pathArg(args))
			if err != nil {
				return err
			}
			return app.Run(cmd.Context(), results.New(source, true))
		},
	}
	f.add(cmd)
	return cmd
}
