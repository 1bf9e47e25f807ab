package sshd_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/sshd"
	"github.com/jury/jury/internal/sshtest"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/tui/screen"
)

// probe shows who it is for and what it knows of the terminal, and misbehaves on request.
type probe struct {
	actor  *study.Actor
	env    *screen.Env
	keys   int
	broken bool
}

func (p *probe) Init(env *screen.Env) tea.Cmd { p.env = env; return nil }

func (p *probe) Update(msg tea.Msg) tea.Cmd {
	key, ok := msg.(tea.KeyPressMsg)
	if !ok {
		return nil
	}
	switch p.keys++; key.String() {
	case "u":
		panic("SECRET")
	case "c":
		return func() tea.Msg { panic("SECRET") }
	case "v":
		p.broken = true
	case "q":
		return screen.Back()
	}
	return nil
}

func (p *probe) View() string {
	if p.broken {
		panic("SECRET")
	}
	th := p.env.Theme
	return th.Accent.Render(fmt.Sprintf("name=%s lead=%t size=%dx%d colour=%t background=%d keys=%d.",
		p.actor.Name, p.actor.Lead(), p.env.Width, p.env.Height, th.Color, th.Background, p.keys)) +
		strings.Repeat("\n"+strings.Repeat(fmt.Sprint(p.keys%10), p.env.Width), p.env.Height-1)
}

func check(t testing.TB, err error) {
	if t.Helper(); err != nil {
		t.Fatal(err)
	}
}

func newStudy(t testing.TB) *study.Study {
	s, err := study.Create(t.TempDir(), []byte("criteria: [{id: better, type: preference}]"))
	check(t, err)
	return s
}

func serve(t *testing.T) *sshtest.Server {
	t.Parallel()
	return sshtest.Serve(t, newStudy(t), func(a *study.Actor) screen.Screen { return &probe{actor: a} })
}

func password(t *testing.T, server *sshtest.Server, name string) string {
	letter, err := sshd.Invite(server.Study, name, nil, false)
	check(t, err)
	return letter.Password
}

// dial is for what OpenSSH would be slow at, or would not do.
func dial(t *testing.T, server *sshtest.Server, name, password string) (*gossh.Client, error) {
	client, err := gossh.Dial("tcp", "127.0.0.1:"+server.Port, &gossh.ClientConfig{
		User: name, Auth: []gossh.AuthMethod{gossh.Password(password)}, HostKeyCallback: gossh.InsecureIgnoreHostKey(),
	})
	if err == nil {
		t.Cleanup(func() { _ = client.Close() })
	}
	return client, err
}

func expectFailure(t *testing.T, command *exec.Cmd, want string) {
	t.Helper()
	out, err := command.CombinedOutput()
	if err == nil || !bytes.Contains(out, []byte(want)) || bytes.Contains(out, []byte("name=")) {
		t.Errorf("%v\ngave %v, and %q without %q", command.Args, err, out, want)
	}
}

func TestNobodyGetsInUninvitedOrUnderAnotherName(t *testing.T) {
	server := serve(t)
	anas, bens := server.Invite(t, "ana", true), password(t, server, "ben")
	strangers, _ := sshtest.NewKey(t)
	for _, try := range [][2]string{{"ana", strangers}, {"ben", anas}, {"nobody", anas}} {
		expectFailure(t, server.Command(t, try[0], "-i", try[1], "-tt", "-o", "BatchMode=yes"), "Permission denied")
	}
	for _, try := range [][2]string{{"ben", "wrong"}, {"ben", ""}, {"ana", bens}, {"ana", ""}, {"nobody", ""}, {"", ""}} {
		if _, err := dial(t, server, try[0], try[1]); err == nil {
			t.Errorf("%q got in with the password %q", try[0], try[1])
		}
	}
	// A key that signs in someone else is offered first, and counts for nothing.
	term := termtest.Start(t, server.Command(t, "BEN", "-i", anas), 100, 20)
	term.Wait("password:")
	term.Type("wrong\r")
	term.Wait("Permission denied, please try again", "again.\nBEN@127.0.0.1's password:")
	term.Type(" " + strings.ToLower(bens) + "\r")
	term.Wait("name=ben lead=false")
}

func TestThereIsNothingButTheScreens(t *testing.T) {
	server := serve(t)
	key := server.Invite(t, "ana", true)
	ssh := func(options ...string) *exec.Cmd { return server.Command(t, "ana", append(options, "-i", key)...) }
	with := func(command *exec.Cmd, remote ...string) *exec.Cmd {
		command.Args = append(command.Args, remote...)
		return command
	}
	made := filepath.Join(t.TempDir(), "made")
	expectFailure(t, ssh("-T"), "needs a terminal")
	expectFailure(t, with(ssh(), "touch", made), "runs no commands")
	expectFailure(t, with(ssh("-tt"), "touch", made), "runs no commands")
	expectFailure(t, with(ssh("-s"), "sftp"), "subsystem request failed")
	expectFailure(t, ssh("-W", "127.0.0.1:"+server.Port), "forwarding failed")
	expectFailure(t, ssh("-N", "-o", "ExitOnForwardFailure=yes", "-R", "127.0.0.1:0:127.0.0.1:"+server.Port), "forwarding failed")
	if _, err := os.Stat(made); err == nil {
		t.Error("a command ran")
	}
}

