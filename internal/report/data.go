package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

// Data is the labels of a study or a file, in compact columns. Items and raters are numbered from
// 0; item i is record.ItemNo i+1. Build only reads it, so one Data serves any number of reports.
type Data struct {
	Name   string
	Items  int
	ID     func(item int32) string
	Heads  []record.Head // per item; nil if nothing but ids is known
	Raters []string      // in the order of sortRaters
	Series []*Series
	// Imported and Collected say whether any label was made elsewhere, and whether any in jury.
	Imported, Collected bool

	// Reveal is called before any label on these items is handed out. It may be nil.
	Reveal func(...record.ItemNo) error
	// Text fetches the text of items that were revealed. It is nil where there is none.
	Text func(...record.ItemNo) ([]record.Item, error)
	// Warnings gives items' own content warnings. It may be nil.
	Warnings func(...record.ItemNo) ([]string, error)
	// Hidden says where masks stand in the responses that Text gives. It may be nil.
	Hidden func(...record.ItemNo) ([]blind.Hidden, error)
	// Mask hides models' names in what people wrote. It may be nil.
	Mask func(string) string

	Assumptions []string          // sentences on how a file was read
	Rounds      []record.Round    // by number − 1; nil for a file
	Draws       []record.Round    // the same, or what a file says of how its rounds were drawn
	Rubrics     []*rubrics.Rubric // by version − 1
	Flags       []*record.Event
	Comments    []*record.Event
	Examples    []*record.Event // items that became worked examples
	Exclusions  []record.Exclusion
	Unblinded   []Unblinding
	Excluded    func(record.ItemNo) bool // may be nil

	Verdicts []record.Series // of the judges in use; only a lead's report has any
	// Show records that the viewer sees a judge's verdicts on these items, and reads them with their words.
	// If it is nil, Verdicts has all there is.
	Show func(record.JudgeVersion, ...record.ItemNo) (record.Series, error)
}

// Unblinding is a rater's choice to see models while they had blind work open.
type Unblinding struct {
	Rater string `json:"rater"`
	Round int    `json:"round"`
}

// Series is the labels of one criterion under one set of levels.
type Series struct {
	Criterion *rubrics.Criterion
	Earlier   bool // the rubric has since changed its levels, or dropped it
	Scale     metrics.Scale
	Values    []rubrics.Value // the answer that each level stands for
	marks     []marks         // the same, decoded, on a multi or spans

	Rows    []Row    // by round, then oldest first; a later row replaces an earlier one of its rater and item
	Details []Detail // per row; nil if every one would be zero
	Skips   []Skip
	Settled map[int32]Settlement // by item
	Reviews []Review             // the settlements, and the agreements to differ
	Probes  []Probe              // oldest first
}

// Review is why raters differed on an item: one of record's causes, or empty.
type Review struct {
	Item  int32
	Cause string
}

// Row is one label. Level is a position in the series' Scale and Values.
type Row struct{ Item, Rater, Level int32 }

// Detail is how a label was given.
type Detail struct {
	When
	Replaced  bool // or withdrawn: it stands only as the blind label
	Overtaken bool // its question does not apply by the rater's answers in a later round
	Informed  bool // after seeing others' labels, so not blind
	Sided     bool // Swapped is known
	Swapped   bool
	Duration  time.Duration
	Note      string
}

// ended reports whether the label is no longer its rater's word, within a scope.
func (d *Detail) ended(in scope) bool { return d.Replaced || d.Overtaken && in.When == When{} }

// When is a round and a rubric version. Zero is unknown or, in a filter, any.
type When struct{ Round, Version int32 }

func (w When) covers(other When) bool {
	return (w.Round == 0 || w.Round == other.Round) && (w.Version == 0 || w.Version == other.Version)
}

// Skip is an answer that was asked for and not given.
type Skip struct {
	Item, Rater int32
	When
}

// Settlement is the answer that a review agreed on.
type Settlement struct {
	Level int32
	By    string
	Note  string
}

// setLevels takes the series' labels from codes, which are positions in answers, to levels.
func (s *Series) setLevels(answers []rubrics.Value) {
	s.sortByRound()
	levels := s.setScale(answers)
	for i := range s.Rows {
		s.Rows[i].Level = levels[s.Rows[i].Level]
	}
	for i, p := range s.Probes {
		s.Probes[i].Level, s.Probes[i].Expected = levels[p.Level], levels[p.Expected]
	}
	for item, settled := range s.Settled {
		settled.Level = levels[settled.Level]
		s.Settled[item] = settled
	}
}

