package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jury/jury/internal/testenv"
)

// TestMain puts this binary on the PATH as jury, for scripts and terminal tests alike.
func TestMain(m *testing.M) {
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0") // or under the race detector, every command takes a second to end
	testscript.Main(m, map[string]func(){"jury": main})
}

// TestScripts runs the shell-like transcripts in testdata/scripts.
func TestScripts(t *testing.T) { runScripts(t, "scripts", "") }

// TestScriptsOnPublicData runs those in testdata/public, which find the data sets in $DATA.
func TestScriptsOnPublicData(t *testing.T) { runScripts(t, "public", testenv.Shared(t, "data")) }

func runScripts(t *testing.T, dir, data string) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", dir),
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}

// expectStatus is the script command "status N PROGRAM ARG...".
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exited *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exited) {
		got = exited.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// jury runs one command in dir and returns what it wrote to stdout.
func jury(t testing.TB, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("jury", args...)
	command.Dir = dir
	out, err := command.Output()
	if exited, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("jury %v: %v\n%s", args, err, exited.Stderr)
	} else if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
