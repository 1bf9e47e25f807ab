package table

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
	"github.com/xuri/excelize/v2"
)

// Workbooks and Parquet store dates as counts. Both come out as a CSV would spell them.

const (
	clock         = "15:04:05.999999999"
	secondsPerDay = 24 * 60 * 60
)

func spellDate(t time.Time) string {
	return strings.TrimSuffix(t.UTC().Format(time.DateOnly+" "+clock), " 00:00:00")
}

var (
	formatLiterals = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|A/P|\.0+|;@`)
	dateCodes      = regexp.MustCompile(`(?i)^[^#?0-9tnp]*[dmyhs][^#?0-9tnp]*$`) // not 0 pts, nor Standard
	elapsedTime    = regexp.MustCompile(`(?i)\[[hms]+\]`)
)

func isDateFormat(code string) bool {
	return dateCodes.MatchString(formatLiterals.ReplaceAllString(code, "")) && !elapsedTime.MatchString(code)
}

// isBuiltInDate covers the Western formats and then the East Asian ones.
func isBuiltInDate(id int) bool {
	return id >= 14 && id <= 22 || id == 45 || id == 47 || id >= 27 && id <= 36 || id >= 50 && id <= 58
}

// readStyles finds the cell styles that show a number as a date or a time of day.
func (b *book) readStyles(part string) error {
	custom, inList := map[int]bool{}, ""
	return b.visit(part, func(m *markup) error {
		id, _ := strconv.Atoi(m.attribute("numFmtId"))
		switch {
		case m.name == "numFmts" || m.name == "cellStyleXfs" || m.name == "cellXfs" || m.name == "dxfs":
			inList = m.name
		case m.name == "numFmt" && inList == "numFmts":
			custom[id] = isDateFormat(m.attribute("formatCode"))
		case m.name == "xf" && inList == "cellXfs":
			isDate, isCustom := custom[id]
			b.dateStyles = append(b.dateStyles, isDate || !isCustom && isBuiltInDate(id))
		}
		return nil
	})
}

// date spells a stored number as a date, if the cell's style shows it as one.
func (b *book) date(style, number string) (text string, ok bool) {
	at, _ := strconv.Atoi(style)
	if at < 0 || at >= len(b.dateStyles) || !b.dateStyles[at] {
		return "", false
	}
	const yearTenThousand = 2958466
	days, err := strconv.ParseFloat(number, 64)
	if inRange := days >= 0 && days < yearTenThousand; err != nil || !inRange {
		return "", false
	}
	t, _ := excelize.ExcelDateToTime(days, b.from1904) // it refuses only what is negative
	if t = t.Round(time.Second); days < 1 {
		return t.Format(clock), true
	}
	return spellDate(t), true
}

// withDates spells the dates and times of a Parquet value, and of the structs and lists in it.
func withDates(value any, node parquet.Node) any {
	var count int64
	switch v := value.(type) {
	case map[string]any:
		for _, field := range node.Fields() {
			if inner, ok := v[field.Name()]; ok {
				v[field.Name()] = withDates(inner, field)
			}
		}
		return v
	case []any:
		for logical := node.Type().LogicalType(); len(node.Fields()) == 1 && (node.Repeated() || logical != nil); logical = nil {
			node = node.Fields()[0] // from a list, through its repeated group, to its element
		}
		for i := range v {
			v[i] = withDates(v[i], node)
		}
		return v
	case deprecated.Int96: // nanoseconds and a Julian day, as Spark writes
		const julianEpoch = 2440588
		return spellDate(time.Unix((int64(v[2])-julianEpoch)*secondsPerDay, int64(v[1])<<32|int64(v[0])))
	case int32:
		count = int64(v)
	case int64:
		count = v
	default:
		return value
	}
	since := func(unit format.TimeUnit) time.Time {
		perSecond := int64(time.Second / unit.Value.Duration())
		return time.Unix(count/perSecond, count%perSecond*int64(unit.Value.Duration())).UTC()
	}
	if logical := node.Type().LogicalType(); logical != nil {
		switch t := logical.Value.(type) {
		case *format.DateType:
			return spellDate(time.Unix(count*secondsPerDay, 0))
		case *format.TimestampType:
			return spellDate(since(t.Unit))
		case *format.TimeType:
			return since(t.Unit).Format(clock)
		}
	}
	return value
}
