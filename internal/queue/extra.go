package queue

import "math"

// Extras spaces out one kind of extra item in a rater's queue: one in each stretch of their work, at a
// place that they cannot foresee. Places count the work items that come before.
type Extras struct {
	seed    uint64
	stretch int
}

// Extras plans this share of extra items. Each kind has places of its own.
func (p Path) Extras(kind uint64, share float64) Extras {
	if share <= 0 {
		return Extras{}
	}
	return Extras{mix(p.seed, extraStream, kind), int(min(math.Round(1/share), math.MaxInt32))}
}

func (x Extras) placeIn(stretch int) int {
	return stretch*x.stretch + int(mix(x.seed, uint64(stretch))%uint64(x.stretch))
}

// Due reports whether an extra belongs at this place, given the place of the last one or -1.
// One that could not be given is made up for only within its own stretch.
func (x Extras) Due(place, last int) bool {
	return x.stretch > 0 && place >= x.placeIn(place/x.stretch) && (last < 0 || last/x.stretch != place/x.stretch)
}

// Between counts the extras that would be given from one place until just before another.
func (x Extras) Between(from, to, last int) (count int) {
	if x.stretch == 0 || to <= from {
		return 0
	}
	first, final := from/x.stretch, (to-1)/x.stretch
	if count = final - first; x.placeIn(final) < to {
		count++
	}
	if last >= 0 && last/x.stretch == first {
		count--
	}
	return max(count, 0)
}

// Pick chooses one of so many candidates for the extra at a place.
func (x Extras) Pick(place, candidates int) int {
	return int(mix(x.seed, uint64(place), 1) % uint64(candidates))
}
