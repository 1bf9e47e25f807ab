package study_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
	"github.com/jury/jury/internal/study"
)

// simulation has raters come, work, skip, leave and vanish at random, beside its own account of who did what.
type simulation struct {
	*team
	random  *rand.Rand
	perItem int // 0 is everyone
	spot    float64
	ties    bool
	hindi   bool // rater 0 gets only the Hindi items

	desks   []*seated // nil while away
	ratings map[int]map[int]int
	skips   map[[2]int]bool
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	s := &simulation{random: rand.New(rand.NewPCG(seed, 0)), perItem: int(seed % 4), ratings: map[int]map[int]int{}, skips: map[[2]int]bool{}}
	s.desks, s.ties, s.hindi = make([]*seated, 2+s.random.IntN(4)), s.random.IntN(2) == 0, s.random.IntN(2) == 0
	settings := fmt.Sprintf("tiebreak: %t\n", s.ties)
	if s.perItem > 0 {
		settings += fmt.Sprintf("raters_per_item: %d\n", s.perItem)
	}
	if s.perItem == 1 && seed%8 == 1 {
		s.spot, settings = 0.4, settings+"spot_check: 0.4\n"
	}
	if s.hindi {
		settings += "groups: [{name: hindi, raters: [R0], where: {language: HI}}]\n"
	}
	s.team = newTeam(t, 6+s.random.IntN(10), settings)
	t.Logf("%d raters, with:\n%s", len(s.desks), settings)
	return s
}

// needed is how many raters an item should end with, given the answers so far.
func (s *simulation) needed(item int) int {
	if s.perItem == 0 {
		return len(s.desks)
	}
	needed := s.perItem
	if queue.Chance(7, record.ItemNo(item), s.spot) {
		needed++
	}
	values := map[int]bool{}
	for _, value := range s.ratings[item] {
		values[value] = true
	}
	if s.ties && needed > 1 && len(s.ratings[item]) >= needed && len(values) > 1 {
		needed++
	}
	return needed
}

func (s *simulation) mayHave(rater, item int) bool {
	_, rated := s.ratings[item][rater]
	return !rated && !s.skips[[2]int{rater, item}] && (!s.hindi || rater != 0 || item%2 == 1)
}

// holders counts those who have an item in front of them.
func (s *simulation) holders(item int) (count int) {
	for _, d := range s.desks {
		if d != nil && d.item() == item {
			count++
		}
	}
	return count
}

func (s *simulation) available(rater, item int) bool {
	return s.mayHave(rater, item) && len(s.ratings[item])+s.holders(item) < s.needed(item)
}

// checkHandout looks at what a rater has just been given. A rater who has just come may be resuming.
func (s *simulation) checkHandout(rater int, resuming bool) {
	item := s.desks[rater].item()
	if item != 0 && (!s.mayHave(rater, item) || len(s.ratings[item])+s.holders(item) > s.needed(item)) {
		s.t.Fatalf("rater %d got item %d, which has %v and %d holders", rater, item, s.ratings[item], s.holders(item))
	}
	for other := 1; other <= s.items; other++ {
		switch {
		case !s.available(rater, other):
		case item == 0:
			s.t.Fatalf("rater %d got nothing, though item %d is free", rater, other)
		case s.perItem > 0 && !resuming && len(s.ratings[item]) == 0 && len(s.ratings[other]) > 0:
			s.t.Fatalf("rater %d got the fresh item %d before the half-covered %d", rater, item, other)
		}
	}
}

func (s *simulation) work(rater int) {
	d := s.desks[rater]
	switch {
	case d == nil:
		s.desks[rater] = s.seat(s.As(fmt.Sprint("r", rater)))
	case d.item() == 0:
		d.take(d.Turn())
	case s.random.IntN(8) == 0:
		s.skips[[2]int{rater, d.item()}] = true
		d.take(d.Skip())
	default:
		value := 1 + s.random.IntN(2)
		item := d.finish(value)
		if s.ratings[item] == nil {
			s.ratings[item] = map[int]int{}
		}
		s.ratings[item][rater] = value
	}
	s.checkHandout(rater, d == nil)
}

// vanish loses a rater without a word, and lets their lease run out while the others keep theirs.
func (s *simulation) vanish(rater int) {
	s.desks[rater] = nil
	for range 2 {
		s.now = s.now.Add(10 * time.Minute)
		for _, d := range s.desks {
			if d != nil {
				s.ok(d.Stay(true))
			}
		}
	}
}

func (s *simulation) checkSurvey(followed *study.Lookout) {
	got, err := followed.Survey()
	s.ok(err)
	fresh := s.survey()
	done := 0
	for _, ratings := range s.ratings {
		done += len(ratings)
	}
	counts := func(v record.Survey) (all []int) {
		for _, m := range v.Raters {
			all = append(all, m.Labeled, m.Skipped, m.Left)
		}
		return append(all, v.Done, v.Left, v.Short)
	}
	if got.Done != done || got.RoundItems != s.items || !reflect.DeepEqual(counts(got), counts(fresh)) {
		s.t.Fatalf("after %d ratings, the survey is\n%+v\nand a fresh one\n%+v", done, got, fresh)
	}
}

func TestNoItemIsHandedOutTooOftenOrStranded(t *testing.T) {
	for seed := range uint64(32) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newSimulation(t, seed)
			lookout := s.As("").Lookout()
			for step := range 40 {
				switch rater, roll := s.random.IntN(len(s.desks)), s.random.IntN(10); {
				case step == 20:
					s.add(4)
				case roll == 0 && s.desks[rater] != nil:
					s.ok(s.desks[rater].Leave())
					s.desks[rater] = nil
				case roll == 1:
					s.vanish(rater)
				case roll == 2:
					s.checkSurvey(lookout)
				default:
					s.work(rater)
				}
			}
			busy := func(d *seated) bool { return d.turn.Stage != blind.Finished }
			for quiet := 0; quiet < 2; quiet++ { // a late split may reopen an item for someone who had finished
				for rater := range s.desks {
					s.work(rater)
				}
				if slices.ContainsFunc(s.desks, busy) {
					quiet = -1
				}
			}
			s.checkSurvey(lookout)
			short := 0
			for item := 1; item <= s.items; item++ {
				if len(s.ratings[item]) > s.needed(item) {
					t.Errorf("item %d has too many ratings: %v", item, s.ratings[item])
				}
				if s.perItem > 0 && len(s.ratings[item]) < s.needed(item) || len(s.ratings[item]) == 0 {
					short++
				}
				for rater := range s.desks {
					if s.available(rater, item) {
						t.Errorf("item %d is stranded with %v, though rater %d could have it", item, s.ratings[item], rater)
					}
				}
			}
			if survey := s.survey(); survey.Short != short || (survey.Left == 0) != (short == 0) || survey.Stranded != survey.Left {
				t.Errorf("%d items are short of raters, and the survey is %+v", short, survey)
			}
		})
	}
}
