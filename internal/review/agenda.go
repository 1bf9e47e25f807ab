package review

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/rubrics"
)

// Agenda lists the disagreements, the flagged items and the cases with a decision, widest first.
func (r *Review) Agenda() (blind.Agenda, error) {
	_ = r.actor.Study.Reload() // a lead's half-made edit must not stop a review
	results, err := r.lookout.Results(r.unblind)
	if err != nil {
		return blind.Agenda{}, err
	}
	d, err := r.newDocket(results.Ledger, results.Sight, r.filter)
	if err != nil {
		return blind.Agenda{}, err
	}
	r.whole = d.report
	return d.agenda(), nil
}

// docket is a ledger, its report, and what else has happened to each case.
type docket struct {
	ledger *record.Ledger
	report *report.Report
	sight  record.Sight

	decisions map[blind.CaseKey]record.Decisions // the one in force, or those at odds
	flagged   map[record.ItemNo]record.Seq       // the latest flag
	rounds    []int32                            // by ItemNo: the latest with a label or a flag
}

func (r *Review) newDocket(l *record.Ledger, sight record.Sight, filter Filter) (*docket, error) {
	// The report holds nothing back, so that what is held can be counted by the item; agenda does that.
	options := report.Options{Settings: *r.actor.Study.Settings(), Filter: filter, Sight: record.Sight{Viewer: sight.Viewer, HideModels: sight.HideModels}}
	built, err := report.Build(report.FromLedger("", l), options)
	if err != nil {
		return nil, err
	}
	d := &docket{
		ledger: l, report: built, sight: sight, rounds: make([]int32, len(l.Items)+1),
		decisions: map[blind.CaseKey]record.Decisions{}, flagged: map[record.ItemNo]record.Seq{},
	}
	inScope := func(e *record.Event) bool { return filter.Round == 0 || e.Round == filter.Round }
	for _, label := range l.Labels {
		if label.Purpose == record.Work && inScope(label.Event) {
			d.rounds[label.Item] = max(d.rounds[label.Item], int32(label.Round))
		}
	}
	for _, e := range l.Flags {
		if inScope(e) && l.Item(e.Item).Matches(filter.Where) {
			d.flagged[e.Item], d.rounds[e.Item] = e.Seq, max(d.rounds[e.Item], int32(e.Round))
		}
	}
	for _, e := range l.Settlements {
		d.note(record.Decisions{e})
	}
	for _, conflict := range l.Conflicts {
		d.note(conflict)
	}
	return d, nil
}

// note takes in a case's decisions, unless the levels have changed since.
func (d *docket) note(decided record.Decisions) {
	e := decided[0]
	if c := d.ledger.Rubric().Criterion(e.Criterion); c != nil && !d.ledger.Outdated(e) {
		d.decisions[blind.CaseKey{Item: int(e.Item), Criterion: c.ID}] = decided
	}
}

func (d *docket) agenda() (a blind.Agenda) {
	rubric := d.ledger.Rubric()
	most := len(d.decisions) + len(d.flagged)
	for _, figures := range d.report.Criteria {
		most += figures.Disagreements.Len
	}
	a.Entries = make([]blind.Entry, 0, most)
	listed, onItem := make(map[blind.CaseKey]bool, most), make([]bool, len(d.rounds))
	add := func(item record.ItemNo, c *rubrics.Criterion) {
		key := blind.CaseKey{Item: int(item), Criterion: c.ID}
		if d.sight.Holds(item) && !onItem[item] {
			a.Held++
		}
		if onItem[item] = true; !d.sight.Holds(item) && !listed[key] {
			listed[key], a.Entries = true, append(a.Entries, blind.Entry{CaseKey: key})
		}
	}
	for i := range rubric.Criteria {
		if figures := d.figures(&rubric.Criteria[i]); figures != nil {
			for _, item := range figures.Disagreements.First(figures.Disagreements.Len) {
				add(item, &rubric.Criteria[i])
			}
		}
	}
	for key := range d.decisions {
		item, c := record.ItemNo(key.Item), rubric.Criterion(key.Criterion)
		if d.flagged[item] != 0 || len(d.labels(item, c).Labels) > 0 {
			add(item, c)
		}
	}
	for item := range d.flagged {
		if asked := rubric.For(len(d.ledger.Item(item).Lengths)); !onItem[item] && len(asked) > 0 {
			add(item, asked[0])
		}
	}
	d.measure(a.Entries)
	ids := rubric.IDs()
	slices.SortFunc(a.Entries, func(x, y blind.Entry) int {
		if x.Width != y.Width || x.Item != y.Item {
			return cmp.Or(cmp.Compare(y.Width, x.Width), x.Item-y.Item)
		}
		return slices.Index(ids, x.Criterion) - slices.Index(ids, y.Criterion)
	})
	return a
}

// measure fills in entries that have only their keys.
func (d *docket) measure(entries []blind.Entry) {
	var wg sync.WaitGroup
	for part := range slices.Chunk(entries, entriesPerWorker) {
		wg.Go(func() {
			for i, e := range part {
				item, c := record.ItemNo(e.Item), d.ledger.Rubric().Criterion(e.Criterion)
				part[i] = d.entry(item, c, opinions(d.labels(item, c)))
			}
		})
	}
	wg.Wait()
}

const entriesPerWorker = 1000

// figures is nil unless the criterion has labels under its present levels.
func (d *docket) figures(c *rubrics.Criterion) *report.Criterion {
	at := slices.IndexFunc(d.report.Criteria, func(f *report.Criterion) bool {
		return strings.EqualFold(f.ID, c.ID) && c.Comparable(f.Criterion)
	})
	if at < 0 {
		return nil
	}
	return d.report.Criteria[at]
}

func (d *docket) labels(item record.ItemNo, c *rubrics.Criterion) report.Case {
	if figures := d.figures(c); figures != nil {
		return caseIn(figures, item)
	}
	return report.Case{}
}

func caseIn(figures *report.Criterion, item record.ItemNo) report.Case {
	cases, _ := figures.Cases([]record.ItemNo{item}) // it fails only to record exposure, which Open does here
	return slices.Collect(cases)[0]
}

// opinions are by the item's own sides and offsets.
func opinions(labels report.Case) []blind.Opinion {
	all := make([]blind.Opinion, len(labels.Labels))
	for i, g := range labels.Labels {
		all[i] = blind.Opinion{Rater: g.Rater, Blind: g.Blind, Note: g.Note}
		if !g.Withdrawn {
			all[i].Now = cmp.Or(g.Later, g.Blind)
		}
	}
	return all
}

func (d *docket) entry(item record.ItemNo, c *rubrics.Criterion, opinions []blind.Opinion) blind.Entry {
	e := blind.NewEntry(int(item), c, opinions)
	e.Round, e.Flagged = int(d.rounds[item]), d.flagged[item] != 0
	decided := d.decisions[e.CaseKey]
	switch decision := decided.InForce(); {
	case !slices.ContainsFunc(decided, func(e *record.Event) bool { return e.Supersedes >= d.flagged[item] }): // a flag that no decider saw asks for another look
		if e.Flagged {
			e.Standing = blind.Open
		}
	case decision == nil:
		e.Standing = blind.Conflict
	default:
		e.Decide(c, opinions, blind.Decision{Value: decision.Value, Cause: decision.Topic})
	}
	return e
}
