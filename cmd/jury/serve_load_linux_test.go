package main

import (
	"bufio"
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/sshd"
	"github.com/jury/jury/internal/study"
)

// BenchmarkServe has 200 raters each label about once a second at 120x40, while a lead watches the home
// screen, and kills the server in mid-run. It fails if a target is missed.
func BenchmarkServe(b *testing.B) {
	for _, c := range []struct{ name, settings string }{
		{"everyone", ""},
		{"two_each_with_tiebreak", "raters_per_item: 2\ntiebreak: true"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				crowd := gather(b, 200, 10_000, c.settings)
				crowd.begin(time.Second)
				busy := crowd.cpuDuring(20 * time.Second)
				memory := crowd.peakMegabytes()
				waits, sent := crowd.killAndCheck()
				var figures []string
				for _, figure := range []struct {
					unit          string
					value, target float64
				}{
					{"p50-ms", waits[len(waits)/2], 50}, {"p99-ms", waits[len(waits)*99/100], 50}, {"peak-MB", memory, 400},
					{"B/item", float64(sent) / float64(len(waits)), 5000},
					{"busy-%cpu", busy, math.Inf(1)}, {"labels", float64(len(waits)), math.Inf(1)},
				} {
					figures = append(figures, fmt.Sprintf("%.1f %s", figure.value, figure.unit))
					if b.ReportMetric(figure.value, figure.unit); figure.value > figure.target {
						b.Errorf("%s is %.1f, above the target of %g", figure.unit, figure.value, figure.target)
					}
				}
				if b.Failed() { // which hides the metrics
					b.Log(strings.Join(figures, ", "))
				}
			}
		})
	}
}

// BenchmarkServeIdle leaves 200 raters on a card for a whole heartbeat.
func BenchmarkServeIdle(b *testing.B) {
	for b.Loop() {
		crowd := gather(b, 200, 1000, "")
		time.Sleep(30 * time.Second) // for the server to come to rest
		b.ReportMetric(crowd.cpuDuring(study.Heartbeat), "%cpu")
	}
}

func TestKillingABusyServerLosesNoLabel(t *testing.T) {
	t.Parallel()
	crowd := gather(t, 12, 400, "raters_per_item: 2")
	crowd.begin(50 * time.Millisecond)
	for deadline := time.Now().Add(30 * time.Second); crowd.acknowledged.Load() < 60; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("only %d labels were given", crowd.acknowledged.Load())
		}
	}
	crowd.killAndCheck()
}

// crowd is a server with many raters, each at their first card.
type crowd struct {
	t            testing.TB
	server       *served
	raters       []*loadRater
	working      sync.WaitGroup
	acknowledged atomic.Int64
}

// Each response ends in a character of its own. A client then knows which item has been drawn without
// emulating a terminal, which for 200 would take more processor time than the server does.
const firstMark, lastMark = 0x4e00, 0x9fff

func loadItems(t testing.TB, count int) string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Fields("the a of to and in is that it for on with as this be are by or from at water trail warm zip tent check " +
		"before after slowly usually because however measure replace between through important different `config` **never**")
	sentence := func(length int) string {
		text := make([]string, length)
		for i := range text {
			text[i] = words[random.IntN(len(words))]
		}
		return strings.Join(text, " ")
	}
	var lines strings.Builder
	for i := range count {
		response := fmt.Sprintf("%s.\n\n1. %s\n2. %s\n\n%s. %c", sentence(100), sentence(25), sentence(25), sentence(100), firstMark+i)
		_ = json.NewEncoder(&lines).Encode(map[string]string{"id": strconv.Itoa(i), "prompt": sentence(20) + "?", "response": response, "model": "model-x"})
	}
	path := filepath.Join(t.TempDir(), "items.jsonl")
	writeFile(t, path, lines.String())
	return path
}

func gather(t testing.TB, raters, items int, settings string) *crowd {
	dir := filepath.Join(t.TempDir(), "study")
	jury(t, ".", "init", dir, loadItems(t, items), "--rubric", "quality")
	writeFile(t, filepath.Join(dir, study.SettingsFile), settings)
	c := &crowd{t: t, server: startServer(t, dir)}
	c.join("lead", true)
	for i := range raters {
		c.raters = append(c.raters, c.join(fmt.Sprint("rater-", i), false))
	}
	for _, r := range c.raters {
		_, _ = io.WriteString(r.keys, "l")
	}
	for _, r := range c.raters {
		select {
		case r.item = <-r.shown:
		case <-time.After(30 * time.Second):
			t.Fatalf("%s got no item", r.name)
		}
	}
	return c
}

type loadRater struct {
	net.Conn
	name     string
	keys     io.Writer
	shown    chan int // each item as it is drawn
	received atomic.Int64

	item  int
	saved map[int]string // the answers that the next item has followed
	waits []float64      // in milliseconds
	bytes int64
}

