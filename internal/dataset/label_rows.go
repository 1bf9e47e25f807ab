package dataset

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/dataset/table"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/rubrics"
)

// readAlone reads a row whose item is not needed.
func (l *labelFields) readAlone(row *table.Row, out *output) error {
	if l.ids == nil {
		out.items++
		return l.read(strconv.Itoa(out.items), row, out)
	}
	id, err := out.id(l.ids)
	if err != nil {
		return err
	}
	if l.byRater != nil && len(id) <= len("grand total") && isOneOf(id, "total grandtotal sum mean average avg median") {
		l.file.note("Left out the row named %s, which sums up the others.", id)
		return nil
	}
	return l.read(id, row, out)
}

// read passes on the labels that a row holds for an item.
func (l *labelFields) read(item string, row *table.Row, out *output) error {
	label := &out.label
	label.Item, label.Judge, label.row, label.other = item, l.judge, row, l.other
	label.Rater, label.Criterion = clean(l.rater.text(row)), l.file.options.Criterion
	if l.criterion.exists() {
		if label.Criterion = cmp.Or(clean(l.criterion.text(row)), label.Criterion); label.Criterion == "" {
			return out.fault("this row names no criterion").Fix("fill in the empty cell, or remove the row")
		}
	}
	if l.note.exists() {
		label.Note = strings.TrimSpace(l.note.text(row))
	}
	for i := range l.extras {
		l.extras[i].set(label, clean(l.extras[i].text(row)))
	}
	switch {
	case l.value.exists() && !row.Typed():
		return out.emit(l.value.text(row))
	case l.value.exists():
		return out.emit(answerText(l.value.value(row)))
	case l.scores.exists():
		return l.readScores(row, out)
	case l.byCriterion != nil:
		return emitColumns(l.byCriterion, &label.Criterion, row, out)
	}
	for ; l.known > 0 && l.known < len(l.file.table.Columns); l.known++ {
		if column := l.file.column(l.known); !isUsual(column.name) && !isOneOf(column.name, bookkeepingNames) {
			l.byRater = append(l.byRater, column)
		}
	}
	return emitColumns(l.byRater, &label.Rater, row, out)
}

// emitColumns passes on each filled cell, with its column's name as the rater or criterion.
func emitColumns(columns []field, name *string, row *table.Row, out *output) error {
	for i := range columns {
		value := columns[i].text(row)
		if value == "" || value[0] == ' ' && clean(value) == "" {
			continue
		}
		if row.Typed() {
			value = answerText(columns[i].value(row))
		}
		*name = clean(columns[i].name)
		if err := out.emit(value); err != nil {
			return err
		}
	}
	return nil
}

func (l *labelFields) readScores(row *table.Row, out *output) error {
	scores, raters := table.Nested(l.scores.value(row)).Array(), table.Nested(l.scoreRaters.value(row)).Array()
	if l.scoreRaters.exists() && len(raters) != len(scores) {
		return out.fault("%s holds %d values, but %s holds %d", l.scores.name, len(scores), l.scoreRaters.name, len(raters)).
			Fix("give each score its rater, with null for a missing score")
	}
	for i, score := range scores {
		if out.label.Rater = "rater" + strconv.Itoa(i+1); raters != nil && i < len(raters) {
			out.label.Rater = clean(table.Text(raters[i]))
		}
		if err := out.emit(answerText(score)); err != nil {
			return err
		}
	}
	return nil
}

// answerText spells a JSON value as a labels file would: a list of options is joined with "|".
func answerText(v gjson.Result) string {
	if v.Type == gjson.Null {
		return "null"
	}
	if !v.IsArray() || v.Get("0").Type == gjson.JSON || !v.Get("0").Exists() {
		return table.Text(v)
	}
	var options []string
	for option := range v.Values() {
		options = append(options, table.Text(option))
	}
	return strings.Join(options, "|")
}

// An extra is one of the columns that jury's own export adds to a label.
// Another file may use the name for something else, so a value that does not fit is left at zero.
type extra struct {
	field
	set func(*Label, string)
}

func (l *labelFields) pickExtras(p *picker) {
	take := func(name string, set func(*Label, string)) {
		if found := p.usual(name); found.exists() {
			l.extras = append(l.extras, extra{found, set})
		}
	}
	count := func(text string) int {
		n, _ := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 16)
		return int(n)
	}
	take("round", func(l *Label, text string) { l.Round, l.NoRound = count(text), text == "0" || text == "0.0" })
	take("rubricversion", func(l *Label, text string) { l.Version = count(text) })
	take("withdrawn", func(l *Label, text string) { l.Withdrawn = strings.EqualFold(text, "true") })
	take("blind", func(l *Label, text string) {
		l.Informed = strings.EqualFold(text, "false") || strings.EqualFold(text, "no") || text == "0"
	})
	take("left", func(l *Label, text string) {
		l.Swapped = strings.EqualFold(text, rubrics.B)
		l.Sided = l.Swapped || strings.EqualFold(text, rubrics.A)
	})
	if l.judge {
		take("failure", func(l *Label, text string) { l.Failure = text })
		take("raw", func(l *Label, text string) { l.Raw = text })
	}
	take("purpose", func(l *Label, text string) {
		l.Purpose = record.Purpose(max(0, slices.IndexFunc([]record.Purpose{record.Work, record.Practice, record.Check, record.Repeat},
			func(p record.Purpose) bool { return strings.EqualFold(p.String(), text) })))
	})
	draws := map[string]*record.Draw{"": nil}
	take("draw", func(l *Label, text string) {
		if _, known := draws[text]; !known {
			draws[strings.Clone(text)] = parseDraw(text)
		}
		l.Draw = draws[text]
	})
	take("practiceanswer", func(l *Label, text string) { l.Intended = text })
	take("seconds", func(l *Label, text string) {
		l.Duration, _ = time.ParseDuration(withDecimalPoint(cmp.Or(text, "0")) + "s")
		l.Duration = max(l.Duration, 0)
	})
	take("time", func(l *Label, text string) { l.Time, _ = time.Parse(time.RFC3339, text) })
}

func parseDraw(text string) *record.Draw {
	var d record.Draw
	strategies := []string{record.DrawAll, record.DrawRandom, record.DrawStratified, record.DrawPicked}
	if json.Unmarshal([]byte(text), &d) != nil || !slices.Contains(strategies, d.Strategy) {
		return nil
	}
	return &d
}
