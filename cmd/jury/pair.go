package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/screen"
)

func init() { register(groupTeam, pairCommand) }

type pairFlags struct {
	as          string
	raters      []string
	plan        pair.Plan
	detach, end bool
}

func pairCommand() *cobra.Command {
	var f pairFlags
	cmd := &cobra.Command{
		Use:   "pair",
		Short: "Calibrate together, live, on a handful of items",
		Long: `Joins the open pair session, or starts one. All see the same item and answer blind, and the answers are revealed
together. Then talk, vote again, settle or agree to differ. First votes stay the blind ones.

Raters join from other terminals with --as, from their home screen over SSH, or take turns here with --raters.
A new session takes clear high, middle and low items and ambiguous ones where earlier scores tell, else random ones.`,
		Example: `  jury pair --as ana
  jury pair --raters ana,ben
  jury pair --items q3,q17,q40
  jury pair --fresh --size 5 --detach`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("size") && f.plan.Size < 1 {
				return usageError("--size takes a number of 1 or more")
			}
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addAsFlag(cmd, &f.as)
	flags.StringSliceVar(&f.raters, "raters", nil, "those who take turns at this keyboard, as `A,B`")
	flags.IntVar(&f.plan.Size, "size", 0, fmt.Sprintf("draw `N` items (default %d)", pair.DefaultSize))
	flags.StringSliceVar(&f.plan.Items, "items", nil, "exactly these items, as `ID,...`")
	flags.Var(whereFlag{&f.plan.Where}, "where", "only the items with this metadata")
	flags.BoolVar(&f.plan.Fresh, "fresh", false, "only the items that nobody has been shown")
	flags.StringVar(&f.plan.Criterion, "criterion", "", "choose by the scores on the criterion with this `ID` (default: the first)")
	flags.Uint64Var(&f.plan.Seed, "seed", 0, "the `N` that decides the draw (default: a new one)")
	flags.BoolVar(&f.detach, "detach", false, "start a session for others, without joining it")
	flags.BoolVar(&f.end, "end", false, "end the open session; its answers are kept")
	cmd.MarkFlagsMutuallyExclusive("as", "raters")
	cmd.MarkFlagsMutuallyExclusive("raters", "detach", "end")
	for _, drawn := range []string{"size", "where", "fresh", "criterion", "seed"} {
		cmd.MarkFlagsMutuallyExclusive("items", "end", drawn)
	}
	return cmd
}

func (f *pairFlags) run(cmd *cobra.Command) error {
	s, err := openStudy(cmd, ".")
	if err != nil {
		return err
	}
	if len(f.raters) > 0 {
		f.as = f.raters[0]
	}
	actor, err := s.Local(f.as)
	switch {
	case err != nil:
		return err
	case f.end:
		if err = pair.End(actor); err == nil {
			printLines(cmd, []string{"Ended the pair session. Every answer is saved."})
		}
		return err
	case f.detach:
		if err = f.start(actor); err == nil {
			printLines(cmd, []string{"A pair session is open. Raters join from their home screen, or with: jury pair --as NAME"})
		}
		return err
	}
	return f.join(cmd, s)
}

func (f *pairFlags) join(cmd *cobra.Command, s *study.Study) error {
	if !app.Interactive() {
		return problem.New("a pair session needs a terminal, and the output is not one").Fix("to start one for others, add --detach")
	}
	var seat *pair.Seat
	pairing, err := app.AsRater(s, f.as, func(actor *study.Actor) (_ screen.Screen, err error) {
		if seat, err = pair.NewSeat(actor, f.raters...); err != nil {
			return nil, err
		}
		return app.PairAt(actor, seat), f.start(actor)
	})
	if err != nil {
		return err
	}
	if err = app.Run(cmd.Context(), pairing); err == nil && seat != nil {
		return seat.Leave() // after ctrl+c too
	}
	return err
}

// start makes do with the open session, unless the flags ask for particular items.
func (f *pairFlags) start(actor *study.Actor) error {
	err := pair.Start(actor, f.plan)
	switch {
	case !errors.Is(err, pair.ErrOpen):
		return err
	case reflect.DeepEqual(f.plan, pair.Plan{}):
		return nil
	}
	return problem.New("a pair session is open already, with items of its own").Fix("join it with jury pair, or end it with jury pair --end")
}
