package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
)

const fieldsHelp = `Files may be JSONL, JSON, CSV, TSV, xlsx or Parquet, gzipped or not, or - for standard input; or the output of
promptfoo, Inspect, lm-evaluation-harness, MT-Bench, Arena-Hard or Label Studio. Usual field names are recognised.
A FIELD is a column, a path such as choices.0.text, @file for the file's name, or none.`

// addSourceFlags adds the flags that say how to read files of these kinds.
func addSourceFlags(cmd *cobra.Command, src *ingest.Source, kinds dataset.Kind) {
	flags, options, fields := cmd.Flags(), &src.Options, &src.Options.Fields
	flags.SortFlags = false
	flags.StringSliceVar(&fields.ID, "id", nil, "the `FIELD` with the item's id; several are joined")
	if kinds&dataset.Items != 0 {
		flags.StringSliceVar(&fields.Prompt, "prompt", nil, "the `FIELD` with the prompt or conversation; several are joined")
		flags.StringSliceVar(&fields.Response, "response", nil, "the `FIELD` with the response; several are a column per model")
		flags.StringVar(&fields.Model, "model", "", "the `FIELD` that names the model")
		flags.StringVar(&fields.ResponseA, "response-a", "", "the `FIELD` with a pair's first response")
		flags.StringVar(&fields.ResponseB, "response-b", "", "the `FIELD` with a pair's second response")
		flags.StringVar(&fields.ModelA, "model-a", "", "the `FIELD` that names a pair's first model")
		flags.StringVar(&fields.ModelB, "model-b", "", "the `FIELD` that names a pair's second model")
		flags.StringVar(&fields.Context, "context", "", "the `FIELD` with what the model was given to work from")
		flags.StringVar(&fields.Reference, "reference", "", "the `FIELD` with a reference answer")
		flags.BoolVar(&src.Pairs, "pairs", false, "pair the models' responses to each prompt, for a preference rubric")
		flags.StringVar(&src.Baseline, "baseline", "", "pair each other model with this `MODEL` only")
		flags.StringVar(&options.Questions, "questions", "", "the `FILE` of questions for MT-Bench or Arena-Hard answers")
		cmd.MarkFlagsRequiredTogether("response-a", "response-b")
		cmd.MarkFlagsMutuallyExclusive("response", "response-a")
	}
	if kinds&(dataset.Items|dataset.Verdicts) != 0 {
		flags.IntVar(&options.Turn, "turn", 0, "take turn `N` of MT-Bench conversations (default: the last)")
	}
	if kinds&(dataset.Labels|dataset.Verdicts) != 0 {
		who := "rater"
		if kinds&dataset.Labels == 0 {
			who = "judge"
		}
		flags.StringVar(&fields.Rater, who, "", "the `FIELD` that names the "+who)
		flags.StringSliceVar(&fields.Raters, who+"s", nil, "a `FIELD` for each "+who+", holding their values")
		flags.StringVar(&options.Name, "name", "", "the "+who+"'s `NAME`, if no field gives it (default: the file's name)")
		flags.StringVar(&fields.Value, "value", "", "the `FIELD` with the value")
		flags.StringToStringVar(&options.Values, "values", nil, "what the file's values stand for, as `FROM=TO` pairs: 1=a,2=b,0=tie")
		flags.StringVar(&fields.Criterion, "criterion-field", "", "the `FIELD` that names the criterion")
		flags.StringVar(&options.Criterion, "criterion", "", "the criterion's `ID`, if no field gives it")
	}
	flags.StringToStringVar(&src.Rename, "rename", nil, "the rubric's names for the file's criteria, as `FROM=TO` pairs; FROM=none leaves one out")
	flags.StringVar(&options.Records, "records", "", "the `PATH` to the list of records in a JSON document")
	flags.StringVar(&options.Sheet, "sheet", "", "the `NAME` of a workbook's sheet (default: the first with data)")
	flags.StringVar(&options.Encoding, "encoding", "", "the text's `ENCODING`, such as windows-1252 (default: UTF-8, or UTF-16)")
}

// sourceResponses tells whether src.Paths hold single responses (1) or pairs (2).
func sourceResponses(cmd *cobra.Command, src *ingest.Source) (int, error) {
	offerPicker(cmd, src)
	return src.Responses()
}

// offerPicker lets someone at a terminal pick unclear fields. A script gets the error that lists them.
func offerPicker(cmd *cobra.Command, src *ingest.Source) {
	if !app.Interactive() || !isTerminal(os.Stdin) {
		return
	}
	src.Pick = func(unclear *dataset.Unclear) (dataset.Fields, error) {
		picked, err := app.PickFields(cmd.Context(), unclear)
		if err == nil {
			printLines(cmd, []string{"To read such a file without being asked, add: " + fieldFlags(picked)})
		}
		return picked, err
	}
}

// fieldFlags spells the fields of items as a shell would take them.
func fieldFlags(f dataset.Fields) string {
	var flags []string
	add := func(flag string, names ...string) {
		for _, name := range names {
			if strings.Contains(name, ",") && (flag == "id" || flag == "prompt" || flag == "response") {
				name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"` // these flags are read as CSV
			}
			if name != "" {
				flags = append(flags, "--"+flag, visible.ShellWord(name))
			}
		}
	}
	add("id", f.ID...)
	add("prompt", f.Prompt...)
	add("response", f.Response...)
	add("response-a", f.ResponseA)
	add("response-b", f.ResponseB)
	add("model", f.Model)
	add("context", f.Context)
	add("reference", f.Reference)
	return strings.Join(flags, " ")
}

// inferRubric stands in place of a rubric's name.
const inferRubric = "infer"

// createStudy makes a study in dir from src.Paths and a built-in rubric or a file, and says what it read.
func createStudy(cmd *cobra.Command, dir, rubric string, pilot int, src *ingest.Source) (s *study.Study, err error) {
	err = runImport(cmd, src, func(ctx context.Context) (result *ingest.Result, err error) {
		var yaml []byte
		if rubric == inferRubric {
			yaml, err = src.InferRubric()
		} else {
			_, yaml, err = rubrics.Load(rubric)
		}
		if err == nil {
			s, result, err = ingest.Create(ctx, dir, yaml, pilot, src)
		}
		return result, err
	})
	if err == nil && rubric == inferRubric {
		printLines(cmd, []string{"The rubric is inferred from the labels: check " + filepath.Join(dir, study.RubricFile)})
	}
	return s, err
}

// runImport lets an interrupt undo the import, and says what was read.
func runImport(cmd *cobra.Command, src *ingest.Source, do func(context.Context) (*ingest.Result, error)) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	offerPicker(cmd, src)
	bar := newProgressBar(cmd.ErrOrStderr())
	src.Progress = bar.show
	result, err := do(ctx)
	bar.clear()
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; nothing was imported")
	} else if err != nil {
		return err
	}
	printLines(cmd, result.Lines())
	return nil
}

func printLines(cmd *cobra.Command, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(cmd.ErrOrStderr(), visible.Line(line))
	}
}
