package metrics_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jury/jury/internal/testenv"
	"github.com/jury/jury/metrics"
)

func publicFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(testenv.Shared(t, "data", path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// answers reads item,who,criterion,value. It keeps one criterion and, if given, one judge.
func answers(t *testing.T, path, criterion, who string) (items []string, values map[string][]string) {
	rows, err := csv.NewReader(bytes.NewReader(publicFile(t, path))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	values = map[string][]string{}
	for _, row := range rows[1:] {
		if (criterion == "" || row[2] == criterion) && (who == "" || row[1] == who) {
			if values[row[0]] == nil {
				items = append(items, row[0])
			}
			values[row[0]] = append(values[row[0]], row[3])
		}
	}
	return items, values
}

func wantFigure(t *testing.T, name string, got metrics.Estimate, want float64) {
	t.Helper()
	if !got.Defined() || math.Abs(got.Value-want) > 0.00005 {
		t.Errorf("%s = %+v, want %.4f", name, got, want)
	}
}

func TestPandaLMJudges(t *testing.T) {
	levels := []string{"a", "b", "tie", "unparsable"}
	scale := metrics.Nominal(len(levels))
	items, human := answers(t, "pandalm/labels.csv", "", "")
	against := func(judge, unparsable string) metrics.Classified {
		_, verdicts := answers(t, "pandalm/judge.csv", "", judge)
		c := metrics.Classified{Scale: scale}
		for _, item := range items {
			var labels []metrics.Label
			for _, value := range human[item] {
				labels = append(labels, metrics.Label{Level: int32(slices.Index(levels, value))})
			}
			verdict := verdicts[item][0]
			if verdict == "" {
				verdict = unparsable
			}
			if level := slices.Index(levels, verdict); level >= 0 {
				c.Judge, c.Human = append(c.Judge, int32(level)), append(c.Human, int32(scale.Majority(labels).Value))
			}
		}
		return c
	}
	wantFigure(t, "PandaLM accuracy", against("pandalm-7b", "").Accuracy(), 0.6677)
	wantFigure(t, "PandaLM kappa", against("pandalm-7b", "").Kappa(metrics.Unweighted), 0.4354)
	wantFigure(t, "failures as ties", against("gpt-3.5-turbo", "tie").Accuracy(), 0.7107)
	wantFigure(t, "failures as wrong", against("gpt-3.5-turbo", "unparsable").Accuracy(), 0.6977)
	wantFigure(t, "failures left out", against("gpt-3.5-turbo", "").Accuracy(), 0.7156)
	wantFigure(t, "gpt-3.5 kappa", against("gpt-3.5-turbo", "").Kappa(metrics.Unweighted), 0.4929)
}

func TestHannaCorrelations(t *testing.T) {
	mean := func(values []string) (sum float64) {
		for _, value := range values {
			x, _ := strconv.ParseFloat(value, 64)
			sum += x
		}
		return sum / float64(len(values))
	}
	for criterion, want := range map[string][3]float64{
		"relevance": {0.4345, 0.3655, 0.2890}, "coherence": {0.5595, 0.4475, 0.3765},
		"empathy": {0.4290, 0.3787, 0.3145}, "surprise": {0.2981, 0.2364, 0.1949},
		"engagement": {0.5037, 0.4090, 0.3397}, "complexity": {0.5084, 0.4653, 0.3789},
	} {
		items, human := answers(t, "hanna/labels.csv", criterion, "")
		_, judge := answers(t, "hanna/judge.csv", criterion, "ChatGPT")
		s := metrics.Scored{Scale: metrics.Numeric(1, 2, 3, 4, 5)}
		for _, item := range items {
			s.Judge, s.Human = append(s.Judge, mean(judge[item])), append(s.Human, mean(human[item]))
		}
		wantFigure(t, criterion+" Pearson", s.Pearson(), want[0])
		wantFigure(t, criterion+" Spearman", s.Spearman(), want[1])
		wantFigure(t, criterion+" tau-b", s.TauB(), want[2])
	}
}

func TestJapaneseJudgeKeepsItsVerdictInBothOrders(t *testing.T) {
	order := func(judge string) (out []metrics.Winner) {
		items, verdicts := answers(t, "tools/japanese/judge.csv", "", judge)
		for _, item := range items {
			out = append(out, map[string]metrics.Winner{"a": metrics.AWins, "b": metrics.BWins}[verdicts[item][0]])
		}
		return out
	}
	wantFigure(t, "consistency", metrics.Design{}.PositionBias(order("gpt-4"), order("gpt-4-swapped")).Consistency, 68.0/80)
}

// eachOwnLevel gives every label a level of its own, and passes its text to read.
func eachOwnLevel(items []string, values map[string][]string, read func(string)) *metrics.Table {
	table := new(metrics.Table)
	for _, item := range items {
		for rater, value := range values[item] {
			read(value)
			table.Labels = append(table.Labels, metrics.Label{Rater: int32(rater), Level: int32(len(table.Labels))})
			table.Raters = max(table.Raters, rater+1)
		}
		table.Ends = append(table.Ends, int32(len(table.Labels)))
	}
	return table
}

func TestHannaCheckBoxes(t *testing.T) {
	boxes := []string{"guidelines", "syntax", "superfluous", "incorrectness", "unsubstantiated", "incoherence"}
	sets := metrics.SetTable{Options: len(boxes)}
	items, values := answers(t, "hanna/user-study/labels-multi.csv", "", "")
	sets.Table = eachOwnLevel(items, values, func(value string) {
		var set metrics.Set
		for k, box := range boxes {
			if slices.Contains(strings.Split(value, "|"), box) {
				set = append(set, int32(k))
			}
		}
		sets.Sets = append(sets.Sets, set)
	})
	jaccard, exact := sets.Alpha(), sets.NominalAlpha()
	wantFigure(t, "Jaccard alpha", jaccard, 0.0889)
	wantFigure(t, "exact alpha", exact, 0.0390)
	for k, want := range map[int][3]float64{
		0: {0.9023, 0.2317, 0.2342}, 1: {0.9655, -0.0169, -0.0136}, 2: {0.6627, 0.0823, 0.0854},
		4: {0.6019, 0.2505, 0.2530}, 5: {0.8111, -0.0473, -0.0438},
	} {
		p := sets.Option(k).Panel()
		wantFigure(t, boxes[k]+" AC1", p.Gwet(metrics.Unweighted), want[0])
		wantFigure(t, boxes[k]+" Fleiss", p.Fleiss(metrics.Unweighted), want[1])
		wantFigure(t, boxes[k]+" alpha", p.Alpha(metrics.NominalLevel), want[2])
	}
	if e := sets.Option(3).Panel().Fleiss(metrics.Unweighted); e.Reason != metrics.NoVariation {
		t.Errorf("a box that nobody ticked has kappa %+v", e)
	}
}

func TestSpanAlphaOnPublicSets(t *testing.T) {
	for set, want := range map[string]float64{"d2t": 0.4469, "mt": 0.0964} {
		lengthOf := map[string]int32{}
		for line := range bytes.Lines(publicFile(t, "spans/"+set+"/items.jsonl")) {
			var item struct{ ID, Response string }
			decode(t, line, &item)
			lengthOf[item.ID] = int32(utf8.RuneCountInString(item.Response))
		}
		table := metrics.SpanTable{Kinds: 1}
		items, values := answers(t, "spans/"+set+"/labels.csv", "", "")
		table.Table = eachOwnLevel(items, values, func(value string) {
			var given []struct{ Start, End int32 }
			if err := json.Unmarshal([]byte(value), &given); err != nil {
				t.Fatal(err)
			}
			var spans []metrics.Span
			for _, s := range given {
				spans = append(spans, metrics.Span{Start: s.Start, End: s.End})
			}
			table.Answers = append(table.Answers, spans)
		})
		var lengths []int32
		for _, item := range items {
			lengths = append(lengths, lengthOf[item])
		}
		alpha := table.Alpha(lengths)
		wantFigure(t, set, alpha, want)
		t.Logf("%s: %+v", set, alpha)
	}
}
