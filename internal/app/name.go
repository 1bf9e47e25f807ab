package app

import (
	"os/user"

	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/setup"
)

// AsRater opens a screen for a local rater, and remembers their name. Without one, it goes on as the only rater
// that this account has been, or else asks: a guess could file one person's labels under another's name.
func AsRater(s *study.Study, name string, open func(*study.Actor) (screen.Screen, error)) (screen.Screen, error) {
	as := func(name string) (screen.Screen, error) {
		actor, err := s.Local(name)
		if err == nil {
			err = s.Remember(actor.Name)
		}
		if err != nil {
			return nil, err
		}
		return open(actor)
	}
	if name != "" {
		return as(name)
	}
	known, err := s.Remembered()
	if err != nil {
		return nil, err
	}
	if len(known) == 1 {
		return as(known[0])
	}
	question := NameQuestion(known)
	asking := setup.New(question)
	asking.Next = func() (screen.Screen, error) { return as(question.Answer) }
	return asking, nil
}

// NameQuestion asks who is labeling, and suggests the name of the account.
func NameQuestion(known []string) *setup.Question {
	suggestion := ""
	if account, err := user.Current(); err == nil && study.CheckName(account.Username) == nil {
		suggestion = account.Username
	}
	return setup.Name(known, suggestion, study.CheckName)
}
