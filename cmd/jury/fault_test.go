package main

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jury/jury/internal/blind"
	"github.com/jury/jury/internal/llm/llmtest"
	"github.com/jury/jury/internal/pack"
	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/studytest"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
	"github.com/jury/jury/rubrics"
)

var kills = flag.Int("kills", 20, "how many times TestKills kills jury")

// faultRun kills jury at its work on one study, and remembers what it was told had been saved.
type faultRun struct {
	*testing.T
	study  *study.Study
	random *rand.Rand
	round  int
	// acknowledged holds values by rater and item number.
	acknowledged map[string]string
	whole        map[string]int // the labels of raters whose work comes all at once
	takes        map[string]time.Duration
	cut          int // commands that were killed before they ended
}

const faultItems = 3000

func newFaultRun(t *testing.T) *faultRun {
	judge := llmtest.New(t, "vllm", func(llmtest.Call) llmtest.Answer { return llmtest.Verdict("3") })
	settings := fmt.Sprintf("judges: [{name: j, provider: vllm, model: m, base_url: %q, k_samples: 20}]", judge.URL)
	return &faultRun{
		T: t, study: studytest.New(t, studytest.Score, settings, studytest.Items(faultItems, "")), random: rand.New(rand.NewPCG(9, 9)),
		acknowledged: map[string]string{}, whole: map[string]int{}, takes: map[string]time.Duration{},
	}
}

func TestKills(t *testing.T) {
	t.Parallel()
	f := newFaultRun(t)
	work := []func(){f.labeling, f.serving, f.importing, f.merging, f.judging}
	for f.round = range *kills {
		work[f.round%len(work)]()
		if f.round%len(work) == len(work)-1 {
			f.verify()
		}
	}
	f.verify()
	t.Logf("%d kills, of which %d cut an import, merge or judge run short; %d labels acknowledged", *kills, f.cut, len(f.acknowledged))
}

func (f *faultRun) verify() {
	jury(f, f.study.Dir, "check")
	stored, counts := map[string]string{}, map[string]int{}
	for _, l := range studytest.Ledger(f, f.study).Labels {
		stored[fmt.Sprint(l.Rater, " ", l.Item)] = l.Value.String()
		counts[l.Rater]++
	}
	for key, value := range f.acknowledged {
		if stored[key] != value {
			f.Fatalf("kill %d lost the label of %s", f.round, key)
		}
	}
	for rater, all := range f.whole {
		if counts[rater] != 0 && counts[rater] != all {
			f.Fatalf("kill %d left %d of the %d labels of %s", f.round, counts[rater], all, rater)
		}
	}
}

func (f *faultRun) pause(most time.Duration) time.Duration {
	return time.Duration(f.random.Int64N(int64(most)))
}

var onScreen = regexp.MustCompile(`(?s) (\d+)/\d+\n.*Response (\d+)\..*\? help`)

// label answers a few items, and returns while the last is being saved.
func (f *faultRun) label(term *termtest.Terminal, rater string) {
	for i := 1 + f.random.IntN(3); ; i-- {
		card := onScreen.FindStringSubmatch(term.Until("a card", onScreen.MatchString))
		value := strconv.Itoa(1 + (i+f.round)%5)
		if term.Press(value); i == 0 {
			time.Sleep(f.pause(4 * time.Millisecond))
			return
		}

		term.Until("the label saved", func(screen string) bool {
			next := onScreen.FindStringSubmatch(screen)
			return next != nil && next[1] != card[1] && next[2] != card[2] && strings.Contains(screen, "saved ✓")
		})
		f.acknowledged[rater+" "+card[2]] = value
	}
}

func (f *faultRun) labeling() {
	term := atTerminal(f, f.study.Dir, "label", "--as", "ana")
	f.label(term, "ana")
	term.Kill()
}

