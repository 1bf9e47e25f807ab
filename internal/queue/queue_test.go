package queue_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jury/jury/internal/queue"
	"github.com/jury/jury/internal/record"
)

func slots(prompts, each int) (all []record.Slot) {
	for i := range prompts * each {
		all = append(all, record.Slot{Item: record.ItemNo(i + 1), Prompt: uint32(i / each)})
	}
	return all
}

func walk(order []record.Slot, path queue.Path, steps int) (taken []record.Slot) {
	done := map[record.ItemNo]bool{}
	var slot record.Slot
	for range steps {
		slot, _ = path.Next(order, slot, func(item record.ItemNo) bool { return !done[item] })
		done[slot.Item], taken = true, append(taken, slot)
	}
	return taken
}

func TestOrderDependsOnTheSeedAlone(t *testing.T) {
	all := slots(50, 4)
	order := queue.Order(all, 7)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	if !slices.Equal(order, queue.Order(all, 7)) || slices.Equal(order, queue.Order(all, 8)) {
		t.Fatal("the order must follow the seed, and not the file")
	}
}

func TestRatersWhoStopEarlyShareTheirItemsInAnotherOrder(t *testing.T) {
	for seed := range uint64(20) {
		order := queue.Order(slots(1250, 4), seed)
		ana, ben := walk(order, queue.NewPath(seed, "ana"), 43), walk(order, queue.NewPath(seed, "ben"), 43)
		shared := 0
		for i, slot := range ana {
			if slices.Contains(ben, slot) {
				shared++
			}
			if i > 0 && slot.Prompt == ana[i-1].Prompt {
				t.Fatalf("seed %d: two responses to one prompt in a row", seed)
			}
		}
		if shared < 40 || slices.Equal(ana, ben) {
			t.Fatalf("seed %d: %d of 43 shared", seed, shared)
		}
	}
}

func TestExtrasComeAsOftenAsForecast(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for seed := range uint64(300) {
		share, work := 0.02+0.48*random.Float64(), 1+random.IntN(200)
		plan := queue.NewPath(seed, "ana").Extras(1, share)
		total, given, last := plan.Between(0, work, -1), 0, -1
		for place := range work {
			if ahead := plan.Between(place, work, last); given+ahead != total {
				t.Fatalf("seed %d, place %d: %d given and %d ahead, of %d", seed, place, given, ahead, total)
			}
			if plan.Due(place, last) {
				given, last = given+1, place
			}
		}
		if wanted := share * float64(work); given != total || float64(given) > 1.3*wanted+1 || float64(given) < 0.7*wanted-1 {
			t.Fatalf("seed %d: %d given, %d forecast, for a share of %.2f of %d", seed, given, total, share, work)
		}
	}
}
