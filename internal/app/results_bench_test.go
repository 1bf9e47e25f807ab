package app_test

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/internal/settings"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/tui/screen"
	"github.com/jury/jury/tui/theme"
)

// generatedLabels writes items of four models, and four labels on each from a pool of raters.
func generatedLabels(b *testing.B, labels, raters int) (itemsPath, labelsPath string) {
	random, dir := rand.New(rand.NewPCG(1, 1)), b.TempDir()
	write := func(name, head string, item func(w io.Writer, i int)) string {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close()
		w := bufio.NewWriter(file)
		w.WriteString(head)
		for i := range labels / 4 {
			item(w, i)
		}
		if err := w.Flush(); err != nil {
			b.Fatal(err)
		}
		return file.Name()
	}
	itemsPath = write("items.csv", "id,prompt,response,model\n", func(w io.Writer, i int) {
		fmt.Fprintf(w, "item-%d,Question %d,Answer %0*d,model-%d\n", i, i/4, i%50, i, i%4)
	})
	return itemsPath, write("labels.csv", "item,rater,criterion,value\n", func(w io.Writer, i int) {
		truth, first, stride := 1+random.IntN(5), random.IntN(raters), 1+random.IntN(raters/4)
		for r := range 4 {
			fmt.Fprintf(w, "item-%d,rater%d,score,%d\n", i, (first+r*stride)%raters, min(max(truth+(random.IntN(7)-3)/3, 1), 5))
		}
	})
}

func eachResultsSize(b *testing.B, run func(b *testing.B, items, labels string)) {
	for _, size := range [][2]int{{1000, 4}, {10_000, 4}, {10_000, 500}, {1_000_000, 4}, {1_000_000, 500}} {
		b.Run(fmt.Sprintf("labels=%d/raters=%d", size[0], size[1]), func(b *testing.B) {
			items, labels := generatedLabels(b, size[0], size[1])
			run(b, items, labels)
		})
	}
}

// BenchmarkReportOnFile is all of "jury report labels.csv" but the start of the process.
func BenchmarkReportOnFile(b *testing.B) {
	eachResultsSize(b, func(b *testing.B, _, labels string) {
		b.ReportAllocs()
		for b.Loop() {
			data, err := report.FromFile(labels, report.FileOptions{})
			if err != nil {
				b.Fatal(err)
			}
			r, _ := report.Build(data, report.Options{Settings: settings.Default()})
			if err := render.Formats()[0].Write(io.Discard, r, 10); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func eachStudySize(b *testing.B, run func(b *testing.B, open func() *study.Actor)) {
	eachResultsSize(b, func(b *testing.B, items, labels string) {
		dir := b.TempDir()
		rubric := []byte("criteria: [{id: score, type: scale, range: 1..5}]")
		if _, _, err := ingest.Create(b.Context(), dir, rubric, 0, &ingest.Source{Paths: []string{items, labels}}); err != nil {
			b.Fatal(err)
		}
		run(b, func() *study.Actor {
			s, err := study.Open(dir)
			if err != nil {
				b.Fatal(err)
			}
			return s.As("rater0")
		})
	})
}

// BenchmarkResultsOpen times a study from being opened to its figures on a terminal.
func BenchmarkResultsOpen(b *testing.B) {
	eachStudySize(b, func(b *testing.B, open func() *study.Actor) {
		for b.Loop() {
			term := termtest.Show(b, app.Results(open(), false), 120, 40)
			term.Wait("95% interval")
			b.StopTimer()
			term.Kill()
			b.StartTimer()
		}
	})
}

// BenchmarkResultsKeys visits every tab of a freshly read report, and gives the time that the slowest key takes to draw.
func BenchmarkResultsKeys(b *testing.B) {
	eachStudySize(b, func(b *testing.B, open func() *study.Actor) {
		const keys = "2jjjG3jjjG4jjjG5jjjG1"
		s := app.Results(open(), true)
		terminal := &screen.Terminal{Width: 140, Height: 40, Theme: new(theme.New(theme.Dark, true, ansi.WcWidth))}
		loaded := s.Init(&screen.Env{Terminal: terminal, Context: b.Context()})()
		spent := make([]time.Duration, len(keys))
		for b.Loop() {
			s.Update(loaded)
			for i, key := range keys {
				start := time.Now()
				s.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
				s.View()
				spent[i] += time.Since(start)
			}
		}
		b.ReportMetric(slices.Max(spent).Seconds()*1000/float64(b.N), "ms/slowest-key")
	})
}

// BenchmarkPulse is what the home screen pays for agreement at each change of a study.
func BenchmarkPulse(b *testing.B) {
	eachStudySize(b, func(b *testing.B, open func() *study.Actor) {
		lead := open()
		for b.Loop() {
			if _, err := app.Pulse(lead); err != nil {
				b.Fatal(err)
			}
		}
	})
}
