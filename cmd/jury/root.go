package main

import (
	"errors"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
)

// version is set by release builds.
var version string

// The headings of the help text.
const (
	groupLabel   = "label"
	groupResults = "results"
	groupStudy   = "study"
	groupTeam    = "team"
)

type registration struct {
	group string
	build func() *cobra.Command
}

var commands []registration

// register adds a command. Each command's file calls it from init.
func register(group string, build func() *cobra.Command) {
	commands = append(commands, registration{group, build})
}

// rootCommand also returns whether a command got past its flags and arguments.
func rootCommand() (root *cobra.Command, started *bool) {
	started = new(bool)
	var dir string
	root = &cobra.Command{
		Use:   "jury",
		Short: "Blind human evaluation of language-model output",
		Long: `jury shows raters shuffled, anonymous responses beside a rubric, then tells you how well they
agree and what to discuss. A command works on the study in the current folder, or in -C DIR.`,
		Example: `  jury demo                     try it on a built-in study
  jury label responses.jsonl    start a study from a file, and label it
  jury results                  agreement, confusion and disagreements`,
		Version:       versionString(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			if *started = true; dir == "" {
				return nil
			}
			return os.Chdir(dir)
		},
	}
	addHome(root)
	root.PersistentFlags().StringVarP(&dir, "dir", "C", "", "run as if started in `DIR`")
	_ = root.MarkPersistentFlagDirname("dir")
	root.AddGroup(
		&cobra.Group{ID: groupLabel, Title: "Label:"},
		&cobra.Group{ID: groupResults, Title: "See the results:"},
		&cobra.Group{ID: groupStudy, Title: "Run a study:"},
		&cobra.Group{ID: groupTeam, Title: "Work as a team:"},
	)
	for _, c := range commands {
		command := c.build()
		command.GroupID = c.group
		root.AddCommand(command)
	}
	hideEmptyDefaults(root)
	return root, started
}

// hideEmptyDefaults keeps "(default [])" out of the help of flags that take pairs.
func hideEmptyDefaults(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "stringToString" {
			flag.DefValue = ""
		}
	})
	for _, child := range cmd.Commands() {
		hideEmptyDefaults(child)
	}
}

func versionString() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// parent makes a command that only holds others. Cobra would otherwise answer a mistyped one with status 0.
func parent(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			_ = cmd.Usage()
			return usageError("%s needs one of the commands above", cmd.CommandPath())
		},
	}
	command.AddCommand(children...)
	return command
}

// openStudy opens the study in dir, and warns of a rubric that waits for a new round.
func openStudy(cmd *cobra.Command, dir string) (*study.Study, error) {
	s, err := study.Open(dir)
	if err != nil {
		return nil, err
	}
	s.Watched = isTerminal(cmd.OutOrStdout())
	if waiting := s.NeedsRound(); waiting != nil {
		printProblem(cmd.ErrOrStderr(), "warning: ", waiting, problem.Remedy(waiting))
	}
	return s, nil
}

// pathArg is the optional PATH of a command, which defaults to the current folder.
func pathArg(args []string) string {
	if len(args) == 0 {
		return "."
	}
	return args[0]
}

func addAsFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "as", "", "the rater's `NAME` (default: who last labeled here)")
}
