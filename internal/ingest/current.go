package ingest

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// HasRead reports whether a study has imported a file of this name since the file last changed.
func HasRead(s *study.Study, path string) (read bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return false, nil //nolint:nilerr // standard input is never the same twice
	}
	err = s.Store.View(func(tx *store.Tx) error {
		imports, err := tx.Imports()
		read = slices.ContainsFunc(imports, func(i record.Import) bool {
			return !i.Time.Before(info.ModTime()) && slices.ContainsFunc(i.Files, func(name string) bool { return filepath.Base(name) == info.Name() })
		})
		return err
	})
	return read, err
}
