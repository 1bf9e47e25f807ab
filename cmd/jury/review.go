package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/study"
	reviewscreen "github.com/jury/jury/tui/review"
	"github.com/jury/jury/tui/screen"
)

func init() { register(groupResults, reviewCommand) }

type reviewFlags struct {
	as      string
	unblind bool
	filter  review.Filter
	screen  reviewscreen.Options
}

func reviewCommand() *cobra.Command {
	var f reviewFlags
	cmd := &cobra.Command{
		Use:   "review [PATH]",
		Short: "Walk through disagreements and settle them",
		Long: `Lists the disagreements and flagged items, widest first. Open one to see every label and note, comment, settle
it, name the cause, or sharpen the rubric from it. Blind labels stay as they were.

Items that you have yet to label are counted but not listed.`,
		Example: `  jury review
  jury review --round 2 --criterion intent
  jury review --show flagged`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(reviewscreen.Shows, f.screen.Filter.Show) {
				return usageError("--show is one of %s, not %q", strings.Join(reviewscreen.Shows, ", "), f.screen.Filter.Show)
			}
			if path := pathArg(args); pack.Is(path) {
				return f.reviewPack(cmd, path)
			}
			return f.reviewStudy(cmd, pathArg(args))
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addAsFlag(cmd, &f.as)
	flags.StringVar(&f.screen.Filter.Show, "show", reviewscreen.Shows[0], "which cases: `"+strings.Join(reviewscreen.Shows, "|")+"`")
	flags.StringVar(&f.screen.Filter.Criterion, "criterion", "", "only the cases of the criterion with this `ID`")
	flags.StringVar(&f.screen.Filter.Rater, "rater", "", "only the cases that the rater of this `NAME` labeled")
	flags.IntVar(&f.filter.Round, "round", 0, "only the labels of round `N`")
	flags.Var(whereFlag{&f.filter.Where}, "where", "only the items with this metadata")
	flags.BoolVar(&f.unblind, "unblind", false, "list the items that you have yet to label too; this is recorded")
	return cmd
}

func (f *reviewFlags) reviewPack(cmd *cobra.Command, path string) error {
	if f.unblind || f.filter.Round != 0 || f.filter.Where != nil {
		return usageError("--unblind, --round and --where need the study, and this is a pack")
	}
	return runPack(cmd, path, f.as, func(p *pack.File) (screen.Screen, error) { return app.ReviewPack(p, f.screen) })
}

func (f *reviewFlags) reviewStudy(cmd *cobra.Command, dir string) error {
	s, err := openStudy(cmd, dir)
	if err != nil {
		return err
	}
	if rubric, _ := s.Rubric(); f.screen.Filter.Criterion != "" && rubric.Criterion(f.screen.Filter.Criterion) == nil {
		return problem.New("the rubric has no criterion %q", f.screen.Filter.Criterion).Fix("it has %s", strings.Join(rubric.IDs(), ", "))
	}
	reviewing, err := app.AsRater(s, f.as, func(actor *study.Actor) (screen.Screen, error) {
		source, err := review.For(actor, f.filter, f.unblind)
		return app.ReviewOf(actor, source, f.screen), err
	})
	if err != nil {
		return err
	}
	return app.Run(cmd.Context(), reviewing)
}
