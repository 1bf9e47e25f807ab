package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/status"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/visible"
)

func init() { register(groupStudy, statusCommand) }

// addHome makes jury, with no command, open the home screen.
func addHome(root *cobra.Command) {
	addAsFlag(root, new(string))
	home := asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error {
		if !app.Interactive() {
			return printStatus(cmd, lead, "text")
		}
		if cmd.Flags().Changed("as") {
			return app.Run(cmd.Context(), app.Home(lead))
		}
		return app.Run(cmd.Context(), app.GuessedHome(lead))
	})
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !study.Exists(".") && !cmd.Flags().Changed("dir") {
			return cmd.Help()
		}
		return home(cmd, args)
	}
}

func statusCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say where the study stands, and the next step",
		Long: `Prints what the home screen shows: the round's progress, pace, agreement so far, the raters and who is connected.
A rating is one rater's answers to one item. It shows no item or model, so it unblinds nobody.`,
		Example: "  jury status\n  jury status --format json",
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if format != "text" && format != "json" {
				return usageError("--format is text or json, not %q", format)
			}
			return nil
		},
		RunE: asLead(func(cmd *cobra.Command, lead *study.Actor, _ []string) error { return printStatus(cmd, lead, format) }),
	}
	cmd.Flags().StringVar(&format, "format", "text", "`text|json`")
	addAsFlag(cmd, new(string))
	return cmd
}

type statusJSON struct {
	*record.Survey
	Agreement *agreementJSON `json:"agreement"` // null until two raters share an item
	Phase     string         `json:"phase,omitempty"`
	Alerts    []string       `json:"alerts,omitempty"`
	Next      status.Step    `json:"next"`
}

type agreementJSON struct {
	Criterion string `json:"criterion"`
	report.Summary
	Partial   bool `json:"latest_items_only"`
	Calibrate bool `json:"calibrate"`
}

func printStatus(cmd *cobra.Command, lead *study.Actor, format string) error {
	s, err := app.Status(lead)
	if err != nil {
		return err
	}
	if s.Fault != nil {
		printProblem(cmd.ErrOrStderr(), "warning: ", s.Fault, problem.Remedy(s.Fault))
	}
	if format == "text" {
		return writeStatus(cmd.OutOrStdout(), s)
	}
	out := statusJSON{Survey: s.Team, Phase: s.Phase, Alerts: s.Alerts, Next: s.Next()}
	if p := s.Pulse; p.Items > 0 {
		out.Agreement = &agreementJSON{p.Criterion, p.Summary, p.Partial, p.Calibrate}
	}
	return json.NewEncoder(cmd.OutOrStdout()).Encode(out)
}

func writeStatus(w io.Writer, s *status.Status) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i := range cells {
			cells[i] = visible.Line(cells[i])
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	line(strings.TrimPrefix(s.Title+" · "+s.Heading(), " · "))
	for _, fact := range s.Facts() {
		line("  "+fact.Name, fact.Text)
	}
	for _, alert := range s.Alerts {
		line("  ! " + alert)
	}
	if rows := s.Rows(); rows != nil {
		line()
		line("  Rater", "Done", "Pace", "State")
		for _, row := range rows {
			line("  "+row.Name, row.Done, row.Pace, row.State)
		}
	}
	next := s.Next()
	line()
	if line("Next: " + next.Text); next.Command != "" {
		line("  " + next.Command)
	}
	return out.Flush()
}
