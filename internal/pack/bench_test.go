package pack

import (
	"testing"

	"github.com/jury/jury/internal/blind"
)

const benchItems = 10_000

// BenchmarkPackWrite writes a pack of 10,000 short items.
func BenchmarkPackWrite(b *testing.B) {
	s := newStudy(b, plainRubric, benchItems, 0)
	for b.Loop() {
		write(b, s, Order{Rater: "ana"})
		must(Recall(s, "ana"))
	}
}

// BenchmarkPackAnswer saves one answer in such a pack, with both its syncs.
func BenchmarkPackAnswer(b *testing.B) {
	d := deskOf(write(b, newStudy(b, plainRubric, benchItems, 0), Order{Rater: "ana"}))
	for b.Loop() {
		if turn := say(d, "quality", "3"); turn.Stage == blind.Finished {
			must(d.Move(blind.Back))
		}
	}
}

// BenchmarkPackMerge merges such a pack, labeled in full.
func BenchmarkPackMerge(b *testing.B) {
	s := newStudy(b, plainRubric, benchItems, 0)
	path := write(b, s, Order{Rater: "ana"})
	sayToAll(deskOf(path), "3")
	for b.Loop() {
		b.StopTimer()
		into := twin(b, s)
		b.StartTimer()
		if m := must(Merge(into, path)); m.Labels != benchItems {
			b.Fatalf("merged %+v", m)
		}
	}
}
