package calibrate

import (
	"fmt"
	"slices"

	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/verdicts"
	"github.com/jury/jury/store"
)

// Phase is how far a study has come in checking its judges.
type Phase string

// The phases.
const (
	Setup      Phase = "setup"
	Generating Phase = "generating"
	Labeling   Phase = "human calibration"
	Reporting  Phase = "report"
	Completed  Phase = "completed"
)

// Phases lists them in order.
var Phases = []Phase{Setup, Generating, Labeling, Reporting, Completed}

// Standing is a phase, and what to do in it.
type Standing struct {
	Phase  Phase
	Next   string
	Alerts []string
	Judges int // in study.yaml, and imported
}

// StandingOf reads no verdict and no text, so a screen may ask often. It is for leads.
func StandingOf(actor *study.Actor) (Standing, error) {
	s, db := actor.Study, verdicts.For(actor)
	used, err := db.InUse()
	if err != nil {
		return Standing{}, err
	}
	config, err := Load(s.Dir)
	if err != nil {
		return Standing{}, err
	}
	judges := map[string]bool{}
	for _, j := range s.Settings().Judges {
		judges[record.RaterKey(j.Name)] = true
	}
	used = slices.DeleteFunc(used, func(v record.JudgeVersion) bool {
		return v.Version != record.Imported && !judges[record.RaterKey(v.Judge)]
	})
	var now Standing
	var calibrated, stale, overdue int
	anyPasses := false
	var due []string
	for _, v := range used {
		judges[record.RaterKey(v.Judge)] = true
		switch e := config.Find(&v); {
		case e == nil:
		case e.Version != v.Version:
			stale++
		default:
			calibrated, due, anyPasses = calibrated+1, append(due, e.Next), anyPasses || e.Passed
			if now.Alerts = append(now.Alerts, e.Warnings(s.Now())...); e.Overdue(s.Now()) {
				overdue++
			}
		}
	}
	now.Judges = len(judges)
	unfinished, err := judge.Unfinished(db, s)
	if err != nil {
		return now, err
	}
	work, err := readWork(actor)
	in := func(phase Phase, format string, args ...any) {
		now.Phase, now.Next = phase, fmt.Sprintf(format, args...)
	}
	switch waiting := work.round.Open() && work.labeled < work.round.Size; {
	case now.Judges == 0:
		in(Setup, "Name a judge in study.yaml, or import verdicts.")
	case unfinished:
		in(Generating, "A run has not finished. Unless it is still going, run the judges again to resume it.")
	case len(used) == 0:
		in(Setup, "Pick judges and run them.")
	case !work.anyLabel && !waiting:
		in(Labeling, "Draw a sample for people to label.")
	case waiting && work.round.Strategy != record.DrawAll:
		in(Labeling, "Label the sample: %s of %s done.", report.Thousands(work.labeled), report.Count(work.round.Size, "item"))
	case waiting && calibrated == 0:
		in(Labeling, "Draw a sample, or go on labeling: %s of %s done.", report.Thousands(work.labeled), report.Count(work.round.Size, "item"))
	case overdue > 0:
		in(Reporting, "Calibrate again: it is overdue.")
	case calibrated == 0 || stale > 0:
		in(Reporting, "Calibrate the judges against the labels.")
	case !anyPasses:
		in(Completed, "No judge passes its gate yet. Tune one, or label more and calibrate again.")
	default:
		in(Completed, "Use it with jury judge score FILE. Calibrate again by %s.", slices.Min(due))
	}
	return now, err
}

type work struct {
	round    record.Round
	labeled  int // of its items
	anyLabel bool
}

func readWork(actor *study.Actor) (w work, err error) {
	err = actor.View(func(tx *store.Tx) error {
		index, err := tx.Index()
		if err != nil {
			return err
		}
		count, err := tx.ItemCount()
		if err != nil {
			return err
		}
		w.round, err = tx.LatestRound()
		seen := make([]bool, count+1)
		for _, m := range index.After(0) {
			if m.Kind != record.KindLabel || m.Purpose() != record.Work {
				continue
			}
			if w.anyLabel = true; int(m.Round) == w.round.Number && !seen[m.Item] {
				seen[m.Item], w.labeled = true, w.labeled+1
			}
		}
		return err
	})
	return w, err
}
