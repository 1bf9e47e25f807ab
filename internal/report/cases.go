package report

import (
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Listing is a list of items, widest disagreement first. Their labels come from Criterion.Cases.
type Listing struct {
	Len  int // that the viewer may see
	Held int // more, that the viewer has yet to label

	first, sorted func() []uint64
	judge         *Judge // whose verdicts the cases come with; may be nil
}

// firstPage is how many items of a listing are put in order without sorting the rest, which few readers reach.
const firstPage = 64

func newListing(keys []uint64, held int) Listing {
	first := sync.OnceValue(func() []uint64 {
		least := make([]uint64, 0, firstPage+1)
		for _, key := range keys {
			if len(least) < firstPage || key < least[firstPage-1] {
				at, _ := slices.BinarySearch(least, key)
				least = slices.Insert(least, at, key)[:min(len(least)+1, firstPage)]
			}
		}
		return least
	})
	return Listing{Len: len(keys), Held: held, first: first, sorted: sync.OnceValue(func() []uint64 {
		first() // so that it never reads the keys while they move
		slices.Sort(keys)
		return keys
	})}
}

// First returns the first n items, or all if there are fewer.
func (l Listing) First(n int) []record.ItemNo { return l.Range(0, n) }

// Range returns the items from one position up to another, as far as there are any.
func (l Listing) Range(from, to int) []record.ItemNo {
	items := make([]record.ItemNo, max(min(to, l.Len)-from, 0))
	if len(items) == 0 {
		return items
	}
	keys := l.first
	if to > firstPage {
		keys = l.sorted
	}
	for i, key := range keys()[from:][:len(items)] {
		items[i] = record.ItemNo(uint32(key) + 1)
	}
	return items
}

// list takes the items of t that pick accepts.
func (c *Criterion) list(t *table, pick func(item int32, labels []metrics.Label, width float64) bool) Listing {
	keys, held := make([]uint64, 0, t.Len()), 0 // memory that is never touched costs nothing
	for i, item := range t.items {
		labels := t.Item(i)
		width := c.width(labels)
		switch {
		case !pick(item, labels, width):
		case c.report.holds(item):
			held++
		default:
			keys = append(keys, widestFirst(item, width))
		}
	}
	return newListing(keys, held)
}

// widestFirst is an item's key in a listing. The bits of a positive float sort as it does.
func widestFirst(item int32, width float64) uint64 {
	return uint64(^math.Float32bits(float32(width)))<<32 | uint64(item)
}

func (c *Criterion) disagreementsIn(t *table) Listing {
	return c.list(t, func(_ int32, _ []metrics.Label, width float64) bool { return width > 0 })
}

// InCell lists the items behind a cell of a pair's Confusion or, if pair is nil, of the criterion's.
func (c *Criterion) InCell(pair *Pair, row, column int) Listing {
	return c.list(c.blind, func(_ int32, labels []metrics.Label, _ float64) bool {
		for _, a := range labels {
			if pair != nil && a.Rater != pair.a {
				continue
			}
			for _, b := range labels {
				if b.Rater != a.Rater && (pair == nil || b.Rater == pair.b) && c.meets(a.Level, b.Level, row, column) {
					return true
				}
			}
		}
		return false
	})
}

// OfRater lists the items that a rater labeled.
func (c *Criterion) OfRater(r *Rater) Listing {
	return c.list(c.current, func(_ int32, labels []metrics.Label, _ float64) bool {
		_, labeled := levelBy(labels, r.number)
		return labeled
	})
}

// OfModel lists the labeled items that hold a response of a model.
func (c *Criterion) OfModel(m *Model) Listing {
	return c.list(c.current, func(item int32, _ []metrics.Label, _ float64) bool {
		return slices.Contains(c.report.data.head(item).Models, m.Name)
	})
}

// Case is all that the raters said of one item on one criterion.
type Case struct {
	No     record.ItemNo
	Name   string   // its id, or its number while ids are hidden
	Models []string // nil while hidden
	Meta   []record.Field
	Labels []Given // in order of rater
	Apart  float64 // between the highest and lowest blind label of a scale

	Consensus rubrics.Value // zero if there is none
	Settled   *Settlement

	// Only ReadCases fills in the rest.
	Text    *record.Text // nil if it is unknown
	Warning string       // the item's own: show its text only to someone who asks
	Remarks []Remark
	Verdict *Heard // only in a judge's list
	hidden  blind.Hidden
}

// Given is one rater's answer.
type Given struct {
	Rater     string
	Blind     rubrics.Value // zero if they answered only after seeing others' labels
	Later     rubrics.Value // zero unless they have since said something else
	Withdrawn bool          // the question has since ceased to apply
	Note      string
	Swapped   bool // when they wrote the note, response b was on the left

	rater int32
}

// Remark is a flag or comment on an item.
type Remark struct {
	By   string
	Flag bool
	Text string
}

// Cases records that the viewer sees these items of one of the criterion's listings, and then yields them.
func (c *Criterion) Cases(items []record.ItemNo) (iter.Seq[Case], error) {
	if reveal := c.report.data.Reveal; reveal != nil && len(items) > 0 {
		if err := reveal(items...); err != nil {
			return nil, err
		}
	}
	return func(yield func(Case) bool) {
		for _, no := range items {
			if !yield(c.caseOf(no)) {
				return
			}
		}
	}, nil
}

// CasesPerRead bounds the text that is held in memory by whoever goes through a long listing.
const CasesPerRead = 1000

// ReadCases is Cases with each item's text, flags and comments.
func (c *Criterion) ReadCases(items []record.ItemNo) ([]Case, error) {
	each, err := c.Cases(items)
	if err != nil {
		return nil, err
	}
	d, cases := c.report.data, slices.Collect(each)
	if d.Text != nil {
		read, err := d.Text(items...)
		if err != nil {
			return nil, err
		}
		for i := range cases {
			cases[i].Text = &read[i].Text
		}
	}
	if d.Warnings != nil {
		warnings, err := d.Warnings(items...)
		if err != nil {
			return nil, err
		}
		for i := range cases {
			cases[i].Warning = warnings[i]
		}
	}
	if d.Hidden != nil && c.Type == rubrics.Spans {
		hidden, err := d.Hidden(items...)
		if err != nil {
			return nil, err
		}
		for i := range cases {
			cases[i].hidden = hidden[i]
		}
	}
	places := make(map[record.ItemNo]int, len(items))
	for i, no := range items {
		places[no] = i
	}
	for _, e := range slices.Concat(d.Flags, d.Comments) {
		if at, ok := places[e.Item]; ok && (e.Criterion == "" || e.Criterion == c.ID) {
			cases[at].Remarks = append(cases[at].Remarks, Remark{e.Rater, e.Kind == record.KindFlag, d.masked(e.Note)})
		}
	}
	return cases, nil
}

func (c *Criterion) caseOf(no record.ItemNo) Case {
	r, item := c.report, int32(no)-1
	out := Case{No: no, Name: r.itemName(item)}
	at, ok := r.find(c.current, item)
	blindAt, hasBlind := at, ok
	if c.blind != c.current {
		blindAt, hasBlind = r.find(c.blind, item)
	}
	if !ok && !hasBlind || r.holds(item) {
		return out
	}
	head := r.data.head(item)
	if !r.ModelsHidden {
		out.Models = head.Models
	}
	for _, f := range head.Meta {
		if r.mayUse(f.Name) {
			out.Meta = append(out.Meta, f)
		}
	}
	if ok && c.answers[at].Reason == 0 {
		out.Consensus = c.consensusAt(at)
	}
	if settled, is := c.series.Settled[item]; is && ok {
		settled.Note = r.data.masked(settled.Note)
		out.Settled = &settled
	}
	var blind, labels []metrics.Label
	if ok {
		labels = c.current.Item(at)
	}
	if hasBlind {
		if blind = c.blind.Item(blindAt); c.Ordered() {
			out.Apart = span(c.Scale, blind)
		}
	}
	out.Labels = make([]Given, len(labels))
	for i, label := range labels {
		g, noted := Given{Rater: r.data.Raters[label.Rater], rater: label.Rater}, c.current.detail(c.series, c.current.start(at)+i)
		first := i
		if c.blind != c.current {
			first = slices.IndexFunc(blind, func(l metrics.Label) bool { return l.Rater == label.Rater })
		}
		if first >= 0 {
			g.Blind = c.series.Values[blind[first].Level]
			if noted.Note == "" {
				noted = c.blind.detail(c.series, c.blind.start(blindAt)+first)
			}
		}
		if first < 0 || blind[first].Level != label.Level {
			g.Later = c.series.Values[label.Level]
		}
		g.Note, g.Swapped = r.data.masked(noted.Note), noted.Swapped
		out.Labels[i] = g
	}
	for i := 0; c.blind != c.current && i < len(blind); i++ {
		if _, stands := levelBy(labels, blind[i].Rater); !stands {
			out.Labels = append(out.Labels, Given{Rater: r.data.Raters[blind[i].Rater], Blind: c.series.Values[blind[i].Level], Withdrawn: true, rater: blind[i].Rater})
		}
	}
	slices.SortFunc(out.Labels, func(a, b Given) int { return int(a.rater - b.rater) })
	return out
}
