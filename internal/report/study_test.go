package report_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/metrics"
	"github.com/jury/jury/rubrics"
)

const oneToFive = "criteria: [{id: score, type: scale, range: 1..5}]"

// story writes a study's log, event by event.
type story struct {
	t        *testing.T
	log      record.Snapshot
	settings settings.Settings
	// like has the fields that the next labels share.
	like record.Event
}

func newStory(t *testing.T, rubric string, items int) *story {
	s := &story{t: t, settings: settings.Default(), like: record.Event{Kind: record.KindLabel, Criterion: "score"}}
	s.revise(rubric)
	for no := range record.ItemNo(items) {
		lengths := slices.Repeat([]int{100}, s.log.Rubric().Criteria[0].Responses())
		s.log.Items = append(s.log.Items, record.Head{No: no + 1, ID: "item" + report.Thousands(int(no)+1), Prompt: uint64(no) + 1, Lengths: lengths})
	}
	s.nextRound(false)
	return s
}

func (s *story) revise(yaml string) {
	rubric, err := rubrics.Parse("rubric.yaml", []byte(yaml))
	if err != nil {
		s.t.Fatal(err)
	}
	s.log.Rubrics = append(s.log.Rubrics, rubric)
}

func (s *story) nextRound(repeat bool) {
	s.log.Rounds = append(s.log.Rounds, record.Round{Number: len(s.log.Rounds) + 1, Repeat: repeat})
}

func (s *story) add(e record.Event) {
	e.Seq, e.Round, e.Version = record.Seq(len(s.log.Events)+1), len(s.log.Rounds), len(s.log.Rubrics)
	s.log.Events = append(s.log.Events, e)
}

// rate gives an answer for each character, to the items from first on. A dot is no answer.
func (s *story) rate(rater string, first record.ItemNo, answers string) {
	for i, answer := range answers {
		if answer != '.' {
			e := s.like
			e.Rater, e.Item, e.Value = rater, first+record.ItemNo(i), s.value(string(answer))
			s.add(e)
		}
	}
}

func (s *story) value(answer string) rubrics.Value {
	value, err := s.log.Rubric().Criterion(s.like.Criterion).Parse(answer)
	if err != nil {
		s.t.Fatal(err)
	}
	return value
}

// review shows an item's labels to ana and ben, and settles it.
func (s *story) review(item record.ItemNo, answer, cause string) {
	s.add(record.Event{Kind: record.KindExposure, Rater: "ana", Item: item})
	s.add(record.Event{Kind: record.KindExposure, Rater: "ben", Item: item})
	s.add(record.Event{Kind: record.KindSettlement, Rater: "ana", Item: item, Criterion: "score", Value: s.value(answer), Topic: cause})
}

func (s *story) report() *report.Report { return report.OfLedger(record.NewLedger(s.log), &s.settings) }

func (s *story) criterion() *report.Criterion { return s.report().Criteria[0] }

func written(t *testing.T, r *report.Report, name string) string {
	t.Helper()
	formats := render.Formats()
	format := formats[slices.IndexFunc(formats, func(f render.Format) bool { return f.Name == name })]
	var out strings.Builder
	if err := format.Write(&out, r, format.Disagreements); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// says checks the text report, whatever its line breaks and alignment.
func (s *story) says(phrases ...string) {
	s.t.Helper()
	text := written(s.t, s.report(), "text")
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			s.t.Fatalf("the report lacks %q:\n%s", phrase, text)
		}
	}
}

func expect(t *testing.T, what string, got metrics.Estimate, want float64) {
	t.Helper()
	if !got.Defined() || math.Abs(got.Value-want) > 1e-9 {
		t.Errorf("%s is %v, want %v", what, report.Precise.Full(got), want)
	}
}

func TestRoundsStandBesideWhatChanged(t *testing.T) {
	const rubric = "criteria: [{id: score, type: scale, levels: [{value: 1}, {value: 2}, {value: 3, definition: Fine}, {value: 4}, {value: 5}]}]"
	s := newStory(t, rubric, 70)
	s.rate("ana", 1, "1234512345")
	s.rate("ben", 1, "3254212343")
	blind := s.criterion().Agreement.Headline
	s.says("Agreement looks low", "Discuss the 4 items rated 2 or more levels apart")

	s.review(1, "1", record.CauseRubric)
	s.review(3, "3", record.CauseRubric)
	s.review(10, "5", record.CauseRubric)
	s.review(5, "5", record.CauseSlip)
	s.rate("ben", 1, "1.3.5....5")
	c := s.criterion()
	if c.Agreement.Headline != blind {
		t.Errorf("talk moved the blind figure from %v to %v", blind, c.Agreement.Headline)
	}
	expect(t, "agreement after discussion", c.AfterDiscussion.Headline, 1)
	s.says("Every disagreement has been reviewed", "The line between 3 and 5 2 items The line between 1 and 3 1 item", "ben 3 → 1")

	s.revise(strings.Replace(rubric, "Fine", "Helps in part", 1))
	s.nextRound(false)
	s.rate("ana", 11, strings.Repeat("12345", 12))
	s.says("Agreement cannot be measured in round 2 yet")
	s.rate("ben", 11, "2"+strings.Repeat("12345", 12)[1:])
	c = s.criterion()
	if first := c.Rounds[0]; first.Headline != blind || first.AfterDiscussion.Headline.Value != 1 || first.Reviewed != 4 {
		t.Errorf("round 1 is now %+v", first)
	}
	if !c.Gate.Passed || c.Gate.Round != 2 || c.Gate.Kappa.Estimate.N != 60 {
		t.Errorf("the gate is %+v", c.Gate)
	}
	s.says("agree very well in round 2", "which is more than chance", "before round 2 Level 3 reworded: “Helps in part”", "2+ apart ···················· 0% 0 Agreement rose")
}

