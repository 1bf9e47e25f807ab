package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(groupStudy, manCommand) }

func manCommand() *cobra.Command {
	return &cobra.Command{
		Use: "man", Short: "Print the man page", Hidden: true, Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			w, root := cmd.OutOrStdout(), cmd.Root()
			fmt.Fprintf(w, ".TH JURY 1 \"\" \"jury %s\"\n.SH NAME\njury \\- %s\n.SH DESCRIPTION\n", root.Version, root.Short)
			describe(w, root)
			fmt.Fprint(w, ".SH EXIT STATUS\n0 done, 1 error, 2 wrong usage, 3 a gate asked for with \\-\\-gate is not met.\n.SH COMMANDS\n")
			describeCommands(w, root)
		},
	}
}

func describeCommands(w io.Writer, parent *cobra.Command) {
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() && !cmd.HasSubCommands() {
			fmt.Fprintf(w, ".SS %s\n%s.\n.PP\n", roff(cmd.UseLine()), roff(cmd.Short))
			describe(w, cmd)
		}
		describeCommands(w, cmd)
	}
}

func describe(w io.Writer, cmd *cobra.Command) {
	if cmd.Long != "" {
		fmt.Fprintln(w, roff(cmd.Long))
	}
	for _, verbatim := range []string{cmd.LocalFlags().FlagUsagesWrapped(72), cmd.Example} {
		if verbatim != "" {
			fmt.Fprintf(w, ".PP\n.nf\n%s\n.fi\n", roff(strings.TrimRight(verbatim, "\n")))
		}
	}
}

// roff keeps text from being read as requests or escapes.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "\n", "\n\\&").Replace(text)
}
