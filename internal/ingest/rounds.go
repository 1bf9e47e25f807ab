package ingest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/store"
)

// maxRounds tells a column that counts rounds from one that holds, say, a year.
const maxRounds = 200

// roundPlan says which round each imported label belongs to.
type roundPlan struct {
	ledger *record.Ledger
	latest int
	holder map[record.ItemNo]int // the last round that holds each item; nil with a single round of all
	// sampled: the latest round is a sample, which a label on some other item must not join.
	sampled bool
	outside int // labels that joined no round for that reason
	// lacking has the items of each round that the files name and the study lacks, from latest+1.
	lacking []map[record.ItemNo]*record.Draw
}

func (p *roundPlan) prepare(r *run, ledger *record.Ledger, labels []label) error {
	p.ledger, p.latest = ledger, max(len(ledger.Rounds), 1)
	last := 0
	for i := range labels {
		last = max(last, labels[i].round)
	}
	if last > p.latest {
		switch {
		case r.source.Round > 0:
			return problem.New("the study has no round %d", last).Fix("see: jury round list")
		case len(ledger.Labels) > 0 || last > maxRounds:
			return problem.New("the labels name round %d, and the study's last is %d", last, p.latest).
				Fix("put them all in one round with --round N, or import them into a new study")
		}
		for range last - p.latest {
			p.lacking = append(p.lacking, map[record.ItemNo]*record.Draw{})
		}
		for i := range labels {
			if l := &labels[i]; l.round > p.latest && l.purpose == record.Work {
				draws := p.lacking[l.round-p.latest-1]
				draws[l.item] = cmp.Or(l.draw, draws[l.item])
			}
		}
		r.result.note("The labels come from %d rounds, and the study now has as many.", last)
	}
	p.sampled = r.pilot > 0 && r.pilot < len(r.items.known) || len(ledger.Rounds) > 0 && ledger.Rounds[p.latest-1].Strategy != record.DrawAll
	if p.latest == 1 && !p.sampled {
		return nil
	}
	p.holder = map[record.ItemNo]int{}
	return r.study.Store.View(func(tx *store.Tx) error {
		for _, round := range ledger.Rounds {
			order, err := tx.Order(round)
			if err != nil {
				return err
			}
			for _, slot := range order {
				p.holder[slot.Item] = round.Number
			}
		}
		return nil
	})
}

// place gives a label the round that its file names, or else the one in which its rater answered
// that question before, or else the last to hold its item. Round 0 is none.
func (p *roundPlan) place(l *label, earlier []record.Label) (int, error) {
	if l.round > 0 || l.noRound {
		return l.round, nil
	}
	holder, held := p.holder[l.item]
	if len(earlier) == 0 {
		if !held && !p.sampled {
			return p.latest, nil
		} else if !held {
			p.outside++
		}
		return holder, nil
	}
	if at := slices.IndexFunc(earlier, func(old record.Label) bool { return old.Value == l.value }); at >= 0 {
		return earlier[at].Round, nil
	}
	before := earlier[len(earlier)-1].Round
	if holder > before {
		return 0, problem.New("%s labeled item %q differently in round %d, and round %d holds it again", l.rater, p.ledger.Item(l.item).ID, before, holder).
			Fix("say which round these labels belong to: --round %d corrects the old ones, --round %d adds new ones", before, holder)
	}
	return before, nil
}

// restore gives a study that had no labels the rounds of the one that exported these.
func (p *roundPlan) restore(tx *store.Tx, items *catalogue) error {
	for _, draws := range p.lacking {
		last, err := tx.LatestRound()
		if err != nil {
			return err
		}
		if last.Open() {
			last.Closed = time.Now()
		}
		if err := tx.PutRound(last); err != nil {
			return err
		}
		var slots []record.Slot
		for _, no := range slices.Sorted(maps.Keys(draws)) {
			slots = append(slots, record.Slot{Item: no, Prompt: items.known[no-1].prompt})
		}
		next := record.Round{Number: last.Number + 1, Opened: time.Now(), Seed: study.NewSeed(), Strategy: record.DrawAll, Version: last.Version}
		next.Restore(draws)
		if err := tx.ExtendRound(&next, queue.Order(slots, next.Seed)); err != nil {
			return err
		}
	}
	return nil
}
