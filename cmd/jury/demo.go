package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/demo"
)

func init() { register(groupLabel, demoCommand) }

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Label a few built-in responses, then see the results",
		Long: `Opens a study of 20 responses with two stand-in raters, whose labels a language model wrote.
It lives in a temporary folder, which goes when you quit.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Closing the terminal must remove the folder too.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			dir, err := os.MkdirTemp("", "jury-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(dir)
			s, err := demo.Create(ctx, dir)
			if err != nil {
				return err
			}
			labeling, err := app.Demo(s.As("you"))
			if err == nil {
				err = app.Run(ctx, labeling)
			}
			if err == nil {
				printLines(cmd, []string{"To label responses of your own: jury label responses.jsonl"})
			}
			return err
		},
	}
}
