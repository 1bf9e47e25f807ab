package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// maxSlices is the most values that a field may have to be reported by, or offered as a filter.
const maxSlices = 200

// The fields that every label has.
const (
	ByRound   = "round"
	ByVersion = "version"
)

// Filter narrows a report. The zero Filter takes everything.
type Filter struct {
	Round   int            `json:"round,omitempty"`
	Version int            `json:"rubric_version,omitempty"`
	Where   []record.Field `json:"where,omitempty"`
}

// String words the filter, or is empty.
func (f Filter) String() string {
	var parts []string
	if f.Round != 0 {
		parts = append(parts, "round "+strconv.Itoa(f.Round))
	}
	if f.Version != 0 {
		parts = append(parts, "rubric version "+strconv.Itoa(f.Version))
	}
	for _, field := range f.Where {
		parts = append(parts, field.Name+"="+field.Value)
	}
	return strings.Join(parts, ", ")
}

// With narrows the filter by another, which replaces whatever it has on the same field.
// The zero Filter clears it.
func (f Filter) With(other Filter) Filter {
	if other.String() == "" {
		return other
	}
	kept := slices.DeleteFunc(slices.Clone(f.Where), func(old record.Field) bool {
		return slices.ContainsFunc(other.Where, func(field record.Field) bool { return strings.EqualFold(field.Name, old.Name) })
	})
	return Filter{cmp.Or(other.Round, f.Round), cmp.Or(other.Version, f.Version), append(kept, other.Where...)}
}

func (r *Report) filterScope() (scope, error) {
	f := r.Filter
	in := scope{When: When{int32(f.Round), int32(f.Version)}}
	for field, want := range map[string]int{ByRound: f.Round, ByVersion: f.Version} {
		if have := r.data.numbers(field); want != 0 && !slices.Contains(have, want) {
			return in, problem.New("no label has %s %d", field, want).Fix("%s", choices(field+"s with labels", spellAll(have)))
		}
	}
	for _, want := range f.Where {
		values, _, err := r.fieldValues(want.Name)
		if err != nil {
			return in, err
		}
		if !slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, want.Value) }) {
			return in, problem.New("no item has %s=%s", want.Name, want.Value).Fix("%s", choices("values", values))
		}
	}
	if len(f.Where) > 0 {
		in.items = make([]bool, r.data.Items)
		for i := range in.items {
			in.items[i] = r.data.Heads[i].Matches(f.Where)
		}
	}
	return in, nil
}

func choices(what string, all []string) string {
	if len(all) == 0 {
		return "there are no " + what
	}
	return "the " + what + " are " + List(all, 12)
}

func spellAll(numbers []int) []string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return words
}

// numbers lists the rounds or versions that have labels.
func (d *Data) numbers(field string) []int {
	var all []int
	for _, s := range d.Series {
		all = append(all, s.numbers(field, scope{})...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *Series) numbers(field string, in scope) []int {
	seen, last := map[int]bool{}, int32(0)
	for row := range s.Details {
		when := s.Details[row].When
		n := when.Round
		if field == ByVersion {
			n = when.Version
		}
		if n != last && n != 0 && in.covers(when) && in.has(s.Rows[row].Item) {
			seen[int(n)], last = true, n
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// mayUse reports whether the viewer may see a field: raters see those under show in any case.
func (r *Report) mayUse(field string) bool {
	return !r.ModelsHidden || slices.ContainsFunc(r.options.Settings.Show, func(s string) bool { return strings.EqualFold(s, field) })
}

// fieldNames lists the metadata fields that the viewer may use.
func (r *Report) fieldNames() []string {
	seen := map[string]bool{}
	for i := range r.data.Heads {
		head := &r.data.Heads[i]
		if len(head.Models) > 0 {
			seen["model"] = true
		}
		for _, f := range head.Meta {
			seen[f.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(seen)), func(name string) bool { return !r.mayUse(name) })
}

// fieldValues lists a field's values, ignoring letter case, and gives each item's place among them.
func (r *Report) fieldValues(field string) (values []string, of []int32, err error) {
	if !r.mayUse(field) {
		return nil, nil, problem.New("%s could give a model away, and %s still has blind work open", field, r.Viewer).
			Fix("finish labeling, or add --unblind, which is recorded")
	}
	places, known := map[string]int32{}, false
	of = make([]int32, len(r.data.Heads))
	for i := range r.data.Heads {
		value, has := r.data.Heads[i].Field(field)
		known = known || has
		place, ok := places[strings.ToLower(value)]
		if !ok {
			place = int32(len(values))
			places[strings.ToLower(value)], values = place, append(values, value)
		}
		of[i] = place
	}
	if !known {
		return nil, nil, problem.New("no item has the field %q", field).Fix("%s", choices("fields", r.fieldNames()))
	}
	return values, of, nil
}

// part is one value of a field, and how to narrow a scope to it.
type part struct {
	value string
	scope func() scope
}

func (r *Report) split(all scope, by string) ([]part, error) {
	if by == "" {
		return nil, nil
	}
	field := strings.TrimLeft(strings.TrimPrefix(strings.ToLower(by), "rubric"), "-_ ")
	if numbers := r.data.numbers(field); (field == ByRound || field == ByVersion) && len(numbers) > 0 {
		return splitByNumber(all, field, numbers), nil
	}
	values, of, err := r.fieldValues(by)
	if err != nil {
		return nil, err
	}
	if len(values) > maxSlices {
		return nil, problem.New("%s has %s, and a report takes at most %d", by, Count(len(values), "value"), maxSlices).
			Fix("choose a coarser field, or one value with --where %s=VALUE", by)
	}
	parts := make([]part, len(values))
	for place, value := range values {
		parts[place] = part{value, func() scope {
			in := scope{all.When, make([]bool, len(of))}
			for item := range of {
				in.items[item] = of[item] == int32(place) && all.has(int32(item))
			}
			return in
		}}
	}
	slices.SortFunc(parts, func(a, b part) int { return compareValues(a.value, b.value) })
	return parts, nil
}

func splitByNumber(all scope, field string, numbers []int) (parts []part) {
	for _, n := range numbers {
		in := all
		if field == ByRound {
			in.Round = int32(n)
		} else {
			in.Version = int32(n)
		}
		if all.covers(in.When) {
			parts = append(parts, part{strconv.Itoa(n), func() scope { return in }})
		}
	}
	return parts
}

// compareValues puts numbers first, by value, and then words.
func compareValues(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	switch {
	case errA == nil && errB == nil:
		return cmp.Compare(x, y)
	case errA == nil:
		return -1
	case errB == nil:
		return 1
	}
	return strings.Compare(strings.ToLower(a), strings.ToLower(b))
}

// Filters lists the single filters that the viewer can choose from.
func (r *Report) Filters() []Filter {
	var filters []Filter
	if rounds := r.data.numbers(ByRound); len(rounds) > 1 {
		for _, n := range rounds {
			filters = append(filters, Filter{Round: n})
		}
	}
	if versions := r.data.numbers(ByVersion); len(versions) > 1 {
		for _, n := range versions {
			filters = append(filters, Filter{Version: n})
		}
	}
	for _, name := range r.fieldNames() {
		if values, _, err := r.fieldValues(name); err == nil && len(values) > 1 && len(values) <= maxSlices {
			slices.SortFunc(values, compareValues)
			for _, value := range values {
				filters = append(filters, Filter{Where: []record.Field{{Name: name, Value: value}}})
			}
		}
	}
	return filters
}
