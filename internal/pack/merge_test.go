package pack

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/review"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
	"github.com/jury/jury/store"
)

func TestEveryTypeComesBackByTheItemsOwnSidesAndOffsets(t *testing.T) {
	s := newStudy(t, fullRubric, 3, 12)
	path := write(t, s, Order{Rater: "ana"})
	longOnLeft := 0
	for {
		d := deskOf(path) // every card in a new sitting
		turn := must(d.Turn())
		if turn.Stage == blind.Finished {
			break
		} else if len(turn.Card.Responses) == 2 {
			side := rubrics.B
			if strings.Contains(turn.Card.Responses[0], "long") {
				side, longOnLeft = rubrics.A, longOnLeft+1
			}
			say(d, "better", side)
			continue
		}
		say(d, "quality", "bad")
		if _, err := d.Answer(blind.Answer{Criterion: "fault", Value: rubrics.Option("other")}); !errors.Is(err, blind.ErrNeedsNote) {
			t.Fatalf("an answer without its note gave %v", err)
		}
		must(d.Answer(blind.Answer{Criterion: "fault", Value: rubrics.Option("other"), Note: "rude"}))
		if _, err := d.Note(" "); !errors.Is(err, blind.ErrNeedsNote) {
			t.Fatalf("removing a required note gave %v", err)
		}
		say(d, "tone", "", "claims", spanOver(turn.Card.Responses[0], "Frost helps basil", "false").String(), "trust", "12.5")
	}
	if longOnLeft == 0 || longOnLeft == 12 {
		t.Errorf("response a was on the left %d times of 12", longOnLeft)
	}
	if m := must(Merge(s, path)); m.Labels != 27 || m.Done != 15 {
		t.Errorf("merged %+v", m)
	}
	expect(t, s, map[string]int{
		"better=a ": 12, "quality=bad blind=true current=true round=1 note=rude": 3, "fault=other": 3, "tone= ": 3, "trust=12.5": 3,
		"claims=" + spanOver(response(0), "Frost helps basil", "false").String(): 3,
	})
	if label := must(s.Ledger()).Labels[0]; label.Source != record.FromPack || label.Duration != 3*time.Second {
		t.Errorf("a label reads %+v", label.Event)
	}
}

func TestAChangedAnswerWithdrawsThoseThatHungOnIt(t *testing.T) {
	s := newStudy(t, fullRubric, 1, 0)
	path := write(t, s, Order{Rater: "ana"})
	d := deskOf(path)
	say(d, "quality", "bad", "fault", "wrong")
	must(Merge(s, path))
	say(d, "quality", "good")
	must(Merge(s, path))
	expect(t, s, map[string]int{"quality=good blind=true": 1, "quality=bad": 0, "fault=": 0})
}

func TestWorkBegunInTheStudyGoesOnInThePack(t *testing.T) {
	s := newStudy(t, fullRubric, 1, 0)
	say(must(s.As("ana").Desk()), "quality", "bad")
	path := write(t, s, Order{Rater: "ANA"})
	say(deskOf(path), "fault", "wrong", "tone", "curt", "claims", "[]", "trust", "0")
	if m := must(Merge(s, path)); m.Labels != 4 || must(must(s.As("ana").Desk()).Turn()).Stage != blind.Finished {
		t.Errorf("merged %+v, and the queue is not done", m)
	}
}

