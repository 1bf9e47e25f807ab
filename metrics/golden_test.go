package metrics_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/jury/jury/internal/testenv"
	"github.com/jury/jury/metrics"
)

// object is a JSON object: the reference file's cases have no fixed shape.
type object = map[string]any

type goldenInput struct {
	Kind             string
	Scale, A, B      []any
	Ordered          *bool
	Rows             [][]any
	Prompts          []int32
	Adjudications    []any
	Values, Range    []float64
	Length           []float64
	Judge, Human     []any
	Value, Threshold float64
	Interval         []float64
	N                int
	Rule             string
	Pairs            []goldenPair
}

type goldenPair struct {
	A, B  string
	AWins int `json:"a_wins"`
	BWins int `json:"b_wins"`
	Ties  int
}

var goldenKinds = map[string]func(*testing.T, goldenInput) any{
	"cohen":               goldenCohen,
	"panel":               goldenPanel,
	"agreement_intervals": goldenPanel,
	"icc":                 goldenICC,
	"consensus":           goldenConsensus,
	"dawid_skene":         goldenDawidSkene,
	"model_means":         goldenModelMeans,
	"bradley_terry":       goldenBradleyTerry,
	"gate":                goldenGate,
	"length_bias_scores":  goldenLengthBias,
	"mean": func(_ *testing.T, in goldenInput) any {
		return metrics.Mean(in.Values, in.Prompts, in.Range[0], in.Range[1])
	},
}

func TestGolden(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "golden", "statistics.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name     string
		Input    json.RawMessage
		Expected object
	}
	decode(t, data, &cases)
	seen := map[string]bool{}
	for _, c := range cases {
		var head struct{ Kind string }
		decode(t, c.Input, &head)
		run, ok := goldenKinds[head.Kind]
		if !ok {
			continue
		}
		seen[head.Kind] = true
		t.Run(c.Name, func(t *testing.T) {
			var in goldenInput
			decode(t, c.Input, &in)
			slack := 1e-9
			if in.Kind == "dawid_skene" {
				slack = 1e-5
			}
			compare(t, "", run(t, in), c.Expected, slack)
		})
	}
	if len(seen) != len(goldenKinds) {
		t.Errorf("the file has cases of %d kinds, want %d", len(seen), len(goldenKinds))
	}
}

func decode(t *testing.T, data []byte, into any) {
	t.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatal(err)
	}
}

// compare checks the keys that want lists.
func compare(t *testing.T, path string, got, want any, slack float64) {
	t.Helper()
	if e, ok := got.(metrics.Estimate); ok {
		got = spell(e, want)
	}
	switch want := want.(type) {
	case object:
		fields, _ := got.(object)
		for key := range want {
			compare(t, path+"."+key, fields[key], want[key], slack)
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			t.Fatalf("%s = %v, want %v", path, got, want)
		}
		for i := range want {
			compare(t, path+"[]", list[i], want[i], slack)
		}
	case float64:
		if x, ok := got.(float64); !ok || !(math.Abs(x-want) <= slack) {
			t.Errorf("%s = %v, want %v", path, got, want)
		}
	default:
		if got != want {
			t.Errorf("%s = %v, want %v", path, got, want)
		}
	}
}

// spell writes an estimate in the shape that the case uses.
func spell(e metrics.Estimate, like any) any {
	if !e.Defined() {
		return object{"value": nil, "reason": e.Reason.String()}
	}
	if _, bare := like.(float64); bare {
		return e.Value
	}
	return object{"value": e.Value, "interval": interval(e)}
}

func interval(e metrics.Estimate) any {
	if !e.HasInterval {
		return object{"value": nil, "reason": e.IntervalReason.String()}
	}
	return []any{e.Low, e.High}
}

// plain passes a value through JSON.
func plain(t *testing.T, value any) (out any) {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	decode(t, data, &out)
	return out
}

func numbers(values []any) (out []float64) {
	for _, v := range values {
		if x, ok := v.(float64); ok {
			out = append(out, x)
		}
	}
	return out
}

func (in goldenInput) table(t *testing.T) *metrics.Table {
	scale := metrics.Nominal(len(in.Scale))
	if in.Ordered == nil || *in.Ordered {
		scale = metrics.Numeric(numbers(in.Scale)...)
	}
	rows := make([][]float64, len(in.Rows))
	for i, row := range in.Rows {
		for _, cell := range row {
			value := metrics.Missing
			if cell != nil {
				value = scale.Values[slices.Index(in.Scale, cell)]
			}
			rows[i] = append(rows[i], value)
		}
	}
	return mustTable(t, scale, rows, in.Prompts)
}

func weighted(f func(metrics.Weights) metrics.Estimate) object {
	return object{"unweighted": f(metrics.Unweighted), "linear": f(metrics.Linear), "quadratic": f(metrics.Quadratic)}
}

