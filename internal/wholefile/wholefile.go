// Package wholefile writes a file that appears whole or not at all.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/jury/jury/internal/problem"
)

// Write replaces the file at path with what fill writes, unless fill fails.
// A device or a pipe, such as /dev/stdout, is written in place.
func Write(path string, fill func(io.Writer) error) error {
	old, _ := os.Stat(path)
	if old != nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return errCannotWrite(path, err)
		}
		return errors.Join(fill(file), file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := filepath.Join(filepath.Dir(path), "."+rand.Text()+".draft")
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return errCannotWrite(path, err)
	}
	defer os.Remove(draft)
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if err := fill(file); err != nil {
		_ = file.Close()
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func errCannotWrite(path string, err error) error {
	return problem.New("cannot be written: %w", errors.Unwrap(err)).At(path, 0).Fix("name a file in a folder that exists and that you may write to")
}
