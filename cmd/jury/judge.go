package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
)

func init() {
	register(groupResults, func() *cobra.Command {
		return parent("judge", "Run LLM judges, and check them against people",
			judgeRunCommand(), judgeCalibrateCommand(), judgeAlignCommand(), judgeScoreCommand())
	})
}

// judgeFlags are what the judge commands share.
type judgeFlags struct {
	judge.Options
	as     string
	dryRun bool
}

func (f *judgeFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&f.Judges, "judge", nil, "only the judge of this `NAME`; may be repeated")
	flags.StringSliceVar(&f.Criteria, "criterion", nil, "only the criterion of this `ID`; may be repeated")
	flags.IntVar(&f.Concurrency, "concurrency", 0, "make `N` calls at a time (default: the judge's concurrency)")
	flags.BoolVar(&f.RetryFailed, "retry-failed", false, "ask again where a reply was refused, cut short or unreadable")
}

func (f *judgeFlags) addDryRun(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "show the prompts and the number of calls, and make none")
}

func (f *judgeFlags) addSize(cmd *cobra.Command) {
	cmd.Flags().IntVarP(&f.Samples, "samples", "k", 0, "take `K` samples of each verdict (default: the judge's k_samples)")
	cmd.Flags().IntVar(&f.MaxItems, "max-items", 0, "judge at most `N` items (default: the judge's max_items)")
}

func (f *judgeFlags) actor(cmd *cobra.Command) (*study.Actor, error) {
	if err := f.Check(); err != nil {
		return nil, usageError("%w", err)
	}
	s, err := openStudy(cmd, ".")
	if err != nil {
		return nil, err
	}
	return s.Local(f.as)
}

func (f *judgeFlags) open(cmd *cobra.Command) (*judge.Panel, error) {
	actor, err := f.actor(cmd)
	if err != nil {
		return nil, err
	}
	return judge.Open(actor)
}

// carryOut runs a plan with a progress bar and says how it went, or with --dry-run only shows it.
func (f *judgeFlags) carryOut(cmd *cobra.Command, plan *judge.Plan) error {
	for _, warning := range plan.Warnings {
		printLines(cmd, []string{"warning: " + warning})
	}
	if f.dryRun {
		return showPlan(cmd.OutOrStdout(), plan)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	done := make(chan error)
	go func() { done <- plan.Run(ctx) }()
	err := followPlan(cmd.ErrOrStderr(), plan, done)
	if progress := plan.Progress(); err == nil || progress.Done > 0 {
		printLines(cmd, progress.Lines())
	}
	if errors.Is(err, context.Canceled) {
		return problem.New("interrupted").Fix("finished calls are kept; run the command again to go on")
	}
	return err
}

// followPlan draws a bar in a terminal, and elsewhere writes a line now and then.
func followPlan(out io.Writer, plan *judge.Plan, done <-chan error) error {
	every, terminal := 30*time.Second, isTerminal(out)
	if terminal {
		every = 100 * time.Millisecond
		defer fmt.Fprint(out, "\r"+ansi.EraseLineRight)
	}
	ticks := time.NewTicker(every)
	defer ticks.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-ticks.C:
		}
		progress := plan.Progress()
		line := visible.Line(progress.String())
		if !terminal {
			fmt.Fprintln(out, line)
			continue
		}
		const width = 12
		full := width * progress.Done / max(progress.Total, 1)
		bar := strings.Repeat("━", full) + strings.Repeat("─", width-full)
		fmt.Fprint(out, "\r"+ansi.Truncate(bar+" "+line, 79, "…")+ansi.EraseLineRight)
	}
}

func showPlan(out io.Writer, plan *judge.Plan) error {
	bound := ""
	for _, job := range plan.Jobs {
		request, err := plan.Preview(job)
		if err != nil {
			return err
		}
		calls := dataset.Count(job.Calls(), "call")
		if when := job.Criterion.Condition(); when != "" {
			calls, bound = "up to "+calls+", where "+when, "up to "
		}
		text := fmt.Sprintf("== %s on %s, version %s: %s, %s\n-- system\n%s\n-- user\n%s\n", job.Judge.Name, job.Criterion.ID,
			job.Version.Version, dataset.Count(len(job.Items), "item"), calls, request.System, request.User)
		if request.Schema != nil {
			text += fmt.Sprintf("-- schema\n%s\n", request.Schema)
		}
		fmt.Fprintln(out, visible.Text(text))
	}
	progress := plan.Progress()
	_, err := fmt.Fprintf(out, "Would make %s%s; %s finished before.\n", bound, dataset.Count(progress.Total, "call"), dataset.Count(progress.Reused, "call"))
	return err
}
