package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/app"
	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
)

// useRealBinary puts jury on the PATH as users build it, without the weight of the tests.
func useRealBinary(b *testing.B) {
	dir := b.TempDir()
	build := exec.Command("go", "build", "-o", dir, "./cmd/jury")
	build.Dir = testenv.Root()
	studytest.Must(b, build.Run())
	b.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// timings are reported by their median, in place of the mean that Go gives.
type timings []time.Duration

func (ts *timings) of(act func()) {
	began := time.Now()
	act()
	*ts = append(*ts, time.Since(began))
}

func (ts *timings) median() float64 {
	return float64(slices.Sorted(slices.Values(*ts))[len(*ts)/2].Microseconds()) / 1000
}

func (ts *timings) report(b *testing.B, unit string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ts.median(), unit)
}

// pauseLikeAPerson keeps a key from being taken for part of a paste, and lands it at any point of a frame.
func pauseLikeAPerson() { time.Sleep(120*time.Millisecond + rand.N(10*time.Millisecond)) }

// BenchmarkLabeling times the first item from the start of the process, and the next from a key, saved.
func BenchmarkLabeling(b *testing.B) {
	useRealBinary(b)
	for _, s := range append([]shape{{"items=100", 100, 0, 1, 2000, 1}, {"items=100k", 100_000, 0, 1, 2000, 1}}, shapes...) {
		b.Run(s.name, func(b *testing.B) {
			dir := s.generate(b)
			var first, next timings
			for rater := 0; b.Loop(); rater++ {
				var term *termtest.Terminal
				first.of(func() {
					term = atTerminal(b, dir, "label", "--as", fmt.Sprint("timed", rater))
					term.Wait("Rubric", "quit")
				})
				for key := range 20 {
					pauseLikeAPerson()
					progress := fmt.Sprintf(" %d/%d", (key+1)/s.criteria, s.items)
					before := term.Text()
					next.of(func() {
						term.Type(fmt.Sprint(1 + key%5))
						term.Until("the next item", func(screen string) bool {
							return screen != before && strings.Contains(screen, progress) && strings.Contains(screen, "saved ✓")
						})
					})
				}
				term.Kill()
			}
			first.report(b, "ms-to-first")
			next.report(b, "ms-to-next")
		})
	}
}

// BenchmarkCommands times whole processes. Commands that change the study leave it much as it was.
func BenchmarkCommands(b *testing.B) {
	useRealBinary(b)
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			dir := s.generate(b)
			for _, line := range []string{
				"--version", "init ../new-# ../items.jsonl ../labels.csv --rubric ../r.yaml", "import labels ../labels.csv",
				"status", "report", "report --format json", "report --format html", "report ../labels.csv",
				"export items", "export labels", "export consensus", "round list", "rubric diff", "exclude rater r0; exclude rater r0 --undo",
				"invite guest#; revoke guest#", "pack --for away# --size 20 -o ../#.pack; merge ../#.pack", "check", "backup ../backup.zip",
				"round new --size 20 --repeat",
			} {
				b.Run(strings.NewReplacer("../", "", "#", "").Replace(line), func(b *testing.B) {
					var runs timings
					for n := 0; b.Loop(); n++ {
						runs.of(func() {
							for each := range strings.SplitSeq(strings.ReplaceAll(line, "#", fmt.Sprint(n)), ";") {
								runQuietly(b, dir, strings.Fields(each)...)
							}
						})
						studytest.Must(b, os.RemoveAll(filepath.Join(dir, fmt.Sprint("../new-", n))))
					}
					runs.report(b, "ms")
				})
			}
		})
	}
}

func runQuietly(b *testing.B, dir string, args ...string) {
	var said strings.Builder
	command := exec.Command("jury", args...)
	if command.Dir, command.Stderr = dir, &said; command.Run() != nil {
		b.Fatalf("jury %v: %s", args, said.String())
	}
}

// screens are opened by a key of the home screen, and have keys that each change what is shown.
var screens = []struct{ name, rater, opener, shows, keys string }{
	{"label", "fresh", "l", "Rubric", "z z e e ? ? f f down up"},
	{"results", "r0", "r", "95% interval", "tab tab tab tab tab shift+tab shift+tab shift+tab shift+tab shift+tab"},
	{"review", "r0", "v", "● open", "down enter right right left q"},
	{"rounds", "r0", "o", "seed", "? ? n"},
	{"pair", "r0", "p", "No session is open", "? ?"},
	{"judges", "r0", "g", "setup", "? ?"},
}

// BenchmarkScreens times the home screen, each screen from there, and its slowest key, locally and over SSH.
func BenchmarkScreens(b *testing.B) {
	useRealBinary(b)
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			dir := s.generate(b)
			b.Run("local", func(b *testing.B) {
				timeScreens(b, func(rater string) *termtest.Terminal { return atTerminal(b, dir, "--as", rater) })
			})
			b.Run("ssh", func(b *testing.B) {
				opened, err := study.Open(dir)
				studytest.Must(b, err)
				server := sshtest.Serve(b, opened, app.Home)
				keys := map[string]string{"fresh": server.Invite(b, "fresh", false), "r0": server.Invite(b, "r0", true)}
				timeScreens(b, func(rater string) *termtest.Terminal {
					return termtest.Start(b, server.Command(b, rater, "-i", keys[rater]), 80, 24)
				})
			})
		})
	}
}

func timeScreens(b *testing.B, start func(rater string) *termtest.Terminal) {
	all := map[string]*timings{}
	timed := func(name string, act func()) {
		if all[name] == nil {
			all[name] = new(timings)
		}
		all[name].of(act)
	}
	for b.Loop() {
		for _, s := range screens {
			var term *termtest.Terminal
			timed("home-open", func() { term = start(s.rater); term.Wait("enter open") })
			pauseLikeAPerson()
			timed(s.name+"-open", func() {
				term.Type(s.opener)
				term.Until(s.name, func(screen string) bool {
					return !strings.Contains(screen, "l Label") && strings.Contains(screen, s.shows)
				})
			})
			for i, key := range strings.Fields(s.keys) {
				pauseLikeAPerson()
				before := term.Styled()
				timed(fmt.Sprint(s.name, "-key/", i), func() {
					term.Type(termtest.Sequence(key))
					term.Until("an answer to "+key, func(string) bool { return term.Styled() != before })
				})
			}
			term.Kill()
		}
	}
	worst := map[string]float64{}
	for name, ts := range all {
		name, _, _ = strings.Cut(name, "/")
		worst[name] = max(worst[name], ts.median())
	}
	b.ReportMetric(0, "ns/op")
	for name, ms := range worst {
		b.ReportMetric(ms, name+"-ms")
	}
}
