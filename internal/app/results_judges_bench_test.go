package app_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jury/jury/internal/dataset"
	"github.com/jury/jury/internal/ingest"
	"github.com/jury/jury/internal/report"
	"github.com/jury/jury/internal/report/render"
	"github.com/jury/jury/internal/settings"
)

// noisyAnswers each give an answer near the truth about an item.
var noisyAnswers = map[string]func(truth int, random *rand.Rand) string{
	"scale": func(truth int, random *rand.Rand) string {
		return strconv.Itoa(min(max(1+truth%5+(random.IntN(7)-3)/3, 1), 5))
	},
	"multi": func(truth int, random *rand.Rand) string {
		var chosen []string
		for option := range 6 {
			if (truth>>(2*option)&3 == 0) != (random.IntN(20) == 0) {
				chosen = append(chosen, "fault"+strconv.Itoa(option))
			}
		}
		return strings.Join(chosen, "|")
	},
	"span": func(truth int, random *rand.Rand) string {
		var spans []string
		for n := range truth % 4 {
			if start := 200*n + truth%150 + random.IntN(4); random.IntN(8) > 0 {
				spans = append(spans, fmt.Sprintf(`{"start":%d,"end":%d,"label":"kind%d"}`, start, start+20+random.IntN(8), (truth+n)%3))
			}
		}
		return "[" + strings.Join(spans, ",") + "]"
	},
}

// answersFile has a row for each item and name.
func answersFile(b *testing.B, kind, who string, items int, names ...string) string {
	var text bytes.Buffer
	w, truths, random := csv.NewWriter(&text), rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(2, uint64(len(names))))
	_ = w.Write([]string{"item", who, "criterion", "value"})
	for i := range items {
		truth := truths.IntN(1 << 20)
		for _, name := range names {
			value := noisyAnswers[kind](truth, random)
			if value == "" {
				value = "[]"
			}
			_ = w.Write([]string{"item-" + strconv.Itoa(i), name, kind, value})
		}
	}
	w.Flush()
	path := filepath.Join(b.TempDir(), who+".csv")
	if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkReportWithVerdicts is "jury report labels.csv --verdicts judge.csv", with three raters
// and five samples of one judge on each item.
func BenchmarkReportWithVerdicts(b *testing.B) {
	for _, kind := range []string{"scale", "multi", "span"} {
		for _, items := range []int{1000, 100_000} {
			b.Run(fmt.Sprintf("%s/items=%d", kind, items), func(b *testing.B) {
				labels := answersFile(b, kind, "rater", items, "r1", "r2", "r3")
				verdicts := answersFile(b, kind, "judge", items, "j", "j", "j", "j", "j")
				for b.Loop() {
					if err := reportWithVerdicts(labels, verdicts); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func reportWithVerdicts(labels, verdicts string) error {
	loose, err := ingest.ReadVerdicts([]string{verdicts}, dataset.Options{})
	if err != nil {
		return err
	}
	data, err := report.FromFile(labels, report.FileOptions{Judged: loose.Values})
	if err != nil {
		return err
	}
	if err := loose.AddTo(data); err != nil {
		return err
	}
	r, err := report.Build(data, report.Options{Settings: settings.Default()})
	if err != nil {
		return err
	}
	return render.Formats()[0].Write(io.Discard, r, 10)
}
