package record

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Decisions are the settlements of one item and criterion, under one set of levels.
type Decisions []*Event

// Standing picks, oldest first, each person's last decision unless someone who knew of it has decided since.
// Packs arrive in any order, so here the clock says which of one person's decisions is the last.
func (d Decisions) Standing() (stand Decisions) {
	var overruled Seq
	for _, e := range d {
		overruled = max(overruled, e.Supersedes)
	}
	inTime := slices.SortedStableFunc(slices.Values(d), func(a, b *Event) int {
		return cmp.Or(cmp.Compare(a.Time.UnixMilli(), b.Time.UnixMilli()), bytes.Compare(a.ID[:], b.ID[:]))
	})
	for i, e := range inTime {
		replaces := func(later *Event) bool { return RaterKey(later.Rater) == RaterKey(e.Rater) && later.Seq > e.Supersedes }
		if e.Seq > overruled && !e.Undo && !slices.ContainsFunc(inTime[i+1:], replaces) {
			stand = append(stand, e)
		}
	}
	return stand
}

// InForce is the last of the standing decisions, or nil if there are none or they are at odds.
func (d Decisions) InForce() *Event {
	if len(d) == 0 || slices.ContainsFunc(d, func(e *Event) bool { return e.Value != d[0].Value }) {
		return nil
	}
	return d[len(d)-1]
}

type question struct {
	item      ItemNo
	criterion string
}

func (t *tally) addDecision(e *Event) {
	asked := question{e.Item, strings.ToLower(e.Criterion)}
	for _, at := range t.decided[asked] {
		if t.ledger.SameQuestion(t.decisions[at][0], e) {
			t.decisions[at] = append(t.decisions[at], e)
			return
		}
	}
	t.decided[asked], t.decisions = append(t.decided[asked], len(t.decisions)), append(t.decisions, Decisions{e})
}

func (t *tally) settle() {
	for _, all := range t.decisions {
		if stand := all.Standing(); stand.InForce() != nil {
			t.ledger.Settlements = append(t.ledger.Settlements, stand.InForce())
		} else if len(stand) > 0 {
			t.ledger.Conflicts = append(t.ledger.Conflicts, stand)
		}
	}
}
