package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/upkeep"
	"github.com/jury/jury/internal/wholefile"
	"github.com/jury/jury/store"
)

func init() { register(groupStudy, checkCommand) }

func checkCommand() *cobra.Command {
	var repair bool
	var salvageTo string
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Verify the study, and say what to do about damage",
		Long:  "Reads every record against its checksum and against the others. It changes nothing, unless asked to repair.",
		Example: `  jury check
  jury check --repair
  jury check --salvage saved.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if salvageTo != "" {
				return salvage(cmd, salvageTo)
			}
			if repair {
				// Damage that this cannot mend is reported by the check.
				if mended, err := upkeep.Repair("."); mended && err != nil {
					return err
				} else if mended {
					printLines(cmd, []string{"Rebuilt the index. Restart any jury that is running on this study."})
				}
			}
			return check(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "rebuild a damaged index from the log")
	cmd.Flags().StringVar(&salvageTo, "salvage", "", "write every label that can still be read to a CSV `FILE`")
	cmd.MarkFlagsMutuallyExclusive("repair", "salvage")
	return cmd
}

func check(out io.Writer) error {
	findings, err := upkeep.Check(".")
	faults := 0
	for _, f := range findings {
		if f.Fault == nil {
			fmt.Fprintf(out, "ok     %s: %s\n", f.File, f.Holds)
			continue
		}
		faults++
		remedy := problem.Remedy(f.Fault)
		switch {
		case !errors.Is(f.Fault, store.ErrDamaged):
		case f.File == study.LabelsFile:
			remedy = "keep this file, and save what can be read with: jury check --salvage saved.csv\n" +
				"        then restore a backup with: jury restore FILE DIR, and import saved.csv into it"
		default:
			remedy = "move this file away, and run the judges again or take it from a backup; no label is in it"
		}
		printProblem(out, "FAULT  ", f.Fault, remedy)
	}
	if faults > 0 {
		return fmt.Errorf("found %s", dataset.Count(faults, "fault"))
	}
	return err
}

func salvage(cmd *cobra.Command, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return problem.New("is there already").At(path, 0).Fix("name a new file")
	}
	snapshot, lost, err := store.Salvage(study.LabelsFile)
	if err != nil {
		return problem.New("nothing can be salvaged: %w", err).Fix("restore a backup with: jury restore FILE DIR")
	}
	rows := 0
	err = wholefile.Write(path, func(out io.Writer) (err error) {
		rows, err = export.Target{Out: out, Format: "csv"}.Labels(record.NewLedger(snapshot))
		return err
	})
	if err == nil {
		printLines(cmd, []string{fmt.Sprintf("Wrote %s to %s. %s could not be read.", dataset.Count(rows, "label"), path, dataset.Count(lost, "event"))})
	}
	return err
}
