package main

import (
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
)

func judgeAlignCommand() *cobra.Command {
	var f judgeFlags
	cmd := &cobra.Command{
		Use:   "align",
		Short: "Tune a judge's prompt against human labels",
		Long: `Opens a screen that shows each miss of one judge: its verdict and rationale beside the raters' labels and notes.
Edit the prompt, add settled items as examples, run again, and see what each version fixed and broke.

Tuning sees half of the prompts. The figure to report comes from the other half, and every look at it is counted.
Once you have seen the verdict on an item, your label on it is no longer blind.`,
		Example: `  jury judge align
  jury judge align --judge local --criterion intent --max-items 100`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			actor, err := f.actor(cmd)
			if err != nil {
				return err
			}
			first, err := app.Align(actor.Study.As(f.as), f.Options) // no guess at the name
			if err != nil {
				return err
			}
			return app.Run(cmd.Context(), first)
		},
	}
	f.add(cmd)
	f.addSize(cmd)
	addAsFlag(cmd, &f.as)
	return cmd
}
