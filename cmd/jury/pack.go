package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/screen"
)

func init() { register(groupTeam, packCommand) }

func packCommand() *cobra.Command {
	var order pack.Order
	var path, format string
	var size uint
	var days uint16
	var recall bool
	cmd := &cobra.Command{
		Use:   "pack --for NAME -o FILE",
		Short: "Write a rater's queue to one file, for work offline",
		Long: `Writes one file with a rater's blind queue, and the open disagreements on items that they have labeled.
It holds no model name, id, metadata or verdict. They work on it with jury label FILE and jury review FILE, or
in a spreadsheet if it is a workbook, and you bring it back with jury merge. Meanwhile its items are leased to them.`,
		Example: `  jury pack --for ana -o ana.pack
  jury pack --for dr-lee --size 50 -o lee.xlsx
  jury pack --for ana --recall`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			isWorkbook := strings.EqualFold(filepath.Ext(path), ".xlsx")
			order.Workbook = strings.EqualFold(format, "xlsx") || format == "" && isWorkbook
			switch {
			case format != "" && !order.Workbook && !strings.EqualFold(format, "pack"):
				return usageError("a pack's --format is pack or xlsx, not %q", format)
			case path == "-":
				return usageError("a pack needs a file: add -o FILE")
			case days == 0, size == 0 && cmd.Flags().Changed("size"):
				return usageError("--size and --days take a number of 1 or more")
			}
			s, err := openStudy(cmd, ".")
			if err != nil {
				return err
			} else if recall {
				return recallPacks(cmd, s, order.Rater)
			}
			order.Size, order.Lease = int(min(size, math.MaxInt32)), time.Duration(days)*24*time.Hour
			contents, err := pack.Write(s, path, order)
			if err == nil {
				printLines(cmd, packLines(path, order, contents))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&order.Rater, "for", "", "the rater's `NAME`")
	flags.StringVarP(&path, "output", "o", "", "the `FILE` to write")
	flags.StringVar(&format, "format", "", "`pack|xlsx` (default: xlsx if the file's name ends so)")
	flags.UintVar(&size, "size", 0, "only the next `N` items of their queue")
	flags.Uint16Var(&days, "days", 14, "lease the items for `N` days; a later merge still counts")
	flags.BoolVar(&order.NoReview, "no-review", false, "leave out the disagreements, so that the rater sees nobody else's labels")
	flags.BoolVar(&recall, "recall", false, "return the items in the rater's packs to the queue, and write nothing")
	_ = cmd.MarkFlagRequired("for")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"pack", "xlsx"}, cobra.ShellCompDirectiveNoFileComp))
	cmd.MarkFlagsOneRequired("output", "recall")
	cmd.MarkFlagsMutuallyExclusive("output", "recall")
	return cmd
}

// runPack shows a screen on a pack, as its own rater.
func runPack(cmd *cobra.Command, path, as string, open func(*pack.File) (screen.Screen, error)) error {
	f, err := pack.Open(path)
	if err != nil {
		return err
	}
	if as != "" && record.RaterKey(as) != record.RaterKey(f.Rater) {
		return problem.New("this pack is %s's, and all that is done in it counts as theirs", f.Rater).At(path, 0).
			Fix("ask the study's lead for a pack of your own")
	}
	shown, err := open(f)
	if err == nil {
		err = app.Run(cmd.Context(), shown)
	}
	if err == nil {
		printLines(cmd, []string{"Your work is saved in " + path + ". Send that file back to the study's lead, now or when you are done."})
	}
	return err
}

func recallPacks(cmd *cobra.Command, s *study.Study, rater string) error {
	items, err := pack.Recall(s, rater)
	if err == nil {
		printLines(cmd, []string{"Returned " + dataset.Count(items, "item") + " to the queue. The packs can still be merged."})
	}
	return err
}

func packLines(path string, order pack.Order, c pack.Contents) []string {
	name := visible.ShellWord(filepath.Base(path))
	var holds, run []string
	if c.Items > 0 {
		holds = append(holds, fmt.Sprintf("%s to label (leased until %s)", dataset.Count(c.Items, "item"), c.Until.Local().Format("2 Jan 2006")))
		run = append(run, "jury label "+name)
	}
	if c.Cases > 0 {
		holds, run = append(holds, dataset.Count(c.Cases, "disagreement")+" to review"), append(run, "jury review "+name)
	}
	next := "They run: " + strings.Join(run, ", and ")
	if order.Workbook {
		next = "They fill it in with any spreadsheet program."
	}
	return []string{fmt.Sprintf("Wrote %s for %s: %s.", path, order.Rater, strings.Join(holds, " and ")), next, "When it is back, run: jury merge " + name}
}