// sortByRound lets a later round's label win over an earlier round's that arrived after it, as from a pack.
func (s *Series) sortByRound() {
	if slices.IsSortedFunc(s.Details, func(a, b Detail) int { return int(a.Round - b.Round) }) {
		return
	}
	order := make([]uint64, len(s.Rows))
	for row := range order {
		order[row] = uint64(s.Details[row].Round)<<32 | uint64(row)
	}
	slices.Sort(order)
	rows, details := make([]Row, len(order)), make([]Detail, len(order))
	for to, from := range order {
		rows[to], details[to] = s.Rows[uint32(from)], s.Details[uint32(from)]
	}
	s.Rows, s.Details = rows, details
}

// setScale gives the series its Scale and Values, and returns the level of each of the answers.
func (s *Series) setScale(answers []rubrics.Value) []int32 {
	c, levels := s.Criterion, make([]int32, len(answers))
	of := kindOf(c)
	switch {
	case of.shape != nil:
		s.setCompoundScale(of.shape, answers)
		for i := range levels {
			levels[i] = int32(i)
		}
	case c.Range != nil:
		numbers := make([]float64, len(answers))
		for i, v := range answers {
			numbers[i], _ = v.Number()
		}
		s.Scale = metrics.Range(c.Range.Min, c.Range.Max, numbers...)
		for i, x := range numbers {
			level, _ := s.Scale.Level(x)
			levels[i] = int32(level)
		}
		for _, x := range s.Scale.Values {
			s.Values = append(s.Values, rubrics.Number(x))
		}
	default:
		s.Scale = of.scale(c)
		for i, v := range answers {
			levels[i] = int32(c.Position(v))
		}
		for k := range c.Levels {
			s.Values = append(s.Values, c.LevelValue(k))
		}
	}
	return levels
}

// sortRaters puts the raters in order of name and renumbers them throughout.
func (d *Data) sortRaters() {
	order := make([]int32, len(d.Raters))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return strings.Compare(record.RaterKey(d.Raters[a]), record.RaterKey(d.Raters[b]))
	})
	if slices.IsSorted(order) {
		return
	}
	names, renumbered := make([]string, len(order)), make([]int32, len(order))
	for to, from := range order {
		names[to], renumbered[from] = d.Raters[from], int32(to)
	}
	d.Raters = names
	for _, s := range d.Series {
		for i := range s.Rows {
			s.Rows[i].Rater = renumbered[s.Rows[i].Rater]
		}
		for i := range s.Probes {
			s.Probes[i].Rater = renumbered[s.Probes[i].Rater]
		}
		for i := range s.Skips {
			s.Skips[i].Rater = renumbered[s.Skips[i].Rater]
		}
	}
}

func (d *Data) rater(name string) (int32, bool) {
	at, ok := slices.BinarySearchFunc(d.Raters, record.RaterKey(name), func(have, key string) int {
		return strings.Compare(record.RaterKey(have), key)
	})
	return int32(at), ok
}

func (d *Data) masked(text string) string {
	if d.Mask == nil || text == "" {
		return text
	}
	return d.Mask(text)
}

func (d *Data) head(item int32) *record.Head {
	if d.Heads == nil {
		return &noHead
	}
	return &d.Heads[item]
}

var noHead record.Head

func (s *Series) detail(row int) *Detail {
	if s.Details == nil {
		return &noDetail
	}
	return &s.Details[row]
}

var noDetail Detail

// promptOrder lists the items with those of one prompt together, and numbers each item's prompt
// in that order. An item that is alone has −1. Both are nil if no prompt is known.
func (d *Data) promptOrder() (order, prompts []int32) {
	if d.Heads == nil {
		return nil, nil
	}
	order, prompts = make([]int32, d.Items), make([]int32, d.Items)
	first := map[uint64]int32{}
	for i := range d.Heads {
		order[i], prompts[i] = int32(i), -1
		if hash := d.Heads[i].Prompt; hash == 0 {
			continue
		} else if at, ok := first[hash]; ok {
			prompts[at], prompts[i] = at, at
		} else {
			first[hash] = int32(i)
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(prompts[a], prompts[b]), cmp.Compare(a, b)) })
	return order, prompts
}
