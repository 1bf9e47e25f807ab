package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/internal/settings"
)

// randomRows are labels on a scale, a range, a choice or a preference, from one item and one rater up, with holes.
func randomRows(random *rand.Rand) (rows []string) {
	answers := [][]string{{"1", "2", "3", "4", "5"}, {"0", "12.5", "40", "77", "100"}, {"red", "green", "blue"}, {"a", "b", "tie"}, {"no", "yes"}}[random.IntN(5)]
	raters, used := 1+random.IntN(5), 1+random.IntN(len(answers))
	for item := range 1 + random.IntN(1<<random.IntN(8)) {
		for rater := range raters {
			if rater == 0 || random.IntN(4) > 0 {
				rows = append(rows, fmt.Sprintf("i%d,r%d,%s,p%d,t%d", item, rater, answers[random.IntN(used)], item/2, item%3))
			}
		}
	}
	return rows
}

func reportOn(t *testing.T, header string, rows []string, options report.Options) *report.Report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "labels.csv")
	if err := os.WriteFile(path, []byte(header+"\n"+strings.Join(rows, "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	data, err := report.FromFile(path, report.FileOptions{})
	if err != nil {
		t.Fatal(err)
	}
	options.Settings = settings.Default()
	r, err := report.Build(data, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const randomHeader = "item,rater,value,prompt_id,topic"

func eachRandomFile(t *testing.T, check func(t *testing.T, random *rand.Rand, rows []string)) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 3))
		t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, random, randomRows(random)) })
	}
}

// sameFigures compares two parts of JSON reports, allowing for the order of sums.
func sameFigures(a, b gjson.Result) bool {
	switch {
	case a.Type == gjson.Number:
		return b.Type == gjson.Number && math.Abs(a.Num-b.Num) <= 1e-9
	case a.IsArray():
		return slices.EqualFunc(a.Array(), b.Array(), sameFigures)
	case a.IsObject():
		for key, value := range a.Map() {
			if !sameFigures(value, b.Get(key)) {
				return false
			}
		}
		return len(a.Map()) == len(b.Map())
	}
	return a.Raw == b.Raw
}

func figuresOf(t *testing.T, r *report.Report) gjson.Result {
	return gjson.Get(written(t, r, "json"), "criteria.0.{items,labels,agreement,pairs,confusion,consensus,by_rater,disagreement_count}")
}

func TestOrderAndRepeatsOfRowsChangeNothing(t *testing.T) {
	eachRandomFile(t, func(t *testing.T, random *rand.Rand, rows []string) {
		mixed := append(slices.Clone(rows), rows[:random.IntN(len(rows))]...)
		random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
		want, got := figuresOf(t, reportOn(t, randomHeader, rows, report.Options{})), figuresOf(t, reportOn(t, randomHeader, mixed, report.Options{}))
		if !sameFigures(want, got) {
			t.Errorf("in order:\n%s\nmixed:\n%s", want, got)
		}
	})
}

func TestSlicesAreFiltersAndAddUpToTheWhole(t *testing.T) {
	eachRandomFile(t, func(t *testing.T, _ *rand.Rand, rows []string) {
		whole, labels := reportOn(t, randomHeader, rows, report.Options{By: "topic"}), 0
		for _, slice := range whole.Slices {
			labels += slice.Labels
			filtered := reportOn(t, randomHeader, rows, report.Options{Filter: report.Filter{Where: []record.Field{{Name: "topic", Value: slice.Value}}}})
			if want, got := figuresOf(t, filtered), figuresOf(t, slice.Report); !sameFigures(want, got) {
				t.Errorf("topic %s as a filter:\n%s\nas a slice:\n%s", slice.Value, want, got)
			}
		}
		if labels != len(rows) {
			t.Errorf("the slices hold %d of %d labels", labels, len(rows))
		}
	})
}

