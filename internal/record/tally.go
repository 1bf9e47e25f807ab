package record

import "cmp"

type raterItem struct {
	rater int32
	item  ItemNo
}

type work struct {
	raterItem
	round int
}

// link chains the labels of one item, newest first; it is faster than a map of a million keys.
type link struct {
	rater    int32
	previous int32 // index in Ledger.Labels, plus 1
}

// tally is the state of one pass over the log.
type tally struct {
	ledger   *Ledger
	excluded excluded

	raterOf map[string]int32 // by every spelling met, and by RaterKey
	raters  []string

	lastOnItem []int32
	chain      []link // parallel to Ledger.Labels

	exposed  map[raterItem]bool
	examples map[ItemNo]*Event // the first
	skips    map[work]*Event
	flags    map[raterItem]*Event

	decisions []Decisions
	decided   map[question][]int // places in decisions, one for each set of levels
}

func (t *tally) rater(name string) int32 {
	number, ok := t.raterOf[name]
	if !ok {
		if number, ok = t.raterOf[RaterKey(name)]; !ok {
			number = int32(len(t.raters))
			t.raters = append(t.raters, name)
			t.raterOf[RaterKey(name)] = number
		}
		t.raterOf[name] = number
	}
	return number
}

func (t *tally) add(e *Event) {
	who := raterItem{t.rater(e.Rater), e.Item}
	e.Rater = t.raters[who.rater]
	l := t.ledger
	if e.Kind == KindSettlement || e.Kind == KindComment {
		if c := l.Rubric().Criterion(e.Criterion); c != nil {
			e.Criterion = c.ID
		}
	}

	// What someone has seen stays seen, whatever is excluded.
	switch e.Kind {
	case KindExposure:
		t.exposed[who] = true
		l.Exposures = append(l.Exposures, e)
		return
	case KindExample:
		t.examples[e.Item] = cmp.Or(t.examples[e.Item], e)
		l.Examples = append(l.Examples, e)
		return
	}
	if t.isExcluded(e) {
		return
	}
	switch e.Kind {
	case KindLabel:
		t.addLabel(e, who)
	case KindNote:
		for at := t.lastOnItem[e.Item]; at > 0; at = t.chain[at-1].previous {
			if label := l.Labels[at-1]; t.chain[at-1].rater == who.rater && label.Round == e.Round && label.Purpose == e.Purpose {
				label.Note = e.Note
			}
		}
	case KindSkip:
		if e.Purpose == Work {
			t.skips[work{who, e.Round}] = e
		}
	case KindFlag:
		setUnlessUndone(t.flags, who, e)
	case KindComment:
		l.Comments = append(l.Comments, e)
	case KindSettlement:
		t.addDecision(e)
	}
}

func (t *tally) isExcluded(e *Event) bool {
	if len(t.ledger.Exclusions) == 0 {
		return false
	}
	at, out := t.excluded.items[e.Item]
	if !out {
		at, out = t.excluded.imports[e.Import]
	}
	if !out {
		at, out = t.excluded.raters[RaterKey(e.Rater)]
	}
	if out && e.Kind == KindLabel {
		t.ledger.Exclusions[at].Labels++
	}
	return out
}

func (t *tally) addLabel(e *Event, who raterItem) {
	l := t.ledger
	blind := e.Source == FromImport || !t.exposed[who] && !t.followsExample(e)
	for at := t.lastOnItem[e.Item]; at > 0; at = t.chain[at-1].previous {
		if t.chain[at-1].rater != who.rater {
			continue
		}
		if old := &l.Labels[at-1]; old.Round == e.Round && old.Purpose == e.Purpose && l.SameQuestion(old.Event, e) {
			old.Current = false
			old.Blind = old.Blind && !blind
		}
	}
	l.Labels = append(l.Labels, Label{Event: e, Blind: blind && !e.Undo, Current: !e.Undo})
	t.chain = append(t.chain, link{who.rater, t.lastOnItem[e.Item]})
	t.lastOnItem[e.Item] = int32(len(l.Labels))
	if e.Purpose == Work {
		delete(t.skips, work{who, e.Round})
	}
}

// followsExample reports whether the rater could have met the item in the rubric. A pack's label and a
// sealed vote are logged some time after they are given, so there the clock says.
func (t *tally) followsExample(label *Event) bool {
	example := t.examples[label.Item]
	return example != nil && (label.Source != FromPack && label.Source != FromPair || !label.Time.Before(example.Time))
}