func TestEachSessionHasItsOwnTerminal(t *testing.T) {
	server := serve(t)
	ana := server.Join(t, "ana", false, 100, 20)
	ben := termtest.Start(t, server.Command(t, "ben", "-i", server.Invite(t, "ben", true), "-o", "SetEnv=NO_COLOR=yes"), 90, 30)
	ben.Wait("name=ben lead=true size=90x30 colour=false background=1")
	ben.Type("\x1b]11;rgb:ffff/ffff/ffff\x07") // what a light terminal answers
	ben.Resize(700, 25)
	ben.Wait("size=500x25 colour=false background=2")
	ana.Press("x")
	ana.Wait("name=ana lead=false size=100x20 colour=true background=1 keys=1.")
	if !strings.Contains(ana.Raw(), "38;5;") || strings.Contains(ben.Raw(), "38;5;") {
		t.Error("only ana should be sent colours")
	}
	ana.Press("q")
	if err := ana.Exit(); err != nil || strings.Contains(ana.WaitGone("name="), "jury:") {
		t.Errorf("quitting gave %v:\n%s", err, ana.Text())
	}
}

func TestAPanicEndsOnlyItsOwnSession(t *testing.T) {
	server := serve(t)
	ben := server.Join(t, "ben", false, 100, 20)
	for _, key := range []string{"u", "c", "v"} {
		ana := server.Join(t, "ana", false, 120, 20)
		ana.Wait("name=ana")
		ana.Press(key)
		if ana.Wait("met a fault"); strings.Contains(ana.Raw(), "SECRET") {
			t.Error("the rater was shown the panic")
		}
	}
	ben.Wait("name=ben")
	ben.Press("x")
	ben.Wait("keys=1.")
}

func TestAClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	server := serve(t) // whose end also has to get past this client
	client, err := dial(t, server, "ana", password(t, server, "ana"))
	check(t, err)
	session, err := client.NewSession()
	check(t, err)
	keys, _ := session.StdinPipe()
	_, _ = session.StdoutPipe()
	check(t, session.RequestPty("xterm", 200, 500, nil))
	check(t, session.Shell())
	ben := server.Join(t, "ben", false, 100, 20)
	ben.Wait("name=ben")
	for i := range 40 { // 100 kB a frame, and SSH buffers 2 MB
		_, _ = io.WriteString(keys, "x")
		ben.Press(fmt.Sprint(i % 2))
		ben.Wait(fmt.Sprintf("keys=%d.", i+1))
	}
}

func TestWrongPasswordsAreLimitedByName(t *testing.T) {
	server := serve(t)
	anas, bens := password(t, server, "ana"), password(t, server, "ben")
	for range 10 {
		_, _ = dial(t, server, "Ana", "wrong")
	}
	if _, err := dial(t, server, "ana", anas); err == nil {
		t.Error("an eleventh password was looked at")
	}
	termtest.Start(t, server.Command(t, "ana", "-o", "LogLevel=INFO"), 100, 20).Wait("Too many wrong passwords")
	_, err := dial(t, server, "ben", bens)
	check(t, err)
}

func TestAnAddressThatKeepsFailingIsRefused(t *testing.T) {
	server := serve(t)
	ana := server.Join(t, "ana", false, 100, 20)
	ana.Wait("name=ana")
	for tries := 0; ; tries++ {
		conn, err := net.Dial("tcp", "127.0.0.1:"+server.Port)
		check(t, err)
		_, err = conn.Read(make([]byte, 64))
		_ = conn.Close()
		if err != nil && tries >= 60 {
			break
		} else if err != nil || tries > 200 {
			t.Fatalf("connection %d gave %v", tries, err)
		}
	}
	ana.Press("x")
	ana.Wait("keys=1.")
}

func TestOneRaterCannotTakeUpTheServer(t *testing.T) {
	server := serve(t)
	secret := password(t, server, "ana")
	var clients []*gossh.Client
	for range 9 {
		client, err := dial(t, server, "ana", secret)
		check(t, err)
		clients = append(clients, client)
	}
	for i := range 5 {
		if _, err := clients[8].NewSession(); (err == nil) != (i < 4) {
			t.Errorf("session %d on one connection gave %v", i+1, err)
		}
	}
	var err error
	for sent := 0; err == nil; sent++ {
		if _, _, err = clients[7].SendRequest("filler", true, make([]byte, 100_000)); sent > 100 {
			t.Fatal("10 MB of input was taken")
		}
	}
	_ = clients[0].Wait() // the oldest is closed
	_, _, err = clients[1].SendRequest("filler", true, nil)
	check(t, err)
}
