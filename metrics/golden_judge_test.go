package metrics_test

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/jury/jury/internal/testenv"
	"github.com/jury/jury/metrics"
)

type judgeInput struct {
	goldenInput
	Samples          [][]any
	Slope, Intercept float64
	TP, FP, FN, TN   int
	JudgePass        int       `json:"judge_pass"`
	JudgeFail        int       `json:"judge_fail"`
	JudgeOnly        []float64 `json:"judge_only"`
	AFirst           []any     `json:"a_shown_first"`
	BFirst           []any     `json:"b_shown_first"`
	LengthA          []int     `json:"length_a"`
	LengthB          []int     `json:"length_b"`
	Scoring          string
	Epsilon          float64
	Old, New         json.RawMessage
}

var judgeKinds = map[string]func(*testing.T, judgeInput) any{
	"classes": goldenClasses, "multi_select": goldenMulti, "spans": goldenSpans, "span_merge": goldenMerge,
	"scores": goldenScores, "score_intervals": goldenScores, "correction": goldenCorrection,
	"confidence": goldenConfidence, "f1": goldenF1, "position_bias": goldenPosition,
	"length_bias_pairs": goldenLonger, "ppi": goldenPPI, "rogan_gladen": goldenRoganGladen,
	"alt_test": goldenAltTest, "drift": goldenDrift, "drift_disjoint": goldenDisjoint,
}

func TestGoldenJudges(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "golden", "statistics.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name     string
		Input    judgeInput
		Expected object
	}
	decode(t, data, &cases)
	for _, c := range cases {
		if run := judgeKinds[c.Input.Kind]; run != nil {
			t.Run(c.Name, func(t *testing.T) { compare(t, "", run(t, c.Input), c.Expected, 1e-9) })
		} else if goldenKinds[c.Input.Kind] == nil {
			t.Errorf("no test runs %s", c.Name)
		}
	}
}

func (in judgeInput) level(value any) int32 { return int32(slices.Index(in.Scale, value)) }

// both calls f on the items that have a judge's and a human's answer.
func (in judgeInput) both(f func(judge, human any)) {
	for i, judge := range in.Judge {
		if judge != nil && in.Human[i] != nil {
			f(judge, in.Human[i])
		}
	}
}

func (in judgeInput) scored() metrics.Scored {
	s := metrics.Scored{Scale: metrics.Numeric(numbers(in.Scale)...), Prompts: in.Prompts}
	in.both(func(judge, human any) {
		s.Judge, s.Human = append(s.Judge, judge.(float64)), append(s.Human, human.(float64))
	})
	return s
}

func detection(d metrics.Detection) object {
	return object{"tp": d.TP, "fp": d.FP, "fn": d.FN, "precision": d.Precision, "recall": d.Recall, "f1": d.F1}
}

func (in judgeInput) classes(c metrics.Classes) object {
	each := object{}
	for k, d := range c.Each {
		each[in.Scale[k].(string)] = detection(d)
	}
	return object{"per_label": each, "macro": detection(c.Macro), "micro": detection(c.Micro)}
}

func goldenClasses(_ *testing.T, in judgeInput) any {
	c := metrics.Classified{Scale: metrics.Nominal(len(in.Scale))}
	in.both(func(judge, human any) {
		c.Judge, c.Human = append(c.Judge, in.level(judge)), append(c.Human, in.level(human))
	})
	out := in.classes(c.Classes())
	out["accuracy"], out["n"] = c.Accuracy(), float64(c.Accuracy().N)
	return out
}

func goldenMulti(_ *testing.T, in judgeInput) any {
	set := func(value any) (s metrics.Set) {
		for _, option := range value.([]any) {
			s = append(s, in.level(option))
		}
		return s
	}
	s := metrics.Selected{Options: len(in.Scale)}
	in.both(func(judge, human any) { s.Judge, s.Human = append(s.Judge, set(judge)), append(s.Human, set(human)) })
	out := in.classes(s.Classes())
	out["jaccard"], out["exact_match"] = s.Jaccard(), s.ExactMatch()
	return out
}

func spansOf(value any) (spans []metrics.Span) {
	for _, span := range value.([]any) {
		parts := span.([]any)
		spans = append(spans, metrics.Span{Label: int32(parts[0].(string)[0] - 'x'), Start: int32(parts[1].(float64)), End: int32(parts[2].(float64))})
	}
	return spans
}

func goldenSpans(_ *testing.T, in judgeInput) any {
	m := metrics.Marked{Labels: 2}
	in.both(func(judge, human any) {
		m.Judge, m.Human = append(m.Judge, spansOf(judge)), append(m.Human, spansOf(human))
	})
	classes, _ := m.Classes()
	return detection(classes.Micro)
}

func goldenMerge(_ *testing.T, in judgeInput) any {
	var samples [][]metrics.Span
	for _, sample := range in.Samples {
		samples = append(samples, spansOf(sample))
	}
	var kept []any
	for _, c := range metrics.ClusterSpans(samples) {
		if slices.Contains(metrics.MergeSpans(samples), c.Span) {
			kept = append(kept, object{"span": []any{string('x' + c.Label), float64(c.Start), float64(c.End)}, "support": c.Support()})
		}
	}
	return object{"kept": kept}
}