func TestAPackIsMergedWhileTheStudyMovesOn(t *testing.T) {
	s := newStudy(t, plainRubric, 10, 0)
	configure(t, s, "raters_per_item: 1")
	path := write(t, s, Order{Rater: "ana", Size: 4})
	sayToAll(must(s.As("ben").Desk()), "2")
	expect(t, s, map[string]int{"ben quality": 6})
	_, err := Write(s, filepath.Join(t.TempDir(), "second"), Order{Rater: "ana", Lease: time.Hour})
	refusedWith(t, err, "out in packs")

	d := deskOf(path)
	say(d, "quality", "4", "quality", "4")
	must(d.Note("unsure"))
	must(d.Flag(true))
	must(d.Skip())
	half := copyOf(t, path)
	must(Merge(s, half))
	sayToAll(must(s.As("ben").Desk()), "2") // the skipped item is free again
	expect(t, s, map[string]int{"ben quality": 7, "ana quality=4": 2, "ana skip  unsure": 1, "ana flag": 1})

	must(d.Move(blind.Back))
	must(d.Move(blind.Back))
	say(d, "quality", "5")
	must(d.Move(blind.ToQueue))
	say(d, "quality", "3")
	ok(t, s.Store.Update(func(tx *store.Tx) error {
		round := must(tx.LatestRound())
		round.Closed = time.Now()
		return tx.PutRound(round)
	}))
	if m := must(Merge(s, path)); m.Labels != 2 || !m.RoundClosed {
		t.Errorf("merged %+v", m)
	}
	events := len(must(s.Ledger()).Events)
	must(Merge(s, half))
	must(Merge(s, path))
	if now := len(must(s.Ledger()).Events); now != events {
		t.Errorf("merging again took the log from %d to %d events", events, now)
	}
	expect(t, s, map[string]int{"ana quality=4": 1, "ana quality=5 blind=true current=true round=1": 1, "ana quality=3": 1})
}

func TestLeasesEndWhenRecalled(t *testing.T) {
	s := newStudy(t, plainRubric, 3, 0)
	first := write(t, s, Order{Rater: "ana"})
	if stage := must(must(s.As("ana").Desk()).Turn()).Stage; stage != blind.Waiting {
		t.Fatalf("with all items out, the stage is %v", stage)
	}
	if n := must(Recall(s, "Ana")); n != 3 {
		t.Fatalf("recalled %d items", n)
	}
	sayToAll(deskOf(first), "1")
	s.Now = func() time.Time { return time.Now().Add(time.Minute) }
	sayToAll(must(s.As("ana").Desk()), "5")
	if m := must(Merge(s, first)); m.Outdated != 3 {
		t.Errorf("merged %+v", m)
	}
	expect(t, s, map[string]int{"quality=5": 3, "quality=1": 0})
}

// Copies of one pack are worked on apart, at random, and merged in several orders.
func TestOrderAndRepeatsDoNotMatter(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := newStudy(t, fullRubric, 3, 0)
		copies := []string{write(t, s, Order{Rater: "ana"})}
		for range 3 {
			path := copyOf(t, copies[random.IntN(len(copies))])
			fiddle(deskOf(path), random)
			copies = append(copies, path)
		}
		var first []string
		for range 4 {
			into := twin(t, s)
			into.Now = func() time.Time { return time.Now().Add(time.Minute) }
			for _, at := range append(random.Perm(len(copies)), random.Perm(len(copies))...) {
				must(Merge(into, copies[at]))
			}
			// A skip or a flag keeps the note of its moment, which is history and not result.
			got := outcome(into)
			for i, line := range got {
				if !strings.Contains(line, "=") {
					got[i] = strings.Join(strings.Fields(line)[:3], " ")
				}
			}
			if first == nil {
				first = got
			}
			if len(got) == 0 || !slices.Equal(got, first) {
				t.Fatalf("seed %d:\n%s\nin another order:\n%s", seed, strings.Join(first, "\n"), strings.Join(got, "\n"))
			}
		}
	}
}

func fiddle(d *Desk, random *rand.Rand) {
	answers := [][]string{{"quality", "bad"}, {"quality", "good"}, {"fault", "wrong"}, {"fault", "other"}, {"tone", "curt"}, {"claims", "[]"}, {"trust", "7"}}
	for range 25 {
		// Some of these are refused, as at the screen.
		switch pick := random.IntN(len(answers) + 4); pick - len(answers) {
		case 0:
			_, _ = d.Skip()
		case 1:
			_, _ = d.Move(blind.Back)
		case 2:
			_, _ = d.Note([]string{"", "one", "two"}[random.IntN(3)])
		case 3:
			_, _ = d.Flag(random.IntN(2) == 0)
		default:
			id := answers[pick][0]
			_, _ = d.Answer(blind.Answer{Criterion: id, Value: must(d.file.Rubric.Criterion(id).Parse(answers[pick][1]))})
		}
	}
}

