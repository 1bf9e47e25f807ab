package rounds

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
)

// DefaultSize is the size of a sample that was given none.
const DefaultSize = 20

// Plan asks for a round. The zero Plan takes every item that nobody has been shown.
type Plan struct {
	Size int
	// Strategy, if empty, follows from the rest: stratified with By, random with Size, and else all.
	Strategy string
	By       string // a metadata field, "model", or what Strata stands for
	Seed     uint64 // 0 picks one
	Raters   []string
	Where    []record.Field
	Items    []string // ids, picked by hand
	Repeat   bool     // draw from the items that were shown before

	// Among, unless nil, narrows the items that may be drawn.
	Among func(*record.Head) bool
	// Strata, unless nil, names each item's stratum in place of the field By. Items that it lacks are not drawn.
	Strata map[record.ItemNo]string
}

// Check refuses a plan that contradicts itself, whatever the study holds.
func (p Plan) Check() error {
	_, err := p.complete()
	return err
}

// complete fills in the defaults.
func (p Plan) complete() (Plan, error) {
	p.Strategy = cmp.Or(strings.ToLower(p.Strategy), p.impliedStrategy())
	stratified := p.Strategy == record.DrawStratified
	switch {
	case p.Size < 0:
		return p, errors.New("--size takes a number of 1 or more")
	case len(p.Items) > 0 && (p.Strategy != record.DrawPicked || p.Size > 0 || len(p.Where) > 0):
		return p, errors.New("--items names the whole round, so it cannot go with --size, --strategy, --by or --where")
	case len(p.Items) == 0 && !stratified && p.Strategy != record.DrawRandom && p.Strategy != record.DrawAll:
		return p, fmt.Errorf("--strategy is random, stratified or all, not %q", p.Strategy)
	case stratified != (p.By != ""):
		return p, errors.New("--strategy stratified and --by FIELD go together")
	case p.Strategy == record.DrawAll && p.Size > 0:
		return p, errors.New("--strategy all takes every item, so it cannot go with --size")
	}
	if stratified || p.Strategy == record.DrawRandom {
		p.Size = cmp.Or(p.Size, DefaultSize)
	}
	p.Seed = cmp.Or(p.Seed, study.NewSeed())
	names := make([]string, len(p.Raters))
	for i, name := range p.Raters {
		if err := study.CheckName(name); err != nil {
			return p, err
		}
		names[i] = strings.TrimSpace(name)
	}
	p.Raters = names
	return p, nil
}

func (p Plan) impliedStrategy() string {
	switch {
	case p.By != "":
		return record.DrawStratified
	case len(p.Items) > 0:
		return record.DrawPicked
	case p.Size > 0:
		return record.DrawRandom
	}
	return record.DrawAll
}

// takesEverything reports whether items imported later belong in the round too.
func (p Plan) takesEverything() bool {
	return p.Strategy == record.DrawAll && !p.Repeat && len(p.Where) == 0 && p.Among == nil
}
