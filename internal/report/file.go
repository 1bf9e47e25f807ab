package report

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// FileOptions say how to read a labels file. With neither Rubric nor Levels, its criteria are inferred.
type FileOptions struct {
	Dataset dataset.Options
	Rubric  *rubrics.Rubric
	Levels  *rubrics.Criterion // the type and levels of every criterion
	Items   string             // a file with the items' text, models and metadata
	// Judged gives the values of judges' verdicts on a criterion, which may show more of its levels. It may be nil.
	Judged func(criterion string) []string
}

// Unnamed is the id of the criterion in a file that names none.
const Unnamed = "score"

// FromFile reads a labels file into columns.
func FromFile(path string, o FileOptions) (*Data, error) {
	if o.Dataset.Want = dataset.Labels; o.Rubric != nil {
		o.Dataset.Criteria = o.Rubric.IDs()
	}
	f, err := dataset.Open(path, o.Dataset)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	r := fileReader{FileOptions: o, data: &Data{Name: filepath.Base(f.Name()), Imported: true}, items: newFileItems()}
	if err := r.read(f); err != nil {
		return nil, err
	}
	r.data.Assumptions = slices.Clone(f.Summary().Notes)
	if err := r.finish(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(r.data.Series, func(s *Series) bool { return len(s.Rows) > 0 }) {
		return nil, problem.New("holds no labels").At(f.Name(), 0).Fix("a labels file has the columns item, rater, criterion, value")
	}
	if given := o.Dataset.Fields; f.Holds(dataset.Items) && o.Rubric == nil && given.Value == "" && given.Raters == nil && onlyMetadata(r.data) {
		return nil, problem.New("holds responses, but no labels that jury can tell from metadata").At(f.Name(), 0).
			Fix("name their field with --value or --raters; to start labeling, run: jury label FILE")
	}
	return r.data, nil
}

// onlyMetadata reports whether the answers are words that no two raters have in common, as those of columns such as topic are.
func onlyMetadata(d *Data) bool {
	for _, s := range d.Series {
		if s.Criterion.Type != rubrics.Choice {
			return false
		}
		raterOf := map[int32]int32{}
		for _, row := range s.Rows {
			if rater, used := raterOf[row.Level]; used && rater != row.Rater {
				return false
			}
			raterOf[row.Level] = row.Rater
		}
	}
	return true
}

type fileReader struct {
	FileOptions
	data   *Data
	items  *fileItems
	lastID string
	series []*fileSeries

	raters, criteria spellings
	otherPurposes    int
	draws            fileDraws
}

// fileSeries holds, in place of levels, codes for the values as the file spells them.
type fileSeries struct {
	Series
	rows   rowChunks
	count  int
	id     string
	codes  map[string]int32
	single [utf8.RuneSelf]int32 // 1 + the code of a value of one character
	firsts []dataset.Label      // by code: where it first appears
}

// spellings numbers names, whatever their letter case, width or closing stop.
type spellings struct {
	numbers    map[string]int32
	names      []string
	byLastByte [256]int32
}

func (s *spellings) number(name string) (number int32, isNew bool) {
	// Names that differ mostly do so at their ends, as rater1 and rater2 do.
	guess := &s.byLastByte[0]
	if name != "" {
		guess = &s.byLastByte[name[len(name)-1]]
	}
	if int(*guess) >= len(s.names) || s.names[*guess] != name {
		*guess, isNew = s.lookUp(name)
	}
	return *guess, isNew
}

func (s *spellings) lookUp(name string) (number int32, isNew bool) {
	number, known := s.numbers[name]
	if known {
		return number, false
	}
	if name = strings.Clone(name); s.numbers == nil {
		s.numbers = map[string]int32{}
	}
	key := strings.TrimRight(record.RaterKey(norm.NFKC.String(name)), ".:")
	if number, known = s.numbers[key]; !known {
		number, s.names = int32(len(s.names)), append(s.names, name)
	}
	s.numbers[name], s.numbers[key] = number, number
	return number, !known
}

func (r *fileReader) read(labels *dataset.File) error {
	defer r.items.close()
	if r.Items != "" {
		f, err := dataset.Open(r.Items, dataset.Options{Want: dataset.Items})
		if err != nil {
			return err
		}
		defer f.Close()
		if err := f.Items(r.items.addItem); err != nil {
			return err
		}
	}
	sink := dataset.Sink{Label: r.addLabel}
	if labels.Holds(dataset.Items) {
		sink.Item = r.items.addItem
	}
	return labels.Read(sink)
}

func (r *fileReader) addLabel(l *dataset.Label) error {
	if l.Judge {
		return nil
	}
	if l.Purpose != record.Work {
		r.otherPurposes++
		return nil
	}
	at, isNew := r.criteria.number(l.Criterion)
	if isNew {
		if len(r.series) == rubrics.MaxCriteria {
			return problem.New("there are over %d criteria, which is the limit", rubrics.MaxCriteria).At(l.File, l.Line).
				Fix("check that the criterion column holds the questions' names")
		}
		r.series = append(r.series, &fileSeries{id: r.criteria.names[at], codes: map[string]int32{}})
	}
	s := r.series[at]
	rater, _ := r.raters.number(l.Rater)
	if l.Round|l.Version != 0 || l.Informed || l.Withdrawn || l.Sided || l.Duration != 0 || l.Note != "" || s.Details != nil {
		s.Details = append(padded(s.Details, s.count), Detail{
			When: When{int32(l.Round), int32(l.Version)}, Informed: l.Informed, Replaced: l.Withdrawn, Sided: l.Sided, Swapped: l.Swapped,
			Duration: l.Duration, Note: strings.Clone(l.Note),
		})
	}
	if l.Draw != nil {
		r.draws.add(l)
	}
	seen := sighting{id: l.Item, series: s, rater: rater, value: s.code(l)}
	if s.count++; l.Item != r.lastID {
		r.lastID, seen.item = l.Item, r.items.itemOf(l.Fields())
	}
	r.items.add(seen)
	return nil
}

func (s *fileSeries) code(l *dataset.Label) int32 {
	short := len(l.Value) == 1 && l.Value[0] < utf8.RuneSelf
	if short && s.single[l.Value[0]] != 0 {
		return s.single[l.Value[0]] - 1
	}
	code, known := s.codes[l.Value]
	if !known {
		first := dataset.Label{File: l.File, Line: l.Line, Value: strings.Clone(l.Value), Thousands: l.Thousands}
		code = int32(len(s.firsts))
		s.codes[first.Value], s.firsts = code, append(s.firsts, first)
	}
	if short {
		s.single[l.Value[0]] = code + 1
	}
	return code
}

func (r *fileReader) finish() error {
	d := r.data
	d.Raters = r.raters.names
	r.items.fill(d)
	d.Draws = r.draws.rounds(d)
	var assumed assumptions
	for _, s := range r.series {
		if err := r.chooseCriterion(s, &assumed); err != nil {
			return err
		}
		if s.Criterion == nil {
			continue
		}
		if err := s.finish(); err != nil {
			return err
		}
		d.Series = append(d.Series, &s.Series)
	}
	d.sortRaters()
	d.Assumptions = append(d.Assumptions, assumed.sentences()...)
	r.noteLeftOut()
	return nil
}

// chooseCriterion leaves the series without one if it has no answer to go by.
func (r *fileReader) chooseCriterion(s *fileSeries, assumed *assumptions) (err error) {
	id := cmp.Or(s.id, Unnamed)
	switch {
	case r.Levels != nil:
		s.Criterion = new(*r.Levels)
		s.Criterion.ID = id
	case r.Rubric == nil:
		s.Criterion, err = assumed.infer(id, withJudged(id, s.firsts, r.judged(s.id)))
		// Beside values in the hundreds, 1,200 may well be the largest of them.
		if at := slices.IndexFunc(s.firsts, func(l dataset.Label) bool { return l.Thousands != "" }); at >= 0 && s.Criterion != nil {
			if span := s.Criterion.Range; span != nil && span.Max > 100 {
				return s.firsts[at].Ambiguous()
			}
		}
	case s.id == "" && len(r.Rubric.Criteria) == 1:
		s.Criterion = &r.Rubric.Criteria[0]
	default:
		if s.Criterion = r.Rubric.Criterion(id); s.Criterion == nil {
			return problem.New("the rubric has no criterion %q", id).At(s.firsts[0].File, s.firsts[0].Line).
				Fix("%s; leave out --rubric to infer the scales", choices("criteria", r.Rubric.IDs()))
		}
	}
	return err
}

// finish reads each spelling once, and makes skips of the missing values.
func (s *fileSeries) finish() error {
	var answers []rubrics.Value
	recoded, known := make([]int32, len(s.firsts)), map[rubrics.Value]int32{{}: -1}
	for code := range s.firsts {
		answer, err := s.firsts[code].Answer(s.Criterion)
		if err != nil {
			return err
		}
		if _, ok := known[answer]; !ok {
			known[answer], answers = int32(len(answers)), append(answers, answer)
		}
		recoded[code] = known[answer]
	}
	s.Rows = s.rows.joined()
	kept := 0
	for i, row := range s.Rows {
		if row.Level = recoded[row.Level]; row.Level < 0 {
			s.Skips = append(s.Skips, Skip{row.Item, row.Rater, s.detail(i).When})
			continue
		}
		if s.Rows[kept] = row; s.Details != nil {
			s.Details[kept] = s.Details[i]
		}
		kept++
	}
	if s.Rows = s.Rows[:kept]; s.Details != nil {
		s.Details = s.Details[:kept]
	}
	s.setLevels(answers)
	return nil
}

func (r *fileReader) noteLeftOut() {
	d := r.data
	if r.Items != "" && r.items.unknown > 0 {
		d.Assumptions = append(d.Assumptions, "Labeled, but not in "+filepath.Base(r.Items)+": "+Count(r.items.unknown, "item")+".")
	}
	if r.otherPurposes > 0 {
		d.Assumptions = append(d.Assumptions, "Left out as practice, checks or repeats: "+Count(r.otherPurposes, "label")+".")
	}
}
