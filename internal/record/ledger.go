package record

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/rubrics"
)

// Snapshot is a study's published records up to one position in its log.
type Snapshot struct {
	Items   []Head            // by ItemNo - 1
	Rubrics []*rubrics.Rubric // by version - 1
	Rounds  []Round           // by number - 1
	Imports []Import
	Events  []Event // in log order
}

// Item returns the head of an item.
func (s *Snapshot) Item(no ItemNo) *Head { return &s.Items[no-1] }

// Rubric returns the newest version of the rubric.
func (s *Snapshot) Rubric() *rubrics.Rubric { return s.Rubrics[len(s.Rubrics)-1] }

// SameQuestion reports whether two events are on one criterion, under the same levels.
func (s *Snapshot) SameQuestion(a, b *Event) bool {
	if a.Version == b.Version {
		return a.Criterion == b.Criterion
	}
	return strings.EqualFold(a.Criterion, b.Criterion) && !s.Rubrics[a.Version-1].LevelsDiffer(s.Rubrics[b.Version-1], a.Criterion)
}

// Outdated reports whether the levels of an event's criterion have changed since.
func (s *Snapshot) Outdated(e *Event) bool {
	return e.Version > 0 && e.Version < len(s.Rubrics) && s.Rubrics[e.Version-1].LevelsDiffer(s.Rubric(), e.Criterion)
}

// Label is a label that still matters. For each rater, item, criterion, round and purpose, one is
// Current and at most one is Blind; most are both.
type Label struct {
	*Event
	// Blind: the rater's last answer before their first exposure to the item, or an imported one.
	Blind bool
	// Current: the rater's last answer.
	Current bool
}

// Ledger is what the log adds up to. Excluded work is in Exclusions and nowhere else.
// Each rater's name has one spelling throughout.
type Ledger struct {
	Snapshot
	Labels      []Label  // in log order, of every purpose
	Skips       []*Event // not followed by a label from that rater in that round
	Flags       []*Event // not withdrawn
	Comments    []*Event
	Settlements []*Event    // in force: at most one for an item, criterion and set of levels
	Conflicts   []Decisions // standing but at odds, so that none is in force
	Examples    []*Event
	Exposures   []*Event
	Exclusions  []Exclusion // in force

	excludedItems []bool
}

// Exclusion is a rater, item or import that no figure counts.
type Exclusion struct {
	*Event
	Labels int // how many label events it took out
}

// Excluded reports whether an item is out of every figure, by itself or with its import.
func (l *Ledger) Excluded(item ItemNo) bool { return l.excludedItems[item] }

// ExcludesRater reports whether a rater's work is out of every figure.
func (l *Ledger) ExcludesRater(name string) bool {
	return slices.ContainsFunc(l.Exclusions, func(x Exclusion) bool { return x.Topic == ExcludeRater && RaterKey(x.Target) == RaterKey(name) })
}

// NewLedger adds up a snapshot, and respells the raters' names in it, and the criteria of its decisions and comments.
func NewLedger(s Snapshot) *Ledger {
	l := &Ledger{Snapshot: s, Labels: make([]Label, 0, len(s.Events))}
	t := tally{
		ledger: l, excluded: l.findExclusions(),
		raterOf: map[string]int32{}, lastOnItem: make([]int32, len(s.Items)+1),
		exposed: map[raterItem]bool{}, examples: map[ItemNo]*Event{},
		skips: map[work]*Event{}, flags: map[raterItem]*Event{}, decided: map[question][]int{},
		chain: make([]link, 0, len(s.Events)),
	}
	for i := range l.Events {
		t.add(&l.Events[i])
	}
	l.Labels = slices.DeleteFunc(l.Labels, func(label Label) bool { return !label.Blind && !label.Current })
	l.Skips, l.Flags = inLogOrder(t.skips), inLogOrder(t.flags)
	t.settle()
	return l
}

// excluded maps what is excluded to its place in Ledger.Exclusions.
type excluded struct {
	raters  map[string]int
	items   map[ItemNo]int
	imports map[int]int
}

// ExclusionsInForce picks the exclusions that have not been undone from events in log order.
func ExclusionsInForce(events []Event) []*Event {
	type target struct{ topic, name string }
	inForce := map[target]*Event{}
	for i := range events {
		if e := &events[i]; e.Kind == KindExclusion {
			key := target{e.Topic, e.Target}
			if e.Topic == ExcludeRater {
				key.name = RaterKey(e.Target)
			}
			setUnlessUndone(inForce, key, e)
		}
	}
	return inLogOrder(inForce)
}

func (l *Ledger) findExclusions() excluded {
	out := excluded{map[string]int{}, map[ItemNo]int{}, map[int]int{}}
	for i, e := range ExclusionsInForce(l.Events) {
		l.Exclusions = append(l.Exclusions, Exclusion{Event: e})
		switch e.Topic {
		case ExcludeRater:
			out.raters[RaterKey(e.Target)] = i
		case ExcludeItem:
			out.items[e.Item] = i
		case ExcludeImport:
			number, _ := strconv.Atoi(e.Target)
			out.imports[number] = i
		}
	}
	l.excludedItems = make([]bool, len(l.Items)+1)
	for i := range l.Items {
		item := &l.Items[i]
		if at, ok := out.imports[item.Import]; ok {
			out.items[item.No] = at
		}
		_, l.excludedItems[item.No] = out.items[item.No]
	}
	return out
}

func setUnlessUndone[K comparable](events map[K]*Event, key K, e *Event) {
	if e.Undo {
		delete(events, key)
	} else {
		events[key] = e
	}
}

func inLogOrder[K comparable](events map[K]*Event) []*Event {
	list := make([]*Event, 0, len(events))
	for _, e := range events {
		list = append(list, e)
	}
	slices.SortFunc(list, func(a, b *Event) int { return int(a.Seq) - int(b.Seq) })
	return list
}
