package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/visible"
)

func init() { register(groupStudy, initCommand) }

func initCommand() *cobra.Command {
	var src ingest.Source
	var rubric string
	var pilot uint
	cmd := &cobra.Command{
		Use:   "init DIR FILE... --rubric NAME|FILE",
		Short: "Make a study from files of responses",
		Long: `Makes a study in DIR from files of responses, and from files of labels or verdicts if you have any.
If anything is wrong with them, nothing is left behind.

` + fieldsHelp,
		Example: `  jury init study responses.jsonl --rubric quality
  jury init study responses.csv labels.csv --rubric my-rubric.yaml --pilot 20
  jury init study label-studio-export.json --rubric infer
  jury init study model_answer/*.jsonl --rubric preference --pairs
  jury init study log.json --rubric answer --prompt case.question --response run.text`,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) < 2:
				return problem.New("init needs a folder to make, and a file of responses").Fix("as in: jury init study responses.jsonl --rubric quality")
			case rubric == "":
				return problem.New("init needs a rubric").Fix("add --rubric NAME, from those of jury rubric list, or --rubric FILE")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			src.Paths = args[1:]
			if _, err := createStudy(cmd, dir, rubric, int(pilot), &src); err != nil {
				return err
			}
			next := "jury label"
			if filepath.Clean(dir) != "." {
				next += " " + visible.ShellWord(dir)
			}
			printLines(cmd, []string{"The study is ready. Start with: " + next})
			return nil
		},
	}
	cmd.Flags().StringVar(&rubric, "rubric", "", "a built-in rubric (see: jury rubric list), a YAML file, or infer to take it from the labels: `NAME|FILE`")
	cmd.Flags().UintVar(&pilot, "pilot", 0, "put only `N` random items in round 1")
	addSourceFlags(cmd, &src, dataset.Items|dataset.Labels)
	return cmd
}
