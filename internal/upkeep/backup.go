package upkeep

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/internal/wholefile"
	"github.com/jury/jury/store"
)

// kept is what a backup holds, in the order in which it is copied: verdicts name items, and items never go.
var kept = []string{
	verdicts.File, study.LabelsFile, study.SettingsFile, study.RubricFile, "judge_config.yaml", "ssh_host_key", ".gitignore",
}

// Backup writes a zip of the study in dir. It refuses a damaged study, which must not replace a good backup.
func Backup(dir, path string) error {
	if !study.Exists(dir) {
		_, err := study.Open(dir)
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, err := openBackup(path)
		if err != nil {
			return problem.New("is there already, and is not a backup").At(path, 0).Fix("name another file, such as backup.zip")
		}
		_ = old.Close()
	}
	return wholefile.Write(path, func(w io.Writer) error {
		if file, ok := w.(*os.File); ok {
			if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
				_ = file.Chmod(0o600) // it holds the server's key; not every file system has modes
			}
		}
		archive := zip.NewWriter(w)
		for _, name := range kept {
			if err := add(archive, filepath.Join(dir, name)); err != nil {
				return err
			}
		}
		return archive.Close()
	})
}

func add(archive *zip.Writer, path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	open := os.Open
	if filepath.Ext(path) == ".db" {
		scratch, err := os.MkdirTemp("", "jury-backup-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		open = func(path string) (*os.File, error) { return soundCopy(path, scratch) }
	}
	source, err := open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	header := &zip.FileHeader{Name: filepath.Base(path), Method: zip.Store, Modified: time.Now()}
	header.SetMode(info.Mode())
	w, err := archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(w, source)
	}
	return err
}

// soundCopy holds raters up only for a local copy; the check and the backup's own disk come after.
func soundCopy(path, scratch string) (*os.File, error) {
	db, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(scratch, filepath.Base(path)))
	if err != nil {
		return nil, err
	}
	_, err = db.WriteTo(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if _, err := checkDatabase(file.Name()); err != nil {
		return nil, problem.New("is damaged, so no backup was written").At(path, 0).Fix("run: jury check")
	}
	return os.Open(file.Name())
}

func openBackup(path string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.New("no such file").At(path, 0).Fix("name a file that jury backup wrote")
	}
	if err == nil {
		// A backup is never compressed, so it cannot unpack to more than its own size.
		foreign := func(f *zip.File) bool { return !slices.Contains(kept, f.Name) || f.Method != zip.Store }
		isLabels := func(f *zip.File) bool { return f.Name == study.LabelsFile }
		if len(archive.File) <= len(kept) && !slices.ContainsFunc(archive.File, foreign) && slices.ContainsFunc(archive.File, isLabels) {
			return archive, nil
		}
		_ = archive.Close()
	}
	return nil, problem.New("not a whole backup, as jury backup writes them").At(path, 0).Fix("name another; a zip of a study's folder opens with any unzip tool")
}

// Restore unpacks a backup into dir, which must not exist yet. It appears whole or not at all.
func Restore(path, dir string) error {
	if _, err := os.Lstat(dir); err == nil {
		return problem.New("is there already").At(dir, 0).Fix("name a new folder; jury never restores over a study")
	}
	archive, err := openBackup(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	scratch, err := os.MkdirTemp(filepath.Dir(filepath.Clean(dir)), ".jury-restore-")
	if err != nil {
		return problem.New("cannot be made: %w", errors.Unwrap(err)).At(dir, 0).Fix("name a folder inside one that you may write to")
	}
	defer os.RemoveAll(scratch)
	draft := filepath.Join(scratch, "study")
	if err := os.CopyFS(draft, archive); err != nil {
		return problem.New("cannot be unpacked: %w", err).At(path, 0).Fix("check that the disk has room, or use another backup")
	}
	if err := os.Chmod(filepath.Join(draft, "ssh_host_key"), 0o600); !errors.Is(err, fs.ErrNotExist) && err != nil {
		return err
	}
	if _, err := checkDatabase(filepath.Join(draft, study.LabelsFile)); err != nil {
		return err
	}
	return os.Rename(draft, dir)
}
