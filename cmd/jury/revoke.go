package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/visible"
)

func init() { register(groupTeam, revokeCommand) }

func revokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "revoke NAME",
		Short: "End a rater's access, and their open sessions",
		Long: `Ends a rater's invitation and their open sessions, with no restart. The items that they held, in a session or
in a pack, return to the queue. Their labels stay.`,
		Example: "  jury revoke ben",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := openStudy(cmd, ".")
			if err != nil {
				return err
			}
			if err := s.Revoke(args[0]); err != nil {
				return err
			}
			printLines(cmd, []string{
				fmt.Sprintf("Revoked %s, and ended their sessions.", args[0]),
				"Their labels still count. To take them out: jury exclude rater " + visible.ShellWord(args[0]),
			})
			return nil
		},
	}
}
