package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/wholefile"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/tui/screen"
)

func init() { register(groupResults, reportCommand) }

type reportFlags struct {
	resultsFlags
	format, output, by string
	gate               bool
	disagreements      int
}

func reportCommand() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report [PATH]",
		Short: "Write the results as text, JSON, Markdown or HTML",
		Long: `Writes how well raters agree, what they disagree on, and which model is ahead.
` + labelsFileHelp + `
Items that you have yet to label are counted but not listed, and models are hidden until you are done.`,
		Example: `  jury report
  jury report -o report.html
  jury report --by language --round 2
  jury report labels.csv --scale 1..5 --format json
  jury report labels.csv --verdicts judge.csv
  jury report --gate          # exits with 3 unless raters agree well enough`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, pathArg(args)) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", "", "the `FORMAT`: "+strings.Join(formatNames(), ", ")+" (default: as the file's name ends, else text)")
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`, not to standard output")
	flags.BoolVar(&f.gate, "gate", false, "exit with status 3 unless every criterion and judge passes its gate")
	flags.StringVar(&f.by, "by", "", "also report on each value of a `FIELD`: metadata, model, round or version")
	flags.IntVar(&f.disagreements, "disagreements", 0, "list `N` disagreements for each criterion (default: 10; HTML 1000; JSON all)")
	f.add(cmd)
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func formatNames() (names []string) {
	for _, format := range render.Formats() {
		names = append(names, format.Name)
	}
	return names
}

func (f *reportFlags) chooseFormat(cmd *cobra.Command) (render.Format, error) {
	formats, ending := render.Formats(), strings.ToLower(filepath.Ext(f.output))
	if f.format != "" {
		ending = "." + strings.ToLower(f.format)
	}
	at := slices.IndexFunc(formats, func(format render.Format) bool {
		return ending == "."+format.Name || slices.Contains(format.Extensions, ending)
	})
	format := formats[max(at, 0)]
	if cmd.Flags().Changed("disagreements") {
		format.Disagreements = f.disagreements
	}
	switch {
	case at < 0 && f.format != "":
		return format, usageError("jury does not write a report as %q; give --format %s", f.format, strings.Join(formatNames(), "|"))
	case f.format == "" && slices.Contains([]string{".pdf", ".docx", ".xlsx", ".csv"}, ending):
		return format, usageError("jury does not write a report as %s; name a file that ends in .html, .md, .json or .txt", ending)
	case f.disagreements < 0:
		return format, usageError("--disagreements takes a number of 0 or more")
	}
	return format, nil
}

func (f *reportFlags) run(cmd *cobra.Command, path string) error {
	format, err := f.chooseFormat(cmd)
	if err != nil {
		return err
	}
	for _, input := range append([]string{path, f.file.Items, f.rubric, filepath.Join(path, study.LabelsFile)}, f.verdicts...) {
		if isSameFile(input, f.output) {
			return usageError("the report would overwrite %s, which it is made from; give -o another name", f.output)
		}
	}
	source, err := f.open(cmd, path)
	if err != nil {
		return err
	}
	data, options, err := source(false)
	if err != nil {
		return err
	}
	options.By = f.by
	r, err := report.Build(data, options)
	if err != nil {
		return err
	}
	write := func(out io.Writer) error { return format.Write(out, r, format.Disagreements) }
	if f.output == "" || f.output == "-" {
		if format.Name == "text" {
			format.Write = textWidth(cmd.OutOrStdout()).Write
		}
		err = write(cmd.OutOrStdout())
	} else if err = wholefile.Write(f.output, write); err == nil {
		printLines(cmd, []string{"Wrote " + f.output})
	}
	if err != nil {
		return err
	}
	if withheld := r.Withheld(); withheld != "" {
		printLines(cmd, []string{withheld, "  To see it all, finish labeling, or add --unblind, which is recorded."})
	}
	if f.gate && (!r.Passed() || r.FailingJudges() != nil) {
		return gateFailure(r)
	}
	return nil
}

// textWidth is the usual one, but on a terminal too narrow for it.
func textWidth(stream io.Writer) render.Columns {
	if file, ok := stream.(*os.File); ok {
		if width, _, err := term.GetSize(file.Fd()); err == nil && width >= screen.MinWidth {
			return min(render.Columns(width), render.UsualColumns)
		}
	}
	return render.UsualColumns
}

func isSameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errors.Join(errA, errB) == nil && os.SameFile(first, second)
}

func gateFailure(r *report.Report) error {
	var outcomes []string
	advice := r.Verdict().Advice
	ids := map[metrics.Outcome][]string{}
	for i, c := range r.Failing() {
		if ids[c.Gate.Outcome] = append(ids[c.Gate.Outcome], c.ID); i == 0 {
			advice = c.Verdict().Advice
		}
	}
	for _, outcome := range []metrics.Outcome{metrics.NotMet, metrics.Undecided} {
		if n := len(ids[outcome]); n > 0 {
			outcomes = append(outcomes, report.List(ids[outcome], 6)+map[bool]string{true: " is ", false: " are "}[n == 1]+string(outcome))
		}
	}
	if outcomes = append(outcomes, r.FailingJudges()...); r.Passed() {
		advice = "see the report's Judges section"
	}
	return exit{exitGate, problem.New("the gate is not passed: %s", cmp.Or(report.List(outcomes, 4), "there are no labels")).Fix("%s", advice)}
}
