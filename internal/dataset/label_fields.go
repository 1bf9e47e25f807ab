package dataset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
)

// labelFields is where the parts of a label are in a plain record. One of value,
// scores, byCriterion and byRater holds the answers.
type labelFields struct {
	file                   *File
	ids                    []field
	rater, criterion, note field
	judge                  bool
	extras                 []extra
	other                  []field

	value                field
	scores, scoreRaters  field
	byCriterion, byRater []field
	// known is how many columns were seen; any that JSON records add later are raters too. 0: they are not.
	known int
}

func (l *labelFields) kind() Kind {
	if l.judge {
		return Verdicts
	}
	return Labels
}

// pickLabels returns nil if the records hold no labels, and an error too if they seem meant to.
// Beside items, a field is taken for labels only where that is plain or was asked for.
func (f *File) pickLabels(p *picker, ids []field, items *itemFields) (*labelFields, error) {
	options, given := f.options, f.options.Fields
	if options.Want == Items && items != nil {
		return nil, nil
	}
	asked := options.Want != 0 && options.Want&Items == 0 || given.Value != "" || given.Raters != nil
	before := maps.Clone(p.taken)
	l := &labelFields{file: f, ids: ids, judge: options.Want == Verdicts}
	if l.rater = p.one("--rater", given.Rater, raterNames); !l.rater.exists() {
		l.rater = p.usual(judgeNames)
		l.judge = l.judge || l.rater.exists() && options.Want != Labels
	}
	l.criterion = p.one("--criterion-field", given.Criterion, criterionNames)
	if !l.pickAnswers(p, items != nil, asked) {
		p.taken = before
		if l.rater.exists() && items == nil {
			return nil, f.errNoLabels()
		}
		return nil, nil
	}
	if len(ids) == 0 && items == nil {
		if l.ids = some(p.usual(promptNames)); l.ids == nil && f.table.Columns[0] == "" {
			l.ids = some(f.column(0))
		}
		f.mapped("id", l.ids...)
		if l.ids == nil && l.rater.exists() {
			return nil, problem.New("no field says which item each label is for").At(f.Name(), 0).
				Fix("name it with --id FIELD; the fields are: %s", SomeOf(f.fieldNames()))
		} else if l.ids == nil {
			f.note("No field names the item, so each row is one, numbered from 1.")
		}
	}
	if !l.rater.exists() && l.byRater == nil && !l.scores.exists() {
		name := cmp.Or(options.Name, Stem(f.Name()))
		l.rater = field{name: strconv.Quote(name), fixed: name}
	}
	l.note = p.usual(noteNames)
	l.pickExtras(p)
	l.describe()
	return l, nil
}

func (f *File) errNoLabels() error {
	return problem.New("jury cannot tell which fields hold the labels").At(f.Name(), 0).
		Fix("use the columns item, rater, criterion, value; or name them with --id, --rater and --value, "+
			"or a column per rater with --raters; the fields are: %s", SomeOf(f.fieldNames()))
}

// pickAnswers finds the fields that hold the answers, and reports whether there are any.
func (l *labelFields) pickAnswers(p *picker, besideItems, asked bool) bool {
	f, given := l.file, l.file.options.Fields
	switch {
	case given.Raters != nil:
		l.byRater = p.given("--raters", given.Raters...)
		return true
	case given.Value != "":
		l.value = p.one("--value", given.Value, "")
		return true
	}
	l.scores = p.usualIf(scoreListNames, func(scores field) bool {
		return !l.rater.exists() && (asked || !besideItems || strings.HasPrefix(fold(scores.name), "human")) &&
			f.anyRow(func(row *table.Row) bool { return table.Nested(scores.value(row)).IsArray() })
	})
	if l.scores.exists() {
		l.scoreRaters = p.usual(raterListNames)
		return true
	}
	if !l.rater.exists() && !asked && (besideItems || f.hasProse(p.free())) {
		return false
	}
	if !l.criterion.exists() {
		l.byCriterion = slices.DeleteFunc(p.free(), func(column field) bool {
			return !slices.ContainsFunc(f.options.Criteria, func(id string) bool { return fold(id) == fold(column.name) })
		})
	}
	if len(l.byCriterion) == 0 {
		l.byCriterion = nil
		columns := f.answerColumns(p.free(), l.rater.exists())
		if l.rater.exists() || len(columns) < 2 {
			l.value = p.usual(valueNames + " answer")
		}
		switch {
		case l.value.exists():
		case l.rater.exists() && !l.criterion.exists():
			l.byCriterion = columns
		case !l.rater.exists() && (asked || len(columns) > 1):
			if l.byRater = columns; !besideItems {
				l.known = len(f.table.Columns)
			}
		}
	}
	for _, column := range slices.Concat(l.byCriterion, l.byRater) {
		p.taken[column.name] = true
	}
	return l.value.exists() || len(l.byCriterion)+len(l.byRater) > 0
}

// answerColumns picks the columns that look like answers, not like metadata: those named as raters,
// or else those that hold numbers or share a value with another. Criteria need share none.
func (f *File) answerColumns(free []field, perCriterion bool) []field {
	free = slices.DeleteFunc(free, func(column field) bool {
		return f.table.Columns[column.column-1] == "" || isUsual(column.name) || isOneOf(column.name, bookkeepingNames)
	})
	named := slices.DeleteFunc(slices.Clone(free), func(column field) bool { return !isRaterName(column.name) })
	if len(named) > 1 && !perCriterion {
		return named
	}
	values := make([]map[string]bool, len(free))
	columnsWith := map[string]int{}
	for i, column := range free {
		values[i] = map[string]bool{}
		for _, row := range f.table.Sample {
			if value := strings.ToLower(clean(column.text(row))); !IsMissing(value) && !values[i][value] {
				values[i][value] = true
				columnsWith[value]++
			}
		}
	}
	var alike, short []field
	for i, column := range free {
		numbers, shared, long := 0, 0, false
		for value := range values[i] {
			if _, err := strconv.ParseFloat(withDecimalPoint(value), 64); err == nil {
				numbers++
			}
			if columnsWith[value] > 1 {
				shared++
			}
			long = long || len(value) > 80 && value[0] != '['
		}
		if !long {
			short = append(short, column)
			if 2*numbers >= len(values[i]) || shared > 0 {
				alike = append(alike, column)
			}
		}
	}
	if len(alike) < 2 || perCriterion && !f.hasProse(short) {
		return short
	}
	return alike
}

// isRaterName recognises names such as rater_1 and Annotator B.
func isRaterName(name string) bool {
	for usual := range strings.FieldsSeq(raterNames + " human") {
		if rest, ok := strings.CutPrefix(fold(name), usual); ok && rest != "" && !isOneOf(rest, noteNames, "id ids s") {
			return true
		}
	}
	return false
}

func (l *labelFields) describe() {
	f, who := l.file, "rater"
	if l.judge {
		who = "judge"
	}
	for i, m := range f.summary.Mapped {
		if m == (Mapping{"id", "item"}) {
			f.summary.Mapped[i].Role = "item"
		}
	}
	f.mapped(who, l.rater, l.scoreRaters)
	f.mapped("criterion", l.criterion)
	f.mapped("value", l.value, l.scores)
	f.mapped("a column per criterion", l.byCriterion...)
	f.mapped("a column per "+who, l.byRater...)
	f.mapped("note", l.note)
}
