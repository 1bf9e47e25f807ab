package main

import (
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/upkeep"
	"github.com/jury/jury/internal/visible"
)

func init() {
	register(groupStudy, backupCommand)
	register(groupStudy, restoreCommand)
}

func backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the study into one file, while raters work",
		Long: `Writes a zip of the study as of one moment, and verifies it. It holds model names, verdicts and
the server's key, so keep it from raters.`,
		Example: "  jury backup ../backup.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := upkeep.Backup(".", args[0])
			if err == nil {
				printLines(cmd, []string{"Backed up. To get it back: jury restore " + visible.ShellWord(args[0]) + " DIR"})
			}
			return err
		},
	}
}

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "restore FILE DIR",
		Short:   "Unpack a backup into a new folder",
		Example: "  jury restore backup.zip restored",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := upkeep.Restore(args[0], args[1])
			if err == nil {
				printLines(cmd, []string{"Restored. See where it stands with: jury -C " + visible.ShellWord(args[1]) + " status"})
			}
			return err
		},
	}
}
