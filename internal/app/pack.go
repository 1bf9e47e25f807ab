package app

import (
	"time"

	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/visible"
	"github.com/jury/jury/tui/label"
	reviewscreen "github.com/jury/jury/tui/review"
	"github.com/jury/jury/tui/screen"
)

// LabelPack is the labeling screen on a pack's queue.
func LabelPack(f *pack.File, practise bool) (screen.Screen, error) {
	review := "jury review " + visible.ShellWord(f.Path)
	if practise {
		return nil, problem.New("a pack holds no practice items").At(f.Path, 0).Fix("leave out --practice")
	} else if len(f.Slots) == 0 {
		return nil, problem.New("this pack holds only disagreements").At(f.Path, 0).Fix("go through them with: %s", review)
	}
	desk, err := f.Desk()
	if err != nil {
		return nil, err
	}
	farewell := "Send the pack back to the study's lead."
	if f.Cases > 0 {
		farewell = "The pack also holds disagreements: go through them with " + review + ", then send it back to the study's lead."
	}
	return label.New(desk, label.Options{
		Title: f.Title, Rater: f.Rater, Warning: f.ContentWarning, Break: time.Duration(f.BreakMinutes) * time.Minute, Farewell: farewell,
	}), nil
}

// ReviewPack is the review screen on a pack's disagreements.
func ReviewPack(f *pack.File, options reviewscreen.Options) (screen.Screen, error) {
	if f.Cases == 0 {
		return nil, problem.New("this pack holds no disagreements").At(f.Path, 0).
			Fix("label it with jury label; once it is merged, your next pack has those on the items that you labeled")
	}
	source, err := f.Review()
	if err != nil {
		return nil, err
	}
	options.Title, options.Reviewer = f.Title, f.Rater
	return reviewscreen.New(source, options), nil
}