// disputed has ana and ben apart on every item.
func disputed(t testing.TB, items int) *study.Study {
	s := newStudy(t, plainRubric, items, 0)
	sayToAll(must(s.As("ana").Desk()), "1")
	sayToAll(must(s.As("ben").Desk()), "5")
	return s
}

func caseOn(r *Review, prompt string) blind.CaseKey {
	return r.cases[slices.IndexFunc(r.cases, func(c blind.Case) bool { return c.Card.Prompt[0].Text == prompt })].CaseKey
}

func TestConflictingDecisionsGoBackToReview(t *testing.T) {
	s := disputed(t, 3)
	paths := []string{write(t, s, Order{Rater: "ana"}), write(t, s, Order{Rater: "ben"})}
	for i, path := range paths {
		r := reviewOf(path)
		must(r.Decide(caseOn(r, "Bed 0?"), blind.Decision{Value: rubrics.Number(float64(2 + i))}))
		must(r.Decide(caseOn(r, "Bed 1?"), blind.Decision{Value: rubrics.Number(1)}))
		must(r.Decide(caseOn(r, "Bed 1?"), blind.Decision{Value: rubrics.Number(4), Cause: record.CauseRubric}))
		must(r.Decide(caseOn(r, "Bed 2?"), blind.Decision{}))
		must(r.Reopen(caseOn(r, "Bed 2?")))
		must(r.Comment(caseOn(r, "Bed 2?"), "I misread it."))
		must(r.Relabel(caseOn(r, "Bed 2?"), blind.Vote{Answers: []rubrics.Value{rubrics.Number(3)}}))
	}
	again := reviewOf(paths[0])
	if c := must(again.Case(caseOn(again, "Bed 1?"))); c.Standing != blind.Settled || c.Consensus != rubrics.Number(4) || c.Between == "" {
		t.Errorf("after a new sitting, the case reads %+v", c)
	}
	for _, order := range [][]int{{0, 1, 0}, {1, 0, 1}} {
		into, conflicts := twin(t, s), 0
		for _, at := range order {
			conflicts += must(Merge(into, paths[at])).Conflicts
		}
		var standings []blind.Standing
		for _, e := range must(must(review.For(into.As("lead"), review.Filter{}, true)).Agenda()).Entries {
			standings = append(standings, e.Standing)
		}
		if want := []blind.Standing{blind.Conflict, blind.Settled, blind.Reconciled}; conflicts != 1 || !slices.Equal(standings, want) {
			t.Errorf("order %v: %d conflicts, standings %v", order, conflicts, standings)
		}
		expect(t, into, map[string]int{
			"settled": 1, "settled 4": 1, "comment": 2, "quality=3 blind=false current=true": 2, "quality=1 blind=true": 3, "quality=5 blind=true": 3,
		})
	}
}

func TestAWrongClockLosesNothing(t *testing.T) {
	for _, year := range []int{1999, 2099} {
		s := disputed(t, 1)
		path := write(t, s, Order{Rater: "ana"})
		r := reviewOf(path)
		r.file.Now = func() time.Time { return time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC) }
		for n := range 4 {
			must(r.Relabel(r.cases[0].CaseKey, blind.Vote{Answers: []rubrics.Value{rubrics.Number(float64(n + 1))}}))
			must(r.Decide(r.cases[0].CaseKey, blind.Decision{Value: rubrics.Number(float64(n + 1))}))
		}
		must(Merge(s, path))
		expect(t, s, map[string]int{"ana quality=4 blind=false current=true": 1, "settled 4": 1})
	}
}

