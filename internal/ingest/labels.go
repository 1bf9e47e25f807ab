package ingest

import (
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

// labelSet gathers the files' labels before any is written. Only then is it known which of
// several values stands, and so that the same files add nothing the second time.
type labelSet struct {
	run    *run
	rounds *roundPlan
	raters map[string]string // one spelling, by every spelling met and by RaterKey

	labels     []label
	lastOnItem map[record.ItemNo]int32 // index in labels, plus 1
	overruled  int
	decisions  []record.Event
}

type label struct {
	question
	item      record.ItemNo
	previous  int32 // on the same item
	rater     string
	value     rubrics.Value
	round     int // as the file says; 0 if it does not
	purpose   record.Purpose
	noRound   bool
	withdrawn bool
	informed  bool
	swapped   bool
	note      string
	intended  string
	duration  time.Duration
	time      time.Time
	draw      *record.Draw
}

func newLabelSet(r *run) *labelSet {
	return &labelSet{run: r, raters: map[string]string{}, lastOnItem: map[record.ItemNo]int32{}, rounds: &roundPlan{}}
}

func (set *labelSet) take(f *dataset.File, l *dataset.Label) error {
	no, err := set.run.items.find(l)
	if err != nil {
		return err
	}
	item := set.run.items.known[no-1]
	asked, err := set.run.questions.of(f, l, item)
	if err != nil || asked.Criterion == nil {
		return err
	}
	value, err := asked.answer(l, item)
	if err != nil {
		return err
	} else if value.IsZero() {
		set.run.result.Missing++
		return nil
	}
	if l.Settled {
		set.decisions = append(set.decisions, record.Event{
			Kind: record.KindSettlement, Source: record.FromImport, Item: no, Rater: l.Rater,
			Criterion: asked.ID, Version: asked.version, Value: value, Topic: strings.Clone(l.Note),
		})
		return nil
	}
	rater, err := set.rater(l)
	if err != nil {
		return err
	}
	given := label{
		question: asked, item: no, rater: rater, value: value, round: l.Round, purpose: l.Purpose, informed: l.Informed,
		swapped: l.Swapped && item.responses == 2, note: strings.Clone(l.Note), intended: strings.Clone(l.Intended), duration: l.Duration, time: l.Time,
	}
	// Other tools may count rounds from 0; only jury's own export has a rubric version too.
	given.noRound, given.withdrawn, given.draw = l.NoRound && l.Version > 0, l.Withdrawn, l.Draw
	if set.run.source.Round > 0 {
		given.round, given.noRound = set.run.source.Round, false
	}
	set.put(given)
	return nil
}

func (c *catalogue) find(l *dataset.Label) (record.ItemNo, error) {
	no, ok := c.numbers[l.Item]
	if !ok {
		return 0, problem.New("the study has no item %q", l.Item).At(l.File, l.Line).
			Fix("import the items first, or name the field that holds their ids with --id; jury export items lists them")
	}
	return no, nil
}

func (set *labelSet) rater(l *dataset.Label) (string, error) {
	if name, ok := set.raters[l.Rater]; ok {
		return name, nil
	}
	if err := study.CheckName(l.Rater); err != nil {
		return "", problem.New("%w", err).At(l.File, l.Line)
	}
	spelled := strings.Clone(l.Rater)
	name, ok := set.raters[record.RaterKey(spelled)]
	if !ok {
		name = spelled
		set.raters[record.RaterKey(spelled)] = name
	}
	set.raters[spelled] = name
	return name, nil
}

// put adds a label, in place of an earlier row that says the same of the same thing.
func (set *labelSet) put(l label) {
	for at := set.lastOnItem[l.item]; at > 0; at = set.labels[at-1].previous {
		old := &set.labels[at-1]
		if old.Criterion == l.Criterion && old.rater == l.rater && old.round == l.round && old.purpose == l.purpose && old.informed == l.informed {
			if old.value != l.value {
				set.overruled++
			}
			l.previous = old.previous
			*old = l
			return
		}
	}
	l.previous = set.lastOnItem[l.item]
	set.labels = append(set.labels, l)
	set.lastOnItem[l.item] = int32(len(set.labels))
}

// write queues the labels that the study lacks.
func (set *labelSet) write(batch *store.Import) error {
	if len(set.labels)+len(set.decisions) == 0 {
		return nil
	}
	result := &set.run.result
	if set.overruled > 0 {
		result.note("Given more than once with different values, of which the last stands: %s.", dataset.Count(set.overruled, "label"))
	}
	ledger, err := set.run.study.Ledger()
	if err != nil {
		return err
	}
	if err := set.rounds.prepare(set.run, ledger, set.labels); err != nil {
		return err
	}
	history := newHistory(ledger)
	// Blind labels go first, so that one given after discussion ends up current in whatever order the rows were.
	for _, informed := range []bool{false, true} {
		for i := range set.labels {
			if l := &set.labels[i]; l.informed == informed {
				if err := set.writeOne(batch, l, history); err != nil {
					return err
				}
			}
		}
	}
	if outside := set.rounds.outside; outside > 0 {
		result.note("On items that no round holds: %s. They count in totals, but in no round's gate.", dataset.Count(outside, "label"))
	}
	if set.decisions == nil {
		return nil
	}
	return set.writeDecisions(batch, ledger)
}

// writeDecisions leaves alone every case that the study's own review has decided or reopened.
func (set *labelSet) writeDecisions(batch *store.Import, ledger *record.Ledger) error {
	type decided struct {
		item      record.ItemNo
		criterion string
		outdated  bool
	}
	caseOf := func(e *record.Event) decided { return decided{e.Item, e.Criterion, ledger.Outdated(e)} }
	known, rounds := map[decided]bool{}, map[record.ItemNo]int{}
	for i := range ledger.Events {
		if e := &ledger.Events[i]; e.Kind == record.KindSettlement && e.Import == 0 && !ledger.ExcludesRater(e.Rater) {
			known[caseOf(e)] = true
		} else if e.Kind == record.KindLabel {
			rounds[e.Item] = max(rounds[e.Item], e.Round)
		}
	}
	for _, e := range ledger.Settlements {
		known[caseOf(e)] = true
	}
	for _, e := range set.decisions {
		if known[caseOf(&e)] {
			set.run.result.note("Where this study has a decision already, it stands.")
			continue
		}
		for at := set.lastOnItem[e.Item]; at > 0; at = set.labels[at-1].previous {
			rounds[e.Item] = max(rounds[e.Item], set.labels[at-1].round)
		}
		if e.Round, known[caseOf(&e)] = max(rounds[e.Item], 1), true; !slices.Contains(blind.Causes, e.Topic) {
			e.Topic = ""
		}
		if err := batch.AddEvent(e); err != nil {
			return err
		}
		set.run.result.Decisions++
	}
	return nil
}

func (set *labelSet) writeOne(batch *store.Import, l *label, history *history) error {
	earlier := history.of(l)
	round, err := set.rounds.place(l, earlier)
	if err != nil {
		return err
	}
	e := record.Event{
		Kind: record.KindLabel, Source: record.FromImport, Item: l.item, Rater: l.rater, Criterion: l.ID, Version: l.version, Round: round,
		Value: l.value, Note: l.note, Target: l.intended, Purpose: l.purpose, Swapped: l.swapped, Duration: l.duration, Time: l.time,
	}
	for _, old := range earlier {
		if old.Round != round {
			continue
		}
		if old.Value == l.value && (old.Current || !l.informed) {
			set.run.result.KnownLabels++
			return nil
		}
		e.Supersedes = old.Seq
	}
	if history.corrected(&e) {
		set.run.result.KnownLabels++
		set.run.result.note("Where a rater has since changed a label in jury, their change stands.")
		return nil
	}
	if e.Supersedes != 0 {
		set.run.result.Changed++
	}
	if l.withdrawn {
		if err := batch.AddEvent(e); err != nil {
			return err
		}
		e.Undo, e.Value, e.Duration = true, rubrics.Value{}, 0
	}
	if l.informed || l.withdrawn {
		// An imported label counts as blind, so this one is logged as it first happened: after an exposure.
		e.Source = record.FromTerminal
		seen := record.Event{Kind: record.KindExposure, Source: record.FromImport, Topic: record.SawLabels, Item: l.item, Rater: l.rater, Round: round, Time: l.time}
		if err := batch.AddEvent(seen); err != nil {
			return err
		}
	}
	return batch.AddEvent(e)
}

// history finds the labels that the study already has.
type history struct {
	ledger  *record.Ledger
	onItem  map[record.ItemNo][]int32
	logged  map[record.ItemNo][]int32 // in ledger.Events: superseded and withdrawn labels too
	scratch []record.Label
}

func newHistory(ledger *record.Ledger) *history {
	h := &history{ledger: ledger, onItem: map[record.ItemNo][]int32{}, logged: map[record.ItemNo][]int32{}}
	for i := range ledger.Events {
		if e := &ledger.Events[i]; e.Kind == record.KindLabel {
			h.logged[e.Item] = append(h.logged[e.Item], int32(i))
		}
	}
	for i, l := range ledger.Labels {
		h.onItem[l.Item] = append(h.onItem[l.Item], int32(i))
	}
	return h
}

// of lists the rater's labels on the same question, oldest first. The next call reuses the list.
func (h *history) of(l *label) []record.Label {
	h.scratch = h.scratch[:0]
	for _, at := range h.onItem[l.item] {
		old := h.ledger.Labels[at]
		if old.Purpose == l.purpose && strings.EqualFold(old.Criterion, l.ID) && strings.EqualFold(old.Rater, l.rater) &&
			l.Comparable(h.ledger.Rubrics[old.Version-1].Criterion(l.ID)) {
			h.scratch = append(h.scratch, old)
		}
	}
	return h.scratch
}

// corrected reports whether the rater once gave this very label, and has since changed or withdrawn it in jury itself.
func (h *history) corrected(e *record.Event) bool {
	given, changed := false, false
	for _, at := range h.logged[e.Item] {
		old := &h.ledger.Events[at]
		if old.Round == e.Round && old.Purpose == e.Purpose && strings.EqualFold(old.Criterion, e.Criterion) && strings.EqualFold(old.Rater, e.Rater) {
			changed, given = given && old.Import == 0, given || old.Value == e.Value
		}
	}
	return changed
}
