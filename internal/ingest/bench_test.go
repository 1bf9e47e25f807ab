package ingest_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/metrics"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/ingest"
)

// writeItems writes items of 2 KB each, five models to a prompt.
func writeItems(t testing.TB, count int) string {
	words := strings.Fields("I am sure the tent zip jams when ice is in its coil, so warm it.\\n Model answers vary as an assistant would")
	random := rand.New(rand.NewPCG(1, 2))
	var pool strings.Builder
	for range 200_000 {
		pool.WriteString(words[random.IntN(len(words))] + " ")
	}
	text := func(length int) string {
		from := random.IntN(pool.Len() - length)
		return strings.TrimRight(pool.String()[from:from+length], `\`)
	}
	path := filepath.Join(t.TempDir(), "items.jsonl")
	file := must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	prompt := ""
	for i := range count {
		if i%5 == 0 {
			prompt = text(300)
		}
		fmt.Fprintf(out, `{"id":"item-%d","prompt":"%s","response":"%s","model":"zeta-%d","topic":"t%d"}`+"\n", i, prompt, text(1650), i%5, i%7)
	}
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return path
}

// BenchmarkImport makes a study of 2 KB items. The larger size needs about 5 GB of disk.
func BenchmarkImport(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			src := ingest.Source{Paths: []string{writeItems(b, count)}}
			peak := watchHeap()
			for b.Loop() {
				dir := filepath.Join(b.TempDir(), "s")
				if _, _, err := ingest.Create(b.Context(), dir, []byte(everyType), 0, &src); err != nil {
					b.Fatal(err)
				}
				b.StopTimer()
				_ = os.RemoveAll(dir)
				b.StartTimer()
			}
			b.ReportMetric(float64(count*b.N)/b.Elapsed().Seconds(), "items/s")
			b.ReportMetric(peak()/(1<<20), "peak-heap-MB")
		})
	}
}

// watchHeap samples the heap, garbage included, until the function that it returns is called.
func watchHeap() (peak func() float64) {
	result := make(chan float64)
	go func() {
		sample, most := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}, 0.0
		for tick := time.Tick(5 * time.Millisecond); ; {
			select {
			case result <- most:
				return
			case <-tick:
				metrics.Read(sample)
				most = max(most, float64(sample[0].Value.Uint64()))
			}
		}
	}()
	return func() float64 { return <-result }
}
