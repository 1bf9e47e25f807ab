package dataset

import (
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/problem"
	"github.com/jury/jury/internal/record"
)

// MaxName is the most bytes in an id, or in the name of a rater or criterion.
const MaxName = 1000

// output is one reading of a file: what layouts hand their findings to.
type output struct {
	file        *File
	sink        Sink
	row         *table.Row
	label       Label
	occurrences map[uint64]uint32

	items, labels, verdicts, empty, unanswered int
}

func (o *output) fault(format string, args ...any) *problem.Error {
	return problem.New(format, args...).At(o.file.Name(), o.row.Line)
}

// item passes an item on, and gives it an id if it has none.
func (o *output) item(item *record.Item) error {
	if item.ID == "" {
		hash := contentHash(item)
		item.ID = hashID(hash)
		if o.occurrences[hash]++; o.occurrences[hash] > 1 {
			item.ID += "-" + strconv.Itoa(int(o.occurrences[hash]))
		}
	}
	if len(item.ID) > MaxName {
		return o.errLongName("id")
	}
	if o.sink.Item == nil {
		return nil
	}
	if strings.Join(item.Models, "") == "" {
		item.Models = nil
	}
	o.items++
	for _, response := range item.Responses {
		if strings.TrimSpace(response) == "" {
			o.empty++
		}
	}
	return o.sink.Item(item, o.row.Line)
}

func contentHash(item *record.Item) uint64 {
	_, text := item.Hashes()
	hash := fnv.New64a()
	fmt.Fprint(hash, text, strings.Join(item.Models, "\x00"))
	return hash.Sum64()
}

func hashID(hash uint64) string { return fmt.Sprintf("h%014x", hash>>8) }

// emit passes on o.label, whose names are clean, with this value.
func (o *output) emit(value string) error {
	l := &o.label
	switch {
	case o.sink.Label == nil:
		return nil
	case l.Item == "" || l.Rater == "":
		return o.fault("this row names no item or no rater").Fix("fill in the empty cell, or remove the row")
	case len(l.Item) > MaxName || len(l.Rater) > MaxName || len(l.Criterion) > MaxName:
		return o.errLongName("item, rater or criterion")
	}
	l.File, l.Line, l.Value = o.file.table.Name, o.row.Line, clean(value)
	l.Rater = narrowed(l.Rater)
	if l.Thousands = Thousands(l.Value, ","); o.file.table.DecimalComma {
		l.Value, l.Thousands = withDecimalPoint(l.Value), Thousands(l.Value, ",.")
	}
	if o.file.options.Values != nil {
		l.Value = respell(l.Value, o.file.options.Values)
	}
	if l.Judge {
		o.verdicts++
	} else {
		o.labels++
	}
	return o.sink.Label(l)
}

// verdict passes on what a tool's own grader said of an item.
func (o *output) verdict(item *record.Item, judge, criterion, value, rationale string) error {
	o.label = Label{Item: item.ID, Judge: true, Rater: clean(judge), Criterion: clean(criterion), Note: rationale}
	return o.emit(value)
}

func (o *output) errLongName(what string) error {
	return o.fault("the %s is longer than %d bytes, which is the limit", what, MaxName).
		Fix("use a short name, or pick another field with --id or --rater")
}

// id joins the fields that make a row's id.
func (o *output) id(fields []field) (id string, err error) {
	for i := range fields {
		part := clean(fields[i].text(o.row))
		if part != "" && (part[0] > '9' || part[0] == '#') && isLostCell(part) {
			return "", o.fault("the %s is %s, which stands for a missing value", fields[i].name, part).
				Fix("fill in the id, or remove the row")
		}
		if dot := strings.IndexByte(part, '.'); dot > 0 {
			part = wholeNumber(part, dot)
		}
		if i > 0 {
			part = id + "-" + part
		}
		id = part
	}
	return id, nil
}

func isLostCell(text string) bool {
	switch text {
	case "NaN", "nan", "N/A", "n/a", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?":
		return true
	}
	return false
}

// wholeNumber undoes what a spreadsheet or data frame does to the id 12: 12.0 or 1.2E+01.
// It leaves alone a number that has lost digits, and any other text.
func wholeNumber(id string, dot int) string {
	x, err := strconv.ParseFloat(id, 64)
	if err != nil || x != float64(int64(x)) {
		return id
	}
	whole := strconv.FormatInt(int64(x), 10)
	if exponent := strings.IndexAny(id, "eE"); exponent > 0 && (len(whole) < exponent || len(whole) < 7) || id[dot:] == ".0" && id[:dot] == whole {
		return whole
	}
	return id
}

// clean drops stray spaces from a name or value, and spells its accents one way.
func clean(text string) string {
	var high byte
	for i := range len(text) {
		high |= text[i]
	}
	if high >= 0x80 {
		return norm.NFC.String(strings.Trim(strings.TrimSpace(text), "\u200b\ufeff"))
	}
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' {
		return text
	}
	return strings.Trim(text, " \t\r\n\x00")
}

// narrowed undoes the full-width letters and digits that an East Asian keyboard may be set to.
func narrowed(text string) string {
	if text == "" || text[0] != "Ａ"[0] {
		return text
	}
	return width.Fold.String(text)
}

func withDecimalPoint(value string) string {
	if whole, fraction, ok := strings.Cut(value, ","); ok {
		if _, err := strconv.ParseFloat(whole+"."+fraction, 64); err == nil {
			return whole + "." + fraction
		}
	}
	return value
}

func respell(value string, spellings map[string]string) string {
	for from, to := range spellings {
		if strings.EqualFold(from, value) || from+".0" == value {
			return to
		}
	}
	return value
}
