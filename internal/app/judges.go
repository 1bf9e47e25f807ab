package app

import (
	tuning "github.com/jury/jury/internal/align"
	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/align"
	"github.com/jury/jury/tui/judges"
	"github.com/jury/jury/tui/screen"
)

// Judges is the screen on which a lead runs and calibrates judges. For anyone else, it closes with an error.
func Judges(a *study.Actor) screen.Screen {
	return judges.New(judgesDesk{calibrate.Desk{Actor: a, Labels: StudyLabels(a)}})
}

type judgesDesk struct{ calibrate.Desk }

func (d judgesDesk) Align(names []string) (screen.Screen, error) {
	return Align(d.Actor, judge.Options{Judges: names})
}

func (d judgesDesk) Results() (screen.Screen, error) { return Results(d.Actor, false), nil }

// Align is the screen for tuning a judge. It asks who is looking if that is unknown, since a verdict ends their blindness.
func Align(a *study.Actor, o judge.Options) (screen.Screen, error) {
	panel, err := judge.Open(a)
	if err != nil {
		return nil, err
	}
	subjects, err := tuning.Subjects(panel, o)
	if err != nil {
		return nil, err
	}
	if a.Name == "" {
		return AsRater(a.Study, "", func(named *study.Actor) (screen.Screen, error) { return Align(named, o) })
	}
	open := func(subject tuning.Subject) (screen.Screen, error) {
		session, err := tuning.Open(a, o, subject)
		return align.New(session), err
	}
	if len(subjects) == 1 {
		return open(subjects[0])
	}
	return &align.Pick{Subjects: subjects, Open: open}, nil
}