func TestARepeatOfDiscussedItemsPassesNoGate(t *testing.T) {
	s := newStory(t, oneToFive, 80)
	agreed := strings.Repeat("12345", 8)
	s.rate("ana", 1, agreed+strings.Repeat("15", 20))
	s.rate("ben", 1, agreed+strings.Repeat("51", 20))
	for item := range record.ItemNo(40) {
		s.review(41+item, "3", "")
	}
	s.nextRound(true)
	s.rate("ana", 1, agreed+strings.Repeat("3", 40))
	s.rate("ben", 1, agreed+strings.Repeat("3", 40))
	if g := s.criterion().Gate; g.Passed || g.Round != 1 {
		t.Errorf("the gate is %s on round %d, where only the easy items were still blind", g.Outcome, g.Round)
	}
}

func TestLabelsAreNeverPooledAcrossAChangeOfLevels(t *testing.T) {
	s := newStory(t, oneToFive, 8)
	s.rate("ana", 1, "1231")
	s.rate("ben", 1, "3213")
	s.revise("criteria: [{id: score, type: scale, range: 1..3}]")
	s.nextRound(false)
	s.rate("ana", 5, "1231")
	s.rate("ben", 5, "1231")
	r := s.report()
	if len(r.Criteria) != 2 || r.Criteria[0].Items != 4 || !r.Criteria[1].Earlier {
		t.Fatalf("the criteria are %+v", r.Criteria)
	}
	expect(t, "agreement under the new levels", r.Criteria[0].Agreement.Headline, 1)
	s.says("earlier labels stand apart, as “Score (until rubric version 1)”")
}

func TestChecksRepeatsAndPracticeStayOutOfAgreement(t *testing.T) {
	s := newStory(t, oneToFive, 30)
	s.rate("ana", 1, "1231231231")
	s.rate("ben", 1, "1231231232")
	for item := range record.ItemNo(10) {
		s.add(record.Event{Kind: record.KindSettlement, Item: 11 + item, Criterion: "score", Value: s.value("3")})
	}
	before := s.criterion().Agreement.Summary

	s.like.Purpose = record.Check
	s.rate("ana", 11, "3333343332")
	s.says("No rater has drifted")
	s.rate("ben", 11, "3333315151")
	s.like.Purpose = record.Repeat
	s.rate("ana", 1, "2342342342")
	s.like.Purpose, s.like.Target = record.Practice, "4"
	s.rate("cy", 21, "1111")
	s.rate("cy", 21, "4451")

	c := s.criterion()
	if after := c.Agreement.Summary; after.Headline != before.Headline || c.Labels != 20 || len(c.Raters) != 2 {
		t.Errorf("agreement went from %+v to %+v", before, after)
	}
	expect(t, "ben's match with the standard", c.Drift.Checks[1].Close, 0.5)
	expect(t, "ana's lean from herself", c.Drift.Repeats[0].Lean, 1)
	expect(t, "cy's match in practice", c.Practice[0].Close, 0.75)
	s.says("It is time to recalibrate. ben missed 5 of the last 10 checks against the standard and ana rates higher over the last 10 repeats")
}

func TestAWithdrawnAnswerStaysBlindAndLeavesTheConsensus(t *testing.T) {
	s := newStory(t, oneToFive, 3)
	s.rate("ana", 1, "115")
	s.rate("ben", 1, "535")
	for _, who := range []record.Event{{Rater: "ana", Item: 1}, {Rater: "ana", Item: 2}, {Rater: "ben", Item: 2}} {
		s.add(record.Event{Kind: record.KindExposure, Rater: who.Rater, Item: who.Item})
		s.add(record.Event{Kind: record.KindLabel, Rater: who.Rater, Item: who.Item, Criterion: "score", Undo: true})
	}
	c := s.criterion()
	expect(t, "blind agreement", c.Agreement.Exact, 1.0/3)
	expect(t, "the mean consensus", c.Consensus.Mean, 5)
	s.says("item1 ana 1 (withdrawn), ben 5 5", "item2 ana 1 (withdrawn), ben 3 (withdrawn) none")
}

