package verdicts

import (
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Consultation is one look at a judge's figure on the labels that are held out from tuning.
// Each look that guides a choice makes the figure a little less fair, so all are counted.
type Consultation struct {
	Time    time.Time `json:"time"`
	By      string    `json:"by,omitempty"`
	Version string    `json:"version"`
	Figure  string    `json:"figure,omitempty"`
}

var consultations = store.Table[[]Consultation]{Name: "consultations"} // by JudgeVersion.Key

// Consultations lists those of a version's judge on its criterion, under any version.
func (db *DB) Consultations(v *record.JudgeVersion) (all []Consultation, err error) {
	err = db.View(func(tx *store.Tx) error {
		all, _, err = consultations.Get(tx, v.Key())
		return err
	})
	return all, err
}

// Consult records a look before it is taken, and returns all so far.
func (db *DB) Consult(v *record.JudgeVersion, figure string) (all []Consultation, err error) {
	err = db.Update(func(tx *store.Tx) error {
		if all, _, err = consultations.Get(tx, v.Key()); err != nil {
			return err
		}
		all = append(all, Consultation{db.actor.Study.Now().UTC(), db.actor.Name, v.Version, figure})
		return consultations.Put(tx, v.Key(), all)
	})
	return all, err
}

// BeginTuning marks every later version of this judge on this criterion as Tuned.
func (db *DB) BeginTuning(v *record.JudgeVersion) error {
	return db.Update(func(tx *store.Tx) error { return tunings.Put(tx, v.Key(), true) })
}