func goldenScores(_ *testing.T, in judgeInput) any {
	s := in.scored()
	line, why := s.Correction()
	return object{
		"n": float64(s.MAE().N), "pearson": s.Pearson(), "pearson_p": metrics.PValue(s.Pearson()),
		"spearman": s.Spearman(), "tau_b": s.TauB(), "mae": s.MAE(), "bias": s.Bias(), "loo_mae": s.CorrectedMAE(),
		"slope": metrics.Estimate{Value: line.Slope, Reason: why}, "intercept": metrics.Estimate{Value: line.Intercept, Reason: why},
	}
}

func goldenCorrection(_ *testing.T, in judgeInput) any {
	var corrected []any
	for _, score := range numbers(in.Judge) {
		corrected = append(corrected, metrics.Correction{Slope: in.Slope, Intercept: in.Intercept}.Apply(score, metrics.Numeric(numbers(in.Scale)...)))
	}
	return object{"corrected": corrected}
}

func goldenConfidence(_ *testing.T, in judgeInput) any {
	samples, reference := make([][]int32, len(in.Samples)), make([]int32, len(in.Samples))
	for i, drawn := range in.Samples {
		reference[i] = in.level(in.Human[i])
		for _, value := range numbers(drawn) {
			samples[i] = append(samples[i], in.level(value))
		}
	}
	c := metrics.Design{}.Calibration(samples, reference)
	var bins []any
	for b, bin := range c.Bins {
		if bin.Count > 0 {
			bins = append(bins, object{"bin": float64(b), "count": float64(bin.Count), "confidence": bin.Confidence, "credit": bin.Credit})
		}
	}
	return object{"n": float64(c.ECE.N), "ece": c.ECE, "brier": c.Brier, "nonempty_bins": bins}
}

func (in judgeInput) binary() metrics.Classified {
	c := metrics.Classified{Scale: metrics.Nominal(2)}
	for cell, times := range []int{in.TN, in.FN, in.FP, in.TP} {
		for range times {
			c.Judge, c.Human = append(c.Judge, int32(cell/2)), append(c.Human, int32(cell%2))
		}
	}
	return c
}

func goldenF1(_ *testing.T, in judgeInput) any { return in.binary().Classes().Each[1].F1 }

func goldenRoganGladen(_ *testing.T, in judgeInput) any {
	others := append(slices.Repeat([]float64{1}, in.JudgePass), make([]float64, in.JudgeFail)...)
	return in.binary().RoganGladen(metrics.Scores{Values: others})
}

func winners(values []any) (out []metrics.Winner) {
	for _, value := range values {
		out = append(out, map[any]metrics.Winner{"A": metrics.AWins, "B": metrics.BWins}[value])
	}
	return out
}

func goldenPosition(_ *testing.T, in judgeInput) any {
	b := metrics.Design{}.PositionBias(winners(in.AFirst), winners(in.BFirst))
	return object{"consistency": b.Consistency, "first_slot_rate": b.FirstSlot, "flagged": b.Flagged}
}

func goldenLonger(_ *testing.T, in judgeInput) any {
	var longer []metrics.Winner
	for i, a := range in.LengthA {
		longer = append(longer, metrics.Winner(cmp.Compare(a, in.LengthB[i])))
	}
	l := metrics.Design{}.Leaning(longer, winners(in.Judge), winners(in.Human))
	return object{"n": float64(l.Difference.N), "judge_rate": l.Judge, "human_rate": l.Human, "difference": l.Difference, "flagged": l.Flagged}
}

func goldenPPI(_ *testing.T, in judgeInput) any {
	e, lambda := in.scored().PPI(metrics.Scores{Values: in.JudgeOnly})
	return object{"lambda": lambda, "value": e.Value, "interval": interval(e)}
}

func goldenAltTest(t *testing.T, in judgeInput) any {
	in.Scale = []any{1.0, 2.0, 3.0, 4.0, 5.0}
	table := in.table(t)
	if in.Scoring == "accuracy" {
		table.Scale.Kind = metrics.Unordered
	}
	test := table.AltTest(numbers(in.Judge), in.Epsilon)
	var ps, rejected []any
	for _, human := range test.Humans {
		ps, rejected = append(ps, human.P), append(rejected, human.Rejected)
	}
	return object{
		"reason": test.Reason.String(), "p_values": ps, "rejected": rejected,
		"winning_rate": test.WinningRate, "advantage_probability": test.Advantage, "passed": test.Passed,
	}
}

func change(e metrics.Estimate) object {
	return object{"value": e.Value, "interval": interval(e), "flagged": e.Excludes(0)}
}

func goldenDrift(t *testing.T, in judgeInput) any {
	var old []float64
	decode(t, in.Old, &old)
	decode(t, in.New, &in.Judge)
	d := in.scored().Drift(old)
	return object{"changed": d.Changed, "score": change(d.Score), "absolute_error": change(d.Error)}
}

func goldenDisjoint(t *testing.T, in judgeInput) any {
	estimate := func(data []byte) metrics.Estimate {
		var run goldenInput
		decode(t, data, &run)
		return metrics.Estimate{Value: run.Value, Low: run.Interval[0], High: run.Interval[1], HasInterval: true}
	}
	return change(metrics.Difference(estimate(in.New), estimate(in.Old)))
}