func goldenCohen(t *testing.T, in goldenInput) any {
	for i := range in.A {
		in.Rows = append(in.Rows, []any{in.A[i], in.B[i]})
	}
	pair := in.table(t).Pair(0, 1)
	out := weighted(pair.Kappa)
	out["n"], out["confusion"] = float64(pair.N()), plain(t, pair.Confusion())
	return out
}

func goldenPanel(t *testing.T, in goldenInput) any {
	table := in.table(t)
	p := table.Panel()
	spread, _ := p.Spread()
	return object{
		"n": float64(p.N()), "exact": p.Exact(), "within_one": p.WithinOne(), "spread": plain(t, spread),
		"cohen": weighted(table.Pair(0, 1).Kappa), "fleiss": weighted(p.Fleiss), "gwet": weighted(p.Gwet),
		"alpha": object{
			"nominal": p.Alpha(metrics.NominalLevel), "ordinal": p.Alpha(metrics.OrdinalLevel),
			"interval": p.Alpha(metrics.IntervalLevel), "ratio": p.Alpha(metrics.RatioLevel),
		},
	}
}

func goldenICC(t *testing.T, in goldenInput) any {
	for value := range 11 {
		in.Scale = append(in.Scale, float64(value))
	}
	icc := in.table(t).ICC()
	return object{
		"n": float64(icc.OneWay.N), "icc1": icc.OneWay, "icc2": icc.Absolute, "icc3": icc.Consistency,
		"icc1k": icc.OneWayMean, "icc2k": icc.AbsoluteMean, "icc3k": icc.ConsistencyMean,
	}
}

func answer(a metrics.Answer) any { return metrics.Estimate{Value: a.Value, Reason: a.Reason} }

func goldenConsensus(t *testing.T, in goldenInput) any {
	table := in.table(t)
	each := func(method func([]metrics.Label) metrics.Answer) (answers []any) {
		for i := range table.Len() {
			answers = append(answers, answer(method(table.Item(i))))
		}
		return answers
	}
	s := table.Scale
	adjudicated := each(s.Unanimous)
	for i, ruling := range in.Adjudications {
		if ruling != nil {
			adjudicated[i] = ruling
		}
	}
	return object{"mean": each(s.Mean), "median": each(s.Median), "majority": each(s.Majority), "adjudicated": adjudicated}
}

func goldenDawidSkene(t *testing.T, in goldenInput) any {
	fit := in.table(t).DawidSkene()
	var labels []any
	for _, a := range fit.Answers {
		labels = append(labels, answer(a))
	}
	return object{"labels": labels, "posteriors": plain(t, fit.Posteriors)}
}

func goldenModelMeans(_ *testing.T, in goldenInput) any {
	scores := func(values []any) (s metrics.Scores) {
		for prompt, v := range values {
			if v != nil {
				s.Values, s.Prompts = append(s.Values, v.(float64)), append(s.Prompts, int32(prompt))
			}
		}
		return s
	}
	a, b, scale := scores(in.A), scores(in.B), metrics.Numeric(numbers(in.Scale)...)
	return object{
		"a":         metrics.Mean(a.Values, a.Prompts, scale.Min(), scale.Max()),
		"b":         metrics.Mean(b.Values, b.Prompts, scale.Min(), scale.Max()),
		"a_minus_b": metrics.PairedDifference(a, b, scale.Min(), scale.Max()),
	}
}

func goldenBradleyTerry(_ *testing.T, in goldenInput) any {
	var comparisons []metrics.Comparison
	models := 0
	for _, p := range in.Pairs {
		c := metrics.Comparison{A: int32(p.A[0] - 'A'), B: int32(p.B[0] - 'A'), Prompt: -1}
		models = max(models, int(c.A)+1, int(c.B)+1)
		for halves, times := range []int{p.BWins, p.Ties, p.AWins} {
			c.Score = float64(halves) / 2
			comparisons = append(comparisons, slices.Repeat([]metrics.Comparison{c}, times)...)
		}
	}
	ranking, records, out := metrics.BradleyTerry(models, comparisons), metrics.Records(models, comparisons), object{}
	for m, strength := range ranking.Strengths {
		out[string(rune('A'+m))] = object{
			"strength": strength, "interval": interval(strength),
			"rank": float64(ranking.Ranks[m]), "win_rate": records[m].WinRate,
		}
	}
	return out
}

func goldenGate(_ *testing.T, in goldenInput) any {
	rule := metrics.AtLeast
	if in.Rule == "<=" {
		rule = metrics.AtMost
	}
	d := rule(metrics.Estimate{Value: in.Value, Low: in.Interval[0], High: in.Interval[1], N: in.N, HasInterval: true}, in.Threshold)
	return object{
		"point_rule": d.PointRule, "outcome": string(d.Outcome),
		"more_items": metrics.Estimate{Value: float64(d.MoreItems), Reason: d.Reason},
	}
}

func goldenLengthBias(_ *testing.T, in goldenInput) any {
	gaps := numbers(in.Judge)
	for i, human := range numbers(in.Human) {
		gaps[i] -= human
	}
	return object{"spearman": metrics.Spearman(in.Length, gaps)}
}
