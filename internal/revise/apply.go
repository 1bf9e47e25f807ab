package revise

import (
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/wholefile"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// rewrite lets a lead change one of the study's YAML files, one change at a time.
func rewrite(actor *study.Actor, file string, edit func(path string, source []byte) ([]byte, error)) error {
	if err := actor.RequireLead(); err != nil {
		return err
	}
	path := filepath.Join(actor.Study.Dir, file)
	lock := flock.New(path+".lock", flock.SetPermissions(0o666))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	edited, err := edit(path, source)
	if err != nil {
		return err
	}
	if err := wholefile.Write(path, func(w io.Writer) error { _, err := w.Write(edited); return err }); err != nil {
		return err
	}
	return actor.Study.Reload()
}

// apply may be run again after a failure: an example that is there already is not added twice.
func apply(actor *study.Actor, p *proposal) error {
	return rewrite(actor, study.RubricFile, func(path string, source []byte) ([]byte, error) {
		edited, err := Edit(path, source, &p.Proposal)
		if err == nil && p.Example != nil {
			// The log comes first, so that no label given with the example in view can pass for blind.
			err = recordExample(actor, path, edited, p)
		}
		return edited, err
	})
}

func recordExample(actor *study.Actor, path string, edited []byte, p *proposal) error {
	rubric, err := rubrics.Parse(path, edited)
	if err != nil {
		return err
	}
	c := rubric.Criterion(p.Criterion)
	level, err := levelOf(c, p.Level)
	if err != nil {
		return err
	}
	return actor.Update(func(tx *store.Tx) error {
		round, err := tx.LatestRound()
		if err != nil {
			return err
		}
		return actor.Append(tx, &record.Event{
			Kind: record.KindExample, Item: p.Item, Criterion: c.ID, Round: round.Number, Value: blind.Stored(c, level, p.Swapped),
		})
	})
}
