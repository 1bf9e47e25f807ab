package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
)

// served is jury serve, in a process of its own.
type served struct {
	sshtest.Server
	process *exec.Cmd
	log     bytes.Buffer // whole once the process has been waited for
}

func startServer(t testing.TB, dir string) *served {
	t.Helper()
	s := &served{process: exec.Command("jury", "-C", dir, "serve", "--listen", "127.0.0.1:0", "--log-format", "json")}
	s.process.Stderr = &s.log
	out, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.stop(os.Kill) })
	greeting, _ := bufio.NewReader(out).ReadString('\n')
	port := regexp.MustCompile(`127\.0\.0\.1:(\d+)`).FindStringSubmatch(greeting)
	if port == nil {
		t.Fatalf("the server did not start: %v\n%s", s.process.Wait(), &s.log)
	}
	if s.Study, err = study.Open(dir); err != nil {
		t.Fatal(err)
	}
	s.Port = port[1]
	// It greets a client only once it has told the study where it listens.
	probe, err := net.Dial("tcp", "127.0.0.1:"+s.Port)
	if err != nil {
		t.Fatal(err)
	}
	defer probe.Close()
	if _, err := io.ReadFull(probe, make([]byte, len("SSH-2.0"))); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *served) stop(signal os.Signal) error {
	_ = s.process.Process.Signal(signal)
	return s.process.Wait()
}

// teamStudy makes a study whose responses read "Reply N.", with a marker in all that is hidden.
func teamStudy(t testing.TB, rubric string, items int, settings string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "HIDDEN-folder")
	jury(t, ".", "init", dir, teamItems(t, 0, items), "--rubric", rubric)
	writeFile(t, filepath.Join(dir, "study.yaml"), settings)
	return dir
}

func teamItems(t testing.TB, from, to int) string {
	var lines strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&lines, `{"id": "HIDDEN-%d", "prompt": "Question %[1]d?", "response": "Reply %[1]d.", "model": "HIDDEN-model-%d", "source": "HIDDEN-set"}`+"\n", i, i%2)
	}
	path := filepath.Join(t.TempDir(), "HIDDEN.jsonl")
	writeFile(t, path, lines.String())
	return path
}

var shownReply = regexp.MustCompile(`Reply \d+\.`)

// beginLabeling goes from the home screen to a card, and returns its response.
func beginLabeling(term *termtest.Terminal) string {
	term.Wait("to go")
	term.Press("l")
	return shownReply.FindString(term.Until("a card", shownReply.MatchString))
}

func TestARaterLabelsOverSSHWithTheInvitationAsPrinted(t *testing.T) {
	t.Parallel()
	dir := teamStudy(t, "quality", 2, "")
	server := startServer(t, dir)
	letter := jury(t, dir, "invite", "Ana")
	if command := "ssh -p " + server.Port + " Ana@127.0.0.1\n"; !strings.Contains(letter, command) {
		t.Fatalf("the invitation lacks %q:\n%s", command, letter)
	}
	password := regexp.MustCompile(`Password: (\S+)`).FindStringSubmatch(letter)[1]

	term := termtest.Start(t, server.Command(t, "ana", "-o", "StrictHostKeyChecking=ask"), 100, 30)
	term.Wait(regexp.MustCompile(`SHA256:\S+`).FindString(letter), "continue connecting")
	term.Type("yes\r")
	term.Wait("password:")
	term.Type(password + "\r")
	term.Wait("Start labeling: 2 items", "once your queue is done")
	term.Press("r", "v") // neither opens yet
	beginLabeling(term)
	term.Press("3")
	term.Wait("1/2", "saved ✓")
	if status := jury(t, dir, "status"); !regexp.MustCompile(`Ana +1/2 +connected`).MatchString(status) {
		t.Errorf("while she labels, the status is:\n%s", status)
	}
	term.Press("1")
	term.Wait("All done")

	jury(t, dir, "import", "items", teamItems(t, 2, 3))
	term.Wait("Reply 2.") // a new item reaches the open session
	term.Press("2")
	term.Wait("All done")
	term.Press("q")
	term.Wait("Your queue is done")
	term.Press("enter")
	term.Wait("Agreement")
	term.Press("q")
	term.Wait("Your queue is done")
	term.Press("q")
	if err := term.Exit(); err != nil {
		t.Errorf("ssh ended with %v", err)
	}
	if strings.Contains(term.Raw(), "HIDDEN") {
		t.Error("something hidden reached the rater")
	}
	labels := jury(t, dir, "export", "labels", "--format", "csv")
	if strings.Count(labels, ",Ana,quality,") != 3 {
		t.Errorf("the labels are:\n%s", labels)
	}

	if err := server.stop(syscall.SIGTERM); err != nil {
		t.Errorf("the server ended with %v", err)
	}
	for line := range strings.Lines(server.log.String()) {
		if !json.Valid([]byte(line)) || regexp.MustCompile(password+"|HIDDEN|Reply|Question").MatchString(line) {
			t.Errorf("the log has: %s", line)
		}
	}
	if !strings.Contains(server.log.String(), `"msg":"signed in","rater":"Ana","lead":false,"method":"password"`) {
		t.Errorf("the log is:\n%s", &server.log)
	}
	if stored, _ := os.ReadFile(filepath.Join(dir, study.LabelsFile)); bytes.Contains(stored, []byte(password)) {
		t.Error("the password is stored")
	}
}