func (r *loadRater) Read(p []byte) (int, error) {
	n, err := r.Conn.Read(p)
	r.received.Add(int64(n))
	return n, err
}

// join returns once the home screen is drawn.
func (c *crowd) join(name string, lead bool) *loadRater {
	check := func(err error) {
		if err != nil {
			c.t.Fatal(name, err)
		}
	}
	_, private, _ := ed25519.GenerateKey(nil)
	key, err := gossh.NewSignerFromKey(private)
	check(err)
	_, err = sshd.Invite(c.server.Study, name, [][]byte{key.PublicKey().Marshal()}, lead)
	check(err)
	r := &loadRater{name: name, shown: make(chan int, 16), saved: map[int]string{}}
	r.Conn, err = net.Dial("tcp", "127.0.0.1:"+c.server.Port)
	check(err)
	c.t.Cleanup(func() { _ = r.Close() })
	conn, channels, requests, err := gossh.NewClientConn(r, "", &gossh.ClientConfig{
		User: name, Auth: []gossh.AuthMethod{gossh.PublicKeys(key)}, HostKeyCallback: gossh.InsecureIgnoreHostKey(),
	})
	check(err)
	session, err := gossh.NewClient(conn, channels, requests).NewSession()
	check(err)
	r.keys, _ = session.StdinPipe()
	out, _ := session.StdoutPipe()
	check(session.RequestPty("xterm-256color", 40, 120, nil))
	check(session.Shell())
	screen := bufio.NewReader(out)
	for seen := ""; !strings.HasSuffix(seen, "Next"); {
		seen, err = screen.ReadString('t')
		check(err)
	}
	go r.watch(screen)
	return r
}

func (r *loadRater) watch(screen io.RuneReader) {
	defer close(r.shown)
	for last := rune(0); ; {
		drawn, _, err := screen.ReadRune()
		if err != nil {
			return
		}
		if drawn >= firstMark && drawn <= lastMark && drawn != last {
			r.shown <- int(drawn - firstMark)
			last = drawn
		}
	}
}

// begin has everyone label until the server is gone.
func (c *crowd) begin(every time.Duration) {
	for i, r := range c.raters {
		c.working.Go(func() {
			random := rand.New(rand.NewPCG(uint64(i), 3))
			pause, level, before := random.Float64(), 0, r.received.Load()
			for pressed := time.Now(); ; pause = 0.8 + 0.4*random.Float64() {
				time.Sleep(time.Until(pressed.Add(time.Duration(pause * float64(every)))))
				r.bytes = r.received.Load() - before
				level, pressed = (level+1+random.IntN(2))%3, time.Now() // never the same key, which would look held
				_, _ = fmt.Fprint(r.keys, level+1)
				next, open := <-r.shown
				if !open {
					return
				}
				r.waits = append(r.waits, time.Since(pressed).Seconds()*1000)
				r.saved[r.item], r.item = []string{"bad", "okay", "good"}[level], next
				c.acknowledged.Add(1)
			}
		})
	}
}

// killAndCheck looks for every acknowledged label after a kill -9. It returns the waits, sorted, and the bytes sent.
func (c *crowd) killAndCheck() (waits []float64, sent int64) {
	_ = c.server.stop(os.Kill)
	c.working.Wait()
	stored := map[[2]string]string{}
	for line := range strings.Lines(jury(c.t, c.server.Study.Dir, "export", "labels", "--format", "jsonl")) {
		var label struct{ Item, Rater, Value string }
		if err := json.Unmarshal([]byte(line), &label); err != nil {
			c.t.Fatal(err)
		}
		stored[[2]string{label.Rater, label.Item}] = label.Value
	}
	for _, r := range c.raters {
		for item, value := range r.saved {
			if got := stored[[2]string{r.name, strconv.Itoa(item)}]; got != value {
				c.t.Errorf("%s answered %s on item %d, and the study has %q", r.name, value, item, got)
			}
		}
		waits, sent = append(waits, r.waits...), sent+r.bytes
	}
	slices.Sort(waits)
	return waits, sent
}

func (c *crowd) proc(file string) string {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", c.server.process.Process.Pid, file))
	if err != nil {
		c.t.Fatal(err)
	}
	return string(content)
}

// cpuDuring is the server's use of one core, in percent.
func (c *crowd) cpuDuring(span time.Duration) float64 {
	hundredths := func() int {
		fields := strings.Fields(c.proc("stat"))
		user, _ := strconv.Atoi(fields[13])
		system, _ := strconv.Atoi(fields[14])
		return user + system
	}
	before := hundredths()
	time.Sleep(span)
	return float64(hundredths()-before) / span.Seconds()
}

func (c *crowd) peakMegabytes() float64 {
	kibibytes, _ := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(c.proc("status"))[1], 64)
	return kibibytes * 1024 / 1e6
}
