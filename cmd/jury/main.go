// Command jury runs blind human evaluation of language-model output in a terminal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/visible"
)

// Exit statuses.
const (
	exitError = 1
	exitUsage = 2
	exitGate  = 3
)

// exit is an error with a status of its own.
type exit struct {
	status int
	error
}

func (e exit) Unwrap() error { return e.error }

func usageError(format string, args ...any) error {
	return exit{exitUsage, fmt.Errorf(format, args...)}
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	root, started := rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(context.Background())
	if err == nil {
		return 0
	}
	ending := exit{status: exitError}
	if !errors.As(err, &ending) && !*started {
		ending.status = exitUsage
	}
	remedy := problem.Remedy(err)
	if remedy == "" && ending.status == exitUsage {
		remedy = "see: " + command.CommandPath() + " --help"
		if command.Use != command.Name() { // it takes arguments
			remedy = "the form is " + strings.TrimSuffix(command.UseLine(), " [flags]") + "; " + remedy
		}
	}
	printProblem(os.Stderr, "jury: ", err, remedy)
	return ending.status
}

func printProblem(w io.Writer, prefix string, err error, remedy string) {
	fmt.Fprintln(w, prefix+visible.Text(err.Error()))
	if remedy != "" {
		fmt.Fprintln(w, "  hint:", visible.Text(remedy))
	}
}