func TestARaterResumesOnAPartAnsweredItem(t *testing.T) {
	t.Parallel()
	dir := teamStudy(t, "agent", 30, "raters_per_item: 1")
	server := startServer(t, dir)
	key, _ := sshtest.NewKey(t)
	jury(t, dir, "invite", "ana", "--key", key+".pub")
	var term *termtest.Terminal
	resume := func() string {
		term = termtest.Start(t, server.Command(t, "ana", "-i", key), 100, 30)
		return beginLabeling(term)
	}
	item := resume()
	term.Press("4")
	term.Wait("✓ Intent resolution", "saved ✓")

	for _, interruption := range []struct {
		name   string
		happen func()
	}{
		{"a dropped link", func() { term.Kill() }},
		{"SIGTERM", func() {
			if err := server.stop(syscall.SIGTERM); err != nil {
				t.Errorf("the server ended with %v", err)
			}
			term.Wait("the server is stopping")
			server = startServer(t, dir)
		}},
		{"kill -9", func() {
			_ = server.stop(os.Kill)
			server = startServer(t, dir)
		}},
	} {
		interruption.happen()
		if again := resume(); again != item {
			t.Fatalf("after %s she is at %q, not %q", interruption.name, again, item)
		}
		term.Wait("✓ Intent resolution", "▸ Relevance")
	}
}

func TestRevokingEndsOnlyThatRatersSessions(t *testing.T) {
	t.Parallel()
	dir := teamStudy(t, "quality", 3, "")
	server := startServer(t, dir)
	key := server.Invite(t, "ana", false)
	labeling := termtest.Start(t, server.Command(t, "ana", "-i", key), 100, 30)
	atHome := termtest.Start(t, server.Command(t, "ana", "-i", key), 100, 30)
	ben := server.Join(t, "ben", false, 100, 30)
	beginLabeling(labeling)
	beginLabeling(ben)
	atHome.Wait("to go")

	jury(t, dir, "revoke", "ANA")
	for _, term := range []*termtest.Terminal{labeling, atHome} {
		if term.Wait("jury: your invitation has ended"); term.Exit() == nil {
			t.Error("ssh ended as if she had quit")
		}
	}
	if out, err := server.Command(t, "ana", "-i", key, "-o", "BatchMode=yes").CombinedOutput(); err == nil || !bytes.Contains(out, []byte("Permission denied")) {
		t.Errorf("signing in again gave %v: %s", err, out)
	}
	ben.Press("1")
	ben.Wait("1/3", "saved ✓")
}

func TestALeadsHomeIsLive(t *testing.T) {
	t.Parallel()
	dir := teamStudy(t, "quality", 40, "title: Trail guide")
	server := startServer(t, dir)
	local := exec.Command("jury")
	local.Dir = dir
	homes := []*termtest.Terminal{termtest.Start(t, local, 80, 24), server.Join(t, "cho", true, 140, 40)}
	ana := server.Join(t, "ana", false, 80, 24)
	beginLabeling(ana)
	ana.Press("1")
	for _, home := range homes {
		home.Wait("Trail guide", "● 2 connected", "● ana", "1 of 40 ratings", "Waiting for ana", "Rounds")
	}

	labels := "item,rater,criterion,value\n"
	for i := range 20 {
		labels += fmt.Sprintf("HIDDEN-%d,x,quality,%s\nHIDDEN-%[1]d,y,quality,%[3]s\n", i, []string{"bad", "good"}[i%2], []string{"bad", "okay", "good"}[i%3])
	}
	writeFile(t, filepath.Join(dir, "labels.csv"), labels)
	jury(t, dir, "import", "labels", "labels.csv")
	for _, home := range homes {
		home.Wait("Stop and calibrate", "▸ v Review", "20 shared")
	}

	ana.Press("q")
	if screen := ana.Wait("Carry on labeling: 39 items"); regexp.MustCompile(`\bcho\b|kappa|Rounds|Judges`).MatchString(screen) {
		t.Errorf("a rater's home shows what is for leads:\n%s", screen)
	}
	ana.Kill()
	homes[0].Wait("● 1 connected")
}

func TestHomeAsksForANameBeforeLabeling(t *testing.T) {
	t.Parallel()
	dir := teamStudy(t, "quality", 2, "")
	term := termtest.Start(t, exec.Command("jury", "-C", dir), 80, 24)
	term.Wait("Start labeling")
	term.Press("enter")
	term.WaitGone("Start labeling")
	term.Press("ctrl+u")
	term.Type("dee\r")
	term.Wait("Reply")
	term.Press("2")
	term.Wait("1/2", "saved ✓")
	term.Press("q")
	term.Wait("jury  dee", "Carry on labeling: 1 item to go")
}