func (f *faultRun) serving() {
	if _, err := exec.LookPath("ssh"); err != nil && os.Getenv("JURY_TEST_ALL") == "" {
		f.Log("no kill of a server, for want of ssh")
		return
	}
	server := exec.Command("jury", "serve", "--listen", "127.0.0.1:0")
	server.Dir = f.study.Dir
	out, err := server.StdoutPipe()
	studytest.Must(f, err)
	studytest.Must(f, server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	greeting, err := bufio.NewReader(out).ReadString('\n')
	studytest.Must(f, err)
	port := regexp.MustCompile(`127\.0\.0\.1:(\d+)`).FindStringSubmatch(greeting)[1]
	term := (&sshtest.Server{Study: f.study, Port: port}).Join(f, "ben", false, 80, 24)
	term.Wait("enter open")
	term.Press("l")
	f.label(term, "ben")
	_ = server.Process.Kill()
	term.Kill()
}

// interrupt kills a command at some point of the time that it takes, which it learns from those that end.
func (f *faultRun) interrupt(args ...string) (ended bool) {
	command := exec.Command("jury", args...)
	command.Dir = f.study.Dir
	studytest.Must(f, command.Start())
	began, takes := time.Now(), f.takes[args[0]]
	if takes == 0 {
		takes = 300 * time.Millisecond
	}
	timer := time.AfterFunc(f.pause(takes), func() { _ = command.Process.Kill() })
	defer timer.Stop()
	if err := command.Wait(); err == nil {
		f.takes[args[0]] = time.Since(began)
		return true
	} else if command.ProcessState.Exited() {
		f.Fatalf("jury %v: %v", args, err)
	}
	f.takes[args[0]], f.cut = min(takes*21/20, time.Second), f.cut+1
	return false
}

func (f *faultRun) importing() {
	rater, rows := fmt.Sprint("imported", f.round), "item,value\n"
	f.whole[rater] = faultItems
	for n := range faultItems {
		rows += fmt.Sprintf("i%d,2\n", n+1)
	}
	writeFile(f, filepath.Join(f.study.Dir, "labels.csv"), rows)
	if f.interrupt("import", "labels", "labels.csv", "--name", rater) {
		f.acknowledged[rater+" 1"] = "2"
	}
}

func (f *faultRun) merging() {
	const size = 10
	rater, path := fmt.Sprint("offline", f.round), filepath.Join(f.TempDir(), "work.pack")
	_, err := pack.Write(f.study, path, pack.Order{Rater: rater, Size: size, Lease: time.Hour})
	studytest.Must(f, err)
	file, err := pack.Open(path)
	studytest.Must(f, err)
	desk, err := file.Desk()
	studytest.Must(f, err)
	var items []string
	for turn, err := desk.Turn(); turn.Stage == blind.Working; turn, err = desk.Answer(blind.Answer{Criterion: "score", Value: rubrics.Number(4)}) {
		studytest.Must(f, err)
		items = append(items, strings.TrimSuffix(strings.TrimPrefix(turn.Card.Responses[0], "Response "), "."))
	}
	if !f.interrupt("merge", path) {
		jury(f, f.study.Dir, "merge", path)
	}
	f.whole[rater] = size
	for _, item := range items {
		f.acknowledged[rater+" "+item] = "4"
	}
}

func (f *faultRun) judging() { f.interrupt("judge", "run") }

// TestAFullDisk stands a limit on the size of files in for the disk, since a test may not mount one.
func TestAFullDisk(t *testing.T) {
	t.Parallel()
	f := newFaultRun(t)
	f.labeling()
	limited := func(line string) *exec.Cmd {
		command := exec.Command(testenv.Program(t, "sh"), "-c", "ulimit -f 16; exec jury "+line)
		command.Dir = f.study.Dir
		return command
	}
	term := termtest.Start(t, limited("label --as cleo"), 80, 24)
	if term.Wait("disk has room"); term.Exit() == nil {
		t.Fatal("labeling began where nothing can be saved")
	}
	writeFile(t, filepath.Join(f.study.Dir, "more.csv"), "prompt,response\np,r\n")
	for _, line := range []string{"import items more.csv", "backup backup.zip", "export items -o items.csv", "judge run"} {
		if out, err := limited(line).CombinedOutput(); err == nil || !strings.Contains(string(out), "too large") {
			t.Errorf("jury %s: %v\n%s", line, err, out)
		}
	}
	for _, name := range []string{"backup.zip", "items.csv"} {
		if _, err := os.Stat(filepath.Join(f.study.Dir, name)); err == nil {
			t.Errorf("%s was left half written", name)
		}
	}
	f.labeling()
	f.verify()
}

func TestABackupTakenWhileARaterWorksRestores(t *testing.T) {
	t.Parallel()
	f := newFaultRun(t)
	f.labeling()
	desk, err := f.study.As("ben").Desk()
	studytest.Must(t, err)
	stop, stopped := make(chan struct{}), make(chan error)
	go func() {
		turn, err := desk.Turn()
		for ; err == nil && turn.Stage == blind.Working; turn, err = desk.Answer(blind.Answer{Criterion: "score", Value: rubrics.Number(1)}) {
			select {
			case <-stop:
				stopped <- nil
				return
			default:
			}
		}
		<-stop
		stopped <- err
	}()
	elsewhere := t.TempDir()
	jury(t, f.study.Dir, "backup", filepath.Join(elsewhere, "backup.zip"))
	close(stop)
	studytest.Must(t, <-stopped)
	jury(t, elsewhere, "restore", "backup.zip", "restored")
	f.study, err = study.Open(filepath.Join(elsewhere, "restored"))
	studytest.Must(t, err)
	f.labeling()
	f.verify()
}
