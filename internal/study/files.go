package study

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// files follows the study's YAML files as people edit them.
type files struct {
	reloading sync.Mutex
	stamps    [2]stamp
	fault     error
	current   atomic.Pointer[config]
}

// config is one state of those files. It never changes, so a pointer to it identifies that state.
type config struct {
	settings settings.Settings
	rubric   *rubrics.Rubric // the version in force
	version  int
	// edited is rubric.yaml as it stands. It is in force unless needsRound says why not.
	edited     *rubrics.Rubric
	needsRound error
}

type stamp struct {
	modified time.Time
	size     int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime(), info.Size()}
}

// Settings is study.yaml as of the last Reload. The caller must not change it.
func (s *Study) Settings() *settings.Settings { return &s.files.current.Load().settings }

// Rubric is the rubric in force, and its version.
func (s *Study) Rubric() (*rubrics.Rubric, int) {
	c := s.files.current.Load()
	return c.rubric, c.version
}

// EditedRubric is rubric.yaml as it stands, even while it waits for a new round.
func (s *Study) EditedRubric() *rubrics.Rubric { return s.files.current.Load().edited }

// NeedsRound is not nil while rubric.yaml has changed the levels or type of a criterion that has labels.
// The version before stays in force until a new round opens.
func (s *Study) NeedsRound() error { return s.files.current.Load().needsRound }

// Reload takes in any change to the YAML files. After an error, their last good state stays in force.
func (s *Study) Reload() error {
	f := &s.files
	f.reloading.Lock()
	defer f.reloading.Unlock()
	stamps := [2]stamp{stampOf(filepath.Join(s.Dir, SettingsFile)), stampOf(filepath.Join(s.Dir, RubricFile))}
	was := f.current.Load()
	if was != nil && stamps == f.stamps {
		if f.fault != nil || was.needsRound == nil {
			return f.fault
		}
		// Another process may have opened the round that the rubric waits for.
		return s.adopt(*was)
	}
	f.stamps = stamps
	var next config
	if next.settings, f.fault = settings.Load(filepath.Join(s.Dir, SettingsFile)); f.fault != nil {
		return f.fault
	}
	if next.edited, f.fault = s.readRubric(); f.fault != nil {
		return f.fault
	}
	err := s.adopt(next)
	if err != nil {
		f.stamps = [2]stamp{} // the files are sound, so try again next time
	}
	return err
}

func (s *Study) readRubric() (*rubrics.Rubric, error) {
	path := filepath.Join(s.Dir, RubricFile)
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, problem.New("%w", err).Fix("put the study's rubric back, or write one from: jury rubric show quality")
	}
	return rubrics.Parse(path, source)
}

// adopt stores the edited rubric as a version, if it is new and may be.
func (s *Study) adopt(next config) error {
	compare := func(tx *store.Tx) (err error) {
		next.needsRound = nil
		if next.rubric, next.version, err = tx.LatestRubric(); err != nil || store.SameRubric(next.rubric, next.edited) {
			return err
		}
		clash, err := clashWithLabels(tx, next.edited)
		if clash != nil {
			next.needsRound = problem.New("the levels or type of %s changed, and this round has labels under the old ones", clash.ID).
				At(filepath.Join(s.Dir, RubricFile), 0).Fix("undo that change, or start a new round: jury round new")
		}
		return err
	}
	isNew := func() bool { return next.needsRound == nil && !store.SameRubric(next.rubric, next.edited) }
	err := s.Store.View(compare)
	if err == nil && isNew() {
		err = s.Store.Update(func(tx *store.Tx) (err error) {
			if err = compare(tx); err == nil && isNew() {
				next.rubric = next.edited
				next.version, err = tx.PutRubric(next.edited)
			}
			return err
		})
	}
	if was := s.files.current.Load(); err == nil && (was == nil || was.edited != next.edited || was.version != next.version) {
		s.files.current.Store(&next)
	}
	return err
}

// clashWithLabels finds a criterion whose labels in the open round cannot be pooled with new ones.
func clashWithLabels(tx *store.Tx, edited *rubrics.Rubric) (*rubrics.Criterion, error) {
	round, err := tx.LatestRound()
	if err != nil || !round.Open() {
		return nil, err
	}
	versions, err := tx.Rubrics()
	if err != nil {
		return nil, err
	}
	index, err := tx.Index()
	if err != nil {
		return nil, err
	}
	checked := map[store.Name]bool{}
	for seq, m := range index.After(0) {
		if m.Kind != record.KindLabel || int(m.Round) != round.Number || checked[m.Criterion] {
			continue
		}
		checked[m.Criterion] = true
		label, err := tx.Event(seq)
		if err != nil {
			return nil, err
		}
		if now := edited.Criterion(label.Criterion); now != nil && !now.Comparable(versions[label.Version-1].Criterion(now.ID)) {
			return now, nil
		}
	}
	return nil, nil
}
