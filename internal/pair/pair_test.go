package pair_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/pair"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/rubrics"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

// room is a study of items "1" and on, whose clock moves only when told to.
type room struct {
	*study.Study
	now time.Time
}

func newRoom(t *testing.T, items int, labels string) *room {
	dir, text := t.TempDir(), "id,prompt,response\n"
	for n := 1; n <= items; n++ {
		text += fmt.Sprintf("%d,Question %[1]d,%[1]d\n", n)
	}
	source := &ingest.Source{}
	for _, content := range slices.DeleteFunc([]string{text, labels}, func(s string) bool { return s == "" }) {
		source.Paths = append(source.Paths, filepath.Join(dir, fmt.Sprint(len(source.Paths), ".csv")))
		check(os.WriteFile(source.Paths[len(source.Paths)-1], []byte(content), 0o666))
	}
	s, _, err := ingest.Create(context.Background(), filepath.Join(dir, "study"), []byte("criteria: [{id: q, type: scale, levels: [1, 2, 3, 4, 5]}]"), 0, source)
	check(err)
	r := &room{s, time.Now()}
	s.Now = func() time.Time { return r.now }
	return r
}

func (r *room) seat(actor *study.Actor) *pair.Seat {
	seat := must(pair.NewSeat(actor))
	must(seat.Look())
	return seat
}

func (r *room) remote(name string) *study.Actor {
	check(r.Invite(study.Invitation{Name: name}))
	in, _, err := r.Invitation(name)
	return r.Admit(must(in, err))
}

// begin seats ana, who leads, and ben and cy, who came in over SSH, at the first vote.
func (r *room) begin(plan pair.Plan) (ana, ben, cy *pair.Seat, step int) {
	check(pair.Start(r.As("ana"), plan))
	ana, ben, cy = r.seat(r.As("ana")), r.seat(r.remote("ben")), r.seat(r.remote("cy"))
	return ana, ben, cy, must(ana.Next(0)).Step
}

func vote(level int) blind.Vote {
	return blind.Vote{Answers: []rubrics.Value{rubrics.Number(float64(level))}}
}

func TestADroppedLinkIsWaitedForOnlySoLong(t *testing.T) {
	r := newRoom(t, 2, "")
	ana, ben, _, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(1)))
	must(ben.Vote(step, "ben", vote(2)))
	for beat, want := range []blind.Phase{blind.Voting, blind.Voting, blind.Talking} {
		r.now = r.now.Add(blind.Heartbeat)
		must(ben.Stay())
		if got := must(ana.Stay()).Phase; got != want {
			t.Errorf("after heartbeat %d the phase is %d, want %d", beat+1, got, want)
		}
	}
	if exposures := must(r.Ledger()).Exposures; len(exposures) != 2 {
		t.Errorf("%d raters were exposed; cy was away, and can still label blind", len(exposures))
	}
}

func TestVotesOfAnAbandonedSessionBecomeBlindLabels(t *testing.T) {
	r := newRoom(t, 2, "")
	ana, _, _, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(4)))
	if labels := must(r.Ledger()).Labels; len(labels) != 0 {
		t.Fatal("a sealed vote is in the log")
	}
	r.now = r.now.Add(time.Hour)
	if labels := must(r.Ledger()).Labels; len(labels) != 1 || !labels[0].Blind || labels[0].Value != rubrics.Number(4) {
		t.Errorf("the log has %+v", labels)
	}
	if m := must(ana.Look()); m.Phase != blind.Over || !m.Expired || len(must(r.Ledger()).Labels) != 1 {
		t.Errorf("on her return ana sees %+v", m)
	}
}

func TestAVoteThatIsNeverRevealedLeavesAnEarlierLabelBlind(t *testing.T) {
	r := newRoom(t, 1, "item,rater,criterion,value\n1,ana,q,2\n")
	ana, _, _, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(4)))
	must(ana.End())
	if labels := must(r.Ledger()).Labels; len(labels) != 2 || !labels[0].Blind || labels[1].Blind {
		t.Errorf("the log has %+v", labels)
	}
}

