package study

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Exclude takes a rater, item or import out of every figure or, with undo, puts it back. The topic is
// one of record's Exclude constants. It returns the exclusion concerned, and whether anything changed.
func (a *Actor) Exclude(topic, name, reason string, undo bool) (x record.Exclusion, changed bool, err error) {
	if err := a.RequireLead(); err != nil {
		return x, false, err
	}
	ledger, err := a.Study.Ledger()
	if err != nil {
		return x, false, err
	}
	e := &record.Event{Kind: record.KindExclusion, Topic: topic, Note: reason, Undo: undo}
	find := map[string]func(*record.Ledger, string, *record.Event) error{
		record.ExcludeRater: aimAtRater, record.ExcludeItem: aimAtItem, record.ExcludeImport: aimAtImport,
	}[topic]
	if err := find(ledger, strings.TrimSpace(name), e); err != nil {
		return x, false, err
	}
	x, inForce := exclusionLike(ledger, e)
	if inForce != undo {
		return x, false, nil
	}
	if err := a.Update(func(tx *store.Tx) error { return a.Append(tx, e) }); err != nil || undo {
		return x, err == nil, err
	}
	ledger.Events = append(ledger.Events, *e)
	x, _ = exclusionLike(record.NewLedger(ledger.Snapshot), e)
	return x, true, nil
}

func exclusionLike(ledger *record.Ledger, e *record.Event) (record.Exclusion, bool) {
	for _, x := range ledger.Exclusions {
		if x.Topic == e.Topic && x.Target == e.Target {
			return x, true
		}
	}
	return record.Exclusion{Event: e}, false
}

func aimAtRater(ledger *record.Ledger, name string, e *record.Event) error {
	seen := map[string]bool{"": true}
	var names []string
	for i := range ledger.Events {
		if rater := ledger.Events[i].Rater; !seen[rater] {
			if seen[rater], names = true, append(names, rater); record.RaterKey(rater) == record.RaterKey(name) {
				e.Target = rater
				return nil
			}
		}
	}
	fault := problem.New("no rater named %q has worked in this study", name)
	if len(names) == 0 || len(names) > 30 {
		return fault.Fix("for the raters' names, see: jury report")
	}
	return fault.Fix("the raters are: %s", strings.Join(names, ", "))
}

// aimAtItem also takes the number, as in #12, that stands for an id while ids are hidden.
func aimAtItem(ledger *record.Ledger, id string, e *record.Event) error {
	at := slices.IndexFunc(ledger.Items, func(h record.Head) bool { return h.ID == id })
	if digits, numbered := strings.CutPrefix(id, "#"); at < 0 && numbered {
		number, _ := strconv.Atoi(digits)
		at = number - 1
	}
	if at < 0 || at >= len(ledger.Items) {
		return problem.New("no item has the id %q", id).Fix("give it as results show it; for all ids, see: jury export items")
	}
	e.Target, e.Item = ledger.Items[at].ID, ledger.Items[at].No
	return nil
}

// aimAtImport takes an import's number, or the name of a file that only one import read.
func aimAtImport(ledger *record.Ledger, name string, e *record.Event) error {
	var all, matches []string
	for _, im := range ledger.Imports {
		number := strconv.Itoa(im.Number)
		if number == name {
			e.Target = number
			return nil
		}
		all = append(all, number+" ("+strings.Join(im.Files, ", ")+")")
		if slices.ContainsFunc(im.Files, func(file string) bool { return filepath.Base(file) == filepath.Base(name) }) {
			e.Target, matches = number, append(matches, all[len(all)-1])
		}
	}
	switch len(matches) {
	case 0:
		return problem.New("no import has the number or file %q", name).Fix("the imports are: %s", strings.Join(all, "; "))
	case 1:
		return nil
	}
	return problem.New("several imports read %s", name).Fix("give the number of one: %s", strings.Join(matches, "; "))
}
