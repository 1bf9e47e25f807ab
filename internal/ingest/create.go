package ingest

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/rubrics"
)

// draftName is the folder, inside the study's, in which it is built. The next attempt clears one left by a kill.
const draftName = ".jury-draft"

// movingName marks a draft whose files have begun to move out.
const movingName = "moving"

// Create makes a study in dir from the YAML of a rubric and from files of items, and of labels if there are any.
// Round 1 holds every item, or a pilot of so many. After an error, nothing is left behind.
func Create(ctx context.Context, dir string, rubricYAML []byte, pilot int, src *Source) (*study.Study, *Result, error) {
	rubric, err := rubrics.Parse(study.RubricFile, rubricYAML)
	if err != nil {
		return nil, nil, err
	}
	if err := checkVacant(dir, rubricYAML); err != nil {
		return nil, nil, err
	}
	files, err := src.open(0, rubric.IDs())
	if err != nil {
		return nil, nil, err
	}
	defer dataset.CloseAll(files)

	removeIfEmpty, err := makeFolder(dir)
	if err != nil {
		return nil, nil, problem.New("%w", err).Fix("name a folder that you may write to")
	}
	defer removeIfEmpty()
	draft := filepath.Join(dir, draftName)
	lock := flock.New(draft + ".lock")
	if mine, err := lock.TryLock(); err != nil {
		return nil, nil, problem.New("%w", err).Fix("name a folder that you may write to")
	} else if !mine {
		return nil, nil, problem.New("another jury is making a study here").At(dir, 0).Fix("wait for it to finish")
	}
	defer os.Remove(lock.Path())
	defer lock.Close()
	defer clearDraft(dir)
	if err := checkVacant(dir, rubricYAML); err != nil {
		return nil, nil, err
	}
	clearDraft(dir)
	s, err := study.Create(draft, rubricYAML)
	if err != nil {
		return nil, nil, err
	}
	result, err := (&run{ctx: ctx, study: s, source: src, pilot: pilot}).do(files)
	if err != nil {
		return nil, nil, err
	}
	if err := moveInto(dir, draft); err != nil {
		return nil, nil, err
	}
	s, err = study.Open(dir)
	return s, result, err
}

// checkVacant refuses a folder in which a new study would overwrite something, or not open.
func checkVacant(dir string, rubricYAML []byte) error {
	if study.Exists(dir) {
		return problem.New("already holds a study").At(dir, 0).Fix("add to it with: jury -C %s import items FILE", visible.ShellWord(dir))
	}
	path := filepath.Join(dir, study.RubricFile)
	if there, err := os.ReadFile(path); err == nil && !bytes.Equal(there, rubricYAML) {
		return problem.New("another rubric is here already").At(path, 0).Fix("use it with --rubric %s, or move it away", visible.ShellWord(path))
	}
	if _, err := os.Stat(filepath.Join(dir, verdicts.File)); err == nil && !cutOffInMove(dir) {
		return problem.New("holds the %s of an earlier study", verdicts.File).At(dir, 0).Fix("move that file away, or name another folder")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return problem.New("this is a file, not a folder for the study").At(dir, 0).Fix("the folder comes first: jury init DIR FILE...")
	}
	_, err := settings.Load(filepath.Join(dir, study.SettingsFile))
	return err
}

// cutOffInMove reports whether the verdicts in dir are those of a draft whose labels a kill kept from following.
func cutOffInMove(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, draftName, movingName))
	return err == nil && study.Exists(filepath.Join(dir, draftName))
}

func clearDraft(dir string) {
	if cutOffInMove(dir) {
		_ = os.Remove(filepath.Join(dir, verdicts.File))
	}
	_ = os.RemoveAll(filepath.Join(dir, draftName)) // what stays makes study.Create fail
}

// makeFolder also returns a function that removes the folders that it made, if they are empty.
func makeFolder(dir string) (removeIfEmpty func(), err error) {
	var made []string
	for path := filepath.Clean(dir); path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		made = append(made, path)
	}
	return func() {
		for _, path := range made {
			_ = os.Remove(path)
		}
	}, os.MkdirAll(dir, 0o777)
}

// moveInto keeps the YAML files that dir has. The labels go last: with them, the folder is a study.
func moveInto(dir, draft string) error {
	entries, err := os.ReadDir(draft)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, movingName), nil, 0o666); err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil || name == study.LabelsFile || filepath.Ext(name) == ".lock" {
			continue
		}
		if err := os.Rename(filepath.Join(draft, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return os.Rename(filepath.Join(draft, study.LabelsFile), filepath.Join(dir, study.LabelsFile))
}
