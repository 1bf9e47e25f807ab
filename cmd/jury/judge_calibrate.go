package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
)

func judgeCalibrateCommand() *cobra.Command {
	var f judgeFlags
	var gate, reuse bool
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Say whether a judge can be trusted, and fit its correction",
		Long: `Asks each judge about the items that people have labeled, sets its verdicts against their consensus, and fits a
linear correction. It writes judge_config.yaml, llm_labels.jsonl, report.json and report.html into the study.

Run again, it asks the judge afresh, since a model can change under the same name, and takes in new labels. It shows
the trend, and alerts if agreement is under the gate, the scores have shifted, or recalibration is overdue.`,
		Example: `  jury judge calibrate
  jury judge calibrate --gate           # exits with 3 on an alert, or a gate that is not passed
  jury judge calibrate --reuse --gate   # the same, without asking again what was asked before`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			panel, err := f.open(cmd)
			if err != nil {
				return err
			}
			calibration, err := calibrate.Begin(panel, f.Options, reuse)
			if err != nil {
				return err
			}
			if err := f.carryOut(cmd, calibration.Plan); err != nil || f.dryRun {
				return err
			}
			outcome, err := calibration.Finish(app.StudyLabels(panel.Actor))
			if err != nil {
				return err
			}
			printLines(cmd, []string{calibrate.Written, ""})
			printBlocks(cmd.OutOrStdout(), append(outcome.Blocks(), outcome.Summary()...))
			if objections := outcome.Objections(); gate && len(objections) > 0 {
				return exit{exitGate, problem.New("the gate is not passed:\n  %s", strings.Join(objections, "\n  "))}
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&gate, "gate", false, "exit with status 3 on any alert, or unless every judge passes its gate")
	cmd.Flags().BoolVar(&reuse, "reuse", false, "keep the last calibration's verdicts, and so its date; ask only about new labels")
	f.add(cmd)
	f.addDryRun(cmd)
	f.addSize(cmd)
	addAsFlag(cmd, &f.as)
	return cmd
}

func printBlocks(out io.Writer, blocks []report.Block) {
	for _, line := range render.Lines(blocks, int(textWidth(out))) {
		fmt.Fprintln(out, line)
	}
}
