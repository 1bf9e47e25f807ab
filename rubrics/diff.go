package rubrics

import (
	"fmt"
	"slices"
	"strings"
)

// Change is one difference between two versions of a rubric.
type Change struct {
	Criterion string `json:"criterion,omitempty"` // empty for the rubric as a whole
	What      string `json:"what"`
	Old       string `json:"old,omitempty"`
	New       string `json:"new,omitempty"`
	// Breaking is set when labels from before and after cannot be pooled.
	Breaking bool `json:"breaking,omitempty"`
}

func (c Change) String() string {
	if c.Criterion == "" {
		return c.What
	}
	return c.Criterion + ": " + c.What
}

// Diff lists what changed from one version of a rubric to another.
func Diff(before, after *Rubric) []Change {
	var d differ
	d.text("instructions reworded", before.Instructions, after.Instructions)
	d.text("content warning reworded", before.ContentWarning, after.ContentWarning)
	for i := range after.Criteria {
		now := &after.Criteria[i]
		d.criterion = now.ID
		if was := before.Criterion(now.ID); was == nil {
			d.text("criterion added", "", now.Accepts())
		} else {
			d.compare(was, now)
		}
	}
	for _, was := range before.Criteria {
		if d.criterion = was.ID; after.Criterion(was.ID) == nil {
			d.text("criterion removed", was.Accepts(), "")
		}
	}
	return d.changes
}

type differ struct {
	criterion string
	changes   []Change
}

func (d *differ) text(what, before, after string) {
	if before != after {
		d.changes = append(d.changes, Change{Criterion: d.criterion, What: what, Old: before, New: after})
	}
}

func (d *differ) compare(was, now *Criterion) {
	if !now.Comparable(was) {
		d.changes = append(d.changes, Change{
			Criterion: now.ID, What: "levels changed", Breaking: true,
			Old: fmt.Sprintf("%s: %s", was.Type, was.Accepts()), New: fmt.Sprintf("%s: %s", now.Type, now.Accepts()),
		})
	}
	d.text("renamed", was.Title(), now.Title())
	d.text("question reworded", was.Question, now.Question)
	d.text("weight changed", Number(was.Weight).text, Number(now.Weight).text)
	d.text("condition changed", was.Condition(), now.Condition())
	d.text("levels that need a note changed", strings.Join(was.RequireNote, ", "), strings.Join(now.RequireNote, ", "))
	for _, level := range now.Levels {
		var old Level
		if at := was.Position(Option(level.Value)); at >= 0 {
			old = was.Levels[at]
		}
		d.text("level "+level.Value+" renamed", old.Name, level.Name)
		d.text("level "+level.Value+" reworded", old.Definition, level.Definition)
		for _, example := range level.Examples {
			if !slices.Contains(old.Examples, example) {
				d.text("example added to level "+level.Value, "", example.summary())
			}
		}
		for _, example := range old.Examples {
			if !slices.Contains(level.Examples, example) {
				d.text("example removed from level "+level.Value, example.summary(), "")
			}
		}
	}
}

func (e Example) summary() string {
	if e.Why != "" {
		return e.Why
	}
	return e.Prompt + " → " + e.Response + e.ResponseA
}