func TestWhatARaterMayNotDo(t *testing.T) {
	r := newRoom(t, 2, "")
	ana, ben, cy, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(4)))
	failure := func(_ any, err error) error { return err }
	check(r.Revoke("cy"))
	for what, err := range map[string]error{
		"start a session":          pair.Start(r.remote("dee"), pair.Plan{}),
		"end it":                   failure(ben.End()),
		"skip an item":             failure(ben.Next(step)),
		"seat another":             failure(ben.Add("ana")),
		"vote for another":         failure(ben.Vote(step, "ana", vote(1))),
		"vote off the scale":       failure(ben.Vote(step, "ben", vote(9))),
		"vote on an earlier step":  failure(ben.Vote(step-1, "ben", vote(1))),
		"reveal without answering": failure(ben.Reveal(step)),
		"chat in a blind vote":     failure(ben.Say(1, "say 4")),
		"chat as if gathering":     failure(ben.Say(0, "say 4")),
		"settle before the reveal": failure(ben.Decide(1, "q", blind.Decision{})),
		"propose before it":        failure(ben.Suggest(1, blind.Suggestion{Criterion: "q", Text: "New?"})),
		"look once revoked":        failure(cy.Look()),
	} {
		if err == nil {
			t.Errorf("a rater could %s", what)
		}
	}
	if err := pair.Start(r.As("ana"), pair.Plan{}); !errors.Is(err, pair.ErrOpen) {
		t.Errorf("a second session: %v", err)
	}
}

func TestWhatOthersAreGivenDoesNotDependOnASealedVote(t *testing.T) {
	r := newRoom(t, 2, "")
	ana, ben, _, step := r.begin(pair.Plan{})
	must(ana.Vote(step, "ana", vote(1)))
	before := must(ben.Look())
	must(ana.Vote(step, "ana", blind.Vote{Answers: vote(5).Answers, Note: "superb", Durations: []time.Duration{time.Minute}}))
	if after := must(ben.Look()); !reflect.DeepEqual(before, after) || after.Topics != nil {
		t.Errorf("ben was given %+v, and then %+v", before, after)
	}
}

func TestTheDrawMixesLowMiddleHighAndAmbiguousItems(t *testing.T) {
	scores, labels := [][2]int{{1, 1}, {3, 3}, {5, 5}, {1, 5}}, "item,rater,criterion,value\n"
	kind := func(n int) int { return min(n/4, 3) } // most are ambiguous
	for n := 1; n <= 60; n++ {
		labels += fmt.Sprintf("%d,x,q,%d\n%[1]d,y,q,%[3]d\n", n, scores[kind(n)][0], scores[kind(n)][1])
	}
	ana, _, _, step := newRoom(t, 80, labels).begin(pair.Plan{})
	var drawn [4]int
	for m := must(ana.Look()); m.Phase != blind.Over; m, step = must(ana.Next(step)), step+1 {
		drawn[kind(must(strconv.Atoi(m.Card.Responses[0])))]++
	}
	if drawn != [4]int{2, 2, 2, 2} {
		t.Errorf("drew %v", drawn)
	}
}

// However raters come, go and vote, nobody's label is blind if they gave it after seeing an answer to its item,
// and no vote that they gave before that is lost.
func TestBlindLabelsAreExactlyTheVotesGivenUnseen(t *testing.T) {
	for seed := range uint64(25) {
		random, moves := rand.New(rand.NewPCG(seed, 0)), strings.Fields("vote vote vote vote pass reveal again next rejoin")
		r, names := newRoom(t, 2, ""), []string{"ana", "ben", "cy"}
		seats := make([]*pair.Seat, 3)
		seats[0], seats[1], seats[2], _ = r.begin(pair.Plan{Items: []string{"1", "2"}})
		saw, want := map[string]bool{}, map[string]string{}
		for range 20 {
			who := random.IntN(3)
			m := must(seats[who].Look())
			key := fmt.Sprint(names[who], " ", m.Position)
			saw[key] = saw[key] || m.Topics != nil
			var after blind.Meeting
			var err error
			switch move := moves[random.IntN(len(moves))]; move {
			case "vote":
				level := 1 + random.IntN(5)
				if after, err = seats[who].Vote(m.Step, names[who], vote(level)); err == nil && !saw[key] {
					want[key] = strconv.Itoa(level)
				}
			case "pass":
				after, _ = seats[who].Pass(m.Step, names[who])
			case "rejoin":
				check(seats[who].Leave())
				seats[who] = must(pair.NewSeat(r.As(names[who])))
			default:
				after, _ = map[string]func(int) (blind.Meeting, error){"reveal": seats[who].Reveal, "again": seats[who].Again, "next": seats[who].Next}[move](m.Step)
			}
			if after.Topics != nil {
				saw[fmt.Sprint(names[who], " ", after.Position)] = true
			}
		}
		r.now = r.now.Add(time.Hour)
		got := map[string]string{}
		for _, label := range must(r.Ledger()).Labels {
			if label.Blind {
				got[fmt.Sprint(label.Rater, " ", label.Item)] = label.Value.String()
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: blind labels are %v, want %v", seed, got, want)
		}
	}
}
