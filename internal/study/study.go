// Package study is the one door to a study's folder: it decides who may see what, records
// exposure, and saves raters' work.
package study

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// The files of a study.
const (
	SettingsFile = "study.yaml"
	RubricFile   = "rubric.yaml"
	LabelsFile   = "labels.db"
)

// Study is an open study. It is safe for concurrent use, and needs no closing.
type Study struct {
	Dir string
	// Store is raw access, for commands that the lead runs locally. Screens go through an Actor.
	Store *store.Store

	// Now is the clock that leases and daily caps go by.
	Now func() time.Time
	// Watched is set while a person reads the output, who may go on to label although they have given no name yet.
	Watched bool

	mu    sync.Mutex
	files files
	heads []record.Head

	// Only transactions touch these, and those run one at a time.
	masker    *blind.Masker
	maskerFor int // the number of items that it knows
	shared    shared
}

// Exists reports whether dir holds a study.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, LabelsFile))
	return err == nil
}

// Open opens the study in dir, and takes in any change to its rubric.
func Open(dir string) (*Study, error) {
	db, err := store.Open(filepath.Join(dir, LabelsFile))
	if errors.Is(err, fs.ErrNotExist) {
		shown, _ := filepath.Abs(dir)
		return nil, problem.New("no study here: it has no %s", LabelsFile).At(shown, 0).
			Fix("go to the study's folder or name it with -C DIR; to start one, run: jury label FILE, or try: jury demo")
	}
	if err != nil {
		return nil, err
	}
	s := &Study{Dir: dir, Store: db, Now: time.Now}
	if err := s.Reload(); err != nil {
		return s, err
	}
	return s, s.releaseExpired()
}

// Create makes an empty study in dir from the YAML of a rubric. It keeps a study.yaml that is there.
func Create(dir string, rubric []byte) (*Study, error) {
	if Exists(dir) {
		return nil, problem.New("already holds a study").At(dir, 0).Fix("add to it with: jury import items FILE")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, RubricFile), rubric, 0o666); err != nil {
		return nil, err
	}
	for name, content := range map[string]string{SettingsFile: settingsTemplate, ".gitignore": gitignore} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
				return nil, err
			}
		}
	}
	if _, err := store.Create(filepath.Join(dir, LabelsFile)); err != nil {
		return nil, err
	}
	return Open(dir)
}

const gitignore = "*.db\n*.lock\nssh_host_key\n"

const settingsTemplate = `# Every key is optional. Changes apply at once.

# title: Trail guide    # heads the raters' screens
# content_warning: Some responses describe self-harm.
# show: [language]      # metadata that raters may see
# raters_per_item: all  # or a number
# consensus: median     # mean, median, majority, dawid-skene or a rater's name
# gates: {kappa: 0.6, within_one: 0.8}
`

// Name is the name of the study's folder. It may well name a model, so raters see Settings().Title instead.
func (s *Study) Name() string {
	dir, _ := filepath.Abs(s.Dir)
	return filepath.Base(dir)
}

// withoutFolder words an error for a rater, from whom the folder's name is kept.
func (s *Study) withoutFolder(err error) error {
	if dir := filepath.Clean(s.Dir); err != nil && dir != "." {
		return reworded{err, strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")}
	}
	return err
}

type reworded struct {
	cause error
	text  string
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

// Ledger adds up the whole log. It hides nothing and records nothing; see Actor.Results.
func (s *Study) Ledger() (*record.Ledger, error) {
	if err := s.releaseExpired(); err != nil {
		return nil, err
	}
	defer pauseCollector()()
	snapshot, err := s.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	return record.NewLedger(snapshot), nil
}

// Heads lists the heads of all items. The caller must not change them.
func (s *Study) Heads() ([]record.Head, error) {
	var count int
	err := s.Store.View(func(tx *store.Tx) (err error) {
		count, err = tx.ItemCount()
		return err
	})
	s.mu.Lock()
	heads := s.heads
	s.mu.Unlock()
	if err != nil || len(heads) == count {
		return heads, err
	}
	if heads, err = s.Store.Heads(); err == nil {
		s.mu.Lock()
		s.heads = heads
		s.mu.Unlock()
	}
	return heads, err
}

// Dealer makes cards that mask every model of the study.
func (s *Study) Dealer(tx *store.Tx) (blind.Dealer, error) {
	count, err := tx.ItemCount()
	if err == nil && (s.masker == nil || s.maskerFor != count) {
		var models []string
		if models, err = tx.Models(); err == nil {
			s.masker, s.maskerFor = blind.NewMasker(models), count
		}
	}
	config := s.Settings()
	return blind.Dealer{Masker: s.masker, Show: config.Show, WarningField: config.WarningField}, err
}
