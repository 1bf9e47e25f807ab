// Package sshtest signs raters in to a study with the real OpenSSH client, on loopback.
package sshtest

import (
	"context"
	"crypto/ed25519"
	"encoding/pem"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	gossh "golang.org/x/crypto/ssh"

	"github.com/jury/jury/internal/sshd"
	"github.com/jury/jury/internal/study"
	"github.com/jury/jury/internal/termtest"
	"github.com/jury/jury/internal/testenv"
	"github.com/jury/jury/tui/screen"
)

// Server is a study's SSH server on 127.0.0.1, in this process or another.
type Server struct {
	Study *study.Study
	Port  string
}

// Serve runs a server in this process until the test ends. Raters land on the screen from first, such as app.Home.
func Serve(t testing.TB, s *study.Study, first func(*study.Actor) screen.Screen) *Server {
	t.Helper()
	server, err := sshd.New(s, first, slog.New(slog.NewTextHandler(t.Output(), nil)))
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		check(t, <-served)
	})
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return &Server{s, port}
}

// Join invites a rater and signs them in, in a terminal of this size. Killing the terminal drops the link.
func (s *Server) Join(t testing.TB, name string, lead bool, width, height int) *termtest.Terminal {
	t.Helper()
	return termtest.Start(t, s.Command(t, name, "-i", s.Invite(t, name, lead)), width, height)
}

// Invite returns the file of a new key that signs a rater in.
func (s *Server) Invite(t testing.TB, name string, lead bool) string {
	t.Helper()
	file, public := NewKey(t)
	_, err := sshd.Invite(s.Study, name, [][]byte{public.Marshal()}, lead)
	check(t, err)
	return file
}

// Command is ssh to this server, with these options and nothing of the user's own: no settings, agent or keys.
// Whatever is appended to its Args is the remote command.
func (s *Server) Command(t testing.TB, name string, options ...string) *exec.Cmd {
	t.Helper()
	options = append(options, "-F", "none", "-p", s.Port, "-l", name)
	for _, option := range []string{
		"IdentitiesOnly=yes", "IdentityAgent=none", "IdentityFile=none", "StrictHostKeyChecking=no", "LogLevel=ERROR",
		"GlobalKnownHostsFile=none", "UserKnownHostsFile=" + filepath.Join(t.TempDir(), "known_hosts"),
	} {
		options = append(options, "-o", option)
	}
	return exec.Command(testenv.Program(t, "ssh"), append(options, "127.0.0.1")...)
}

// NewKey writes a private key to a file, and its public key beside it as FILE.pub.
func NewKey(t testing.TB) (file string, public gossh.PublicKey) {
	t.Helper()
	raw, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	public, err = gossh.NewPublicKey(raw)
	check(t, err)
	block, err := gossh.MarshalPrivateKey(private, "")
	check(t, err)
	file = filepath.Join(t.TempDir(), "key")
	check(t, os.WriteFile(file, pem.EncodeToMemory(block), 0o600))
	check(t, os.WriteFile(file+".pub", gossh.MarshalAuthorizedKey(public), 0o600))
	return file, public
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
