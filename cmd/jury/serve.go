package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/sshd"
	"github.com/jury/jury/internal/study"
)

func init() { register(groupTeam, serveCommand) }

func serveCommand() *cobra.Command {
	var listen, logFormat string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Let invited raters label over SSH",
		Long: `Serves the study's screens over SSH to the raters that jury invite has named. They need nothing but ssh, and get
no shell, commands or files. Every other command keeps working on the study meanwhile. Ctrl+C or SIGTERM stops
the server once all work is saved. Logs go to standard error.`,
		Example: `  jury serve                   for this computer only
  jury serve --listen :23234   for everyone who can reach it`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			handler := map[string]slog.Handler{
				"text": slog.NewTextHandler(cmd.ErrOrStderr(), nil), "json": slog.NewJSONHandler(cmd.ErrOrStderr(), nil),
			}[logFormat]
			if handler == nil {
				return usageError("--log-format is text or json, not %q", logFormat)
			}
			slog.SetDefault(slog.New(handler)) // the SSH library logs there too
			_, port, _ := net.SplitHostPort(listen)
			if _, err := strconv.ParseUint(port, 10, 16); err != nil {
				return usageError("--listen takes HOST:PORT, or :PORT for every network, not %q", listen)
			}
			return serve(cmd, listen)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", sshd.DefaultAddress, "the `ADDR` to listen at, as HOST:PORT")
	cmd.Flags().StringVar(&logFormat, "log-format", "text", "`text|json`")
	return cmd
}

func serve(cmd *cobra.Command, listen string) error {
	s, err := openStudy(cmd, ".")
	if err != nil {
		return err
	}
	server, err := sshd.New(s, app.Home, slog.Default())
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal does not wait
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return problem.New("%w", err).Fix("jury status says whether this study is being served already; or pick another address with --listen")
	}
	defer listener.Close()
	public, err := sshd.AddressFor(s, listener.Addr().String())
	if err != nil {
		return err
	}
	greet(cmd.OutOrStdout(), listener.Addr().(*net.TCPAddr), public)
	return server.Serve(ctx, listener)
}

func greet(w io.Writer, at *net.TCPAddr, public sshd.Address) {
	fmt.Fprintf(w, "Serving on %s. Raters run: %s\nInvite each with: jury invite NAME\n", at, public.Command("NAME"))
	if at.IP.IsLoopback() {
		fmt.Fprintf(w, "Only this computer, or a tunnel to it, can connect. To open it to others, run\n  jury serve --listen :%d\n"+
			"and set public_address in %s to the name that they reach it by.\n", at.Port, study.SettingsFile)
	}
}
