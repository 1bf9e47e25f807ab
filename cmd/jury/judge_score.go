package main

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/score"
	"github.com/jury/jury/internal/wholefile"
)

type scoreFlags struct {
	judgeFlags
	source                        ingest.Source
	output, format, summary, pass string
	spotCheck                     int
}

func judgeScoreCommand() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score FILE...",
		Short: "Score new responses with a calibrated judge",
		Long: `Asks each calibrated judge about new responses, and writes raw and corrected scores, the composite, and each
model's mean or pass rate. A calibration that was made for another model, prompt or rubric is refused.

--spot-check adds a random few of them to the study as a new round. Once they are labeled, run the command again: it
makes no call twice, and combines both into an estimate whose interval holds however wrong the judge is.

On a terminal, items' scores are shown only with -o - or --format, so that you can still label them blind.

` + fieldsHelp,
		Example: `  jury judge score new.jsonl -o scores.csv
  jury judge score new.jsonl --spot-check 60
  jury judge score new.jsonl --pass 4 --summary summary.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.source.Paths = args
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write each item's scores to `FILE`, not to standard output")
	flags.StringVar(&f.format, "format", "", "`"+strings.Join(table.Formats, "|")+"` (default: as the file's name ends, else csv)")
	flags.StringVar(&f.summary, "summary", "", "also write the models' figures to `FILE`, as JSON")
	flags.StringVar(&f.pass, "pass", "", "also give the share of items at or above this `LEVEL` or score")
	flags.IntVar(&f.spotCheck, "spot-check", 0, "draw `N` of the items as a new round, equally many of each model")
	flags.IntVar(&f.MaxItems, "max-items", 0, "refuse more than `N` items (default: the judge's max_items)")
	f.add(cmd)
	f.addDryRun(cmd)
	addSourceFlags(cmd, &f.source, dataset.Items)
	return cmd
}

func (f *scoreFlags) target(cmd *cobra.Command) (export.Target, error) {
	to := export.Target{Out: cmd.OutOrStdout(), Format: strings.ToLower(cmp.Or(f.format, strings.TrimPrefix(filepath.Ext(f.output), "."), "csv"))}
	to.Screen = isTerminal(to.Out) && cmp.Or(f.output, "-") == "-"
	switch {
	case !slices.Contains(table.Formats, to.Format):
		return to, usageError("jury does not write %q; give --format %s", to.Format, strings.Join(table.Formats, "|"))
	case to.Screen && to.Format == "xlsx":
		return to, usageError("a workbook needs a file: add -o FILE")
	case f.spotCheck < 0:
		return to, usageError("--spot-check takes a number of items")
	case slices.ContainsFunc(f.source.Paths, func(path string) bool { return isSameFile(path, f.output) || isSameFile(path, f.summary) }):
		return to, usageError("the scores would overwrite the file that they are made from; give them another name")
	}
	return to, nil
}

func (f *scoreFlags) run(cmd *cobra.Command) error {
	to, err := f.target(cmd)
	if err != nil {
		return err
	}
	panel, err := f.open(cmd)
	if err != nil {
		return err
	}
	batch, err := score.Calibrated(panel, f.Options)
	if err != nil {
		return err
	}
	if err := batch.CheckPass(f.pass); err != nil {
		return exit{exitUsage, err}
	}
	offerPicker(cmd, &f.source)
	items, read, err := f.source.Items(cmd.Context())
	if err != nil {
		return err
	}
	printLines(cmd, read)
	if err := batch.Take(items, f.dryRun); err != nil {
		return err
	}
	if err := f.carryOut(cmd, batch.Plan); err != nil || f.dryRun {
		return err
	}
	if f.spotCheck > 0 {
		lines, err := batch.SpotCheck(f.source.Paths, f.spotCheck)
		if err != nil {
			return err
		}
		printLines(cmd, lines)
	}
	scores, err := batch.Scores()
	if err != nil {
		return err
	}
	return f.write(cmd, scores, to)
}

func (f *scoreFlags) write(cmd *cobra.Command, scores *score.Scores, to export.Target) error {
	summary, err := scores.Summary(f.pass)
	if err != nil {
		return err
	}
	words, rows := cmd.OutOrStdout(), 0
	switch {
	case cmp.Or(f.output, "-") != "-":
		if err = wholefile.Write(f.output, func(out io.Writer) (err error) {
			to.Out = out
			rows, err = scores.Write(to)
			return err
		}); err == nil {
			printLines(cmd, []string{"Wrote " + dataset.Count(rows, "row") + " to " + f.output})
		}
	case to.Screen && f.output+f.format == "":
		printLines(cmd, []string{"For each item's scores, add -o FILE."})
	default:
		words = cmd.ErrOrStderr()
		_, err = scores.Write(to)
	}
	if err == nil && f.summary != "" {
		err = wholefile.Write(f.summary, func(out io.Writer) error {
			encoder := json.NewEncoder(out)
			encoder.SetIndent("", "  ")
			return encoder.Encode(summary)
		})
	}
	if err == nil {
		printLines(cmd, []string{""})
		printBlocks(words, summary.Blocks())
	}
	return err
}