func TestALaterRoundsLabelWinsWheneverItArrives(t *testing.T) {
	s := newStory(t, oneToFive, 1)
	s.nextRound(true)
	s.rate("ana", 1, "5")
	s.rate("ana", 1, "1")
	s.log.Events[1].Round = 1 // as from a pack that came back late
	expect(t, "the consensus", s.criterion().Consensus.Mean, 5)
}

func TestARaterWhoIsLeftOutTakesTheirSettlementsAlong(t *testing.T) {
	s := newStory(t, oneToFive, 1)
	s.rate("ana", 1, "1")
	s.rate("ben", 1, "5")
	s.review(1, "1", record.CauseSlip)
	data := report.FromLedger("", record.NewLedger(s.log))
	if err := data.LeaveOut("Ana"); err != nil {
		t.Fatal(err)
	}
	r, err := report.Build(data, report.Options{Settings: s.settings})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "the consensus", r.Criteria[0].Consensus.Mean, 5)
}

func TestGroupsAreCompared(t *testing.T) {
	s := newStory(t, oneToFive, 40)
	s.settings.Groups = []settings.Group{{Name: "builders", Raters: []string{"Ana", "ben"}}, {Name: "outside", Raters: []string{"cy", "nobody"}}}
	s.rate("ana", 1, strings.Repeat("2345", 10))
	s.rate("ben", 1, strings.Repeat("2345", 10))
	s.rate("cy", 1, strings.Repeat("1234", 10))
	builders := s.criterion().Groups[0]
	expect(t, "agreement within", builders.Within.Headline, 1)
	expect(t, "agreement with others", builders.Exact, 0)
	s.says("The group builders rates higher than others on the same items: +1.00", "cy rates 1.00 lower than the others", "out of step with the rest: cy")
}

func TestRatersWhoRushOrChangeAreNamed(t *testing.T) {
	s := newStory(t, oneToFive, 80)
	truth := strings.Repeat("1245", 20)
	s.like.Duration = 20 * time.Second
	s.rate("ana", 1, truth)
	s.rate("ben", 1, truth)
	s.rate("dee", 1, truth)
	s.rate("cy", 1, truth[:40])
	s.like.Duration = time.Second
	s.rate("cy", 41, strings.Repeat("3", 40))
	if pace := s.criterion().Raters[2].Pace; pace != (report.Pace{Timed: 80, Seconds: 10.5, Rushed: 40}) {
		t.Errorf("cy's pace is %+v", pace)
	}
	s.says("faster than the responses can be read: cy.", "Changed between their earlier and later labels: cy.")
}

func TestSidesAndLengthSwayPreferences(t *testing.T) {
	s := newStory(t, "criteria: [{id: score, type: preference}]", 40)
	for i := range s.log.Items {
		s.log.Items[i].Lengths, s.log.Items[i].Models = []int{200, 100}, []string{"long", "short"}
		no := record.ItemNo(i + 1)
		s.like.Swapped = i%2 == 1
		s.rate("ana", no, "a")
		s.rate("ben", no, "a")
		s.rate("cy", no, "ab"[i%2:][:1]) // always the one on the left
	}
	c := s.criterion()
	expect(t, "the share of left", c.Bias.Left, 2.0/3)
	expect(t, "the share of longer", c.Bias.Longer, 1)
	s.says("Swayed by which response is on the left: cy.", "long is really ahead", "40-0-0")
}

func TestConsensusMethods(t *testing.T) {
	s := newStory(t, oneToFive, 3)
	s.rate("ana", 1, "155")
	s.rate("ben", 1, "115")
	s.rate("cy", 1, "4.5")
	s.review(3, "2", "")
	for method, want := range map[string]string{"": "2 3 2", "median": "1 3 2", "majority": "1  2", "CY": "4  2"} {
		s.settings.Consensus = method
		var got []string
		for answer := range s.report().Answers() {
			got = append(got, answer.Value.String())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("by %q, the consensus is %q, want %q", method, got, want)
		}
	}
}

func TestCompositeWeighsScalesOnACommonRange(t *testing.T) {
	s := newStory(t, "criteria: [{id: score, type: scale, range: 1..5, weight: 3}, {id: tone, type: scale, range: 0..2, weight: 1}]", 3)
	s.rate("ana", 1, "531")
	s.like.Criterion = "tone"
	s.rate("ana", 1, "02")
	mean := s.report().Composite.Mean
	expect(t, "the composite", mean, ((0.75*1+0.25*0)+(0.75*0.5+0.25*1))/2)
	if mean.N != 2 {
		t.Errorf("%d items have a composite, but the third lacks a criterion", mean.N)
	}
}

func TestSkewIsExplained(t *testing.T) {
	s := newStory(t, "criteria: [{id: score, type: scale, range: 0..1}]", 40)
	s.rate("ana", 1, "01"+strings.Repeat("1", 38))
	s.rate("ben", 1, "10"+strings.Repeat("1", 38))
	s.says("same answer 95% of the time, yet kappa is -0.03", "Gwet's AC1, which allows for such skew, is 0.95")
	if s.report().Pulse().Calibrate {
		t.Error("raters who agree on 95% were sent to calibrate")
	}
}