func TestEveryCellOpensToAsManyItemsAsItCounts(t *testing.T) {
	eachRandomFile(t, func(t *testing.T, _ *rand.Rand, rows []string) {
		c := reportOn(t, randomHeader, rows, report.Options{}).Criteria[0]
		check := func(pair *report.Pair, matrix [][]int) {
			for row := range matrix {
				for column, n := range matrix[row] {
					if got := c.InCell(pair, row, column).Len; got != n {
						t.Errorf("cell %d, %d counts %d items and lists %d", row, column, n, got)
					}
				}
			}
		}
		check(nil, c.Confusion)
		for i := range c.Pairs {
			check(&c.Pairs[i], c.Pairs[i].Confusion)
		}
	})
}

func TestDisagreementsComeWidestFirstOnEveryPage(t *testing.T) {
	eachRandomFile(t, func(t *testing.T, _ *rand.Rand, rows []string) {
		c := reportOn(t, randomHeader, rows, report.Options{}).Criteria[0]
		var paged []record.ItemNo
		for from := 0; from < c.Disagreements.Len; from += 7 {
			paged = append(paged, c.Disagreements.Range(from, from+7)...)
		}
		cases, err := c.ReadCases(paged)
		if err != nil || !slices.Equal(paged, c.Disagreements.First(math.MaxInt)) || !slices.IsSortedFunc(cases, func(a, b report.Case) int { return int(2 * (b.Apart - a.Apart)) }) {
			t.Errorf("the pages hold %v (%v)", paged, err)
		}
	})
}

func TestEveryReportIsWellFormedAndFitsItsWidth(t *testing.T) {
	broken := regexp.MustCompile(`NaN|Inf\b|%!|-0\.00\b`)
	eachRandomFile(t, func(t *testing.T, random *rand.Rand, rows []string) {
		r := reportOn(t, randomHeader, rows, report.Options{By: "topic"})
		for _, format := range render.Formats() {
			text := written(t, r, format.Name)
			if found := broken.FindString(text); found != "" || format.Name == "json" && !gjson.Valid(text) {
				t.Errorf("%s has %q in:\n%s", format.Name, found, text)
			}
		}
		width := 77 + random.IntN(60)
		for _, section := range append(report.Sections(), report.MoreFigures()) {
			for _, line := range render.Lines(section.Blocks(r.Criteria[0], report.Depth{Rows: 20, HeatMaps: 3, Brief: true}), width) {
				if ansi.StringWidthWc(line.String()) > width {
					t.Errorf("%s is wider than %d: %s", section.Title, width, line)
				}
			}
		}
	})
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "<script>x</script> | [a](http://b) \x1b[2J"
	rows := []string{}
	for item := range 3 {
		for rater, value := range []string{"1", "3"} {
			rows = append(rows, fmt.Sprintf("%d%s,%d%[2]s,%[2]s,%[4]s,%[2]s,%[1]d%[2]s,%[2]s,%[2]s", item, hostile, rater, value))
		}
	}
	r := reportOn(t, "item,rater,criterion,value,note,model,prompt,response", rows, report.Options{By: "model"})
	for name, active := range map[string]string{"text": "\x1b", "json": "\x1b", "html": "\x1b|<script", "markdown": `\x1b|[^\\]<script|[^\\]\]\(|> \| `} {
		if text := written(t, r, name); regexp.MustCompile(active).MatchString(text) || !strings.Contains(text, "script") {
			t.Errorf("%s lets %q through, or drops it", name, regexp.MustCompile(active).FindString(text))
		}
	}
}

func TestACrowdsReportStaysShort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows []string
	for item := range 1500 {
		for _, rater := range random.Perm(500)[:3] {
			rows = append(rows, fmt.Sprintf("%d,w%d,%d", item, rater, 1+item%4+random.IntN(2)))
		}
	}
	r := reportOn(t, "item,rater,value", rows, report.Options{})
	if text := written(t, r, "text"); strings.Count(text, "\n") > 130 || !strings.Contains(text, "No rater clearly stands apart") {
		t.Errorf("the report on 500 raters who are all alike:\n%s", text)
	}
	if c := r.Criteria[0]; int(gjson.Get(written(t, r, "json"), "criteria.0.pairs.#").Int()) != c.PairCount || c.PairCount < 4000 {
		t.Errorf("the JSON report lacks some of %d pairs", c.PairCount)
	}
}
