// Package score applies calibrated judges to new responses. These stay out of the study,
// apart from the few that a spot check draws.
package score

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/calibrate"
	"github.com/jury/jury/internal/judge"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/store"
)

// Batch is some new items, and the judges that score them. Run its Plan, then read it.
type Batch struct {
	Plan *judge.Plan

	panel   *judge.Panel
	items   []record.Item
	numbers []record.ItemNo // under which each item's verdicts are kept
	scorers []scorer
}

// scorer is a judge's question, with the calibration that was made for it.
type scorer struct {
	*judge.Job
	entry *calibrate.Entry
}

// Calibrated finds the questions that have a calibration, and refuses one that has changed since.
// It comes before the items are read, so that a refusal is quick.
func Calibrated(panel *judge.Panel, o judge.Options) (*Batch, error) {
	dir := panel.Actor.Study.Dir
	config, err := calibrate.Load(dir)
	if err != nil {
		return nil, err
	}
	judges, err := panel.Judges(o.Judges...)
	if err != nil {
		return nil, err
	}
	b := &Batch{Plan: panel.NewPlan(o.RetryFailed), panel: panel}
	for _, j := range judges {
		questions, err := panel.Questions(o.Apply(j), o.Criteria...)
		if err != nil {
			return nil, err
		}
		for _, q := range questions {
			entry := config.Find(&q.Version)
			if entry == nil {
				b.Plan.Warn("judge %s is not calibrated on %s, and is left out there", j.Name, q.Criterion.ID)
				continue
			}
			if other := b.difference(q, entry); other != "" {
				return nil, problem.New("the calibration of %s on %s was made for another %s", j.Name, q.Criterion.ID, other).
					At(filepath.Join(dir, calibrate.ConfigFile), 0).Fix("undo the change, or run: jury judge calibrate")
			}
			b.add(q, entry)
		}
	}
	if len(b.scorers) == 0 {
		return nil, problem.New("no judge is calibrated for this").Fix("label some items of the study, then run: jury judge calibrate")
	}
	return b, nil
}

func (b *Batch) difference(q *judge.Question, entry *calibrate.Entry) string {
	switch {
	case entry.Provider != q.Judge.Provider || entry.Model != q.Judge.Model:
		return "model (" + cmp.Or(entry.Model, "imported verdicts") + ")"
	case entry.Rubric != calibrate.RubricDigest(b.panel.Ledger.Rubric(), q.Criterion):
		return "rubric"
	case entry.Version != q.Version.Version:
		return "prompt or temperature"
	}
	return ""
}

func (b *Batch) add(q *judge.Question, entry *calibrate.Entry) {
	if !entry.Passed {
		b.Plan.Warn("%s on %s: Its gate is %s, so trust its scores only as far as a spot check bears them out.", entry.Judge, entry.Criterion, entry.Gate)
	}
	for _, warning := range entry.Warnings(b.panel.Actor.Study.Now()) {
		b.Plan.Warn("%s", warning)
	}
	q.Judge.Samples = entry.Samples // the correction was fitted to means of so many
	// These verdicts are on no item of the study, so they are a series of their own. A new calibration starts another.
	q.Version.Version += fmt.Sprintf("/scoring/%d", entry.Pass)
	b.scorers = append(b.scorers, scorer{&judge.Job{Question: q, Trial: true, Served: entry.Served}, entry})
}

// Take plans the calls on these items. With dryRun, it writes nothing.
func (b *Batch) Take(items []record.Item, dryRun bool) error {
	b.items = items
	var models []string
	err := b.panel.Actor.View(func(tx *store.Tx) (err error) {
		models, err = tx.Models()
		return err
	})
	for i := range items {
		models, items[i].Lengths = append(models, items[i].Models...), nil
		for _, response := range items[i].Responses {
			items[i].Lengths = append(items[i].Lengths, utf8.RuneCountInString(response))
		}
	}
	slices.Sort(models)
	b.panel.Dealer.Masker = blind.NewMasker(slices.Compact(models))
	if err = cmp.Or(err, b.number(dryRun)); err != nil {
		return err
	}
	byNumber := make(map[record.ItemNo]*record.Item, len(items))
	for i, no := range b.numbers {
		byNumber[no] = &items[i]
	}
	load := func(numbers []record.ItemNo) (loaded []record.Item, _ error) {
		for _, no := range numbers {
			loaded = append(loaded, *byNumber[no])
		}
		return loaded, nil
	}
	for _, s := range b.scorers {
		for i, no := range b.numbers {
			if s.Covers(&items[i].Head) {
				s.Items = append(s.Items, no)
			}
		}
		slices.Sort(s.Items)
		if s.Items, s.Load = slices.Compact(s.Items), load; len(s.Items) == 0 {
			continue
		}
		if limit := s.Judge.MaxItems; limit > 0 && len(s.Items) > limit {
			return problem.New("there are %d items to score, and judge %s has max_items %d", len(s.Items), s.Judge.Name, limit).
				Fix("allow them with --max-items %d, or score a smaller file", len(s.Items))
		}
		if err := b.Plan.Add(s.Job); err != nil {
			return err
		}
	}
	if len(b.Plan.Jobs) == 0 {
		return problem.New("none of these items fits a calibrated judge").
			Fix("a preference needs pairs (see --pairs), any other criterion single responses, and a judge with a where those fields")
	}
	return nil
}

// numbers gives each card that was ever scored a number, so that no file makes a finished call again.
var numbers = store.Table[record.ItemNo]{Name: "scored"}

const (
	countKey            = "count"
	cardsPerTransaction = 2000
)

func (b *Batch) number(dryRun bool) error {
	keys := make([]string, len(b.items))
	for i := range b.items {
		keys[i] = digestOf(b.items[i].Digest, b.panel.Dealer.Card(&b.items[i], false))
	}
	known := make(map[string]record.ItemNo, len(keys))
	var last record.ItemNo
	transact := b.panel.Verdicts.Update
	if dryRun {
		transact = b.panel.Verdicts.View
	}
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(keys))), cardsPerTransaction) {
		err := transact(func(tx *store.Tx) (err error) {
			last, _, err = numbers.Get(tx, countKey)
			for i := 0; err == nil && i < len(chunk); i++ {
				if known[chunk[i]], _, err = numbers.Get(tx, chunk[i]); err == nil && known[chunk[i]] == 0 && !dryRun {
					last++
					known[chunk[i]], err = last, cmp.Or(numbers.Put(tx, chunk[i], last), numbers.Put(tx, countKey, last))
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	for _, key := range keys {
		if known[key] == 0 { // a dry run
			last++
			known[key] = last
		}
		b.numbers = append(b.numbers, known[key])
	}
	return nil
}

func digestOf(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // numbers and text cannot fail
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// group is what an item's figures are reported under: its model or, for a pair, its two models in order of name.
func group(h *record.Head) string {
	switch {
	case len(h.Models) > 0:
		return strings.Join(slices.Sorted(slices.Values(h.Models)), " vs ")
	case len(h.Lengths) == 2:
		return "a vs b"
	}
	return ""
}
