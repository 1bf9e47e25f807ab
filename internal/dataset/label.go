package dataset

import (
	"strconv"
	"strings"
	"time"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// Label is one answer as a file gives it: a person's label, or one sample of a judge's verdict.
// Its names and value are trimmed, but keep the file's letter case.
type Label struct {
	File      string
	Line      int
	Item      string
	Rater     string // or judge
	Judge     bool
	Criterion string // "" where the file names none
	Value     string // see Answer and IsMissing
	Note      string // or a judge's rationale

	// What jury's own export adds; zero where a file does not say.
	Round, Version int
	NoRound        bool   // the file says so, as of a pair vote on an item that no round held
	Withdrawn      bool   // after discussion, so that it stands only as the blind label
	Informed       bool   // given after seeing others' answers, so not blind
	Sided, Swapped bool   // whether the file says which response was on the left, and whether b was
	Raw            string // a judge's whole reply
	Failure        string // why a judge's sample has no value
	Purpose        record.Purpose
	Intended       string // the answer that a practice label was held to
	Duration       time.Duration
	Time           time.Time
	Draw           *record.Draw // of its item in its round; nil if that was a fair one

	// Settled is set on a decision from jury's own consensus export, whose Note is then its cause.
	Settled bool
	// Thousands is the value as a whole number, if its separator may be one of thousands: 1200 for 1,200.
	Thousands string

	row   *table.Row
	other []field
}

// Fields returns the row's other columns, such as model or topic. It allocates,
// so call it once for each item, and only while the Label is being yielded.
func (l *Label) Fields() []record.Field {
	var fields []record.Field
	for i := range l.other {
		if value := clean(l.other[i].text(l.row)); value != "" {
			fields = append(fields, record.Field{Name: l.other[i].name, Value: strings.Clone(value)})
		}
	}
	return fields
}

// Answer reads the value as an answer to c. A missing one is the zero Value, with no error.
// Whatever c accepts is an answer, be it NA, None or nothing at all.
func (l *Label) Answer(c *rubrics.Criterion) (rubrics.Value, error) {
	value, err := c.Parse(l.Value)
	if err == nil {
		return value, l.Ambiguity(c)
	}
	if other, ok := otherSpelling(l.Value); ok {
		if value, err := c.Parse(other); err == nil {
			return value, nil
		}
	}
	if IsMissing(l.Value) {
		return rubrics.Value{}, nil
	}
	return rubrics.Value{}, problem.New("%w", err).At(l.File, l.Line).
		Fix("correct the value, or say what the file's values stand for, as in --values 1=a,2=b,0=tie")
}

// Ambiguity is an error if the value is an answer to c both as a fraction and with a thousands separator.
func (l *Label) Ambiguity(c *rubrics.Criterion) error {
	if l.Thousands == "" {
		return nil
	}
	if _, err := c.Parse(l.Thousands); err == nil {
		return l.Ambiguous()
	}
	return nil
}

// Ambiguous is the error that Ambiguity gives.
func (l *Label) Ambiguous() error {
	return problem.New("%s could be %s or a fraction", l.Value, l.Thousands).At(l.File, l.Line).
		Fix("write numbers without a thousands separator, and give a fraction a fourth decimal")
}

// Thousands reads 1,200 as 1200, given the separators to look for. For any other shape of text it gives "".
func Thousands(value, separators string) string {
	at := len(value) - len(",000")
	if at < 1 || at > 3 || value[0] == '0' || strings.IndexByte(separators, value[at]) < 0 {
		return ""
	}
	return value[:at] + value[at+1:]
}

// Retired names a criterion as an earlier version of the rubric had it, with other levels,
// so that no reader of the file pools its labels with today's.
func Retired(id string, version int) string { return id + "@v" + strconv.Itoa(version) }

// ParseRetired is the reverse of Retired.
func ParseRetired(name string) (id string, version int, ok bool) {
	id, number, _ := strings.Cut(name, "@v")
	version, err := strconv.Atoi(number)
	return id, version, err == nil && version > 0
}

// emptyAnswer stands for an empty multi-select where an empty cell means that nobody was asked.
const emptyAnswer = "[]"

// otherSpelling covers truth values, which workbooks store as 1 and 0, full-width typing, and the empty list.
func otherSpelling(value string) (string, bool) {
	switch strings.ToLower(value) {
	case "1":
		return "true", true
	case "0":
		return "false", true
	case "true":
		return "1", true
	case "false":
		return "0", true
	}
	if narrow := narrowed(value); narrow != value {
		return narrow, true
	}
	if groups := strings.Fields(value); len(groups) == 2 && len(groups[1]) >= 3 && strings.Trim(groups[0]+groups[1], "0123456789,.") == "" { // 1 200
		return groups[0] + groups[1], true
	}
	return "", value == emptyAnswer
}

// IsMissing reports whether a value stands for no answer, unless a criterion has such a level.
// 0, false, no and None are answers.
func IsMissing(value string) bool {
	if len(value) > len("null") {
		return false
	}
	switch strings.ToLower(value) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "null":
		return true
	}
	return false
}
