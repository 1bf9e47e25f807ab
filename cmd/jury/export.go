package main

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/dataset/export"
	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/internal/wholefile"
)

func init() {
	register(groupResults, func() *cobra.Command {
		return parent("export", "Write items, labels, consensus or verdicts to a file",
			exportItems(), exportLabels(), exportConsensus(), exportVerdicts(), exportPreferences(), exportCalibration())
	})
}

func exportItems() *cobra.Command {
	return exportCommand("jsonl", &cobra.Command{
		Use:     "items",
		Short:   "Every item, with its model and metadata",
		Long:    "Writes every item with its id, model and metadata, in a shape that jury imports again.",
		Example: "  jury export items -o items.jsonl",
	}, func(s *study.Study, to export.Target) (int, error) {
		heads, err := s.Heads()
		if err != nil {
			return 0, err
		}
		return to.Items(heads, s.Store.EachItem)
	})
}

func exportLabels() *cobra.Command {
	var wide bool
	cmd := exportCommand("csv", &cobra.Command{
		Use:   "labels",
		Short: "Every label that counts, with its note",
		Long: `Writes a row for each label: item, rater, criterion, value, note, round, rubric_version, blind, purpose,
seconds, time and the model. For agreement, keep the rows where blind is true and purpose is work:
a rater who changed an answer after seeing others' has a second row. Excluded work is left out.`,
		Example: `  jury export labels -o labels.csv
  jury export labels --wide -o labels.xlsx`,
	}, func(s *study.Study, to export.Target) (int, error) {
		ledger, err := s.Ledger()
		if err != nil {
			return 0, err
		} else if wide {
			return to.Wide(ledger.Items, export.BlindAnswers(ledger))
		}
		return to.Labels(ledger)
	})
	cmd.Flags().BoolVar(&wide, "wide", false, "a column per rater, with only their blind label of real work, from their last round")
	return cmd
}

func exportVerdicts() *cobra.Command {
	var wide bool
	cmd := exportCommand("csv", &cobra.Command{
		Use:   "verdicts",
		Short: "Every sample of the judges' current verdicts",
		Long: `Writes a row for each sample: item, judge, criterion, value, failure, rationale, the raw reply, and the judge's
version and model. A failed sample has an empty value. Only the version of each judge that reports show is written.`,
		Example: `  jury export verdicts -o verdicts.csv
  jury export verdicts --wide`,
	}, func(s *study.Study, to export.Target) (int, error) {
		series, err := verdicts.For(s.As("")).Current(verdicts.Detail(!wide))
		if err != nil {
			return 0, err
		}
		ledger, err := s.Ledger()
		if err != nil {
			return 0, err
		}
		for i := range series {
			series[i].Verdicts = slices.DeleteFunc(series[i].Verdicts, func(v record.Verdict) bool { return ledger.Excluded(v.Item) })
		}
		if wide {
			return to.Wide(ledger.Items, export.Votes(series))
		}
		return to.Verdicts(ledger.Items, series)
	})
	cmd.Flags().BoolVar(&wide, "wide", false, "a column per judge, with the most frequent value of its samples")
	return cmd
}

// exportCommand gives cmd the flags of every export, and has it run write.
func exportCommand(usual string, cmd *cobra.Command, write func(*study.Study, export.Target) (rows int, err error)) *cobra.Command {
	var format, path string
	formats := strings.Join(table.Formats, "|")
	cmd.Flags().StringVar(&format, "format", "", "`"+formats+"` (default: as the file's name ends, else "+usual+")")
	cmd.Flags().StringVarP(&path, "output", "o", "", "write to `FILE`, not to standard output")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(table.Formats, cobra.ShellCompDirectiveNoFileComp))
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ending := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
		if format == "" && !slices.Contains([]string{"", "txt"}, ending) {
			format = ending
		}
		to := export.Target{Out: cmd.OutOrStdout(), Format: strings.ToLower(cmp.Or(format, usual))}
		if !slices.Contains(table.Formats, to.Format) {
			return usageError("jury does not write %q; give --format %s", to.Format, formats)
		}
		s, err := openStudy(cmd, ".")
		if err != nil {
			return err
		}
		if path == "" || path == "-" {
			if to.Screen = isTerminal(to.Out); to.Screen && to.Format == "xlsx" {
				return usageError("a workbook needs a file: add -o FILE")
			}
			_, err := write(s, to)
			return err
		}
		rows := 0
		err = wholefile.Write(path, func(out io.Writer) (err error) {
			to.Out = out
			rows, err = write(s, to)
			return err
		})
		if err == nil {
			printLines(cmd, []string{"Wrote " + dataset.Count(rows, "row") + " to " + path})
		}
		return err
	}
	return cmd
}

func isTerminal(stream any) bool {
	file, ok := stream.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(file.Fd())
}
