// Package upkeep verifies a study, backs it up and restores it.
package upkeep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// Finding is the state of one file: what it holds, or its fault.
type Finding struct {
	File, Holds string
	Fault       error
}

// Check examines each file of the study in dir, and changes none.
func Check(dir string) ([]Finding, error) {
	if !study.Exists(dir) {
		_, err := study.Open(dir)
		return nil, err
	}
	var findings []Finding
	for _, file := range []struct {
		name     string
		optional bool
		check    func(path string) (string, error)
	}{
		{study.SettingsFile, true, checkSettings},
		{study.RubricFile, false, checkRubric},
		{study.LabelsFile, false, checkLabels},
		{verdicts.File, true, checkVerdicts},
	} {
		path := filepath.Join(dir, file.name)
		if _, err := os.Stat(path); !file.optional || !errors.Is(err, fs.ErrNotExist) {
			holds, err := file.check(path)
			findings = append(findings, Finding{file.name, holds, err})
		}
	}
	return findings, nil
}

func checkSettings(path string) (string, error) {
	config, err := settings.Load(path)
	return dataset.Count(len(config.Judges), "judge"), err
}

func checkRubric(path string) (string, error) {
	rubric, _, err := rubrics.Load(path)
	if err != nil {
		return "", err
	}
	return dataset.Count(len(rubric.Criteria), "question"), nil
}

func checkLabels(path string) (string, error) {
	contents, err := checkDatabase(path)
	return fmt.Sprintf("%s, %s", dataset.Count(contents.Items, "item"), dataset.Count(contents.Events, "event")), err
}

func checkVerdicts(path string) (string, error) {
	_, err := checkDatabase(path)
	return "every record reads", err
}

func checkDatabase(path string) (store.Contents, error) {
	db, err := store.Open(path)
	if err != nil {
		return store.Contents{}, err
	}
	return db.Check()
}

// Repair rebuilds the index of the study in dir if that is all that is damaged, and reports whether it did.
func Repair(dir string) (bool, error) {
	db, err := store.Open(filepath.Join(dir, study.LabelsFile))
	if err != nil {
		return false, err
	}
	if _, err := db.Check(); !errors.Is(err, store.ErrIndex) {
		return false, err
	}
	return true, db.Reindex()
}
