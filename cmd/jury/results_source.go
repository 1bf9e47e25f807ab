package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

const labelsFileHelp = `PATH is a study, or a labels file: a row per label (item, rater, criterion, value), a column per rater, or
records with human_scores and rater_ids. Without --scale, --levels or --rubric, jury infers each scale and says so.`

// resultsFlags are what report and results share: whose results, of what, and which part.
type resultsFlags struct {
	as        string
	unblind   bool
	filter    report.Filter
	where     []string
	without   []string
	consensus string
	verdicts  []string

	file          report.FileOptions
	scale, rubric string
	levels        []string
	forFiles      *pflag.FlagSet
}

func (f *resultsFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	addAsFlag(cmd, &f.as)
	flags.BoolVar(&f.unblind, "unblind", false, "show models and items although you have blind work open; this is recorded")
	flags.IntVar(&f.filter.Round, "round", 0, "only the labels of round `N`")
	flags.IntVar(&f.filter.Version, "rubric-version", 0, "only the labels given under version `N` of the rubric")
	flags.StringArrayVar(&f.where, "where", nil, "only the items with this metadata, as `FIELD=VALUE`")
	flags.StringSliceVar(&f.without, "without", nil, "leave out these `RATERS`, this once")
	flags.StringVar(&f.consensus, "consensus", "", "`METHOD`: mean, median, majority, dawid-skene or a rater's name (default: the study's)")
	flags.StringArrayVar(&f.verdicts, "verdicts", nil, "a `FILE` of judges' verdicts (item, judge, criterion, value) to set against the labels")

	f.forFiles = pflag.NewFlagSet("", pflag.ContinueOnError)
	file, options := f.forFiles, &f.file.Dataset
	file.SortFlags = false
	file.StringVar(&f.scale, "scale", "", "a labels file's `RANGE`, such as 1..5 or 0..100")
	file.StringSliceVar(&f.levels, "levels", nil, "a labels file's `LEVELS`, lowest first, such as bad,okay,good")
	file.StringVar(&f.rubric, "rubric", "", "a labels file's rubric: a built-in `NAME` or a file")
	file.StringVar(&f.file.Items, "items", "", "a `FILE` with the text, models and metadata of a labels file's items")
	file.StringSliceVar(&options.Fields.ID, "id", nil, "the `FIELD` with the item's id; several are joined")
	file.StringVar(&options.Fields.Rater, "rater", "", "the `FIELD` that names the rater")
	file.StringSliceVar(&options.Fields.Raters, "raters", nil, "a `FIELD` for each rater, holding their values")
	file.StringVar(&options.Fields.Criterion, "criterion-field", "", "the `FIELD` that names the criterion")
	file.StringVar(&options.Fields.Value, "value", "", "the `FIELD` with the value")
	file.StringToStringVar(&options.Values, "values", nil, "what the file's values stand for, as `FROM=TO` pairs: 1=a,2=b,0=tie")
	file.StringVar(&options.Records, "records", "", "the `PATH` to the list of records in a JSON document")
	file.StringVar(&options.Sheet, "sheet", "", "the `NAME` of a workbook's sheet")
	file.StringVar(&options.Encoding, "encoding", "", "the text's `ENCODING`, such as windows-1252")
	flags.AddFlagSet(file)
	cmd.MarkFlagsMutuallyExclusive("scale", "levels", "rubric")
}

// open checks the flags, and returns how to read the labels at path.
func (f *resultsFlags) open(cmd *cobra.Command, path string) (report.Source, error) {
	for _, pair := range f.where {
		field, err := record.ParseField(pair)
		if err != nil {
			return nil, usageError("--where: %w", err)
		}
		f.filter.Where = append(f.filter.Where, field)
	}
	if filepath.Base(path) == study.LabelsFile {
		path = filepath.Dir(path)
	}
	open := f.openFile
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		open = f.openStudy
	}
	read, err := open(cmd, path)
	if err == nil && f.verdicts != nil {
		read, err = f.withVerdicts(cmd, read)
	}
	return func(unblind bool) (*report.Data, report.Options, error) {
		data, options, err := read(unblind || f.unblind)
		if err == nil && f.consensus != "" {
			err = data.CheckConsensus(f.consensus)
		}
		for i := 0; err == nil && i < len(f.without); i++ {
			err = data.LeaveOut(f.without[i])
		}
		options.Filter, options.Settings.Consensus = f.filter, cmp.Or(f.consensus, options.Settings.Consensus)
		return data, options, err
	}, err
}

func (f *resultsFlags) openStudy(cmd *cobra.Command, dir string) (source report.Source, err error) {
	f.forFiles.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = usageError("--%s is for a labels file, and %s is a folder", flag.Name, dir)
		}
	})
	if err != nil {
		return nil, err
	}
	s, err := openStudy(cmd, dir)
	if err != nil {
		return nil, err
	}
	actor, err := s.Local(f.as)
	return app.StudyLabels(actor), err
}

func (f *resultsFlags) openFile(cmd *cobra.Command, path string) (source report.Source, err error) {
	var levels rubrics.Criterion
	switch {
	case f.rubric != "":
		if f.file.Rubric, _, err = rubrics.Load(f.rubric); err != nil {
			return nil, err
		}
	case f.scale != "":
		f.file.Levels = &levels
		if levels, err = rubrics.NewScale("", f.scale); err != nil {
			return nil, usageError("--scale: %w, as in 1..5", err)
		}
	case f.levels != nil:
		f.file.Levels = &levels
		if levels, err = rubrics.NewCriterion("", rubrics.Scale, f.levels...); err != nil {
			return nil, usageError("--levels: %w", err)
		}
		for i, level := range levels.LevelValues() {
			if level == "" || slices.ContainsFunc(levels.LevelValues()[:i], func(other string) bool { return strings.EqualFold(other, level) }) {
				return nil, usageError("--levels: the level %q is empty or comes twice", level)
			}
		}
	}
	f.file.Dataset.Stdin = cmd.InOrStdin()
	return func(bool) (*report.Data, report.Options, error) {
		data, err := report.FromFile(path, f.file)
		return data, report.Options{Settings: settings.Default()}, err
	}, nil
}
