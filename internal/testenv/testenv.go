// Package testenv finds what tests need from outside the repository.
// A test skips when something is missing, or fails if JURY_TEST_ALL is set.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Shared returns a path inside the folder of reference data beside the checkout.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "reference data at "+path)
	}
	return path
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on the PATH")
	}
	return path
}

// Missing ends a test that cannot run without what.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("JURY_TEST_ALL") != "" {
		t.Fatalf("needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Root returns the top folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}
