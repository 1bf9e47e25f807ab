package record

import (
	"maps"
	"slices"
)

// Draw is how an item came to be in a round. Exports carry it, since it says what the item stands for.
type Draw struct {
	Strategy   string  `json:"strategy"`
	By         string  `json:"by,omitempty"`
	Where      []Field `json:"where,omitempty"`
	Repeat     bool    `json:"repeat,omitempty"`
	Stratum    string  `json:"stratum,omitempty"`
	Population int     `json:"population,omitempty"` // of the stratum
	Total      int     `json:"total,omitempty"`      // of all strata
	Frame      Frame   `json:"frame,omitzero"`
}

// Selective reports whether someone chose which items the round could hold, by hand or with a filter.
func (r *Round) Selective() bool { return r.Strategy == DrawPicked || len(r.Where) > 0 }

// Fair reports whether the round gave every fresh item the same chance.
func (r *Round) Fair() bool { return !r.Selective() && !r.Repeat && r.Strata == nil }

// Draws tells how each item of the round was drawn.
func (r *Round) Draws() func(ItemNo) Draw {
	strata := map[ItemNo]*Stratum{}
	for i := range r.Strata {
		for _, item := range r.Strata[i].Items {
			strata[item] = &r.Strata[i]
		}
	}
	return func(item ItemNo) Draw {
		d := Draw{Strategy: r.Strategy, By: r.By, Where: r.Where, Repeat: r.Repeat}
		if s := strata[item]; s != nil {
			d.Stratum, d.Population, d.Total, d.Frame = s.Name, s.Population, r.Population, r.Frame
		}
		return d
	}
}

// Restore is the reverse of Draws. A nil Draw says nothing.
func (r *Round) Restore(draws map[ItemNo]*Draw) {
	places := map[string]int{}
	for _, item := range slices.Sorted(maps.Keys(draws)) {
		d := draws[item]
		if d == nil {
			continue
		}
		if r.Strategy, r.By, r.Where, r.Repeat = d.Strategy, d.By, d.Where, d.Repeat; d.Population <= 0 {
			continue
		}
		at, known := places[d.Stratum]
		if !known {
			at, places[d.Stratum], r.Strata = len(r.Strata), len(r.Strata), append(r.Strata, Stratum{Name: d.Stratum, Population: d.Population})
		}
		r.Strata[at].Items, r.Population, r.Frame = append(r.Strata[at].Items, item), d.Total, d.Frame
	}
	unlabeled := r.Population
	for _, stratum := range r.Strata {
		unlabeled -= stratum.Population
	}
	if r.Strata != nil && unlabeled > 0 {
		r.Strata = append(r.Strata, Stratum{Name: "(no label)", Population: unlabeled})
	}
}
