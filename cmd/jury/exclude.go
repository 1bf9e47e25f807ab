package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
)

func init() {
	register(groupStudy, func() *cobra.Command {
		cmd := parent("exclude", "Take a rater, item or import out of every figure, reversibly",
			excludeCommand(record.ExcludeRater, "NAME", "A rater's labels, flags and settlements", `ben --reason "clicked through"`),
			excludeCommand(record.ExcludeItem, "ID", "An item, which also leaves the raters' queues", `q17 --reason "response is cut off"`),
			excludeCommand(record.ExcludeImport, "NUMBER|FILE", "All that an import brought in", "old-labels.csv"),
		)
		cmd.Long = "Takes a careless rater, a broken item or a mistaken import out of every figure.\nNothing is deleted: --undo puts it back, and every report says what is excluded."
		cmd.Example = "  jury exclude rater ben\n  jury exclude rater ben --undo"
		return cmd
	})
}

func excludeCommand(topic, arg, short, example string) *cobra.Command {
	var as, reason string
	var undo bool
	cmd := &cobra.Command{
		Use:     topic + " " + arg,
		Short:   short,
		Long:    short + ": out of every figure until --undo. Every report says so.",
		Example: "  jury exclude " + topic + " " + example,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := openStudy(cmd, ".")
			if err != nil {
				return err
			}
			actor, err := s.Local(as)
			if err != nil {
				return err
			}
			x, changed, err := actor.Exclude(topic, args[0], reason, undo)
			if err != nil {
				return err
			}
			// It goes by the name that was typed: an item's id may give its model away.
			what, labels := topic+" "+args[0], report.Count(x.Labels, "label")
			var done string
			switch {
			case changed && undo:
				done = fmt.Sprintf("Put %s back, with %s.", what, labels)
			case changed:
				done = fmt.Sprintf("Excluded %s, with %s. To reverse this, add --undo.", what, labels)
			case undo:
				done = fmt.Sprintf("Nothing changed: %s is not excluded.", what)
			default:
				done = fmt.Sprintf("Nothing changed: %s is excluded already.", what)
			}
			printLines(cmd, []string{done})
			return nil
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "put it back")
	cmd.Flags().StringVar(&reason, "reason", "", "the `TEXT` that reports give as the reason")
	addAsFlag(cmd, &as)
	return cmd
}
