package report

import (
	"slices"
	"strconv"
	"sync"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Criterion is the figures of one criterion under one set of levels.
type Criterion struct {
	*rubrics.Criterion
	Earlier  bool  // the rubric has since changed its levels, or dropped it
	Versions []int // of the rubric, that its labels were given under
	Scale    metrics.Scale
	Bands    []string // the levels, or equal parts of a range: the rows of every count and heat map

	Items, Labels int // each rater's last label counts
	Unpaired      int // items with fewer than two blind labels, which agreement drops
	Skipped       int
	Uses          []int // labels per band

	Agreement       Agreement // from blind labels only
	AfterDiscussion *Summary  // from each rater's last label; nil if all of those are blind
	Gate            Gate
	Rounds          []Round // nil for a single round

	Pairs     []Pair // at most maxPairs, those that share most items; see EveryPair
	PairCount int
	Confusion [][]int // items on which one rater gave the row's band and another the column's

	Disagreements Listing
	Consensus     Consensus
	Raters        []Rater
	Groups        []Group
	Drift         Drift
	Practice      []Track
	Causes        Causes
	Models        *Models // nil if there are none, or they are hidden
	Bias          Bias
	Judges        []*Judge
	Company       *Company // nil without judges

	report         *Report
	series         *Series
	latest         *Criterion // see latestRound
	kind           kind
	bandOf         []int32
	blind, current *table
	answers        []metrics.Answer // per item of current
	agreed         []marks          // likewise, in place of their values, on a multi or spans
	sample         draw             // zero, unless its figures are to be weighted
}

func (r *Report) newCriterion(s *Series, of kind) *Criterion {
	c := r.measure(s, of)
	c.Judges = c.judges()
	c.Company = c.company()
	return c
}

// measure works out the figures of people's labels.
func (r *Report) measure(s *Series, of kind) *Criterion {
	c := &Criterion{Criterion: s.Criterion, Scale: s.Scale, report: r, series: s, kind: of}
	c.Bands, c.bandOf = s.bands()
	c.Versions = s.numbers(ByVersion, r.scope)
	c.blind, c.current = r.tables(s, r.scope)
	c.Items, c.Labels = c.current.Len(), len(c.current.Labels)

	var wg sync.WaitGroup
	wg.Go(func() { c.Pairs, c.PairCount = c.largestPairs(c.blind) })
	wg.Go(func() { c.Raters, c.Uses = c.raters() })
	wg.Go(func() { c.Disagreements, c.Confusion = c.disagreementsIn(c.blind), c.pooledConfusion() })
	wg.Go(func() { c.Agreement, c.AfterDiscussion = c.agreement(), c.afterDiscussion(c.blind, c.current) })
	wg.Go(func() {
		c.Rounds, c.Groups = c.rounds(), c.groups()
		c.latest = c.latestRound()
	})
	wg.Go(func() {
		c.findConsensus()
		if wg.Go(func() { c.Bias = c.kind.bias(c) }); r.NamesModels() {
			c.Models = c.kind.models(c)
		}
	})
	wg.Go(func() {
		c.Drift, c.Practice, c.Causes = Drift{c.tracks(record.Check), c.tracks(record.Repeat)}, c.tracks(record.Practice), c.causes()
	})
	wg.Wait()
	c.Unpaired = max(c.Items-c.Agreement.Items, 0) // an answer that was withdrawn is still a blind one
	c.Gate = c.gate()
	return c
}

// tables gives the blind labels and the current ones, which are often the same table.
func (r *Report) tables(s *Series, in scope) (blind, current *table) {
	blind = r.tabulate(s, in, true)
	for row := range s.Details {
		if d := &s.Details[row]; (d.Informed || d.ended(in)) && in.covers(d.When) && in.has(s.Rows[row].Item) {
			return blind, r.tabulate(s, in, false)
		}
	}
	return blind, blind
}

// Heading is the criterion's title, marked if its levels are no longer the rubric's.
func (c *Criterion) Heading() string {
	if !c.Earlier || len(c.Versions) == 0 {
		return c.Title()
	}
	return c.Title() + " (until rubric version " + strconv.Itoa(slices.Max(c.Versions)) + ")"
}
