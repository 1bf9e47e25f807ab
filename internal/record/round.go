package record

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Round is a set of items and who rates them. Its items, in order, are stored beside it.
type Round struct {
	Number   int       `json:"number"`
	Opened   time.Time `json:"opened"`
	Closed   time.Time `json:"closed,omitzero"`
	Seed     uint64    `json:"seed"`
	Size     int       `json:"size"`
	Strategy string    `json:"strategy"`
	By       string    `json:"by,omitempty"` // the field of a stratified draw
	Where    []Field   `json:"where,omitempty"`
	Raters   []string  `json:"raters,omitempty"` // empty: anyone
	Repeat   bool      `json:"repeat,omitempty"` // of items that were seen before
	// Growing is set when items imported while the round is open join it.
	Growing bool `json:"growing,omitempty"`
	// ResultsOpen lets raters over SSH see results before their queue is done.
	ResultsOpen bool `json:"results_open,omitempty"`
	// Version is that of the rubric when the round opened.
	Version int `json:"version"`
	// Population counts the items that the round could have drawn. It is 0 if unknown.
	Population int `json:"population,omitempty"`
	// Strata is set on a stratified round.
	Strata []Stratum `json:"strata,omitempty"`
	Frame  Frame     `json:"frame,omitzero"`
}

// Frame is what lay around the strata when they were drawn.
type Frame struct {
	Items    int `json:"items"`              // in the study
	Unjudged int `json:"unjudged,omitempty"` // that could have been drawn, but for the verdict that gives a stratum
}

// Stratum is one part of a stratified draw. Its name may be a model's.
type Stratum struct {
	Name       string   `json:"name"`
	Population int      `json:"population"` // the items that could have been drawn
	Items      []ItemNo `json:"items"`      // those that were
}

// The strategies by which a round draws its items.
const (
	DrawAll        = "all"
	DrawRandom     = "random"
	DrawStratified = "stratified"
	DrawPicked     = "picked" // by hand, so no sample of anything
)

// Slot is an item's place in the order of a round.
type Slot struct {
	Item   ItemNo
	Prompt uint32 // enough of Head.Prompt to keep the responses to one prompt apart
}

// Slot is the item as a round holds it.
func (h *Head) Slot() Slot { return Slot{h.No, uint32(h.Prompt)} }

// Open reports whether the round still takes labels.
func (r *Round) Open() bool { return r.Number > 0 && r.Closed.IsZero() }

// Extendable reports whether more items can join the round and leave it what it is: a random sample of fresh ones.
func (r *Round) Extendable() bool { return r.Open() && r.Strategy == DrawRandom && !r.Repeat }

// Includes reports whether the round is for this rater.
func (r *Round) Includes(rater string) bool {
	return len(r.Raters) == 0 ||
		slices.ContainsFunc(r.Raters, func(name string) bool { return RaterKey(name) == RaterKey(rater) })
}

// Import is one finished import.
type Import struct {
	Number  int       `json:"number"`
	Files   []string  `json:"files"`
	Time    time.Time `json:"time"`
	Version int       `json:"version,omitempty"` // of the rubric then; 0 if the study had none yet
	Items   int       `json:"items,omitempty"`
	Labels  int       `json:"labels,omitempty"`
}

// Sight is what one viewer may see of the results. The zero Sight hides nothing.
type Sight struct {
	Viewer string
	// HideModels also covers item ids and metadata, which often carry a model's name.
	HideModels bool
	// Held is indexed by ItemNo, and marks the items that the viewer has yet to label.
	Held []bool
}

// Holds reports whether an item must not be shown, only counted.
func (s Sight) Holds(item ItemNo) bool { return int(item) < len(s.Held) && s.Held[item] }

// ParseField reads FIELD=VALUE, as a filter is typed.
func ParseField(pair string) (Field, error) {
	name, value, ok := strings.Cut(pair, "=")
	if name = strings.TrimSpace(name); !ok || name == "" {
		return Field{}, fmt.Errorf("a filter is written FIELD=VALUE, not %q", pair)
	}
	return Field{name, strings.TrimSpace(value)}, nil
}