func TestAPackHoldsNothingThatUnblinds(t *testing.T) {
	s := newStudy(t, plainRubric, 6, 0)
	ben := must(s.As("ben").Desk())
	for range 6 {
		must(ben.Turn())
		must(ben.Note("sounds like orchid-9b-chat"))
		say(ben, "quality", "5")
	}
	say(must(s.As("ana").Desk()), "quality", "1", "quality", "5")
	path := write(t, s, Order{Rater: "ana"})
	content := string(must(os.ReadFile(path)))
	for _, secret := range []string{"orchid", "secret", "wapped", "eed\""} {
		if strings.Contains(content, secret) {
			t.Errorf("the pack holds %q", secret)
		}
	}
	// Only one item is both labeled by ana and in dispute.
	if f := must(Open(path)); len(f.Slots) != 4 || f.Cases != 1 || strings.Count(content, "sounds like [model]") != 1 {
		t.Errorf("%d cards and %d cases in:\n%s", len(f.Slots), f.Cases, content)
	}
	if seen := must(s.Ledger()).Exposures; len(seen) != 1 || seen[0].Rater != "ana" {
		t.Errorf("exposures: %v", seen)
	}
}

func TestRefusals(t *testing.T) {
	s := newStudy(t, plainRubric, 2, 0)
	ana, ben := write(t, s, Order{Rater: "ana"}), must(Open(write(t, s, Order{Rater: "ben"})))
	say(deskOf(ana), "quality", "4")
	// edited is ana's pack with sound checksums and one change.
	edited := func(change func(*File)) string {
		f := must(Open(ana))
		change(f)
		records := []any{f.Head, must(f.card(0)), must(f.card(1)), f.entries[0]}
		file := must(os.Create(filepath.Join(t.TempDir(), "edited")))
		ok(t, errors.Join(writeRecords(file, records), file.Close()))
		return file.Name()
	}
	for words, path := range map[string]string{
		"cannot speak for": edited(func(f *File) { f.Rater = "ben" }),
		"not in this pack": edited(func(f *File) { f.entries[0].Handle = ben.Slots[0].Handle }),
		"not an answer":    edited(func(f *File) { f.entries[0].Value = rubrics.Number(9) }),
		"does not know":    edited(func(f *File) { f.entries[0].Act = "erase" }),
		"another study":    write(t, newStudy(t, plainRubric, 2, 0), Order{Rater: "ana"}),
		"not a pack":       filepath.Join(s.Dir, study.RubricFile),
	} {
		_, err := Merge(s, path)
		refusedWith(t, err, words)
	}
	_, err := Write(s, ana, Order{Rater: "cy", Lease: time.Hour})
	refusedWith(t, err, "exists")

	ok(t, s.Revoke("ana"))
	_, err = Merge(s, ana)
	refusedWith(t, err, "revoked")
	_, err = Write(s, ana+"2", Order{Rater: "ana", Lease: time.Hour})
	refusedWith(t, err, "revoked")

	configure(t, s, "practice: {required: true}")
	_, err = Write(s, ana+"2", Order{Rater: "cy", Lease: time.Hour})
	refusedWith(t, err, "practice")
	if lines := outcome(s); len(lines) > 0 || Is(ana+"2") {
		t.Errorf("a refusal left something behind: %v", lines)
	}
}

func TestAPackFollowsTheRatersOwnQueue(t *testing.T) {
	s := newStudy(t, fullRubric, 0, 30)
	inStudy, inPack := must(twin(t, s).As("ana").Desk()), deskOf(write(t, s, Order{Rater: "ana"}))
	for range 30 {
		if want, got := must(inStudy.Turn()).Card.Responses, must(inPack.Turn()).Card.Responses; !slices.Equal(got, want) {
			t.Fatalf("the pack shows %q where the study shows %q", got, want)
		}
		say(inStudy, "better", "tie")
		say(inPack, "better", "tie")
	}
}

func TestTheDailyCapHoldsOffline(t *testing.T) {
	s := newStudy(t, plainRubric, 3, 0)
	configure(t, s, "daily_cap: 2")
	d := deskOf(write(t, s, Order{Rater: "ana"}))
	day := time.Now().AddDate(0, 0, 1)
	d.file.Now = func() time.Time { return day }
	if turn := say(d, "quality", "1", "quality", "1"); turn.Stage != blind.Capped {
		t.Fatalf("after two items, the stage is %v", turn.Stage)
	}
	if day = day.AddDate(0, 0, 2); must(d.Turn()).Stage != blind.Working {
		t.Error("the cap outlasts its day")
	}
}
